"""What stands around a listing: markup, a title, and the registers' values."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from ..asm.cells import Cell, cells_of
from ..asm.numbers import number_from
from ..asm.program import Action
from ..asm.spelling import OPCODES, REGISTER_NAMES, fold, hex_byte, needs_register, number_opcodes
from ..asm.syntax import uncommented, words_of
from ..errors import CalcError, Place, Problems
from ..language import tr

LONGEST_TITLE = 200  # lines
_PRESET = re.compile(r"\s*[RrРр][GgГг]?(\w)\s*=\s*(\S+)")


def without_markup(lines: list[Place]) -> list[Place]:
    """Markdown's fences, backticks and bold, and remarks after //. Columns stay where they were."""
    result = []
    for line in lines:
        if not line.source.lstrip().startswith(("```", "~~~")):
            text = re.split(r"(?<!\S)//", line.source, maxsplit=1)[0]
            text = re.sub(r"\*\*(\S.*?)\*\*", r"  \1  ", text[:200]) + text[200:]
            text = text.replace("`", " ").replace("\\|", "∣").replace("│", "|")
            result.append(replace(line, source=text))
    return result


def take_presets(lines: list[Place], problems: Problems) -> tuple[list[Place], list[Action]]:
    """Lines like `R3= 7`, and the rest."""
    rest, presets = [], []
    for line in lines:
        found = _PRESET.fullmatch(uncommented(line))
        if not found or fold(found[1]) not in REGISTER_NAMES:
            rest.append(line)
            continue
        try:
            number = number_from(found[2].strip('"'))
            presets.append(Action("set", line, REGISTER_NAMES[fold(found[1])], number=number))
        except CalcError as error:
            problems.warn(line, tr("this line is skipped: {reason}", reason=error.message))
    return rest, presets


def without_title(
    lines: list[Place], starts: Callable[[Place], bool], problems: Problems
) -> list[Place]:
    written = [at for at, line in enumerate(lines) if uncommented(line)][:LONGEST_TITLE]
    first = next((at for at in written if starts(lines[at])), 0)
    title = [at for at in written if at < first]
    for at in title:
        message = tr("this line is taken for a title and skipped")
        problems.warn(lines[at], message, tr("put ; before a title"))
    return [line for at, line in enumerate(lines) if at >= first or at not in title]


def is_code(line: Place) -> bool:
    """A title has no instruction, or is a phrase with a stray number or sign in it."""
    cells = cells_of(words_of(line)[:200])
    first = cells[0].word.text
    if first.endswith(":") and (len(cells) == 1 or not first.istitle()):  # unlike "Author: me"
        return True
    if first.endswith(":"):
        cells = cells[1:]
    opening = cells[0].word.text.split()[0]
    if cells[0].address is not None or number_opcodes(opening) or needs_register(opening):
        return True
    if all(hex_byte(part) is not None for part in re.findall('[^,"]+', opening) or [""]):
        return True
    return sum(cell.op is not None for cell in cells) * 2 >= len(cells) or is_typo(cells)


def is_typo(cells: list[Cell]) -> bool:
    text = fold(cells[0].word.text[:40])
    return len(cells) == 1 and bool(get_close_matches(text, OPCODES, 1, 0.85))
