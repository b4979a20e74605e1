"""Tell keys from ordinary words, in text that mixes them: a remark, an aside or a description."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from enum import Enum, auto
from typing import NamedTuple

from ..machine.opcodes import TABLE, Stack
from .keywords import CodeToken, KeyLineLexer, is_keyword_or_number, join_words, split_into_words
from .semicolons import MISPRINT_SIMILARITY
from .spelling import OPCODES, fold, needs_register
from .tree import Span

PUNCTUATION = ".,:;!?\"'«»“”„…"  # what a sentence may put at either end of a word
# Ordinary words that the lexer would read as stores: STO RE, M E and M A.
EVERYDAY_WORDS = ("store", "me", "ma")
# MISPRINT_SIMILARITY for a word with signs, such as `С/Л`. It is lower, as no language has those.
SIMILARITY_FOR_SIGNS = 0.6

# Letters, perhaps after a number or with signs between them: `fuel`, `4-значное`, `it's`, `e.g`.
_WORD_OF_LETTERS = re.compile(r"([0-9]+-)?[^\W\d_]+([-'’.][^\W\d_]+)*")


class Kind(Enum):
    """What a part of a text is."""

    NUMBER = auto()
    STORE = auto()  # `хП5`, `STO total`
    KEY = auto()  # any other that no sentence would have: `В/О`, `F √`, `RCL 1`
    KEY_OR_WORD = auto()  # a key that a sentence may have too: `max`, `x`, `-`
    WORD = auto()  # of a language: `fuel`, `Затем`
    UNKNOWN = auto()  # `хЛ8`, `R1=5`, `%`


class Part(NamedTuple):
    """One number, instruction or word of a text."""

    kind: Kind
    span: Span

    @property
    def can_be_pressed(self) -> bool:
        return self.kind not in (Kind.WORD, Kind.UNKNOWN)


class Names(NamedTuple):
    """The case-folded names that a program defines, which a line of keys may use."""

    values: Collection[str] = ()  # labels and constants
    registers: Collection[str] = ()


NO_NAMES = Names()


def split_into_parts(text: str, names: Names = NO_NAMES) -> list[Part]:
    """Split a text into numbers, instructions and other words, without their punctuation."""
    words = [strip_punctuation(word) for word in split_into_words(Span(text))]
    lexer = KeyLineLexer(names.values, names.registers)
    is_all_capitals = text.isupper()
    parts: list[Part] = []
    for token in lexer.tokenize(words):
        is_operand = token.terminal in ("REGISTER", "ADDRESS")
        if is_operand:
            instruction = parts.pop()
            parts.append(Part(instruction.kind, join_words(instruction.span, token.span)))
        else:
            parts.append(Part(kind_of(token, names, is_all_capitals), token.span))
    return parts


def strip_punctuation(word: Span) -> Span:
    """Return a word without the punctuation round it. A key or mere punctuation stays whole."""
    bare = word.text.strip(PUNCTUATION)
    has_ellipsis = word.text.endswith(("...", "…")) and word.text[0].isdigit()  # as in `0,...`
    if not bare or has_ellipsis or is_keyword_or_number(word.text):
        return word
    start = word.text.index(bare)
    return word.part(start, start + len(bare))


def kind_of(token: CodeToken, names: Names, is_all_capitals: bool) -> Kind:
    """Return what a token is. In a text that `is_all_capitals`, a word need not be lower-case."""
    text = token.span.text
    if token.terminal == "NUMBER":
        return Kind.NUMBER
    if token.span.name in names.values or token.span.name in EVERYDAY_WORDS:
        return Kind.KEY_OR_WORD
    if token.terminal == "WORD":
        is_word = is_cased_like_word(text.lower() if is_all_capitals else text)
        return Kind.WORD if is_word else Kind.UNKNOWN
    is_instruction = token.terminal != "KEY"
    if is_instruction and TABLE[token.code[0]].stack is Stack.STORE:
        return Kind.STORE
    first_word = text.split()[0]
    is_lone_sign = len(text) == 1
    is_lower_case_word = first_word.isalpha() and first_word.islower()
    return Kind.KEY_OR_WORD if is_lone_sign or is_lower_case_word else Kind.KEY


def is_cased_like_word(text: str) -> bool:
    """Return whether the text is a word of letters, with no capital after its first character."""
    rest = text[1:]
    return _WORD_OF_LETTERS.fullmatch(text) is not None and rest == rest.lower()


def has_store(parts: list[Part]) -> bool:
    return any(part.kind is Kind.STORE for part in parts)


def has_certain_key(parts: list[Part]) -> bool:
    """Return whether any part is a key that cannot be an ordinary word or a number."""
    return any(part.kind in (Kind.STORE, Kind.KEY) for part in parts)


def is_all_keys(parts: list[Part]) -> bool:
    """Return whether every part can be pressed, and at least one is surely a key."""
    return has_certain_key(parts) and all(part.can_be_pressed for part in parts)


def is_damaged_key(part: Part) -> bool:
    """Return whether a part is surely a misprinted key, and no word."""
    if part.kind is Kind.WORD:
        return has_misprinted_register(part.span.text)
    return part.kind is Kind.UNKNOWN and is_misprinted_key(part.span.text)


def is_misprinted_key(word: str) -> bool:
    """Return whether a word that is no key is very like one: `sqrtt`, `С/Л`, or `ПЗ` for П3."""
    if "=" in word or "%" in word:  # `x=5` and `10%` are no misprints of x=0 and 10x
        return False
    if has_misprinted_register(word):
        return True
    similarity = MISPRINT_SIMILARITY if word.isalpha() else SIMILARITY_FOR_SIGNS
    is_long_enough = len(word) > 2  # or `a1` would be a misprint of every short legend
    return is_long_enough and bool(get_close_matches(fold(word), OPCODES, n=1, cutoff=similarity))


def has_misprinted_register(word: str) -> bool:
    """Return whether a word that is no key is a Russian legend such as хП, and one more character.

    Latin names are left out, since `my` and `stow` would count. So is the word «по».
    """
    legend = word[:-1]
    return needs_register(legend) and not legend.isascii() and word.casefold() != "по"
