"""Judge whether the text after a `;` is a remark or code, in sources, listings and lines of keys.

Only the look of the text decides. Whether the rest can be parsed never does, or a misprint would
silently turn code into a remark.
"""

import re
from collections.abc import Collection
from difflib import get_close_matches

from .keywords import group_into_cells, split_into_words
from .spelling import OPCODES, fold, is_keyword
from .tree import Span

# The start of a remark: any `;`, or a `#` or `//` at the start of a word.
REMARK = re.compile(r";|(?<!\S)(#|//)")
# The same for a text in which `;` separates keys.
NON_SEMICOLON_REMARK = re.compile(r"(?<!\S)(#|//)")

SAMPLE_LENGTH = 200  # characters at the start of a text, by which the whole is judged
MIN_PROSE_LETTERS = 3
MISPRINT_SIMILARITY = 0.85  # a word this like a key's name, by difflib's ratio, is a misprint of it


def is_sentence(text: str, names: Collection[str] = ()) -> bool:
    """Return whether the text looks like prose rather than keys, as `and that is all` does.

    Prose starts with a word of letters, and has a word that is nothing like a key and is not one
    of the program's `names`.
    """
    words = [word.strip(".,:!?()'\"") for word in text[:SAMPLE_LENGTH].split()]
    if not words or not words[0].isalpha():
        return False
    return any(is_prose_word(word) and word.casefold() not in names for word in words)


def is_prose_word(word: str) -> bool:
    """Return whether a word is ordinary language, and not a key's name or a misprint of one.

    It must be three or more letters, all in lower case after the first. One of just three must be
    lower-case ASCII and not start with f or k. A longer one must not be close to an instruction.
    """
    if len(word) < MIN_PROSE_LETTERS or not word.isalpha():
        return False
    is_cased_like_prose = word[1:].islower()
    if not is_cased_like_prose or is_keyword(word):
        return False
    if len(word) == MIN_PROSE_LETTERS:
        # This is too short to tell from a misprinted legend, unless it is plain English.
        starts_with_shift_key = word[0] in "fkFK"
        return word.isascii() and word.islower() and not starts_with_shift_key
    return not get_close_matches(fold(word), OPCODES, n=1, cutoff=MISPRINT_SIMILARITY)


def could_be_cells(remark: str) -> bool:
    """Return whether a remark looks like code that a `;` has cut off, and so needs a warning.

    It does if it is no sentence, and if, when its start is read as the cells of a listing, at
    least half of them are instructions or addresses.
    """
    sample = remark[:SAMPLE_LENGTH].replace(";", " ")
    cells = group_into_cells(split_into_words(Span(sample)))
    # A cell's `address` is its byte, whether it is an instruction or an address.
    code_cells = [cell for cell in cells if cell.address is not None]
    is_mostly_code = bool(code_cells) and len(code_cells) >= len(cells) / 2
    return is_mostly_code and not is_sentence(remark)
