"""Solvers that look one guess ahead.

A guess splits the secrets that are still possible into parts, one for each answer. A strategy
gives each guess a cost from the sizes of its parts, and the cheapest guess is chosen. Any code may
be guessed. Ties go to a code that is still possible, then to the lowest.
"""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import BadValueError, did_you_mean, quoted
from ..language import tr
from .codes import Codes, Indices, codes_of
from .rules import Answer, Game, History

# Each takes the sizes of the parts, indexed [answer, guess], and returns the cost of each guess.
STRATEGIES: dict[str, Callable[[NDArray[np.int32]], NDArray[Any]]] = {
    "knuth": lambda sizes: sizes.max(0),
    "most-parts": lambda sizes: (sizes == 0).sum(0),
    "expected-size": lambda sizes: np.square(sizes, dtype=np.int64).sum(0),
    "entropy": lambda sizes: n_log_n_table(sizes.max()).take(sizes).sum(0),
}
TIE_TOLERANCE = 1e-7  # above the rounding error of any sum of logarithms here
# Scoring this many pairs takes a few seconds. Of the bundled games, only logika6 can need more.
MAX_SEARCH_PAIRS = 500_000_000
MAX_SAMPLED_SECRETS = 200  # possible secrets that a partial search also tries as guesses


class Advice(NamedTuple):
    """The solver's suggestion for the next move."""

    guess: str
    remaining: int  # codes that are still possible, before this guess
    full_search: bool  # False if only a sample of the guesses was tried


class ContradictionError(BadValueError):
    """No code fits the answers in `rows`, which are numbered from 1."""

    def __init__(self, rows: list[int]) -> None:
        super().__init__(
            tr("No code fits these rows together: {rows}.", rows=", ".join(map(str, rows)))
        )
        self.rows = rows


def solve(game: Game, history: History, strategy: str = "knuth") -> Advice:
    """Return the best next guess by `strategy`, after the guesses and answers in `history`.

    If the full search would take more than a few seconds, only a sample of the guesses is tried.
    Raise BadValueError for an unknown strategy, a malformed history, or answers that no code fits.
    """
    check_strategy(strategy)
    history = validate_history(game, history)
    codes = codes_of(game)
    secrets = codes.possible_secrets(history)
    if len(secrets) == 0:
        raise ContradictionError(find_conflicting_rows(game, history))
    guesses = codes.distinct_guesses([codes.index(guess) for guess, _ in history])
    full_search = len(guesses) * len(secrets) <= MAX_SEARCH_PAIRS
    if not full_search:
        guesses = sample_guesses(guesses, secrets)
    best = cheapest_guess(codes, guesses, secrets, strategy)
    return Advice(codes.text(best), len(secrets), full_search)


def check_strategy(strategy: str) -> None:
    """Raise BadValueError, with a suggestion, if there is no strategy of this name."""
    if strategy not in STRATEGIES:
        all_names = tr("the strategies are {names}", names=", ".join(STRATEGIES))
        message = tr("{word} is not a strategy", word=quoted(str(strategy)))
        raise BadValueError(message, did_you_mean(str(strategy), STRATEGIES, all_names))


def validate_history(game: Game, history: History) -> History:
    """Return a caller's history with each guess converted to a str and each answer to an Answer.

    Raise BadValueError for a malformed row, and ContradictionError for an impossible answer.
    """
    try:
        rows = [(str(guess), Answer(*map(int, answer))) for guess, answer in history]
    except (TypeError, ValueError):
        raise BadValueError(tr("each row is a guess and its blacks and whites")) from None
    for number, (_, answer) in enumerate(rows, 1):
        is_possible = game.answer(str(answer)) is not None
        if not is_possible:
            raise ContradictionError([number])
    return rows


def sample_guesses(guesses: Indices, secrets: Indices) -> Indices:
    """Return evenly spaced guesses, few enough to search quickly, plus some possible secrets."""
    guess_stride = math.ceil(len(guesses) * len(secrets) / MAX_SEARCH_PAIRS)
    secret_stride = len(secrets) // MAX_SAMPLED_SECRETS + 1
    return np.union1d(guesses[::guess_stride], secrets[::secret_stride])


def cheapest_guess(codes: Codes, guesses: Indices, secrets: Indices, strategy: str) -> int:
    """Return the code, of those in `guesses`, that splits `secrets` best by this strategy.

    Ties go to a guess that may be the secret, then to the lowest. All codes are given as indices.
    """
    costs = STRATEGIES[strategy](codes.part_sizes(guesses, secrets))
    cheapest = guesses[costs <= costs.min() + TIE_TOLERANCE]
    possible_winners = cheapest[np.isin(cheapest, secrets)]
    if len(possible_winners) > 0:
        return int(possible_winners[0])
    return int(cheapest[0])


def n_log_n_table(largest: int) -> NDArray[np.float64]:
    """Return n × ln n for each n from 0 to `largest`, taking it as 0 for n = 0."""
    n = np.arange(largest + 1.0)
    return np.asarray(n * np.log(np.maximum(n, 1)))


def worst_case(game: Game, history: History, guess: str) -> int:
    """Return the most codes that can remain possible if `guess` is made after `history`."""
    codes = codes_of(game)
    scores = codes.scores(codes.index(guess))
    part_sizes = np.bincount(scores[codes.possible_secrets(history)])
    return int(part_sizes.max())


def is_consistent(game: Game, history: History) -> bool:
    """Return whether at least one code fits all the answers in `history`."""
    return len(codes_of(game).possible_secrets(history)) > 0


def find_conflicting_rows(game: Game, history: History) -> list[int]:
    """Return a minimal set of rows, numbered from 1, that no code fits; [] if a code fits all."""
    if is_consistent(game, history):
        return []
    conflict = list(range(len(history)))
    for candidate in range(len(history)):
        other_rows = [history[index] for index in conflict if index != candidate]
        if not is_consistent(game, other_rows):
            conflict.remove(candidate)
    return [index + 1 for index in conflict]


def choose_guess(codes: Codes, past_guesses: list[int], secrets: Indices, strategy: str) -> int:
    """Return the index of the best next guess by the full search, with shortcuts for few secrets.

    `secrets` are the codes still possible. If one of them, as a guess, gets a different answer from
    each of them, it cannot be beaten and is returned without the search.
    """
    if len(secrets) <= 2:  # either one tells the two apart
        return int(secrets[0])
    each_could_answer_differently = len(secrets) <= len(codes.encoded_answers)
    if each_could_answer_differently:
        largest_parts = codes.part_sizes(secrets, secrets).max(axis=0)
        perfect_guesses = secrets[largest_parts == 1]
        if len(perfect_guesses) > 0:
            return int(perfect_guesses[0])
    return cheapest_guess(codes, codes.distinct_guesses(past_guesses), secrets, strategy)


def play_every_secret(
    game: Game,
    strategy: str = "knuth",
    opening: str | None = None,
    on_win: Callable[[], object] = lambda: None,
) -> list[int]:
    """Play against every secret, and return how many games took 1 guess, 2 guesses, and so on.

    The search is always the full one. `opening` fixes the first guess, and `on_win` is called once
    for each secret.
    """
    codes = codes_of(game)
    encoded_win = codes.encode_answer(game.win)
    games_by_length: Counter[int] = Counter()

    def play_on(past_guesses: list[int], secrets: Indices) -> None:
        """Make the next guess against `secrets`; count a win, and recurse on each other answer."""
        if opening and not past_guesses:
            guess = codes.index(opening)
        else:
            guess = choose_guess(codes, past_guesses, secrets, strategy)
        scores = codes.scores_against(guess, secrets)
        for encoded_answer in set(scores.tolist()):
            if encoded_answer == encoded_win:
                games_by_length[len(past_guesses) + 1] += 1
                on_win()
            else:
                play_on([*past_guesses, guess], secrets[scores == encoded_answer])

    play_on([], codes.all)
    longest = max(games_by_length)
    return [games_by_length[length] for length in range(1, longest + 1)]
