"""What can be seen of a text's layout. Each fact is found once, and only if a rule asks for it."""

import re
from functools import cached_property

from ..asm.assembler import build
from ..asm.parser import MOST_WORDS, USAGE, directive_in, parse_source
from ..asm.program import Program, SetupAction
from ..asm.tree import Span
from ..errors import Problems, SourceError
from ..machine.models import Model
from .hexdump import is_hex
from .mkl import MKL_DIRECTIVES
from .page import Page, is_code, take_presets, without_title
from .records import Numbering, Table, numbering_of, table_of
from .script import is_script
from .unnumbered import cells_between, table_by_codes, table_by_later_column

_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?%?", re.IGNORECASE)


class Evidence:
    def __init__(self, lines: list[Span], name: str, model: Model | None) -> None:
        self.lines, self.name, self.model = lines, name, model
        self.is_calc = name.lower().endswith(".calc")
        self.presets: list[SetupAction] = []  # found with `page`
        self.skipped = Problems()  # warnings about presets that cannot be read
        self.titles = Problems()  # and about the title, for a layout that has no story

    @cached_property
    def directives(self) -> set[str]:
        return {directive_in(line.text) for line in self.lines if "." in line.text}

    @property
    def is_mkl(self) -> bool:
        return bool(self.directives & MKL_DIRECTIVES)

    @property
    def has_directives(self) -> bool:
        return bool(self.directives & USAGE.keys())

    @property
    def is_markup(self) -> bool:
        """JSON, XML or HTML. `[F]`, `{x}` and `<->` are keys."""
        start = "".join(line.text for line in self.lines[:20])[:400].lstrip()
        return bool(re.match(r'<[?!a-zA-Z]|\{\s*"|\[\s*[{\["]*\s*("|-?[0-9.]+\s*,)', start))

    @property
    def is_vast(self) -> bool:
        """More lines or cells than any program has. A long story has no step numbers."""
        if len(self.lines) > 2 * MOST_WORDS:
            return True
        numbered = (line.text for line in self.lines if re.match(r'[\s|"]*[-0-9]', line.text))
        return sum(len(re.split(r"[\s,;|]+", text)) for text in numbered) > MOST_WORDS

    @cached_property
    def whole_page(self) -> Page:
        return Page.of(self.lines)

    @property
    def is_script(self) -> bool:
        return is_script(self.whole_page.lines)

    @cached_property
    def page(self) -> Page:
        page, self.presets = take_presets(self.whole_page, self.skipped)
        return page

    @cached_property
    def body(self) -> Page:
        return without_title(self.page, is_code, self.titles)

    @property
    def is_table_of_numbers(self) -> bool:
        """Rows of nothing but numbers, many of them too long for a step, a byte or a key."""
        rows = [re.findall(r'[^\s;|,"]+', line.text[:400]) for line in self.body.lines[:50]]
        words = [word for row in rows for word in row[1:]]
        if self.is_calc or len(rows) < 3 or len(words) < len(rows):
            return False
        is_long = [len(word) > 2 and not re.fullmatch("10[0-4]|0..", word) for word in words]
        return all(map(_NUMBER.fullmatch, words)) and sum(is_long) * 4 > len(words)

    @cached_property
    def table(self) -> Table:
        return table_of(self.page)

    @cached_property
    def numbering(self) -> Numbering:
        return numbering_of(self.table)

    @property
    def is_numbered(self) -> bool:
        return self.numbering >= Numbering.LIKELY

    @cached_property
    def other_table(self) -> Table | None:
        """One whose steps are in a later column, or are not numbered at all."""
        if self.is_calc or self.is_numbered:
            return None
        return table_by_later_column(self.page) or table_by_codes(self.body)

    @cached_property
    def is_bytes(self) -> bool:
        return not self.is_numbered and is_hex(self.body.lines)

    @property
    def is_padded(self) -> bool:
        """Nobody writes a number to type as 07, or as 47;50."""
        return self.page.separates or any(
            re.search(r"\b0\w", each.text) for each in self.body.lines
        )

    @cached_property
    def cells(self) -> list[Span] | None:
        return None if self.is_calc else cells_between(self.body)

    @property
    def first_line(self) -> Span:
        records = (each[0] for each in self.table.records if each and each[0].readable)
        first = next(records, None) if self.numbering else None
        lines = self.body.lines or self.lines
        return next((line for line in lines if first and line.line == first.number.line), lines[0])

    @cached_property
    def source(self) -> tuple[Program, Problems]:
        """The body as the assembler reads it."""
        problems = Problems()
        try:
            statements = parse_source(self.body.whole, problems)
            return build(statements, self.name, self.model, problems), problems
        except SourceError:  # too many errors to go on
            return Program(), problems

    @property
    def assembles(self) -> bool:
        """If its length were no matter."""
        return not self.source[1].errors
