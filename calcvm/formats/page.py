"""A text's lines, cut from their markup and their remarks once, and what stands around the code."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import NamedTuple

from ..asm.keywords import Cell, cells_of, words_in
from ..asm.numbers import number_from
from ..asm.program import SetupAction
from ..asm.semicolons import OTHER_REMARK, REMARK, could_be_cells, is_sentence
from ..asm.spelling import OPCODES, REGISTER_NAMES, fold, needs_register, number_opcodes
from ..asm.tree import Span
from ..errors import CalcError, Problems, quoted
from ..language import tr

LONGEST_TITLE = 200  # lines
_PRESET = re.compile(r"\s*[RrРр][GgГг]?(\w)\s*=\s*(\S+)")
# Signs that a line's `;` separates.
_AFTER_A_STEP = re.compile(r'\s*"?[0-9AaАа-]?[0-9]{1,3}"?(\t|\xa0)?;')
_BEFORE_A_STEP = re.compile(r"[^;]*\S; ?[0-9AaАа-]?[0-9]{1,2}[.:)] ?\S")
_BETWEEN_BYTES = re.compile(r'\s*"?[0-9A-Fa-f]{2}"?;\s*"?[0-9A-Fa-f]{2}"?\s*$')
_BETWEEN_CELLS = re.compile(r"[^;]{0,30}\S;[^;]{0,30};|[^;]{0,12}\S ; [^;\s][^;]{0,12} ; ")


class Page(NamedTuple):
    whole: list[Span]  # every line, without its markup
    lines: list[Span]  # those that hold more than a remark, without the remark
    separates: bool  # `;` stands between cells, and starts no remark

    @classmethod
    def of(cls, lines: list[Span]) -> "Page":
        whole = [without_markup(line) for line in lines]
        separates = sum(vote(line.text) for line in whole[:2_000]) > 0
        cut = (line.part(0, code_length(line.text, separates)) for line in whole)
        return cls(whole, [line for line in cut if line.text.strip(" \t;")], separates)

    def only(self, lines: list[Span]) -> "Page":
        """Without the other lines of code."""
        dropped = {line.line for line in self.lines} - {line.line for line in lines}
        return Page(
            [line for line in self.whole if line.line not in dropped], lines, self.separates
        )


def without_markup(line: Span) -> Span:
    """Markdown's fences, backticks and bold become spaces, so columns stay where they were."""
    if line.text.lstrip().startswith(("```", "~~~")):
        return line.part(0, 0)
    text = re.sub(r"\*\*(\S.*?)\*\*", r"  \1  ", line.text[:200]) + line.text[200:]
    text = re.sub(r"\\\|(\w)\\\|", r" ∣\1∣ ", text)
    return line._replace(text=text.replace("`", " ").replace("│", "|"))


def vote(text: str) -> int:
    """1 if this line's first `;` looks like a separator, and -1 if like the start of a remark."""
    before, semicolon, after = OTHER_REMARK.split(text[:400], maxsplit=1)[0].partition(";")
    if not semicolon or not before.strip():
        return 0
    if _AFTER_A_STEP.match(text) and ";" in after:
        return 1
    if is_sentence(after.partition(";")[0]):
        return -1
    signs = (_AFTER_A_STEP, _BEFORE_A_STEP, _BETWEEN_BYTES, _BETWEEN_CELLS)
    if any(sign.match(before + semicolon + after) for sign in signs):
        return 1
    return -1 if before[-1].isspace() else 0


def code_length(text: str, separates: bool) -> int:
    """Where `;` separates, it still starts a remark before a sentence that is set apart."""
    remark = (OTHER_REMARK if separates else REMARK).search(text)
    code = text[: remark.start()] if remark else text
    for semicolon in re.finditer(r"^\s*;|\s;\s", code) if separates else ():
        if semicolon.start() == 0 or is_sentence(code[semicolon.end() :]):
            return len(code[: semicolon.start()].rstrip())
    return len(code.rstrip())


def check_skipped(page: Page, problems: Problems) -> None:
    """A remark that touches a word, and reads as code, may be cells behind a misprinted sign."""
    for line in page.whole:
        remark = line.part(code_length(line.text, page.separates))
        found = re.match(r"\s*(;|#|//)\s*(\S.*)", remark.text)
        if not found or not could_be_cells(found[2]):
            continue
        after_code = remark.column > 1 and not remark.text[0].isspace()
        is_told = any(found[2][:40] in each.message for each in problems.warnings)
        if (after_code or found.start(2) == found.end(1)) and not is_told:
            message = tr("{text} is taken for a remark and skipped", text=quoted(found[2]))
            problems.warn(remark.part(found.start(2)).place, message)


def take_presets(page: Page, problems: Problems) -> tuple[Page, list[SetupAction]]:
    """Lines like `R3= 7`, and the rest."""
    rest, presets = [], []
    for line in page.lines:
        found = _PRESET.fullmatch(line.text)
        if not found or fold(found[1]) not in REGISTER_NAMES:
            rest.append(line)
            continue
        try:
            number, register = number_from(found[2].strip('"')), REGISTER_NAMES[fold(found[1])]
            presets.append(SetupAction("set", line.place, register, number=number))
        except CalcError as error:
            problems.warn(line.place, tr("this line is skipped: {reason}", reason=error.message))
    return page.only(rest), presets


def without_title(page: Page, starts: Callable[[Span], bool], problems: Problems) -> Page:
    first = next((at for at, line in enumerate(page.lines[:LONGEST_TITLE]) if starts(line)), 0)
    for line in page.lines[:first]:
        message = tr("this line is taken for a title and skipped")
        problems.warn(line.place, message, tr("put ; before a title"))
    return page.only(page.lines[first:])


def is_code(line: Span) -> bool:
    """A title has no instruction, or is a phrase with a stray number or sign in it."""
    words = [
        line.part(*word.span())
        for word in re.finditer(r'[^\s;,"]+|(?<!\S),(?!\S)', line.text[:1_000])
    ]
    if not (cells := cells_of(word for word in words if word.text != "|")):
        return False
    first = cells[0].span.text
    if first.endswith(":") and (len(cells) == 1 or not first.istitle()):  # unlike "Author: me"
        return True
    if first.endswith(":"):
        cells = cells[1:]
    opening = words_in(cells[0].span)[0].text
    if cells[0].address is not None or number_opcodes(opening) or needs_register(opening):
        return True
    return sum(cell.op is not None for cell in cells) * 2 >= len(cells) or is_typo(cells)


def is_typo(cells: list[Cell]) -> bool:
    text = fold(cells[0].span.text[:40])
    return len(cells) == 1 and bool(get_close_matches(text, OPCODES, 1, 0.85))
