"""The lines of a numbered listing, cut into records: a step number and the fields after it."""

import re
from collections import Counter
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..asm.keywords import Cell, cells_of
from ..asm.semicolons import is_sentence
from ..asm.spelling import address_of, hex_byte
from ..asm.tree import Span
from ..machine.models import POSITION
from .page import Page

STEP = r"([0-9]{1,4}|[AaАа\-−–—.][0-9])"
SPACES, WIDE_SPACES = " ", "  "  # separators: any gap, and a gap of two or more
LONGEST_LINE = 4_000  # characters; a longer one is no row of a listing
_START = re.compile(rf'[\s|]*"?{STEP}"?(?:([.:)])|(?=[\s|;,]))')
_SEPARATOR = re.compile(r"\s*(\|)(?![xXхХ]\|)|\s*(;)|[ \xa0]*(\t)|(,)|\s*(\|)(?<!\s\|)")
_ABSOLUTE = re.compile(r"(?:(?<=[KkКк])|(?<=[KkКк|]\s))\|([xXхХ])\|")
_REMARK_AFTER_DASH = re.compile(rf"\s*{STEP}[.:)]?\s+(\S.{{0,12}}?)\s+[-–—]\s+([^\W\d]{{4,}})")
_RULE = re.compile(r"[-+=|_:\s─│┼═]{3,}")


class Record(NamedTuple):
    number: Span
    fields: list[Span]  # some may be empty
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
        if known and known[0] and sum(known) * 2 > len(known):
            return True
        return self.is_table and any(is_all_code(cells_in([field])) for field in self.fields[:3])


class Table(NamedTuple):
    page: Page
    lines: list[Span]
    records: list[list[Record]]  # of each line
    separator: str


def table_of(page: Page, separator: str | None = None) -> Table:
    lines = content_lines(page.lines)
    separator = separator or separator_of(lines)
    return Table(page, lines, [records_of(line, separator) for line in lines], separator)


def step_of(number: str) -> int:
    address = address_of(number)
    return int(number) if address is None else POSITION[address]


def is_all_code(cells: list[Cell]) -> bool:
    return bool(cells) and all(cell.address is not None for cell in cells)


def cells_in(fields: list[Span]) -> list[Cell]:
    return _cells_in(tuple(fields))


@lru_cache(maxsize=1024)  # each way to read the columns asks again
def _cells_in(fields: tuple[Span, ...]) -> list[Cell]:
    """A `;` that is left in a line separates, so no cell reaches across it."""
    parts: list[list[Span]] = [[]]
    for field in fields:
        for found in re.finditer(r"[^\s;]+|;", field.text):
            if found[0] == ";":
                parts.append([])
            else:
                parts[-1].append(unwrapped(field.part(*found.span())))
    return [cell for words in parts for cell in cells_of(words)]


def unwrapped(word: Span) -> Span:
    """An opcode printed as (42)."""
    is_wrapped = word.text[0] + word.text[-1] in ("()", "{}")
    return word.part(1, -1) if is_wrapped and hex_byte(word.text[1:-1]) is not None else word


def separator_of(lines: list[Span]) -> str:
    """What follows the step number on most of the lines that have one."""
    counts: Counter[str] = Counter()
    for line in lines:
        if start := _START.match(line.text):
            touching = start[2] == "." and line.text[start.end() :][:1].strip()  # as in `01.,`
            found = None if touching else _SEPARATOR.match(line.text, start.end())
            counts[next(filter(None, found.groups())) if found else SPACES] += 1
    return max(counts, key=counts.__getitem__, default=SPACES)


def records_of(line: Span, separator: str) -> list[Record]:
    start = _START.match(line.text)
    if not start or len(line.text) > LONGEST_LINE:
        return []
    line, marks = without_remark_after_dash(line), [start]
    if start[2] and separator in (SPACES, WIDE_SPACES, "\t"):
        marks += next_marks(start[2]).finditer(line.text, start.end())
    records = []
    for mark, following in zip(marks, [*marks[1:], None], strict=True):
        part = line.part(mark.end(), following.start() if following else None)
        if separator != "," and not mark[2] and part.text.startswith(","):  # for a full stop
            part = part.part(1)
        fields = fields_of(part, separator)
        if any(field.text for field in fields):
            records.append(Record(line.part(*mark.span(1)), fields, separator != SPACES))
    return records


def next_marks(punctuation: str) -> re.Pattern[str]:
    """A further step number on the same line, as in `00.В↑ 01.Fx²` or `00.В↑;01.Fx²`."""
    mark = re.escape(punctuation)
    return re.compile(rf"(?:(?<![^\s;])|(?<=[^\s\d.:)Ff],))(?=\S\S\S?{mark}){STEP}({mark})")


def without_remark_after_dash(line: Span) -> Span:
    if found := _REMARK_AFTER_DASH.match(line.text):
        cells, word = (cells_in([Span(part)]) for part in found.groups()[1:])
        if len(cells) == 1 and not is_all_code(word):
            return line.part(0, found.end(2))
    return line


def fields_of(part: Span, separator: str) -> list[Span]:
    """Those after a step number."""
    fields = fields_between(part, separator)
    return fields[1:] if fields and not fields[0].text else fields


def fields_between(line: Span, separator: str) -> list[Span]:
    """Without the quotes of a spreadsheet, and without empty ones at the end."""
    if separator == SPACES:
        return [cell.span for cell in cells_in([line]) if cell.span.text != "|"]
    if separator == "|":
        line = line._replace(text=_ABSOLUTE.sub(r"∣\1∣", line.text))
    gap = r"\s{2,}|\t" if separator == WIDE_SPACES else re.escape(separator)
    pattern = rf'[ \xa0]*?(?:"((?:[^"]|"")*)"\s*?|(.*?))(?:{gap}|$)'
    fields = []
    for found in re.finditer(pattern, line.text):
        field = line.part(*found.span(1 if found[1] is not None else 2))
        field = field.part(len(field.text) - len(field.text.lstrip()))
        fields.append(field._replace(text=field.text.rstrip().replace('""', '"')))
    while fields and not fields[-1].text:
        fields.pop()
    return fields


def content_lines(lines: list[Span]) -> list[Span]:
    """Without a table's rules and its row of column numbers."""
    return [line for line in lines if not _RULE.fullmatch(line.text.strip()) and not is_ruler(line)]


def is_ruler(line: Span) -> bool:
    numbers = re.findall(r"\w+", line.text[:200])
    return [number.removeprefix("0") or "0" for number in numbers] == list("0123456789")


class Numbering(IntEnum):
    NONE = 0
    POSSIBLE = 1  # a few numbers that happen to count up
    LIKELY = 2  # they count up as steps do
    PLAIN = 3  # and are written as only steps are: 00, 01


def numbering_of(table: Table) -> Numbering:
    """How much the numbers that start the lines look like steps."""
    rows, bare = [], 0
    for line, records in zip(table.lines[:2_000], table.records, strict=False):
        if not records:
            bare += is_bare_code(line)
        elif records[0].readable:
            rows.append(records)
        elif table.separator == SPACES and "  " in line.text:
            rows += [each for each in [records_of(line, WIDE_SPACES)] if each and each[0].readable]
    return Numbering.NONE if len(rows) <= bare else judged(rows, bare, table.separator)


def is_bare_code(line: Span) -> bool:
    """Cells with no step number. In a row of them, one may be misprinted."""
    cells = cells_in([line.part(*piece.span()) for piece in re.finditer("[^,|]+", line.text[:400])])
    unknown = sum(cell.address is None for cell in cells)
    return bool(cells) and unknown <= (len(cells) > 3 and not is_sentence(line.text))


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
    texts = [cell.span.text for record in firsts for cell in record.cells]
    if not marked and sum(hex_byte(text) is None for text in texts) * 8 <= len(texts):
        # All bytes, so the first column may be bytes too, unless it plainly counts.
        dotted = any(start and start[2] for start in starts)
        if dotted or (in_order >= 2 and counts_up and firsts[0].step <= 10):
            return Numbering.PLAIN if any(padded) else Numbering.LIKELY
        return Numbering.POSSIBLE if counts_up and firsts[0].step == 0 else Numbering.NONE
    if bare and not counts_up and not all(padded):  # rows of cells that start with an address
        return Numbering.NONE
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
