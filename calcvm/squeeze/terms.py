"""Terms: symbolic values, each identified by how it was computed.

Terms are interned (hash-consed): the same operation on the same operands gives the same object. If
two terms are identical under `is`, the machine would hold the same value in both cases. Different
terms may or may not be equal in value.
"""

from functools import cache, lru_cache
from weakref import WeakValueDictionary

from ..machine import opcodes as op
from ..machine.keyboard import execute_from_keyboard, press
from ..machine.state import State
from . import bounds
from .bounds import ANY, Bounds
from .slots import NO_SLOTS, SlotMask

FOLDABLE = (op.TEN_TO, op.SQUARE, op.RECIPROCAL, op.SQRT)  # computed at once if X is a constant
CACHE_SIZE = 50_000  # terms that stay interned although nothing uses them


class Term:
    """A symbolic value. Make one with the functions of this module, and compare with `is`."""

    __slots__ = ("__weakref__", "bounds", "number", "source_slots")

    def __init__(
        self, bounds: Bounds, source_slots: SlotMask = NO_SLOTS, number: int | None = None
    ) -> None:
        """Store the value's bounds, the slots that it depends on, and its number if it is known."""
        self.bounds = bounds
        self.source_slots = source_slots
        self.number = number  # in the machine's packed form


# The known values of the LIFT slot: what the next digit does.
PUSHES = Term(ANY)  # it starts a number, and pushes the stack
REPLACES = Term(ANY)  # it starts a number in place of X, as after ENTER
CONTINUES = Term(ANY)  # it is added to the number that is being typed
# The known values of the EXPONENT slot.
IN_EXPONENT = Term(ANY)
NOT_IN_EXPONENT = Term(ANY)
FLAG_TERMS = frozenset({PUSHES, REPLACES, CONTINUES, IN_EXPONENT, NOT_IN_EXPONENT})

# What the analysis knows of one slot: a number's bounds, or one of FLAG_TERMS.
AbstractValue = Bounds | Term
# An abstract value for each slot.
AbstractState = tuple[AbstractValue, ...]

# Every term that is in use, so that it stays unique after it has left an lru_cache.
_INTERNED: WeakValueDictionary[object, Term] = WeakValueDictionary()


@lru_cache(CACHE_SIZE)
def variable(slot: int, slot_bounds: Bounds) -> Term:
    """Return the interned term for the unknown value that a slot holds at the start."""
    return _INTERNED.setdefault((slot, slot_bounds), Term(slot_bounds, source_slots=1 << slot))


@cache
def constant(number: int) -> Term:
    """Return the interned term for a known number, given in the machine's packed form."""
    return Term(bounds.of_number(number), number=number)


@lru_cache(CACHE_SIZE)
def derived(operation: object, result_bounds: Bounds, *operands: Term) -> Term:
    """Return the interned term for an operation on the operands, with their source slots.

    `operation` is any hashable tag, such as an opcode or a word. It is compared, never interpreted.
    """
    source_slots = NO_SLOTS
    for operand in operands:
        source_slots |= operand.source_slots
    return _INTERNED.setdefault(
        (operation, result_bounds, operands), Term(result_bounds, source_slots)
    )


@lru_cache(CACHE_SIZE)
def result_of(opcode: int, y: Term, x: Term) -> Term:
    """Return the term for a calculation on Y and X, in a canonical form so that equals are found.

    A function of X alone is given X twice.

    A few functions of a constant are computed. x^2 becomes x * x, y - x becomes y + (-x), and the
    operands of + and * are sorted, where the device gives the same digits either way.
    """
    if x.number is not None and opcode in FOLDABLE:
        number = evaluate(opcode, x.number)
        if number:  # neither an error nor zero
            return constant(number)
    if opcode == op.SQUARE:
        return result_of(op.MULTIPLY, x, x)
    if opcode == op.SUBTRACT and x.bounds.survives_refresh:
        return result_of(op.ADD, y, negation(x))

    operands = [y, x]
    is_decimal = x.bounds.is_decimal and y.bounds.is_decimal  # with A-F, even + depends on order
    if opcode in (op.ADD, op.MULTIPLY) and is_decimal:
        operands.sort(key=id)
    return derived(opcode, bounds.of_result(opcode, y.bounds, x.bounds), *operands)


def negation(x: Term) -> Term:
    """Return the term for -x."""
    return derived(op.CHS, x.bounds, x)


def evaluate(opcode: int, number: int) -> int | None:
    """Return a function's result for this X, by running it on a fresh machine; None for ЕГГОГ."""
    m = State(x=number)
    execute_from_keyboard(m, opcode)
    return None if m.error else m.x


@cache
def typed_number(keys: tuple[int, ...]) -> int | None:
    """Return the number that these keys leave in X on a fresh machine, or None for ЕГГОГ."""
    m = State()
    for key in keys:
        press(m, key)
    return None if m.error else m.x
