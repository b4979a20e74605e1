"""Joins the lines of a spreadsheet's row, where a quoted cell has line breaks in it.

Everything else reads a text line by line, so this comes first. A quote means other things outside
a spreadsheet, and a wrong join would hide a step in a remark. So only a table with a column of step
numbers is touched, and only where the csv module finds a well-formed row.
"""

import csv
import re
from dataclasses import replace

from ..asm.tree import Span
from .surface import MAX_SAMPLED_LINES

DELIMITERS = (",", ";", "\t")
MAX_LINES_IN_ROW = 100  # so that an unclosed quote does not cost a search of the whole text

_REMARK_LINE = re.compile(r"\s*(#|//|;\s)")  # but not `;;"text`, a row with empty cells
_STEP_FIELD = re.compile(r'\s*"?(?P<number>[0-9]{1,4})[.:)]?"?\s*')  # `07`, `07.` or `"07"`


def join_broken_rows(lines: list[Span]) -> list[Span]:
    """Return the lines, with a space for each line break inside a quoted cell.

    A joined row has the number of its first line, and the other lines keep their numbers. A text
    that is too long for a listing is returned as it is.
    """
    if len(lines) > MAX_SAMPLED_LINES or not any('"' in line.text for line in lines):
        return lines
    delimiters = [delimiter for delimiter in DELIMITERS if has_step_zero(lines, delimiter)]
    rows = []
    start = 0
    while start < len(lines):
        texts = [line.text for line in lines[start : start + MAX_LINES_IN_ROW]]
        line_count = max((count_row_lines(texts, delimiter) for delimiter in delimiters), default=1)
        text = " ".join(texts[:line_count])
        rows.append(Span(text, replace(lines[start].line, source=text)))
        start += line_count
    return rows


def has_step_zero(lines: list[Span], delimiter: str) -> bool:
    """Return whether some line is a row with this delimiter, and has a field like `00`."""
    return any(0 in numbers_by_column(line.text, delimiter).values() for line in lines)


def numbers_by_column(text: str, delimiter: str) -> dict[int, int]:
    """Return the line's fields that may be step numbers; none if the line lacks the delimiter."""
    fields = text.split(delimiter) if delimiter in text else []
    matches = enumerate(map(_STEP_FIELD.fullmatch, fields))
    return {column: int(match["number"]) for column, match in matches if match}


def count_row_lines(texts: list[str], delimiter: str) -> int:
    """Return how many of the lines make up the first row: 1, unless a quoted cell is broken."""
    if '"' not in texts[0] or _REMARK_LINE.match(texts[0]):
        return 1
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        next(reader)
    except csv.Error:  # the quote is never closed, or is no spreadsheet's
        return 1
    line_count = reader.line_num
    return 1 if hides_next_step(texts, line_count, delimiter) else line_count


def hides_next_step(texts: list[str], line_count: int, delimiter: str) -> bool:
    """Return whether joining the first `line_count` lines would swallow the next step's row.

    That happens where quotes are ditto marks, or were left unpaired. If the next step's row also
    follows those lines, they only seem to have it.
    """
    numbers = numbers_by_column(texts[0], delimiter)
    next_numbers = {(column, number + 1) for column, number in numbers.items()}

    def is_next_row(text: str) -> bool:
        return not next_numbers.isdisjoint(numbers_by_column(text, delimiter).items())

    following_text = next((text for text in texts[line_count:] if text.strip()), "")
    return any(map(is_next_row, texts[1:line_count])) and not is_next_row(following_text)
