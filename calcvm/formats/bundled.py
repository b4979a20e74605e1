"""The bundled programs, with their names and their instructions in English and in Russian.

A `name` here is a bundled program's English name, which is also its file's name without the suffix.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from ..asm.program import Program
from ..files import bundled_programs
from ..language import in_russian
from .reader import read_program

_SPACE_AFTER_SENTENCE = re.compile(r"(?<=\.) ")


@cache
def russian_texts() -> dict[str, dict[str, Any]]:
    """Return programs.ru.toml, which maps each English name to Russian `names` and `about`."""
    path = Path(__file__).parents[1] / "programs.ru.toml"
    return tomllib.loads(path.read_text("utf-8"))


@cache
def read_bundled_program(name: str) -> Program:
    """Return the bundled program with this English name. It is read once, and then shared."""
    return read_program(bundled_programs()[name])


def find_bundled_name(word: str) -> str | None:
    """Return the English name of the bundled program that `word` names in either language, or None.

    Letter case does not matter, and a space may stand for a hyphen.
    """
    wanted = "-".join(word.casefold().split())
    for name in bundled_programs():
        russian_names = russian_texts()[name]["names"]
        if wanted == name or wanted in russian_names:
            return name
    return None


def localized_program_name(name: str) -> str:
    """Return a bundled program's name in the user's language, given its English name."""
    if not in_russian():
        return name
    return str(russian_texts()[name]["names"][0])


def is_bundled(program: Program) -> bool:
    """Return whether the program has both the file name and the bytes of a bundled program."""
    name = Path(program.name).stem
    return name in russian_texts() and read_bundled_program(name).code == program.code


def program_title(program: Program) -> str:
    """Return a bundled program's name in the user's language, or any other's file name."""
    path = Path(program.name)
    return localized_program_name(path.stem) if is_bundled(program) else path.name


def about_paragraphs(program: Program) -> list[str]:
    """Return the lines that tell a user how to use the program, each of them a paragraph.

    For a bundled program they are the bundled instructions in the user's language, whatever
    `program.about` holds. A copy from a saved session may have no text there.
    """
    if not is_bundled(program):
        return program.about.splitlines()
    name = Path(program.name).stem
    text: str = russian_texts()[name]["about"] if in_russian() else read_bundled_program(name).about
    return text.splitlines()


def bundled_summary(name: str) -> str:
    """Return the first sentence of a bundled program's instructions, in the user's language."""
    first_paragraph = about_paragraphs(read_bundled_program(name))[0]
    return _SPACE_AFTER_SENTENCE.split(first_paragraph)[0]
