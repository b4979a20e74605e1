"""Tells a listing's step 00 from the lines of its story that start with a zero, like `0 С/П`.

Each such line starts a `RowSequence`: the rows that count on from it, up to the next such line. The
longest sequence is the listing. The zero of another sequence belongs to the story if it is

- written in another way than the listing's, as `0` is beside `00.`,
- or followed by prose, as in `00 минут`,
- or set off from the listing by prose or a blank line,

unless that sequence is a listing of its own. Any other zero stays a step, so that a step 00 that
is really repeated is still an error.
"""

from enum import IntEnum
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..asm.semicolons import is_prose_word, is_sentence
from ..asm.tree import Span
from .numbering import MIN_COUNTING_ROWS, is_line_of_cells
from .records import ROW_START, Record, Table, is_code_cell, separator_after

MAX_SKIPPED_STEPS = 10  # after an interruption, a row that skips more steps belongs to the story
MIN_CELLS_IN_LONE_ROW = 3  # with fewer, a line like `00 С/П` is no listing by itself


class Break(IntEnum):
    """What stands between a line and the listing, from the weakest to the strongest."""

    NONE = 0
    BLANK_LINE = 1
    PROSE = 2


class NumberStyle(NamedTuple):
    """How the number that starts a line is written."""

    width: int
    punctuation: str | None = None
    separator: str = ""


class RowSequence(NamedTuple):
    """A numbered line, and the rows of code that count on from it."""

    first_index: int  # into the table's lines
    last_index: int
    first: Record
    style: NumberStyle  # of `first`
    starts_with_prose: bool  # as `00 минут` does
    code: list[Record]  # includes `first`, unless that is prose

    @property
    def is_padded(self) -> bool:
        """Whether the numbers are written like `00`, and not like `0`."""
        return self.style.width > 1

    @property
    def rank(self) -> tuple[int, int, int]:
        """A key by which the sequence that is likeliest to be the listing is the greatest."""
        return len(self.code), self.style.width, len(self.first.cells)

    @property
    def counts_on(self) -> bool:
        """Whether several step numbers follow each other, and not by chance as in `0`, `5`."""
        if len(self.code) >= MIN_COUNTING_ROWS:
            return True
        return len(self.code) > 1 and self.code[1].step <= len(self.first.cells)


class StoryZeros(NamedTuple):
    """The lines of a table that start with a zero but are no steps."""

    indexes: frozenset[int] = frozenset()
    listing_is_plain: bool = False  # it is numbered as no numbers to type are, like `00:` or 00, 01


def find_story_zeros(table: Table) -> StoryZeros:
    """Return the lines above and below the table's listing that only seem to be step 00."""
    starts = find_sequence_starts(table)
    if len(starts) <= 1:
        return StoryZeros()
    bounds = pairwise([*starts, len(table.lines)])
    sequences = [collect_sequence(table, start, end) for start, end in bounds]
    listing = max(sequences, key=lambda sequence: sequence.rank)
    spacing = LineSpacing(table)
    breaks = spacing.breaks_around(listing)
    indexes = set()
    for sequence in sequences:
        index = sequence.first_index
        is_other = sequence is not listing
        if is_other and is_story(sequence, listing, breaks[index], spacing.is_in_paragraph(index)):
            indexes.add(index)
    is_plain = listing.is_padded and (listing.counts_on or listing.style.punctuation is not None)
    return StoryZeros(frozenset(indexes), is_plain)


def find_sequence_starts(table: Table) -> list[int]:
    """Return the indexes of the lines that start with a zero, in order.

    If no `00` is above the first line of code like `01 П1`, that line is added. Its listing may
    have lost step 00, and a zero of the story must not stand in for that.
    """
    starts = []
    has_padded_start = False
    for index, records in enumerate(table.records_by_line):
        if not records:
            continue
        number = records[0].number.text
        is_padded = len(number) > 1 and number.startswith("0")
        starts_padded_code = is_padded and not has_padded_start and bool(table.code_records(index))
        if records[0].step == 0 or starts_padded_code:
            starts.append(index)
            has_padded_start |= is_padded
    return starts


def collect_sequence(table: Table, start: int, end: int) -> RowSequence:
    """Return the sequence that starts at the line `start`, from the lines before `end`."""
    last_row = table.records_by_line[start]
    first = last_row[0]
    style = number_style(table.lines[start], first)
    # A misprint in the first row must not make a line of the story look like the better start.
    is_prose = not table.code_records(start) and has_prose_word(first)
    code = [] if is_prose else list(last_row)
    last_index = start
    for index in range(start + 1, end):
        row = table.code_records(index)
        if not row:
            continue
        if is_written_in(style, table.lines[index], row[0]) and may_follow(last_row, row[0]):
            code += row
            last_row, last_index = row, index
    return RowSequence(start, last_index, first, style, is_prose, code)


def may_follow(last_row: list[Record], record: Record) -> bool:
    """Return whether the record's step comes after `last_row`, with at most a few steps lost."""
    next_step = last_row[-1].step + len(last_row[-1].cells)
    return last_row[0].step < record.step <= next_step + MAX_SKIPPED_STEPS


def has_prose_word(record: Record) -> bool:
    return any(is_prose_word(cell.span.text) for cell in record.cells)


def is_written_in(style: NumberStyle, line: Span, record: Record) -> bool:
    """Return whether the number that starts the line has the style's padding and punctuation."""
    number = record.number.text
    is_padded_alike = len(number) == max(style.width, len(number.lstrip("0")))
    return is_padded_alike and number_style(line, record).punctuation == style.punctuation


def number_style(line: Span, record: Record) -> NumberStyle:
    """Return how the record's number is written; only its width if it does not start the line."""
    width = len(record.number.text)
    row_start = ROW_START.match(line.text)
    if not row_start or line.column + row_start.start("number") != record.number.column:
        return NumberStyle(width)
    return NumberStyle(width, row_start["punctuation"], separator_after(row_start, line.text))


class LineSpacing:
    """Knows where prose or blank lines stand between a table's numbered lines."""

    def __init__(self, table: Table) -> None:
        self.table = table
        all_lines = table.page.lines_with_remarks
        blank_totals = accumulate(not line.text.strip() for line in all_lines)
        blanks_above = dict(zip((line.line for line in all_lines), blank_totals, strict=True))
        totals = [blanks_above[line.line] for line in table.lines]
        gaps = [below - above for above, below in pairwise(totals)]
        usual_gap = min(gaps)  # a text from the web may have a blank line after every line
        self.has_blank_below = [gap > usual_gap for gap in gaps]

    def is_prose(self, index: int) -> bool:
        """Return whether the line has no step number, and is not code either."""
        has_number = bool(self.table.records_by_line[index])
        return not has_number and not is_line_of_cells(self.table.lines[index])

    def is_in_paragraph(self, index: int) -> bool:
        """Return whether a sentence is right above or below the line, with no blank line."""
        neighbours = [
            other for other in (index - 1, index + 1) if 0 <= other < len(self.table.lines)
        ]
        return any(
            is_sentence(self.table.lines[other].text)
            and not self.has_blank_below[min(index, other)]
            for other in neighbours
        )

    def breaks_around(self, listing: RowSequence) -> dict[int, Break]:
        """Return, for each line outside the listing, the strongest break between it and that."""
        above = range(listing.first_index, -1, -1)
        below = range(listing.last_index, len(self.table.lines))
        breaks = {}
        for outward_indexes in (above, below):
            strongest = Break.NONE
            for nearer, further in pairwise(outward_indexes):
                if self.is_prose(further):
                    strongest = Break.PROSE
                elif self.has_blank_below[min(nearer, further)]:
                    strongest = max(strongest, Break.BLANK_LINE)
                breaks[further] = strongest
        return breaks


def is_story(
    sequence: RowSequence, listing: RowSequence, gap: Break, is_in_paragraph: bool
) -> bool:
    """Return whether the sequence starts with a zero of the story, which `gap` sets off."""
    if sequence.first.step != 0 or is_listing_of_its_own(sequence, listing):
        return False
    # A blank line alone does not make a story of `00 П1`, since few sentences have two zeros.
    blank_line_suffices = is_in_paragraph or not sequence.is_padded
    if gap is Break.PROSE or (gap is Break.BLANK_LINE and blank_line_suffices):
        return True
    if sequence.starts_with_prose:
        return True
    is_missing_step = listing.first.step != 0 and sequence.first_index < listing.first_index
    return sequence.style != listing.style and not is_missing_step


def is_listing_of_its_own(sequence: RowSequence, listing: RowSequence) -> bool:
    """Return whether the sequence is another listing, or a part of this one that was cut off.

    Lines like `0 П1` and `1 П2` are not, beside a longer listing that is numbered from 00.
    """
    if sequence.is_padded:
        is_long_row = sum(map(is_code_cell, sequence.first.cells)) >= MIN_CELLS_IN_LONE_ROW
        return sequence.counts_on or (is_long_row and not sequence.starts_with_prose)
    is_outweighed = listing.is_padded and len(listing.code) > len(sequence.code)
    return sequence.counts_on and not is_outweighed
