"""Whole games on the plain machine, and mismatches with their evidence."""

import itertools
import random
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from ..calculator import NO_STOP, Calculator
from ..comparing.shrinking import shrunk
from ..games.protocol import GameProtocol, shown, shown_text
from ..language import tr
from ..logika.codes import codes_of
from ..logika.rules import Game, score
from ..machine.display import ERROR

SEEDS = range(2, 10_000)


class Script(NamedTuple):
    """One game to play."""

    secret: str  # or a seed, if the program draws its own
    guesses: list[str]
    wins: bool = False  # it ends by guessing the secret


class Mismatch(NamedTuple):
    secret: str
    guess: str
    expected: str
    actual: str
    keys: str  # from switching on
    seed: int = 0  # of the random key


def check(protocol: GameProtocol, scripts: list[Script]) -> list[Mismatch]:
    """Play the games in turn on one calculator, and after a mismatch on a fresh one."""
    calc = protocol.calculator(scripts[0].secret)
    pressed: list[str] = []
    seed = int(scripts[0].secret) if protocol.secret_from else 0
    for number, script in enumerate(scripts, 1):
        if fault := first_fault(protocol, calc, script, pressed):
            later = check(protocol, scripts[number:]) if number < len(scripts) else []
            return [Mismatch(*fault, "  ".join(pressed), seed), *later]
    return []


def first_fault(
    protocol: GameProtocol, calc: Calculator, script: Script, pressed: list[str]
) -> tuple[str, str, str, str] | None:
    """The secret, the guess, and the expected and actual answers, where they first differ."""
    pressed.append(protocol.keys(protocol.secret_keys, script.secret))
    actual = shown(calc, pressed[-1])
    secret, turn = protocol.hidden(calc, script.secret), 0
    if not protocol.accepted(actual):
        return (
            secret,
            tr("(none yet)"),
            "0" if protocol.standard else tr("a stop"),
            shown_text(actual),
        )
    if protocol.game.fault(secret):
        return secret, tr("(none yet)"), tr("a valid secret"), secret
    guesses = [guess for guess in script.guesses if guess != secret]
    for guess in [*guesses, secret] if script.wins else guesses:
        right: Decimal | str | None = ERROR.strip()
        if not protocol.game.fault(guess):
            turn += 1
            right = protocol.right(score(secret, guess), turn)
        pressed.append(protocol.keys(protocol.guess_keys, guess))
        actual = shown(calc, pressed[-1])
        if actual == NO_STOP or (right is not None and actual != right):
            return (
                secret,
                guess,
                tr("a stop") if right is None else shown_text(right),
                shown_text(actual),
            )
    return None


def check_seeded(protocol: GameProtocol, seed: int) -> Mismatch | str:
    """The calculator chooses the secret, so we ask only that one code fits every answer: this."""
    codes, calc = codes_of(protocol.game), protocol.calculator()
    pressed = [protocol.seed_keys(seed)]
    secret, chance = tr("from seed {seed}", seed=seed), random.Random(seed)
    if not protocol.accepted(actual := shown(calc, pressed[0])):
        return Mismatch(secret, tr("(none yet)"), "0", shown_text(actual), pressed[0])
    possible = codes.all
    while len(possible):
        guess, turn = int(possible[chance.randrange(len(possible))]), len(pressed)
        pressed.append(protocol.keys(protocol.guess_keys, codes.text(guess)))
        actual, scores = shown(calc, pressed[-1]), codes.scores(guess)[possible]
        right = {protocol.right(codes.answer(key), turn): key for key in set(scores.tolist())}
        key = None if isinstance(actual, str) else right.get(actual)
        if key is None and (None not in right or actual == NO_STOP):
            numbers = sorted(number for number in right if number is not None)
            expected, keys = ", ".join(map(shown_text, numbers)), "  ".join(pressed)
            return Mismatch(secret, codes.text(guess), expected, shown_text(actual), keys)
        possible = possible[(scores == key) & (possible != guess)]
    return codes.text(guess)


def invalid_guesses(game: Game, code: str) -> list[str]:
    """Every way to spoil a code that the calculator can tell from a code."""
    spoilt = [f"-{code}", f"{code}.5", f"1{code}", "0", "1e50"]
    for place in range(game.pegs):
        spoilt += [code[:place] + digit + code[place + 1 :] for digit in "0123456789"]
    if "0" not in game.digits:  # or 123 would be 0123
        spoilt.append(code[1:])
    return [guess for guess in spoilt if game.fault(guess)]


def whole_games(protocol: GameProtocol, seed: int, count: int) -> Iterator[list[Script]]:
    """Sittings of three games: one given up and two won, the first sitting with a long one."""
    game, chance = protocol.game, random.Random(seed)
    for sitting in range(count):
        scripts = []
        for number in chance.sample(range(3), 3):
            secret = str(chance.choice(SEEDS)) if protocol.secret_from else game.draw(chance)
            length = 120 if sitting == number == 0 else chance.randrange(8)
            guesses = [game.draw(chance) for _ in range(length)]
            if protocol.refuses:
                invalid = invalid_guesses(game, chance.choice([secret, game.draw(chance)]))
                guesses += invalid if sitting == 0 else chance.sample(invalid, 2)
            chance.shuffle(guesses)
            scripts.append(Script(secret, guesses, wins=number < 2))
        yield scripts


def check_pair(protocol: GameProtocol, secret: str, guess: str) -> Mismatch | None:
    found = check(protocol, [Script(secret, [guess])])
    if not found and (secret == guess or protocol.secret_from):
        found = check(protocol, [Script(secret, [], wins=True)])
    return found[0] if found else None


def simplest(protocol: GameProtocol, secret: str, guess: str) -> Mismatch | None:
    """The lowest failing pair in two colours; or this one, lowered for as long as it fails."""
    game = protocol.game
    if protocol.secret_from:  # we cannot choose a simpler secret
        return check_pair(protocol, secret, guess)

    def fails(pair: str) -> Mismatch | None:
        secret, guess = pair[: game.pegs], pair[game.pegs :]
        is_valid = not game.fault(secret) and not game.fault(guess)
        return check_pair(protocol, secret, guess) if is_valid else None

    def simpler(pair: str) -> list[str]:
        two_colours = map("".join, itertools.product(game.digits[:2], repeat=2 * game.pegs))
        first = [each for each in two_colours if each < pair] if pair == secret + guess else []
        return first + lowered(pair, game.digits)

    failure = fails(secret + guess)
    return shrunk(secret + guess, failure, simpler, fails) if failure else None


def lowered(pair: str, digits: str) -> list[str]:
    """With one peg, or all the pegs of one colour, changed to a lower digit."""
    changes = [(at, digit) for at, old in enumerate(pair) for digit in digits if digit < old]
    pegs = {pair[:at] + digit + pair[at + 1 :] for at, digit in changes}
    return sorted(pegs | {pair.replace(pair[at], digit) for at, digit in changes})
