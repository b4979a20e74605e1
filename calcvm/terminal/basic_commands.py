"""Help, programs, switches and saved sessions."""

import os
from pathlib import Path

from ..asm.program import ANGLES, instructions
from ..asm.reader import read_program
from ..asm.registers import register_numbers, register_title
from ..asm.writers import instruction_text
from ..calculator import Calculator
from ..errors import CalcError, did_you_mean, quoted
from ..machine.display import short
from ..machine.state import ADDRESS, CELL
from . import saving
from .commands import COMMANDS, command
from .session import Session

KEYS = """\
Type keys, numbers and instructions as words, in any letter case:  2 ENTER 3 +
  0-9 . CHS EE CX ENTER + - * / SWAP      F K (prefixes: F 7 is the sine)
  STO RCL GTO GSB RTN RS SST BST          F EE enters program mode, F CHS leaves
  SIN COS TAN ASIN ACOS ATAN LN LG e^x 10^x x^y x^2 1/x SQRT PI LASTX ROLL
  ABS SIGN INT FRAC MAX AND OR XOR NOT RANDOM   STO A  RCL 5  KRCL 7  GTO label
The Russian legends work too:  5 В↑ 7 × П1 ИП1 В/О С/П"""
TOPICS = ("basics", "debug", "game")


def path_of(argument: str) -> str:
    if not argument or argument == "-":
        raise CalcError("name a file after the command")
    return os.path.expanduser(argument.strip("\"'"))


@command("help, ?, помощь", "[keys|basics|debug|game]", "this help", "basics")
def show_help(session: Session, argument: str) -> None:
    tr, topic = session.host.tr, argument.lower() or ("game" if session.host.table else "basics")
    chosen = [each for each in dict.fromkeys(COMMANDS.values()) if topic in (each.topic, each.name)]
    if topic == "keys" or (topic == "basics" and not argument):
        session.say(KEYS if argument else KEYS.split("\n")[0])
    elif not chosen:
        hint = did_you_mean(
            topic, [*TOPICS, *COMMANDS], "the topics are keys, " + ", ".join(TOPICS)
        )
        raise CalcError(f"there is no help on {quoted(topic)}; {hint}")
    for each in chosen:
        session.say(f"  {each.name + ' ' + each.arguments:32}{tr(each.help)}")
    if not argument:
        session.say(tr("More: help keys, help basics, help debug, help game."))


@command("load", "PROGRAM", "load a file or a bundled program", "basics")
def load(session: Session, argument: str) -> None:
    source = path_of(argument)
    session.load(read_program(source), source)


@command("reload", "", "load it again, and keep the breakpoints", "basics")
def reload(session: Session, argument: str) -> None:
    if not session.source:
        raise CalcError("no file has been loaded yet")
    load(session, session.source)
    for number, point in enumerate(session.calc.breakpoints, 1):
        if point.where and point.step is None:
            session.say(f"Breakpoint {number} ({point}) has no place in the program now.")


@command("paste", "", "read a listing, up to a line that says end", "basics")
def paste(session: Session, argument: str) -> None:
    session.pasted, session.until_end = [], True
    session.say("Paste the program, then type end.")


@command("list", "[LABEL]", "show memory, or the part under a label", "basics")
def list_memory(session: Session, argument: str) -> None:
    calc, program = session.calc, session.calc.program
    if argument and argument.casefold() not in program.labels:
        hint = did_you_mean(argument, program.labels, "list alone shows them all")
        raise CalcError(f"{quoted(argument)} is not a label; {hint}")
    used = max(len(bytes(calc.state.memory).rstrip(b"\0")), len(program.code))
    code = bytes(calc.state.memory[: used + 1])  # a last jump's address may be 00
    labels = {step: f"{label}:" for label, step in program.labels.items()}
    breaks = {point.step for point in calc.breakpoints}
    for step, op, address in instructions(code):
        if step < used and argument.casefold() in ("", program.label_before(step)):
            marks = ("*" if step in breaks else " ") + (">" if step == CELL[calc.state.pc] else " ")
            both = code[step : step + 1 + (address is not None)].hex(" ").upper()
            text = instruction_text(program, op, address)
            session.say(f"{marks}{ADDRESS[step]:02X}  {both:6} {labels.get(step, ''):9} {text}")
    if not used:
        session.say("Memory is empty.")


@command("registers, regs", "", "show the stack and the registers", "basics")
def registers(session: Session, argument: str) -> None:
    if session.host.hides_registers:
        raise CalcError(session.host.tr("the registers hold the secret; peek shows them"))
    numbers = register_numbers(session.calc.state)
    cells = [
        f"{register_title(name, session.calc.program)} = {short(x)}"
        for name, x in numbers.items()
        if x or name == "X"
    ]
    for at in range(0, len(cells), 3):
        session.say(" ".join(f"{cell:25}" for cell in cells[at : at + 3]).rstrip())


@command("reset", "", "switch off and on, which clears memory too", "basics")
def reset(session: Session, argument: str) -> None:
    session.calc.state = Calculator(session.calc.angle).state
    session.calc.load(b"")
    session.host.leave()
    session.show_display()


@command("angle", "rad|deg|grad", "move the angle switch", "basics")
def angle(session: Session, argument: str) -> None:
    unit = argument.lower() or session.calc.angle
    session.calc.angle = dict(zip(("р", "г", "грд"), ANGLES, strict=True)).get(unit, unit)
    session.say(f"The angle switch is at {session.calc.angle}.")


@command("speed", "real|full", "run at the device's pace, or at ours", "basics")
def speed(session: Session, argument: str) -> None:
    if argument.lower() not in ("real", "full", ""):
        raise CalcError(f"{quoted(argument)} is not a speed; write real or full")
    if argument:
        session.calc.real_speed = argument.lower() == "real"
    session.say(f"Programs run at {'real' if session.calc.real_speed else 'full'} speed.")


@command("save, сохранить", "FILE", "save machine, program and game", "basics")
def save(session: Session, argument: str) -> None:
    saving.save(session, Path(path_of(argument)))
    session.say(session.host.tr("Saved. To go on later: calcvm --restore {path}", path=argument))


@command("restore, загрузить", "FILE", "go on with a saved session", "basics")
def restore(session: Session, argument: str) -> None:
    saving.restore(session, Path(path_of(argument)))
    session.say(session.host.tr("Restored {path}.", path=argument))
    session.host.recap() if session.host.table else session.show_display()


@command("quit, exit, выход", "", "leave; so does Ctrl-D", "basics")
def leave(session: Session, argument: str) -> None:
    session.over = True
