"""Checks a saved session's format, version and checksum, and reads the program inside it.

repl/saving.py writes sessions, and restores the rest of them.
"""

import hashlib
import json
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..asm.parser import parse_source, split_into_lines
from ..asm.program import Program, SetupAction, Test, angle_index, decode_instructions, model_named
from ..asm.testlines import read_tests
from ..digits import parse_exact
from ..errors import CalcError, Place, Problems
from ..files import SESSION_FORMAT
from ..language import tr
from ..machine.models import MK61, Model
from ..machine.opcodes import TAKES_ADDRESS

SESSION_VERSION = 4


def checksum(data: dict[str, Any]) -> str:
    """Return the SHA-256, in hexadecimal, of the data as JSON with sorted keys.

    It covers the content and not the file's bytes, since a mail program may change the line ends.
    """
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def looks_like_saved_session(text: str) -> bool:
    """Return whether the text starts like a JSON object and contains `"calcvm session"`."""
    return text.lstrip().startswith("{") and f'"{SESSION_FORMAT}"' in text


@contextmanager
def reporting_damage(path: object) -> Iterator[None]:
    """Turn the exceptions that malformed data causes in the block into "`path` is damaged".

    The CalcError that is raised names the line, if the JSON parser gave one.
    """
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError) as error:
        message = tr("{path} is damaged, or is not a saved session", path=path)
        line = getattr(error, "lineno", None)
        hint = tr("line {line}", line=line) if line else ""
        raise CalcError(message, hint) from None


def parse_session_json(text: str, path: object) -> dict[str, Any]:
    """Parse a saved session's JSON, and return its fields without the checksum.

    Raise CalcError if it is no session, is from a newer calcvm, or fails its checksum.
    """
    with reporting_damage(path):
        data = json.loads(text)
    if not isinstance(data, dict) or data.get("format") != SESSION_FORMAT:
        raise CalcError(tr("{path} is not a saved session", path=path))
    if isinstance(data.get("version"), int) and data["version"] > SESSION_VERSION:
        raise CalcError(tr("{path} is from a newer calcvm", path=path), tr("upgrade to open it"))
    saved_checksum = data.pop("checksum", None)
    if saved_checksum != checksum(data):
        raise CalcError(tr("{path} is damaged: its checksum does not match", path=path))
    return data


def read_saved_program(text: str, name: str) -> Program:
    """Return the program in a saved session's memory, named `name`; raise CalcError if damaged."""
    session = parse_session_json(text, name)
    with reporting_damage(name):
        calculator = session.get("calculator", session)  # early files keep its fields at the top
        program = replace(program_from_saved_calculator(calculator, name), name=name)
        return replace(program, tests=tests_of_restored(program))


def tests_of_restored(program: Program) -> list[Test]:
    """Return the tests of a program from a saved session, which has only their source."""
    problems = Problems()
    lines = split_into_lines("\n".join(program.test_lines), tr("<saved tests>"))
    statements = parse_source(lines, problems, program.registers)
    tests = read_tests(replace(program, statements=statements), problems)
    problems.raise_if_errors()
    return tests


def program_from_saved_calculator(calculator: dict[str, Any], name: str) -> Program:
    """Return the program in a saved calculator's memory, with its registers and angle as set-up.

    If memory holds the program that was loaded, perhaps with some steps keyed over, all that the
    program declares is kept. Otherwise the result is bare bytes, called `name`. So it is if the
    declarations would not load, because they name a register that the model lacks.
    """
    machine = calculator["machine"]
    loaded_program = Program.restored(calculator["program"])
    memory = bytes.fromhex(machine["memory"])
    model = model_named(machine.get("model", "mk61"))
    if names_missing_register(loaded_program):
        program = Program(without_unused_steps(memory), name)
    elif memory.rstrip(b"\0") == loaded_program.code.rstrip(b"\0"):
        program = loaded_program
    elif is_edit_of(memory, loaded_program):
        # Keys only overwrite steps and move none, so every label still stands at its step.
        code = without_unused_steps(memory).ljust(len(loaded_program.code), b"\0")
        program = replace(loaded_program, code=code, places=[])
    else:
        program = Program(without_unused_steps(memory), name)
    place = Place(name, line=1)
    return replace(
        program,
        places=program.places or [place] * len(program.code),
        setup=setup_from_saved_machine(machine, model, place, program.presets),
        model=model,
    )


def names_missing_register(program: Program) -> bool:
    """Return whether a directive or a test names a register that the program's model lacks.

    That happens when the user changes to a B3-34, which has no RE, after loading the program.
    """
    if program.model.registers >= MK61.registers:
        return False
    named = [*program.registers.values(), *(array[-1] for array in program.arrays.values())]
    if any(register >= program.model.registers for register in named):
        return True
    try:
        tests_of_restored(program)
    except CalcError:
        return True
    return False


def is_edit_of(memory: bytes, program: Program) -> bool:
    """Return whether memory has most of the program's steps, and so is not another program."""
    same_steps = sum(old == new for old, new in zip(program.code, memory, strict=False))
    return same_steps > len(program.code) / 2


def without_unused_steps(memory: bytes) -> bytes:
    """Return memory without its trailing zeros.

    One zero is kept if the last instruction is a jump to 00, since it is that jump's address.
    """
    code = memory.rstrip(b"\0")
    lacks_last_address = any(
        TAKES_ADDRESS[opcode] and address is None
        for _, opcode, address in decode_instructions(code)
    )
    return memory[: len(code) + 1] if lacks_last_address else code


def setup_from_saved_machine(
    machine: dict[str, Any], model: Model, place: Place, declared: Container[int]
) -> list[SetupAction]:
    """Return the actions that restore a saved machine's angle unit and registers.

    Radians and a register that is zero need no action, since a calculator starts with them. A
    zero is kept only in the `declared` registers, which the program presets.
    """
    register_values = [parse_exact(text) for text in machine["registers"][: model.registers]]
    setup = []
    if machine["angle"] != angle_index("rad"):
        setup.append(SetupAction("angle", place, machine["angle"]))
    for register, number in enumerate(register_values):
        if number or register in declared:
            setup.append(SetupAction("set", place, register, number=number))
    return setup
