"""Which pairs of secret and guess a codemaker plays, and playing those of one secret in bulk.

The secret is keyed in once, and each guess is keyed into a copy of that calculator. In arrays, a
code is its index among the game's codes, and an answer is encoded as one number (logika/codes.py).
"""

import math
import random
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..asm.numbers import from_decimal
from ..batch import rows
from ..batch.engines import Engine, KeyRows, Numbers
from ..calculator import NO_STOP, Calculator
from ..games.protocol import DigitSlot, GameProtocol, press_and_read
from ..logika.codes import Indices, codes_of
from ..logika.rules import score
from ..workbench.profiler import Profiler, device_seconds
from .playing import SEEDS

EncodedAnswers = NDArray[np.uint8]  # to guesses at one secret

ANY_DISPLAY = -1  # in place of an expected number; no machine number has this value
X_REGISTER = 0  # its index among the registers that the engine can read

# A sample's shape.
MAX_SECRETS = 2_000  # unless each gets every guess: a secret costs as much as 1,000 guesses
GUESSES_ROOT_DIVISOR = 5  # a secret gets at least the square root of the pairs, over this
REPEAT_WEIGHT = 2.0  # a code is this much likelier for each repeated peg
SEEDS_PER_SECRET = 4  # the most seeds tried for each distinct secret wanted

TIMED_GUESSES = 100
# At each secret, up to this many answers are checked against the plain rules.
SPOT_CHECKS = 4
SPOT_CHECK_OFFSETS = 7  # the first guess that is checked changes from secret to secret


@dataclass
class Tally:
    """The counts from the pairs played so far. Its fields are saved in progress files."""

    secrets: int = 0
    pairs: int = 0
    mismatches: int = 0
    hangs: int = 0
    repeats: int = 0  # pairs with a repeated colour on either side
    steps: int = 0
    most_steps: int = 0  # for one guess
    failure: list[str] = field(default_factory=list)  # the lowest [secret, guess] that failed

    def __add__(self, other: "Tally") -> "Tally":
        """Return the summed counts, with the larger `most_steps` and the lower failing pair."""
        failures = [failure for failure in (self.failure, other.failure) if failure]
        return Tally(
            secrets=self.secrets + other.secrets,
            pairs=self.pairs + other.pairs,
            mismatches=self.mismatches + other.mismatches,
            hangs=self.hangs + other.hangs,
            repeats=self.repeats + other.repeats,
            steps=self.steps + other.steps,
            most_steps=max(self.most_steps, other.most_steps),
            failure=min(failures, default=[]),
        )


def weighted_sample(weights: NDArray[np.float32], count: int, seed: list[int]) -> Indices:
    """Return `count` distinct indexes in ascending order, drawn in proportion to their weights.

    Each index gets an exponentially distributed draw, divided by its weight; the lowest draws win.
    """
    rng = np.random.default_rng(seed)
    draws = rng.standard_exponential(len(weights), np.float32) / weights
    lowest = np.argpartition(draws, count - 1)[:count]
    return np.sort(lowest)


def choose_spot_checks(guesses: Indices, secret_index: int) -> Indices:
    """Return up to SPOT_CHECKS evenly spaced guesses, from a start that varies with the secret."""
    start = secret_index % SPOT_CHECK_OFFSETS
    stride = len(guesses) // SPOT_CHECKS + 1
    return guesses[start::stride]


def divide_rounding_up(dividend: int, divisor: int) -> int:
    return (dividend + divisor - 1) // divisor


def key_in_secret(
    protocol: GameProtocol, secret: str, profiler: Profiler | None = None
) -> tuple[Calculator, Decimal | str]:
    """Key a secret or a seed into a fresh calculator; return the calculator and what it shows."""
    calc = protocol.new_calculator(secret)
    if profiler:
        calc.observers.append(profiler)
    display = press_and_read(calc, protocol.fill_keys(protocol.secret_keys, secret))
    return calc, display


@dataclass(frozen=True)
class PairsJob:
    """The distinct pairs of secret and guess to play on a codemaker, grouped by secret.

    The same seed gives the same pairs. Each secret can be played by itself, in any process.
    """

    protocol: GameProtocol
    pairs: int  # how many
    seed: int
    engine: Engine

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle only the four fields, so that the job goes to a worker without its caches."""
        return PairsJob, (self.protocol, self.pairs, self.seed, self.engine)

    @property
    def guesses_per_secret(self) -> int:
        """How many guesses each secret gets; the last secret may get fewer.

        It grows as the square root of the pairs, or faster if the secrets would be too many.
        """
        code_count = self.protocol.game.size
        preferred = math.isqrt(self.pairs) // GUESSES_ROOT_DIVISOR
        needed = divide_rounding_up(self.pairs, min(code_count, MAX_SECRETS))
        return min(max(preferred, needed, 1), code_count)

    @cached_property
    def code_weights(self) -> NDArray[np.float32]:
        """Each code's weight in a sample: REPEAT_WEIGHT to the power of its repeated pegs."""
        repeated_pegs = codes_of(self.protocol.game).repeat_counts
        return np.asarray(REPEAT_WEIGHT**repeated_pegs, np.float32)

    @cached_property
    def secrets(self) -> list[str]:
        """What is keyed in for each secret: a sampled code, or a seed if the program draws it."""
        count = divide_rounding_up(self.pairs, self.guesses_per_secret)
        if self.protocol.secret_from:
            return self.find_seeds_of_distinct_secrets(count)
        codes = codes_of(self.protocol.game)
        indexes = weighted_sample(self.code_weights, count, seed=[self.seed])
        return [codes.text(index) for index in indexes.tolist()]

    def find_seeds_of_distinct_secrets(self, count: int) -> list[str]:
        """Run the program on random seeds, and return up to `count` that give different secrets.

        The search ends at the first seed on which the program hangs.
        """
        protocol = self.protocol
        attempts = min(SEEDS_PER_SECRET * count, len(SEEDS))
        seed_by_secret: dict[str, str] = {}
        for seed in map(str, random.Random(self.seed).sample(SEEDS, attempts)):
            calc, display = key_in_secret(protocol, seed)
            seed_by_secret.setdefault(protocol.secret_held(calc, seed), seed)
            if len(seed_by_secret) == count or display == NO_STOP:
                break
        return list(seed_by_secret.values())

    @cached_property
    def guess_key_rows(self) -> KeyRows:
        """The key numbers that enter each code of the game as a guess: a row for each code."""
        game = self.protocol.game
        key_of_colour = np.array([int(digit) for digit in game.digits])  # a digit is its own key
        keys_by_place = key_of_colour[codes_of(game).colours]
        columns = []
        for key in self.protocol.compiled_guess_keys:
            if isinstance(key, DigitSlot):
                columns.append(keys_by_place[key.place])
            else:
                columns.append(np.full(game.size, key))
        return np.stack(columns, axis=1).astype(np.uint8)

    @cached_property
    def display_by_answer(self) -> Numbers:
        """For each encoded answer, the machine number that shows it at turn 1, or ANY_DISPLAY."""
        codes = codes_of(self.protocol.game)
        table = np.zeros(max(codes.encoded_answers) + 1, np.int64)
        for encoded_answer in codes.encoded_answers:
            number = self.protocol.expected_display(codes.decode_answer(encoded_answer), turn=1)
            table[encoded_answer] = ANY_DISPLAY if number is None else from_decimal(number)
        return table

    def choose_guesses(self, secret_index: int, true_answers: EncodedAnswers) -> Indices:
        """Return the guesses to play against the job's nth secret: all the codes, or a sample.

        `true_answers` has the answer that each code earns against that secret. A sample is weighted
        so that rare answers, wins among them, are as likely as common ones.
        """
        pairs_left = self.pairs - secret_index * self.guesses_per_secret
        count = min(self.guesses_per_secret, pairs_left)
        if count == self.protocol.game.size:
            return codes_of(self.protocol.game).all
        total_weight_by_answer = np.bincount(true_answers, self.code_weights).astype(np.float32)
        weights = self.code_weights / total_weight_by_answer.take(true_answers)
        return weighted_sample(weights, count, seed=[self.seed, secret_index])

    def seconds_on_device(self) -> float:
        """Play a few random guesses, and return the mean time of one on the real device.

        The time to key a guess in is left out. A guess that hangs ends the sample.
        """
        protocol = self.protocol
        rng = random.Random(self.seed)
        profiler = Profiler()
        guess_count = 0
        for secret in rng.choices(self.secrets, k=TIMED_GUESSES):
            calc, _ = key_in_secret(protocol, secret)
            calc.observers.append(profiler)
            display = press_and_read(
                calc, protocol.fill_keys(protocol.guess_keys, protocol.game.draw(rng))
            )
            guess_count += 1
            if display == NO_STOP:
                break
        seconds = device_seconds(profiler.paths, protocol.program.code, protocol.program.model)
        return seconds / guess_count

    def play_and_trace(self, secret_index: int, is_traced: bool) -> tuple[Tally, Counter[int]]:
        """Play the job's nth secret; return its tally, and its paths if it `is_traced`."""
        profiler = Profiler()
        tally = self.play_secret(secret_index, profiler if is_traced else None)
        return tally, profiler.paths

    def play_secret(self, secret_index: int, profiler: Profiler | None = None) -> Tally:
        """Play the guesses of the job's nth secret in bulk, and return their tally.

        If the program refuses the secret, or draws an invalid one, that is one failed pair. A
        `profiler` gains the paths that were run.
        """
        protocol = self.protocol
        codes = codes_of(protocol.game)
        secret_or_seed = self.secrets[secret_index]
        calc, display = key_in_secret(protocol, secret_or_seed, profiler)
        secret = protocol.secret_held(calc, secret_or_seed)
        if not protocol.has_accepted_secret(display) or protocol.game.fault(secret):
            hangs = 1 if display == NO_STOP else 0
            failure = [secret_or_seed, codes.text(0)]  # any guess will do
            return Tally(secrets=1, pairs=1, mismatches=1, hangs=hangs, failure=failure)

        code_index = codes.index(secret)
        true_answers = codes.scores(code_index)
        guesses = self.choose_guesses(secret_index, true_answers)
        self.spot_check_answers(secret, choose_spot_checks(guesses, secret_index), true_answers)

        keys = self.guess_key_rows.take(guesses, axis=0)
        paths = profiler.paths if profiler else None
        results = self.engine.press(calc.state, keys, protocol.max_steps, [X_REGISTER], paths)
        guesses = guesses[: len(results)]  # the engine gives up after the first hang
        wrong_guesses = guesses[self.is_wrong(results, true_answers.take(guesses))]
        # Nonzero for each pair in which the guess or the secret repeats a colour.
        has_repeats = codes.repeat_counts.take(guesses) | codes.repeat_counts[code_index]
        steps = results[:, rows.STEPS]
        return Tally(
            secrets=1,
            pairs=len(guesses),
            mismatches=len(wrong_guesses),
            hangs=1 if results[-1, rows.OUTCOME] == rows.ENDLESS else 0,
            repeats=int(np.count_nonzero(has_repeats)),
            steps=int(steps.sum()),
            most_steps=int(steps.max()),
            failure=[secret_or_seed, codes.text(wrong_guesses[0])] if len(wrong_guesses) else [],
        )

    def spot_check_answers(self, secret: str, guesses: Indices, answers: EncodedAnswers) -> None:
        """Raise AssertionError if the plain rules score one of `guesses` otherwise than numpy did.

        `answers` has numpy's answer for every code of the game against `secret`.
        """
        codes = codes_of(self.protocol.game)
        for index in guesses:
            guess = codes.text(index)
            if codes.decode_answer(answers[index]) != score(secret, guess):
                raise AssertionError(f"the reference engines differ on {secret} {guess}")

    def is_wrong(self, results: Numbers, true_answers: EncodedAnswers) -> NDArray[np.bool_]:
        """Return, for each row of the engine's results, whether that guess was answered wrongly.

        A hang is always wrong. So is ЕГГОГ or another number, unless the answer may show anything.
        """
        outcomes = results[:, rows.OUTCOME]
        expected = self.display_by_answer.take(true_answers)
        differs = (results[:, rows.FIRST_VALUE] != expected) | (outcomes == rows.ERROR)
        hangs = outcomes == rows.ENDLESS
        wrong: NDArray[np.bool_] = (differs & (expected != ANY_DISPLAY)) | hangs
        return wrong
