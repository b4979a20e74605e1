"""Whole games on the plain machine, and mismatches with their evidence."""

import itertools
import random
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from ..logika.codes import codes_of
from ..logika.rules import Game, score
from ..machine.display import ERROR
from .protocol import Protocol, shown

Round = tuple[str, list[str]]  # a secret and the guesses at it


class Mismatch(NamedTuple):
    secret: str
    guess: str
    expected: str
    actual: str
    keys: str  # from switching on


def text_of(value: Decimal | str) -> str:
    return value if isinstance(value, str) else format(value.normalize(), "f")


def check(protocol: Protocol, rounds: list[Round]) -> Mismatch | None:
    """Play the rounds in turn on one calculator."""
    calc, pressed = protocol.calculator(), []
    for secret, guesses in rounds:
        pressed.append(protocol.keys(protocol.secret_keys, secret))
        actual = shown(calc, pressed[-1])
        if not protocol.accepted(actual):
            return Mismatch(secret, "(none yet)", "0", text_of(actual), "  ".join(pressed))
        turn = 0
        for guess in guesses:
            right: list[Decimal] | list[str] = [ERROR.strip()]
            if not protocol.game.fault(guess):
                turn += 1
                right = protocol.right(score(secret, guess), turn)
            pressed.append(protocol.keys(protocol.guess_keys, guess))
            actual = shown(calc, pressed[-1])
            if actual not in right:
                return Mismatch(
                    secret, guess, text_of(right[0]), text_of(actual), "  ".join(pressed)
                )
    return None


def check_seeded(protocol: Protocol, seed: int) -> Mismatch | None:
    """The calculator chooses the secret, so we ask only that one code fits every answer."""
    codes, calc, pressed = codes_of(protocol.game), protocol.calculator(), [f"{seed} GTO random RS"]
    secret, chance = f"from seed {seed}", random.Random(seed)
    if not protocol.accepted(actual := shown(calc, pressed[0])):
        return Mismatch(secret, "(none yet)", "0", text_of(actual), pressed[0])
    possible = codes.all
    while len(possible):
        guess, turn = chance.choice(possible.tolist()), len(pressed)
        pressed.append(protocol.keys(protocol.guess_keys, codes.text(guess)))
        actual, scores = shown(calc, pressed[-1]), codes.scores(guess)[possible]
        right = {protocol.right(codes.answer(key), turn)[0]: key for key in set(scores.tolist())}
        if isinstance(actual, str) or actual not in right:
            expected = " or ".join(map(text_of, sorted(right)))
            return Mismatch(
                secret, codes.text(guess), expected, text_of(actual), "  ".join(pressed)
            )
        possible = possible[(scores == right[actual]) & (possible != guess)]
    return None


def invalid_guesses(game: Game, code: str) -> list[str]:
    """Every way to spoil a code that the calculator can tell from a code."""
    spoilt = [f"-{code}", f"{code}.5", f"1{code}", "0", "1e50"]
    for place in range(game.pegs):
        spoilt += [code[:place] + digit + code[place + 1 :] for digit in "0123456789"]
    if "0" not in game.digits:  # or 123 would be 0123
        spoilt.append(code[1:])
    return [guess for guess in spoilt if game.fault(guess)]


def whole_games(protocol: Protocol, seed: int, count: int) -> Iterator[list[Round]]:
    """Sittings of three games: one given up and two won, the first sitting with a long one."""
    game, chance = protocol.game, random.Random(seed)
    for sitting in range(count):
        rounds = []
        for number in chance.sample(range(3), 3):
            secret = game.draw(chance)
            length = 120 if sitting == number == 0 else chance.randrange(8)
            guesses = [game.draw(chance) for _ in range(length)]
            if protocol.refuses:
                invalid = invalid_guesses(game, chance.choice([secret, game.draw(chance)]))
                guesses += invalid if sitting == 0 else chance.sample(invalid, 2)
            chance.shuffle(guesses)
            guesses = [guess for guess in guesses if guess != secret]
            rounds.append((secret, guesses if number == 2 else [*guesses, secret]))
        yield rounds


def simplest(protocol: Protocol, secret: str, guess: str) -> Mismatch | None:
    """The lowest failing pair in two colours; or this one, lowered for as long as it fails."""
    game = protocol.game

    def first_failure(pairs: Iterable[str]) -> tuple[str, Mismatch] | None:
        for pair in pairs:
            secret, guess = pair[: game.pegs], pair[game.pegs :]
            valid = not game.fault(secret) and not game.fault(guess)
            if valid and (mismatch := check(protocol, [(secret, [guess])])):
                return pair, mismatch
        return None

    two_colours = map("".join, itertools.product(game.digits[:2], repeat=2 * game.pegs))
    if not (found := first_failure([secret + guess])):
        return None
    found = first_failure(two_colours) or found
    while lower := first_failure(lowered(found[0], game.digits)):
        found = lower
    return found[1]


def lowered(pair: str, digits: str) -> list[str]:
    """With one peg, or all the pegs of one colour, changed to a lower digit."""
    changes = [(at, digit) for at, old in enumerate(pair) for digit in digits if digit < old]
    pegs = {pair[:at] + digit + pair[at + 1 :] for at, digit in changes}
    return sorted(pegs | {pair.replace(pair[at], digit) for at, digit in changes})
