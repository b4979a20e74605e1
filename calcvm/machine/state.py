"""Everything that the machine remembers, as integers."""

from dataclasses import dataclass, field, fields
from operator import attrgetter

from .models import MK61

# Values of `State.error`, which say why ЕГГОГ is shown.
REFUSED_ARGUMENT = 1  # as in a division by zero
OVERFLOW = 2
SECOND_OVERFLOW = 3  # an exponent from 200 to 299, which shows 3ГГ0Г

NO_DIGIT = -1  # a value of `State.tens`
RETURN_STACK_DEPTH = 5  # how many addresses `State.returns` holds
STEP_AFTER_EMPTY_RETURN = 1  # the stack starts full of 00, and RTN goes on after that address


@dataclass(slots=True)
class State:
    """The whole state of one calculator. The names of the fields are a stored format.

    Numbers are packed as number.py describes. Flags are 0 or 1.
    """

    x: int = 0
    y: int = 0
    z: int = 0
    t: int = 0
    x1: int = 0  # the previous X
    registers: list[int] = field(default_factory=lambda: [0] * MK61.registers)

    memory: list[int] = field(default_factory=lambda: [0] * MK61.steps)  # the program's bytes
    pc: int = 0  # the address of the next byte to run; models.py maps it to a step of memory
    returns: int = 0  # the return stack: five addresses, the newest in the lowest byte
    running: int = 0  # flag: the program is running
    steps: int = 0  # how many program instructions have run so far

    # The number on display and its entry: see entry.py.
    x2: int = 0
    lift: int = 1  # flag: the next digit pushes the stack
    typed: int = 0  # how many digits of the mantissa have been entered, or IN_EXPONENT
    base: int = 0  # X2's exponent when EE was pressed, or AFTER_POINT once a point is typed
    lead: int = 0  # a number whose first digit the next EE will put in place of X2's first digit
    error: int = 0  # why ЕГГОГ is shown, or 0 if it is not
    restored: int = 0  # flag: this instruction has copied X2 to X, or shown an error

    # The text on display. While `places` is 0 it is X2 formatted, and these fields are unused.
    places: int = 0  # how many digits are lit
    text: int = 0  # a number that holds those digits
    point: int = 0  # the place that the point follows; 0 for none
    field_sign: int = 0  # the sign of the exponent field: 1, -1, or 0 if the field is blank
    field_digits: int = 0  # the two digits of the exponent field

    prefix: int = 0  # the key F or K, if it was the last one pressed; otherwise 0
    pending: int = 0  # an opcode that waits for its register or address; otherwise 0
    tens: int = NO_DIGIT  # the first digit of that address, once it has been typed
    programming: int = 0  # flag: keys are written to memory, not executed
    angle: int = 0  # the angle switch: RADIANS, DEGREES or GRADS
    seed: int = 0  # the state of the uniform generator; with 0 the random key is the device's own
    model: int = 0  # an index into MODELS
    hidden: int = 0  # a number whose digits the device's random key works from

    def copy(self) -> "State":
        """Return an independent copy, with its own lists of registers and memory."""
        duplicate = State(*_field_values(self))
        duplicate.registers = self.registers.copy()
        duplicate.memory = self.memory.copy()
        return duplicate


FIELDS = tuple(state_field.name for state_field in fields(State))
_field_values = attrgetter(*FIELDS)
