"""Tables whose lines do not start with a step number."""

import re
from itertools import pairwise

from ..asm.keywords import cells_of
from ..asm.spelling import hex_byte, number_opcodes
from ..asm.tree import Span
from ..errors import Problems
from ..language import tr
from .page import Page
from .records import LONGEST_LINE, Record, Table, content_lines, fields_between

MOST_ROWS = 1_000


def cells_between(page: Page) -> list[Span] | None:
    """If the cells stand between `;`, bars or commas. Elsewhere a comma is the point."""
    texts = [line.text.strip() for line in page.lines[:MOST_ROWS]]
    if page.separates:
        separator = ";"
    elif any(re.fullmatch(r"\|\s.*\s\|\s.*\s\|", text[:LONGEST_LINE]) for text in texts):
        separator = "|"
    elif any(len(separating_commas(text)) > 1 for text in texts):
        has_spaces = all(comma == ", " for text in texts for comma in separating_commas(text))
        separator = ", " if has_spaces else ","
    else:
        return None
    cells = []
    for line in content_lines(page.lines) if separator == "|" else page.lines:
        fields = fields_between(line, separator)
        cells += fields[1:] if separator == "|" and not fields[0].text else fields
    return cells


def separating_commas(text: str) -> list[str]:
    words = (word for word in text[:LONGEST_LINE].split() if not number_opcodes(word))
    return [comma for word in words for comma in re.findall(r"(?<!\b[FfKk])(?<=\S), ?", word + " ")]


def filled_cells(cells: list[Span], problems: Problems) -> list[Span]:
    """An empty cell inside a row may be one that is lost."""
    for cell in cells:
        if not cell.text:
            problems.warn(cell.place, tr("this cell is empty, and is skipped"))
    # A comma after the last digit of a row is no point.
    return [cell.part(0, -1) if re.fullmatch(r"\d,", cell.text) else cell for cell in cells]


def pieces_of(line: Span) -> list[Span]:
    return [line.part(*piece.span()) for piece in re.finditer(r"[^\s|;,]+", line.text[:60])]


def is_opcode_and_key(line: Span) -> bool:
    cells = cells_of(pieces_of(line))
    if len(cells) != 2:
        return False
    pairs = (cells, cells[::-1])
    return any(key.op is not None and hex_byte(code.span.text) == key.op for code, key in pairs)


def table_by_codes(page: Page) -> Table | None:
    """If the lines are keys beside their opcodes, the same as a numbered listing."""
    lines = page.lines
    if not 1 < len(lines) < MOST_ROWS or sum(map(is_opcode_and_key, lines)) * 2 < len(lines):
        return None
    separators = (each for each in ";|," if all(each in line.text for line in lines))
    separator = next(separators, " ")
    records = []
    for step, line in enumerate(lines):
        fields = [field for field in fields_between(line, separator) if field.text]
        records.append([Record(line._replace(text=f"{step:02}"), fields, is_table=False)])
    return Table(page, lines, records, " ")


def table_by_later_column(page: Page) -> Table | None:
    """If a later column counts up from step 00, and the first does not."""
    lines = content_lines(page.lines)
    if len(lines) > MOST_ROWS or any(len(line.text) > LONGEST_LINE for line in lines):
        return None
    for separator in "|\t;,":
        rows = [row_of(line, separator) for line in lines]
        filled = [row for row in rows if row]
        width = min(max(map(len, filled), default=0), 8)
        counting = [at for at in range(width) if counts_up([row[at : at + 1] for row in filled])]
        if counting and counting[0]:
            return Table(page, lines, [with_step_at(row, counting[0]) for row in rows], separator)
    return None


def row_of(line: Span, separator: str) -> list[Span]:
    fields = fields_between(line, separator) if separator in line.text else []
    return fields[1:] if separator == "|" and fields and not fields[0].text else fields


def counts_up(column: list[list[Span]]) -> bool:
    texts = [field.text for cell in column for field in cell]
    numbers = [int(text) for text in texts if re.fullmatch("[0-9]{1,3}", text)]
    in_order = sum(after == before + 1 for before, after in pairwise(numbers))
    return numbers[:1] == [0] and in_order >= 2 and in_order >= 0.7 * (len(column) - 3)


def with_step_at(row: list[Span], column: int) -> list[Record]:
    if len(row) <= column or not re.fullmatch("[0-9]{1,3}|[AaАа-][0-9]", row[column].text):
        return []
    fields = row[:column] + row[column + 1 :]
    return [Record(row[column], fields, is_table=True)] if any(each.text for each in fields) else []
