"""The machine's share of a comparison, which may be done in another process."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..batch.engines import Engine
from ..batch.rows import END, ENDLESS, ERROR, OUTCOME, REST
from ..machine.keyboard import KEY_F, KEY_K, KEY_RS
from ..machine.state import State
from .inputs import Case, Typist

# The keys up to a С/П, and so up to a stop. After F or К that key means something else.
_LEG = re.compile(b".*?(?<![%c%c])%c|.+" % (KEY_F, KEY_K, KEY_RS), re.DOTALL)
Results = list[list[int]]  # a row for each stop, as batch.rows lays it out


def legs_of(keys: bytes) -> list[bytes]:
    return _LEG.findall(keys) or [b""]


class Subject(NamedTuple):
    """A program, loaded and ready for its keys."""

    state: State
    opening: Typist
    move: Typist | None
    read: list[int]  # X, and then the registers that hold the answer
    budget: int
    patience: int  # how many runs that do not stop will end a batch


class Excuses(NamedTuple):
    """Where a reference program has no more to say."""

    ends: frozenset[int]  # addresses from which it is not meant to go on
    ends_at_error: bool

    def hangs(self, rows: Results) -> bool:
        return any(row[OUTCOME] >= ENDLESS for row in rows)

    def is_over(self, rows: Results) -> bool:
        return rows[-1][REST] in self.ends or (self.ends_at_error and rows[-1][OUTCOME] == ERROR)

    def turns_left_out(
        self, turns: list[tuple[int, Case]], results: list[Results]
    ) -> Iterator[int]:
        over_after = None  # a count of moves
        for at, ((count, _), rows) in enumerate(zip(turns, results, strict=True)):
            if over_after is None or count <= over_after:
                over_after = count if self.is_over(rows) else None
                if not self.hangs(rows):
                    continue
            yield at


@dataclass(frozen=True)
class Presser:
    subjects: list[Subject]
    engine: Engine
    excuses: Excuses | None = None

    def __call__(self, turns: list[tuple[int, Case]]) -> tuple[list[list[Results]], Counter[int]]:
        """A turn is its count of moves and its inputs. The paths are those of the first subject."""
        paths: Counter[int] = Counter()
        first, *others = self.subjects
        results = [self.press(other, turns, None, set()) for other in others]
        left_out = set(self.excuses.turns_left_out(turns, results[0])) if self.excuses else set()
        return [self.press(first, turns, paths, left_out), *results], paths

    def press(
        self,
        subject: Subject,
        turns: list[tuple[int, Case]],
        paths: Counter[int] | None,
        left_out: set[int],
    ) -> list[Results]:
        rows: list[bytes] = []
        depths: list[int] = []
        starts, ends = [0], []  # the depth at which each move starts; where each turn's rows end
        moves: dict[Case, list[bytes]] = {}
        for at, (count, case) in enumerate(turns):
            if at in left_out:
                legs = [b""]
            elif count and subject.move:
                legs = moves.get(case) or moves.setdefault(case, legs_of(subject.move.keys(case)))
            else:
                legs = legs_of(subject.opening.keys(case))
            starts[count + 1 :] = [starts[count] + len(legs)]
            depths += range(starts[count], starts[count + 1])
            rows += legs
            ends.append(len(rows))
        width = max(map(len, rows)) + 1
        padded = b"".join([row.ljust(width, bytes([END])) for row in rows])
        keys = np.frombuffer(padded, np.uint8).reshape(len(rows), width)
        state, _, _, read, budget, patience = subject
        done = self.engine.press(state, keys, budget, read, paths, depths, patience).tolist()
        return [
            done[start:end]
            for start, end in zip([0, *ends], ends, strict=False)
            if start < len(done)
        ]
