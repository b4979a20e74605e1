"""A saved session's wrapping, and the program inside it. repl/saving.py does the rest."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..asm.program import Program, SetupAction, angle_index, instructions, model_named
from ..digits import from_exact
from ..errors import CalcError, Place
from ..language import tr
from ..machine.opcodes import TAKES_ADDRESS

FORMAT, VERSION = "calcvm session", 3


def checksum(data: dict[str, Any]) -> str:
    """Of the content, not of its layout: a mail program may change the line ends."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def looks_saved(text: str) -> bool:
    return text.lstrip().startswith("{") and f'"{FORMAT}"' in text


@contextmanager
def damage_in(path: object) -> Iterator[None]:
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError) as error:
        message = tr("{path} is damaged, or is not a saved session", path=path)
        line = getattr(error, "lineno", None)
        raise CalcError(message, tr("line {line}", line=line) if line else "") from None


def unwrapped(text: str, path: object) -> dict[str, Any]:
    with damage_in(path):
        data = json.loads(text)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise CalcError(tr("{path} is not a saved session", path=path))
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise CalcError(tr("{path} is from a newer calcvm", path=path), tr("upgrade to open it"))
    if data.pop("checksum", None) != checksum(data):
        raise CalcError(tr("{path} is damaged: its checksum does not match", path=path))
    return data


def read_saved(text: str, name: str) -> Program:
    data = unwrapped(text, name)
    with damage_in(name):
        return replace(program_in(data.get("calculator", data), name), name=name)


def program_in(calculator: dict[str, Any], name: str) -> Program:
    """Memory as it stands, with the registers as presets. Names hold while the code is the same."""
    machine, loaded = calculator["machine"], Program.restored(calculator["program"])
    memory, place = bytes.fromhex(machine["memory"]), Place(name, 1)
    code = memory.rstrip(b"\0")
    ends_in_a_jump = any(TAKES_ADDRESS[op] and to is None for _, op, to in instructions(code))
    is_unchanged = code == loaded.code.rstrip(b"\0")
    program = loaded if is_unchanged else Program(memory[: len(code) + ends_in_a_jump], name)
    numbers = enumerate(map(from_exact, machine["registers"]))
    setup = [SetupAction("set", place, index, number=number) for index, number in numbers if number]
    if machine["angle"] != angle_index("rad"):
        setup.insert(0, SetupAction("angle", place, machine["angle"]))
    return replace(
        program,
        places=program.places or [place] * len(program.code),
        setup=setup,
        model=model_named(machine.get("model", "mk61")),
    )
