"""Listings that number their steps: one to a line, in columns, in rows, or as a table."""

import re
from itertools import filterfalse, pairwise
from typing import NamedTuple

from ..errors import Place, Problems, quoted
from ..machine.instructions import takes_address
from ..machine.state import POSITION
from .cells import Cell, cells_of, opcode_of
from .program import Program, check_length
from .spelling import address_of, hex_byte, name_of, number_opcodes
from .syntax import Word, uncommented, words_of

STEP = r"([0-9]{1,3}|[AaАа\-−–—.][0-9])"
_ROW = re.compile(rf"[\s|]*{STEP}(?:[.:)]|(?=[\s|]))")
_DOTTED = re.compile(rf"(?<!\S)(?=\S\S\S?\.){STEP}\.")
_CODE_COLUMN = re.compile(r"\s*\|((?:\s*\w\w\b)+)\s*\|(?![xXхХ]\|)((?:\|[xXхХ]\||[^|])*)")
_RULE = re.compile(r"[-+=|_:\s]{3,}")


class Row(NamedTuple):
    number: Word
    cells: list[Cell]
    codes: list[Word]  # the opcode column, if there is one

    @property
    def step(self) -> int:
        address = address_of(self.number.text)
        return int(self.number.text) if address is None else POSITION[address]

    @property
    def end(self) -> int:
        return self.step + len(self.codes or self.cells)

    @property
    def readable(self) -> bool:
        """More like code than like a sentence that starts with a number."""
        known = [cell.address is not None for cell in self.cells]
        return bool(self.codes) or (known[0] and sum(known) * 2 > len(known))


def rows_of(line: Place) -> list[Row]:
    text = uncommented(line)
    start = _ROW.match(text)
    if not start:
        return []
    number = Word(start[1], line, start.start(1) + 1)
    if table := _CODE_COLUMN.match(text, start.end()):
        codes = words_of(line, *table.span(1))
        if all(hex_byte(code.text) is not None for code in codes):
            return [Row(number, cells_of(words_of(line, *table.span(2))), codes)]
    marks = [start, *(_DOTTED.finditer(text, start.end()) if start[0].endswith(".") else ())]
    rows = []
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=True):
        words = [word for word in words_of(line, mark.end(), end) if word.text != "|"]
        if words:
            rows.append(Row(Word(mark[1], line, mark.start(1) + 1), cells_of(words), []))
    return rows


def is_heading(line: Place) -> bool:
    """A table's rule, or its row of column numbers."""
    text = uncommented(line)
    numbers = [number.removeprefix("0") or "0" for number in re.findall(r"\w+", text)]
    return bool(_RULE.fullmatch(text.strip())) or numbers == list("0123456789")


def is_bare_code(line: Place) -> bool:
    cells = cells_of(words_of(line))
    return bool(cells) and all(cell.address is not None for cell in cells)


def is_numbered(lines: list[Place]) -> bool:
    """Unnumbered code can start a line with a number too, but not most lines, and not with 00."""
    rows, bare = [], 0
    for line in filterfalse(is_heading, lines):
        if not (found := rows_of(line)):
            bare += is_bare_code(line)
        elif found[0].readable:
            rows.append(found[0])
    steps = [row.step for row in rows]
    padded = [bool(re.fullmatch("0[0-9]+", row.number.text)) for row in rows]
    marked = any(padded[:1]) or any(map(all, pairwise(padded)))
    counted = steps[:3] in ([0, 1, 2], [0, 10, 20], [1, 2, 3]) and not bare
    return (marked or counted) and len(rows) > bare


def read_listing(lines: list[Place], name: str, problems: Problems) -> Program:
    steps: dict[int, tuple[Cell, Word | None]] = {}
    following = 0
    for row in with_code_column(listed_rows(lines, problems)):
        # Some listings number all of the last five steps A0.
        step = following if row.step == 100 and 100 < following < 105 else row.step
        entries = entries_of(row, problems)
        following = step + len(entries)
        if repeated := [at for at in range(step, following) if at in steps]:
            message = f"step {repeated[0]:02} is repeated"
            hint = f"it is also on line {steps[repeated[0]][0].word.line.line}"
            problems.error(row.number.place, message, hint)
        steps.update(enumerate(entries, step))
    code, places = bytearray(), []
    is_address, expected = False, 0
    for step, (cell, column) in sorted(steps.items()):
        if step != expected:
            gap = f"steps {expected:02}-{step - 1:02} are"
            gap = gap if step > expected + 1 else f"step {expected:02} is"
            problems.error(cell.word.place, f"{gap} missing", f"this is step {step:02}")
            is_address = cell.op is None  # the lost step may have been a jump
        code.append(byte_of(cell, column, is_address, problems))
        places.append(cell.word.place)
        is_address, expected = not is_address and takes_address(code[-1]), step + 1
    check_length(places, problems)
    return Program(bytes(code), name, places)


def listed_rows(lines: list[Place], problems: Problems) -> list[Row]:
    """The rows from step 00 to the last step, without the story around them."""
    lines = list(filterfalse(is_heading, lines))
    parsed = list(map(rows_of, lines))
    starts = [at for at, rows in enumerate(parsed) if rows and rows[0].step == 0]
    readable = [at for at, rows in enumerate(parsed) if rows and rows[0].readable]
    first = last = (starts or readable)[0]
    for at in range(first + 1, len(lines)):
        if parsed[at] and continues(parsed[last], parsed[at][0], adjacent=at == last + 1):
            last = at
    for at, line in enumerate(lines):
        if first <= at <= last and not parsed[at]:
            problems.error(line, "expected a step number and a cell", "put ; before a remark")
        elif not first <= at <= last and (
            is_bare_code(line) or any(row.readable for row in parsed[at])
        ):
            problems.warn(line, "this line is outside the numbered steps and is skipped", "")
    return [row for rows in parsed[first : last + 1] for row in rows]


def continues(before: list[Row], row: Row, adjacent: bool) -> bool:
    """A story has numbered lines too: "1. В/О С/П", "100 П4", "21 points win"."""
    if len(row.number.text) == 1 < len(before[0].number.text):
        return False
    if adjacent:  # also a mistyped step, or a misnumbered one
        return row.readable or row.step in (before[-1].step, before[-1].end)
    return row.readable and before[0].step < row.step <= before[-1].end + 10


def with_code_column(rows: list[Row]) -> list[Row]:
    """Magazines also print step, instruction and opcode with nothing but spaces between."""
    if len(rows) < 2 or rows[1].step != rows[0].step + 1:
        return rows
    for side in (1, 0):
        if all(
            len(row.cells) == 2 and hex_byte(row.cells[side].word.text) is not None for row in rows
        ):
            return [Row(row.number, [row.cells[1 - side]], [row.cells[side].word]) for row in rows]
    return rows


def entries_of(row: Row, problems: Problems) -> list[tuple[Cell, Word | None]]:
    """A cell for each step, with its opcode if the row gives one."""
    if not row.codes:
        return [(cell, None) for cell in row.cells]
    cells = row.cells or [Cell(code, None) for code in row.codes]
    if len(cells) == 1 < len(row.codes):  # a whole number in one row
        word = cells[0].word
        cells = [Cell(word, op) for op in number_opcodes(word.text) or []]
    if len(cells) != len(row.codes):
        message = f"the row has {len(row.codes)} opcodes and {len(cells)} instructions"
        problems.error(row.codes[0].place, message, "correct one of the columns")
        cells = [Cell(code, None) for code in row.codes]
    return list(zip(cells, row.codes, strict=True))


def byte_of(cell: Cell, column: Word | None, is_address: bool, problems: Problems) -> int:
    listed = hex_byte(column.text) if column else None
    if listed is not None and listed == hex_byte(cell.word.text):
        return listed  # an address, or an opcode with no name
    errors = len(problems.errors)
    byte = cell.address if is_address else opcode_of(cell, problems, [])
    if byte is None:
        problems.error(
            cell.word.place, f"{quoted(cell.word.text)} is not an address", "write it like 07"
        )
    elif column and listed not in (None, byte) and errors == len(problems.errors):
        message = (
            f"{quoted(cell.word.text)} is {byte:02X}, but the opcode column says {column.text}"
        )
        hint = f"{column.text} is {name_of(listed or 0, russian=True) or 'no instruction'}"
        problems.error(column.place, message, hint)
    return byte or 0
