"""Wrapping text to a given width."""

import re
import textwrap

from ..errors import printable
from ..games.board import Line

# A term, and the two or more spaces before its meaning: "  step [N]   " in a line of `help`.
TERM = re.compile(r" *\S.*?  +")
MAX_INDENT = 32  # columns
NARROW_WIDTH = 45  # below this many columns, a deep indent leaves too little room
SHALLOW_INDENT = 2


def wrap_paragraphs(paragraphs: list[Line | str], width: int) -> list[Line]:
    """Return a text's printable lines. A plain string is wrapped, and a styled line is not."""
    lines: list[Line] = []
    for paragraph in paragraphs:
        if isinstance(paragraph, str):
            lines += [[("", row)] for row in wrap_text(printable(paragraph), width)]
        else:
            lines.append([(style, printable(text)) for style, text in paragraph])
    return lines


def wrap_text(text: str, width: int) -> list[str]:
    """Return the text broken into lines of at most `width` columns; always at least one line.

    If the text is a term, two or more spaces and its meaning, as in `help`, the later lines are
    indented to where the meaning starts. If that would leave too little room, they are indented
    only slightly.
    """
    term = TERM.match(text)
    indent = term.end() if term else 0
    is_too_deep = indent > min(MAX_INDENT, width // 2)
    if is_too_deep or width < NARROW_WIDTH:
        indent = min(indent, SHALLOW_INDENT)
    lines = textwrap.wrap(text, width, subsequent_indent=" " * indent, break_on_hyphens=False)
    return lines or [""]
