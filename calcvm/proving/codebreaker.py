"""The proof of a codebreaker program: it is played against every secret.

The games form a tree. Secrets that have given the same answers so far share one calculator, which
is copied where their answers differ. So each position is run only once.
"""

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
from .whole_games import Mismatch

MAX_GUESSES = 40  # a game that needs more is lost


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


def verify_breaker(
    protocol: GameProtocol, on_win: Callable[[], object] = lambda: None
) -> BreakerProof:
    """Play the codebreaker against every secret, and return the results.

    `on_win` is called for each game that it wins.
    """
    search = BreakerSearch(protocol, on_win)
    secrets = list(protocol.game.codes())
    search.play_out(protocol.new_calculator(), [BREAKER_KEYS], secrets, is_won=False)
    return search.proof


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
