"""The proof of a codebreaker program: it is played against every secret.

The games form a tree. Secrets that have given the same answers so far share one calculator, which
is copied where their answers differ. So each position is run only once.

Those are all first games, on a calculator that has just been loaded. A sample of second games then
tests what a game leaves behind for the next.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from ..calculator import Calculator
from ..games.protocol import (
    BREAKER_KEYS,
    GameProtocol,
    answer_keys,
    format_display_value,
    press_and_read,
)
from ..language import tr
from ..logika.rules import Answer, score
from ..workbench.profiler import Profiler, device_seconds
from .playing import Mismatch, RecordedPlay, Trace, WrongDisplayError

MAX_GUESSES = 40  # a game that needs more is lost
SERIES_COUNT = 40  # of games in a row on one calculator
GAMES_IN_SERIES = 6
WIN_SHARE = 0.5  # of the games of a series; the others are given up
MAX_ANSWERS_BEFORE_GIVING_UP = 8  # about the length of a game


@dataclass
class BreakerProof:
    """The results of a codebreaker's games against all the secrets."""

    wins_by_length: Counter[int] = field(default_factory=Counter)  # by the number of guesses
    lost: int = 0
    # These three count a move once for each secret that leads to it.
    moves: int = 0
    steps: int = 0
    device_seconds: float = 0.0
    most_steps: int = 0  # in one move
    mismatch: Mismatch | None = None  # of the first game lost
    second_games: int = 0  # played after another game, on the same calculator
    trace: Trace = field(default_factory=Trace)


def verify_breaker(
    protocol: GameProtocol, on_win: Callable[[], object] = lambda: None
) -> BreakerProof:
    """Play the codebreaker against every secret, and then second games if it wins them all.

    `on_win` is called for each secret that it finds in a first game.
    """
    search = BreakerSearch(protocol, on_win)
    secrets = list(protocol.game.codes())
    search.play_out(protocol.new_calculator(), [BREAKER_KEYS], secrets, is_won=False)
    proof = search.proof
    proof.trace.random_seeds.add(0)
    if not proof.mismatch:
        try:
            for seed in range(SERIES_COUNT):
                play_series(protocol, seed, proof)
        except WrongDisplayError as error:
            proof.lost += 1
            proof.mismatch = error.mismatch
    return proof


def play_series(protocol: GameProtocol, seed: int, proof: BreakerProof) -> None:
    """Play and count games in a row on one calculator; raise WrongDisplayError if one is lost.

    Some are given up, even before the first answer. The secret of a later game is new, or is the
    secret, the first guess or the last guess of the game before.
    """
    rng = random.Random(seed)
    play = RecordedPlay(protocol, seed, proof.trace)
    old_codes: list[str] = []
    for game_number in range(GAMES_IN_SERIES):
        secret = rng.choice([protocol.game.draw(rng), *old_codes])
        is_played_out = rng.random() < WIN_SHARE
        max_answers = MAX_GUESSES if is_played_out else rng.randint(0, MAX_ANSWERS_BEFORE_GIVING_UP)
        if game_number:
            proof.second_games += 1
        guesses = play_game(play, secret, max_answers)
        old_codes = [secret, guesses[0], guesses[-1], protocol.game.draw(rng)]


def play_game(play: RecordedPlay, secret: str, max_answers: int) -> list[str]:
    """Start a game, and answer its guesses up to a win or `max_answers`; return the guesses.

    Raise WrongDisplayError if it shows no code, counts its guesses wrongly, or needs too many.
    """
    game = play.protocol.game
    guesses: list[str] = []
    display = format_display_value(play.press(BREAKER_KEYS))
    while True:
        guess = display.zfill(game.pegs)
        guesses.append(guess)
        if game.fault(guess) or len(guesses) > MAX_GUESSES:
            expected = tr("a code, and a win within {count} guesses", count=MAX_GUESSES)
            raise play.error(secret, tr("number {count}", count=len(guesses)), expected, display)
        if len(guesses) > max_answers:
            return guesses
        display = format_display_value(play.press(answer_keys(score(secret, guess))))
        if guess == secret:
            break
    expected = f"-{len(guesses)}"
    if display != expected:
        raise play.error(secret, tr("number {count}", count=len(guesses) + 1), expected, display)
    return guesses


@dataclass
class BreakerSearch:
    """A depth-first walk through a codebreaker's games, which gathers the results in `proof`."""

    protocol: GameProtocol
    on_win: Callable[[], object]
    proof: BreakerProof = field(default_factory=BreakerProof)

    def play_out(
        self, before: Calculator, lines: list[str], secrets: list[str], is_won: bool
    ) -> None:
        """Press the last of `lines` on a copy of `before`, and finish the game for each secret.

        `lines` are the opening keys and an answer to each guess so far; `secrets` are the codes
        that give those answers. If the last answer was a win (`is_won`), the program must show
        minus its number of guesses. Otherwise it must show its next guess, of at most MAX_GUESSES,
        and the search goes on for each answer to it. Wins and losses are counted in `proof`.
        """
        game = self.protocol.game
        calc, display = self.play_move(before, lines[-1], game_count=len(secrets))
        guesses_made = len(lines) - 1
        if is_won:
            expected = f"-{guesses_made}"
            if display == expected:
                self.proof.wins_by_length[guesses_made] += 1
                self.on_win()
            else:
                self.record_loss(lines, secrets, expected, display)
            return
        guess = display.zfill(game.pegs)
        if game.fault(guess) or guesses_made == MAX_GUESSES:
            expected = tr("a code, and a win within {count} guesses", count=MAX_GUESSES)
            self.record_loss(lines, secrets, expected, display)
            return
        for answer, group in group_by_answer(secrets, guess).items():
            self.play_out(calc, [*lines, answer_keys(answer)], group, is_won=answer == game.win)

    def play_move(self, before: Calculator, line: str, game_count: int) -> tuple[Calculator, str]:
        """Press the line on a copy of `before`; return that copy and the text that it shows.

        The move's cost is added to the proof once for each of the `game_count` games that share it.
        """
        calc = Calculator(seed=0, max_steps=self.protocol.max_steps)
        calc.return_to(before.state)
        profiler = Profiler()
        calc.observers.extend([profiler, *self.protocol.observers])
        display = format_display_value(press_and_read(calc, line))

        program = self.protocol.program
        seconds = device_seconds(profiler.paths, program.code, program.model)
        self.proof.trace.paths.update(profiler.paths)
        self.proof.moves += game_count
        self.proof.steps += game_count * profiler.paths.total()
        self.proof.device_seconds += game_count * seconds
        self.proof.most_steps = max(self.proof.most_steps, calc.state.steps - before.state.steps)
        return calc, display

    def record_loss(self, lines: list[str], secrets: list[str], expected: str, actual: str) -> None:
        """Count a lost game for each of the secrets, and keep the mismatch if it is the first."""
        self.proof.lost += len(secrets)
        if self.proof.mismatch is None:
            guess_number = tr("number {count}", count=len(lines))
            keys = "  ".join(lines)
            self.proof.mismatch = Mismatch(secrets[0], guess_number, expected, actual, keys)


def group_by_answer(secrets: list[str], guess: str) -> dict[Answer, list[str]]:
    """Return the secrets, grouped by the answer that each gives to the guess."""
    groups: defaultdict[Answer, list[str]] = defaultdict(list)
    for secret in secrets:
        groups[score(secret, guess)].append(secret)
    return groups
