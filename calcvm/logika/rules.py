"""The rules of Logika and its relatives. A code is a string of digits."""

import itertools
import math
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import BadValueError, quoted
from ..language import phrase, tr


class Answer(NamedTuple):
    blacks: int
    whites: int

    def __str__(self) -> str:
        return f"{self.blacks}.{self.whites}"

    @property
    def message(self) -> str:
        """As written on paper: a one for each black and a zero for each white."""
        return "1" * self.blacks + "0" * self.whites or "-"


History = list[tuple[str, Answer]]
BLACKS = re.compile(r"([0-9])\s*(b|blacks?|bulls?|ч|ч[её]рн\w+|бык\w*)(?![^\W\d])")
WHITES = re.compile(r"([0-9])\s*(w|whites?|cows?|б|бел\w+|коров\w*)(?![^\W\d])")


def answer_in(text: str) -> Answer | None:
    """Read 2.1, 2 1, 2-1, 2A1B, 2 black 1 white, or a row like 110 or -."""
    text = text.casefold().strip()
    row = "".join(text.split())
    pair = re.fullmatch(r"([0-9])\s*[-.,\s]\s*([0-9])", text)
    if pair := pair or re.fullmatch("([0-9])a([0-9])b", row):
        return Answer(int(pair[1]), int(pair[2]))
    if re.fullmatch("[01]+|-|none|nopins|ничего", row):
        return Answer(row.count("1"), row.count("0"))
    blacks, whites = BLACKS.search(text), WHITES.search(text)
    rest = WHITES.sub("", BLACKS.sub("", text, count=1), count=1)
    if (blacks or whites) and rest.strip(" ,.") in ("", "and", "и"):
        return Answer(int(blacks[1]) if blacks else 0, int(whites[1]) if whites else 0)
    return None


def score(secret: str, guess: str) -> Answer:
    if len(secret) != len(guess):
        raise BadValueError(tr("A code has {pegs} digits.", pegs=len(secret)))
    blacks = sum(hidden == guessed for hidden, guessed in zip(secret, guess, strict=True))
    hits = sum(min(secret.count(colour), guess.count(colour)) for colour in set(guess))
    return Answer(blacks, hits - blacks)


@dataclass(frozen=True)
class Game:
    name: str
    pegs: int
    digits: str
    repeats: bool = True

    @property
    def size(self) -> int:
        colours = len(self.digits)
        return int(colours**self.pegs) if self.repeats else math.perm(colours, self.pegs)

    @property
    def win(self) -> Answer:
        return Answer(self.pegs, 0)

    def codes(self) -> Iterable[str]:
        """Lowest first."""
        if self.repeats:
            return map("".join, itertools.product(self.digits, repeat=self.pegs))
        return map("".join, itertools.permutations(self.digits, self.pegs))

    def draw(self, chance: random.Random) -> str:
        """Any code, evenly."""
        if self.repeats:
            return "".join(chance.choices(self.digits, k=self.pegs))
        return "".join(chance.sample(self.digits, self.pegs))

    def fault(self, code: str) -> str:
        """Why this is not a code, as a template for `facts`; empty if it is one."""
        if not set(code) <= set(self.digits):
            return phrase("A code has only the digits {first}-{last}.")
        if len(code) != self.pegs:
            return phrase("A code has {pegs} digits.")
        if not self.repeats and len(set(code)) < len(code):
            return phrase("A code's digits are all different.")
        return ""

    def check(self, code: str) -> None:
        if fault := self.fault(code):
            reason = tr(fault, **self.facts)
            raise BadValueError(
                tr("{word} is not a code. {reason}", word=quoted(code), reason=reason)
            )

    @property
    def facts(self) -> dict[str, object]:
        return {"pegs": self.pegs, "first": self.digits[0], "last": self.digits[-1]}

    def answer(self, text: str) -> Answer | None:
        """None if the text is no answer, or if no guess can earn it."""
        answer = answer_in(text)
        is_possible = answer and sum(answer) <= self.pegs and answer != (self.pegs - 1, 1)
        return answer if is_possible else None


GAMES = {
    game.name: game
    for game in (
        Game("logika", 5, "12345678"),
        Game("logika-blank", 5, "123456789"),
        Game("logika4", 4, "12345678"),
        Game("logika6", 6, "12345678"),
        Game("mastermind", 4, "123456"),
        Game("bulls-cows", 4, "0123456789", repeats=False),
    )
}
