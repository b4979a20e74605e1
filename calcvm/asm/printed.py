"""Rewrite the notation of print in a clause of keys: asides, powers of ten and the like.

A *clause* is a part of a line of keys between semicolons. An *aside* is a text in parentheses, as
in `12 (litres) STO 1`.
"""

import re
from typing import NamedTuple

from ..errors import CalcError, quoted
from ..language import tr
from .numbers import MANTISSA_DIGITS
from .prose import NO_NAMES, Kind, Names, Part, has_certain_key, has_store, split_into_parts

MASK = "\N{OBJECT REPLACEMENT CHARACTER}"  # stands for each character of an aside
NEIGHBOUR_LENGTH = 40  # characters; enough to hold the instruction beside an arrow or an aside
LOOK_BACK_LENGTH = 200  # the same, with room for an aside between them

# A text in parentheses, which may hold others. But `(+)` is XOR, `10^(-3)` is a number, and in
# `K(x)` the parentheses are a misprint.
_ASIDE = re.compile(r"(?<!\^)(?<!\b[FKК])\((?!\+\))(?:[^()]|\([^()]*\))*\)", re.IGNORECASE)

ARROWS = "(?:->|→|=>|⇒)"  # a piece of a pattern
_MINUS = "-−–"
_MANTISSA = rf"[{_MINUS}+]?[0-9]+(?:[.,][0-9]*)?"
_WORD_START = r"(?<!\S)"
_WORD_END = r"(?=[.,]?(?:\s|$))"
_FROM_SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", "^()")

# 4,5·10^3 or 10⁻³
_POWER_OF_TEN = re.compile(
    rf"{_WORD_START}(?:(?P<mantissa>{_MANTISSA})(?P<times> *[·∙•⋅*×xхXХ] *)|(?P<sign>[{_MINUS}]))?"
    rf"10(?P<exponent>\^[{_MINUS}+]?[0-9]{{1,2}}|\^\([{_MINUS}+]?[0-9]{{1,2}}\)"
    rf"|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{{1,2}}){_WORD_END}"
)
# 2.5-01, 2.5 -01 or 2.5 03. `is_indicator_number` says which matches are such numbers.
_INDICATOR_NUMBER = re.compile(
    rf"{_WORD_START}(?P<mantissa>[{_MINUS}]?[1-9](?:[.,][0-9]*)?)"
    rf"(?:\s*(?P<sign>[{_MINUS}+])|(?P<gap>\s+))(?P<exponent>[0-9]{{2}}){_WORD_END}"
)
# An arrow as a word of its own, or straight after a number.
_ARROW = re.compile(rf"(?:(?<!\S)|(?<=[0-9])){ARROWS}(?!['°o])")
_SHIFT_AT_END = re.compile(r"(?<!\S)\[?[FKК]\]?\s*$", re.IGNORECASE)


class PlainClause(NamedTuple):
    """A clause without the notation of print, and the warnings that rewriting it gave."""

    text: str
    warnings: list[str]


def to_plain_keys(clause: str, names: Names = NO_NAMES) -> PlainClause:
    """Return a clause without asides and arrows of "into", and with numbers such as 4.5e3.

    Raise CalcError if an aside stands in place of a number, as in `(any number) STO 5`.
    """
    if aside := aside_in_place_of_number(clause, names):
        message = tr("{aside} stands in place of a number", aside=quoted(aside))
        raise CalcError(message, tr("write the number itself"))
    text = rewrite_notation(clause, names)
    return PlainClause(text, aside_warnings(clause, names) + arrow_warnings(text, names))


def rewrite_notation(clause: str, names: Names = NO_NAMES) -> str:
    """Return a clause as `to_plain_keys` does, but with no check and no warning."""
    text = remove_asides(clause)
    text = _POWER_OF_TEN.sub(lambda match: rewrite_power(match, names), text)
    text = _INDICATOR_NUMBER.sub(rewrite_indicator_number, text)
    return _ARROW.sub(lambda arrow: " " if means_into(arrow, names) else arrow[0], text)


# What stands beside a piece of a clause.


def parts_before(text: str, index: int, names: Names) -> list[Part]:
    """Return the last few parts of the text before this index, leaving out asides."""
    before = remove_asides(text[max(index - LOOK_BACK_LENGTH, 0) : index])
    return split_into_parts(before.rstrip()[-NEIGHBOUR_LENGTH:], names)


def parts_after(match: re.Match[str], names: Names) -> list[Part]:
    """Return the first few parts of the text after a match."""
    return split_into_parts(match.string[match.end() :].lstrip()[:NEIGHBOUR_LENGTH], names)


def is_store_next(match: re.Match[str], names: Names) -> bool:
    """Return whether a store comes straight after the match."""
    return has_store(parts_after(match, names)[:1])


def is_fresh_start(parts: list[Part]) -> bool:
    """Return whether the parts are empty or end in a store, so that no calculation is under way."""
    return not parts or parts[-1].kind is Kind.STORE


# Asides.


def mask_asides(text: str) -> str:
    """Return the text with each character of its asides replaced by MASK."""
    return _ASIDE.sub(lambda aside: MASK * len(aside[0]), text)


def remove_asides(text: str) -> str:
    """Return the text without its asides. Punctuation after one joins the word before it."""
    first, *others = _ASIDE.split(text)
    pieces = [first]
    for piece in others:
        pieces[-1] = pieces[-1].rstrip()
        starts_with_punctuation = piece.startswith((",", "."))
        pieces.append(piece if starts_with_punctuation else " " + piece.lstrip())
    return "".join(pieces)


def aside_in_place_of_number(clause: str, names: Names = NO_NAMES) -> str:
    """Return the aside that opens a clause and is followed by a store, or "" if there is none."""
    aside = _ASIDE.match(clause.lstrip())
    return aside[0] if aside and is_store_next(aside, names) else ""


def aside_warnings(clause: str, names: Names = NO_NAMES) -> list[str]:
    """Return a warning for each aside that may be meant as keys, or as a number to store."""
    warnings = []
    for aside in _ASIDE.finditer(clause):
        parts = split_into_parts(aside[0][1:-1], names)
        has_no_words = bool(parts) and all(part.can_be_pressed for part in parts)
        if has_no_words or has_certain_key(parts) or may_stand_for_number(aside, names):
            message = tr("{aside} is taken for an aside, and is skipped", aside=quoted(aside[0]))
            warnings.append(message)
    return warnings


def may_stand_for_number(aside: re.Match[str], names: Names) -> bool:
    """Return whether an aside is between two stores, or opens a clause that goes on with a key."""
    before = parts_before(aside.string, aside.start(), names)
    following = parts_after(aside, names)[:1]
    if not before:
        return has_certain_key(following)
    return is_fresh_start(before) and has_store(following)


# Numbers.


def rewrite_power(match: re.Match[str], names: Names) -> str:
    """Return a match of _POWER_OF_TEN as a number with `e`.

    In the middle of a calculation, a sign with spaces round it stays the key of multiplication.
    """
    exponent = match["exponent"].translate(_FROM_SUPERSCRIPT)
    if not match["mantissa"]:
        return f"{match['sign'] or ''}1e{exponent}"
    may_be_key = match["times"].lower() in (" * ", " × ", " x ", " х ")
    if may_be_key and not is_fresh_start(parts_before(match.string, match.start(), names)):
        return f"{match['mantissa']}{match['times']}1e{exponent}"
    return f"{match['mantissa']}e{exponent}"


def rewrite_indicator_number(match: re.Match[str]) -> str:
    """Return a match of _INDICATOR_NUMBER as a number with `e`, or unchanged if it is none."""
    if not is_indicator_number(match):
        return match[0]
    return f"{match['mantissa']}e{match['sign'] or ''}{match['exponent']}"


def is_indicator_number(match: re.Match[str]) -> bool:
    """Return whether a mantissa and two digits are one number, as the indicator shows it.

    `1-10` is a range instead, and `2.5 12` is typed as 2.512.
    """
    digits = re.sub("[^0-9]", "", match["mantissa"])
    has_point = "." in match["mantissa"] or "," in match["mantissa"]
    has_leading_zero = match["exponent"].startswith("0") and match["exponent"] != "00"
    if match["sign"]:
        return has_point or has_leading_zero
    is_padded = len(match["gap"]) > 1
    return has_point and (has_leading_zero or is_padded or len(digits) == MANTISSA_DIGITS)


# Arrows. On its own, an arrow is a legend of ROLL.


def means_into(arrow: re.Match[str], names: Names) -> bool:
    """Return whether an arrow is that of `5 → П1`, whose number comes first or after a store."""
    if not is_store_next(arrow, names):
        return False
    before = parts_before(arrow.string, arrow.start(), names)
    return bool(before) and before[-1].kind is Kind.NUMBER and is_fresh_start(before[:-1])


def arrow_warnings(text: str, names: Names) -> list[str]:
    """Return a warning for each arrow that is left before a store, and has no F before it."""
    warnings = []
    for arrow in _ARROW.finditer(text):
        before = text[max(arrow.start() - NEIGHBOUR_LENGTH, 0) : arrow.start()]
        if is_store_next(arrow, names) and not _SHIFT_AT_END.search(before):
            message = tr("{arrow} rolls the stack before the store", arrow=quoted(arrow[0]))
            warnings.append(f"{message}; {tr('if it means into, leave it out')}")
    return warnings
