"""Tables whose lines do not start with a step number."""

import csv
import re
from dataclasses import replace
from itertools import pairwise

from ..asm.cells import cells_of
from ..asm.spelling import hex_byte
from ..asm.syntax import uncommented, words_of
from ..errors import Place
from .records import LONGEST_LINE, is_all_code

# Where a line is cut by each. Elsewhere a bar is part of |x|, and a comma is the point.
_CUT_BY = {
    "|": re.compile(r"(\|\s[^|]+\s){2,}\|"),
    ";": re.compile(r"([^;]*[^;\s];){2,}[^;]*"),
    ",": re.compile(r"(?!.*[0-9],[0-9])([^,\s]+,){2,}[^,\s]+"),
}


def without_separators(line: Place) -> Place:
    """`П1;Fx²;С/П` is three cells, if each part is code. With only two, one may be a remark."""
    text = line.source.strip()
    for separator, shape in _CUT_BY.items():
        if len(text) > LONGEST_LINE or not shape.fullmatch(text):
            continue
        parts = [replace(line, source=part) for part in text.split(separator) if part.strip()]
        if all(is_all_code(cells_of(words_of(part))) for part in parts):
            return replace(line, source=line.source.replace(separator, " "))
    return line


def is_opcode_and_key(line: Place) -> bool:
    text = re.sub("[|;,]", " ", line.source[:60], count=3)
    cells = cells_of(words_of(replace(line, source=text)))
    if len(cells) != 2:
        return False
    first, second = cells
    pairs = ((first, second), (second, first))
    return any(key.op is not None and hex_byte(code.word.text) == key.op for code, key in pairs)


def with_step_numbers(lines: list[Place]) -> list[Place] | None:
    """If the lines are keys beside their opcodes, the same as a numbered listing."""
    lines = [line for line in lines if uncommented(line)]
    if not 1 < len(lines) < 1000 or sum(map(is_opcode_and_key, lines)) * 2 < len(lines):
        return None
    return [
        replace(line, source=f"{step:02} {re.sub('[|;]', ' ', line.source, count=3)}")
        for step, line in enumerate(lines)
    ]


def with_steps_first(lines: list[Place]) -> list[Place]:
    """If a later column of a table counts up from step 00 and the first does not, it goes first."""
    if len(lines) > 1000 or any(len(line.source) > LONGEST_LINE for line in lines):
        return lines
    for separator in "|\t;,":
        if separator == ";" and any(re.search(r"\s;", line.source) for line in lines):
            continue  # it starts comments, which often count the steps
        rows = {line: cells_between(line, separator) for line in lines if separator in line.source}
        width = min(max(map(len, rows.values()), default=0), 8)
        counting = [
            at for at in range(width) if counts_up([row[at : at + 1] for row in rows.values()])
        ]
        if counting and counting[0]:
            return [moved(line, rows.get(line, []), counting[0]) for line in lines]
    return lines


def cells_between(line: Place, separator: str) -> list[str]:
    text = line.source.strip(" |")
    return [cell.strip() for cell in next(csv.reader([text], delimiter=separator), [])]


def counts_up(column: list[list[str]]) -> bool:
    numbers = [int(text) for cell in column for text in cell if re.fullmatch("[0-9]{1,3}", text)]
    in_order = sum(after == before + 1 for before, after in pairwise(numbers))
    return numbers[:1] == [0] and in_order >= 2 and in_order >= 0.7 * (len(column) - 3)


def moved(line: Place, cells: list[str], column: int) -> Place:
    if len(cells) <= column or not cells[column].strip(":-"):  # or a table's rule
        return line
    return replace(line, source=" | ".join([cells[column], *cells[:column], *cells[column + 1 :]]))
