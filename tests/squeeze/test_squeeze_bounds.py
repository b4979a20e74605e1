"""The machine's results and failures lie within the bounds that squeeze reckons with."""

import random
from decimal import Decimal

import pytest
from helpers import CALCULATIONS

from calcvm.asm.tree import Operation
from calcvm.machine import opcodes as op
from calcvm.machine import processor
from calcvm.machine.functions import DEGREES, GRADS, RADIANS
from calcvm.machine.indirect import cut_and_count
from calcvm.machine.number import (
    DIGITS_MASK,
    HEX_FLAG,
    SIGN_BIT,
    exponent_of,
    from_nibbles,
    normalised,
    pack,
)
from calcvm.machine.state import State
from calcvm.squeeze import bounds
from calcvm.squeeze.slots import ALL_SLOTS, X, Y
from calcvm.squeeze.symbolic import SymbolicContext, SymbolicState

EDGE_DIGITS = [10000000, 10000001, 99999999, 15707963, 31415926, 90000000, 18000000, 31622777]
EDGE_EXPONENTS = [0, 1, 2, 7, 8, 9, 10, 49, 50, 96, 97, 98, 99, 100, 101, 150, 151, 198, 199]
FLOAT_ERROR = Decimal("1e-12")  # bounds are floats, and the machine's numbers are decimal


def random_number(rng, max_exponent):
    """Return a packed number: mostly a plain one, but also zeros, leading zeros and digits A-F."""
    sign_bit = rng.choice([0, 0, SIGN_BIT])
    sizes = [rng.randint(0, 3), rng.choice(EDGE_EXPONENTS), rng.randint(0, max_exponent)]
    exponent = rng.choice(sizes) * rng.choice([1, -1])
    kind = rng.random()
    if kind < 0.05:
        return sign_bit  # 0 or -0
    if kind < 0.1:
        return pack(sign_bit, rng.randrange(10 ** rng.randint(1, 7)), exponent)
    if kind < 0.13:
        return from_nibbles(sign_bit, rng.getrandbits(32), exponent)
    short_digits = rng.randint(10, 99) * 10**6
    digits = rng.choice([rng.choice(EDGE_DIGITS), short_digits, rng.randrange(10**7, 10**8)])
    return pack(sign_bit, digits, exponent)


def magnitude_of(number):
    return Decimal(number & DIGITS_MASK).scaleb(exponent_of(number) - 7)


def random_bounds_around(rng, number):
    """Return bounds that hold the number: its own, or those of a range that it is one end of."""
    own = bounds.of_number(number)
    if number == SIGN_BIT:  # as FRAC leaves it
        own = bounds.ZERO._replace(is_normalised=False)
    if own.high == float("inf") or rng.random() < 0.6:
        return own
    return own.join(bounds.of_number(random_number(rng, 199)))


def broken_claims(number, claimed):
    """Return the names of the bounds' claims that are false of the number."""
    if number & HEX_FLAG:
        return ["is_decimal"] if claimed.is_decimal else []
    magnitude = magnitude_of(number)
    last_digit = Decimal(1).scaleb(magnitude.normalize().as_tuple().exponent)
    is_zero = magnitude == 0
    claims = {
        "low": is_zero or magnitude * (1 + FLOAT_ERROR) >= claimed.low,
        "high": magnitude * (1 - FLOAT_ERROR) <= claimed.high,
        "may_be_zero": claimed.may_be_zero or not is_zero,
        "is_whole": not claimed.is_whole or is_zero or last_digit >= 1,
        "is_normalised": not claimed.is_normalised or normalised(number) == number,
        "resolution": is_zero or last_digit * (1 + FLOAT_ERROR) >= claimed.resolution,
    }
    return [name for name, holds in claims.items() if not holds]


def check_calculation(rng, opcode, max_exponent):
    """Run a calculation and a refresh on random operands, on the machine and symbolically."""
    x = random_number(rng, max_exponent)
    nearly_cancels = rng.random() < 0.1 and not x & HEX_FLAG and x & DIGITS_MASK > 10**7
    y = x - 1 if nearly_cancels else random_number(rng, max_exponent)
    m = State(x=x, y=y, angle=rng.choice([RADIANS, DEGREES, GRADS]), hidden=rng.randrange(10**8))
    values = [bounds.ANY] * len(ALL_SLOTS)
    values[X] = random_bounds_around(rng, x)
    values[Y] = random_bounds_around(rng, y)
    state = SymbolicState.from_abstract(tuple(values), SymbolicContext())
    case = f"Y={magnitude_of(y)} X={magnitude_of(x)} angle={m.angle} {values[Y]} {values[X]}"

    for code in (opcode, op.ENTER):
        processor.execute(m, code)
        state = state.after(Operation((code,), ""))
        if m.error:
            assert state.possible_errors, case
            return
        assert broken_claims(m.x, state.slots[X].bounds) == [], case


@pytest.mark.parametrize("opcode", CALCULATIONS, ids=lambda code: f"{code:02X}")
@pytest.mark.parametrize(
    ("count", "max_exponent"),
    [
        (200, 199),
        pytest.param(600, 290, marks=pytest.mark.slow),  # their products wrap round
        pytest.param(10_000, 199, marks=pytest.mark.proof),
    ],
)
def test_a_result_or_a_failure_is_within_the_bounds(opcode, count, max_exponent):
    rng = random.Random(opcode)
    for _ in range(count):
        check_calculation(rng, opcode, max_exponent)


@pytest.mark.parametrize("change", [-1, 0, 1])
def test_a_register_that_is_counted_stays_within_the_bounds(change):
    rng = random.Random(change)
    for _ in range(500):
        number = random_number(rng, 199)
        claimed = random_bounds_around(rng, number)
        for _ in range(2):
            number = cut_and_count(number, change)
            claimed = claimed.after_indirect_use()
            assert broken_claims(number, claimed) == [], claimed
