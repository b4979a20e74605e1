"""The bundled programs, with their instructions in English and in Russian.

A `name` here is a bundled program's English name, which is also its file's name without the suffix.
"""

import re
from functools import cache
from itertools import takewhile
from pathlib import Path

from ..asm.program import Program
from ..files import PROGRAMS, bundled_programs, read_file
from ..language import in_russian
from .about import join_wrapped_lines, strip_remark_sign
from .bundled_names import localized_program_name, russian_texts
from .reader import read_program

_SPACE_AFTER_SENTENCE = re.compile(r"(?<=\.) ")


@cache
def read_bundled_program(name: str) -> Program:
    """Return the bundled program with this English name. It is read once, and then shared."""
    return read_program(bundled_programs()[name])


def is_bundled(program: Program) -> bool:
    """Return whether the program has both the file name and the bytes of a bundled program."""
    name = Path(program.name).stem
    return name in bundled_programs() and read_bundled_program(name).code == program.code


def program_title(program: Program) -> str:
    """Return a bundled program's name in the user's language, or any other's file name."""
    path = Path(program.name)
    return localized_program_name(path.stem) if is_bundled(program) else path.name


def source_of(program: Program) -> str:
    """Return what the program can be read from again: a bundled program's name, or a path."""
    path = Path(program.name)
    return path.stem if path.parent == PROGRAMS else program.name


def name_for_user(program: Program, source: str) -> str:
    """Return what to call a program that was loaded from `source`, which may be empty.

    A bundled program's name is in the user's language, and a path is as the user gave it.
    """
    if source in bundled_programs() and is_bundled(program):
        return localized_program_name(source)
    return source or program.name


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
    about: str = russian_texts()[name]["about"] if in_russian() else opening_paragraph(name)
    first_paragraph = about.splitlines()[0]
    return _SPACE_AFTER_SENTENCE.split(first_paragraph)[0]


def opening_paragraph(name: str) -> str:
    """Return the start of a bundled program's instructions, without the cost of assembling it."""
    lines = read_file(bundled_programs()[name]).splitlines()
    remarks = takewhile(lambda line: line.startswith(";"), lines)
    return join_wrapped_lines(list(map(strip_remark_sign, remarks)))
