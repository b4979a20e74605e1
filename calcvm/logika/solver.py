"""Solvers that look one guess ahead.

Any code may be guessed. Ties go to a code that is still possible, then to the lowest.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import BadValueError, did_you_mean, quoted
from ..language import tr
from .codes import Codes, Indices, codes_of
from .rules import Answer, Game, History

# A strategy is the cost of each guess, from the sizes of the parts that it splits the codes into.
STRATEGIES: dict[str, Callable[[NDArray[np.int32]], NDArray[Any]]] = {
    "knuth": lambda sizes: sizes.max(0),
    "most-parts": lambda sizes: (sizes == 0).sum(0),
    "expected-size": lambda sizes: np.square(sizes, dtype=np.int64).sum(0),
    "entropy": lambda sizes: n_log_n(sizes.max()).take(sizes).sum(0),
}
TIE = 1e-7  # above the rounding of any sum of logarithms here
HINT_PAIRS = 500_000_000  # a few seconds; of our games, only logika6 can ask for more


class Advice(NamedTuple):
    guess: str
    remaining: int
    full_search: bool


class ContradictionError(BadValueError):
    def __init__(self, rows: list[int]) -> None:
        super().__init__(
            tr("No code fits these rows together: {rows}.", rows=", ".join(map(str, rows)))
        )
        self.rows = rows


def n_log_n(largest: int) -> NDArray[np.float64]:
    n = np.arange(largest + 1.0)
    return np.asarray(n * np.log(np.maximum(n, 1)))


def remaining(game: Game, history: History) -> int:
    return len(codes_of(game).possible(history))


def worst_case(game: Game, history: History, guess: str) -> int:
    """The most codes that can be left after this guess."""
    codes = codes_of(game)
    return int(np.bincount(codes.scores(codes.index(guess))[codes.possible(history)]).max())


def conflict(game: Game, history: History) -> list[int]:
    """Rows, counted from 1, that no code fits and from which none can be spared; or none."""
    if remaining(game, history):
        return []
    rows = list(range(len(history)))
    for spare in range(len(history)):
        if not remaining(game, [history[row] for row in rows if row != spare]):
            rows.remove(spare)
    return [row + 1 for row in rows]


def checked(game: Game, history: History) -> History:
    try:
        rows = [(str(guess), Answer(*map(int, answer))) for guess, answer in history]
    except (TypeError, ValueError):
        raise BadValueError(tr("each row is a guess and its blacks and whites")) from None
    for number, (_, answer) in enumerate(rows, 1):
        if game.answer(str(answer)) is None:
            raise ContradictionError([number])
    return rows


def solve(game: Game, history: History, strategy: str = "knuth") -> Advice:
    """The next guess. A search too large for a hint tries an even spread of the guesses."""
    if strategy not in STRATEGIES:
        known = tr("the strategies are {names}", names=", ".join(STRATEGIES))
        message = tr("{word} is not a strategy", word=quoted(str(strategy)))
        raise BadValueError(message, did_you_mean(str(strategy), STRATEGIES, known))
    history = checked(game, history)
    codes = codes_of(game)
    secrets = codes.possible(history)
    if not len(secrets):
        raise ContradictionError(conflict(game, history))
    guesses = codes.distinct_guesses([codes.index(guess) for guess, _ in history])
    stride = -(-len(guesses) * len(secrets) // HINT_PAIRS)
    if stride > 1:
        guesses = np.union1d(guesses[::stride], secrets[:: len(secrets) // 200 + 1])
    return Advice(codes.text(best(codes, guesses, secrets, strategy)), len(secrets), stride == 1)


def best(codes: Codes, guesses: Indices, secrets: Indices, strategy: str) -> int:
    costs = STRATEGIES[strategy](codes.part_sizes(guesses, secrets))
    tied = guesses[costs <= costs.min() + TIE]
    possible = tied[np.isin(tied, secrets)]
    return int(possible[0] if len(possible) else tied[0])


def choose(codes: Codes, made: list[int], secrets: Indices, strategy: str) -> int:
    if len(secrets) <= 2:
        return int(secrets[0])
    if len(secrets) <= len(codes.answers):  # a possible code that tells them all apart is best
        perfect = secrets[codes.part_sizes(secrets, secrets).max(0) == 1]
        if len(perfect):
            return int(perfect[0])
    return best(codes, codes.distinct_guesses(made), secrets, strategy)


def play_all(
    game: Game,
    strategy: str = "knuth",
    opening: str | None = None,
    on_win: Callable[[], object] = lambda: None,
) -> list[int]:
    """Play against every secret, with the full search. Returns games by length, from 1 up."""
    codes = codes_of(game)
    lengths: Counter[int] = Counter()

    def play(made: list[int], secrets: Indices) -> None:
        guess = (
            codes.index(opening) if opening and not made else choose(codes, made, secrets, strategy)
        )
        scores = codes.table[codes.rows[:, guess, None], secrets].sum(0)
        for answer in set(scores.tolist()):
            if answer == codes.key(game.win):
                lengths[len(made) + 1] += 1
                on_win()
            else:
                play([*made, guess], secrets[scores == answer])

    play([], codes.all)
    return [lengths[length] for length in range(1, max(lengths) + 1)]
