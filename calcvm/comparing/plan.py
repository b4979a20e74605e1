"""How many cases a comparison plays, and whether it plays them all or a sample."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from .chance import first_draw_seed
from .dialogues import Turn
from .series import ENOUGH_SERIES, MAX_SERIES, UNASKED_SERIES
from .space import DialogueSpace

DEFAULT_CASES = 10_000
FEW_DIALOGUES = 500_000  # up to this many are all played by default: they share their turns


class ComparisonPlan(NamedTuple):
    """How many cases a comparison will play, and roughly how much work that is."""

    enumerated: int  # the count of all dialogues, if they are all played; or else 0
    sampled: int  # a game of chance has a sample even then, since its seeds are without end
    least_series: int  # more are played if more games are finished: see series.py
    instructions: float  # for the whole job
    instructions_per_turn: float

    @property
    def cases(self) -> int:
        """How many cases will be played, at most."""
        return self.enumerated + self.sampled

    @property
    def is_exhaustive(self) -> bool:
        """Whether every case will be played."""
        return not self.sampled


def make_plan(
    space: DialogueSpace,
    max_cases: int | None,
    seed: int,
    instructions_per_turn: float,
    again: bool,
) -> ComparisonPlan:
    """Return a plan to play every dialogue if they are few enough, and otherwise a sample.

    A game of chance always has a sample, which gets at least half of the limit on cases.
    Without `max_cases`, all its dialogues may come on top of that. The series of games are a small
    sample, unless `again`.
    """
    limit = max_cases or DEFAULT_CASES
    total = space.count_up_to(max_enumerated(space, max_cases), enumeration_seed(space, seed))
    enumerated = total or 0
    if space.has_many_seeds:
        sampled = max(limit - enumerated, limit // 2)
    else:
        sampled = 0 if enumerated else limit
    # An enumerated dialogue adds about one turn, since it shares the earlier ones with others.
    turns = enumerated + sampled * (space.max_moves + 1)
    cases = enumerated + sampled
    least_series = UNASKED_SERIES
    if again:
        pairs_of_games = cases**2
        least_series = min(ENOUGH_SERIES, limit, pairs_of_games)
        turns_per_series = 2 * (space.max_moves + 1)
        turns += turns_per_series * max(least_series, min(cases, MAX_SERIES))
    return ComparisonPlan(
        enumerated, sampled, least_series, instructions_per_turn * turns, instructions_per_turn
    )


def max_enumerated(space: DialogueSpace, max_cases: int | None) -> int:
    """Return how many dialogues there may be at most, if all of them are to be played."""
    if space.has_many_seeds and not space.max_moves:
        return 0  # the sample goes round all the inputs in any case
    if max_cases:
        return max_cases // 2 if space.has_many_seeds else max_cases
    if space.max_moves and space.upper_bound(space.max_moves) <= FEW_DIALOGUES:
        return FEW_DIALOGUES
    return DEFAULT_CASES


def enumeration_seed(space: DialogueSpace, sample_seed: int) -> int | None:
    """Return the random key's seed for playing all dialogues; None if it is no game of chance."""
    return first_draw_seed(sample_seed) if space.has_many_seeds else None


def planned_turns(space: DialogueSpace, plan: ComparisonPlan, seed: int) -> Iterator[Turn]:
    """Return the stream of the plan's turns: those of all dialogues, and then of its sample."""
    streams = []
    if plan.enumerated:
        streams.append(space.all_turns(space.max_moves, enumeration_seed(space, seed)))
    if plan.sampled:
        streams.append(space.sample_turns(plan.sampled, seed))
    return chain(*streams)
