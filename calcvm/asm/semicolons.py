"""A `;` starts a remark, or it separates keys. The look of the text decides, once.

Whether the rest can be read never decides, or a misprint would turn code into a remark.
"""

import re
from collections.abc import Collection
from difflib import get_close_matches

from .keywords import cells_of, words_in
from .spelling import OPCODES, fold, is_keyword
from .tree import Span

REMARK = re.compile(r";|(?<!\S)(#|//)")
OTHER_REMARK = re.compile(r"(?<!\S)(#|//)")  # where `;` separates


def is_sentence(text: str, names: Collection[str] = ()) -> bool:
    """It starts with a word, and has one that is nothing like a key: `and that is all`."""
    words = [word.strip(".,:!?()'\"") for word in text[:200].split()]
    if not words or not words[0].isalpha():
        return False
    return any(is_ordinary(word) and word.casefold() not in names for word in words)


def is_ordinary(word: str) -> bool:
    if len(word) < 3 or not word.isalpha() or not word[1:].islower() or is_keyword(word):
        return False
    if len(word) == 3:  # too short to tell from a misprinted legend, unless it is plain English
        return word.isascii() and word[0] not in "fkFK" and word.islower()
    return not get_close_matches(fold(word), OPCODES, 1, 0.85)


def cut(text: Span, separator: str) -> list[Span]:
    parts, start = [], 0
    for part in text.text.split(separator):
        parts.append(text.part(start, start + len(part)))
        start += len(part) + len(separator)
    return parts


def clauses_of(line: Span, names: Collection[str]) -> list[Span]:
    """In a line of keys a `;` straight after a word separates, unless a sentence follows it."""
    text = OTHER_REMARK.split(line.text, maxsplit=1)[0]
    first, *others = clauses = cut(line.part(0, len(text)), ";")
    if not others or not first.text[-1:].strip():
        return [first]
    for at, clause in enumerate(others, 1):
        is_set_apart = at == 1 or not clauses[at - 1].text[-1:].strip()
        if is_set_apart and is_sentence(clause.text, names):
            return clauses[:at]
    return clauses


def could_be_cells(remark: str) -> bool:
    """For a warning: this remark may be code that a `;` has cut off."""
    cells = cells_of(words_in(Span(remark[:200].replace(";", " "))))
    known = sum(cell.address is not None for cell in cells)
    return known > 0 and known * 2 >= len(cells) and not is_sentence(remark)
