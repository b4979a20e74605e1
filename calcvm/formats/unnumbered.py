"""Recognises the three kinds of table whose lines do not start with a step number.

They are cells between separators (`П1; Fx²; С/П`), a key and its opcode on each line (`41 П1`),
and rows whose step number is in a later column (`П1,00`).
"""

import re
from itertools import pairwise

from ..asm.keywords import Cell, group_into_cells
from ..asm.spelling import number_opcodes
from ..asm.tree import Span
from ..errors import Problems
from ..language import tr
from .page import Page, find_spans
from .records import (
    MAX_ROW_LENGTH,
    SPACES,
    STEP_NUMBER,
    Record,
    Table,
    parse_opcode,
    split_fields,
    without_table_rules,
)

MAX_ROWS = 1_000  # far more than any program has steps
MAX_KEY_AND_OPCODE_LENGTH = 60  # characters of a line that are searched for a key and its opcode
SEARCHED_COLUMNS = 8  # the step numbers must be in one of this many first columns

# A column of step numbers. Its rows need not all count, since a table has headings and misprints.
MIN_INCREMENTS = 2  # so at least 0, 1, 2
MIN_SHARE_COUNTING = 0.7  # of the rows, whose number must be one more than the number above
UNCOUNTED_ROWS = 3  # are left out of that share, for the first step and headings

_BARRED_ROW = re.compile(r"\|\s.*\s\|\s.*\s\|")  # `| П1 | С/П |`
_SEPARATING_COMMA = re.compile(r"(?<!\b[FfKk])(?<=\S), ?")  # in `П1,` but not in the key `F,`
_DIGIT_AND_COMMA = re.compile(r"\d,")
_BETWEEN_SEPARATORS = re.compile(r"[^\s|;,]+")
_DECIMAL_STEP = re.compile("[0-9]{1,3}")
_STEP = re.compile(STEP_NUMBER)


# Cells between separators.


def split_separated_cells(page: Page) -> list[Span]:
    """Return all the page's cells if `;`, bars or commas separate them, as in `П1; Fx²; С/П`.

    The list is empty if the page has no such separator. An empty cell inside a row is kept.
    """
    separator = detect_cell_separator(page)
    if separator is None:
        return []
    if separator != "|":
        return [cell for line in page.lines for cell in split_fields(line, separator)]
    cells = []
    for line in without_table_rules(page.lines):
        fields = split_fields(line, separator)
        starts_with_bar = fields and not fields[0].text  # a lone bar has no fields
        cells += fields[1:] if starts_with_bar else fields
    return cells


def detect_cell_separator(page: Page) -> str | None:
    """Return what separates the page's cells: ";", "|", ", " or ","; or None if nothing does."""
    if page.semicolon_separates:
        return ";"
    texts = [line.text.strip()[:MAX_ROW_LENGTH] for line in page.lines[:MAX_ROWS]]
    if any(_BARRED_ROW.fullmatch(text) for text in texts):
        return "|"
    return detect_comma_separator(texts)


def detect_comma_separator(texts: list[str]) -> str | None:
    """Return ", " if every separating comma in the lines has a space after it, and otherwise ",".

    Return None unless some line has two such commas, since a comma is usually the decimal point.
    """
    commas_by_line = [separating_commas(text) for text in texts]
    if not any(len(commas) > 1 for commas in commas_by_line):
        return None
    all_have_spaces = all(comma == ", " for commas in commas_by_line for comma in commas)
    return ", " if all_have_spaces else ","


def separating_commas(text: str) -> list[str]:
    """Return each comma that follows a cell: as ", " if it ends its word, and otherwise as ",".

    A decimal comma (`2,5`), a comma that stands alone and the key `F,` separate nothing.
    """
    commas = []
    for word in text.split():
        if "," in word and not number_opcodes(word):
            commas += _SEPARATING_COMMA.findall(word + " ")
    return commas


def warn_of_empty_cells(cells: list[Span], problems: Problems) -> None:
    """Warn of each empty cell, since an instruction may have been lost there."""
    for cell in cells:
        if not cell.text:
            problems.warn(cell.place, tr("this cell is empty, and is skipped"))


def strip_comma_after_digit(cell: Span) -> Span:
    """Return `5` for the cell `5,`, and any other cell unchanged.

    Such a comma ends a row of cells, and is no decimal point.
    """
    return cell.part(0, -1) if _DIGIT_AND_COMMA.fullmatch(cell.text) else cell


# A key and its opcode on each line.


def table_from_keys_and_opcodes(page: Page) -> Table | None:
    """Return the page as a table with its lines numbered from 00, if they are like `41 П1`.

    Return None unless there are several lines, though fewer than MAX_ROWS, and at least half of
    them are a key and its opcode.
    """
    lines = page.lines
    if not 1 < len(lines) < MAX_ROWS:
        return None
    if sum(map(is_key_and_opcode, lines)) < len(lines) / 2:
        return None
    separator = separator_on_every_line(lines)
    records_by_line = []
    for step, line in enumerate(lines):
        number = line._replace(text=f"{step:02}")
        fields = [field for field in split_fields(line, separator) if field.text]
        records_by_line.append([Record(number, fields, may_have_remarks=False)])
    return Table(page, lines, records_by_line, SPACES)


def is_key_and_opcode(line: Span) -> bool:
    """Return whether the line is just an instruction and its opcode: `41 П1` or `П1;41`."""
    cells = group_into_cells(
        find_spans(_BETWEEN_SEPARATORS, line.part(0, MAX_KEY_AND_OPCODE_LENGTH))
    )
    if len(cells) != 2:
        return False
    left, right = cells
    return is_opcode_of(left, instruction=right) or is_opcode_of(right, instruction=left)


def is_opcode_of(cell: Cell, instruction: Cell) -> bool:
    """Return whether `cell` is the opcode of what the other cell names."""
    return instruction.op is not None and parse_opcode(cell.span.text) == instruction.op


def separator_on_every_line(lines: list[Span]) -> str:
    """Return the first of `;`, `|` and `,` that every line contains, or else SPACES."""
    for separator in (";", "|", ","):
        if all(separator in line.text for line in lines):
            return separator
    return SPACES


# Step numbers in a later column.


def table_from_step_column(page: Page) -> Table | None:
    """Return the page as a table if its step numbers are in a later column, as in `П1,00`.

    That column must count up from 00, and the first must not. Bars, tabs, semicolons and commas
    are each tried as the separator. Return None if none gives such a column, or the page is huge.
    """
    lines = without_table_rules(page.lines)
    if len(lines) > MAX_ROWS or any(len(line.text) > MAX_ROW_LENGTH for line in lines):
        return None
    for separator in ("|", "\t", ";", ","):
        rows = [split_row(line, separator) for line in lines]
        step_column = find_step_column(rows)
        if step_column is not None and step_column > 0:
            records_by_line = [records_from_row(row, step_column) for row in rows]
            return Table(page, lines, records_by_line, separator)
    return None


def split_row(line: Span, separator: str) -> list[Span]:
    """Return the line's fields, or [] if it lacks the separator. A leading bar adds no field."""
    if separator not in line.text:
        return []
    fields = split_fields(line, separator)
    starts_with_bar = separator == "|" and bool(fields) and not fields[0].text
    return fields[1:] if starts_with_bar else fields


def find_step_column(rows: list[list[Span]]) -> int | None:
    """Return the index of the first column that counts up from 0, or None if none does."""
    filled_rows = [row for row in rows if row]
    for column in range(SEARCHED_COLUMNS):
        if column_counts_from_zero(filled_rows, column):
            return column
    return None


def column_counts_from_zero(rows: list[list[Span]], column: int) -> bool:
    """Return whether the column's numbers start at 0, and most rows add one to the number above."""
    texts = [row[column].text for row in rows if column < len(row)]
    numbers = [int(text) for text in texts if _DECIMAL_STEP.fullmatch(text)]
    if not numbers or numbers[0] != 0:
        return False
    increments = sum(below == above + 1 for above, below in pairwise(numbers))
    rows_expected_to_count = len(rows) - UNCOUNTED_ROWS
    return increments >= max(MIN_INCREMENTS, MIN_SHARE_COUNTING * rows_expected_to_count)


def records_from_row(row: list[Span], step_column: int) -> list[Record]:
    """Return a list of one record: the step number in `step_column`, and the row's other fields.

    The list is empty if that column holds no step number, or the other fields are all empty.
    """
    if step_column >= len(row) or not _STEP.fullmatch(row[step_column].text):
        return []
    other_fields = row[:step_column] + row[step_column + 1 :]
    if not any(field.text for field in other_fields):
        return []
    return [Record(row[step_column], other_fields, may_have_remarks=True)]
