"""Which fields of a listing are steps, codes, keys and remarks.

No column is known by its place or its heading. Each way to read them is tried on the whole table,
and the one that agrees best with the step numbers and with itself is taken.
"""

import re
from itertools import pairwise, permutations
from statistics import fmean
from typing import NamedTuple

from ..asm.keywords import Cell, words_in
from ..asm.spelling import fold, hex_byte
from ..asm.tree import Span
from ..machine.opcodes import TAKES_ADDRESS
from .records import STEP, Record, cells_in, is_all_code

ALL = slice(None)
NOTHING = slice(0)
SAMPLE = 30  # records


class ListedRow(NamedTuple):
    number: Span
    step: int
    cells: list[Cell]
    codes: list[Span]
    remarks: list[Span]

    @property
    def length(self) -> int:
        return len(self.codes or self.cells)


class Roles(NamedTuple):
    keys: slice
    codes: slice

    def row(self, record: Record) -> ListedRow:
        columns = range(len(record.fields))
        used = {*columns[self.keys], *columns[self.codes]}
        remarks = [field for at, field in enumerate(record.fields) if at not in used]
        codes = [
            word for cell in cells_in(record.fields[self.codes]) for word in words_in(cell.span)
        ]
        if len(codes) == 1 and self.keys != NOTHING:  # a spreadsheet drops a leading zero
            codes = [codes[0]._replace(text=codes[0].text.zfill(2))]
        return ListedRow(
            record.number, record.step, cells_in(record.fields[self.keys]), codes, remarks
        )


def side_by_side(records: list[Record]) -> list[Record]:
    """A table printed in several groups of columns, each with its own step numbers, as one."""
    for width in range(1, 5):
        parts = [part for record in records for part in groups_of(record, width)]
        steps = {part.step for part in parts}
        in_place = len(steps & set(range(len(parts))))
        # In a single row, a number after a jump is its address.
        is_clear = len(records) > 1 or not any(map(ends_in_jump, parts))
        if is_clear and len(parts) > len(records) and in_place >= 0.8 * len(parts):
            crowded = sum(len(part.fields) > width for part in parts)
            if crowded * 5 <= len(parts) and has_gaps_or_repeats(records, parts):
                return parts
    return records


def ends_in_jump(record: Record) -> bool:
    return any(TAKES_ADDRESS[cell.op or 0] for cell in record.cells[-1:])


def has_gaps_or_repeats(records: list[Record], parts: list[Record]) -> bool:
    """The further numbers must be new steps, and not opcodes that happen to be small."""
    own = {record.step for record in records}
    further = len(parts) - len(records)
    return len({part.step for part in parts} - own) * 2 > further


def groups_of(record: Record, width: int) -> list[Record]:
    groups, fields, number = [], record.fields, record.number
    while len(fields) > width + 1:
        rest = fields[width:] if fields[width].text else fields[width + 1 :]  # past a blank column
        found = re.fullmatch(rf"{STEP}[.:)]?", rest[0].text)
        if not found or len(rest) < 2 or len(found[1]) < min(len(number.text), 2):
            break
        groups.append(Record(number, fields[:width], record.is_table))
        number, fields = rest[0]._replace(text=found[1]), rest[1:]
    return [*groups, Record(number, fields, record.is_table)]


def rows_of(records: list[Record], may_have_remarks: bool) -> list[ListedRow]:
    sample = records[:SAMPLE]
    steps = sorted({record.step for record in records})
    lengths = {step: following - step for step, following in pairwise(steps)}
    columns = [slice(at, at + 1) for at in range(min(max(len(r.fields) for r in sample), 4))]
    choices = [Roles(ALL, NOTHING), Roles(NOTHING, ALL)]
    if may_have_remarks:
        choices += [Roles(column, NOTHING) for column in columns]
        choices += [Roles(NOTHING, column) for column in columns]
        choices += [Roles(keys, codes) for keys, codes in permutations(columns, 2)]
        # A prefix may have a column of its own.
        choices += [Roles(slice(at, at + 2), NOTHING) for at in range(len(columns) - 1)]
        choices += [Roles(slice(0, 2), slice(2, 3)), Roles(slice(1, 3), slice(0, 1))]
    else:  # the opcode comes first or last, and the rest is keys
        choices += [Roles(slice(1, None), slice(1)), Roles(slice(-1), slice(-1, None))]
    best = max(choices, key=lambda roles: merit([roles.row(each) for each in sample], lengths))
    return [best.row(record) for record in records]


def merit(rows: list[ListedRow], lengths: dict[int, int]) -> float:
    total = sum(row.length == lengths.get(row.step) for row in rows) + 0.0
    checked = [row for row in rows if row.cells and row.codes]
    agreeing = sum(hex_byte(row.codes[0].text) == row.cells[0].address for row in checked)
    lost = sum(looks_like_keys(remark) for row in rows for remark in row.remarks)
    # One misprint in a tiny table may be its only row, but then all else must be plain.
    is_plain = (
        len(checked) <= 2
        and not lost
        and all(hex_byte(row.cells[0].span.text) is None for row in checked)
    )
    if agreeing * 3 < len(checked) and not is_plain:
        return 0  # that column is no check on this one
    for row in rows:
        are_bytes = bool(row.codes) and all(hex_byte(code.text) is not None for code in row.codes)
        if row.cells:
            total += fmean(map(likeness, row.cells))
        if row.codes:
            total += (0.5 if row.cells else 0.9) if are_bytes else -1
    return total + agreeing / 2 - lost / 4


def looks_like_keys(remark: Span) -> bool:
    return fold(remark.text) in ("f", "k") or is_all_code(cells_in([remark]))


def likeness(cell: Cell) -> float:
    """How much it looks like a key."""
    return 1 if cell.op is not None else 0 if cell.address is None else 0.6
