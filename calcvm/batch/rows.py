"""Rows of keys, each pressed on a copy of one calculator. This too runs plain or compiled."""

from typing import Any

from ..machine.keyboard import press
from ..machine.processor import run
from ..machine.state import State

END = 255  # pads a short row
STOPPED, ERROR, ENDLESS = range(3)
OUTCOME, STEPS, VALUES = range(3)  # the columns of the results


def number_at(m: State, index: int) -> int:
    """By its place in `registers.NAMES`."""
    if index == 0:
        return m.x
    if index < 5:
        return m.y if index == 1 else m.z if index == 2 else m.t if index == 3 else m.x1
    return m.registers[index - 5]


def press_rows(machines: Any, keys: Any, budget: int, read: Any, results: Any, paths: Any) -> int:
    """Each row starts from machines[0]. It ends at a hang, and returns how many rows are done."""
    for row in range(len(keys)):
        machines[1] = machines[0]
        m = machines[1]
        m.steps = 0
        for column in range(len(keys[row])):
            if keys[row][column] == END:
                break
            press(m, int(keys[row][column]))
            if m.running:
                run(m, budget, paths)
                if m.running or m.steps > budget:
                    results[row, OUTCOME], results[row, STEPS] = ENDLESS, budget + 1
                    return row + 1
        results[row, OUTCOME] = ERROR if m.error or m.programming else STOPPED
        results[row, STEPS] = m.steps
        for column in range(len(read)):
            results[row, VALUES + column] = number_at(m, read[column])
    return len(keys)
