"""Splits a set-up line into clauses, and rewrites the ways to say "25 goes into R5" as keys."""

import re
from itertools import pairwise

from ..asm.clauses import split_at_semicolons
from ..asm.printed import ARROWS, mask_asides
from ..asm.prose import has_store, split_into_parts

# The switch is printed as Р-ГРД-Г, with Russian or Latin letters and any dashes.
SWITCH_NAME = re.compile(
    r"\b[РP]\W{1,3}ГРД\W{1,3}Г\b|\b[РP][-–/]Г\b|переключател\w*|\b(angle )?switch\b", re.IGNORECASE
)
_SENTENCE_BREAK = re.compile(r"(?<=\S[,.])\s+")
_END_OF_SENTENCE = re.compile(r"[^\W\d]\.\s*$")

# Pieces of the patterns below.
_REGISTER = r"\b(?:[RРP][GГ]?|[хx]?П)(?P<register>[0-9A-EАВСДЕ])\b"  # R5, RG5 or П5
_NUMERIC_WORD = r"[-−]?[0-9][^\s;=]*?"
_NUMBER = rf"(?P<number>{_NUMERIC_WORD}(?: +(?:[·*×xх] +)?{_NUMERIC_WORD})*)"  # 100 000, 5 × 10^3
_END_OF_WORD = r"(?=[,.]?(?:\s|$)|;)"
_START_OF_CLAUSE = r"(?:^|(?<=[;,] ))"
_END_OF_CLAUSE = r"(?=[,.](?:\s|$)|;|$| [(—–])"

_COMMA_WITHOUT_SPACE = re.compile(rf",(?={_REGISTER}\s*=)", re.IGNORECASE)  # R5=25,R6=30
_ASSIGNMENTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # R5 = 25, but not R4 = R5 = 25.
        rf"(?<![=:])(?<!= ){_REGISTER}\s*(?::?=|←)\s*{_NUMBER}{_END_OF_WORD}",
        # R5 — 25 or R5: 25, as a whole clause. Elsewhere, the dash may start a remark.
        rf"{_START_OF_CLAUSE}{_REGISTER}(?::| [—–-]) {_NUMBER}{_END_OF_CLAUSE}",
        # 25 → R5, 25 — П5 or 25 в П5. A hyphen is left alone, since it may subtract.
        rf"(?P<number>[0-9])(?:\s*{ARROWS}\s*| (?:—|–|в|in|into) ){_REGISTER}",
    )
]


def split_into_clauses(line: str) -> list[str]:
    """Split a line at semicolons, at the ends of sentences, and at a comma after a store.

    What is said of the switch also gets a clause of its own.
    """
    clauses = []
    for part in split_at_semicolons(with_stores_for_assignments(line)):
        clause = ""
        for fragment in split_into_fragments(part):
            clause += fragment
            is_complete = SWITCH_NAME.search(fragment) or _END_OF_SENTENCE.search(fragment)
            if is_complete or has_store(split_into_parts(mask_asides(fragment))):
                clauses.append(clause)
                clause = ""
        clauses.append(clause)
    return [clause.strip() for clause in clauses if any(map(str.isalnum, clause))]


def with_stores_for_assignments(line: str) -> str:
    """Return the line with `R5=25`, `25 → R5` and their like rewritten as `25 хП5`."""
    line = _COMMA_WITHOUT_SPACE.sub(", ", line)
    for pattern in _ASSIGNMENTS:
        line = pattern.sub(r"\g<number> хП\g<register>", line)
    return line


def split_into_fragments(text: str) -> list[str]:
    """Split a text after each comma or full stop, and before the switch's name, outside asides."""
    masked = mask_asides(text)
    cuts = {gap.end() for gap in _SENTENCE_BREAK.finditer(masked)}
    cuts |= {name.start() for name in SWITCH_NAME.finditer(masked)}
    return [text[start:end] for start, end in pairwise([0, *sorted(cuts), len(text)])]
