"""Describes an error that a published game shows on purpose, as for a hit, a loss or a win."""

import re

from ..errors import MAX_QUOTED_LINE, quoted
from ..language import tr

MAX_MEANINGS = 2  # clauses that are quoted
# Descriptions spell the two with Latin or Russian letters, and with a zero or the letter O.
# The first also matches the word "error", which some write for it.
MENTIONS = {
    "ЕГГОГ": re.compile(r"\b[EЕ][Гr]{2}[0OО][Гr]\b", re.IGNORECASE),
    "3ГГ0Г": re.compile(r"\b[3З]\.?[Гr]{2}[0OО][Гr]\b", re.IGNORECASE),
}
_CLAUSE_BREAK = re.compile(r"(?<=;)\s+|(?<=[.!?])\s+(?=[A-ZА-ЯЁ])|\n")
# In `К- (ЕГГОГ) ВП`, a set-up only makes a picture out of the error.
_MADE_INTO_PICTURE = re.compile(r"\)\s*(ВП|EE)\b")


def describe_signal(name: str, description: str) -> list[str]:
    """Return lines that tell a player of ЕГГОГ or 3ГГ0Г, with what the description says of it."""
    meanings = [
        clause.strip(" •;")
        for clause in _CLAUSE_BREAK.split(description)
        if MENTIONS[name].search(clause) and not _MADE_INTO_PICTURE.search(clause)
    ]
    if not meanings:
        return [tr("{name} may be a signal of the game. For its cause, type registers.", name=name)]
    quotations = [quoted(meaning, limit=2 * MAX_QUOTED_LINE) for meaning in meanings[:MAX_MEANINGS]]
    headline = tr("{name} is a signal of the game. For its cause, type registers.", name=name)
    return [headline, *(f"  {quotation}" for quotation in quotations)]
