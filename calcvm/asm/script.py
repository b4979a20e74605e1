"""Scripts for the MK61s replica (.m61)."""

import re

from ..errors import Place, Problems, did_you_mean, quoted
from ..machine.state import STEPS
from .program import Action, Program
from .spelling import REGISTER_NAMES, fold, hex_byte, number_opcodes
from .syntax import uncommented

ANGLE_KEYS = ("E", "4", "9")  # the replica's keys for radians, degrees and grads
FIRMWARE = ("trap", "print", "bind", "open", "kbd")
USAGE = {"hin": "hin 0000 4750", "run": "run", "cmd": "cmd 3A", "R8=": "R8= 2.5"}


def is_command(line: Place) -> bool:
    commands = "|".join(["hin", "run", "cmd", *FIRMWARE])
    return bool(re.match(rf"\s*(({commands})\b|r\w\s*=)", line.source, re.IGNORECASE))


def is_script(lines: list[Place]) -> bool:
    return any(
        re.match(r"\s*(hin\s+[0-9]|open\s+\S+\.m61)", line.source, re.IGNORECASE) for line in lines
    )


def read_script(lines: list[Place], name: str, problems: Problems) -> Program:
    """The program is the last load; all else before the closing `run` is its set-up."""
    actions = [action for line in lines if (action := action_of(line, problems))]
    memory: dict[int, tuple[int, Place]] = {}
    closing, ran = len(actions), False
    for index, action in enumerate(actions):
        if action.kind == "write":
            if ran and action.target == 0:
                memory = {}
            memory |= {
                step: (byte, action.place) for step, byte in enumerate(action.data, action.target)
            }
            closing, ran = len(actions), False
        elif action.kind == "run":
            closing, ran = index, True
    for action in actions[closing + 1 :]:
        problems.warn(action.place, "this comes after the closing run and is skipped", "")
    if not memory:
        problems.errors += problems.warnings  # they say why there is nothing to load
    for expected, step in enumerate(sorted(memory)):
        if step != expected:
            problems.error(
                memory[step][1], f"step {expected:02} is missing", f"this is step {step:02}"
            )
            break
    cells = [memory[step] for step in sorted(memory)]
    setup = actions[:closing]
    while setup and setup[-1].kind == "write":  # loading the program does these
        setup.pop()
    return Program(
        bytes(byte for byte, _ in cells), name, [place for _, place in cells], setup=setup
    )


def action_of(line: Place, problems: Problems) -> Action | None:
    command, *words = uncommented(line).replace("=", "= ").split() or [""]
    if words[:1] == ["="]:
        command += words.pop(0)
    command, argument = command.lower(), "".join(words)
    register = REGISTER_NAMES.get(fold(command[:-1])) if command.endswith("=") else None
    if not command:
        return None
    if command == "run" and not words:
        return Action("run", line)
    if command == "hin" and re.fullmatch(
        r"[0-9]{1,4} ([0-9a-fA-F]{2})+", f"{''.join(words[:1])} {''.join(words[1:])}"
    ):
        step, data = int(words[0]), bytes.fromhex("".join(words[1:]))
        if step + len(data) > STEPS:
            message = (
                f"the program has {step + len(data)} steps, {step + len(data) - STEPS} too many"
            )
            problems.error(line, message, f"the calculator holds {STEPS}")
        return Action("write", line, step, data[:STEPS])
    if command == "cmd" and (op := hex_byte(argument)) is not None:
        return Action("key", line, op)
    if command == "kbd" and argument.upper().lstrip("0") in ANGLE_KEYS:
        return Action("angle", line, ANGLE_KEYS.index(argument.upper().lstrip("0")))
    if register is not None and len(words) == 1 and (keys := number_opcodes(argument)):
        return Action("set", line, register, bytes(keys))
    if command in FIRMWARE:
        problems.warn(line, f"{quoted(command)} is a command of the replica's firmware", "skipped")
    elif usage := USAGE.get("R8=" if register is not None else command):
        problems.error(line, f"cannot read this {quoted(command)}", f"write it like {usage}")
    else:
        hint = did_you_mean(command, USAGE, "the commands are hin, run, cmd, kbd and R8=")
        problems.error(line, f"unknown script command {quoted(command)}", hint)
    return None
