"""Whole games on a codemaker program, played key by key on a plain calculator.

Unlike pairs in bulk, these test what one guess or one game leaves behind for the next. A failing
pair is replayed and shrunk here too, since that gives the keys which reproduce it.
"""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ..calculator import NO_STOP, Calculator
from ..comparing.shrinking import shrink
from ..games.protocol import GameProtocol, format_display_value, press_and_read
from ..language import tr
from ..logika.codes import codes_of
from ..logika.rules import Answer, Game, score
from ..machine.display import ERROR_DISPLAY

SEEDS = range(2, 10_000)  # from which a program is asked to draw its secret

# A series is several games in a row on one calculator.
GAMES_IN_SERIES = 3
WINS_IN_SERIES = 2  # the other game is given up
LONG_GAME_GUESSES = 120
MAX_SHORT_GAME_GUESSES = 7
INVALID_GUESSES_IN_GAME = 2  # except in the first series, which tries them all


class GameScript(NamedTuple):
    """One game to play."""

    secret: str  # or a seed, if the program draws its own secret
    guesses: list[str]  # some may be invalid; one that equals the secret is left out
    wins: bool = False  # after those, the secret is guessed


class Mismatch(NamedTuple):
    """A wrong answer of a game program, as texts for the report."""

    secret: str
    guess: str
    expected: str
    actual: str
    keys: str  # all that were pressed since switching on
    seed: int = 0  # of the random key


class SeededGameResult(NamedTuple):
    """The outcome of a game against a secret that the program drew. Only one field is set."""

    secret: str = ""  # if the game was won
    mismatch: Mismatch | None = None  # if the program showed something wrong


@dataclass
class RecordedPlay:
    """A calculator with a game program, and the lines of keys pressed on it so far."""

    protocol: GameProtocol
    calc: Calculator
    seed: int = 0  # of the random key
    lines: list[str] = field(default_factory=list)

    @classmethod
    def start(cls, protocol: GameProtocol, secret: str) -> "RecordedPlay":
        """Return a RecordedPlay on a freshly loaded calculator, with no keys pressed yet.

        If the program draws its own secret, `secret` is a seed, and seeds the random key too.
        """
        seed = int(secret) if protocol.secret_from else 0
        return cls(protocol, protocol.new_calculator(secret), seed)

    def press(self, line: str) -> Decimal | str:
        """Record and press a line of keys; return the number shown, or else a text or NO_STOP."""
        self.lines.append(line)
        return press_and_read(self.calc, line)

    def press_guess(self, guess: str) -> Decimal | str:
        """Record and press the keys of a guess; return what the calculator then shows."""
        return self.press(self.protocol.fill_keys(self.protocol.guess_keys, guess))

    def mismatch(self, secret: str, guess: str, expected: str, actual: Decimal | str) -> Mismatch:
        """Return a Mismatch with these details, and with all the keys pressed so far."""
        keys = "  ".join(self.lines)
        return Mismatch(secret, guess, expected, format_display_value(actual), keys, self.seed)


def play_series(protocol: GameProtocol, scripts: list[GameScript]) -> list[Mismatch]:
    """Play the games in a row on one calculator, and return a mismatch for each that fails.

    After a mismatch, the games go on with a fresh calculator.
    """
    mismatches = []
    play = None
    for script in scripts:
        if play is None:
            play = RecordedPlay.start(protocol, script.secret)
        if mismatch := play_game(play, script):
            mismatches.append(mismatch)
            play = None
    return mismatches


def play_game(play: RecordedPlay, script: GameScript) -> Mismatch | None:
    """Key in the script's secret and its guesses; return the first mismatch, or None.

    It is a mismatch too if the program does not accept the secret, or draws an invalid one. A guess
    that equals the secret is left out, and the secret is guessed last if the script `wins`.
    """
    protocol = play.protocol
    actual = play.press(protocol.fill_keys(protocol.secret_keys, script.secret))
    secret = protocol.secret_held(play.calc, script.secret)
    if not protocol.has_accepted_secret(actual):
        expected = "0" if protocol.is_standard else tr("a stop")
        return play.mismatch(secret, tr("(none yet)"), expected, actual)
    if protocol.game.fault(secret):
        return play.mismatch(secret, tr("(none yet)"), tr("a valid secret"), secret)
    guesses = [guess for guess in script.guesses if guess != secret]
    if script.wins:
        guesses.append(secret)
    return play_guesses(play, secret, guesses)


def play_guesses(play: RecordedPlay, secret: str, guesses: list[str]) -> Mismatch | None:
    """Key in the guesses in turn; return a mismatch for the first wrong answer, or None.

    An invalid guess must show ЕГГОГ, and must not count as a turn.
    """
    turn = 0
    for guess in guesses:
        expected: Decimal | str | None  # None if any stop will do
        if play.protocol.game.fault(guess):
            expected = ERROR_DISPLAY.strip()
        else:
            turn += 1
            expected = play.protocol.expected_display(score(secret, guess), turn)
        actual = play.press_guess(guess)
        if expected is None:
            if actual == NO_STOP:
                return play.mismatch(secret, guess, tr("a stop"), actual)
        elif actual != expected:
            return play.mismatch(secret, guess, format_display_value(expected), actual)
    return None


def play_seeded_game(protocol: GameProtocol, seed: int) -> SeededGameResult:
    """Have the program draw a secret from `seed`, and guess until a win or a wrong display.

    The secret is unknown, so an answer is wrong only if no code fits it and all the earlier ones.
    Each guess is a random one of the codes that still fit, and the winning guess is the secret.
    """
    codes = codes_of(protocol.game)
    play = RecordedPlay(protocol, protocol.new_calculator())
    secret_text = tr("from seed {seed}", seed=seed)
    rng = random.Random(seed)
    display = play.press(protocol.seed_keys(seed))
    if not protocol.has_accepted_secret(display):
        mismatch = play.mismatch(secret_text, guess=tr("(none yet)"), expected="0", actual=display)
        return SeededGameResult(mismatch=mismatch)

    candidates = codes.all  # the indexes of the codes that fit every answer so far
    turn = 0
    while True:
        turn += 1
        guess_index = int(candidates[rng.randrange(len(candidates))])
        guess = codes.text(guess_index)
        display = play.press_guess(guess)
        encoded_answers = codes.scores(guess_index)[candidates]  # one for each candidate
        possible_answers = list(map(codes.decode_answer, set(encoded_answers.tolist())))
        answer = identify_answer(protocol, display, possible_answers, turn)
        if answer is None:
            expected = list_displays(protocol, possible_answers, turn)
            return SeededGameResult(mismatch=play.mismatch(secret_text, guess, expected, display))
        if answer == protocol.game.win:
            return SeededGameResult(secret=guess)
        candidates = candidates[encoded_answers == codes.encode_answer(answer)]


def identify_answer(
    protocol: GameProtocol, display: Decimal | str, possible_answers: list[Answer], turn: int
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


def invalid_guesses(game: Game, code: str) -> list[str]:
    """Return invalid guesses made from `code`, in every way that a program could notice.

    They are negative, fractional, too long or too short, or have one digit that is not allowed.
    """
    variants = [f"-{code}", f"{code}.5", f"1{code}", "0", "1e50"]
    for place in range(game.pegs):
        variants += [code[:place] + digit + code[place + 1 :] for digit in "0123456789"]
    if "0" not in game.digits:  # otherwise the calculator could not tell 123 from 0123
        variants.append(code[1:])
    return [guess for guess in variants if game.fault(guess)]


def random_series(protocol: GameProtocol, seed: int, count: int) -> Iterator[list[GameScript]]:
    """Yield `count` series of three random games: two won and one given up, in random order.

    The first series has one very long game, and tries every kind of invalid guess.
    """
    game = protocol.game
    rng = random.Random(seed)
    for series_index in range(count):
        is_first_series = series_index == 0
        scripts = []
        for game_index in rng.sample(range(GAMES_IN_SERIES), GAMES_IN_SERIES):
            secret = str(rng.choice(SEEDS)) if protocol.secret_from else game.draw(rng)
            is_long = is_first_series and game_index == 0
            length = LONG_GAME_GUESSES if is_long else rng.randint(0, MAX_SHORT_GAME_GUESSES)
            guesses = [game.draw(rng) for _ in range(length)]
            if protocol.refuses_invalid_guesses:
                guesses += random_invalid_guesses(game, secret, rng, take_all=is_first_series)
            rng.shuffle(guesses)
            scripts.append(GameScript(secret, guesses, wins=game_index < WINS_IN_SERIES))
        yield scripts


def random_invalid_guesses(
    game: Game, secret: str, rng: random.Random, take_all: bool
) -> list[str]:
    """Return all, or a random two, of the invalid guesses made from the secret or a random code."""
    code = rng.choice([secret, game.draw(rng)])
    guesses = invalid_guesses(game, code)
    return guesses if take_all else rng.sample(guesses, INVALID_GUESSES_IN_GAME)


def play_pair(protocol: GameProtocol, secret: str, guess: str) -> Mismatch | None:
    """Play one guess against one secret on a fresh calculator; return the mismatch, or None.

    If the guess may be the secret, the winning guess is played in a second game.
    """
    mismatch = play_game(RecordedPlay.start(protocol, secret), GameScript(secret, [guess]))
    # A script leaves out a guess that equals the secret, so a win needs a game of its own.
    draws_own_secret = bool(protocol.secret_from)  # `secret` is then only its seed
    may_be_win = secret == guess or draws_own_secret
    if mismatch is None and may_be_win:
        return play_game(RecordedPlay.start(protocol, secret), GameScript(secret, [], wins=True))
    return mismatch


def shrink_failing_pair(protocol: GameProtocol, secret: str, guess: str) -> Mismatch | None:
    """Return the mismatch of the simplest failing pair found from this one; None if it passes.

    The pairs in the two lowest colours are tried first. Then digits are lowered for as long as the
    pair still fails. Here a pair is one string: the secret followed by the guess. If the program
    draws its own secret, the pair is only replayed.
    """
    if protocol.secret_from:  # the program draws the secret, so a simpler one cannot be chosen
        return play_pair(protocol, secret, guess)
    game = protocol.game
    original_pair = secret + guess

    def find_mismatch(pair: str) -> Mismatch | None:
        """Play a joined secret and guess; return the mismatch, or None if right or invalid."""
        pair_secret, pair_guess = pair[: game.pegs], pair[game.pegs :]
        if game.fault(pair_secret) or game.fault(pair_guess):
            return None
        return play_pair(protocol, pair_secret, pair_guess)

    def simpler_pairs(pair: str) -> list[str]:
        """Return the copies of `pair` that have a digit or a whole colour lowered.

        For the original pair, they follow every lower pair that uses only the two lowest colours.
        """
        lowered = with_lowered_digits(pair, game.digits)
        if pair != original_pair:
            return lowered
        two_colour_pairs = map("".join, itertools.product(game.digits[:2], repeat=len(pair)))
        return [other for other in two_colour_pairs if other < pair] + lowered

    mismatch = find_mismatch(original_pair)
    if mismatch is None:
        return None
    return shrink(original_pair, mismatch, simpler_pairs, find_mismatch)


def with_lowered_digits(pair: str, digits: str) -> list[str]:
    """Return, sorted, each copy of `pair` with one peg, or all pegs of one colour, made lower."""
    variants = set()
    for place, old_digit in enumerate(pair):
        for digit in digits:
            if digit < old_digit:
                variants.add(pair[:place] + digit + pair[place + 1 :])
                variants.add(pair.replace(old_digit, digit))
    return sorted(variants)
