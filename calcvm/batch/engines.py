"""The three ways to press rows of keys, and the choice of one for a job.

They are plain Python, the compiled interpreter, and one program compiled in a straight line. Each
is quicker than the one before, and takes longer to start.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import CalcError
from ..language import tr
from ..machine.state import State
from ..output import print_warning
from . import cache
from .rows import FIRST_VALUE, KEEP_SEED, press_rows

Numbers = NDArray[np.int64]
KeyRows = NDArray[np.uint8]  # a table of key numbers, with short rows padded as rows.py says

PLAIN_STEPS_PER_SECOND = 1_000_000  # about how many instructions plain Python runs in a second

# From how many instructions in a job each way of starting repays its time, on one core.
LOAD_FROM = 2_500_000  # loading the compiled interpreter
COMPILE_FROM = 25_000_000  # compiling it, once
UNROLL_FROM = 3_000_000_000  # compiling one program in a straight line

PATH_COUNT = 256 * 256  # a path is a pair of addresses: see `processor.run`


class CopyingStateList(list[State]):
    """A list of states in which assignment copies, as it does in a kernel's array of records."""

    def __setitem__(self, index: Any, state: Any) -> None:
        """Store a copy of the state."""
        super().__setitem__(index, state.copy())


class RowsRequest(NamedTuple):
    """What one call of `press_rows` is to do. That function describes the fields."""

    start: State
    keys: KeyRows
    depths: list[int] | None  # None if every row has depth 0
    seeds: list[int] | None  # None if no row sets the uniform generator
    max_steps: int
    max_hangs: int
    registers: list[int]

    @property
    def machine_count(self) -> int:
        """How many states `press_rows` needs: the start, and one for each depth from 0 up."""
        deepest = max(self.depths) if self.depths else 0
        return deepest + 2  # the depths from 0 take deepest + 1, and the start takes one more

    def blank_results(self) -> Numbers:
        """Return a table of zeros for `press_rows` to fill, with a row for each row of keys."""
        return np.zeros((len(self.keys), FIRST_VALUE + len(self.registers)), np.int64)


@dataclass(frozen=True)
class Engine:
    """One way to press rows of keys. By default it is plain Python."""

    name: str = "plain"  # or "numba"
    unrolled: bytes = b""  # the one program that it is compiled for; empty if it runs any program
    model: int = 0  # the number of the model that runs that memory

    @property
    def is_ready(self) -> bool:
        """Whether it can start without compiling: it is plain, or its code is in the disk cache."""
        return self.name == "plain" or cache.has_entry(self.unrolled, self.model)

    def prepare(self) -> None:
        """Load or compile a numba engine's code now, so that its first use need not wait."""
        from . import compiled

        compiled.get_kernel(self.unrolled, self.model)

    def press(
        self,
        m: State,
        keys: KeyRows,
        max_steps: int,
        registers: list[int],
        paths: Counter[int] | None = None,
        depths: list[int] | None = None,
        max_hangs: int = 1,
        seeds: list[int] | None = None,
    ) -> Numbers:
        """Press each row of keys on a copy of `m`, and return a row of results for each.

        `press_rows` describes the arguments and the results. The table ends early, at the row
        that is the `max_hangs`th to hang. If `paths` is given, it gains a count of how often each
        address led to each other, as `processor.run` describes.
        """
        request = RowsRequest(
            start=m,
            keys=keys,
            depths=depths,
            seeds=seeds,
            max_steps=max_steps,
            max_hangs=max_hangs,
            registers=registers,
        )
        if self.name == "plain":
            return self._press_plain(request, paths)
        return self._press_compiled(request, paths)

    def _press_plain(self, request: RowsRequest, paths: Counter[int] | None) -> Numbers:
        """Press the rows in plain Python; return the finished results, and add to any `paths`."""
        results = request.blank_results()
        path_counts: dict[int, int] = defaultdict(int)
        rows_done = press_rows(
            machines=CopyingStateList([request.start] * request.machine_count),
            keys=request.keys.tolist(),
            depths=request.depths or [0] * len(request.keys),
            seeds=request.seeds or [KEEP_SEED] * len(request.keys),
            max_steps=request.max_steps,
            max_hangs=request.max_hangs,
            registers=request.registers,
            results=results,
            paths=None if paths is None else path_counts,
        )
        if paths is not None:
            paths.update(path_counts)
        return results[:rows_done]

    def _press_compiled(self, request: RowsRequest, paths: Counter[int] | None) -> Numbers:
        """Press the rows in compiled code; return the finished results, and add to any `paths`.

        Code that is compiled for one program counts no paths, and is wrong if earlier keys, such as
        a secret's, have edited the memory. In those cases the compiled interpreter is used instead.
        """
        from . import compiled

        if bytes(request.start.memory) == self.unrolled and paths is None:  # compiled for this one
            kernel = compiled.get_kernel(self.unrolled, self.model)
        else:
            kernel = compiled.get_kernel(memory=b"", model=0)  # the interpreter, for every model

        depths = np.zeros(len(request.keys), np.int64)
        if request.depths:
            depths[:] = request.depths
        seeds = np.full(len(request.keys), KEEP_SEED, np.int64)
        if request.seeds:
            seeds[:] = request.seeds
        results = request.blank_results()
        path_counts = np.zeros(PATH_COUNT, np.int64)
        rows_done = kernel(
            machines=compiled.to_records(request.start, request.machine_count),
            keys=np.array(request.keys, np.uint8, order="C"),
            depths=depths,
            seeds=seeds,
            max_steps=request.max_steps,
            max_hangs=request.max_hangs,
            registers=np.array(request.registers, np.int64),
            results=results,
            paths=None if paths is None else path_counts,
        )
        if paths is not None:
            taken_paths = np.flatnonzero(path_counts).tolist()
            paths.update({path: int(path_counts[path]) for path in taken_paths})
        return results[:rows_done]


def how_to_get_numba() -> str:
    """Return the translated hint that says how to install numba."""
    return tr(
        "add it beside calcvm: pip install numba, pipx inject calcvm numba, or uv's --with numba"
    )


def why_numba_is_unusable() -> str:
    """Try to import numba; return a message that says why it cannot be used, or "" if it can.

    It may be installed and still fail, as it does beside a numpy that is too new.
    """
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
    """Return the engine that should finish a job of about this many instructions soonest.

    `wanted` is the user's choice: "plain", "numba", or None for either. If the whole job runs one
    program, `unrollable` is a state that holds it, which allows compiling that very program.
    Raise CalcError if numba is wanted but cannot be used.
    """
    if wanted == "plain":
        return Engine()
    if not wanted and instructions < LOAD_FROM:
        return Engine()
    if not check_numba(is_required=bool(wanted)):
        return Engine()

    if unrollable:
        straight_line = Engine("numba", bytes(unrollable.memory), unrollable.model)
        if instructions >= UNROLL_FROM * cores or straight_line.is_ready:
            return straight_line
    interpreter = Engine("numba")
    if wanted or instructions >= COMPILE_FROM or interpreter.is_ready:
        return interpreter
    return Engine()


def check_numba(is_required: bool) -> bool:
    """Return whether numba can be used. If it cannot but is required, raise CalcError.

    If it is not required, and is installed but does not load, print a warning.
    """
    fault = why_numba_is_unusable()
    if not fault:
        return True
    if is_required:
        raise CalcError(fault, how_to_get_numba())
    if find_spec("numba"):
        print_warning(fault)
    return False
