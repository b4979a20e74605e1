"""Keying many guesses into copies of one calculator, in plain Python or compiled."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import CalcError
from ..machine import instructions
from ..machine.keyboard import press
from ..machine.number import REFUSED
from ..machine.state import State

Numbers = NDArray[np.int64]

PLAIN_PAIRS_A_SECOND = 4_000  # on one core, roughly
COMPILE_FROM = 300_000  # pairs; compiling takes most of a minute
GET_FAST = 'pip install ".[fast]" in a checkout of calcvm adds it'


def choose_engine(pairs: int, wanted: str | None) -> str:
    installed = find_spec("numba") is not None
    if wanted == "numba" and not installed:
        raise CalcError(f"numba is not installed; {GET_FAST}")
    return wanted or ("numba" if installed and pairs >= COMPILE_FROM else "plain")


class Copies(list[State]):
    """Assignment copies, as it does in an array of records."""

    def __setitem__(self, index: Any, state: Any) -> None:
        super().__setitem__(index, state.copy())


def guesser(run: Callable[[State, int], None]) -> Callable[..., int]:
    def guess_all(machines: list[State], keys: Any, budget: int, shown: Any, steps: Any) -> int:
        """Each row of keys starts from machines[0]. Stops at a hang, and returns the rows done."""
        for row in range(len(keys)):
            machines[1] = machines[0]
            m = machines[1]
            m.steps = 0
            for column in range(len(keys[row])):
                press(m, keys[row][column])
                if m.running:
                    run(m, budget)
                    if m.running or m.steps > budget:
                        shown[row], steps[row] = REFUSED, budget + 1
                        return row + 1
            shown[row] = REFUSED if m.error or m.programming else m.x
            steps[row] = m.steps
        return len(keys)

    return guess_all


@cache
def compiled_guesser(code: bytes) -> Callable[..., int]:
    from .. import fast

    return fast.jit(guesser(fast.unrolled(code)))


def answers(engine: str, m: State, keys: Numbers, budget: int) -> tuple[Numbers, Numbers]:
    """The number shown and the instructions run for each row of keys."""
    shown, steps = np.zeros((2, len(keys)), np.int64)
    if engine == "plain":
        done = guesser(instructions.run)(Copies([m, m]), keys.tolist(), budget, shown, steps)
    else:
        from .. import fast

        code = bytes(m.memory).rstrip(b"\0")
        keys = np.ascontiguousarray(keys)
        done = compiled_guesser(code)(fast.to_records(m, 2), keys, budget, shown, steps)
    return shown[:done], steps[:done]
