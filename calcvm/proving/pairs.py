"""Which (secret, guess) pairs to play, and the comparison for one secret."""

import math
import random
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..asm.numbers import from_decimal
from ..batch import rows
from ..batch.engines import Engine, KeyRows, Numbers
from ..calculator import NO_STOP
from ..games.protocol import GameProtocol, shown
from ..logika.codes import Indices, codes_of
from ..logika.rules import score
from ..workbench.profiler import Profiler, device_seconds
from .sittings import SEEDS

ANYTHING = -1  # in place of a number to show; no number is held so
MOST_SECRETS = 2_000  # in a sample, unless each gets every guess: a secret costs 1,000 guesses
TIMED_GUESSES = 100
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


def weighted_draw(weights: NDArray[np.float32], count: int, seed: list[int]) -> Indices:
    """`count` different indices: those whose exponential clocks ring first."""
    clocks = np.random.default_rng(seed).standard_exponential(len(weights), np.float32) / weights
    return np.sort(np.argpartition(clocks, count - 1)[:count])


@dataclass(frozen=True)
class Job:
    """`pairs` different pairs, secret by secret. The same seed gives the same pairs."""

    protocol: GameProtocol
    pairs: int
    seed: int
    engine: Engine

    def __reduce__(self) -> tuple[object, ...]:
        """It goes to a worker without its caches."""
        return Job, (self.protocol, self.pairs, self.seed, self.engine)

    @property
    def guesses_each(self) -> int:
        size = self.protocol.game.size
        enough = -(-self.pairs // min(size, MOST_SECRETS))
        return min(max(math.isqrt(self.pairs) // 5, enough, 1), size)

    @cached_property
    def weights(self) -> NDArray[np.float32]:
        return np.asarray(REPEAT_WEIGHT ** codes_of(self.protocol.game).repeated, np.float32)

    @cached_property
    def secrets(self) -> list[str]:
        """Codes, or seeds that give different codes."""
        count, codes = -(-self.pairs // self.guesses_each), codes_of(self.protocol.game)
        if not self.protocol.secret_from:
            return list(map(codes.text, weighted_draw(self.weights, count, [self.seed]).tolist()))
        seeds: dict[str, str] = {}
        for seed in map(str, random.Random(self.seed).sample(SEEDS, min(4 * count, len(SEEDS)))):
            calc = self.protocol.calculator(seed)
            start = shown(calc, self.protocol.keys(self.protocol.secret_keys, seed))
            seeds.setdefault(self.protocol.hidden(calc, seed), seed)
            if len(seeds) == count or start == NO_STOP:
                break
        return list(seeds.values())

    @cached_property
    def keys(self) -> KeyRows:
        """The keys of every guess, a row for each. A digit's key is the digit."""
        game = self.protocol.game
        digits = np.array(list(map(int, game.digits)))[codes_of(game).colours]
        plan = self.protocol.guess_plan
        columns = [digits[-key - 1] if key < 0 else np.full(game.size, key) for key in plan]
        return np.stack(columns, 1).astype(np.uint8)

    @cached_property
    def right(self) -> Numbers:
        """For each answer, the number that shows it."""
        codes = codes_of(self.protocol.game)
        table = np.zeros(max(codes.answers) + 1, np.int64)
        for key in codes.answers:
            number = self.protocol.right(codes.answer(key), turn=1)
            table[key] = ANYTHING if number is None else from_decimal(number)
        return table

    def guesses_at(self, number: int, scores: NDArray[np.uint8]) -> Indices:
        """In a sample, rare answers, wins among them, are made as likely as common ones."""
        count = min(self.guesses_each, self.pairs - number * self.guesses_each)
        if count == len(scores):
            return codes_of(self.protocol.game).all
        totals = np.bincount(scores, self.weights).astype(np.float32)
        return weighted_draw(self.weights / totals.take(scores), count, [self.seed, number])

    def seconds_on_device(self) -> float:
        """For a guess: the mean of a small sample, with the keying left out."""
        protocol, chance, profiler = self.protocol, random.Random(self.seed), Profiler()
        secrets = chance.choices(self.secrets, k=TIMED_GUESSES)
        for count, secret in enumerate(secrets, 1):
            calc = protocol.calculator(secret)
            shown(calc, protocol.keys(protocol.secret_keys, secret))
            calc.observers.append(profiler)
            guess = protocol.keys(protocol.guess_keys, protocol.game.draw(chance))
            if shown(calc, guess) == NO_STOP or count == len(secrets):
                break
        return device_seconds(profiler.paths, protocol.program.code, protocol.program.model) / count

    def check(self, number: int) -> Tally:
        """Play the guesses of this job's nth secret."""
        protocol, codes, keyed = self.protocol, codes_of(self.protocol.game), self.secrets[number]
        calc = protocol.calculator(keyed)
        start = shown(calc, protocol.keys(protocol.secret_keys, keyed))
        secret = protocol.hidden(calc, keyed)
        if not protocol.accepted(start) or protocol.game.fault(secret):
            hangs = int(start == NO_STOP)
            return Tally(1, pairs=1, mismatches=1, hangs=hangs, failure=[keyed, codes.text(0)])
        index = codes.index(secret)
        scores = codes.scores(index)
        guesses = self.guesses_at(number, scores)
        for guess in guesses[number % 7 :: len(guesses) // 4 + 1]:
            if codes.answer(scores[guess]) != score(secret, codes.text(guess)):
                raise AssertionError(
                    f"the reference engines differ on {secret} {codes.text(guess)}"
                )
        results = self.engine.press(calc.state, self.keys.take(guesses, 0), protocol.max_steps, [0])
        outcomes, steps, _, actual = results.T
        guesses = guesses[: len(results)]
        right = self.right.take(scores.take(guesses))
        differs = (right != ANYTHING) & ((right != actual) | (outcomes == rows.ERROR))
        wrong = guesses[differs | (outcomes == rows.ENDLESS)]
        return Tally(
            secrets=1,
            pairs=len(guesses),
            mismatches=len(wrong),
            hangs=int(outcomes[-1] == rows.ENDLESS),
            repeats=int(np.count_nonzero(codes.repeated.take(guesses) | codes.repeated[index])),
            steps=int(steps.sum()),
            most_steps=int(steps.max()),
            failure=[keyed, codes.text(wrong[0])] if len(wrong) else [],
        )
