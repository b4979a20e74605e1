"""Decides which fields of a numbered listing are keys, which are opcodes and which are remarks.

No column is known by its position or its heading. Every plausible assignment of roles is tried on
the table and scored. The winner agrees best with the step numbers, and its keys agree best with
its opcodes. Before that, a table that is printed in several groups side by side is unfolded.
"""

import re
from itertools import pairwise, permutations
from statistics import fmean
from typing import NamedTuple

from ..asm.keywords import Cell, split_into_words
from ..asm.spelling import fold, hex_byte, is_prefix
from ..asm.tree import Span
from ..machine.opcodes import TAKES_ADDRESS
from .records import STEP_NUMBER, Record, is_all_code, parse_opcode, split_cells

ALL_COLUMNS = slice(None)
NO_COLUMNS = slice(0)
MAX_COLUMNS = 4  # after a step number: enough for a prefix, a key, an opcode and a remark
SCORED_RECORDS = 30  # the roles are chosen from this many records at the top of the table

# Groups side by side. Neither share is absolute, so that a damaged table is still unfolded.
MIN_SHARE_IN_SEQUENCE = 0.8  # of the groups, whose numbers must be distinct steps from 00 on
MAX_SHARE_TOO_WIDE = 0.2  # of the groups, which may have more fields than a group should

# The score of an assignment of roles, in points for each row. A penalty is subtracted.
LENGTH_POINTS = 1.0  # the row has as many steps as the next step number implies
INSTRUCTION_POINTS = 1.0  # its keys are instructions
ADDRESS_POINTS = 0.6  # its keys are only addresses, which any column of opcodes could also be
OPCODES_ALONE_POINTS = 0.9  # bytes with no keys: better than addresses, worse than instructions
OPCODES_BESIDE_KEYS_POINTS = 0.5  # bytes beside keys, which have scored already
AGREEMENT_POINTS = 0.5  # its opcode is that of its key
BAD_OPCODES_PENALTY = 1.0  # its opcodes are not bytes
LOST_KEYS_PENALTY = 0.25  # for each field that looks like keys but is taken for a remark
MIN_SHARE_AGREEING = 1 / 3  # of the rows; with fewer, the "opcodes" are no check on the keys
MAX_TINY_TABLE_ROWS = 2  # in so few rows, misprints alone may leave no row that agrees

_GROUP_NUMBER = re.compile(rf"{STEP_NUMBER}[.:)]?")  # a whole field: `35`, `35.` or `A0:`


class ListedRow(NamedTuple):
    """A record whose fields have been sorted into keys, opcodes and remarks."""

    number: Span  # the step number as it is printed
    step: int
    cells: list[Cell]  # from the key columns
    opcodes: list[Span]  # the words of the opcode columns
    remarks: list[Span]  # all other fields

    @property
    def step_count(self) -> int:
        """How many steps the row fills: one for each opcode or, if it has none, for each cell."""
        return len(self.opcodes or self.cells)


class ColumnRoles(NamedTuple):
    """Which of a record's fields hold keys, and which hold opcodes. The rest are remarks."""

    keys: slice = NO_COLUMNS
    opcodes: slice = NO_COLUMNS

    def apply_to(self, record: Record) -> ListedRow:
        """Return the record as a row, with its fields sorted into keys, opcodes and remarks."""
        fields = record.fields
        columns = range(len(fields))
        code_columns = {*columns[self.keys], *columns[self.opcodes]}
        return ListedRow(
            number=record.number,
            step=record.step,
            cells=split_cells(fields[self.keys]),
            opcodes=self.opcode_words(record),
            remarks=[fields[column] for column in columns if column not in code_columns],
        )

    def opcode_words(self, record: Record) -> list[Span]:
        """Return the words in the record's opcode columns.

        A single opcode beside keys is padded to two digits, since a spreadsheet turns 07 into 7.
        """
        cells = split_cells(record.fields[self.opcodes])
        words = [word for cell in cells for word in split_into_words(cell.span)]
        if len(words) == 1 and self.keys != NO_COLUMNS:
            return [words[0]._replace(text=words[0].text.zfill(2))]
        return words


# Groups of columns side by side.


def unfold_side_by_side(records: list[Record]) -> list[Record]:
    """Return one record for each group of columns, if the table has several groups side by side.

    For example, `00 | П1 | 02 | +` becomes `00 | П1` and `02 | +`. The narrowest width of a group
    that fits is taken. If none fits, the records are returned unchanged.
    """
    for width in range(1, MAX_COLUMNS + 1):
        groups = [group for record in records for group in split_into_groups(record, width)]
        if is_plausible_unfolding(records, groups, width):
            return groups
    return records


def split_into_groups(record: Record, width: int) -> list[Record]:
    """Split a record wherever a further step number follows `width` fields.

    With a width of 1, `00 | П1 | 35 | +` gives two records. One blank column may stand between
    two groups. The last record keeps all the fields that remain.
    """
    groups = []
    number, fields = record.number, record.fields
    min_fields_of_two_groups = width + 2  # one group, then a step number and at least one field
    while len(fields) >= min_fields_of_two_groups:
        rest = fields[width:]
        if not rest[0].text:  # a blank column between the groups
            rest = rest[1:]
        next_number = parse_group_number(rest[0], previous_number=number)
        next_fields = rest[1:]
        if next_number is None or not next_fields:
            break
        groups.append(record._replace(number=number, fields=fields[:width]))
        number, fields = next_number, next_fields
    groups.append(record._replace(number=number, fields=fields))
    return groups


def parse_group_number(field: Span, previous_number: Span) -> Span | None:
    """Return the step number in a field like `35` or `35.`, without punctuation, or else None.

    A single digit counts only if `previous_number` is a single digit too.
    """
    match = _GROUP_NUMBER.fullmatch(field.text)
    if not match:
        return None
    if len(match["number"]) == 1 and len(previous_number.text) > 1:
        return None
    return field._replace(text=match["number"])


def is_plausible_unfolding(records: list[Record], groups: list[Record], width: int) -> bool:
    """Return whether `groups`, split from `records` at `width` fields each, look like one listing.

    A group is a step number and its fields, from a table that prints several side by side. There
    must be more groups than records, most of them numbered in sequence from 00, few of them wider
    than `width`, and most of the extra ones for new steps. In a one-row table, none may end in a
    jump.
    """
    if len(groups) <= len(records):
        return False
    if len(records) == 1 and any(map(ends_in_jump, groups)):
        return False  # in a single row, a number after a jump is its address
    expected_steps = range(len(groups))
    in_sequence = {group.step for group in groups if group.step in expected_steps}
    too_wide = [group for group in groups if len(group.fields) > width]
    return (
        len(in_sequence) >= MIN_SHARE_IN_SEQUENCE * len(groups)
        and len(too_wide) / len(groups) <= MAX_SHARE_TOO_WIDE
        and adds_new_steps(records, groups)
    )


def ends_in_jump(record: Record) -> bool:
    """Return whether the record's last cell is an instruction that an address must follow."""
    cells = record.cells
    return bool(cells) and is_jump(cells[-1])


def is_jump(cell: Cell) -> bool:
    """Return whether the cell is an instruction that an address must follow."""
    return cell.op is not None and TAKES_ADDRESS[cell.op]


def adds_new_steps(records: list[Record], groups: list[Record]) -> bool:
    """Return whether splitting `records` into `groups` mostly added step numbers that are new.

    Otherwise the added numbers are probably opcodes that happen to be small.
    """
    new_steps = {group.step for group in groups} - {record.step for record in records}
    extra_groups = len(groups) - len(records)
    return len(new_steps) > extra_groups / 2


# The roles of the columns.


def assign_column_roles(records: list[Record], may_have_remarks: bool) -> list[ListedRow]:
    """Decide which columns hold keys, opcodes and remarks, and return the records as such rows.

    Each candidate assignment is scored on the first records, and the best is applied to all.
    """
    sample = records[:SCORED_RECORDS]
    steps = sorted({record.step for record in records})
    expected_step_counts = {step: next_step - step for step, next_step in pairwise(steps)}
    column_count = min(max(len(record.fields) for record in sample), MAX_COLUMNS)

    def score_roles(roles: ColumnRoles) -> float:
        """Return the score of the sample records when they are read with these roles."""
        return score_rows([roles.apply_to(record) for record in sample], expected_step_counts)

    best_roles = max(candidate_roles(column_count, may_have_remarks), key=score_roles)
    return [best_roles.apply_to(record) for record in records]


def candidate_roles(column_count: int, may_have_remarks: bool) -> list[ColumnRoles]:
    """Return the assignments of keys and opcodes to columns that are worth scoring.

    They are in order of preference, for a tie. Unless the table may have remarks, each of them
    gives every column to the keys or the opcodes.
    """
    candidates = [ColumnRoles(keys=ALL_COLUMNS), ColumnRoles(opcodes=ALL_COLUMNS)]
    if not may_have_remarks:
        opcode_first = ColumnRoles(opcodes=slice(0, 1), keys=slice(1, None))
        opcode_last = ColumnRoles(keys=slice(0, -1), opcodes=slice(-1, None))
        return [*candidates, opcode_first, opcode_last]
    columns = [slice(index, index + 1) for index in range(column_count)]
    candidates += [ColumnRoles(keys=column) for column in columns]
    candidates += [ColumnRoles(opcodes=column) for column in columns]
    candidates += [ColumnRoles(keys, opcodes) for keys, opcodes in permutations(columns, 2)]
    # The prefix F or К may have a column of its own, so that the keys take two.
    candidates += [ColumnRoles(keys=slice(index, index + 2)) for index in range(column_count - 1)]
    candidates.append(ColumnRoles(keys=slice(0, 2), opcodes=slice(2, 3)))
    candidates.append(ColumnRoles(opcodes=slice(0, 1), keys=slice(1, 3)))
    return candidates


def score_rows(rows: list[ListedRow], expected_step_counts: dict[int, int]) -> float:
    """Return a score for how much the rows look like a correctly read listing; higher is better.

    A row gains points if it fills the expected number of steps, if its cells are code, if its
    opcodes are bytes, and if the two agree. A remark that looks like keys costs points. The score
    is 0 if cells and opcodes hardly ever agree, unless the table is so tiny that misprints may be
    the cause. `expected_step_counts` maps a row's step to the distance to the next row's.
    """
    rows_with_both = [row for row in rows if row.cells and row.opcodes]
    agreeing_count = sum(map(opcode_matches_cell, rows_with_both))
    lost_keys_count = sum(looks_like_keys(remark) for row in rows for remark in row.remarks)
    if rows_with_both and agreeing_count / len(rows_with_both) < MIN_SHARE_AGREEING:
        may_be_misprint = lost_keys_count == 0 and is_tiny_table_of_named_keys(rows_with_both)
        if not may_be_misprint:
            return 0
    fitting_rows = [row for row in rows if row.step_count == expected_step_counts.get(row.step)]
    score = LENGTH_POINTS * len(fitting_rows)
    for row in rows:
        score += mean_cell_score(row)
        score += score_opcodes(row)
    score += AGREEMENT_POINTS * agreeing_count
    score -= LOST_KEYS_PENALTY * lost_keys_count
    return score


def opcode_matches_cell(row: ListedRow) -> bool:
    """Return whether the row's first opcode is the byte that its first cell stands for."""
    return parse_opcode(row.opcodes[0].text) == row.cells[0].address


def looks_like_keys(remark: Span) -> bool:
    """Return whether a remark is the prefix F or К alone, or only instructions and addresses."""
    return is_prefix(remark.text) or is_all_code(split_cells([remark]))


def is_tiny_table_of_named_keys(rows: list[ListedRow]) -> bool:
    """Return whether there are at most two rows, and no row's first cell could be a hex byte."""
    if len(rows) > MAX_TINY_TABLE_ROWS:
        return False
    return all(hex_byte(row.cells[0].span.text) is None for row in rows)


def mean_cell_score(row: ListedRow) -> float:
    """Return the mean of `score_cell` over the row's cells, from 0 to 1, or 0 if it has none."""
    return fmean(map(score_cell, row.cells)) if row.cells else 0


def score_cell(cell: Cell) -> float:
    """Return full points for an instruction, fewer for a mere address, and 0 for anything else."""
    if cell.op is not None:
        return INSTRUCTION_POINTS
    if cell.address is not None:
        return ADDRESS_POINTS
    return 0


def score_opcodes(row: ListedRow) -> float:
    """Return a reward if the row's opcodes are all bytes, a penalty if not, and 0 if it has none.

    A penalty is negative. The reward is greater in a row that has no cells to earn points.
    """
    if not row.opcodes:
        return 0
    if not all(looks_like_opcode(word, row) for word in row.opcodes):
        return -BAD_OPCODES_PENALTY
    return OPCODES_BESIDE_KEYS_POINTS if row.cells else OPCODES_ALONE_POINTS


def looks_like_opcode(word: Span, row: ListedRow) -> bool:
    """Return whether a word of the row's opcode column is likely to be a byte.

    Some bytes in the indicator's signs are likelier something else: `L0` and `-4` are cells, and
    `--` fills an empty field. These count only if they match a cell of the row.
    """
    if hex_byte(word.text) is not None:
        return True
    byte = parse_opcode(word.text)
    if byte is None:
        return False
    has_other_meaning = fold(word.text) == "--" or is_all_code(split_cells([word]))
    return not has_other_meaning or any(cell.address == byte for cell in row.cells)
