"""Fetch and execute."""

from .models import CELLS, MODELS, NEXT
from .opcodes import decode
from .state import State

DECODED = [[decode(code, model) for code in range(256)] for model in MODELS]


def execute(m: State, code: int) -> None:
    action, argument = DECODED[m.model][code]
    action(m, argument)


def next_opcode(m: State) -> int:
    return m.memory[CELLS[m.model][m.pc]]


def run(m: State, last_step: int, paths: dict[int, int] | None) -> None:
    """Run until the program stops or `m.steps` reaches `last_step`.

    `paths` counts how often each address led to each other, by 256 × the one + the other.
    """
    cells = CELLS[m.model]
    while m.running and m.steps < last_step:
        address = m.pc
        m.pc = NEXT[address]
        m.steps += 1
        execute(m, m.memory[cells[address]])
        if paths is not None:
            paths[256 * address + m.pc] += 1
