"""Rows of keys, each pressed on a copy of one calculator.

Like the machine, this code runs both plain and compiled, and keeps to the same subset of Python.
A parameter of type Any is a list or a dict in plain Python, or a numpy array.
"""

from typing import Any

from ..machine.keyboard import press
from ..machine.processor import run_in_python
from ..machine.state import State

END_OF_ROW = 255  # in place of a key, it pads a short row

# The columns of a row of results.
OUTCOME = 0  # one of the outcomes below
STEPS = 1  # how many instructions the row ran
STOP_ADDRESS = 2  # the address at which the program stopped
HAS_DRAWN = 3  # 1 if the random key drew from the uniform generator in this row
FIRST_VALUE = 4  # from this column on: the packed numbers of the registers that were asked for

KEEP_SEED = 0  # in place of a row's state for the uniform generator

# The outcomes of a row.
STOPPED = 0
ERROR = 1  # it ended with ЕГГОГ, or in program mode
ENDLESS = 2  # it hung: the program did not stop within `max_steps` instructions
SKIPPED = 3  # it would have gone on from a row that hung


def read_register(m: State, index: int) -> int:
    """Return the packed number in a register, by its index in X, Y, Z, T, X1, R0, R1 and so on."""
    if index == 0:
        return m.x
    if index == 1:
        return m.y
    if index == 2:
        return m.z
    if index == 3:
        return m.t
    if index == 4:
        return m.x1
    return m.registers[index - 5]  # R0 comes after those five


def record_results(m: State, registers: Any, results: Any, row: int) -> None:
    """Fill one row of `results` with a state's outcome, count of steps, pc and register values.

    The outcome is ERROR for ЕГГОГ or program mode, and otherwise STOPPED. `registers` lists the
    ones to record, as `read_register` numbers them.
    """
    results[row, OUTCOME] = ERROR if m.error or m.programming else STOPPED
    results[row, STEPS] = m.steps
    results[row, STOP_ADDRESS] = m.pc
    for column in range(len(registers)):
        results[row, FIRST_VALUE + column] = read_register(m, registers[column])


def press_rows(
    machines: Any,
    keys: Any,
    depths: Any,
    seeds: Any,
    max_steps: int,
    max_hangs: int,
    registers: Any,
    results: Any,
    paths: Any,
) -> int:
    """Press each row of `keys`, fill in its row of `results`, and return how many rows are done.

    `depths` gives each row a depth. A row of depth 0 starts from the state machines[0]. A row of
    depth d goes on from where the latest row of depth d - 1 ended, so rows that begin alike share
    that work. It leaves its own state in machines[d + 1]; assigning there must copy the state.

    `seeds` gives each row the state to which the uniform generator is set first, or KEEP_SEED.

    A row hangs if it runs more than `max_steps` instructions, and the rows that would go on from it
    are skipped. The work ends early once `max_hangs` rows have hung; -1 means no limit.

    `registers` lists those to record, as `read_register` numbers them. `paths` is as
    `processor.run` describes it.
    """
    no_hang = len(machines)  # deeper than any row
    hung_depth = no_hang  # the depth of the row that has just hung, if one has
    hangs = 0
    for row in range(len(keys)):
        depth = depths[row]
        if depth > hung_depth:
            results[row, OUTCOME] = SKIPPED
            continue
        hung_depth = no_hang
        machines[depth + 1] = machines[depth]
        m = machines[depth + 1]
        m.steps = 0
        if seeds[row] != KEEP_SEED:
            m.seed = seeds[row]
        seed_before = m.seed

        # This loop must stay here: compiling replaces `run_in_python` in this function only.
        row_keys = keys[row]
        for column in range(len(row_keys)):
            key = int(row_keys[column])
            if key == END_OF_ROW:
                break
            press(m, key)
            if m.running:
                run_in_python(m, max_steps, paths)
                # Code that is compiled for one program may run past its limit before it stops.
                if m.running or m.steps > max_steps:
                    hung_depth = depth
                    break

        record_results(m, registers, results, row)
        results[row, HAS_DRAWN] = m.seed != seed_before
        if hung_depth != no_hang:
            results[row, OUTCOME] = ENDLESS
            results[row, STEPS] = max_steps + 1
            hangs += 1
            if hangs == max_hangs:
                return row + 1
    return len(keys)
