"""Help, programs, switches and saved sessions."""

import os
import textwrap
from pathlib import Path

from ...asm.directives import assigned_number, speed_of
from ...asm.parser import parse_argument
from ...asm.program import model_named
from ...asm.registers import register_named, register_numbers, register_title
from ...digits import short
from ...errors import CalcError, did_you_mean, quoted
from ...language import in_russian, phrase, tr
from ...machine.models import ADDRESS
from ...output import command_line
from ...workbench.explain import memory_items
from .. import saving
from ..session import Session
from ..vocabulary import as_spoken, command, in_english

WIDTH = 60
KEYS = (
    phrase("Type keys, numbers and instructions as words, in any letter case:  2 ENTER 3 +"),
    phrase("  0-9 . CHS EE CX ENTER + - * / SWAP      F K (prefixes: F 7 is the sine)"),
    phrase("  STO RCL GTO GSB RTN RS SST BST          F EE enters program mode, F CHS leaves"),
    phrase("  SIN COS TAN ASIN ACOS ATAN LN LG e^x 10^x x^y x^2 1/x SQRT PI LASTX ROLL"),
    phrase("  ABS SIGN INT FRAC MAX AND OR XOR NOT RANDOM   STO A  RCL 5  KRCL 7  GTO label"),
    phrase("The Russian legends work too:  5 В↑ 7 × П1 ИП1 В/О С/П"),
)


def path_of(argument: str) -> str:
    path = argument.strip("\"'")
    if not path or path == "-":
        raise CalcError(tr("name a file after the command"))
    return os.path.expanduser(path) if "\0" not in path else path


@command("help, ?", "помощь", phrase("[TOPIC]"), phrase("this help"), is_live=True)
def show_help(session: Session, argument: str) -> None:
    topic = in_english(argument) or ("game" if session.host.driver else "basics")
    chosen = [
        each for each in session.commands if topic in (each.topic, *each.names, *each.russian)
    ]
    if topic == "keys" or (topic == "basics" and not argument):
        for line in KEYS if argument else KEYS[:1]:
            session.say(tr(line))
    elif not chosen:
        names = [each.name for each in session.commands]
        hint = did_you_mean(topic, names, tr("the topics are keys, basics, debug and game"))
        raise CalcError(tr("there is no help on {word}", word=quoted(argument)), hint)
    for each in chosen:
        usage = f"  {each.name} {tr(each.arguments)}"
        for line in textwrap.wrap(
            tr(each.help), WIDTH, initial_indent=f"{usage:25} ", subsequent_indent=" " * 26
        ):
            session.say(line)
    if not argument:
        session.say(tr("More: help keys, help basics, help debug, help game."))


@command("load", "открыть", phrase("PROGRAM"), phrase("load a file or a bundled program"))
def load(session: Session, argument: str) -> None:
    session.load_file(path_of(argument))


@command("reload", "перечитать", "", phrase("load it again, and keep the breakpoints"))
def reload(session: Session, argument: str) -> None:
    if not session.source:
        raise CalcError(tr("no file has been loaded yet"))
    session.load_file(session.source, session.layout)
    for number, point in enumerate(session.debugger.breakpoints, 1):
        if point.where and point.step is None:
            session.say(
                tr(
                    "Breakpoint {number} ({point}) has no place in the program now.",
                    number=number,
                    point=point,
                )
            )


@command("paste", "вставить", "", phrase("read a listing, up to a line that says end"))
def paste(session: Session, argument: str) -> None:
    session.await_listing()
    session.say(tr("Paste the program, then type end."))


@command(
    "list",
    "текст",
    phrase("[LABEL]"),
    phrase("show memory, or the part under a label"),
    is_live=True,
)
def list_memory(session: Session, argument: str) -> None:
    calc, program = session.calc, session.calc.program
    if argument and argument.casefold() not in program.labels:
        hint = did_you_mean(argument, program.labels, tr("list alone shows them all"))
        raise CalcError(tr("{word} is not a label", word=quoted(argument)), hint)
    breaks, items = {point.step for point in session.debugger.breakpoints}, memory_items(calc)
    for step, item in items:
        if argument.casefold() in ("", program.label_before(step)):
            marks = ("*" if step in breaks else " ") + (">" if step == calc.next_step else " ")
            code = bytes(calc.state.memory[step : step + item.size]).hex(" ").upper()
            label = "".join(f"{name}:" for name in item.labels[-1:])
            session.say(f"{marks}{ADDRESS[step]:02X}  {code:6} {label:9} {item}")
    if not items:
        session.say(tr("Memory is empty."))


@command(
    "registers, regs", "регистры", "", phrase("show the stack and the registers"), is_live=True
)
def registers(session: Session, argument: str) -> None:
    if session.host.hides_registers:
        raise CalcError(tr("the registers hold the secret; peek shows them"))
    cells = [
        f"{register_title(name, session.calc.program)} = {short(x)}"
        for name, x in register_numbers(session.calc.state).items()
        if x or name == "X"
    ]
    for at in range(0, len(cells), 3):
        session.say(" ".join(f"{cell:25}" for cell in cells[at : at + 3]).rstrip())


@command("set", "задать", "R1 = 2.5", phrase("put a number in a register"))
def assign(session: Session, argument: str) -> None:
    calc = session.calc
    register, value = parse_argument(argument, "assignment", 'R1 = 2.5, R1 = "8.CE00000e+00"')
    name = register_named(register.text, calc.program.registers, calc.model)
    calc.fill(name, assigned_number(calc.program, value))
    session.history.note([name])
    session.say(
        f"{register_title(name, calc.program)} = {short(register_numbers(calc.state)[name])}"
    )


@command("reset", "сброс", "", phrase("switch off and on, which clears memory too"))
def reset(session: Session, argument: str) -> None:
    session.calc.reset()
    session.show_display()


@command("model", "модель", phrase("[NAME]"), phrase("become an mk61, a b3-34 or the draft"))
def model(session: Session, argument: str) -> None:
    calc = session.calc
    if argument:
        calc.become(model_named(argument))
    values = {"name": calc.model.name, "steps": calc.model.steps, "registers": calc.model.registers}
    session.say(tr("The model is {name}: {steps:step|steps}, {registers} registers.", **values))


@command("angle", "угол", phrase("rad|deg|grad"), phrase("move the angle switch"), is_live=True)
def angle(session: Session, argument: str) -> None:
    session.calc.angle = in_english(argument) or session.calc.angle
    unit = as_spoken(session.calc.angle)
    session.say(tr("The angle switch is at {unit}.", unit=unit.upper() if in_russian() else unit))


@command(
    "speed",
    "скорость",
    phrase("real|full|N"),
    phrase("run at the device's pace, N times that, or ours"),
    is_live=True,
)
def speed(session: Session, argument: str) -> None:
    if argument:
        session.choose_speed(speed_of(argument))
    if session.pacer.speed is None:
        session.say(tr("Programs run at full speed."))
    elif session.pacer.speed == 1:
        session.say(tr("Programs run at real speed."))
    else:
        session.say(
            tr("Programs run at {factor:g} times the device's speed.", factor=session.pacer.speed)
        )


@command("save", "сохранить", phrase("FILE"), phrase("save machine, program and game"))
def save(session: Session, argument: str) -> None:
    saving.save(session, Path(path_of(argument)))
    session.say(
        tr("Saved. To go on later: {command}", command=command_line("--restore", path_of(argument)))
    )


@command("restore", "загрузить", phrase("FILE"), phrase("go on with a saved session"))
def restore(session: Session, argument: str) -> None:
    saving.restore(session, Path(path_of(argument)))
    session.say(tr("Restored {path}.", path=argument))
    if session.host.driver:
        session.host.recap()
    else:
        session.show_display()


@command("quit, exit", "выход", "", phrase("leave; so does Ctrl-D"))
def leave(session: Session, argument: str) -> None:
    session.end()
