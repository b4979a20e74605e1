"""Playing a game program key by key on a plain calculator, and judging each display.

A wrong display raises WrongDisplayError, with all the keys that were pressed since switching on.
"""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..asm.program import Program
from ..calculator import NO_STOP
from ..games.protocol import DisplayValue, GameProtocol, format_display_value, press_and_read
from ..language import tr
from ..logika.codes import codes_of
from ..logika.rules import Answer, score
from ..machine.display import ERROR_DISPLAY
from ..workbench.profiler import Profiler, coverage_gaps

SEEDS = range(2, 10_000)  # from which a program is asked to draw its secret


class Mismatch(NamedTuple):
    """A wrong answer of a game program, as texts for the report."""

    secret: str
    guess: str
    expected: str
    actual: str
    keys: str  # all that were pressed since switching on
    seed: int = 0  # of the random key


class WrongDisplayError(Exception):
    """A game program has shown something wrong."""

    def __init__(self, mismatch: Mismatch) -> None:
        super().__init__(mismatch)
        self.mismatch = mismatch


class Opening(NamedTuple):
    """What is keyed in to start a codemaker's game."""

    number: str  # the secret, or a seed if the program draws its own
    at_seed_label: bool = False  # the seed goes to that label, and the secret cannot be read


class Trace(Profiler):
    """What all the play on a program has reached, from which the report tells what it has not."""

    def __init__(self) -> None:
        super().__init__()
        self.random_seeds: set[int] = set()  # that the random key was given
        self.secret_seeds: set[int] = set()  # from which the program drew a secret
        # Both start at 1, since a pair is one game of one guess.
        self.most_games = 1  # in a row on one calculator
        self.most_turns = 1  # valid guesses in one game
        self.is_complete = False  # every step and branch has been reached

    def has_gaps(self, program: Program) -> bool:
        """Return whether some step or branch of the program has yet to be reached."""
        self.is_complete = self.is_complete or not coverage_gaps(program, self.paths)
        return not self.is_complete


class RecordedPlay:
    """A calculator with a game program, and the lines of keys pressed on it so far."""

    def __init__(self, protocol: GameProtocol, seed: int, trace: Trace) -> None:
        """Load the program into a fresh calculator, whose random key gets `seed`."""
        self.protocol = protocol
        self.seed = seed
        self.lines: list[str] = []
        self.games = 0  # opened so far
        self.calc = protocol.new_calculator()
        self.calc.seed(seed)
        self.trace = trace
        if trace.has_gaps(protocol.program):  # tracing slows the play, so stop when it is complete
            self.calc.observers.append(trace)
        trace.random_seeds.add(seed)

    @contextmanager
    def then_rewind(self) -> Iterator[None]:
        """Take back, at the end of the block, all the keys that were pressed in it."""
        snapshot = self.calc.snapshot()
        line_count = len(self.lines)
        games = self.games
        try:
            yield
        finally:
            self.calc.return_to(snapshot)
            del self.lines[line_count:]
            self.games = games

    def press(self, line: str) -> DisplayValue:
        """Record and press a line of keys; return the number shown, or else a text or NO_STOP."""
        self.lines.append(line)
        return press_and_read(self.calc, line)

    def press_guess(self, guess: str) -> DisplayValue:
        """Record and press the keys of a guess; return what the calculator then shows."""
        return self.press(self.protocol.fill_keys(self.protocol.guess_keys, guess))

    def error(
        self, secret: str, guess: str, expected: str, actual: DisplayValue
    ) -> WrongDisplayError:
        """Return the error for a mismatch with these details, and all the keys pressed so far."""
        keys = "  ".join(self.lines)
        shown = format_display_value(actual)
        return WrongDisplayError(Mismatch(secret, guess, expected, shown, keys, self.seed))


def random_opening(protocol: GameProtocol, rng: random.Random, at_seed_label: bool) -> Opening:
    """Return an opening with a random secret, or a random seed if the program is to draw one."""
    if at_seed_label or protocol.secret_from:
        return Opening(str(rng.choice(SEEDS)), at_seed_label)
    return Opening(protocol.game.draw(rng))


def open_game(play: RecordedPlay, opening: Opening) -> str:
    """Key in a secret or a seed, and return the secret that the program then holds.

    Raise WrongDisplayError if the program does not accept it, or draws an invalid secret. A secret
    that cannot be read is found by playing the game to its end, and taking those guesses back.
    """
    protocol = play.protocol
    play.games += 1
    play.trace.most_games = max(play.trace.most_games, play.games)
    if opening.at_seed_label or protocol.secret_from:
        play.trace.secret_seeds.add(int(opening.number))
    if opening.at_seed_label:
        display = play.press(protocol.seed_keys(opening.number))
        secret = tr("from seed {seed}", seed=opening.number)
    else:
        display = play.press(protocol.fill_keys(protocol.secret_keys, opening.number))
        secret = protocol.secret_held(play.calc, opening.number)
    if not protocol.has_accepted_secret(display):
        expected = "0" if protocol.is_standard else tr("a stop")
        raise play.error(secret, tr("(none yet)"), expected, display)
    if opening.at_seed_label:
        with play.then_rewind():
            return guess_until_win(play, secret, random.Random(int(opening.number)))
    if protocol.game.fault(secret):
        raise play.error(secret, tr("(none yet)"), tr("a valid secret"), secret)
    return secret


def play_guesses(play: RecordedPlay, secret: str, guesses: Iterable[str]) -> None:
    """Key in a game's guesses in turn, and raise WrongDisplayError at the first wrong answer.

    An invalid guess must show ЕГГОГ, and must not count as a turn. A win ends the game.
    """
    turn = 0
    for guess in guesses:
        expected: DisplayValue | None  # None if any stop will do
        if play.protocol.game.fault(guess):
            expected = ERROR_DISPLAY.strip()
        else:
            turn += 1
            play.trace.most_turns = max(play.trace.most_turns, turn)
            expected = play.protocol.expected_display(score(secret, guess), turn)
        actual = play.press_guess(guess)
        if expected is None:
            if actual == NO_STOP:
                raise play.error(secret, guess, tr("a stop"), actual)
        elif actual != expected:
            raise play.error(secret, guess, format_display_value(expected), actual)
        if guess == secret:
            return


def guess_until_win(play: RecordedPlay, secret_name: str, rng: random.Random) -> str:
    """Guess at an unknown secret until a win, and return the winning guess.

    Each guess is a random one of the codes that still fit. Raise WrongDisplayError if no code fits
    an answer and all the earlier ones; there the secret goes by `secret_name`.
    """
    protocol = play.protocol
    codes = codes_of(protocol.game)
    candidates = codes.all  # the indexes of the codes that fit every answer so far
    turn = 0
    while True:
        turn += 1
        guess_index = int(candidates[rng.randrange(len(candidates))])
        guess = codes.text(guess_index)
        display = play.press_guess(guess)
        encoded_answers = codes.scores(guess_index)[candidates]  # one for each candidate
        distinct_answers = np.flatnonzero(np.bincount(encoded_answers)).tolist()
        possible_answers = list(map(codes.decode_answer, distinct_answers))
        answer = identify_answer(protocol, display, possible_answers, turn)
        if answer is None:
            expected = list_displays(protocol, possible_answers, turn)
            raise play.error(secret_name, guess, expected, display)
        if answer == protocol.game.win:
            return guess
        candidates = candidates[encoded_answers == codes.encode_answer(answer)]


def identify_answer(
    protocol: GameProtocol, display: DisplayValue, possible_answers: list[Answer], turn: int
) -> Answer | None:
    """Return the one of `possible_answers` that the display stands for at this turn, or None.

    If a win is possible and may show anything, any stop that fits no other answer is that win.
    """
    answer_by_number: dict[Decimal, Answer] = {}
    win_may_show_anything = False
    for answer in possible_answers:
        number = protocol.expected_display(answer, turn)
        if number is None:  # only a win has no fixed display
            win_may_show_anything = True
        else:
            answer_by_number[number] = answer
    if not isinstance(display, str) and display in answer_by_number:
        return answer_by_number[display]
    if win_may_show_anything and display != NO_STOP:
        return protocol.game.win
    return None


def list_displays(protocol: GameProtocol, answers: list[Answer], turn: int) -> str:
    """Return the numbers that show these answers at this turn, ascending, separated by commas.

    A win that may show anything is left out.
    """
    displays = {protocol.expected_display(answer, turn) for answer in answers}
    numbers = sorted(number for number in displays if number is not None)
    return ", ".join(map(format_display_value, numbers))
