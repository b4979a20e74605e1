"""The one way in: a file or a text in any layout, told apart by its content."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from ..errors import CalcError, Place, Problems, did_you_mean, quoted
from ..files import bundled, check_size, read_file
from .assembler import assemble_lines
from .cells import Cell, cells_of
from .listing import is_numbered, read_listing
from .program import Action, Program, check_length
from .script import is_command, is_script, read_script
from .spelling import OPCODES, fold, hex_byte, match, number_opcodes
from .syntax import USAGE, directive_of, lines_of, uncommented, words_of

LONGEST_TITLE = 200  # lines


def read_program(source: str | os.PathLike[str]) -> Program:
    """Read a path, the name of a bundled program, or "-" for standard input."""
    path = os.fspath(source)
    if not os.path.isfile(path) and path in bundled():
        path = str(bundled()[path])
    elif path != "-" and not os.path.exists(path):
        hint = did_you_mean(path, bundled(), "the bundled programs are " + ", ".join(bundled()))
        raise CalcError(f"{path}: no such file or bundled program; {hint}")
    return read_text(read_file(path), "<stdin>" if path == "-" else path)


def read_text(text: str, name: str = "<text>") -> Program:
    check_size(text, name)
    lines, problems = lines_of(text, name), Problems()
    for line in lines:
        if directive_of(line) in (".charset", ".org", ".db"):
            message = "this is MK-152/161 assembler source, for another machine"
            problems.error(line, message, "calcvm reads MK-61 programs")
            problems.check()
    main = next((at for at, line in enumerate(lines) if is_section(line, "main")), 0)
    program = read_layout(lines[main:], name, problems)
    if main and (first := read_layout(lines[:main], name, problems)).code:
        place = first.places[0]
        program.setup[:0] = [Action("write", place, 0, first.code), Action("run", place)]
    problems.check()
    if not program.code and not program.tests:
        raise CalcError(f"{name} is empty: it holds no program")
    program.warnings = problems.warnings
    return program


def is_section(line: Place, title: str) -> bool:
    return bool(re.match(rf"\s*#+\s*{title}\s+listing", line.source, re.IGNORECASE))


def read_layout(lines: list[Place], name: str, problems: Problems) -> Program:
    lines = [line for line in lines if uncommented(line)]
    if any(directive_of(line) in USAGE for line in lines):
        return assemble_lines(lines, name, problems)
    if len(lines) > 2 and all(re.match(r"\s*\w+;\S", line.source) for line in lines[1:]):
        problems.error(
            lines[1],
            "; starts a comment, so every cell would be lost",
            "put tabs between the columns",
        )
    if is_script(lines):
        return read_script(without_title(lines, is_command, problems), name, problems)
    title = Problems()
    body = without_title(lines, holds_code, title)
    if is_hex(body):
        problems.warnings += title.warnings
        return read_hex(body, name, problems)
    if is_numbered(lines):
        return read_listing(lines, name, problems)
    problems.warnings += title.warnings
    return assemble_lines(body, name, problems)


def without_title(
    lines: list[Place], starts: Callable[[Place], bool], problems: Problems
) -> list[Place]:
    first = next((at for at, line in enumerate(lines[:LONGEST_TITLE]) if starts(line)), 0)
    for line in lines[:first]:
        problems.warn(line, "this line is taken for a title and skipped", "put ; before a title")
    return lines[first:]


def holds_code(line: Place) -> bool:
    """A title has no instruction, or is a phrase with a stray number or sign in it."""
    cells = cells_of(words_of(line))
    first = cells[0].word.text
    if first.endswith(":") and not first.istitle():  # a label, unlike "Author:"
        return True
    cells = cells[first.endswith(":") :]
    if not cells or cells[0].address is not None or number_opcodes(cells[0].word.text):
        return True
    return sum(cell.op is not None for cell in cells) * 2 >= len(cells) or is_typo(cells)


def is_typo(cells: list[Cell]) -> bool:
    return len(cells) == 1 and bool(
        get_close_matches(fold(cells[0].word.text[:40]), OPCODES, 1, 0.85)
    )


def is_hex(lines: list[Place]) -> bool:
    words = [word.text for line in lines for word in words_of(line, offset_of(line)[1])]
    if len(words) == 1 and match(words, 0, {}):  # EE alone is the key
        return False
    return (bool(words) and all(hex_byte(word) is not None for word in words)) or is_damaged_hex(
        words
    )


def is_damaged_hex(words: list[str]) -> bool:
    """So that one bad byte gets one error, and the rest are not read as numbers to type."""
    return len(words) >= 8 and sum(hex_byte(word) is None for word in words) * 8 <= len(words)


def offset_of(line: Place) -> tuple[int | None, int]:
    """The decimal offset that starts a row of bytes, and where it ends."""
    found = re.match(r"\s*([0-9]{1,4}):", line.source)
    return (int(found[1]), found.end()) if found else (None, 0)


def read_hex(lines: list[Place], name: str, problems: Problems) -> Program:
    code, places, shift = bytearray(), [], 0
    rows = [[word.text for word in words_of(line)] for line in lines]
    if [row[:-1] for row in rows[:3]] == [["00"], ["01"], ["02"]]:  # a step and its byte to a line
        lines = [
            replace(line, source=re.sub(r"(?<=\w)\s", ":", line.source, count=1)) for line in lines
        ]
    for line in lines:
        offset, start = offset_of(line)
        if offset is not None and offset != len(code) + shift:
            fault = "missing" if offset > len(code) + shift else "repeated"
            message = f"step {min(offset, len(code) + shift):02} is {fault}"
            problems.error(line, message, f"this row starts at step {offset:02}")
            shift = offset - len(code)
        for word in words_of(line, start):
            if (byte := hex_byte(word.text)) is None:
                problems.error(word.place, f"{quoted(word.text)} is not a byte", "write it like 4F")
            code.append(byte or 0)
            places.append(word.place)
    check_length(places, problems)
    return Program(bytes(code), name, places)
