"""Rows of keys, each pressed on a copy of one calculator. This too runs plain or compiled."""

from typing import Any

from ..machine.keyboard import press
from ..machine.processor import run
from ..machine.state import State

END = 255  # pads a short row
STOPPED, ERROR, ENDLESS, SKIPPED = range(4)
OUTCOME, STEPS, REST, VALUES = range(4)  # the columns of the results; REST is the address


def number_at(m: State, index: int) -> int:
    """By its place in `registers.NAMES`."""
    if index == 0:
        return m.x
    if index < 5:
        return m.y if index == 1 else m.z if index == 2 else m.t if index == 3 else m.x1
    return m.registers[index - 5]


def press_rows(
    machines: Any,
    keys: Any,
    depths: Any,
    budget: int,
    patience: int,
    read: Any,
    results: Any,
    paths: Any,
) -> int:
    """Returns how many rows are done, which is all unless `patience` of them do not stop.

    A row of depth 0 starts from machines[0]. A deeper one goes on from the last row of the depth
    above, so rows that begin alike share that work.
    """
    stuck = len(machines)  # the depth of a row that did not stop
    for row in range(len(keys)):
        depth = depths[row]
        if depth > stuck:
            results[row, OUTCOME] = SKIPPED
            continue
        stuck = len(machines)
        machines[depth + 1] = machines[depth]
        m = machines[depth + 1]
        m.steps = 0
        for column in range(len(keys[row])):
            if keys[row][column] == END:
                break
            press(m, int(keys[row][column]))
            if m.running:
                run(m, budget, paths)
                if m.running or m.steps > budget:
                    stuck = depth
                    break
        results[row, OUTCOME] = ERROR if m.error or m.programming else STOPPED
        results[row, STEPS], results[row, REST] = m.steps, m.pc
        for column in range(len(read)):
            results[row, VALUES + column] = number_at(m, read[column])
        if stuck == depth:
            results[row, OUTCOME], results[row, STEPS] = ENDLESS, budget + 1
            patience -= 1
            if patience == 0:
                return row + 1
    return len(keys)
