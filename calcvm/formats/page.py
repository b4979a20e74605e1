"""Strips a text's lines of their markup and remarks, and takes out its title and its presets.

Whether `;` starts a remark or separates cells is decided here, once for the whole text, by a vote
of its lines.
"""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import NamedTuple

from ..asm.keywords import Cell, group_into_cells, split_into_words
from ..asm.program import SetupAction
from ..asm.semicolons import NON_SEMICOLON_REMARK, REMARK, could_be_cells, is_sentence
from ..asm.spelling import OPCODES, fold, needs_register, number_opcodes
from ..asm.tree import Span
from ..errors import Problems
from ..language import tr
from .presets import parse_preset_line, read_presets, warn_of_remark
from .surface import MAX_SAMPLED_CHARACTERS, MAX_SAMPLED_LINES

MAX_TITLE_LINES = 200
MAX_TITLE_CHARACTERS = 1_000
MAX_BOLD_COLUMN = 200
MAX_WORD_LENGTH = 40  # messages quote no more of a word than this

# A line's vote on what `;` means. The votes are added up, and a tie means a remark.
VOTE_FOR_SEPARATOR = 1
VOTE_FOR_REMARK = -1
NO_VOTE = 0

MIN_TYPO_SIMILARITY = 0.85  # difflib's ratio; `SINN` is this close to `SIN`

_BOLD = re.compile(r"\*\*(\S.*?)\*\*")  # `**П1**`
_ESCAPED_BARS = re.compile(r"\\\|(\w)\\\|")  # `\|x\|`, the key |x| in a Markdown table
_SET_APART_SEMICOLON = re.compile(r"^\s*;|\s;\s")  # first on its line, or between spaces
_SIGN_AND_REMARK = re.compile(r"\s*(?P<sign>;|#|//)\s*(?P<text>\S.*)")  # `; П2 С/П`
_WORD_OR_LONE_COMMA = re.compile(r'[^\s;,"]+|(?<!\S),(?!\S)')  # a lone comma is the point's key

# Lines in which `;` separates.
_AFTER_STEP_NUMBER = re.compile(r'\s*"?[0-9AaАа-]?[0-9]{1,3}"?(\t|\xa0)?;')  # `07;ИП0`
_BEFORE_STEP_NUMBER = re.compile(r"[^;]*\S; ?[0-9AaАа-]?[0-9]{1,2}[.:)] ?\S")  # `00.П1; 01.+`
_BETWEEN_BYTES = re.compile(r'\s*"?[0-9A-Fa-f]{2}"?;\s*"?[0-9A-Fa-f]{2}"?\s*$')  # `4A;50`
_BETWEEN_CELLS = re.compile(
    r"[^;]{0,30}\S;[^;]{0,30};"  # `П1; Fx²; С/П`
    r"|[^;]{0,12}\S ; [^;\s][^;]{0,12} ; "  # `П1 ; Fx² ; С/П`
)
_SEPARATOR_PATTERNS = (_AFTER_STEP_NUMBER, _BEFORE_STEP_NUMBER, _BETWEEN_BYTES, _BETWEEN_CELLS)


class Page(NamedTuple):
    """A text's lines without Markdown's markup, both with and without their remarks."""

    lines_with_remarks: list[Span]  # every line
    lines: list[Span]  # those that hold more than a remark, with the remark cut off
    semicolon_separates: bool  # `;` stands between cells, instead of starting a remark

    @classmethod
    def from_lines(cls, lines: list[Span]) -> "Page":
        """Build a page from raw lines: strip the markup, decide what `;` means, cut the remarks.

        `;` separates cells if more lines vote for that than for its starting a remark.
        """
        plain_lines = [without_markup(line) for line in lines]
        votes = sum(semicolon_vote(line.text) for line in plain_lines[:MAX_SAMPLED_LINES])
        semicolon_separates = votes > 0
        code_lines = []
        for line in plain_lines:
            code = line.part(0, length_before_remark(line.text, semicolon_separates))
            if code.text.strip(" \t;"):
                code_lines.append(code)
        return cls(plain_lines, code_lines, semicolon_separates)

    def restricted_to(self, kept_lines: list[Span]) -> "Page":
        """Return a copy of the page from which all lines of code but `kept_lines` are removed.

        They are removed from both lists. Blank and remark-only lines stay in `lines_with_remarks`.
        """
        dropped_places = {line.line for line in self.lines} - {line.line for line in kept_lines}
        remaining = [line for line in self.lines_with_remarks if line.line not in dropped_places]
        return self._replace(lines_with_remarks=remaining, lines=kept_lines)


def find_spans(pattern: re.Pattern[str], span: Span) -> list[Span]:
    """Return each match of `pattern` in `span` as a span, which knows its line and column."""
    return [span.part(*match.span()) for match in pattern.finditer(span.text)]


def without_markup(line: Span) -> Span:
    """Return the line with Markdown's bold marks and backticks replaced by spaces.

    Every character keeps its column. A code fence becomes an empty line, a box-drawing bar
    becomes `|`, and the escaped bars of the key |x| become look-alikes that separate nothing.
    """
    if line.text.lstrip().startswith(("```", "~~~")):
        return line.part(0, 0)
    text = _BOLD.sub(r"  \1  ", line.text[:MAX_BOLD_COLUMN]) + line.text[MAX_BOLD_COLUMN:]
    text = _ESCAPED_BARS.sub(r" ∣\1∣ ", text)
    return line._replace(text=text.replace("`", " ").replace("│", "|"))


# Remarks.


def semicolon_vote(text: str) -> int:
    """Return the line's vote on whether its first `;` separates cells or starts a remark.

    `00;П1` and `П1; Fx²; С/П` give VOTE_FOR_SEPARATOR, and `П1 ; keep it` gives VOTE_FOR_REMARK.
    A line that shows neither, or has no code before a `;`, gives NO_VOTE. So does a line of
    several presets, which says nothing about the code.
    """
    sample = NON_SEMICOLON_REMARK.split(text[:MAX_SAMPLED_CHARACTERS], maxsplit=1)[0]
    before, semicolon, after = sample.partition(";")
    if not semicolon or not before.strip():
        return NO_VOTE
    preset_line = parse_preset_line(Span(sample))
    if preset_line and len(preset_line.presets) > 1:
        return NO_VOTE
    is_table_row = _AFTER_STEP_NUMBER.match(text) and ";" in after
    if is_table_row:
        return VOTE_FOR_SEPARATOR
    next_field = after.partition(";")[0]
    if is_sentence(next_field):
        return VOTE_FOR_REMARK
    if any(pattern.match(sample) for pattern in _SEPARATOR_PATTERNS):
        return VOTE_FOR_SEPARATOR
    return VOTE_FOR_REMARK if before[-1].isspace() else NO_VOTE


def length_before_remark(text: str, semicolon_separates: bool) -> int:
    """Return the length of the line without its remark and without trailing spaces.

    A remark starts at `#`, `//` or `;`. If `;` separates cells, it starts a remark only at the
    start of the line, or between spaces before a sentence: `П1;С/П ; and that is all`.
    """
    remark_pattern = NON_SEMICOLON_REMARK if semicolon_separates else REMARK
    remark = remark_pattern.search(text)
    code = text[: remark.start()] if remark else text
    if semicolon_separates:
        for semicolon in _SET_APART_SEMICOLON.finditer(code):
            if semicolon.start() == 0 or is_sentence(code[semicolon.end() :]):
                return len(code[: semicolon.start()].rstrip())
    return len(code.rstrip())


def warn_of_code_in_remarks(page: Page, problems: Problems) -> None:
    """Warn of each remark that may be cells cut off by a misprinted sign, as in `П1; П2 С/П`.

    Such a remark reads as code, and its sign touches the word before or after it. A remark that
    an earlier warning quotes is not reported again.
    """
    for line in page.lines_with_remarks:
        remark = line.part(length_before_remark(line.text, page.semicolon_separates))
        match = _SIGN_AND_REMARK.match(remark.text)
        if not match or not could_be_cells(match["text"]):
            continue
        touches_code = remark.column > 1 and not remark.text[0].isspace()
        touches_text = match.end("sign") == match.start("text")
        excerpt = match["text"][:MAX_WORD_LENGTH]
        is_reported = any(excerpt in warning.message for warning in problems.warnings)
        if (touches_code or touches_text) and not is_reported:
            warn_of_remark(remark.part(match.start("text")), problems)


# Presets and the title.


def extract_presets(page: Page, problems: Problems) -> tuple[Page, list[SetupAction]]:
    """Return the page without its preset lines, such as `R3= 7`, and an action for each preset.

    Whatever is skipped on such a line and may matter gets a warning.
    """
    whole_lines = {line.line: line for line in page.lines_with_remarks}  # `;` may separate presets
    other_lines = []
    presets = []
    for line in page.lines:
        if preset_line := parse_preset_line(whole_lines[line.line]):
            presets += read_presets(preset_line, problems)
        else:
            other_lines.append(line)
    return page.restricted_to(other_lines), presets


def skip_title(page: Page, is_content: Callable[[Span], bool], problems: Problems) -> Page:
    """Return the page without its title, and warn of each line of the title that is skipped.

    The title is the lines above the first one that `is_content` accepts. If it accepts none of the
    first MAX_TITLE_LINES lines, nothing is skipped.
    """
    title_length = 0
    for index, line in enumerate(page.lines[:MAX_TITLE_LINES]):
        if is_content(line):
            title_length = index
            break
    for line in page.lines[:title_length]:
        message = tr("this line is taken for a title and skipped")
        problems.warn(line.place, message, tr("put ; before a title"))
    return page.restricted_to(page.lines[title_length:])


def line_looks_like_code(line: Span) -> bool:
    """Return whether the line looks like code, and not like a title such as `Lunar lander 2`.

    It is code if it starts with a label (`loop:`), an instruction or a number, if at least half
    of its cells are instructions, or if it is a single misspelt instruction. A capitalised label
    with more after it may be a heading, like `Author: me`, so the rest of that line decides.
    """
    words = find_spans(_WORD_OR_LONE_COMMA, line.part(0, MAX_TITLE_CHARACTERS))
    cells = group_into_cells(word for word in words if word.text != "|")
    if not cells:
        return False
    first_text = cells[0].span.text
    if first_text.endswith(":"):
        may_be_heading = first_text.istitle() and len(cells) > 1
        if not may_be_heading:
            return True
        cells = cells[1:]
    if can_start_code(cells[0]):
        return True
    instruction_count = sum(cell.op is not None for cell in cells)
    if instruction_count >= len(cells) / 2:
        return True
    return len(cells) == 1 and resembles_instruction(cells[0])


def can_start_code(cell: Cell) -> bool:
    """Return whether the cell is an instruction, an address, a number, or like `STO name`."""
    is_instruction_or_address = cell.address is not None
    if is_instruction_or_address:
        return True
    first_word = split_into_words(cell.span)[0].text
    return bool(number_opcodes(first_word)) or needs_register(first_word)


def resembles_instruction(cell: Cell) -> bool:
    """Return whether the cell's text is close to an instruction's name, as `SINN` is to `SIN`."""
    text = fold(cell.span.text[:MAX_WORD_LENGTH])
    return bool(get_close_matches(text, OPCODES, n=1, cutoff=MIN_TYPO_SIMILARITY))
