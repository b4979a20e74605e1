"""The calculators that calcvm can be, and how each maps addresses to memory."""

from typing import NamedTuple

# Any byte is an address, at position 10 × high digit + low digit; step 104 is A4.
POSITIONS = 160
POSITION = tuple(10 * (address >> 4) + (address & 15) for address in range(256))
ADDRESS = tuple((position // 10) << 4 | position % 10 for position in range(POSITIONS))
NEXT = tuple(ADDRESS[(position + 1) % POSITIONS] for position in POSITION)
PREVIOUS = tuple(ADDRESS[(position - 1) % POSITIONS] for position in POSITION)


class Model(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    title: str  # as on its case
    steps: int
    registers: int  # a higher register number wraps round to R0
    restart: int = 112  # past its last step memory repeats, and from this position once more
    shown: int = 120  # program mode shows the bytes below this position
    k_functions: bool = True  # whole part, logic, the random key...
    still_pointer: int = -1  # the register digit that points without counting

    @property
    def number(self) -> int:
        """How the state names it."""
        return MODELS.index(self)

    def cell(self, address: int) -> int:
        position = POSITION[address]
        return position % self.steps if position < self.restart else position - self.restart

    def count(self, digit: int) -> int:
        """What an indirect instruction adds to its register: R0-R3 count down, R4-R6 up."""
        register = digit % self.registers
        if digit == self.still_pointer or register >= 7:
            return 0
        return -1 if register < 4 else 1


MK61 = Model("mk61", ("mk52",), "МК 61", steps=105, registers=15)
B3_34 = Model(
    "b3-34", ("mk54", "mk56"), "Б3-34", steps=98, registers=14, k_functions=False, still_pointer=14
)
# No such device exists: it is for a program that is still too long.
DRAFT = Model("draft", (), "МК 61+", POSITIONS, registers=15, restart=POSITIONS, shown=POSITIONS)
MODELS = (MK61, B3_34, DRAFT)

# The same as tables, by the model's number, for compiled code.
CELLS = tuple(tuple(map(model.cell, range(256))) for model in MODELS)
COUNTS = tuple(tuple(map(model.count, range(16))) for model in MODELS)
REGISTER_OF = tuple(tuple(digit % model.registers for digit in range(16)) for model in MODELS)
