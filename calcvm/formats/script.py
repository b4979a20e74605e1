"""Scripts for the MK61s replica (.m61), read as its firmware reads them."""

import re

from ..asm.numbers import number_from
from ..asm.program import ANGLES, Program, SetupAction
from ..asm.registers import STACK
from ..asm.spelling import REGISTER_NAMES, fold, hex_byte
from ..asm.tree import Span
from ..errors import CalcError, Place, Problems, did_you_mean, quoted, write_it_like
from ..language import tr

ANGLE_KEYS = ("E", "4", "9")  # radians, degrees and grads, on the MINI and 40TH boards
CLASSIC_ANGLE_KEYS = ("20", "1E", "1F")
FIRMWARE: tuple[str, ...] = (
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
)
FIRMWARE += ("asm", "ins", "set$", "reg")
USAGE = {"hin": "hin 0000 4750", "cmd": "cmd 3A", "poke": "poke X 1.25e02", "R8=": "R8= 2.5"}


def is_command(line: Span) -> bool:
    commands = "|".join(["hin", "cmd", "poke", "reinit", *(word.strip("$") for word in FIRMWARE)])
    return bool(re.match(rf"\s*(({commands})\b|r\w\s*=|:\w)", line.text, re.IGNORECASE))


def is_script(lines: list[Span]) -> bool:
    pattern = re.compile(r"\s*(hin\s+[0-9]|open\s+\S+\.m61)", re.IGNORECASE)
    return any(pattern.match(line.text) for line in lines)


def read_script(lines: list[Span], problems: Problems) -> Program:
    """The program is what memory holds at the end; all before the closing `run` is its set-up."""
    actions = actions_of(lines, problems)
    writes = [action for action in actions if action.kind == "write"]
    if not writes:
        problems.errors += problems.warnings  # they say why there is nothing to load
        return Program()
    memory: dict[int, tuple[int, Place]] = {}
    for write in writes:
        memory |= {step: (byte, write.place) for step, byte in enumerate(write.data, write.target)}
    used = max((step + 1 for step, (byte, _) in memory.items() if byte), default=0)
    length = max(used, writes[-1].target + len(writes[-1].data))
    if gap := [step for step in range(length) if step not in memory]:
        place = next(write.place for write in writes if write.target > gap[0])
        problems.warn(place, tr("nothing is written at step {step:02}, so it is 00", step=gap[0]))
    cells = [memory.get(step, (0, writes[-1].place)) for step in range(length)]
    setup = before_closing_run(actions, problems)
    if not any(action.kind == "angle" for action in setup[:1]):
        setup.insert(0, SetupAction("angle", writes[0].place, ANGLES.index("deg")))
    return Program(bytes(byte for byte, _ in cells), places=[at for _, at in cells], setup=setup)


def before_closing_run(actions: list[SetupAction], problems: Problems) -> list[SetupAction]:
    last = max(at for at, action in enumerate(actions) if action.kind in ("write", "run"))
    if actions[last].kind == "run":
        for action in actions[last + 1 :]:
            problems.warn(action.place, tr("this comes after the closing run and is skipped"))
        actions = actions[:last]
    while actions and actions[-1].kind == "write":  # loading the program does these
        actions.pop()
    return actions


def actions_of(lines: list[Span], problems: Problems) -> list[SetupAction]:
    actions: list[SetupAction] = []
    for at, text in enumerate(lines):
        line = text.place
        command, *words = text.text.replace("=", "= ").split()
        if words[:1] == ["="]:
            command += words.pop(0)
        command = command.lower()
        if command == "ret":
            for skipped in lines[at + 1 : at + 2]:
                problems.warn(skipped.place, tr("the script ends at ret; the rest is skipped"))
            break
        if command == "reinit":  # off and on, which does not move the switch
            actions = [action for action in actions if action.kind == "angle"]
            continue
        try:
            if action := action_of(line, command, words):
                actions.append(action)
                warn_of_board(action, words, problems)
            else:
                message = tr("{word} is a command of the replica's firmware", word=quoted(command))
                problems.warn(line, message, tr("it is skipped"))
        except CalcError as error:
            problems.error(line, error.message, error.hint)
    return actions


def warn_of_board(action: SetupAction, words: list[str], problems: Problems) -> None:
    if action.kind == "angle" and (key := "".join(words).upper().lstrip("0")) in CLASSIC_ANGLE_KEYS:
        message = tr("kbd {key} is read as the angle switch of a CLASSIC board", key=key)
        problems.warn(action.place, message, tr("on a MINI board it is another key"))


def action_of(line: Place, command: str, words: list[str]) -> SetupAction | None:
    """None for what only the firmware can do."""
    argument = "".join(words).upper()
    register = REGISTER_NAMES.get(fold(command[:-1])) if command.endswith("=") else None
    if command == "run" and not words:
        return SetupAction("run", line)
    if command == "hin" and words and re.fullmatch("[0-9]{1,4}", words[0]):
        data = "".join(words[1:])
        if re.fullmatch("([0-9a-fA-F]{2})+", data):
            return SetupAction("write", line, int(words[0]), bytes.fromhex(data))
    if command == "cmd" and (code := hex_byte(argument)) is not None:
        return SetupAction("key", line, code)
    for keys in (ANGLE_KEYS, CLASSIC_ANGLE_KEYS):
        if command == "kbd" and argument.lstrip("0") in keys:
            return SetupAction("angle", line, keys.index(argument.lstrip("0")))
    if command == "poke" and len(words) == 2 and words[0].upper() in STACK:
        return SetupAction(
            "poke", line, STACK.index(words[0].upper()), number=number_from(words[1])
        )
    if register is not None and len(words) == 1:
        return SetupAction("set", line, register, number=number_from(words[0]))
    if command in FIRMWARE or command.startswith((":", "set$")):
        return None
    if usage := USAGE.get("R8=" if register is not None else command):
        raise CalcError(tr("cannot read this {name}", name=quoted(command)), write_it_like(usage))
    known = tr("the commands are {names}", names="hin, run, cmd, kbd, poke, reinit, R8=")
    message = tr("unknown script command {word}", word=quoted(command))
    raise CalcError(message, did_you_mean(command, USAGE, known))
