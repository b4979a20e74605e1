"""The rules of Logika and its relatives. A code is a string of digits, one for each peg."""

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
    """The pins that a guess earns."""

    blacks: int  # pegs of the right colour in the right place
    whites: int  # other pegs of a right colour

    def __str__(self) -> str:
        """Return the answer as blacks.whites, such as "2.1"."""
        return f"{self.blacks}.{self.whites}"

    @property
    def message(self) -> str:
        """The answer as it is sent by message: 1 for each black, 0 for each white, - for none."""
        pins = "1" * self.blacks + "0" * self.whites
        return pins or "-"


History = list[tuple[str, Answer]]  # the guesses so far, oldest first, each with its answer

_TWO_COUNTS = re.compile(r"([0-9])\s*[-.,\s]\s*([0-9])")  # 2.1, 2 1, 2-1
_A_B_COUNTS = re.compile("([0-9])a([0-9])b")  # 2a1b
# 1b2c or 1б2к. Without the cows, б would stand for белый, a white pin.
_BULLS_AND_COWS = re.compile("([0-9])[bб],?([0-9])[cк]")
_COWS_AND_BULLS = re.compile("([0-9])[cк],?(?:([0-9])[bб])?")
_ROW_OF_PINS = re.compile("[01]+|-|none|nopins|ничего")  # 110, or a way to say "no pins"
# A count and the name of a pin, with no further letter after it: "2 blacks", "1w", "2 быка".
_BLACK_COUNT = re.compile(r"([0-9])\s*(b|blacks?|bulls?|ч|ч[её]рн\w+|бык\w*)(?![^\W\d])")
_WHITE_COUNT = re.compile(r"([0-9])\s*(w|whites?|cows?|б|бел\w+|коров\w*)(?![^\W\d])")


def parse_answer(text: str) -> Answer | None:
    """Parse an answer written as 2.1, 2 1, 2-1, 2A1B, 2B 1C, 110, - or "2 black 1 white".

    Return None for any other text. The counts are not checked against a game.
    """
    text = text.casefold().strip()
    unspaced = "".join(text.split())
    counts = (
        _TWO_COUNTS.fullmatch(text)
        or _A_B_COUNTS.fullmatch(unspaced)
        or _BULLS_AND_COWS.fullmatch(unspaced)
    )
    if counts:
        return Answer(int(counts[1]), int(counts[2]))
    if counts := _COWS_AND_BULLS.fullmatch(unspaced):
        return Answer(blacks=int(counts[2] or 0), whites=int(counts[1]))
    if _ROW_OF_PINS.fullmatch(unspaced):
        return Answer(unspaced.count("1"), unspaced.count("0"))
    return _parse_worded_answer(text)


def _parse_worded_answer(text: str) -> Answer | None:
    """Parse lower-case text such as "2 black and 1 white", in which a missing count is 0.

    Return None if the text has neither count, or has other words too.
    """
    blacks = _BLACK_COUNT.search(text)
    whites = _WHITE_COUNT.search(text)
    if not blacks and not whites:
        return None
    leftover = _BLACK_COUNT.sub("", text, count=1)
    leftover = _WHITE_COUNT.sub("", leftover, count=1)
    if leftover.strip(" ,.") not in ("", "and", "и"):
        return None
    return Answer(
        blacks=int(blacks[1]) if blacks else 0,
        whites=int(whites[1]) if whites else 0,
    )


def score(secret: str, guess: str) -> Answer:
    """Return the pins that `guess` earns against `secret`. Each peg counts once.

    Raise BadValueError if the two differ in length.
    """
    if len(secret) != len(guess):
        raise BadValueError(tr("A code has {pegs} digits.", pegs=len(secret)))
    blacks = sum(hidden == guessed for hidden, guessed in zip(secret, guess, strict=True))
    shared_pegs = sum(min(secret.count(colour), guess.count(colour)) for colour in set(guess))
    return Answer(blacks, shared_pegs - blacks)


@dataclass(frozen=True)
class Game:
    """One variant of the game, which says what a valid code is."""

    name: str
    pegs: int  # the length of a code
    digits: str  # the colours, in ascending order
    repeats: bool = True  # a code may have a colour more than once

    @property
    def size(self) -> int:
        """The number of valid codes."""
        colours = len(self.digits)
        return int(colours**self.pegs) if self.repeats else math.perm(colours, self.pegs)

    @property
    def win(self) -> Answer:
        """The winning answer: a black pin for every peg."""
        return Answer(self.pegs, 0)

    def codes(self) -> Iterable[str]:
        """Return an iterator over all the valid codes, lowest first."""
        if self.repeats:
            return map("".join, itertools.product(self.digits, repeat=self.pegs))
        return map("".join, itertools.permutations(self.digits, self.pegs))

    def draw(self, chance: random.Random) -> str:
        """Return a valid code, drawn uniformly at random."""
        if self.repeats:
            return "".join(chance.choices(self.digits, k=self.pegs))
        return "".join(chance.sample(self.digits, self.pegs))

    def fault(self, code: str) -> str:
        """Return why `code` is not valid, or "" if it is valid.

        The reason is an untranslated phrase, whose {fields} are to be filled from `facts`.
        """
        if not set(code).issubset(self.digits):
            return phrase("A code has only the digits {first}-{last}.")
        if len(code) != self.pegs:
            return phrase("A code has {pegs} digits.")
        if not self.repeats and len(set(code)) < len(code):
            return phrase("A code's digits are all different.")
        return ""

    def check(self, code: str) -> None:
        """Raise BadValueError, with the reason, if `code` is not valid."""
        if fault := self.fault(code):
            reason = tr(fault, **self.facts)
            raise BadValueError(
                tr("{word} is not a code. {reason}", word=quoted(code), reason=reason)
            )

    @property
    def facts(self) -> dict[str, object]:
        """Values for a message's fields: the number of {pegs}, the {first} and {last} digit."""
        return {"pegs": self.pegs, "first": self.digits[0], "last": self.digits[-1]}

    def answer(self, text: str) -> Answer | None:
        """Parse an answer; return None if the text is not one, or if no guess can earn it."""
        answer = parse_answer(text)
        if answer is None or answer.blacks + answer.whites > self.pegs:
            return None
        # When all the other pegs are in place, the last one has no wrong place to be in.
        if answer == Answer(blacks=self.pegs - 1, whites=1):
            return None
        return answer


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
