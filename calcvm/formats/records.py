"""Splits the lines of a numbered listing into records: a step number and the fields after it."""

import re
from collections import defaultdict
from enum import IntEnum
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from ..asm.keywords import Cell, group_into_cells
from ..asm.spelling import fold, hex_byte, parse_address_byte
from ..asm.tree import Span
from ..machine.models import POSITION_OF
from .page import Page, find_spans

# A separator is `|`, `;`, `,`, a tab, or one of these two.
SPACES = " "  # any gap between cells
WIDE_SPACES = "  "  # a tab, or a gap of two or more spaces

MAX_ROW_LENGTH = 4_000  # characters; a longer line is no row of a listing
MAX_RULER_LENGTH = 200  # characters of a line that are searched for column numbers
GRID_COLUMNS = 10
LEADING_FIELDS = 3  # a row of a table must have code in one of this many first fields

# `7`, `07` or `0007`. Step 104 is also written `A4`, `-4` or `.4`.
STEP_NUMBER = r"(?P<number>[0-9]{1,4}|[AaАа\-−–—.][0-9])"
# The step number that starts a row, and its punctuation: `07.`, `07:`, `| 07` or `"07"`.
ROW_START = re.compile(rf'[\s|]*"?{STEP_NUMBER}"?(?:(?P<punctuation>[.:)])|(?=[\s|;,]))')
# What follows a step number. The last character of a match is the separator.
_SEPARATOR = re.compile(
    r"\s*\|(?![xXхХ]\|)"  # a bar that does not open the key |x|
    r"|\s*;"
    r"|[ \xa0]*\t"
    r"|,"
    r"|\s*\|(?<!\s\|)"  # any bar that touches the number, as in `07|x|`
)
_ABS_KEY = re.compile(r"(?:(?<=[KkКк])|(?<=[KkКк|]\s))\|([xXхХ])\|")  # in `К|x|` or `| |x| |`
_REMARK_AFTER_DASH = re.compile(  # `07. ИП0 - fetch the sum`
    rf"\s*{STEP_NUMBER}[.:)]?\s+(?P<keys>\S.{{0,12}}?)\s+[-–—]\s+(?P<word>[^\W\d]{{4,}})"
)
_HORIZONTAL_RULE = re.compile(r"[-+=|_:\s─│┼═]{3,}")  # `-----+-----` or `|:--|--:|`
_WORD_OR_SEMICOLON = re.compile(r"[^\s;]+|;")
# The indicator shows A, B and D as `-`, `L` and `Г`. Its C and E are those letters.
_INDICATOR_SIGNS = str.maketrans("-lг", "abd")


class Numbering(IntEnum):
    """How much the numbers that start a text's lines look like step numbers; see numbering.py."""

    NONE = 0
    POSSIBLE = 1  # a few numbers that happen to count up
    LIKELY = 2  # they count up as steps do
    CERTAIN = 3  # they are written as only steps are, such as 00 and 01


class Record(NamedTuple):
    """A step number and the fields that follow it, such as `04 | 57 | F x≠0`."""

    number: Span  # the step number as it is printed
    fields: list[Span]  # the text between each two separators; some may be empty
    may_have_remarks: bool  # true in a table, where a field may be a remark

    @property
    def step(self) -> int:
        """The step number as an integer: `07` is 7, and `A4` is 104."""
        address = parse_address_byte(self.number.text)
        return int(self.number.text) if address is None else POSITION_OF[address]

    @property
    def cells(self) -> list[Cell]:
        """The cells of all the fields, in order."""
        return split_cells(self.fields)

    @property
    def reads_as_code(self) -> bool:
        """Whether this is more like `21 ИП0 +` than like the sentence `21 points win`.

        The first cell, and most cells, must be instructions, addresses or opcodes. In a table it is
        also enough that one of the first fields is all code, since the others may be remarks.
        """
        cells = self.cells
        starts_with_code = bool(cells) and is_code_or_opcode(cells[0])
        if starts_with_code and sum(map(is_code_or_opcode, cells)) > len(cells) / 2:
            return True
        if not self.may_have_remarks:
            return False
        return any(is_all_code(split_cells([field])) for field in self.fields[:LEADING_FIELDS])


class Table(NamedTuple):
    """A page whose lines have been split into records."""

    page: Page
    lines: list[Span]
    records_by_line: list[list[Record]]  # one list for each of `lines`; empty if it has no record
    separator: str  # what stands between the fields

    def code_records(self, index: int) -> list[Record]:
        """Return the records of the line at `index` if they read as code, and otherwise none.

        A line that reads as code only when it is split at wide gaps is returned in that form,
        since they may set off a remark, as in `00  П1    keep the sum`.
        """
        line, records = self.lines[index], self.records_by_line[index]
        has_wide_gaps = self.separator == SPACES and WIDE_SPACES in line.text
        if records and not records[0].reads_as_code and has_wide_gaps:
            records = split_records(line, WIDE_SPACES)
        return records if records and records[0].reads_as_code else []

    def without_records_of(self, indexes: frozenset[int]) -> "Table":
        """Return a copy in which the lines at `indexes` stay, but have no step number."""
        rows = [[] if index in indexes else row for index, row in enumerate(self.records_by_line)]
        return self._replace(records_by_line=rows)

    def without_lines(self, indexes: frozenset[int]) -> "Table":
        """Return a copy from which the lines at `indexes` are removed, with their records."""
        kept = [index for index in range(len(self.lines)) if index not in indexes]
        lines = [self.lines[index] for index in kept]
        return self._replace(lines=lines, records_by_line=[self.records_by_line[i] for i in kept])


def split_table(page: Page, separator: str | None = None) -> Table:
    """Split the page's lines into records at `separator`, which by default is detected.

    Horizontal rules and a row of column numbers are left out.
    """
    lines = without_table_rules(page.lines)
    separator = separator or detect_separator(lines)
    return Table(page, lines, [split_records(line, separator) for line in lines], separator)


def without_table_rules(lines: list[Span]) -> list[Span]:
    """Return the lines, except rules like `---+---` and a grid's row of column numbers."""
    return [
        line
        for line in lines
        if not _HORIZONTAL_RULE.fullmatch(line.text.strip()) and not is_column_ruler(line)
    ]


def is_column_ruler(line: Span) -> bool:
    """Return whether the line numbers a grid's ten columns: `0 1 ... 9` or `00 01 ... 09`."""
    words = re.findall(r"\w+", line.text[:MAX_RULER_LENGTH])
    if len(words) != GRID_COLUMNS:
        return False
    return all(word in (f"{column}", f"0{column}") for column, word in enumerate(words))


def detect_separator(lines: list[Span]) -> str:
    """Return the separator that follows the most step numbers, and by default SPACES.

    A repeated number counts once, since a story may have many lines like `0 С/П`. In a tie, longer
    numbers win, so that `00.` wins over `0,5`.
    """
    numbers_before: dict[str, set[str]] = defaultdict(set)
    for line in lines:
        if row_start := ROW_START.match(line.text):
            numbers_before[separator_after(row_start, line.text)].add(row_start["number"])

    def count_and_width(separator: str) -> tuple[int, int]:
        numbers = numbers_before[separator]
        return len(numbers), max(map(len, numbers))

    return max(numbers_before, key=count_and_width, default=SPACES)


def separator_after(row_start: re.Match[str], text: str) -> str:
    """Return the `|`, `;`, `,` or tab after the step number matched in `text`, or else SPACES.

    Whatever touches a number's full stop is a key and no separator, like the comma in `01.,`.
    """
    end = row_start.end()
    next_character = text[end : end + 1]
    if row_start["punctuation"] == "." and next_character.strip():
        return SPACES
    match = _SEPARATOR.match(text, end)
    return match.group()[-1] if match else SPACES  # a match ends with the separator


# From a line to records.


def split_records(line: Span, separator: str) -> list[Record]:
    """Split a line into records, each of them a step number and the fields that follow it.

    `04 | 57 | F x≠0` is one record, and `00.В↑ 01.Fx²` is two. A remark after a dash is dropped,
    and so is a number with nothing after it. The list is empty if the line does not start with a
    step number, or is far too long.
    """
    row_start = ROW_START.match(line.text)
    if not row_start or len(line.text) > MAX_ROW_LENGTH:
        return []
    line = without_remark_after_dash(line)
    numbers = [row_start, *further_step_numbers(line, row_start, separator)]
    ends = [number.start() for number in numbers[1:]]
    records = []
    for number, end in zip_longest(numbers, ends):
        content = line.part(number.end(), end)
        has_comma_for_full_stop = not number["punctuation"] and content.text.startswith(",")
        if has_comma_for_full_stop and separator != ",":  # `07,ИП0` for `07.ИП0`
            content = content.part(1)
        fields = split_fields_after_number(content, separator)
        if any(field.text for field in fields):
            number_span = line.part(*number.span("number"))
            records.append(Record(number_span, fields, may_have_remarks=separator != SPACES))
    return records


def further_step_numbers(
    line: Span, row_start: re.Match[str], separator: str
) -> list[re.Match[str]]:
    """Return a match for each step number after the line's first, like `01.` in `00.В↑ 01.Fx²`.

    They must have the same punctuation as the first, which `row_start` matched. There are none
    if the first has no punctuation, or if the separator is not white space.
    """
    if not row_start["punctuation"] or separator not in (SPACES, WIDE_SPACES, "\t"):
        return []
    punctuation = re.escape(row_start["punctuation"])
    after_gap = r"(?<![^\s;])"  # `00.В↑ 01.Fx²` or `00.В↑;01.Fx²`
    after_comma = r"(?<=[^\s\d.:)Ff],)"  # `00.В↑,01.Fx²`, unless that comma is a key or a point
    two_or_three_long = rf"(?=\S\S\S?{punctuation})"
    number = rf"{STEP_NUMBER}(?P<punctuation>{punctuation})"
    pattern = re.compile(rf"(?:{after_gap}|{after_comma}){two_or_three_long}{number}")
    return list(pattern.finditer(line.text, row_start.end()))


def without_remark_after_dash(line: Span) -> Span:
    """Return `07. ИП0` for a line like `07. ИП0 - fetch the sum`, and any other line unchanged.

    Exactly one cell must precede the dash, and a word that is no key must follow it. Otherwise
    the dash may be the minus key.
    """
    match = _REMARK_AFTER_DASH.match(line.text)
    if not match:
        return line
    cells_before = split_cells([Span(match["keys"])])
    cells_after = split_cells([Span(match["word"])])
    if len(cells_before) == 1 and not is_all_code(cells_after):
        return line.part(0, match.end("keys"))
    return line


# From text to fields.


def split_fields_after_number(content: Span, separator: str) -> list[Span]:
    """Split what follows a step number into fields: ` | 57 | x≠0` gives `57` and `x≠0`.

    The empty field between the number and the first separator is dropped.
    """
    fields = split_fields(content, separator)
    if fields and not fields[0].text:
        return fields[1:]
    return fields


def split_fields(line: Span, separator: str) -> list[Span]:
    """Split the line at `separator` into trimmed fields, dropping empty ones at the end.

    A spreadsheet's quotes are removed, and the bars of the key |x| do not separate. With SPACES,
    each cell is one field, so that `F x≠0` stays whole, and a lone bar is dropped.
    """
    if separator == SPACES:
        return [cell.span for cell in split_cells([line]) if cell.span.text != "|"]
    if separator == "|":
        line = line._replace(text=_ABS_KEY.sub(r"∣\1∣", line.text))  # a look-alike of the bar
    fields = []
    for match in field_pattern(separator).finditer(line.text):
        group = "bare" if match["quoted"] is None else "quoted"
        fields.append(trim_field(line.part(*match.span(group))))
    while fields and not fields[-1].text:
        fields.pop()
    return fields


@lru_cache
def field_pattern(separator: str) -> re.Pattern[str]:
    """Return a regex for one field and the separator or line end after it.

    Its group `quoted` holds a field that stands in double quotes, and `bare` holds any other.
    """
    gap = r"\s{2,}|\t" if separator == WIDE_SPACES else re.escape(separator)
    quoted_field = r'"(?P<quoted>(?:[^"]|"")*)"\s*?'
    return re.compile(rf"[ \xa0]*?(?:{quoted_field}|(?P<bare>.*?))(?:{gap}|$)")


def trim_field(field: Span) -> Span:
    """Return the field without the spaces around it, and with each doubled quote made single."""
    indent = len(field.text) - len(field.text.lstrip())
    return Span(field.text.strip().replace('""', '"'), field.line, field.column + indent)


# From fields to cells.


def split_cells(fields: list[Span]) -> list[Cell]:
    """Return the cells in these fields, each of them one instruction, address or unknown word.

    A cell may reach across fields, as in `К | ИП5`, but never across a `;`.
    """
    return _split_cells_cached(tuple(fields))


@lru_cache(maxsize=1024)  # each candidate for the columns' roles asks again
def _split_cells_cached(fields: tuple[Span, ...]) -> list[Cell]:
    """Split the fields into words, and group the words between each two `;` into cells.

    A byte in brackets, like `(42)`, loses them.
    """
    words = [word for field in fields for word in find_spans(_WORD_OR_SEMICOLON, field)]
    clauses: list[list[Span]] = [[]]
    for word in words:
        if word.text == ";":  # remarks are gone by now, so this one separates
            clauses.append([])
        else:
            clauses[-1].append(without_opcode_brackets(word))
    return [cell for clause in clauses for cell in group_into_cells(clause)]


def without_opcode_brackets(word: Span) -> Span:
    """Return `42` for a byte that is printed as `(42)` or `{42}`, and any other word unchanged."""
    is_bracketed = word.text[0] + word.text[-1] in ("()", "{}")
    if is_bracketed and hex_byte(word.text[1:-1]) is not None:
        return word.part(1, -1)
    return word


def is_code_cell(cell: Cell) -> bool:
    """Return whether the cell can be read as an instruction or as an address."""
    return cell.address is not None  # an instruction counts as the address that is its opcode


def is_all_code(cells: list[Cell]) -> bool:
    """Return whether there is at least one cell, and each is an instruction or an address."""
    return bool(cells) and all(map(is_code_cell, cells))


def is_code_or_opcode(cell: Cell) -> bool:
    """Return whether the cell is an instruction, an address, or an opcode like `4Г`."""
    return is_code_cell(cell) or parse_opcode(cell.span.text) is not None


@lru_cache(maxsize=4096)
def parse_opcode(word: str) -> int | None:
    """Return the byte for a word of an opcode column, or None if it is no byte.

    It may be in hexadecimal (`4D`, `6A`), or as the indicator shows it (`4Г`, `6-`).
    """
    return hex_byte(fold(word).translate(_INDICATOR_SIGNS))
