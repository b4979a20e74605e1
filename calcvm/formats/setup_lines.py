"""Finds the set-up in a description: the lines that fill registers, and the angle switch.

If a heading such as «Регистры» has stores under it, those lines are the set-up. Otherwise it is
each line that fills registers, except a move, and an example that fills a register again.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ..asm.prose import Kind, split_into_parts
from ..asm.spelling import opcode_named
from ..machine import opcodes as op
from .description import MAX_DESCRIPTION_LENGTH
from .setup_clauses import Clause, read_clause
from .setup_wording import SWITCH_NAME, split_into_clauses

MAX_HEADING_WORDS = 4
# These limits keep a huge description quick to load. Real set-ups are far below them.
MAX_LINE_LENGTH = 2_000  # characters
MAX_TOTAL_LENGTH = 15_000  # of the lines that may have a store or the switch
MAX_BLOCK_LINES = 40  # more than two for each register

_LIST_MARK = re.compile(r"\s*([•*–—-]|[0-9]{1,2}[.)])\s+")
_HEADING_WORD = re.compile(
    r"регистр|исходн|начальн|подготовк|констант|register|set-?up|initial|constant", re.IGNORECASE
)
# The usual signs of a store. Only lines with one are lexed, since a story may be long.
_STORE_SIGN = re.compile(
    r"\b(?:[kк]?[хx]?→?п|m|[rрp]g?)\s?[0-9a-eавсде]\b|\bsto\b|sto[0-9]|[=→⇒]|->", re.IGNORECASE
)
_NEGATION = re.compile(r"\b(не|not|never)\b", re.IGNORECASE)
_POSITIONS = {
    "rad": re.compile(r"\b([РP]|радиан\w*|левое|левом|rad|radians)\b", re.IGNORECASE),
    "grad": re.compile(r"\b(ГРД|град(ы|ах)|среднее|среднем|grads?)\b", re.IGNORECASE),
    "deg": re.compile(r"\b(Г|градус\w*|правое|правом|deg|degrees)\b", re.IGNORECASE),
}


class SetupLine(NamedTuple):
    """A line of a description, as it bears on the set-up."""

    text: str
    clauses: list[Clause]  # except those about the switch
    switch_text: str  # what it says about the switch, or ""

    @property
    def has_store(self) -> bool:
        return any(clause.has_store for clause in self.clauses)

    @property
    def angles(self) -> list[str]:
        """The positions of the switch that the line names."""
        if _NEGATION.search(self.switch_text):
            return []
        without_name = SWITCH_NAME.sub(" ", self.switch_text)
        return [unit for unit, pattern in _POSITIONS.items() if pattern.search(without_name)]


class Setup(NamedTuple):
    """What a description says to do before the first run."""

    lines: list[SetupLine]
    other_lines: list[str]  # those that have stores too, but are not taken for the set-up

    @property
    def angle(self) -> str | None:
        """The position of the switch, or None if the lines name none or several."""
        angles = {unit for line in self.lines for unit in line.angles}
        return angles.pop() if len(angles) == 1 else None


@lru_cache(maxsize=4)  # the screen asks at every redraw
def find_setup(description: str) -> Setup:
    """Return the set-up in a description. It has no lines if there is none."""
    texts = description[:MAX_DESCRIPTION_LENGTH].splitlines()
    lines = read_lines([text.strip() for text in texts if text.strip()])
    chosen = lines_under_heading(lines) or lines_that_read_as_setup(lines)
    chosen += switch_lines_missing_from(chosen, lines)
    chosen_texts = {line.text for line in chosen}
    others = [line.text for line in lines if line.has_store and line.text not in chosen_texts]
    return Setup(chosen, others)


def switch_lines_missing_from(chosen: list[SetupLine], lines: list[SetupLine]) -> list[SetupLine]:
    """Return the other lines about the switch, unless one of the `chosen` lines sets it.

    Beside a set-up, those that name no clear position count too, so that they can be reported.
    """
    if any(line.angles for line in chosen):
        return []
    others = [line for line in lines if line.switch_text and not line.has_store]
    return [line for line in others if line not in chosen and (chosen or line.angles)]


def read_lines(texts: list[str]) -> list[SetupLine]:
    """Read the lines that may be part of a set-up, within the limits. The rest get no clauses."""
    lines = []
    total_length = 0
    for text in texts:
        may_matter = _STORE_SIGN.search(text) or SWITCH_NAME.search(text) or _LIST_MARK.match(text)
        if may_matter and len(text) <= MAX_LINE_LENGTH and total_length < MAX_TOTAL_LENGTH:
            lines.append(read_line(text))
            total_length += len(text)
        else:
            lines.append(SetupLine(text, [], ""))
    return lines


def read_line(text: str) -> SetupLine:
    """Read a line's clauses. The words from the switch's name to a full stop are about that."""
    mark = _LIST_MARK.match(text)
    clauses = []
    about_switch = []
    follows_switch = False
    for clause in map(read_clause, split_into_clauses(text[mark.end() :] if mark else text)):
        is_words = not clause.has_store and not clause.pieces
        follows_switch = is_words and (follows_switch or bool(SWITCH_NAME.search(clause.text)))
        if follows_switch:
            about_switch.append(clause.text)
            follows_switch = not clause.text.endswith(".")
        else:
            clauses.append(clause)
    if about_switch and not any(clause.has_store for clause in clauses):
        clauses = []  # the rest of such a line is story
    return SetupLine(text, clauses, " ".join(about_switch))


def lines_under_heading(lines: list[SetupLine]) -> list[SetupLine]:
    """Return the first block of lines with stores that stands under a heading like «Регистры»."""
    for index, line in enumerate(lines):
        heading = line.text.partition(":")[0]
        if len(heading.split()) > MAX_HEADING_WORDS or not _HEADING_WORD.search(heading):
            continue
        start = index if line.has_store else index + 1  # the heading may open the line itself
        block = block_from(lines, start)
        if any(line.has_store for line in block):
            return block
    return []


def block_from(lines: list[SetupLine], start: int) -> list[SetupLine]:
    """Return the list items and set-up lines that follow one another from the index `start`."""
    block: list[SetupLine] = []
    for line in lines[start : start + MAX_BLOCK_LINES]:
        is_list_item = bool(_LIST_MARK.match(line.text))
        is_first_with_stores = line.has_store and not block
        is_next_setup = reads_as_setup(line) and not registers_of([line]) & registers_of(block)
        if not (is_list_item or is_first_with_stores or is_next_setup or line.angles):
            break
        block.append(line)
    return block


def lines_that_read_as_setup(lines: list[SetupLine]) -> list[SetupLine]:
    """Return the lines that read as a set-up, except those that fill a register again."""
    chosen = []
    filled: set[int] = set()
    for line in filter(reads_as_setup, lines):
        registers = registers_of([line])
        if not registers & filled:
            chosen.append(line)
            filled |= registers
    return chosen


def reads_as_setup(line: SetupLine) -> bool:
    """Return whether a line fills registers, and is neither a move nor a sentence of the story."""
    storing = [clause for clause in line.clauses if clause.has_store]
    if not storing or is_move(line):
        return False
    has_plain_clause = any(clause.pieces and not clause.blanks for clause in storing)
    is_only_stores = len(storing) == len(line.clauses)
    return has_plain_clause or is_only_stores


def is_move(line: SetupLine) -> bool:
    """Return whether a line has one store and then С/П, with no В/О as a set-up would have."""
    parts = split_into_parts(" ".join(clause.rest for clause in line.clauses))
    opcodes = [opcode_named(part.span.text) for part in parts if part.kind is Kind.KEY]
    return op.STOP in opcodes and op.RTN not in opcodes and len(registers_of([line])) <= 1


def registers_of(lines: list[SetupLine]) -> set[int]:
    """Return the indexes of the registers that these lines store in."""
    clauses = [clause for line in lines for clause in line.clauses]
    return {register for clause in clauses for register in clause.stored_registers}
