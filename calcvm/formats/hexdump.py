"""Bytes with no step numbers. With them, they are a listing."""

import re

from ..asm.spelling import hex_byte, is_keyword
from ..asm.tree import Byte, Item, Span
from ..errors import Problems, quoted, write_it_like
from ..language import tr

_HEADING = re.compile(r"\s*[^\W\d]{3,}:\s*")
# A spreadsheet may quote every cell. Two separators in a row have lost the byte between them.
_WORD = re.compile(r'(?:0[xX](?=\w\w))?([^\s,;"]+|(?<=[,;])(?=[,;]+\s*"?\w))')


def byte_words(lines: list[Span]) -> list[Span]:
    """Between spaces, commas or semicolons, after a heading such as `Codes:`."""
    lines = lines[1:] if lines and _HEADING.fullmatch(lines[0].text) else lines
    return [line.part(*word.span(1)) for line in lines for word in _WORD.finditer(line.text)]


def is_hex(lines: list[Span]) -> bool:
    """Also with a few bad bytes, so that each gets one error and the rest are not typed."""
    words = [word.text for word in byte_words(lines[:2_000])[:2_000]]
    if len(words) == 1 and is_keyword(words[0]):  # EE alone is the key
        return False
    others = [word for word in words if hex_byte(word) is None]
    code = [
        word for word in others if word.endswith(":") or (is_keyword(word) and not word.isdigit())
    ]
    return len(code) * 8 <= len(words) and len(others) * 3 <= len(words) > 0


def read_hex(lines: list[Span], problems: Problems) -> list[Item]:
    items: list[Item] = []
    for word in byte_words(lines):
        byte = hex_byte(word.text)
        if not word.text:
            problems.warn(word.place, tr("this cell is empty, and is skipped"))
            continue
        if byte is None:
            message = tr("{word} is not a byte", word=quoted(word.text))
            problems.error(word.place, message, write_it_like("4F"))
        items.append(Byte((byte or 0,), word.text, word.place))
    return items
