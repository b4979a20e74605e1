"""Telling a pasted program from lines of commands or keys."""

import re
from dataclasses import dataclass, field

from ..asm.keys import parse_keys
from ..asm.parser import split_into_lines
from ..asm.program import Program
from ..errors import CalcError
from ..files import MAX_BYTES, too_large
from ..formats.evidence import Evidence
from ..formats.records import Numbering
from ..language import tr

# The first line of a listing: step 00 with something in it, like "00. П1", "000: 41" or "00 П1",
# but not the number "00.5". Or the "hin" line that starts a .m61 script.
_LISTING_START = re.compile(r"\s*(000?(\.(?![0-9])|:|\t| +(?![0-9\s]))\s*\S|hin\s)")
# A later line: a blank, a remark, a numbered step like "17. С/П" or "A0: 50", or a line of a .m61
# script (hin, run, cmd, kbd, or a preset like "R1=5").
_LISTING_ROW = re.compile(
    r"\s*($|[;#]|([0-9]{2,3}|[AА-][0-9])[.:\s]|hin\s|run\s*$|cmd\s|kbd\s|R\w=)"
)


@dataclass
class Paste:
    """A listing that is coming in, a line at a time."""

    until_end: bool  # after `paste`, only the word `end` ends it
    lines: list[str] = field(default_factory=list)
    size: int = 0  # of those lines, in characters
    is_refused: bool = False  # it has proved too large, and its other lines are only skipped

    def add_line(self, line: str) -> None:
        """Keep a line, unless the listing is refused. Raise CalcError as it becomes too large."""
        if self.is_refused:
            return
        self.size += len(line) + len("\n")
        if self.size > MAX_BYTES:
            self.is_refused = True
            raise too_large(tr("<paste>"))
        self.lines.append(line)

    def continues_with(self, line: str) -> bool:
        """Return whether the line is part of this listing.

        The word `end` never is. If the `paste` command began the listing, every other line is part
        of it. If not, the line must look like one of a listing: a numbered step, say, or a remark.
        """
        if is_end_word(line):
            return False
        return self.until_end or bool(_LISTING_ROW.match(line))


def is_end_word(line: str) -> bool:
    """Return whether the line is just the word `end`, in English or in Russian."""
    return line.strip().lower() in ("end", "конец")


def starts_listing(line: str) -> bool:
    """Return whether the line looks like step 00 of a listing, or the start of a .m61 script."""
    return bool(_LISTING_START.match(line))


def step_numbering(text: str) -> Numbering:
    """Return how much the numbers that start the text's lines look like step numbers."""
    lines = split_into_lines(text, name="")
    return Evidence(lines, name="", model=None).numbering


def is_listing(text: str) -> bool:
    """Return whether the text's lines start with numbers that count up as steps do."""
    return step_numbering(text) >= Numbering.LIKELY


def could_be_keys(text: str, program: Program) -> bool:
    """Return whether the text can be read as keys, and is not plainly numbered 00, 01 and so on."""
    try:
        parse_keys(text, program)
    except CalcError:
        return False
    return step_numbering(text) < Numbering.CERTAIN
