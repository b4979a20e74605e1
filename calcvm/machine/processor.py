"""The loop that fetches and executes a program's instructions."""

from functools import lru_cache

from .arithmetic import is_whole
from .instructions import Action
from .models import CELLS, MODELS, NEXT_ADDRESS
from .opcodes import TABLE, TEN_TO, decode
from .state import State

# For each model and each opcode: the action, and the argument to call it with.
DECODED = [[decode(code, model) for code in range(256)] for model in MODELS]
TEN_TO_ACTION = TABLE[TEN_TO].action


def execute(m: State, code: int) -> None:
    """Call the action that this opcode has on the state's model. The caller advances pc first."""
    action, argument = DECODED[m.model][code]
    action(m, argument)


def next_opcode(m: State) -> int:
    """Return the byte of program memory at pc."""
    return m.memory[CELLS[m.model][m.pc]]


def run(m: State, step_limit: int, paths: dict[int, int] | None) -> None:
    """Run the program until it stops or `m.steps` reaches `step_limit`.

    If `paths` is given, it counts how often each address led to each other, under the key
    256 × the instruction's address + the next address. Its counts must default to 0.
    A 10^x of a whole number counts as leading to itself, so that callers can charge it less.
    """
    step_at_address = CELLS[m.model]
    while m.running and m.steps < step_limit:
        address = m.pc
        m.pc = NEXT_ADDRESS[address]
        m.steps += 1
        code = m.memory[step_at_address[address]]
        execute(m, code)
        if paths is not None:
            is_whole_power = code == TEN_TO and is_whole(m.x1)
            paths[256 * address + (address if is_whole_power else m.pc)] += 1


def run_in_python(m: State, step_limit: int, paths: dict[int, int] | None) -> None:
    """Do what `run` does, in the quickest way for plain Python. It cannot be compiled."""
    if paths is None:
        run_predecoded(m, step_limit)
    else:
        run_predecoded_with_paths(m, step_limit, paths)


def run_predecoded(m: State, step_limit: int) -> None:
    """Run the program until it stops or `m.steps` reaches `step_limit`, without counting paths.

    In plain Python this is quicker than `run`: it decodes all of memory in advance, and writes
    `m.steps` only at the end.
    """
    decoded = decode_memory(bytes(m.memory), m.model)
    for steps in range(m.steps, step_limit):
        if not m.running:
            m.steps = steps
            return
        action, argument, m.pc = decoded[m.pc]
        action(m, argument)
    m.steps = max(m.steps, step_limit)


def run_predecoded_with_paths(m: State, step_limit: int, paths: dict[int, int]) -> None:
    """Do what `run` does, paths included, but decode all of memory in advance."""
    decoded = decode_memory(bytes(m.memory), m.model)
    for steps in range(m.steps, step_limit):
        if not m.running:
            m.steps = steps
            return
        address = m.pc
        action, argument, m.pc = decoded[address]
        action(m, argument)
        if action is TEN_TO_ACTION and is_whole(m.x1):
            paths[256 * address + address] += 1
        else:
            paths[256 * address + m.pc] += 1
    m.steps = max(m.steps, step_limit)


@lru_cache(maxsize=16)
def decode_memory(memory: bytes, model: int) -> list[tuple[Action, int, int]]:
    """Return, for each of the 256 addresses: the action there, its argument, the next address."""
    decoded = []
    for address, step in enumerate(CELLS[model]):
        action, argument = DECODED[model][memory[step]]
        decoded.append((action, argument, NEXT_ADDRESS[address]))
    return decoded
