"""The machine's own source, compiled by numba. Importing this needs the `fast` extra.

Nothing is cached on disk: numba's cache does not notice a change in a function that is called.
"""

from collections.abc import Callable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import overload
from numpy.typing import NDArray

from .machine import (
    arithmetic,
    entry,
    functions,
    hexdigits,
    indirect,
    instructions,
    keyboard,
    number,
)
from .machine.state import ADDRESS, FIELDS, NEXT, State

Run = Callable[[State, int], None]

# No checks for division by zero and no reference counts: the machine needs neither.
OPTIONS = {"error_model": "numpy", "_nrt": False}

# Side by side, X, Y and Z would be pushed as one vector, which stalls after a write to X alone.
_SPREAD = ("x", "pc", "y", "steps", "z", "lift", "t")
_ORDER = (*_SPREAD, *(name for name in FIELDS if name not in _SPREAD))
RECORD = np.dtype([(name, np.int64, np.shape(getattr(State(), name))) for name in _ORDER])

# Inlined where the opcode is a constant, these shrink to the few lines of that opcode.
INLINED = {
    *("execute", "calculate", "control", "indirect", "holds", "call"),
    *("recall", "store", "refresh", "restore", "enter_digit", "modified"),
    *("function", "transcendental", "power_of_ten", "address_in", "register_in"),
    *("add", "multiply", "divide", "wrapped", "rounded", "integer_part", "fractional_part"),
}


def register(module: ModuleType) -> None:
    """Let compiled code call the module's functions. It sees their tables as arrays."""
    scope = {
        name: np.array(value) if isinstance(value, tuple) else value
        for name, value in vars(module).items()
    }
    for name, function in vars(module).items():
        if isinstance(function, FunctionType) and function.__module__ == module.__name__:
            options = OPTIONS | {"forceinline": name in INLINED, "no_cfunc_wrapper": True}
            twin = FunctionType(function.__code__, scope)
            overload(function, jit_options=options, strict=False)(always(twin))


def always(function: FunctionType) -> Callable[..., FunctionType]:
    return lambda *argument_types: function


for _module in (number, hexdigits, arithmetic, functions, entry, indirect, instructions, keyboard):
    register(_module)


def jit(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that calls the machine. It runs without the GIL."""
    compiled: Callable[..., Any] = numba.njit(nogil=True, **OPTIONS)(function)
    return compiled


def to_records(m: State, count: int = 1) -> NDArray[np.void]:
    return np.array([tuple(getattr(m, name) for name in _ORDER)] * count, RECORD)


def from_record(record: np.void) -> State:
    return State(*(record[name].tolist() for name in FIELDS))


@cache
def unrolled(code: bytes) -> Run:
    """`instructions.run` for one program, with each fetch done in advance.

    It calls the same `execute` with the same bytes, in a straight line. Memory must hold `code`,
    and it may pass `last_step` by one trip through the program.
    """
    lines = ["def run(m, last_step):", " while m.running and m.steps < last_step:", "  steps = 0"]
    for address, op in zip(ADDRESS, code, strict=False):
        lines.append(f"  if m.pc == {address}:")
        lines.append(f"   m.pc = {NEXT[address]}; steps += 1; execute(m, {op})")
        lines.append("   if not m.running: m.steps += steps; return")
    lines.append("  m.steps += steps")
    lines.append("  if steps == 0: interpret(m, m.steps + 1)")  # any other address
    scope = {"execute": instructions.execute, "interpret": instructions.run}
    exec("\n".join(lines), scope)
    return jit(scope["run"])
