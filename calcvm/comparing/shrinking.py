"""Shrinking: from a failing case to the simplest one that can be found."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Candidate = TypeVar("Candidate")
Failure = TypeVar("Failure")


def shrink(
    case: Candidate,
    failure: Failure,
    simpler_cases: Callable[[Candidate], Iterable[Candidate]],
    find_failure: Callable[[Candidate], Failure | None],
) -> Failure:
    """Keep replacing a failing case by its first simpler case that fails; return the last failure.

    `failure` is that of `case`, and `find_failure` returns None for a case that passes.
    `simpler_cases` must give only strictly simpler cases, the simplest first, so that this ends.
    """
    while True:
        for candidate in simpler_cases(case):
            candidate_failure = find_failure(candidate)
            if candidate_failure is not None:
                case = candidate
                failure = candidate_failure
                break
        else:
            return failure
