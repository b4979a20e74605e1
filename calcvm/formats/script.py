"""Reads scripts for the MK61s replica (.m61), as its firmware reads them.

Each command becomes a SetupAction. The program is what memory holds at the end, and everything
before the closing `run` is its set-up:

    R8= 2.5          a preset
    hin 0000 6850    writes RCL 8 and STOP from step 00
    run              the closing run, which is left to the user
"""

import re

from ..asm.numbers import to_machine_number
from ..asm.program import ANGLES, Program, SetupAction
from ..asm.registers import STACK_REGISTERS
from ..asm.spelling import REGISTER_NAMES, fold, hex_byte
from ..asm.tree import Span
from ..errors import CalcError, Place, Problems, did_you_mean, quoted, write_it_like
from ..language import tr

# The arguments of `kbd` for radians, degrees and grads.
ANGLE_KEYS = ("E", "4", "9")  # on the MINI and 40TH boards
CLASSIC_ANGLE_KEYS = ("20", "1E", "1F")

# These are skipped with a warning, except for a bare `run` and a `kbd` that sets the angle.
FIRMWARE_COMMANDS = (
    "trap",
    "print",
    "bind",
    "open",
    "wait",
    "kbd",
    "run",
    "if",
    "beep",
    "led",
    "load",
    "asm",
    "ins",
    "reg",
)
# These are skipped too. Some are ordinary words that may start a title, like `List of moves`, so
# they start a script only in lower case.
NEWER_COMMANDS = (
    "open?",
    "measure",
    "timer",
    "ver",
    "list",
    "isa",
    "lasm",
    "1302",
    "hout",
    "dump",
    "pub",
    "stk",
    "ring",
    "rf=",
)
COMMAND_EXAMPLES = {
    "hin": "hin 0000 4750",
    "cmd": "cmd 3A",
    "poke": "poke X 1.25e02",
    "R8=": "R8= 2.5",
}

_COMMAND_WORDS = ["hin", "cmd", "poke", "reinit", "set", *FIRMWARE_COMMANDS]
_COMMAND_START = re.compile(  # `hin ...`, `R8= ...` or `:label`
    rf"\s*(({'|'.join(_COMMAND_WORDS)})\b|r\w\s*=|:\w)", re.IGNORECASE
)
_LOADING_COMMAND = re.compile(  # `hin 0000 ...` or `open game.m61`
    r"\s*(hin\s+[0-9]|set\$\s*[0-9]|open\??\s+\S+\.m61)", re.IGNORECASE
)
_COMMAND_WORD = re.compile("[a-z][!-~]*")  # a Latin letter, and then any visible ASCII
_SET_CODE = re.compile(r"^\s*set\$", re.IGNORECASE)  # another name for `hin`, which needs no space
_STEP = re.compile("[0-9]{1,4}")
_HEX_PAIRS = re.compile("([0-9a-fA-F]{2})+")  # `470D4A`


def is_script(lines: list[Span]) -> bool:
    """Return whether any line loads a program, as `hin 0000 4750` and `open game.m61` do."""
    return any(_LOADING_COMMAND.match(line.text) for line in lines)


def is_script_command(line: Span) -> bool:
    """Return whether the line starts with a script's command, a preset `R8=` or a `:label`."""
    first_word = line.text.split()[0] if line.text.strip() else ""
    return first_word in NEWER_COMMANDS or bool(_COMMAND_START.match(line.text))


# From actions to the program.


def read_script(lines: list[Span], problems: Problems) -> Program:
    """Return the program that a script for the MK61s replica leaves in memory.

    The commands before its closing `run` become the set-up. That starts in degrees, as the replica
    does, unless its first action sets the angle. If nothing is written to memory, the program is
    empty, and the warnings are also made errors.
    """
    actions = parse_actions(lines, problems)
    writes = [action for action in actions if action.kind == "write"]
    if not writes:
        problems.errors += problems.warnings  # they say why there is nothing to load
        return Program()
    program = program_from_writes(writes, problems)
    program.setup = select_setup_actions(actions, problems)
    starts_with_angle = bool(program.setup) and program.setup[0].kind == "angle"
    if not starts_with_angle:
        program.setup.insert(0, SetupAction("angle", writes[0].place, ANGLES.index("deg")))
    return program


def program_from_writes(writes: list[SetupAction], problems: Problems) -> Program:
    """Return the program that these writes leave in memory; each byte has its command's place.

    The program ends with the last write or the last non-zero byte, whichever is further. Steps
    that nothing wrote are 00, and the first of them gets a warning.
    """
    bytes_by_step: dict[int, int] = {}
    places_by_step: dict[int, Place] = {}
    for write in writes:
        for step, byte in enumerate(write.data, write.target):
            bytes_by_step[step] = byte
            places_by_step[step] = write.place
    last_write = writes[-1]
    end_of_non_zero = max((step + 1 for step, byte in bytes_by_step.items() if byte), default=0)
    end_of_last_write = last_write.target + len(last_write.data)
    steps = range(max(end_of_non_zero, end_of_last_write))
    unwritten_steps = [step for step in steps if step not in bytes_by_step]
    if unwritten_steps:
        warn_of_unwritten_step(unwritten_steps[0], writes, problems)
    code = bytes(bytes_by_step.get(step, 0) for step in steps)
    return Program(code, places=[places_by_step.get(step, last_write.place) for step in steps])


def warn_of_unwritten_step(step: int, writes: list[SetupAction], problems: Problems) -> None:
    """Warn that `step` is never written. The warning points at the first write to a later step."""
    later_write = next(write for write in writes if write.target > step)
    message = tr("nothing is written at step {step:02}, so it is 00", step=step)
    problems.warn(later_write.place, message)


def select_setup_actions(actions: list[SetupAction], problems: Problems) -> list[SetupAction]:
    """Return those of a script's actions that are its set-up. `actions` must include a write.

    The closing `run` is the last one, if no write follows it. It is left out, and so are any later
    actions, with a warning. Writes at the end of the rest are left out too, because loading the
    program does them.
    """
    kinds = [action.kind for action in actions]
    last_write_or_run = max(index for index, kind in enumerate(kinds) if kind in ("write", "run"))
    setup = list(actions)
    if kinds[last_write_or_run] == "run":
        setup = actions[:last_write_or_run]
        for action in actions[last_write_or_run + 1 :]:
            problems.warn(action.place, tr("this comes after the closing run and is skipped"))
    while setup and setup[-1].kind == "write":
        setup.pop()
    return setup


# From lines to actions.


def parse_actions(lines: list[Span], problems: Problems) -> list[SetupAction]:
    """Return the actions of the script's commands, up to a `ret`, and report bad commands.

    `reinit` switches off and on, which discards all earlier actions except for the angle switch.
    """
    actions: list[SetupAction] = []
    for index, line in enumerate(lines):
        command, arguments = split_command(line.text)
        if command == "ret":
            if skipped_lines := lines[index + 1 :]:
                message = tr("the script ends at ret; the rest is skipped")
                problems.warn(skipped_lines[0].place, message)
            break
        if command == "reinit":
            actions = [action for action in actions if action.kind == "angle"]
        elif action := parse_and_report(command, arguments, line.place, problems):
            actions.append(action)
    return actions


def split_command(text: str) -> tuple[str, list[str]]:
    """Return a line's command in lower case, and its arguments: `R8 =2` gives ("r8=", ["2"])."""
    text = _SET_CODE.sub("hin ", text)
    command, *arguments = text.replace("=", "= ").split()
    if arguments and arguments[0] == "=":
        command += arguments.pop(0)
    return command.lower(), arguments


def parse_and_report(
    command: str, arguments: list[str], place: Place, problems: Problems
) -> SetupAction | None:
    """Return the action for one command, or report why it has none and return None.

    A bad command is an error. One that only the firmware can do gets a warning, and so does an
    unknown one, since the firmware keeps gaining commands. The angle switch of a CLASSIC board
    gives its action, but with a warning too.
    """
    if may_be_future_command(command):
        message = tr("unknown script command {word} is skipped", word=quoted(command))
        problems.warn(place, message, did_you_mean(command, COMMAND_EXAMPLES))
        return None
    try:
        action = parse_command(command, arguments, place)
    except CalcError as error:
        problems.error(place, error.message, error.hint)
        return None
    if action is None:
        is_random_preset = register_set_by(command) is not None
        word = f"{command} {arguments[0]}" if is_random_preset else command
        message = tr("{word} is a command of the replica's firmware", word=quoted(word))
        problems.warn(place, message, tr("it is skipped"))
    elif action.kind == "angle" and kbd_key_name(arguments) in CLASSIC_ANGLE_KEYS:
        key = kbd_key_name(arguments)
        message = tr("kbd {key} is read as the angle switch of a CLASSIC board", key=key)
        problems.warn(place, message, tr("on a MINI board it is another key"))
    return action


def parse_command(command: str, arguments: list[str], place: Place) -> SetupAction | None:
    """Return the action for one command, or None if only the replica's firmware can do it.

    Raise CalcError if the command is unknown or its arguments cannot be read.
    """
    register = register_set_by(command)
    if register is not None and arguments and arguments[0].lower() == "random":
        return None
    action = None
    if command == "run" and not arguments:
        action = SetupAction("run", place)
    elif register is not None and len(arguments) == 1:
        action = SetupAction("set", place, register, number=to_machine_number(arguments[0]))
    elif command in ARGUMENT_PARSERS:
        action = ARGUMENT_PARSERS[command](arguments, place)
    if action is None and not is_firmware_command(command):
        raise bad_command_error(command)
    return action


def register_set_by(command: str) -> int | None:
    """Return the register that a command like `r8=` sets, or None for any other command."""
    if not command.endswith("="):
        return None
    return REGISTER_NAMES.get(fold(command.removesuffix("=")))


def parse_hin(arguments: list[str], place: Place) -> SetupAction | None:
    """Return the "write" action for `hin STEP HEX`, or None if the arguments are malformed."""
    if not arguments:
        return None
    step = arguments[0]
    hex_digits = "".join(arguments[1:])
    if _STEP.fullmatch(step) and _HEX_PAIRS.fullmatch(hex_digits):
        return SetupAction("write", place, int(step), data=bytes.fromhex(hex_digits))
    return None


def parse_cmd(arguments: list[str], place: Place) -> SetupAction | None:
    """Return the "key" action for `cmd 3A`, or None if the argument is no opcode."""
    opcode = hex_byte("".join(arguments).upper())
    return None if opcode is None else SetupAction("key", place, opcode)


def parse_kbd(arguments: list[str], place: Place) -> SetupAction | None:
    """Return the "angle" action for `kbd KEY`, or None if the key is no board's angle switch."""
    key = kbd_key_name(arguments)
    for angle_keys in (ANGLE_KEYS, CLASSIC_ANGLE_KEYS):
        if key in angle_keys:
            return SetupAction("angle", place, angle_keys.index(key))
    return None


def kbd_key_name(arguments: list[str]) -> str:
    """Return the arguments of `kbd` as one word, in upper case and without leading zeros."""
    return "".join(arguments).upper().lstrip("0")


def parse_poke(arguments: list[str], place: Place) -> SetupAction | None:
    """Return the "poke" action for `poke X 2.5`, or None if the arguments are malformed.

    The first must name a stack register. Raise CalcError if the second is no number.
    """
    if len(arguments) != 2:
        return None
    register_name = arguments[0].upper()
    if register_name not in STACK_REGISTERS:
        return None
    return SetupAction(
        "poke", place, STACK_REGISTERS.index(register_name), number=to_machine_number(arguments[1])
    )


ARGUMENT_PARSERS = {"hin": parse_hin, "cmd": parse_cmd, "kbd": parse_kbd, "poke": parse_poke}


def is_firmware_command(command: str) -> bool:
    """Return whether this is a command like `beep`, or a `:label`, that only the replica knows."""
    return command in (*FIRMWARE_COMMANDS, *NEWER_COMMANDS) or command.startswith(":")


def may_be_future_command(command: str) -> bool:
    """Return whether the word is no known command, but has the form of one.

    Bytes do not count, since they may be the rest of a `hin` line that was wrapped.
    """
    is_known = (
        command in ARGUMENT_PARSERS
        or register_set_by(command) is not None
        or is_firmware_command(command)
    )
    is_bytes = bool(_HEX_PAIRS.fullmatch(command))
    return not is_known and not is_bytes and bool(_COMMAND_WORD.fullmatch(command))


def bad_command_error(command: str) -> CalcError:
    """Return the error for a command that cannot be read.

    A known command had bad arguments, and gets an example. An unknown one gets a suggestion.
    """
    is_preset = register_set_by(command) is not None
    example = COMMAND_EXAMPLES.get("R8=" if is_preset else command)
    if example:
        message = tr("cannot read this {name}", name=quoted(command))
        return CalcError(message, write_it_like(example))
    list_of_names = tr("the commands are {names}", names="hin, run, cmd, kbd, poke, reinit, R8=")
    message = tr("unknown script command {word}", word=quoted(command))
    return CalcError(message, did_you_mean(command, COMMAND_EXAMPLES, list_of_names))
