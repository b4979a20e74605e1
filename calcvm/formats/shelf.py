"""The bundled programs, with their names and their instructions in either language."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from ..asm.program import Program
from ..files import bundled
from ..language import in_russian
from .reader import read_program


@cache
def russian_shelf() -> dict[str, dict[str, Any]]:
    return tomllib.loads((Path(__file__).parents[1] / "programs.ru.toml").read_text("utf-8"))


@cache
def bundled_program(name: str) -> Program:
    return read_program(bundled()[name])


def bundled_name(word: str) -> str | None:
    """Letter case does not matter, and a space may stand for a hyphen."""
    word = "-".join(word.casefold().split())
    names = (name for name in bundled() if word in (name, *russian_shelf()[name]["names"]))
    return next(names, None)


def spoken_name(name: str) -> str:
    return str(russian_shelf()[name]["names"][0]) if in_russian() else name


def is_bundled(program: Program) -> bool:
    name = Path(program.name).stem
    return name in russian_shelf() and bundled_program(name).code == program.code


def title_of(program: Program) -> str:
    return spoken_name(Path(program.name).stem) if is_bundled(program) else Path(program.name).name


def instructions_of(program: Program) -> list[str]:
    """A paragraph to a line. A program that was saved with none may be a bundled one."""
    if not is_bundled(program):
        return program.about.splitlines()
    name = Path(program.name).stem
    text: str = russian_shelf()[name]["about"] if in_russian() else bundled_program(name).about
    return text.splitlines()


def summary_of(name: str) -> str:
    return re.split(r"(?<=\.) ", instructions_of(bundled_program(name))[0])[0]
