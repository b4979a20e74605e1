"""Splits a row of a numbered listing into single steps, and reads the byte of each.

A step may be printed as a key, as an opcode, or as both. If it has both, they must agree.
"""

import re
from typing import NamedTuple

from ..asm.keywords import Cell
from ..asm.names import report_unknown_code
from ..asm.spelling import (
    fold,
    hex_byte,
    letter_address,
    name_of_opcode,
    number_opcodes,
    parse_address_byte,
    spelling_warning,
)
from ..asm.tree import Span
from ..errors import Problems, quoted, write_it_like
from ..language import tr
from ..machine.models import Model
from ..machine.opcodes import DIGIT_CODES, EE, K1, K2, POINT, TABLE, Flow
from . import UNREADABLE_BYTE
from .columns import ListedRow, is_jump
from .records import parse_opcode

_OTHER_BRACKETED_KEY = re.compile(r"\[[^xXхХ\]]")  # the start of `[F]` or `[+]`, but not of `[x]`


class StepEntry(NamedTuple):
    """What a listing prints for one step. At least one of `cell` and `opcode` is there."""

    row_number: Span  # the step number that is printed at the start of its row
    cell: Cell | None = None  # from the key column
    opcode: Span | None = None  # from the opcode column

    @property
    def word(self) -> Span:
        """The text that messages point at: the cell if there is one, or else the opcode."""
        word = self.cell.span if self.cell else self.opcode
        assert word
        return word

    @property
    def cell_is_jump(self) -> bool:
        """Whether there is a cell that names an instruction which an address must follow."""
        return self.cell is not None and is_jump(self.cell)

    @property
    def cell_is_no_instruction(self) -> bool:
        """Whether there is a cell that names no instruction, such as the address `21`."""
        return self.cell is not None and self.cell.op is None


# From a row to entries.


def split_into_entries(
    row: ListedRow, previous: StepEntry | None, problems: Problems
) -> list[StepEntry]:
    """Return one entry for each step of the row, pairing its cells with its opcodes.

    `previous` is the entry of the step before the row. If it is a jump, two cells like `2 1` are
    joined into its address. If there are opcodes, but not one for each cell, only the opcodes are
    kept. That is an error, unless the row has no cells, or just one number that the opcodes type.
    """
    cells, opcodes = row.cells, row.opcodes
    follows_jump = previous is not None and previous.cell_is_jump
    if follows_jump and len(opcodes) <= 1:
        cells = join_address_digits(cells)
    if not opcodes:
        return [StepEntry(row.number, cell=cell) for cell in cells]
    if len(cells) == len(opcodes):
        pairs = zip(cells, opcodes, strict=True)
        return [StepEntry(row.number, cell, opcode) for cell, opcode in pairs]
    if not cells:
        warn_of_unchecked_signs(opcodes, problems)
    is_one_number = len(cells) == 1 and opcodes_type_number(opcodes, cells[0].span.text)
    if cells and not is_one_number:
        message = tr("the keys and the opcodes of this row do not pair up")
        problems.error(opcodes[0].place, message, tr("correct one of the columns"))
    return [StepEntry(row.number, opcode=opcode) for opcode in opcodes]


def warn_of_unchecked_signs(opcodes: list[Span], problems: Problems) -> None:
    """Warn of each opcode with the indicator's `-` or `L`, in a row that has no keys to check it.

    It may as well be a key (`L0`) or a misprint (`4l` for 41).
    """
    for opcode in opcodes:
        byte = parse_opcode(opcode.text)
        if byte is not None and any(sign in fold(opcode.text) for sign in "-l"):
            word = quoted(opcode.text)
            message = tr("{word} is read as the byte {byte:02X}", word=word, byte=byte)
            problems.warn(opcode.place, message)


def join_address_digits(cells: list[Cell]) -> list[Cell]:
    """Return one cell `21` for an address printed as its two keys, `2 1`; else `cells` as is."""
    texts = [cell.span.text for cell in cells]
    is_two_characters = len(texts) == 2 and all(len(text) == 1 for text in texts)
    joined = "".join(texts)
    if is_two_characters and parse_address_byte(joined) is not None:
        return [Cell(cells[0].span._replace(text=joined), op=None)]
    return cells


def opcodes_type_number(opcodes: list[Span], number_text: str) -> bool:
    """Return whether the opcodes are the keystrokes of the number, as `01 00` are of `10`.

    Leading zeros are ignored, and so is the position of the sign changes.
    """
    keystrokes = number_opcodes(number_text)
    if not keystrokes:
        return False
    listed_bytes = [parse_opcode(opcode.text) for opcode in opcodes]
    listed_keystrokes = [UNREADABLE_BYTE if byte is None else byte for byte in listed_bytes]
    return normalise_keystrokes(keystrokes) == normalise_keystrokes(listed_keystrokes)


def normalise_keystrokes(opcodes: list[int]) -> tuple[bytes, list[int]]:
    """Return the opcodes that type a number, in a form in which two ways to type it compare equal.

    The first part is the digits, the point and EE in order, without leading zeros. The second
    is all the opcodes other than digits and the point, sorted, so that CHS may stand anywhere.
    """
    digits_and_point = {*DIGIT_CODES, POINT}
    unsigned_number = bytes(code for code in opcodes if code in digits_and_point or code == EE)
    other_opcodes = sorted(code for code in opcodes if code not in digits_and_point)
    return unsigned_number.lstrip(b"\0"), other_opcodes


# From an entry to a byte.


def read_byte(entry: StepEntry, is_address: bool, model: Model, problems: Problems) -> int:
    """Return one step's byte: its cell read as an address if `is_address`, else as an instruction.

    The opcode column gives the byte if there is no cell, and is otherwise a check on the cell.
    Whatever is unreadable or disagrees is reported, and an unreadable entry gives 0.
    """
    listed_byte = read_opcode_column(entry, problems)
    cell = entry.cell
    if cell is None:
        return UNREADABLE_BYTE if listed_byte is None else listed_byte
    # A cell like `L0` is a key, unless an address is due.
    parse_cell = parse_opcode if is_address or cell.op is None else hex_byte
    if listed_byte is not None and listed_byte == parse_cell(cell.span.text):
        return listed_byte  # the cell just repeats the opcode
    error_count = len(problems.errors)
    if is_address:
        byte = read_address(cell, problems)
    else:
        if entry.opcode is None:
            warn_of_ambiguous_key(cell.span, problems)
        byte = read_instruction(cell, model, problems)
    cell_was_readable = len(problems.errors) == error_count
    if cell_was_readable and listed_byte is not None and listed_byte != byte:
        report_disagreement(cell.span, byte, listed_byte, problems)
    return byte


def read_opcode_column(entry: StepEntry, problems: Problems) -> int | None:
    """Return the byte in the entry's opcode column, or None if it is absent or unreadable.

    An unreadable one is reported as an error.
    """
    if entry.opcode is None:
        return None
    byte = parse_opcode(entry.opcode.text)
    if byte is None:
        message = tr("{word} is not a byte", word=quoted(entry.opcode.text))
        problems.error(entry.word.place, message, write_it_like("4F"))
    return byte


def read_address(cell: Cell, problems: Problems) -> int:
    """Return the address byte of a cell like `07`, `A4` or `A`, or report an error and return 0."""
    address = cell.address
    if address is None:
        address = letter_address(cell.span.text)
    if address is None:
        message = tr("{word} is not an address", word=quoted(cell.span.text))
        problems.error(cell.span.place, message, write_it_like("07"))
        return UNREADABLE_BYTE
    return address


def read_instruction(cell: Cell, model: Model, problems: Problems) -> int:
    """Return the opcode of the cell's instruction, or report an error and return 0.

    A hexadecimal pair may stand in place of a name, as it must for an opcode like 3E that has no
    key. A doubtful spelling gets a warning, and so do two digits for an opcode that has a name.
    """
    text, place = cell.span.text, cell.span.place
    if cell.op is not None:
        if message := spelling_warning(text, model):
            problems.warn(place, message)
        return cell.op
    byte = hex_byte(text)
    if byte is None:
        report_unknown_code(text, place, [], problems)
        return UNREADABLE_BYTE
    is_nameless = byte in (K1, K2) or TABLE[byte].flow is Flow.FAIL
    if text.isdigit() and not is_nameless:  # it may be a number, or an address that lost its jump
        name = name_of_opcode(byte, legend=True)
        problems.warn(place, tr("{word} is read as the opcode of {name}", word=text, name=name))
    return byte


def warn_of_ambiguous_key(word: Span, problems: Problems) -> None:
    """Warn of `FE`, which may be a byte, and of `[x]` among bracketed keys, where it may be ×."""
    if word.text == "FE":
        problems.warn(word.place, tr("FE is read as F e^x, not as the byte FE"))
    if fold(word.text) == "[x]" and _OTHER_BRACKETED_KEY.search(word.line.source):
        problems.warn(word.place, tr("[x] is read as the whole part, not as ×"))


def report_disagreement(word: Span, byte: int, listed_byte: int, problems: Problems) -> None:
    """Report an error that `word` means `byte`, while the opcode column says `listed_byte`."""
    values = {"word": quoted(word.text), "byte": byte, "listed": listed_byte}
    message = tr("{word} is {byte:02X}, but the opcode column says {listed:02X}", **values)
    listed_name = name_of_opcode(listed_byte, legend=True) or "?"
    problems.error(word.place, message, f"{listed_byte:02X} = {listed_name}")
