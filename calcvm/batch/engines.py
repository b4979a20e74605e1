"""The three ways to press rows of keys, and which suits a job."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import CalcError
from ..language import tr
from ..machine.state import State
from ..output import caution
from . import cache
from .rows import VALUES, press_rows

Numbers = NDArray[np.int64]
KeyRows = NDArray[np.uint8]

# Instructions in a job, from which each step up repays itself on one core.
PLAIN_A_SECOND = 1_000_000
LOAD_FROM = 2_500_000  # loading the compiled interpreter
COMPILE_FROM = 25_000_000  # compiling it, once
UNROLL_FROM = 3_000_000_000  # compiling one program in a straight line


class Copies(list[State]):
    """Assignment copies, as it does in an array of records."""

    def __setitem__(self, index: Any, state: Any) -> None:
        super().__setitem__(index, state.copy())


@dataclass(frozen=True)
class Engine:
    name: str = "plain"  # or "numba"
    unrolled: bytes = b""  # the one memory that it is compiled for, if any
    model: int = 0

    @property
    def is_ready(self) -> bool:
        return self.name == "plain" or cache.holds(self.unrolled, self.model)

    def prepare(self) -> None:
        from . import compiled

        compiled.kernel(self.unrolled, self.model)

    def press(
        self,
        m: State,
        keys: KeyRows,
        budget: int,
        read: list[int],
        paths: Counter[int] | None = None,
        depths: list[int] | None = None,
        patience: int = 1,
    ) -> Numbers:
        """A row of results for each row of keys, as `press_rows` says. Adds to `paths`."""
        results = np.zeros((len(keys), VALUES + len(read)), np.int64)
        count = max(depths or [0]) + 2  # of machines
        if self.name == "plain":
            counted: dict[int, int] = defaultdict(int)
            wanted, levels = None if paths is None else counted, depths or [0] * len(keys)
            machines = Copies([m] * count)
            done = press_rows(
                machines, keys.tolist(), levels, budget, patience, read, results, wanted
            )
        else:
            from . import compiled

            # The secret's keys could have edited the program.
            fits = bytes(m.memory) == self.unrolled and paths is None
            kernel = compiled.kernel(self.unrolled, self.model) if fits else compiled.kernel(b"", 0)
            counts, columns = np.zeros(256 * 256, np.int64), np.array(read, np.int64)
            records, rows = compiled.to_records(m, count), np.array(keys, np.uint8, order="C")
            deep = np.array(depths, np.int64) if depths else np.zeros(len(keys), np.int64)
            done = kernel(records, rows, deep, budget, patience, columns, results, counts)
            taken = [] if paths is None else np.flatnonzero(counts).tolist()
            counted = {path: int(counts[path]) for path in taken}
        if paths is not None:
            paths.update(counted)
        return results[:done]


def how_to_get_numba() -> str:
    return tr('pip install ".[fast]" in a checkout of calcvm adds it')


def numba_fault() -> str:
    """It may be installed and still fail, as it does beside a numpy that is too new."""
    if find_spec("numba") is None:
        return tr("numba is not installed")
    try:
        import_module("numba")
    except Exception as error:
        return tr("numba is installed but does not load: {error}", error=error)
    return ""


def choose_engine(
    instructions: float, wanted: str | None, unrollable: State | None = None, cores: int = 1
) -> Engine:
    if wanted == "plain" or (not wanted and instructions < LOAD_FROM):
        return Engine()
    if fault := numba_fault():
        if wanted:
            raise CalcError(fault, how_to_get_numba())
        if find_spec("numba"):
            caution(fault)
        return Engine()
    if unrollable:
        unrolled = Engine("numba", bytes(unrollable.memory), unrollable.model)
        if instructions >= UNROLL_FROM * cores or unrolled.is_ready:
            return unrolled
    interpreter = Engine("numba")
    repays = wanted or instructions >= COMPILE_FROM or interpreter.is_ready
    return interpreter if repays else Engine()
