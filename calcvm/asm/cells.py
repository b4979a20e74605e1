"""Words grouped into cells: what a listing prints for one instruction or one address."""

from typing import NamedTuple

from ..errors import Problems, did_you_mean, quoted
from ..machine.keyboard import takes_register
from .spelling import KNOWN_NAMES, OPCODES, address_of, doubt, fold, match
from .syntax import Word


class Cell(NamedTuple):
    word: Word  # all of the cell's text, at the place of its first word
    op: int | None

    @property
    def address(self) -> int | None:
        """After a jump a cell is an address, or an instruction that stands for its opcode."""
        address = address_of(self.word.text)
        return self.op if address is None else address


def cells_of(words: list[Word], registers: dict[str, int] | None = None) -> list[Cell]:
    texts = [word.text for word in words]
    cells, at = [], 0
    while at < len(words):
        op, used = match(texts, at, registers or {}) or (None, 0)
        if not used:  # keep a broken instruction in one piece, for one error
            used = 2 if fold(texts[at]) in ("f", "k") else 1
            used += takes_register(OPCODES.get(fold("".join(texts[at : at + used])), 0))
        cells.append(Cell(words[at]._replace(text=" ".join(texts[at : at + used])), op))
        at += used
    return cells


def opcode_of(cell: Cell, problems: Problems, names: list[str]) -> int:
    """Report a cell that is no instruction. `names` are the program's own, to suggest."""
    text, place = cell.word.text, cell.word.place
    if cell.op is not None:
        if message := doubt(text):
            problems.warn(place, message, "")
        return cell.op
    *stem, last = text.split()
    registers = "registers are 0-9 and A-E, or names given with .reg"
    if takes_register(OPCODES.get(fold("".join([*stem, last])), 0)):
        problems.error(place, f"{quoted(text)} needs a register", registers)
    elif takes_register(OPCODES.get(fold("".join(stem)), 0)):
        problems.error(
            place, f"{quoted(last)} is not a register", did_you_mean(last, names, registers)
        )
    else:
        hint = did_you_mean(last, KNOWN_NAMES + names, "if it is a remark, put ; before it")
        problems.error(place, f"unknown instruction {quoted(text)}", hint)
    return 0
