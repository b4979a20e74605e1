"""From a failing case to the simplest one that can be found."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Candidate = TypeVar("Candidate")
Failure = TypeVar("Failure")


def shrunk(
    case: Candidate,
    failure: Failure,
    simpler: Callable[[Candidate], Iterable[Candidate]],
    fails: Callable[[Candidate], Failure | None],
) -> Failure:
    """The failure of a case of which no simpler case fails.

    `simpler` gives only cases that are simpler, the simplest first, so this comes to an end.
    """
    while True:
        for candidate in simpler(case):
            if found := fails(candidate):
                case, failure = candidate, found
                break
        else:
            return failure
