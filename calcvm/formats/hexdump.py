"""Reads bytes with no step numbers, like `47 0D 4A`. With step numbers, they are a listing."""

import re

from ..asm.spelling import hex_byte, is_keyword
from ..asm.tree import Byte, Item, Span
from ..errors import Problems, quoted, write_it_like
from ..language import tr
from . import UNREADABLE_BYTE
from .surface import MAX_SAMPLED_LINES

MAX_SAMPLED_WORDS = 2_000  # so that a huge file is recognised or refused quickly
# A dump with some bad bytes is still a dump. Each of them then gets one error, and the good bytes
# are not mistaken for numbers to type.
MAX_SHARE_NOT_BYTES = 1 / 3  # of the words
MAX_SHARE_LIKE_SOURCE = 1 / 8  # of the words; lower, since labels and keys point to source

_HEADING = re.compile(r"\s*[^\W\d]{3,}:\s*")  # `Codes:`
_BYTE_WORD = re.compile(
    r"(?:0[xX](?=\w\w))?"  # the prefix of `0x4A`
    r'(?P<word>[^\s,;"]+'  # a spreadsheet may quote every cell
    r'|(?<=[,;])(?=[,;]+\s*"?\w))'  # the empty word in `47,,4A`, where a byte has been lost
)


def split_byte_words(lines: list[Span]) -> list[Span]:
    """Return the words between spaces, commas and semicolons, without quotes or a `0x` prefix.

    A first line such as `Codes:` is skipped. Two separators in a row give an empty word.
    """
    if lines and _HEADING.fullmatch(lines[0].text):
        lines = lines[1:]
    return [
        line.part(*match.span("word")) for line in lines for match in _BYTE_WORD.finditer(line.text)
    ]


def is_hex_dump(lines: list[Span]) -> bool:
    """Return whether most words are bytes, like `47 0D 4A`, and hardly any are labels or keys.

    Only the start of a long text is examined. The name of a key alone, like `EE`, is no dump.
    """
    spans = split_byte_words(lines[:MAX_SAMPLED_LINES])
    words = [span.text for span in spans[:MAX_SAMPLED_WORDS]]
    if not words:
        return False
    if len(words) == 1 and is_keyword(words[0]):  # EE alone is the key
        return False
    not_bytes = [word for word in words if hex_byte(word) is None]
    like_source = [word for word in not_bytes if is_label_or_key(word)]
    return (
        len(not_bytes) / len(words) <= MAX_SHARE_NOT_BYTES
        and len(like_source) / len(words) <= MAX_SHARE_LIKE_SOURCE
    )


def is_label_or_key(word: str) -> bool:
    """Return whether the word ends in a colon, or names a key or instruction other than a digit."""
    return word.endswith(":") or (is_keyword(word) and not word.isdigit())


def read_hex_dump(lines: list[Span], problems: Problems) -> list[Item]:
    """Return a Byte item for each word of a dump like `47 0D 4A`.

    A word that is no byte is reported as an error and becomes 00. An empty cell is skipped with
    a warning.
    """
    items: list[Item] = []
    for word in split_byte_words(lines):
        if not word.text:
            problems.warn(word.place, tr("this cell is empty, and is skipped"))
            continue
        byte = hex_byte(word.text)
        if byte is None:
            message = tr("{word} is not a byte", word=quoted(word.text))
            problems.error(word.place, message, write_it_like("4F"))
            byte = UNREADABLE_BYTE
        items.append(Byte((byte,), word.text, word.place))
    return items
