"""Help, memory, registers and switches."""

from ...asm.directives import assigned_number, speed_of
from ...asm.parser import parse_argument
from ...asm.program import model_named, model_title
from ...asm.registers import register_named, register_numbers, register_title
from ...digits import short
from ...errors import CalcError, did_you_mean, quoted
from ...language import in_russian, phrase, tr
from ...machine.models import ADDRESS
from ...workbench.explain import memory_items
from ..session import Session
from ..vocabulary import as_spoken, command, in_english

KEYS = (
    phrase("Type keys, numbers and instructions as words, in any letter case:  2 ENTER 3 +"),
    phrase("  0-9 . CHS EE CX ENTER + - * / SWAP      F K (prefixes: F 7 is the sine)"),
    phrase("  STO RCL GTO GSB RTN RS SST BST          F EE enters program mode, F CHS leaves"),
    phrase("  SIN COS TAN ASIN ACOS ATAN LN LG e^x 10^x x^y x^2 1/x SQRT PI LASTX ROLL"),
    phrase("  ABS SIGN INT FRAC MAX AND OR XOR NOT RANDOM   STO A  RCL 5  KRCL 7  GTO label"),
    phrase("The Russian legends work too:  5 В↑ 7 × П1 ИП1 В/О С/П"),
)

SHORTCUTS = (
    phrase("  F2 or Ctrl+T             each keystroke is a key of the calculator"),
    phrase("  F3, or ← and →           move the angle switch"),
    phrase("  F4 or Ctrl+O             change the side pane"),
)


@command("help, ?", "помощь", phrase("[TOPIC]"), phrase("this help"), is_live=True)
def show_help(session: Session, argument: str) -> None:
    topic = in_english(argument) or ("game" if session.host.driver else "basics")
    chosen = [
        each for each in session.commands if topic in (each.topic, *each.names, *each.russian)
    ]
    lines: list[str] = []
    if topic == "keys" or (topic == "basics" and not argument):
        lines += map(tr, KEYS if argument else KEYS[:1])
    elif not chosen:
        names = [each.name for each in session.commands]
        hint = did_you_mean(topic, names, tr("the topics are keys, basics, debug and game"))
        raise CalcError(tr("there is no help on {word}", word=quoted(argument)), hint)
    for each in chosen:
        usage = f"  {each.name} {tr(each.arguments)}".rstrip()
        lines.append(f"{usage:25}  {tr(each.help)}")
    if session.front.shows_board and not argument:
        lines += map(tr, SHORTCUTS)
    if not argument:
        lines.append(tr("More: help keys, help basics, help debug, help game."))
    session.show_text(lines)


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
    lines = []
    for step, item in items:
        if argument.casefold() in ("", program.label_before(step)):
            marks = ("*" if step in breaks else " ") + (">" if step == calc.next_step else " ")
            code = bytes(calc.state.memory[step : step + item.size]).hex(" ").upper()
            label = "".join(f"{name}:" for name in item.labels[-1:])
            lines.append(f"{marks}{ADDRESS[step]:02X}  {code:6} {label:9} {item}")
    session.show_text(lines if items else [tr("Memory is empty.")])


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
    rows = (cells[at : at + 3] for at in range(0, len(cells), 3))
    session.show_text([("", " ".join(f"{cell:25}" for cell in row).rstrip())] for row in rows)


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


@command("reset", "сброс", "", phrase("switch off and on, which clears memory too"), is_final=True)
def reset(session: Session, argument: str) -> None:
    session.calc.reset()
    session.show_display()


@command("model", "модель", phrase("[NAME]"), phrase("become an mk61, a b3-34 or the draft"))
def model(session: Session, argument: str) -> None:
    calc = session.calc
    if argument:
        calc.become(model_named(argument))
    values = {"steps": calc.model.steps, "registers": calc.model.registers}
    text = phrase("The model is {name}: {steps:step|steps}, {registers} registers.")
    session.say(tr(text, name=model_title(calc.model), **values))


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


@command("quit, exit", "выход", "", phrase("leave; so does Ctrl-D"), is_final=True)
def leave(session: Session, argument: str) -> None:
    session.over = True
