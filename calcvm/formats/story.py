"""Where a numbered listing starts and ends, in the story around it."""

import re

from ..asm.keywords import cells_of
from ..asm.semicolons import is_sentence
from ..asm.tree import Span
from ..errors import Problems
from ..language import tr
from .records import Record, Table

_MISREAD_DIGITS = str.maketrans("OoОоlIЗз", "00001133")


def listed_records(table: Table, problems: Problems) -> list[Record]:
    """Those from step 00 to the last step."""
    lines, parsed = table.lines, table.records
    readable = [at for at, records in enumerate(parsed) if records and records[0].readable]
    starts = [at for at, records in enumerate(parsed) if records and records[0].step == 0]
    if not starts and not readable:
        for line in lines[:1]:
            problems.error(line.place, tr("expected a step number and a cell"))
        return []
    first = last = (starts or readable)[0]
    for at in range(first + 1, len(lines)):
        if parsed[at] and continues(parsed[last], parsed[at][0], adjacent=at == last + 1):
            last = at
    records = [record for each in parsed[first : last + 1] for record in each]
    for at, line in enumerate(lines):
        inside = first <= at <= last
        if inside and parsed[at]:
            continue
        if inside or (at == last + 1 and is_damaged_row(line, records)):
            message = tr("expected a step number and a cell")
            problems.error(line.place, message, tr("put ; before a remark"))
        elif could_be_code(line, at in (first - 1, last + 1)) or trails(line, lines[last]):
            message = tr("this line is outside the numbered steps and is skipped")
            problems.warn(line.place, message)
    return records


def continues(before: list[Record], record: Record, adjacent: bool) -> bool:
    """A story has numbered lines too: "1. В/О С/П", "100 П4", "21 points win"."""
    last = before[-1]
    end = last.step + len(last.cells)
    if len(record.number.text) == 1 < len(before[0].number.text) and record.step != end:
        return False
    if adjacent:  # also a mistyped step, or a misnumbered one
        expected = (last.step, last.step + 1, end, before[0].step + 1)
        return record.readable or record.step in expected
    return record.readable and before[0].step < record.step <= end + 10


def scraps_of(line: Span) -> list[Span]:
    """However the line was meant to be cut."""
    found = re.finditer(r"[^\s|;,.:)]+", line.text[:400])
    return [line.part(*piece.span()) for piece in found]


def is_damaged_row(line: Span, records: list[Record]) -> bool:
    """It starts with the number of the next step, misprinted or run into its cell."""
    number = re.match(r"[\s|]*([0-9]*)", line.text.translate(_MISREAD_DIGITS))
    last = max(records, key=lambda record: record.step)
    expected = {last.step + 1, last.step + len(last.cells)}
    width = len(last.number.text)
    return number is not None and number[1][:width] in {f"{n:0{width}}" for n in expected}


def trails(line: Span, last: Span) -> bool:
    """Straight under the last row, a word or two may be what is left of another."""
    is_short = len(line.text.split()) <= 2 and not is_sentence(line.text)
    return line.line.line == last.line.line + 1 and is_short


def could_be_code(line: Span, beside: bool) -> bool:
    """Next to the listing, a line with a digit in its first word may be a row that is damaged."""
    pieces = scraps_of(line)
    known = [cell.address is not None for cell in cells_of(pieces)]
    if beside and pieces and len(pieces[0].text) < 12 and re.search("[0-9]", pieces[0].text):
        return True
    return bool(known) and sum(known) * 2 >= len(known)
