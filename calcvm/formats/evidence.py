"""The facts about a text from which rules.py chooses its layout.

Each fact is computed only when a rule asks for it, and the costly ones are cached. The reader of
the chosen layout then uses the same pages and tables, so that nothing is parsed twice.
"""

import re
from functools import cached_property

from ..asm.assembler import build_program
from ..asm.parser import parse_source
from ..asm.program import Program, SetupAction
from ..asm.tree import Span
from ..errors import Problems, SourceError
from ..machine.models import Model
from .hexdump import is_hex_dump
from .numbering import match_numbering_rule
from .page import Page, extract_presets, line_looks_like_code, skip_title
from .records import Numbering, Table, split_table
from .script import is_script
from .surface import MAX_SAMPLED_CHARACTERS, Surface
from .unnumbered import split_separated_cells, table_from_keys_and_opcodes, table_from_step_column
from .zeros import find_story_zeros

DATA_SAMPLE_LINES = 50  # lines that are examined to recognise a table of numbers
MIN_DATA_ROWS = 3  # fewer lines of numbers may be numbers to type
MAX_SHARE_LONG_NUMBERS = 1 / 4  # with more, rows of numbers are data and no listing

_TABLE_WORD = re.compile(r'[^\s;|,"]+')
_DECIMAL = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?%?", re.IGNORECASE)  # `-1.5e3`, `12%`
_THREE_DIGIT_STEP = re.compile("10[0-4]|0..")  # `104` or `007`
_LEADING_ZERO = re.compile(r"\b0\w")  # `07` or `0D`


class Evidence(Surface):
    """Lazily computed facts about one text.

    There are three views of the text, each with more removed: `full_page`, then `page` without
    the presets, then `body` without the title as well.
    """

    def __init__(self, lines: list[Span], name: str, model: Model | None) -> None:
        """Keep a text's raw lines, its file's name and the model that was asked for, if any."""
        super().__init__(lines)
        self.name = name
        self.model = model
        self.is_calc_file = name.lower().endswith(".calc")
        # These are filled when `page` and `body` are computed. The warnings are held back, since
        # they do not apply to every layout: a numbered listing has a story instead of a title.
        self.presets: list[SetupAction] = []
        self.preset_problems = Problems()
        self.title_problems = Problems()

    # The three views.

    @cached_property
    def full_page(self) -> Page:
        """The whole text as a Page, with its presets and its title still in it."""
        return Page.from_lines(self.lines)

    @cached_property
    def page(self) -> Page:
        """The page without lines like `R3= 7`. Computing it fills `presets` and their warnings."""
        page, self.presets = extract_presets(self.full_page, self.preset_problems)
        return page

    @cached_property
    def body(self) -> Page:
        """The page without its presets and its title. Computing it fills `title_problems`."""
        return skip_title(self.page, line_looks_like_code, self.title_problems)

    # Numbered listings.

    @cached_property
    def table(self) -> Table:
        """The page split into records, as if each row started with its step number."""
        return split_table(self.page)

    @cached_property
    def numbering(self) -> Numbering:
        """How much the numbers that start the lines look like step numbers.

        Lines of the story like `0 С/П` would spoil the count, so the rating without them wins if
        it is higher. That is not so if they may be source, in which such lines are usual.
        """
        numbering = match_numbering_rule(self.table).numbering
        if numbering is Numbering.CERTAIN:
            return numbering
        zeros = find_story_zeros(self.table)
        if not zeros.indexes:
            return numbering
        may_be_source = not zeros.listing_is_plain and (self.is_calc_file or self.assembles)
        if may_be_source:
            return numbering
        without_zeros = match_numbering_rule(self.table.without_lines(zeros.indexes)).numbering
        return max(numbering, without_zeros)

    @property
    def is_numbered(self) -> bool:
        """Whether the lines start with what are at least likely to be step numbers."""
        return self.numbering >= Numbering.LIKELY

    @cached_property
    def unusual_table(self) -> Table | None:
        """The text as a table whose rows do not start with a step number, or else None.

        Either the steps are in a later column, or each line is just a key and its opcode. A .calc
        file, and a text whose lines are numbered, give None.
        """
        if self.is_calc_file or self.is_numbered:
            return None
        return table_from_step_column(self.page) or table_from_keys_and_opcodes(self.body)

    @property
    def first_step_number(self) -> Span | None:
        """The number that starts the first numbered line of code; None if nothing is numbered."""
        if self.numbering is Numbering.NONE:
            return None
        for records in self.table.records_by_line:
            if records and records[0].reads_as_code:
                return records[0].number
        return None

    @property
    def first_code_line(self) -> Span:
        """The line that has the first step number, or else the first line below any title.

        If nothing but presets and remarks is there, it is the text's very first line.
        """
        lines = self.body.lines or self.lines
        step_number = self.first_step_number
        if step_number is not None:
            for line in lines:
                if line.line == step_number.line:
                    return line
        return lines[0]

    def code_starts_with(self, pattern: str) -> bool:
        """Return whether the regex matches at the start of the first line of code, unindented."""
        return bool(re.match(pattern, self.first_code_line.text.lstrip()))

    # The other layouts.

    @property
    def is_script(self) -> bool:
        """Whether the text is a script for the MK61s replica, with a line like `hin 0000 4150`."""
        return is_script(self.full_page.lines)

    @property
    def is_table_of_numbers(self) -> bool:
        """Whether the text is rows of numeric data, like `0 12.5 300`, and thus no program.

        After the first column, all words must be numbers, and many too long for a step, a byte or
        a key. A .calc file is never taken for data.
        """
        rows = [
            _TABLE_WORD.findall(line.text[:MAX_SAMPLED_CHARACTERS])
            for line in self.body.lines[:DATA_SAMPLE_LINES]
        ]
        if self.is_calc_file or len(rows) < MIN_DATA_ROWS:
            return False
        later_words = [word for row in rows for word in row[1:]]
        has_second_column = len(later_words) >= len(rows)
        if not has_second_column or not all(map(_DECIMAL.fullmatch, later_words)):
            return False
        long_number_count = sum(map(is_too_long_for_cell, later_words))
        return long_number_count > MAX_SHARE_LONG_NUMBERS * len(later_words)

    @cached_property
    def is_hex_dump(self) -> bool:
        """Whether the code is mostly hexadecimal pairs, like `47 0D 4A`, with no step numbers."""
        return not self.is_numbered and is_hex_dump(self.body.lines)

    @property
    def is_written_like_bytes(self) -> bool:
        """Whether a word has a leading zero (`07`), or `;` separates the words (`47;50`).

        Nobody writes numbers to type in either way.
        """
        if self.page.semicolon_separates:
            return True
        return any(_LEADING_ZERO.search(line.text) for line in self.body.lines)

    @cached_property
    def separated_cells(self) -> list[Span]:
        """The cells of a text like `П1; Fx²; С/П`, in which `;`, bars or commas separate them.

        The list is empty for any other text, and always for a .calc file.
        """
        return [] if self.is_calc_file else split_separated_cells(self.body)

    @cached_property
    def as_source(self) -> tuple[Program, Problems]:
        """The result of assembling the text, less its title and presets: (program, problems).

        The program is empty if there were too many errors to go on.
        """
        problems = Problems()
        try:
            statements = parse_source(self.body.lines_with_remarks, problems)
            return build_program(statements, self.name, self.model, problems), problems
        except SourceError:
            return Program(), problems

    @property
    def assembles(self) -> bool:
        """Whether the text assembles as source without errors. Its length is not checked."""
        _, problems = self.as_source
        return not problems.errors


def is_too_long_for_cell(number: str) -> bool:
    """Return whether the number has over two characters and is no step like `104` or `007`."""
    return len(number) > 2 and not _THREE_DIGIT_STEP.fullmatch(number)
