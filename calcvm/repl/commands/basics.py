"""The commands for help, memory, registers and switches."""

from ...asm.directives import assigned_number, parse_speed
from ...asm.formulas import subtraction_warning
from ...asm.parser import parse_argument
from ...asm.program import model_named, model_title
from ...asm.registers import canonical_register_name, register_contents, register_title
from ...asm.tree import Item
from ...calculator import Calculator
from ...digits import format_short
from ...errors import CalcError, did_you_mean, quoted
from ...language import phrase, tr
from ...machine.models import ADDRESS_AT
from ...workbench.explain import disassemble_memory
from ..session import REAL_SPEED, Session
from ..vocabulary import angle_position_text, command, in_english

KEYS_HELP = (
    phrase("Type keys, numbers and instructions as words, in any letter case:  2 ENTER 3 +"),
    phrase("  0-9 . CHS EE CX ENTER + - * / SWAP      F K (prefixes: F 7 is the sine)"),
    phrase("  STO RCL GTO GSB RTN RS SST BST          F EE enters program mode, F CHS leaves"),
    phrase("  SIN COS TAN ASIN ACOS ATAN LN LG e^x 10^x x^y x^2 1/x SQRT PI LASTX ROLL"),
    phrase("  ABS SIGN INT FRAC MAX AND OR XOR NOT RANDOM   STO A  RCL 5  KRCL 7  GTO label"),
    phrase("The Russian legends work too:  5 В↑ 7 × П1 ИП1 В/О С/П"),
)

SHORTCUTS_HELP = (
    phrase("  F2 or Ctrl+T             each keystroke is a key of the calculator"),
    phrase("  F3, or ← and →           move the angle switch"),
    phrase("  F4 or Ctrl+O             change the side pane"),
)

REGISTERS_PER_ROW = 3


@command("help, ?", "помощь", phrase("[TOPIC]"), phrase("this help"), is_live=True)
def show_help(session: Session, argument: str) -> None:
    """Print the help on a topic or a command, or an overview if none is named."""
    lines = help_on(session, argument) if argument else help_overview(session)
    session.show_text(lines)


def help_overview(session: Session) -> list[str]:
    """Return the lines of a bare `help`: the game's commands in a game, and else the basic ones.

    The full screen's shortcuts, if it is in use, and a list of the other topics follow.
    """
    if session.host.driver:
        lines = command_help_lines(session, "game")
    else:
        how_to_type_keys = tr(KEYS_HELP[0])
        lines = [how_to_type_keys, *command_help_lines(session, "basics")]
    if session.front.is_full_screen:
        lines += map(tr, SHORTCUTS_HELP)
    lines.append(tr("More: help keys, help basics, help debug, help game."))
    return lines


def help_on(session: Session, word: str) -> list[str]:
    """Return the lines of help on the keys, a topic or a command. Raise CalcError if unknown."""
    topic = in_english(word)
    if topic == "keys":
        return list(map(tr, KEYS_HELP))
    # The word itself comes first, since сброс is both a command and the Russian for "clear".
    lines = command_help_lines(session, word.casefold()) or command_help_lines(session, topic)
    if not lines:
        names = [entry.name for entry in session.commands]
        hint = did_you_mean(topic, names, tr("the topics are keys, basics, debug and game"))
        raise CalcError(tr("there is no help on {word}", word=quoted(word)), hint)
    return lines


def command_help_lines(session: Session, topic_or_name: str) -> list[str]:
    """Return a line of usage and description for each command with this topic or this name."""
    lines = []
    for entry in session.commands:
        if topic_or_name == entry.topic or topic_or_name in entry.all_names:
            usage = f"  {entry.name} {tr(entry.arguments)}".rstrip()
            lines.append(f"{usage:25}  {tr(entry.help)}")
    return lines


@command(
    "list",
    "текст",
    phrase("[LABEL]"),
    phrase("show memory, or the part under a label"),
    is_live=True,
)
def list_memory(session: Session, argument: str) -> None:
    """Print a listing of memory, or only of the part from the named label to the next label."""
    if session.debugger.is_paused:  # the listing marks where
        session.secrecy.count_glimpse()
    program = session.calc.program
    label = argument.casefold()
    if label and label not in program.labels:
        hint = did_you_mean(argument, program.labels, tr("list alone shows them all"))
        raise CalcError(tr("{word} is not a label", word=quoted(argument)), hint)
    items = disassemble_memory(session.calc)
    if not items:
        session.show_text([tr("Memory is empty.")])
        return
    if label:
        items = [(step, item) for step, item in items if program.label_before(step) == label]
    session.show_text([format_listing_line(session, step, item) for step, item in items])


def format_listing_line(session: Session, step: int, item: Item) -> str:
    """Return one line of `list`: the address, bytes, label and text of an instruction.

    In front, `*` marks a breakpoint and `>` the next step.
    """
    calc = session.calc
    has_breakpoint = any(point.step == step for point in session.debugger.breakpoints)
    breakpoint_mark = "*" if has_breakpoint else " "
    next_mark = ">" if step == calc.next_step else " "
    code = bytes(calc.state.memory[step : step + item.size]).hex(" ").upper()
    label = f"{item.labels[-1]}:" if item.labels else ""
    return f"{breakpoint_mark}{next_mark}{ADDRESS_AT[step]:02X}  {code:6} {label:9} {item}"


@command(
    "registers, regs", "регистры", "", phrase("show the stack and the registers"), is_live=True
)
def show_registers(session: Session, argument: str) -> None:
    """Print X and each other register that is not zero, and the cause of any ЕГГОГ on display.

    Raise CalcError if the registers hide a secret.
    """
    session.secrecy.check_contents_may_be_shown()
    descriptions = [
        describe_register(session.calc, name)
        for name, number in register_contents(session.calc.state).items()
        if number != 0 or name == "X"
    ]
    rows = []
    for start in range(0, len(descriptions), REGISTERS_PER_ROW):
        row = descriptions[start : start + REGISTERS_PER_ROW]
        rows.append(" ".join(f"{description:25}" for description in row).rstrip())
    session.show_unwrapped(rows)
    session.status.show_error_cause()


def describe_register(calc: Calculator, name: str) -> str:
    """Return a register and its value, like "sum (RA) = 22". One that the model lacks is 0."""
    number = register_contents(calc.state).get(name, 0)
    return f"{register_title(name, calc.program)} = {format_short(number)}"


@command("set", "задать", "R1 = 2.5", phrase("put a number in a register"))
def set_register_value(session: Session, argument: str) -> None:
    """Store a number in a register, as in `R1 = 2.5`, and print the register's new value.

    For the `who` command, the write is recorded as one from the keyboard.
    """
    calc = session.calc
    register, value = parse_argument(argument, "assignment", 'R1 = 2.5, R1 = "8.CE00000e+00"')
    name = canonical_register_name(register.text, calc.program.registers, calc.model)
    calc.fill(name, assigned_number(calc.program, value))
    session.undo_history.record_keyboard_writes([name])
    if warning := subtraction_warning(value):
        session.warn(warning)
    session.say(describe_register(calc, name))


@command(
    "reset", "сброс", "", phrase("switch off and on, which clears memory too"), discards_memory=True
)
def reset_calculator(session: Session, argument: str) -> None:
    """Switch the calculator off and on, which clears memory too, and print the display."""
    restores_itself = session.host.is_unfinished  # at the game's next move
    if session.has_work_to_put_aside() and not restores_itself:
        session.keeper.put_aside()
    session.calc.reset()
    session.status.show_display()


@command("model", "модель", phrase("[NAME]"), phrase("become an mk61, a b3-34 or the draft"))
def set_model(session: Session, argument: str) -> None:
    """Switch to the named model, if one is named, and print the current model and its size."""
    calc = session.calc
    if argument:
        calc.become(model_named(argument))
    message = tr(
        "The model is {name}: {steps:step|steps}, {registers} registers.",
        name=model_title(calc.model),
        steps=calc.model.steps,
        registers=calc.model.registers,
    )
    session.say(message)


@command("angle", "угол", phrase("rad|deg|grad"), phrase("move the angle switch"), is_live=True)
def set_angle(session: Session, argument: str) -> None:
    """Move the angle switch to the named unit, if one is named, and print where it stands."""
    if argument:
        session.calc.angle = in_english(argument)
    session.say(angle_position_text(session.calc.angle))


@command(
    "speed",
    "скорость",
    phrase("real|full|N"),
    phrase("run at the device's pace, N times that, or ours"),
    is_live=True,
)
def set_speed(session: Session, argument: str) -> None:
    """Set the speed at which programs run, if one is given, and print the current speed."""
    if argument:
        session.choose_speed(parse_speed(argument))
    speed = session.pacer.speed
    if speed is None:
        session.say(tr("Programs run at full speed."))
    elif speed == REAL_SPEED:
        session.say(tr("Programs run at real speed."))
    else:
        session.say(tr("Programs run at {factor:g} times the device's speed.", factor=speed))


@command("quit, exit", "выход", "", phrase("leave; so does Ctrl-D"), discards_memory=True)
def quit_session(session: Session, argument: str) -> None:
    """Mark the session as over, so that its front end exits."""
    session.is_over = True
