"""Telling a pasted program from lines that are meant to be obeyed."""

import re
from dataclasses import dataclass, field

from ..asm.keys import parse_keys
from ..asm.parser import lines_of
from ..asm.program import Program
from ..errors import CalcError
from ..formats.evidence import Evidence
from ..formats.records import Numbering

_LISTING_START = re.compile(r"\s*(000?(\.(?![0-9])|:|\t| +(?![0-9\s]))\s*\S|hin\s)")
_LISTING_ROW = re.compile(
    r"\s*($|[;#]|([0-9]{2,3}|[AА-][0-9])[.:\s]|hin\s|run\s*$|cmd\s|kbd\s|R\w=)"
)


@dataclass
class Paste:
    """A listing that is coming in, a line at a time."""

    until_end: bool  # after `paste`, only the word `end` ends it
    lines: list[str] = field(default_factory=list)

    def take(self, line: str) -> bool:
        belongs = not is_end(line) and (self.until_end or bool(_LISTING_ROW.match(line)))
        if belongs:
            self.lines.append(line)
        return belongs


def is_end(line: str) -> bool:
    return line.strip().lower() in ("end", "конец")


def starts_listing(line: str) -> bool:
    return bool(_LISTING_START.match(line))


def is_listing(text: str) -> bool:
    return Evidence(lines_of(text, ""), "", None).numbering >= Numbering.LIKELY


def could_be_keys(text: str, program: Program) -> bool:
    try:
        parse_keys(text, program)
    except CalcError:
        return False
    return Evidence(lines_of(text, ""), "", None).numbering < Numbering.PLAIN
