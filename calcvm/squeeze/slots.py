"""The parts of the machine's state that the analysis follows, each with a number: its slot.

A set of slots is held as a bit mask, in which bit n stands for slot n.
"""

from collections.abc import Iterable

from ..asm.registers import CANONICAL_REGISTERS, STACK_REGISTERS

# The first slots are the stack and the registers, in the order of CANONICAL_REGISTERS.
STACK_SLOTS = range(len(STACK_REGISTERS))
X, Y, Z, T, X1 = STACK_SLOTS
# REGISTER_SLOTS[n] is the slot of register n.
REGISTER_SLOTS = range(len(STACK_REGISTERS), len(CANONICAL_REGISTERS))

X2 = len(CANONICAL_REGISTERS)  # the number on display, which typing edits
LIFT = X2 + 1  # what the next digit does: push the stack, replace X or continue a number
EXPONENT = X2 + 2  # whether CHS would change the sign of an exponent that is being typed
SEED = X2 + 3  # the state of the uniform generator, which can replace the device's random key
HIDDEN = X2 + 4  # the hidden number of the device's random key

ALL_SLOTS = range(HIDDEN + 1)
VISIBLE_SLOTS = (*STACK_SLOTS, *REGISTER_SLOTS)  # those that a user can look at

SlotMask = int  # a set of slots: bit n is set if slot n is in it
NO_SLOTS: SlotMask = 0
LIFT_MASK: SlotMask = 1 << LIFT
EXPONENT_MASK: SlotMask = 1 << EXPONENT


def mask_of(slots: Iterable[int]) -> SlotMask:
    """Return the bit mask in which the bits of these slots are set."""
    mask = NO_SLOTS
    for slot in slots:
        mask |= 1 << slot
    return mask


VISIBLE = mask_of(VISIBLE_SLOTS)


def has_slot(mask: SlotMask, slot: int) -> bool:
    """Return whether the slot's bit is set in the mask."""
    return bool(mask & (1 << slot))


def slots_named(names: Iterable[str]) -> list[int]:
    """Return the slots of the registers with these standard names, such as "Y" or "R2"."""
    return [CANONICAL_REGISTERS.index(name) for name in names]
