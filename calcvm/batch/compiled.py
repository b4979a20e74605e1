"""The machine's own source, compiled by numba. Importing this needs the `fast` extra.

How it works. A *kernel* is `rows.press_rows` compiled together with all that it calls.

- A `State` becomes a numpy record with the same fields, so `m.x` means the same in both.
- No function of the machine is decorated or changed. `copy_for_numba` gives numba a copy of each,
  with the same bytecode but with its tables as arrays, and registers every function that it calls.
- numba cannot call through a table of functions. `generate_execute` therefore writes the dispatch
  out as source text, from the table of opcodes.
- The *interpreter* is the kernel that runs any program. A *straight-line* kernel runs one program:
  `generate_straight_line` writes its instructions out as calls with constant arguments.
- cache.py keeps kernels on disk, and linking.py shortens the compile.

What always holds.

- No instruction is written twice: a kernel runs the plain machine's code, and a run that stops
  ends in the same state in both. tests/batch/test_compiled.py checks that.
- Compiled code wraps at 64 bits and checks no bounds. The machine must keep to the subset of
  Python that machine/__init__.py describes.
- A straight-line kernel is right only for the memory and the model that it was compiled for. It
  counts no paths, and may overrun its limit by one trip through the program.
- A kernel runs without the GIL, so threads can share it.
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

from ..asm.program import decode_instructions
from ..machine import (
    arithmetic,
    entry,
    functions,
    hexdigits,
    indirect,
    number,
    processor,
    random_key,
)
from ..machine.models import ADDRESS_AT, CELLS, MODELS, NEXT_ADDRESS, POSITIONS
from ..machine.opcodes import Flow, Operand, instruction
from ..machine.state import FIELDS, State
from . import cache as disk_cache
from .rows import press_rows

try:
    from .linking import compiler_for_parts

    INNER_FUNCTION_OPTIONS = {"pipeline_class": compiler_for_parts}
except ImportError:  # this version of numba has moved the internals that linking.py needs
    INNER_FUNCTION_OPTIONS = {}

AnyFunction = Callable[..., Any]

# No checks for division by zero and no reference counts: the machine needs neither.
JIT_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# The layout of a state's record. Its first fields are interleaved, since side by side X, Y and Z
# would be pushed as one vector, which stalls after a write to X alone.
_INTERLEAVED_FIELDS = ("x", "pc", "y", "steps", "z", "lift", "t")
# A refresh sets these four, which as narrow neighbours are written at once.
_NARROW_FIELDS = ("typed", "places", "restored", "error")
_FIELD_ORDER = tuple(dict.fromkeys([*_INTERLEAVED_FIELDS, *_NARROW_FIELDS, *FIELDS]))
_FIELD_TYPES: dict[str, Any] = {
    **dict.fromkeys(FIELDS, np.int64),
    **dict.fromkeys(_NARROW_FIELDS, np.int16),
    "registers": (np.int64, len(State().registers)),
    "memory": (np.uint8, POSITIONS),
}
STATE_RECORD = np.dtype([(name, _FIELD_TYPES[name]) for name in _FIELD_ORDER])

# These stay calls. All else is inlined, and shrinks to a few lines where its argument is known.
NOT_INLINED: set[AnyFunction] = {
    arithmetic.add_hex,
    arithmetic.is_whole,
    arithmetic.logic,
    arithmetic.smaller_term_wins,
    arithmetic.square_root,
    arithmetic.sum_shows_error,
    entry.enter_exponent,
    entry.format_text,
    entry.show_error,
    entry.show_overflow,
    entry.show_second_overflow,
    functions.add_multiples,
    functions.continued_fraction,
    functions.exp,
    functions.from_sixtieths,
    functions.inverse_trigonometric,
    functions.ln,
    functions.split_hex_at_point,
    functions.trigonometric,
    hexdigits.add_by_digits,
    hexdigits.add_work,
    hexdigits.divide_by_digits,
    hexdigits.hex_integer_part,
    hexdigits.multiply_by_digits,
    hexdigits.subtract_work,
    hexdigits.work_to_number,
    indirect.shift_and_count_by_digits,
    number.from_nibbles,
    number.nibbles_of,
    processor.execute,
    random_key.device_random_number,
}

# Each distinct action. Generated source calls the one at index n as `action_n`.
ACTIONS = list(dict.fromkeys(action for table in processor.DECODED for action, _ in table))

_registered: set[AnyFunction] = set()
_compile_lock = Lock()


# Handing the machine's functions to numba.


def copy_for_numba(function: AnyFunction, **replacements: AnyFunction) -> FunctionType:
    """Return a copy of a function that numba can compile, and register each function it calls.

    The copy has the same bytecode and globals of its own, in which tuples have become arrays.
    `replacements` swaps globals by name, for this function only and not for those that it calls.
    """
    assert isinstance(function, FunctionType)
    used_globals = {
        name: replacements.get(name, function.__globals__[name])
        for name in function.__code__.co_names
        if name in function.__globals__
    }
    closed_over = [cell.cell_contents for cell in function.__closure__ or ()]
    for used in [*used_globals.values(), *closed_over]:
        if isinstance(used, FunctionType):
            register_with_numba(used)

    new_globals = {name: table_to_array(used) for name, used in used_globals.items()}
    new_globals["__name__"] = __name__
    return FunctionType(function.__code__, new_globals, closure=function.__closure__)


def table_to_array(constant: object) -> object:
    """Return a tuple as a numpy array, and any other object unchanged."""
    if constant is number.POWERS_OF_TEN:
        # Numbers that are known to be small and positive are quicker to divide by.
        return np.array(constant, np.uint32)
    if isinstance(constant, tuple):
        return np.array(constant)
    return constant


def register_with_numba(function: AnyFunction) -> None:
    """Let compiled code call a plain function, by giving numba a copy of it as its overload.

    Each function is registered only once. `processor.execute` gets generated code instead.
    """
    if function in _registered:
        return
    _registered.add(function)
    source_function = generate_execute() if function is processor.execute else function
    implementation = copy_for_numba(source_function)
    options = JIT_OPTIONS | INNER_FUNCTION_OPTIONS | {"forceinline": function not in NOT_INLINED}
    overload(function, jit_options=options, strict=False)(lambda *argument_types: implementation)


# Generated source.


def function_from_source(name: str, lines: list[str], more_globals: dict[str, Any]) -> AnyFunction:
    """Execute lines of Python source, and return the function with this name that they define.

    Its globals are `more_globals`, and each action as `action_0`, `action_1` and so on.
    """
    actions = {f"action_{index}": action for index, action in enumerate(ACTIONS)}
    namespace = more_globals | actions
    exec("\n".join(lines), namespace)
    function: AnyFunction = namespace[name]
    return function


def generate_execute() -> AnyFunction:
    """Return an equivalent of `processor.execute` that picks the action by a chain of `if`s.

    The compiler turns that chain into one jump.
    """
    lines = [
        "def execute(m, code):",
        "    index = ACTION_INDEXES[m.model, code]",
        "    argument = ARGUMENTS[m.model, code]",
    ]
    for index in range(len(ACTIONS)):
        lines.append(f"    if index == {index}: action_{index}(m, argument); return")

    action_indexes = []
    arguments = []
    for model_table in processor.DECODED:
        action_indexes.append([ACTIONS.index(action) for action, _ in model_table])
        arguments.append([argument for _, argument in model_table])
    tables = {"ACTION_INDEXES": tuple(action_indexes), "ARGUMENTS": tuple(arguments)}
    return function_from_source("execute", lines, tables)


def generate_straight_line(memory: bytes, model: int) -> AnyFunction:
    """Return an equivalent of `processor.run` for one program, with its instructions written out.

    Each trip round its loop passes every basic block of the program in order, and runs a block if
    pc is at its start. If a trip runs no block, `processor.run` runs one instruction. The step
    limit is checked only between trips, and no paths are counted.
    """
    lines = [
        "def run(m, step_limit, paths):",
        "    while m.running and m.steps < step_limit:",
        "        steps = 0",
        *(f"        {line}" for line in source_of_blocks(memory, model)),
        "        m.steps += steps",
        "        if steps == 0: interpret(m, m.steps + 1, paths)",
    ]
    return function_from_source("run", lines, {"interpret": processor.run})


def source_of_blocks(memory: bytes, model: int) -> list[str]:
    """Return a program as lines of Python source, with an `if m.pc == ...:` for each basic block.

    A block starts at each target of a direct jump, and after each instruction that may not go on
    to the next. The zeros at the end of memory are left out.
    """
    program = list(decode_instructions(memory))
    jump_targets = {CELLS[model][address] for _, _, address in program if address is not None}
    used_length = len(memory.rstrip(b"\0"))
    lines = []
    previous_goes_on = False
    for step, code, address in program:
        if step >= used_length:
            break
        if step in jump_targets or not previous_goes_on:
            lines.append(f"if m.pc == {ADDRESS_AT[step]}:")
        lines += [f"    {line}" for line in source_of_instruction(step, code, address, model)]
        previous_goes_on = instruction(code, MODELS[model]).flow is Flow.NEXT
    return lines


def source_of_instruction(step: int, code: int, address: int | None, model: int) -> list[str]:
    """Return lines of Python source that run one instruction, and `return` if the program stops.

    `address` is the second byte of a two-byte instruction, and otherwise None.
    """
    action, argument = processor.DECODED[model][code]
    lines = [f"m.pc = {NEXT_ADDRESS[ADDRESS_AT[step]]}", "steps += 1"]
    # These two assignments change nothing. They tell the compiler what the action will read.
    if instruction(code, MODELS[model]).operand in (Operand.ADDRESS, Operand.POINTER):
        lines.append(f"m.model = {model}")
    if address is not None:
        lines.append(f"m.memory[{step + 1}] = {address}")
    lines.append(f"action_{ACTIONS.index(action)}(m, {argument})")
    lines.append("if not m.running: m.steps += steps; return")
    return lines


# Kernels.


def get_kernel(memory: bytes, model: int) -> AnyFunction:
    """Return `press_rows` compiled for the program in `memory`, or for any program if it is empty.

    The first call loads or compiles it, while other threads wait. Later calls return the same one.
    """
    with _compile_lock:
        return _build_kernel(memory, model)


@cache
def _build_kernel(memory: bytes, model: int) -> AnyFunction:
    """Return the compiled `press_rows` from the disk cache, or compile it and try to store it.

    It is for the program in `memory`, or for any program if `memory` is empty.
    """
    run = generate_straight_line(memory, model) if memory else processor.run
    function = copy_for_numba(press_rows, run_in_python=run)
    cache_entry = disk_cache.open_entry(memory, model)
    if cache_entry:
        try:
            kernel = compile_kernel(function, cache_entry)
            disk_cache.seal_and_prune(cache_entry)
            return kernel
        except (OSError, RuntimeError):  # a cache that cannot be written costs only time
            pass
    return compile_kernel(function, None)


def compile_kernel(function: FunctionType, cache_entry: Path | None) -> AnyFunction:
    """Compile a copy of `press_rows` at once, and return the result.

    If a cache entry is given, numba loads the code from that folder, or else saves it there.
    """
    usual_cache_folder = numba.config.CACHE_DIR
    if cache_entry:
        # numba files its cache under a function's source file, so give it one inside the entry.
        stub_path = cache_entry / disk_cache.STUB_FILE
        function.__code__ = function.__code__.replace(co_filename=str(stub_path))
        numba.config.CACHE_DIR = str(cache_entry)
    try:
        jit = numba.njit(kernel_signature(), nogil=True, cache=bool(cache_entry), **JIT_OPTIONS)
        kernel: AnyFunction = jit(function)
    finally:
        numba.config.CACHE_DIR = usual_cache_folder
    return kernel


def kernel_signature() -> Any:
    """Return the numba types of the parameters and the result of `press_rows`."""
    integer = numba.int64
    return integer(
        numba.from_dtype(STATE_RECORD)[::1],  # machines
        numba.uint8[:, ::1],  # keys
        integer[::1],  # depths
        integer[::1],  # seeds
        integer,  # max_steps
        integer,  # max_hangs
        integer[::1],  # registers
        integer[:, ::1],  # results
        numba.optional(integer[::1]),  # paths
    )


def to_records(m: State, count: int = 1) -> NDArray[np.void]:
    """Return an array of `count` numpy records for compiled code, each a copy of this state."""
    values = {name: getattr(m, name) for name in _FIELD_ORDER}
    values["memory"] = m.memory + [0] * (POSITIONS - len(m.memory))  # one size for every model
    return np.array([tuple(values.values())], STATE_RECORD).repeat(count)
