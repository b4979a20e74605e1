"""Games of chance: which comparisons need many seeds, and how a reference sees the draws.

A *draw* is one number from the random key. The key runs on calcvm's uniform generator here, so a
seed fixes the whole sequence of draws, and a reference can compute it without the calculator.
"""

import inspect
from collections.abc import Callable

from ..asm.keys import parse_keys
from ..asm.program import Program, decode_instructions
from ..asm.spelling import keys_for_opcode
from ..calculator import uniform_generator_state
from ..digits import to_decimal
from ..machine.opcodes import RANDOM
from ..machine.random_key import next_seed, uniform_random_number

RANDOM_PARAMETER = "random"  # of a Python reference that wants to see the draws
DEFAULT_DRAW_SEED = 0  # of every case, in a comparison that is not played on many seeds
DRAW_SEEDS_PER_SAMPLE = 1_000_000  # the sample of `--seed 3` takes its seeds from 3,000,000 up


class Draws:
    """A function that returns, call by call, the numbers that the random key gives for a seed."""

    def __init__(self, seed: int) -> None:
        self.generator_state = uniform_generator_state(seed)
        self.count = 0  # of the numbers returned so far

    def __call__(self) -> float:
        """Return the next draw, which is between 0 and 1."""
        self.generator_state = next_seed(self.generator_state)
        self.count += 1
        number = to_decimal(uniform_random_number(self.generator_state))
        assert number is not None
        return float(number)


def first_draw_seed(sample_seed: int) -> int:
    """Return the lowest of the random key's seeds that the sample with this seed plays."""
    return sample_seed * DRAW_SEEDS_PER_SAMPLE


def count_draws(seed: int, final_state: int) -> int:
    """Return how many draws take the generator from this seed to a state that it has reached."""
    draws = Draws(seed)
    while draws.generator_state != final_state:
        draws()
    return draws.count


def has_random_parameter(function: Callable[..., object]) -> bool:
    """Return whether the function has a parameter named `random`."""
    try:
        return RANDOM_PARAMETER in inspect.signature(function).parameters
    except (TypeError, ValueError):  # some built-in functions have no signature
        return False


def uses_random_key(program: Program, key_lines: list[str]) -> bool:
    """Return whether the program has the random key's instruction, or these lines press it."""
    if any(opcode == RANDOM for _, opcode, _ in decode_instructions(program.code)):
        return True
    random_keys = bytes(keys_for_opcode(RANDOM) or [])
    return any(random_keys in bytes(parse_keys(line, program)) for line in key_lines)
