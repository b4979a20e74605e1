"""Which (secret, guess) pairs to play, and the comparison for one secret."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..logika.codes import Indices, codes_of
from ..logika.rules import score
from ..machine.number import from_signed
from .engines import Numbers, answers
from .protocol import HANG, Protocol, shown

REPEAT_WEIGHT = 2.0  # a code is this much likelier in a sample for each repeated peg


@dataclass
class Tally:
    secrets: int = 0
    pairs: int = 0
    mismatches: int = 0
    hangs: int = 0
    repeats: int = 0  # pairs with a repeated colour on either side
    steps: int = 0
    most_steps: int = 0
    failure: list[str] = field(default_factory=list)  # the lowest secret and guess that failed

    def add(self, other: "Tally") -> None:
        for count in ("secrets", "pairs", "mismatches", "hangs", "repeats", "steps"):
            setattr(self, count, getattr(self, count) + getattr(other, count))
        self.most_steps = max(self.most_steps, other.most_steps)
        self.failure = min(filter(None, [self.failure, other.failure]), default=[])


def weighted_draw(weights: NDArray[np.float64], count: int, seed: list[int]) -> Indices:
    """`count` different indices: those whose exponential clocks ring first."""
    clocks = np.random.default_rng(seed).standard_exponential(len(weights)) / weights
    return np.sort(np.argpartition(clocks, count - 1)[:count])


@dataclass(frozen=True)
class Job:
    """`pairs` different pairs, secret by secret. The same seed gives the same pairs."""

    protocol: Protocol
    pairs: int
    seed: int
    engine: str

    @property
    def guesses_each(self) -> int:
        size = self.protocol.game.size
        return min(max(math.isqrt(self.pairs) // 5, -(-self.pairs // size), 1), size)

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        return np.asarray(REPEAT_WEIGHT ** codes_of(self.protocol.game).repeated)

    @cached_property
    def secrets(self) -> Indices:
        return weighted_draw(self.weights, -(-self.pairs // self.guesses_each), [self.seed])

    @cached_property
    def keys(self) -> Numbers:
        """The keys of every guess, a row for each. A digit's key is the digit."""
        game = self.protocol.game
        digits = np.array(list(map(int, game.digits)))[codes_of(game).colours]
        plan = self.protocol.guess_plan
        return np.stack(
            [digits[-key - 1] if key < 0 else np.full(game.size, key) for key in plan], 1
        )

    @cached_property
    def right(self) -> Numbers:
        """For each answer, the two numbers that may show it (most often the same one)."""
        codes = codes_of(self.protocol.game)
        table = np.zeros((2, max(codes.answers) + 1), np.int64)
        for key in codes.answers:
            values = self.protocol.right(codes.answer(key), turn=1)
            table[:, key] = [from_signed(int(value * 10), 6) for value in (values[0], values[-1])]
        return table

    def check(self, number: int) -> Tally:
        """Play the guesses of this job's nth secret."""
        protocol, codes = self.protocol, codes_of(self.protocol.game)
        index = int(self.secrets[number])
        secret, scores, guesses = codes.text(index), codes.scores(index), codes.all
        count = min(self.guesses_each, self.pairs - number * self.guesses_each)
        if count < len(guesses):  # make rare answers, wins among them, as likely as common ones
            weights = self.weights / np.bincount(scores, self.weights)[scores]
            guesses = weighted_draw(weights, count, [self.seed, number])
        for guess in guesses[number % 7 :: count // 4 + 1]:
            if codes.answer(scores[guess]) != score(secret, codes.text(guess)):
                raise AssertionError(
                    f"the reference engines differ on {secret} {codes.text(guess)}"
                )

        calc = protocol.calculator()
        start = shown(calc, protocol.keys(protocol.secret_keys, secret))
        if not protocol.accepted(start):
            failure = [secret, codes.text(guesses[0])]
            return Tally(secrets=1, pairs=1, mismatches=1, hangs=start == HANG, failure=failure)
        actual, steps = answers(self.engine, calc.state, self.keys[guesses], protocol.max_steps)
        guesses = guesses[: len(actual)]
        wrong = guesses[(self.right.take(scores[guesses], 1) != actual).all(0)]
        return Tally(
            secrets=1,
            pairs=len(guesses),
            mismatches=len(wrong),
            hangs=int(steps[-1] > protocol.max_steps),
            repeats=int(np.count_nonzero(codes.repeated[guesses] | codes.repeated[index])),
            steps=int(steps.sum()),
            most_steps=int(steps.max()),
            failure=[secret, codes.text(wrong[0])] if len(wrong) else [],
        )
