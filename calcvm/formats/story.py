"""Finds where a numbered listing starts and ends in the story, the prose that surrounds it."""

import re

from ..asm.keywords import group_into_cells
from ..asm.semicolons import is_sentence
from ..asm.tree import Span
from ..errors import Problems
from ..language import tr
from .page import MAX_SAMPLED_CHARACTERS, find_spans
from .records import Record, Table, is_code_cell

MAX_SKIPPED_STEPS = 10  # after an interruption, a row that skips more steps belongs to the story
MAX_REMNANT_WORDS = 2  # a step number and a cell
MAX_DAMAGED_WORD_LENGTH = 11  # characters; a longer word is no step number run into its cell

_MISREAD_DIGITS = str.maketrans("OoОоlIЗз", "00001133")  # letters that a scan has for digits
_LEADING_DIGITS = re.compile(r"[\s|]*(?P<digits>[0-9]*)")  # the `07` of `| 07ИП0`
_BETWEEN_ANY_SEPARATORS = re.compile(r"[^\s|;,.:)]+")


def records_of_listing(table: Table, problems: Problems) -> list[Record]:
    """Return the records from step 00 to the last step, without those in the surrounding prose.

    A line that is inside the listing but is no row, or is a damaged row just below it, is an
    error. Any other skipped line gets a warning if it could be code.
    """
    first = find_first_row(table)
    if first is None:
        if table.lines:
            problems.error(table.lines[0].place, tr("expected a step number and a cell"))
        return []
    last = find_last_row(table, first)
    records = [record for row in table.records_by_line[first : last + 1] for record in row]
    report_skipped_lines(table, range(first, last + 1), records, problems)
    return records


def find_first_row(table: Table) -> int | None:
    """Return the index of the first line numbered 00, or else of the first numbered line of code.

    Return None if there is neither.
    """
    first_records = {index: row[0] for index, row in enumerate(table.records_by_line) if row}
    for index, record in first_records.items():
        if record.step == 0:
            return index
    for index, record in first_records.items():
        if record.reads_as_code:
            return index
    return None


def find_last_row(table: Table, first: int) -> int:
    """Return the index of the last line that continues the listing which starts at line `first`."""
    rows = table.records_by_line
    last = first
    for index in range(first + 1, len(rows)):
        row = rows[index]
        if row and continues_listing(rows[last], row[0], is_adjacent=index == last + 1):
            last = index
    return last


def continues_listing(last_row: list[Record], record: Record, is_adjacent: bool) -> bool:
    """Return whether `record` belongs to the listing that so far ends with `last_row`.

    A story has numbered lines too: `1. В/О С/П`, `100 П4`, `21 points win`. Directly below the
    last row, either code or a fitting number is enough, since the other may be misprinted.
    Further down it takes both. One digit after longer numbers must be exactly the next step.
    """
    row_start, row_end = last_row[0], last_row[-1]
    next_step = row_end.step + len(row_end.cells)
    is_shorter_number = len(record.number.text) == 1 and len(row_start.number.text) > 1
    if is_shorter_number and record.step != next_step:
        return False
    if is_adjacent:
        fitting_steps = (row_end.step, row_end.step + 1, next_step, row_start.step + 1)
        return record.reads_as_code or record.step in fitting_steps
    return record.reads_as_code and row_start.step < record.step <= next_step + MAX_SKIPPED_STEPS


def report_skipped_lines(
    table: Table, listing: range, records: list[Record], problems: Problems
) -> None:
    """Report lines that should be rows as errors, and warn of other skipped lines like code.

    `listing` holds the indexes of the listing's lines, and `records` their records.
    """
    just_above, just_below = listing.start - 1, listing.stop
    last_row = table.lines[listing[-1]]
    for index, line in enumerate(table.lines):
        if index in listing and table.records_by_line[index]:
            continue
        if index in listing or (index == just_below and is_damaged_next_row(line, records)):
            message = tr("expected a step number and a cell")
            problems.error(line.place, message, tr("put ; before a remark"))
            continue
        is_adjacent = index in (just_above, just_below)
        if could_be_code(line, is_adjacent) or is_remnant_below(line, last_row):
            message = tr("this line is outside the numbered steps and is skipped")
            problems.warn(line.place, message)


def is_damaged_next_row(line: Span, records: list[Record]) -> bool:
    """Return whether the line starts with the number of the step that should follow `records`.

    The number may be misprinted, as in `O7 ИП0`, or run into its cell, as in `07ИП0`.
    """
    last = max(records, key=lambda record: record.step)
    width = len(last.number.text)
    next_steps = (last.step + 1, last.step + len(last.cells))
    next_numbers = [str(step).zfill(width) for step in next_steps]
    match = _LEADING_DIGITS.match(line.text.translate(_MISREAD_DIGITS))
    return match is not None and match["digits"][:width] in next_numbers


def is_remnant_below(line: Span, last_row: Span) -> bool:
    """Return whether the line is directly below `last_row`, and is a word or two but no sentence.

    Such a line may be what is left of one more row.
    """
    is_directly_below = line.place.line == last_row.place.line + 1
    is_short = len(line.text.split()) <= MAX_REMNANT_WORDS
    return is_directly_below and is_short and not is_sentence(line.text)


def could_be_code(line: Span, is_adjacent: bool) -> bool:
    """Return whether at least half of the line's cells are code, whatever separates them.

    Next to the listing, a digit in a short first word is enough: the line may be a damaged row.
    """
    words = find_spans(_BETWEEN_ANY_SEPARATORS, line.part(0, MAX_SAMPLED_CHARACTERS))
    if not words:
        return False
    first_word = words[0].text
    may_be_number = len(first_word) <= MAX_DAMAGED_WORD_LENGTH and re.search("[0-9]", first_word)
    if is_adjacent and may_be_number:
        return True
    cells = group_into_cells(words)
    return sum(map(is_code_cell, cells)) >= len(cells) / 2
