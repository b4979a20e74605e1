"""Everything that the machine remembers, as integers."""

from dataclasses import dataclass, field, fields
from operator import attrgetter

from .models import MK61

# Why ЕГГОГ is shown.
REFUSED_ARGUMENT, OVERFLOW, SECOND_OVERFLOW = 1, 2, 3


@dataclass(slots=True)
class State:
    x: int = 0
    y: int = 0
    z: int = 0
    t: int = 0
    x1: int = 0  # the previous X
    registers: list[int] = field(default_factory=lambda: [0] * MK61.registers)

    memory: list[int] = field(default_factory=lambda: [0] * MK61.steps)
    pc: int = 0
    returns: int = 0  # five addresses, the newest in the lowest byte
    running: int = 0
    steps: int = 0  # program instructions run so far

    # The number on display and its entry: see entry.py.
    x2: int = 0
    lift: int = 1  # the next digit pushes the stack
    typed: int = 0  # mantissa digits entered, or IN_EXPONENT
    base: int = 0  # the exponent that EE started from, or AFTER_POINT
    lead: int = 0  # a number whose first digit is left over for the next EE
    error: int = 0
    restored: int = 0  # X2 went to X during this instruction

    # The text on display. While `places` is 0 it is X2 formatted, and the rest is unused.
    places: int = 0
    text: int = 0
    point: int = 0  # the place that the point follows; 0 for none
    field_sign: int = 0  # of the exponent field: 1, -1, or 0 for blank
    field_digits: int = 0

    prefix: int = 0  # F or K
    pending: int = 0  # an opcode that waits for its register or address
    tens: int = -1  # the first digit of that address
    programming: int = 0
    angle: int = 0
    seed: int = 0  # of the even generator; with 0 the random key is the device's own
    model: int = 0  # its number in MODELS
    hidden: int = 0  # a number whose digits the device's random key works from

    def copy(self) -> "State":
        twin = State(*_values_of(self))
        twin.registers, twin.memory = self.registers.copy(), self.memory.copy()
        return twin


FIELDS = tuple(each.name for each in fields(State))
_values_of = attrgetter(*FIELDS)
