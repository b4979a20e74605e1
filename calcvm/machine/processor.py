"""Fetch and execute."""

from functools import lru_cache

from .instructions import Action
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


def sprint(m: State, last_step: int) -> None:
    """`run` for plain Python when no paths are wanted: each fetch is done in advance."""
    fetched = fetch_all(bytes(m.memory), m.model)
    for steps in range(m.steps, last_step):
        if not m.running:
            m.steps = steps
            return
        action, argument, m.pc = fetched[m.pc]
        action(m, argument)
    m.steps = max(m.steps, last_step)


@lru_cache(maxsize=16)
def fetch_all(memory: bytes, model: int) -> list[tuple[Action, int, int]]:
    """For each address: the action there, its argument, and the next address."""
    return [(*DECODED[model][memory[cell]], NEXT[at]) for at, cell in enumerate(CELLS[model])]
