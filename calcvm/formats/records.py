"""The lines of a numbered listing, cut into records: a step number and the fields after it."""

import csv
import re
from collections import Counter
from enum import IntEnum
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from ..asm.cells import Cell, cells_of
from ..asm.spelling import address_of, fold, hex_byte
from ..asm.syntax import Word, uncommented, words_of
from ..errors import Place
from ..machine.models import POSITION

STEP = r"([0-9]{1,4}|[AaАа\-−–—.][0-9])"
SPACES, WIDE_SPACES = " ", "  "  # separators: any gap, and a gap of two or more
LONGEST_LINE = 4_000  # characters; a longer one is no row of a listing
_START = re.compile(rf'[\s|]*"?{STEP}"?(?:([.:)])|(?=[\s|;,]))')
_SEPARATOR = re.compile(r"\s*(\|)(?![xXхХ]\|)|[ \xa0]*([\t;])|(,)|\s*(\|)(?<!\s\|)")
_ABSOLUTE = re.compile(r"(?:(?<=[KkКк])|(?<=[KkКк|]\s))\|([xXхХ])\|")
_REMARK_AFTER_DASH = re.compile(rf"\s*{STEP}[.:)]?\s+(\S.{{0,12}}?)\s+[-–—]\s+([^\W\d]{{4,}})")
_RULE = re.compile(r"[-+=|_:\s─│┼═]{3,}")


class Record(NamedTuple):
    number: Word
    fields: list[Word]  # some may be empty
    is_table: bool  # so that a field may be a remark

    @property
    def step(self) -> int:
        return step_of(self.number.text)

    @property
    def cells(self) -> list[Cell]:
        return cells_in(self.fields)

    @property
    def readable(self) -> bool:
        """More like code than like a sentence that starts with a number."""
        known = [cell.address is not None for cell in self.cells]
        if known[0] and sum(known) * 2 > len(known):
            return True
        return self.is_table and any(is_all_code(cells_in([field])) for field in self.fields[:3])


def step_of(number: str) -> int:
    address = address_of(number)
    return int(number) if address is None else POSITION[address]


def is_all_code(cells: list[Cell]) -> bool:
    return bool(cells) and all(cell.address is not None for cell in cells)


def cells_in(fields: list[Word]) -> list[Cell]:
    return _cells_in(tuple(fields))


@lru_cache(maxsize=1024)  # each way to read the columns asks again
def _cells_in(fields: tuple[Word, ...]) -> list[Cell]:
    words = [
        Word(unwrapped(found[0]), field.line, field.column + found.start())
        for field in fields
        for found in re.finditer(r"[^\s\]]*\](?=\[)|\S+", field.text)
    ]
    return cells_of(words)


def unwrapped(word: str) -> str:
    """A key drawn as [F], or an opcode as (42). [x] is a key's own legend."""
    inner = word[1:-1]
    if word[0] + word[-1] == "[]" and fold(inner) not in ("", "x"):
        return inner
    return inner if word[0] + word[-1] in ("()", "{}") and hex_byte(inner) is not None else word


def separator_of(lines: list[Place]) -> str:
    """What follows the step number on most of the lines that have one."""
    counts: Counter[str] = Counter()
    for line in lines:
        if start := _START.match(line.source):
            touching = start[2] == "." and line.source[start.end() :][:1].strip()  # as in `01.,`
            found = None if touching else _SEPARATOR.match(line.source, start.end())
            counts[next(filter(None, found.groups())) if found else SPACES] += 1
    return max(counts, key=counts.__getitem__, default=SPACES)


def records_of(line: Place, separator: str) -> list[Record]:
    start = _START.match(line.source)
    if not start or len(line.source) > LONGEST_LINE:
        return []
    text = line.source if separator == ";" else without_remark(line, start[2])
    if (
        separator != "," and not start[2] and text[start.end() :].startswith(",")
    ):  # a misprinted full stop
        text = f"{text[: start.end()]} {text[start.end() + 1 :]}"
    marks = [start]
    if start[2] and separator in (SPACES, WIDE_SPACES, "\t"):
        marks += next_marks(start[2]).finditer(text, start.end())
    records = []
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=True):
        part = Word(text[mark.end() : end], line, mark.end() + 1)
        fields = fields_of(part, separator)
        if any(field.text for field in fields):
            records.append(
                Record(Word(mark[1], line, mark.start(1) + 1), fields, separator != SPACES)
            )
    return records


def next_marks(punctuation: str) -> re.Pattern[str]:
    """A further step number on the same line, as in `00.В↑ 01.Fx²`."""
    mark = re.escape(punctuation)
    return re.compile(rf"(?<!\S)(?=\S\S\S?{mark}){STEP}{mark}")


def without_remark(line: Place, punctuation: str | None) -> str:
    """A ; or , between a cell and the next step number only separates them."""
    text = line.source
    if punctuation:
        between = rf"(?<=[^\s.:)Ff])[;,](?=\s*\w\w\w?{re.escape(punctuation)}\S| \w\w\w?[.:)] )"
        text = re.sub(between, " ", text)
    if found := _REMARK_AFTER_DASH.match(text):
        cells, word = (cells_of(words_of(Place("", 0, 0, part))) for part in found.groups()[1:])
        if len(cells) == 1 and not is_all_code(word):
            text = text[: found.end(2)]
    return uncommented(Place("", 0, 0, text))


def fields_of(part: Word, separator: str) -> list[Word]:
    if separator == SPACES:
        return [cell.word for cell in cells_in([part]) if cell.word.text != "|"]
    if separator == WIDE_SPACES:
        texts = re.split(r"\s{2,}|\t", part.text.strip())
    elif separator == "|":
        texts = _ABSOLUTE.sub(r"∣\1∣", part.text).split("|")
    else:
        texts = next(csv.reader([part.text], delimiter=separator, skipinitialspace=True), [])
    if texts and not texts[0].strip():
        del texts[0]
    fields, at = [], 0
    for text in map(str.strip, texts):
        at = max(part.text.find(text, at), at)
        fields.append(Word(text, part.line, part.column + at))
    while fields and not fields[-1].text:
        fields.pop()
    return fields


def content_lines(lines: list[Place]) -> list[Place]:
    """Without blank lines, comments, a table's rules and its row of column numbers."""
    lines = [line for line in lines if uncommented(line)]
    lines = [line for line in lines if not _RULE.fullmatch(uncommented(line).strip())]
    return [line for line in lines if not is_ruler(line)]


def is_ruler(line: Place) -> bool:
    numbers = re.findall(r"\w+", uncommented(line)[:200])
    return [number.removeprefix("0") or "0" for number in numbers] == list("0123456789")


class Numbering(IntEnum):
    NONE = 0
    POSSIBLE = 1  # a few numbers that happen to count up
    LIKELY = 2  # they count up as steps do
    PLAIN = 3  # and are written as only steps are: 00, 01


def numbering_of(lines: list[Place]) -> tuple[Numbering, Place | None]:
    """How much the numbers that start the lines look like steps, and the first such line."""
    lines = list(islice(content_lines(lines), 2_000))
    separator = separator_of(lines)
    rows, bare = [], 0
    for line in lines:
        if not (records := records_of(line, separator)):
            bare += is_all_code(cells_of(words_of(line)[:200]))
        elif records[0].readable:
            rows.append(records)
        elif separator == SPACES and "  " in line.source:
            rows += [each for each in [records_of(line, WIDE_SPACES)] if each and each[0].readable]
    if len(rows) <= bare:
        return Numbering.NONE, None
    return judged(rows, bare, separator), rows[0][0].number.line


def judged(rows: list[list[Record]], bare: int, separator: str) -> Numbering:
    firsts = [records[0] for records in rows]
    in_order = sum(
        after[0].step - before[-1].step in (1, len(before[-1].cells))
        or after[0].step == before[0].step + 1
        for before, after in pairwise(rows)
    )
    counts_up = in_order * 2 >= len(rows)
    padded = [bool(re.fullmatch("0[0-9]+", record.number.text)) for record in firsts]
    starts = [_START.match(record.number.line.source) for record in firsts]
    marked = separator == "|" or all(start and start[2] in (":", ")") for start in starts)
    texts = [cell.word.text for record in firsts for cell in record.cells]
    if not marked and sum(hex_byte(text) is None for text in texts) * 8 <= len(texts):
        # All bytes, so the first column may be bytes too, unless it plainly counts.
        dotted = any(start and start[2] for start in starts)
        if dotted or (in_order >= 2 and counts_up and firsts[0].step <= 10):
            return Numbering.PLAIN if any(padded) else Numbering.LIKELY
        return Numbering.POSSIBLE if counts_up and firsts[0].step == 0 else Numbering.NONE
    if padded[0] or any(map(all, pairwise(padded))) or separator == "|":
        return Numbering.PLAIN
    if separator in ";," and counts_up:
        return Numbering.PLAIN
    if marked and firsts[0].step == 0:
        return Numbering.LIKELY
    if bare or not counts_up:
        return Numbering.NONE
    if firsts[0].step == 0 or (len(rows) >= 3 and not 1 < firsts[0].step < 10):
        return Numbering.LIKELY
    return Numbering.POSSIBLE
