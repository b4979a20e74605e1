"""Games of chance: which comparisons need many seeds, and how a reference sees the draws.

A *draw* is one number from the random key. The key runs on calcvm's uniform generator here, so a
seed fixes the whole sequence of draws, and a reference can compute it without the calculator.
"""

import inspect
from collections.abc import Callable
from decimal import Decimal
from typing import NoReturn

from ..asm.keys import parse_keys
from ..asm.program import Program, decode_instructions
from ..asm.spelling import keys_for_opcode
from ..calculator import uniform_generator_state
from ..digits import to_decimal
from ..language import tr
from ..machine.opcodes import RANDOM
from ..machine.random_key import next_seed, uniform_random_number

RANDOM_PARAMETER = "random"  # of a Python reference that wants to see the draws
DEFAULT_DRAW_SEED = 0  # of every case, in a comparison that is not played on many seeds
DRAW_SEEDS_PER_SAMPLE = 1_000_000  # the sample of `--seed 3` takes its seeds from 3,000,000 up
MAX_FIRST_DRAW_SEED = 10**11  # so that every seed is short enough for `run --seed` and `.seed`


class Draw(float):
    """A draw as a float, whose products are computed in decimal, as on the calculator.

    With a plain float, int(0.29 * 100) is 28, and a right program would be a mismatch.
    """

    def __mul__(self, factor: float) -> float:
        """Return the decimal product, as a Draw again."""
        if not isinstance(factor, int | float):
            return NotImplemented
        return Draw(Decimal(str(self)) * Decimal(str(+factor)))  # the + makes True into 1

    __rmul__ = __mul__


class Draws:
    """A function that returns, call by call, the numbers that the random key gives for a seed."""

    def __init__(self, seed: int) -> None:
        self.generator_state = uniform_generator_state(seed)
        self.count = 0  # of the numbers returned so far

    def __call__(self, *arguments: object, **keywords: object) -> float:
        """Return the next draw, which is between 0 and 1. Raise TypeError if given any argument."""
        if arguments or keywords:  # Python's own message would name this class, and not `random`
            raise TypeError(tr("random() takes no arguments"))
        self.generator_state = next_seed(self.generator_state)
        self.count += 1
        number = to_decimal(uniform_random_number(self.generator_state))
        assert number is not None
        return Draw(number)

    def __getattr__(self, name: str) -> NoReturn:
        """Raise an AttributeError that explains the slip in `random.randint(1, 6)`."""
        raise AttributeError(tr("the parameter random is a function; call random()"))

    def __repr__(self) -> str:
        """Return the text that a message quotes if the reference gives `random` as its answer."""
        return f"<function {RANDOM_PARAMETER}>"


def explain_misuse_of_random(error_text: str) -> str:
    """Return a hint on how `random` is called if the error comes of misusing it, or else ""."""
    got_arguments = tr("random() takes no arguments") in error_text
    was_not_called = f"'{Draws.__name__}'" in error_text  # as in Python's error for `random * 6`
    if got_arguments or was_not_called:
        return tr("call random() for a number between 0 and 1; a die is int(random() * 6) + 1")
    return ""


def first_draw_seed(sample_seed: int) -> int:
    """Return the lowest of the random key's seeds that the sample with this seed plays."""
    return sample_seed * DRAW_SEEDS_PER_SAMPLE % MAX_FIRST_DRAW_SEED


def count_draws(seed: int, final_state: int) -> int:
    """Return how many draws take the generator from this seed to `final_state`.

    That must be a state which it has reached, or the search takes very long.
    """
    draws = Draws(seed)
    while draws.generator_state != final_state:
        draws()
    return draws.count


def has_random_parameter(function: Callable[..., object]) -> bool:
    """Return whether the function has a parameter named `random` that can take a function.

    One whose default is a value, as in `random=False`, means something else.
    """
    try:
        parameter = inspect.signature(function).parameters.get(RANDOM_PARAMETER)
    except (TypeError, ValueError):  # some built-in functions have no signature
        return False
    if parameter is None:
        return False
    default = parameter.default
    return default is parameter.empty or default is None or callable(default)


def uses_random_key(program: Program, key_lines: list[str]) -> bool:
    """Return whether the program has the random key's instruction, or these lines press it."""
    if any(opcode == RANDOM for _, opcode, _ in decode_instructions(program.code)):
        return True
    random_keys = bytes(keys_for_opcode(RANDOM) or [])
    return any(random_keys in bytes(parse_keys(line, program)) for line in key_lines)
