"""Words grouped into cells: what a listing prints for one instruction or one address."""

from typing import NamedTuple

from ..errors import Problems, did_you_mean, quoted
from ..language import tr
from ..machine.models import Model
from .spelling import KNOWN_NAMES, address_of, doubt, fold, match, needs_register
from .syntax import Word


class Cell(NamedTuple):
    word: Word  # all of the cell's text, at the place of its first word
    op: int | None

    @property
    def address(self) -> int | None:
        """After a jump a cell is an address, or an instruction that stands for its opcode."""
        address = address_of(self.word.text)
        return self.op if address is None else address


def cell_at(words: list[Word], at: int, registers: dict[str, int]) -> tuple[Cell, int]:
    """The cell that starts at words[at], and how many words it takes."""
    texts = [word.text for word in words[at : at + 3]]
    op, used = match(texts, 0, registers) or (None, 0)
    if not used:  # keep a broken instruction in one piece, for one error
        used = 2 if fold(texts[0]) in ("f", "k") else 1
        if needs_register("".join(texts[:used])):
            used += 1
    return Cell(words[at]._replace(text=" ".join(texts[:used])), op), used


def cells_of(words: list[Word]) -> list[Cell]:
    cells, at = [], 0
    while at < len(words):
        cell, used = cell_at(words, at, {})
        cells.append(cell)
        at += used
    return cells


def opcode_of(cell: Cell, model: Model, problems: Problems, names: list[str]) -> int:
    """Report a cell that is no instruction. `names` are the program's own, to suggest."""
    text, place = cell.word.text, cell.word.place
    if cell.op is not None:
        if message := doubt(text, model):
            problems.warn(place, message)
        return cell.op
    *stem, last = text.split()
    registers = tr("registers are 0-9 and A-E, or names given with .reg")
    if needs_register("".join([*stem, last])):
        problems.error(place, tr("{word} needs a register", word=quoted(text)), registers)
    elif needs_register("".join(stem)):
        message = tr("{word} is not a register", word=quoted(last))
        problems.error(place, message, did_you_mean(last, names, registers))
    else:
        hint = did_you_mean(last, KNOWN_NAMES + names, tr("if it is a remark, put ; before it"))
        problems.error(place, tr("unknown instruction {word}", word=quoted(text)), hint)
    return 0
