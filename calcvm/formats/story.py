"""Finds where a numbered listing starts and ends in the story, the prose that surrounds it."""

import re

from ..asm.keywords import group_into_cells
from ..asm.semicolons import is_sentence
from ..asm.tree import Span
from ..errors import Problems
from ..language import tr
from .page import find_spans
from .presets import could_be_presets
from .records import Record, Table, is_code_cell
from .surface import MAX_SAMPLED_CHARACTERS
from .zeros import find_story_zeros, may_follow

MAX_REMNANT_WORDS = 2  # a step number and a cell
MAX_DAMAGED_WORD_LENGTH = 11  # characters; a longer word is no step number run into its cell

_MISREAD_DIGITS = str.maketrans("OoОоlIЗз", "00001133")  # letters that a scan has for digits
_LEADING_DIGITS = re.compile(r"[\s|]*(?P<digits>[0-9]*)")  # the `07` of `| 07ИП0`
_BETWEEN_ANY_SEPARATORS = re.compile(r"[^\s|;,.:)]+")


def find_listing_records(table: Table, problems: Problems) -> list[Record]:
    """Return the listing's step numbers and fields, without numbered lines of the prose around it.

    It is an error if there is no listing, if a line inside it is no row, or if a damaged row is
    just below it. Any other skipped line gets a warning if it could be code.
    """
    story_zeros = find_story_zeros(table).indexes
    candidates = table.without_records_of(story_zeros)
    first_index = find_first_row(candidates)
    if first_index is None:
        if table.lines:
            problems.error(table.lines[0].place, tr("expected a step number and a cell"))
        return []
    last_index = find_last_row(candidates, first_index)
    listing_indexes = range(first_index, last_index + 1)
    records = [record for index in listing_indexes for record in table.records_by_line[index]]
    report_skipped_lines(table, listing_indexes, records, story_zeros, problems)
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


def find_last_row(table: Table, first_index: int) -> int:
    """Return the index of the last line of the listing that starts at the line `first_index`.

    The listing may go on after lines that are no part of it.
    """
    rows = table.records_by_line
    last_index = first_index
    for index in range(first_index + 1, len(rows)):
        row = rows[index]
        is_adjacent = index == last_index + 1
        if row and continues_listing(rows[last_index], row[0], is_adjacent):
            last_index = index
    return last_index


def continues_listing(last_row: list[Record], record: Record, is_adjacent: bool) -> bool:
    """Return whether `record` belongs to the listing that so far ends with `last_row`.

    The prose below a listing has numbered lines too: `1. В/О С/П`, `100 П4`, `21 points win`.
    Directly below the last row (`is_adjacent`), the record must read as code or have a fitting
    number; the other may be misprinted. Further down it needs both. A one-digit number below
    longer ones counts only if it is exactly the next step.
    """
    leftmost, rightmost = last_row[0], last_row[-1]
    next_step = rightmost.step + len(rightmost.cells)
    is_shorter_number = len(record.number.text) == 1 and len(leftmost.number.text) > 1
    if is_shorter_number and record.step != next_step:
        return False
    if is_adjacent:
        fitting_steps = (
            next_step,
            rightmost.step,  # a repeat, which is reported later
            rightmost.step + 1,  # the row above has one step, and an opcode or a remark
            leftmost.step + 1,  # the steps run down several columns
        )
        return record.reads_as_code or record.step in fitting_steps
    return record.reads_as_code and may_follow(last_row, record)


def report_skipped_lines(
    table: Table,
    listing_indexes: range,
    records: list[Record],
    story_zeros: frozenset[int],
    problems: Problems,
) -> None:
    """Report the table's lines that gave none of the listing's `records`, if they may matter.

    Such a line is an error if it is inside the listing, or is a damaged row just below it. Any
    other gets a warning if it could be code, presets, or what is left of one more row.
    """
    index_above = listing_indexes[0] - 1
    index_below = listing_indexes[-1] + 1
    last_line = table.lines[listing_indexes[-1]]
    for index, line in enumerate(table.lines):
        is_inside = index in listing_indexes
        if is_inside and table.records_by_line[index]:
            continue
        if is_inside or (index == index_below and is_damaged_next_row(line, records)):
            message = tr("expected a step number and a cell")
            problems.error(line.place, message, tr("put ; before a remark"))
            continue
        is_adjacent = index in (index_above, index_below)
        could_be_step_zero = index in story_zeros and bool(table.code_records(index))
        if (
            could_be_step_zero
            or could_be_code(line, is_adjacent)
            or could_be_presets(line.place.source)
            or is_remnant_below(line, last_line)
        ):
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


def is_remnant_below(line: Span, last_line: Span) -> bool:
    """Return whether the line is directly below `last_line`, and is a word or two but no sentence.

    Below the last line of a listing, such a line may be what is left of one more row.
    """
    is_directly_below = line.place.line == last_line.place.line + 1
    is_short = len(line.text.split()) <= MAX_REMNANT_WORDS
    return is_directly_below and is_short and not is_sentence(line.text)


def could_be_code(line: Span, is_adjacent: bool) -> bool:
    """Return whether at least half of the line's cells are code, whatever separates them.

    If the line `is_adjacent` to the listing, a digit in a short first word is enough, since the
    line may be a damaged row.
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
