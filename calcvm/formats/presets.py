"""Reads the lines of presets that stand beside a listing, such as `R0=7; R1=2,5 (the step)`."""

import re
from typing import NamedTuple

from ..asm.numbers import to_machine_number
from ..asm.program import SetupAction
from ..asm.semicolons import NON_SEMICOLON_REMARK, could_be_cells, is_sentence
from ..asm.spelling import REGISTER_NAMES, fold
from ..asm.tree import Span
from ..errors import CalcError, Problems, quoted
from ..language import tr

_TARGET = r"[RrРр][GgГг]?(?P<register>\w)\s*=\s*"  # `R3= ` or `РгА=`
_ANY_TARGET = r"[RrРр][GgГг]?\w{1,2}\s*="  # also of a register that does not exist
_PRESET = re.compile(
    rf"\s*(?P<preset>{_TARGET}(?P<number>[^\s;]{{1,200}}?))"
    rf"(?=[.,]*(?:[\s;]|$|\((?=[^\W\d]))|,{_ANY_TARGET})"  # a comma in the number is its point
    r"(?:\s*\([^\W\d][^()=]*\))?"  # an aside, like `(the step)`
    r"(?P<separator>[.,]*(?:\s*[;,])*(?:\s+(?i:and|и)(?=\s))?)"
)
_MENTION = re.compile(rf"(?<!\w){_ANY_TARGET}")
_REMARK_AFTER_DASH = re.compile(r"\s*[-–—]\s+[^\W\d]{3}")  # ` - the step`, but not ` - R1`


class WrittenPreset(NamedTuple):
    """One preset as it is written, such as `R3= 7`."""

    span: Span
    register: int
    number: str  # not yet checked


class PresetLine(NamedTuple):
    """The presets that start a line, and the remark after them."""

    presets: list[WrittenPreset]
    remark: Span  # may be empty
    remark_has_sign: bool  # `;`, `#` or `//` starts it


def parse_preset_line(line: Span) -> PresetLine | None:
    """Return the line's presets, or None unless it has only presets and perhaps a remark.

    `line` must still have its remark. A remark with no sign must follow a dash, or be a sentence
    after several presets. So `R1=2 * R0` and `R1=5 means a win` give None. A second preset of the
    same register starts the remark.
    """
    presets: list[WrittenPreset] = []
    end = 0
    separator = ""
    while match := _PRESET.match(line.text, end):
        register = REGISTER_NAMES.get(fold(match["register"]))
        if register is None or any(preset.register == register for preset in presets):
            break
        presets.append(WrittenPreset(line.part(*match.span("preset")), register, match["number"]))
        end, separator = match.end(), match["separator"]
    if not presets:
        return None
    rest = line.text[end:]
    remark = line.part(len(line.text) - len(rest.lstrip()))
    has_sign = ";" in separator or bool(NON_SEMICOLON_REMARK.match(remark.text))
    is_prose = bool(_REMARK_AFTER_DASH.match(rest)) or (len(presets) > 1 and is_sentence(rest))
    if remark.text and not has_sign and not is_prose:
        return None
    return PresetLine(presets, remark, has_sign)


def read_presets(line: PresetLine, problems: Problems) -> list[SetupAction]:
    """Return an action for each of the line's presets, and warn of what is skipped.

    That is a preset whose number cannot be read, and a remark that has no sign, has a preset in it
    or could be code.
    """
    actions = []
    for preset in line.presets:
        place = preset.span.place
        try:
            number = to_machine_number(preset.number.strip('"'))
        except CalcError as error:
            problems.warn(place, tr("this preset is skipped: {reason}", reason=error.message))
        else:
            actions.append(SetupAction("set", place, preset.register, number=number))
    remark = line.remark
    may_matter = bool(_MENTION.search(remark.text)) or could_be_cells(remark.text)
    if remark.text and (may_matter or not line.remark_has_sign):
        warn_of_remark(remark, problems)
    return actions


def warn_of_further_presets(lines: list[Span], problems: Problems) -> None:
    """Warn of each preset after a `;` on a script's line, where that starts a remark."""
    for line in lines:
        code, semicolon, remark = line.text.partition(";")
        if _PRESET.match(code) and _MENTION.search(remark):
            warn_of_remark(line.part(len(code + semicolon)), problems)


def warn_of_remark(remark: Span, problems: Problems) -> None:
    message = tr("{text} is taken for a remark and skipped", text=quoted(remark.text.strip()))
    problems.warn(remark.place, message)


def could_be_presets(text: str) -> bool:
    """Return whether the text starts with a preset, or has several, as `Set R0=7 and R1=3` has."""
    return bool(_MENTION.match(text.lstrip())) or len(_MENTION.findall(text)) > 1
