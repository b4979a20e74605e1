"""The machine's own source, compiled by numba. Importing this needs the `fast` extra.

numba cannot call through a table of functions, so the dispatch is written out from the table.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.extending import overload
from numpy.typing import NDArray

from ..asm.program import instructions
from ..machine import arithmetic, entry, functions, hexdigits, indirect, number, processor
from ..machine.models import ADDRESS, CELLS, MODELS, NEXT, POSITIONS
from ..machine.opcodes import Flow, Operand, instruction
from ..machine.state import FIELDS, State
from . import cache as store
from .rows import press_rows

try:
    from .linking import compiler_for_parts

    FOR_PARTS = {"pipeline_class": compiler_for_parts}
except ImportError:  # numba has moved its insides
    FOR_PARTS = {}

Routine = Callable[..., Any]

# No checks for division by zero and no reference counts: the machine needs neither.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Side by side, X, Y and Z would be pushed as one vector, which stalls after a write to X alone.
_SPREAD = ("x", "pc", "y", "steps", "z", "lift", "t")
# A refresh sets these four, which as narrow neighbours are written at once.
_NARROW = ("typed", "places", "restored", "error")
_TYPES: dict[str, Any] = dict.fromkeys(_NARROW, np.int16)
_TYPES |= {"registers": (np.int64, len(State().registers)), "memory": (np.uint8, POSITIONS)}
_ORDER = tuple(dict.fromkeys([*_SPREAD, *_NARROW, *FIELDS]))
RECORD = np.dtype([(name, _TYPES.get(name, np.int64)) for name in _ORDER])

# These stay calls. All else is inlined, and shrinks to a few lines where its argument is known.
RARE: set[Routine] = {
    *(entry.write_text, entry.show_error, entry.overflow, entry.enter_exponent),
    *(number.nibbles_of, number.from_nibbles, indirect.modified_digits),
    *(arithmetic.logic, arithmetic.square_root),
    *(hexdigits.plus, hexdigits.minus, hexdigits.finish, hexdigits.add_digits),
    *(hexdigits.multiply_digits, hexdigits.divide_digits),
    *(hexdigits.fraction_digits, hexdigits.integer_digits),
    *(functions.continued_fraction, functions.add_steps, functions.exp, functions.ln),
    *(functions.trigonometric, functions.inverse_trigonometric, functions.from_sixtieths),
    processor.execute,
}
_registered: set[Routine] = set()
_lock = Lock()


def twin_of(function: Routine, **replaced: Routine) -> FunctionType:
    """The same code for numba, which sees its tables as arrays and can call what it calls."""
    assert isinstance(function, FunctionType)
    scope = {"__name__": __name__} | {
        name: replaced.get(name, function.__globals__[name])
        for name in function.__code__.co_names
        if name in function.__globals__
    }
    for used in [*scope.values(), *(cell.cell_contents for cell in function.__closure__ or ())]:
        if isinstance(used, FunctionType):
            register(used)
    scope |= {name: np.array(value) for name, value in scope.items() if isinstance(value, tuple)}
    if "POWERS" in scope:  # known to be small and positive, they are quicker to divide by
        scope["POWERS"] = np.array(scope["POWERS"], np.uint32)
    return FunctionType(function.__code__, scope, closure=function.__closure__)


def register(function: Routine) -> None:
    if function not in _registered:
        _registered.add(function)
        twin = twin_of(chain_of_tests() if function is processor.execute else function)
        inlined = function not in RARE
        options = OPTIONS | FOR_PARTS | {"forceinline": inlined}
        overload(function, jit_options=options, strict=False)(lambda *types: twin)


def written_out(lines: list[str], scope: dict[str, Any]) -> Routine:
    """The function that these lines define."""
    scope = scope | {f"action_{at}": action for at, action in enumerate(ACTIONS)}
    exec("\n".join(lines), scope)
    function: Routine = scope[lines[0].removeprefix("def ").partition("(")[0]]
    return function


ACTIONS = list(dict.fromkeys(action for row in processor.DECODED for action, _ in row))


def chain_of_tests() -> Routine:
    """`processor.execute`, as a chain of tests that the compiler turns into one jump."""
    lines = [
        "def execute(m, code):",
        " number, argument = NUMBERS[m.model, code], ARGUMENTS[m.model, code]",
        *(f" if number == {n}: action_{n}(m, argument); return" for n in range(len(ACTIONS))),
    ]
    numbers = tuple([ACTIONS.index(action) for action, _ in row] for row in processor.DECODED)
    arguments = tuple([argument for _, argument in row] for row in processor.DECODED)
    return written_out(lines, {"NUMBERS": numbers, "ARGUMENTS": arguments})


def straight_line(memory: bytes, model: int) -> Routine:
    """`processor.run` for one program, with each fetch done in advance.

    It may pass `last_step` by one trip through the program, and it counts no paths.
    """
    listed = list(instructions(memory))
    starts = {CELLS[model][address] for _, _, address in listed if address is not None}
    lines = ["def run(m, last_step, paths):", " while m.running and m.steps < last_step:"]
    lines.append("  steps = 0")
    goes_on = False
    for step, code, address in listed:
        if not any(memory[step:]):
            break
        if step in starts or not goes_on:
            lines.append(f"  if m.pc == {ADDRESS[step]}:")
        lines += [f"   {line}" for line in one_instruction(step, code, address, model)]
        goes_on = instruction(code, MODELS[model]).flow is Flow.NEXT
    lines.append("  m.steps += steps")
    lines.append("  if steps == 0: interpret(m, m.steps + 1, paths)")  # any other address
    return written_out(lines, {"interpret": processor.run})


def one_instruction(step: int, code: int, address: int | None, model: int) -> list[str]:
    """Where it assigns to the model or to memory, it only tells the compiler what they hold."""
    action, argument = processor.DECODED[model][code]
    lines = [f"m.pc = {NEXT[ADDRESS[step]]}; steps += 1"]
    if instruction(code, MODELS[model]).operand in (Operand.ADDRESS, Operand.POINTER):
        lines.append(f"m.model = {model}")
    if address is not None:
        lines.append(f"m.memory[{step + 1}] = {address}")
    lines.append(f"action_{ACTIONS.index(action)}(m, {argument})")
    return [*lines, "if not m.running: m.steps += steps; return"]


def kernel(memory: bytes, model: int) -> Routine:
    """`press_rows` compiled: for this memory, or with none for any. It runs without the GIL."""
    with _lock:
        return _kernel(memory, model)


@cache
def _kernel(memory: bytes, model: int) -> Routine:
    function = twin_of(press_rows, run=straight_line(memory, model) if memory else processor.run)
    if folder := store.open_entry(memory, model):
        try:
            compiled = compile_rows(function, folder)
            store.seal(folder)
            return compiled
        except (OSError, RuntimeError):  # a cache that cannot be written costs only time
            pass
    return compile_rows(function, None)


def compile_rows(function: FunctionType, folder: Path | None) -> Routine:
    whole, usual = numba.int64, numba.config.CACHE_DIR
    records = numba.from_dtype(RECORD)[::1]
    keys, row, rows = numba.uint8[:, ::1], whole[::1], whole[:, ::1]
    signature = whole(records, keys, row, whole, whole, row, rows, row)
    if folder:
        function.__code__ = function.__code__.replace(co_filename=str(folder / store.STUB))
        numba.config.CACHE_DIR = str(folder)
    try:
        compiled: Routine = numba.njit(signature, nogil=True, cache=bool(folder), **OPTIONS)(
            function
        )
    finally:
        numba.config.CACHE_DIR = usual
    return compiled


def to_records(m: State, count: int = 1) -> NDArray[np.void]:
    memory = m.memory + [0] * (POSITIONS - len(m.memory))
    values = tuple(memory if name == "memory" else getattr(m, name) for name in _ORDER)
    return np.array([values], RECORD).repeat(count)
