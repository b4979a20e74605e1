"""Writes a program's description as the opening comment of a source, which about.py reads back."""

import re

from ..files import MAX_BYTES
from ..language import tr
from .about import MIN_WRAPPED_LENGTH

LINE_WIDTH = 96
MAX_COMMENT_BYTES = MAX_BYTES * 4 // 5  # the rest of a source's limit is left for its code
_LONE_SPACE = re.compile(r"(?<=\S) (?=\S)")


def opening_comment(about: str) -> list[str]:
    """Return the lines of the comment, cut with a note if it would make the file too large."""
    paragraphs = about.splitlines()
    texts = []
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], ""], strict=False):
        texts += wrap_paragraph(paragraph, must_end_short=bool(following[:1].strip()))
    lines: list[str] = []
    size = 0
    for text in texts:
        line = f"; {text}".rstrip()
        size += len(line.encode(errors="backslashreplace")) + len("\r\n")
        if size > MAX_COMMENT_BYTES:
            return [*lines, ";", f"; {tr('The rest of this description does not fit the file.')}"]
        lines.append(line)
    return lines


def wrap_paragraph(paragraph: str, must_end_short: bool) -> list[str]:
    """Return lines that will be joined into the paragraph again, since all but the last are long.

    With `must_end_short`, the next paragraph must not be joined on too, so the last line is short.
    """
    if paragraph.startswith(" "):  # an indented line is never joined
        return [paragraph]
    lines = []
    start = 0
    while len(paragraph) - start > LINE_WIDTH and (space := find_break(paragraph, start)):
        lines.append(paragraph[start:space])
        start = space + 1
    lines.append(paragraph[start:])
    return end_with_short_line(lines) if must_end_short else lines


def end_with_short_line(lines: list[str]) -> list[str]:
    """Return a paragraph's lines with the last one short: its last word alone, or else a blank."""
    if len(lines[-1]) < MIN_WRAPPED_LENGTH:
        return lines
    *earlier, last_line = lines
    head, _, last_word = last_line.rpartition(" ")
    if len(head) < MIN_WRAPPED_LENGTH and earlier:
        head = f"{earlier.pop()} {head}".rstrip()
    can_split = len(head) >= MIN_WRAPPED_LENGTH > len(last_word)
    return [*earlier, head, last_word] if can_split else [*lines, ""]


def find_break(paragraph: str, start: int) -> int | None:
    """Return the index of the space that best ends a long line from `start`, or else None."""
    earliest = start + MIN_WRAPPED_LENGTH
    fitting = list(_LONE_SPACE.finditer(paragraph, earliest, start + LINE_WIDTH))
    space = fitting[-1] if fitting else _LONE_SPACE.search(paragraph, earliest)
    return space.start() if space else None
