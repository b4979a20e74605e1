"""Split a line of keys into its clauses, which semicolons separate, and its remark.

`#` and `//` always start a remark. A `;` may do so too, by these rules:

- The first one starts a remark if it has a space before it.
- Otherwise a `;` starts a remark if the clause after it reads as words, and no store follows.
- A remark that may have been meant as keys gets a warning.
"""

import re
from typing import NamedTuple

from ..errors import quoted
from ..language import tr
from .keywords import KeyLineLexer, split_into_words
from .printed import mask_asides, rewrite_notation
from .prose import (
    Kind,
    Names,
    Part,
    has_certain_key,
    has_store,
    is_all_keys,
    is_damaged_key,
    is_misprinted_key,
    split_into_parts,
)
from .semicolons import NON_SEMICOLON_REMARK, SAMPLE_LENGTH, is_sentence
from .tree import Span

_ASSIGNMENT = re.compile(r"\s*[RР]\w\s*=", re.IGNORECASE)  # R2=10, which is no key


class SplitLine(NamedTuple):
    """The clauses of a line of keys, and any warning about its remark."""

    clauses: list[str]
    warnings: list[str]
    # The first clause that looks like a remark, but is kept because a store is in it or after it.
    words_before_store: str = ""


def split_key_line(line: str, names: Names) -> SplitLine:
    """Split a line at the semicolons that separate keys, and drop its remark."""
    remark_sign = NON_SEMICOLON_REMARK.search(mask_asides(line))
    clauses = split_at_semicolons(line[: remark_sign.start()] if remark_sign else line)
    first, *others = clauses
    if not others or not first.strip():
        return SplitLine([first], [])
    if first[-1].isspace():
        return SplitLine([first], spaced_remark_warnings(";".join(others), names))

    for index, clause in enumerate(others, 1):
        if not looks_like_remark(clause, names) or is_address_of_jump(clause, clauses[index - 1]):
            continue
        rest = clauses[index:]
        if has_store(split_into_parts(rewrite_notation(" ".join(rest), names), names)):
            return SplitLine(clauses, [], words_before_store=clause.strip())
        return SplitLine(clauses[:index], remark_warnings(";".join(rest), names))
    return SplitLine(clauses, [])


def split_at_semicolons(text: str) -> list[str]:
    """Split a text at each `;` that is not inside an aside, keeping empty parts."""
    parts = []
    start = 0
    for masked_part in mask_asides(text).split(";"):
        end = start + len(masked_part)
        parts.append(text[start:end])
        start = end + len(";")
    return parts


def is_address_of_jump(clause: str, previous_clause: str) -> bool:
    """Return whether a clause is the address of a jump that ends the one before: `БП; A4`."""
    lexer = KeyLineLexer()
    tokens = list(lexer.tokenize(split_into_words(Span(f"{previous_clause} {clause}"))))
    return bool(tokens) and tokens[-1].terminal == "ADDRESS" and len(clause.split()) == 1


def looks_like_remark(clause: str, names: Names) -> bool:
    """Return whether a clause reads as words, rather than as keys with perhaps a misprint."""
    parts = split_into_parts(rewrite_notation(clause, names)[:SAMPLE_LENGTH], names)
    unknown = [part for part in parts if not part.can_be_pressed]
    if not unknown:
        return False
    if is_sentence(clause, [*names.values, *names.registers]):
        return True
    keys = [part for part in parts if part.kind in (Kind.NUMBER, Kind.STORE, Kind.KEY)]
    if len(keys) > len(parts) / 2:
        return False
    if keys and all(part.kind is Kind.UNKNOWN for part in unknown):  # `42 хЛ8`
        return False
    return not all(is_misprinted_key(part.span.text) for part in unknown)


def remark_warnings(remark: str, names: Names) -> list[str]:
    """Return a warning if a remark starts with a number, or has a key or a possible misprint."""
    parts = split_into_parts(remark.replace(";", " ").replace("(", " ").replace(")", " "), names)
    starts_with_number = bool(parts) and parts[0].kind is Kind.NUMBER
    may_have_keys = has_certain_key(parts) or any(map(may_be_misprint, parts))
    if starts_with_number or may_have_keys or _ASSIGNMENT.match(remark):
        return [describe_skipped(remark, tr("to mark a remark, use #"))]
    return []


def may_be_misprint(part: Part) -> bool:
    """Return whether a part is a damaged key, or has letters but is neither word nor formula."""
    text = part.span.text
    is_strange = part.kind is Kind.UNKNOWN and any(map(str.isalpha, text)) and "=" not in text
    return is_strange or is_damaged_key(part)


def spaced_remark_warnings(remark: str, names: Names) -> list[str]:
    """Return a warning if the remark after a `;` with a space before it stores, or is all keys."""
    parts = split_into_parts(rewrite_notation(remark.replace(";", " "), names), names)
    if is_all_keys(parts) or has_store(parts):
        return [describe_skipped(remark, tr("to press it, remove the space before the ;"))]
    return []


def describe_skipped(remark: str, hint: str) -> str:
    """Return the warning that a `;` has made a remark of this text."""
    text = quoted(remark.strip(), limit=SAMPLE_LENGTH)
    message = tr("{sign} starts a comment, so {text} is skipped", sign=";", text=text)
    return f"{message}; {hint}"
