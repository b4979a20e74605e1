"""Listings that number their steps: one to a line, in columns, in rows, or as a table."""

import re
from typing import NamedTuple

from ..asm.keywords import Cell
from ..asm.names import report_unknown
from ..asm.semicolons import is_sentence
from ..asm.spelling import (
    address_of,
    doubt,
    fold,
    hex_byte,
    letter_address,
    name_of,
    number_opcodes,
)
from ..asm.tree import Byte, Item, Span
from ..errors import Problems, SourceError, quoted, write_it_like
from ..language import tr
from ..machine.models import POSITIONS, Model
from ..machine.opcodes import EE, K1, K2, POINT, TABLE, TAKES_ADDRESS, Flow
from .columns import ListedRow, rows_of, side_by_side
from .records import SPACES, WIDE_SPACES, Table, cells_in, is_all_code, table_of
from .story import listed_records


class Entry(NamedTuple):
    cell: Cell | None
    code: Span | None  # from the opcode column

    @property
    def word(self) -> Span:
        word = self.cell.span if self.cell else self.code
        assert word
        return word


def read_listing(table: Table, model: Model, problems: Problems) -> list[Item]:
    items, found = attempt(table, model)
    if found.errors and table.separator == SPACES:  # it may be drawn with spaces, with remarks
        other, other_found = attempt(table_of(table.page, WIDE_SPACES), model)
        if len(other_found.errors) * 2 < len(found.errors) and other:
            items, found = other, other_found
    problems.adopt(found)
    return items


def attempt(table: Table, model: Model) -> tuple[list[Item], Problems]:
    problems = Problems()
    try:
        return read_table(table, model, problems), problems
    except SourceError:  # too many errors to go on
        return [], problems


def read_table(table: Table, model: Model, problems: Problems) -> list[Item]:
    if not (records := listed_records(table, problems)):
        return []
    rows = rows_of(side_by_side(records), may_have_remarks=table.separator != SPACES)
    check_columns(rows, problems)
    entries: dict[int, Entry] = {}
    numbers: dict[int, Span] = {}
    following = 0
    for row in rows:
        # Some listings number all of the last five steps A0.
        first = following if row.step == 100 and 100 < following < 105 else row.step
        if first >= 10 * POSITIONS:
            problems.error(row.number.place, tr("there is no step {step}", step=first))
            continue
        following = first
        for entry in entries_of(row, entries.get(first - 1), problems):
            if old := entries.get(following):
                message = tr("step {step:02} is repeated", step=following)
                values = {"line": old.word.line.line, "word": quoted(old.word.text)}
                hint = tr("line {line} has {word} there", **values)
                problems.error(entry.word.place, message, hint)
            entries[following], numbers[following] = entry, row.number
            following += 1
    return items_of(entries, numbers, model, problems)


def items_of(
    entries: dict[int, Entry], numbers: dict[int, Span], model: Model, problems: Problems
) -> list[Item]:
    """One for each step."""
    items: list[Item] = []
    is_address = False
    for step, entry in sorted(entries.items()):
        if step > len(items):
            report_gap(len(items), step, numbers[step], problems)
            items += [Byte((0,), "", numbers[step].place)] * (step - len(items))
            is_address = entry.cell is not None and entry.cell.op is None  # a jump may be lost
        errors = len(problems.errors)
        byte = byte_of(entry, is_address, model, problems)
        items.append(Byte((byte,), entry.word.text, entry.word.place))
        is_address = not is_address and TAKES_ADDRESS[byte]
        if len(problems.errors) > errors and (after := entries.get(step + 1)) and after.cell:
            is_address = is_address or after.cell.op is None
    return items


def report_gap(first: int, step: int, number: Span, problems: Problems) -> None:
    if step > first + 1:
        message = tr("steps {first:02}-{last:02} are missing", first=first, last=step - 1)
    else:
        message = tr("step {step:02} is missing", step=first)
    hint = tr("this is step {step:02}", step=step)
    if first == 0:
        hint = tr("if these numbers are not steps, use --from source")
    problems.error(number.place, message, hint)


def check_columns(rows: list[ListedRow], problems: Problems) -> None:
    """What is taken for a remark may be a cell in the wrong column, or the next row."""
    has_a_step_a_row = sum(row.length == 1 for row in rows) * 2 >= len(rows)
    has_remarks = sum(bool(row.remarks) for row in rows) > 1
    for row in rows:
        words = row.cells + cells_in(row.remarks)
        is_joined = len(words) > 2 and len(row.cells) > 1 and is_all_code(words)
        if has_a_step_a_row and is_joined and words[1].span.text == f"{row.step + 1:02}":
            message = tr("step {step:02} seems to have run into this row", step=row.step + 1)
            problems.error(words[1].span.place, message, tr("give it a line of its own"))
        for remark in filter(lambda field: field.text, row.remarks):
            cells = cells_in([remark])
            same = [cell.address for cell in cells] == [cell.address for cell in row.cells]
            named = any(cell.op is not None and len(cell.span.text) > 1 for cell in cells)
            is_lone = not has_remarks and not is_sentence(remark.text)
            if is_lone or (is_all_code(cells) and not same and (named or row is rows[-1])):
                message = tr("{text} is taken for a remark and skipped", text=quoted(remark.text))
                problems.warn(remark.place, message)


def entries_of(row: ListedRow, before: Entry | None, problems: Problems) -> list[Entry]:
    """One for each step of the row."""
    cells, codes = row.cells, row.codes
    after_jump = before and before.cell and TAKES_ADDRESS[before.cell.op or 0]
    if after_jump and len(codes) < 2 and [len(cell.span.text) for cell in cells] == [1, 1]:
        joined = cells[0].span.text + cells[1].span.text  # an address as its two keys
        if address_of(joined) is not None:
            cells = [Cell(cells[0].span._replace(text=joined), None)]
    if not codes:
        return [Entry(cell, None) for cell in cells]
    if len(cells) == 1 < len(codes) and is_same_number(cells[0].span.text, codes):
        cells = []
    if cells and len(cells) != len(codes):
        message = tr("the keys and the opcodes of this row do not pair up")
        problems.error(codes[0].place, message, tr("correct one of the columns"))
        cells = []
    return [Entry(cells[at] if cells else None, code) for at, code in enumerate(codes)]


def is_same_number(text: str, codes: list[Span]) -> bool:
    """A whole number in one row. Its signs and a leading zero may be printed in another order."""
    typed = number_opcodes(text) or []
    listed = [hex_byte(code.text) or 0 for code in codes]

    def essence(keys: list[int]) -> tuple[bytes, list[int]]:
        digits = bytes(key for key in keys if key <= POINT or key == EE).lstrip(b"\0")
        return digits, sorted(key for key in keys if key > POINT)

    return bool(typed) and essence(typed) == essence(listed)


def byte_of(entry: Entry, is_address: bool, model: Model, problems: Problems) -> int:
    cell, word = entry.cell, entry.word
    listed = hex_byte(entry.code.text) if entry.code else None
    if entry.code and listed is None:
        message = tr("{word} is not a byte", word=quoted(entry.code.text))
        problems.error(word.place, message, write_it_like("4F"))
    if cell is None or (listed is not None and listed == hex_byte(word.text)):
        return listed or 0
    errors = len(problems.errors)
    byte = cell.address if is_address else instruction_in(cell, bool(entry.code), model, problems)
    byte = letter_address(word.text) if byte is None else byte
    if byte is None:
        message = tr("{word} is not an address", word=quoted(word.text))
        problems.error(word.place, message, write_it_like("07"))
    elif listed is not None and listed != byte and errors == len(problems.errors):
        values = {"word": quoted(word.text), "byte": byte, "listed": listed}
        message = tr("{word} is {byte:02X}, but the opcode column says {listed:02X}", **values)
        problems.error(word.place, message, f"{listed:02X} = {name_of(listed, legend=True) or '?'}")
    return byte or 0


def instruction_in(cell: Cell, checked: bool, model: Model, problems: Problems) -> int:
    """An opcode may stand in place of its mnemonic, above all one that has no key."""
    text, place = cell.span.text, cell.span.place
    byte = hex_byte(text)
    if cell.op is None and byte is not None:
        nameless = byte in (K1, K2) or TABLE[byte].flow is Flow.FAIL
        if text.isdigit() and not nameless:  # it may be a number, or an address that lost its jump
            name = name_of(byte, legend=True)
            problems.warn(place, tr("{word} is read as the opcode of {name}", word=text, name=name))
        return byte
    if text == "FE" and not checked:
        problems.warn(place, tr("FE is read as F e^x, not as the byte FE"))
    source = cell.span.line.source
    if fold(text) == "[x]" and re.search(r"\[[^xXхХ\]]", source) and not checked:
        problems.warn(place, tr("[x] is read as the whole part, not as ×"))
    if cell.op is None:
        report_unknown(text, place, [], problems)
    elif message := doubt(text, model):
        problems.warn(place, message)
    return cell.op or 0
