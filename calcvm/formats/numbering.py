"""Rates how much the numbers that start a text's lines look like step numbers.

`0 STO 1` may be step 0, or the digit 0 and a store. `10 20 30` may be step 10, or three bytes.
`NumberColumn` gathers the facts, and the first of `NUMBERING_RULES` that holds gives the rating.
Each rule has a sample, and a test checks that the sample reaches that rule. rules.py then weighs
the rating against the other evidence.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..asm.semicolons import is_sentence
from ..asm.spelling import hex_byte
from ..asm.tree import Span
from .page import find_spans
from .records import (
    ROW_START,
    Numbering,
    Record,
    Table,
    is_code_cell,
    split_cells,
)
from .surface import MAX_SAMPLED_CHARACTERS, MAX_SAMPLED_LINES

MIN_CELLS_WITH_MISPRINT = 4  # an unnumbered line this long is code even with one unknown cell
MAX_SHARE_NOT_BYTES = 1 / 8  # of the cells of a hex dump, since a few bytes may be misprinted
MIN_COUNTING_ROWS = 3  # fewer rows than this may count up by chance
MAX_FIRST_OFFSET = 10  # a column that counts up from higher than this is bytes, not offsets
TYPED_DIGITS = range(2, 10)  # as the first number, these are likelier keys than a first step

_PADDED_NUMBER = re.compile("0[0-9]+")  # `07` or `007`
_BETWEEN_COMMAS_OR_BARS = re.compile("[^,|]+")


@dataclass
class NumberColumn:
    """Facts about the numbers that start a text's lines of code. Such a line is a row.

    Most of the properties need at least one row.
    """

    rows: list[list[Record]]  # the records of each line that is a number followed by code
    unnumbered_line_count: int  # how many lines are code with no number
    separator: str

    @cached_property
    def first_records(self) -> list[Record]:
        """The first step number of each numbered line, with the fields that follow it."""
        return [row[0] for row in self.rows]

    @property
    def first_step(self) -> int:
        """The number that starts the first row, read as a step."""
        return self.first_records[0].step

    @cached_property
    def continuing_row_count(self) -> int:
        """How many rows start with the step number that is due after the row above."""
        return sum(follows_on(above, below) for above, below in pairwise(self.rows))

    @property
    def counts_up(self) -> bool:
        """Whether at least half of the rows start with the step that follows the row above."""
        return self.continuing_row_count >= len(self.rows) / 2

    @cached_property
    def zero_padding(self) -> list[bool]:
        """For each row, whether its number has a leading zero, as `07` has."""
        return [bool(_PADDED_NUMBER.fullmatch(record.number.text)) for record in self.first_records]

    @property
    def is_padded_like_steps(self) -> bool:
        """Whether the first number has a leading zero, or two consecutive numbers have one."""
        return self.zero_padding[0] or any(
            above and below for above, below in pairwise(self.zero_padding)
        )

    @cached_property
    def punctuation(self) -> list[str | None]:
        """For each row, the `.`, `:` or `)` after its number in the raw line, or else None."""
        starts = [ROW_START.match(record.number.line.source) for record in self.first_records]
        return [start["punctuation"] if start else None for start in starts]

    @property
    def is_marked(self) -> bool:
        """Whether the numbers are set off by bars, or each is followed by `:` or `)`."""
        return self.separator == "|" or all(sign in (":", ")") for sign in self.punctuation)

    @cached_property
    def may_be_bytes(self) -> bool:
        """Whether the numbers that start the rows may be bytes of a hex dump, and not steps.

        They may if nearly all the cells after them are bytes, and no `|`, `:` or `)` sets them off.
        """
        if self.is_marked:
            return False
        cells = [cell for record in self.first_records for cell in record.cells]
        not_bytes = [cell for cell in cells if hex_byte(cell.span.text) is None]
        return len(not_bytes) <= MAX_SHARE_NOT_BYTES * len(cells)

    @property
    def is_byte_offsets(self) -> bool:
        """Whether the rows might be all bytes, but their first numbers are clearly step numbers.

        That is so if `may_be_bytes` holds, and either a number has punctuation, as in `07.`, or
        several count up from near 00.
        """
        if not self.may_be_bytes:
            return False
        if any(self.punctuation):
            return True
        rows_in_sequence = self.continuing_row_count + 1  # with the row that starts the sequence
        return (
            rows_in_sequence >= MIN_COUNTING_ROWS
            and self.counts_up
            and self.first_step <= MAX_FIRST_OFFSET
        )


class NumberingRule(NamedTuple):
    """If `holds` is true of a text, and no earlier rule holds, the text gets this rating."""

    name: str
    holds: Callable[[NumberColumn], bool]
    numbering: Numbering
    sample: str  # a text that reaches this rule


# fmt: off
NUMBERING_RULES = [
    NumberingRule("no more numbered lines of code than unnumbered ones",
                  lambda column: len(column.rows) <= column.unnumbered_line_count,
                  Numbering.NONE, "00 П1\nС/П"),

    # Among bytes, the first column may be bytes too.
    NumberingRule("bytes after padded offsets",
                  lambda column: column.is_byte_offsets and any(column.zero_padding),
                  Numbering.CERTAIN, "00 47\n01 0D\n02 50"),
    NumberingRule("bytes after other offsets",
                  lambda column: column.is_byte_offsets,
                  Numbering.LIKELY, "0 47\n1 0D\n2 50"),
    NumberingRule("a few rows of bytes that count up from zero",
                  lambda column: column.may_be_bytes and column.counts_up
                  and column.first_step == 0,
                  Numbering.POSSIBLE, "00 47\n01 50"),
    NumberingRule("other rows of bytes",
                  lambda column: column.may_be_bytes,
                  Numbering.NONE, "01 47 0D\n61 10 50"),

    NumberingRule("rows of cells, of which some start with a jump's address",
                  lambda column: column.unnumbered_line_count > 0 and not column.counts_up
                  and not all(column.zero_padding),
                  Numbering.NONE, "П1 БП\n07 ИП1 БП\n21 С/П"),

    # The way in which the numbers are written may show that they are steps.
    NumberingRule("padded numbers",
                  lambda column: column.is_padded_like_steps,
                  Numbering.CERTAIN, "00 П1\n01 С/П"),
    NumberingRule("a table drawn with bars",
                  lambda column: column.separator == "|",
                  Numbering.CERTAIN, "0 | П1\n1 | С/П"),
    NumberingRule("a spreadsheet's column that counts up",
                  lambda column: column.separator in (";", ",") and column.counts_up,
                  Numbering.CERTAIN, "0,П1\n1,С/П"),
    NumberingRule("marked numbers that start at zero",
                  lambda column: column.is_marked and column.first_step == 0,
                  Numbering.LIKELY, "0: П1 С/П"),

    # Otherwise only their order can show it.
    NumberingRule("some lines of code with no number",
                  lambda column: column.unnumbered_line_count > 0,
                  Numbering.NONE, "1 П1\n2 П2\nС/П"),
    NumberingRule("numbers that do not count up",
                  lambda column: not column.counts_up,
                  Numbering.NONE, "10 /\n5 +"),
    NumberingRule("numbers that count up from zero",
                  lambda column: column.first_step == 0,
                  Numbering.LIKELY, "0 П1\n1 С/П"),
    NumberingRule("several numbers that count up from 1, or from 10 or more",
                  lambda column: len(column.rows) >= MIN_COUNTING_ROWS
                  and column.first_step not in TYPED_DIGITS,
                  Numbering.LIKELY, "1 П1\n2 +\n3 С/П"),
    NumberingRule("other numbers that count up",
                  lambda column: True,
                  Numbering.POSSIBLE, "5 +\n6 *"),
]
# fmt: on


def match_numbering_rule(table: Table) -> NumberingRule:
    """Return the first of NUMBERING_RULES that holds for the table. The last one always does."""
    column = collect_number_column(table)
    return next(rule for rule in NUMBERING_RULES if rule.holds(column))


def collect_number_column(table: Table) -> NumberColumn:
    """Collect the table's lines of code that start with a number, and count those that do not.

    Prose counts as neither. Only the first MAX_SAMPLED_LINES lines are examined.
    """
    rows = []
    unnumbered_line_count = 0
    for index, line in enumerate(table.lines[:MAX_SAMPLED_LINES]):
        if records := table.code_records(index):
            rows.append(records)
        elif not table.records_by_line[index] and is_line_of_cells(line):
            unnumbered_line_count += 1
    return NumberColumn(rows, unnumbered_line_count, table.separator)


def is_line_of_cells(line: Span) -> bool:
    """Return whether the line holds only instructions and addresses, like `П1, Fx², С/П`.

    A line of several cells may have one misprinted cell, unless it reads as a sentence.
    """
    sample = line.part(0, MAX_SAMPLED_CHARACTERS)
    cells = split_cells(find_spans(_BETWEEN_COMMAS_OR_BARS, sample))
    unknown_cells = [cell for cell in cells if not is_code_cell(cell)]
    if len(unknown_cells) == 1:
        return len(cells) >= MIN_CELLS_WITH_MISPRINT and not is_sentence(line.text)
    return bool(cells) and not unknown_cells


def follows_on(above: list[Record], below: list[Record]) -> bool:
    """Return whether the line `below` starts with the step number that is due after `above`.

    That is the last number above plus one, or plus the count of cells that follow it. In a
    listing that runs down several columns, it is the first number above plus one.
    """
    step = below[0].step
    first_above, last_above = above[0], above[-1]
    if step in (last_above.step + 1, first_above.step + 1):
        return True
    return step == last_above.step + len(last_above.cells)
