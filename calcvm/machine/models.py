"""The calculators that calcvm can be, and how each maps addresses to memory.

An *address* is any byte, as a jump holds it. Its *position* is 10 × its high digit + its low
digit, so the address A4 is at position 104. A *step* is an index into a model's memory, which
`Model.cell` and CELLS give. A device has fewer steps than positions, so several share a step.
"""

from typing import NamedTuple

POSITIONS = 160  # the program counter wraps round after this many
POSITION_OF = tuple(10 * (address >> 4) + (address & 0xF) for address in range(256))  # by address
ADDRESS_AT = tuple(((position // 10) << 4) | position % 10 for position in range(POSITIONS))
# For each address, the address after it and the address before it.
NEXT_ADDRESS = tuple(ADDRESS_AT[(position + 1) % POSITIONS] for position in POSITION_OF)
PREVIOUS_ADDRESS = tuple(ADDRESS_AT[(position - 1) % POSITIONS] for position in POSITION_OF)


class Model(NamedTuple):
    """One kind of calculator: its names, its sizes, and where it differs from the MK-61."""

    name: str
    aliases: tuple[str, ...]
    title: str  # as printed on its case
    steps: int  # how many bytes of program it holds
    registers: int  # how many it has; a higher register number wraps round to R0
    restart: int = 112  # the position from which addresses count from step 00 again: see `cell`
    shown: int = 120  # program mode shows the bytes below this position, and blanks for the rest
    k_functions: bool = True  # whether it has the functions after К: INT, logic, RANDOM and others
    still_pointer: int = -1  # the register digit that points without counting, or -1 for none

    @property
    def number(self) -> int:
        """The model's index in MODELS, which is how a `State` refers to it."""
        return MODELS.index(self)

    def cell(self, address: int) -> int:
        """Return the step, an index into program memory, that an address byte refers to.

        Addresses past the end of memory wrap round to step 00, and at the position `restart` they
        start from step 00 again. On the MK-61, positions 105-111 are steps 00-06, and 112 is 00.
        """
        position = POSITION_OF[address]  # ten times the high digit plus the low one: A4 is 104
        if position < self.restart:
            return position % self.steps
        return position - self.restart

    def count(self, digit: int) -> int:
        """Return what an indirect instruction adds to the register that this digit names.

        That is -1 for R0-R3, 1 for R4-R6, and 0 for the other registers. It is also 0 for the
        digit `still_pointer`: on the B3-34, E names R0 but does not count it.
        """
        register = digit % self.registers
        if digit == self.still_pointer or register >= 7:
            return 0
        return -1 if register < 4 else 1


MK61 = Model("mk61", aliases=("mk52",), title="МК 61", steps=105, registers=15)
B3_34 = Model(
    "b3-34",
    aliases=("mk54", "mk56"),
    title="Б3-34",
    steps=98,
    registers=14,
    k_functions=False,
    still_pointer=14,
)
# No such device exists: it runs a program that is still too long.
DRAFT = Model(
    "draft",
    aliases=(),
    title="МК 61+",
    steps=POSITIONS,
    registers=15,
    restart=POSITIONS,
    shown=POSITIONS,
)
MODELS = (MK61, B3_34, DRAFT)

# Compiled code cannot call a method, so it reads these. A table is indexed first by the model's
# number, and then by an address or a register digit.
DRAFT_NUMBER = DRAFT.number
CELLS = tuple(tuple(map(model.cell, range(256))) for model in MODELS)
POINTER_CHANGES = tuple(tuple(map(model.count, range(16))) for model in MODELS)
REGISTER_OF = tuple(tuple(digit % model.registers for digit in range(16)) for model in MODELS)
