"""How large and how small a number can be, and whether a refresh would change it.

A refresh overflows at 1e100, flushes below 1e-99, and tidies -0 and leading zeros. A rewrite may
add or drop one only where it can do none of that.
"""

import math
from typing import NamedTuple

from ..digits import value
from ..machine import opcodes as op
from ..machine.number import HEX, normalised

LEAST, MOST = 1e-99, 9.9999999e99
RUNGS = (LEAST, 1e-60, 1e-36, 1e-20, 1e12, 1e24, 1e36, 1e60, MOST)
SLACK = 1.000001  # covers the rounding to eight digits


class Bounds(NamedTuple):
    low: float  # the least size it can have, unless it is zero
    high: float
    may_be_zero: bool = True
    is_whole: bool = False
    is_tidy: bool = True  # not -0, and with no leading zeros; with those, `low` is 0
    is_decimal: bool = True  # no digit is A-F
    finest: float = 0  # the worth of its last digit, where more is known than `grain` assumes

    @property
    def grain(self) -> float:
        """No digit of it is worth less."""
        return max(self.finest, self.low * 1e-8, 1 if self.is_whole else 0)

    @property
    def survives_refresh(self) -> bool:
        return self.is_tidy and self.is_decimal and self.low >= LEAST and self.high <= MOST

    def joined(self, other: "Bounds") -> "Bounds":
        return Bounds(
            min(self.low, other.low),
            max(self.high, other.high),
            self.may_be_zero or other.may_be_zero,
            self.is_whole and other.is_whole,
            self.is_tidy and other.is_tidy,
            self.is_decimal and other.is_decimal,
            min(self.grain, other.grain),
        )

    def widened(self, old: "Bounds") -> "Bounds":
        """In a loop, an end that is still moving jumps to the next rung, and at last past all.

        A sum stops growing once its terms are ten digits too small to change it, so a counter or
        a total comes to rest on a rung far below an overflow.
        """
        low, high, finest = self.low, self.high, self.finest
        if low < old.low:
            low = 1 if self.is_whole and low >= 1 else rung_below(low)
        if high > old.high:
            high = next((rung for rung in RUNGS if rung >= high), math.inf)
        if self.grain < old.grain:
            finest = rung_below(self.grain)
        return self._replace(low=low, high=high, finest=finest)

    def stepped(self) -> "Bounds":
        """As a pointer or a counter: it gets leading zeros, or leading nines if it is negative."""
        if not self.is_decimal:
            return ANY
        return DECIMAL._replace(high=MOST if self.high <= MOST else math.inf)

    def refreshed(self) -> "Bounds":
        may_be_zero = self.may_be_zero or self.low < LEAST
        low, high = max(self.low, LEAST), min(self.high, MOST)
        return self._replace(low=low, high=high, may_be_zero=may_be_zero, is_tidy=True)


ZERO = Bounds(MOST, 0, is_whole=True)
TYPED = Bounds(LEAST, MOST)
DECIMAL = Bounds(0, math.inf, is_tidy=False)
ANY = DECIMAL._replace(is_decimal=False)


def rung_below(size: float) -> float:
    return max((rung for rung in RUNGS if rung <= size), default=0)


def of_number(number: int) -> Bounds:
    if number & HEX or normalised(number) != number:
        return ANY if number & HEX else DECIMAL
    size = abs(float(value(number) or 0))
    return Bounds(size, size, False, size.is_integer()) if size else ZERO


def of_sum(y: Bounds, x: Bounds) -> Bounds:
    small, large = sorted((x.high, y.high))
    high = large if small < large * 1e-10 else (small + large) * SLACK
    # Unless it is zero, a sum is no finer than the last digit of either term that is there.
    present = [each.low for each in (x, y) if not each.may_be_zero]
    grain = min(x.grain, y.grain)
    low = max(grain, max(present, default=0) * 1e-9)
    if x.high > 1e200 * y.low or y.high > 1e200 * x.low:  # the smaller term may then win
        low = min(low, x.low, y.low)
    return Bounds(low, high, is_whole=x.is_whole and y.is_whole, finest=grain)


def of_product(y: Bounds, x: Bounds) -> Bounds:
    if x.high == 0 or y.high == 0:
        return ZERO
    is_whole = x.is_whole and y.is_whole
    low = 1 if is_whole else x.low * y.low / SLACK
    is_one = x.high == 1 or y.high == 1  # no rounding can carry it higher
    return Bounds(
        low, x.high * y.high * (1 if is_one else SLACK), x.may_be_zero or y.may_be_zero, is_whole
    )


def of_quotient(y: Bounds, x: Bounds) -> Bounds:
    if x.low == 0 or x.high in (0, math.inf):
        return Bounds(0, math.inf)
    return Bounds(y.low / x.high / SLACK, y.high / x.low, y.may_be_zero)


def of_result(code: int, y: Bounds, x: Bounds) -> Bounds:
    """`y` is ignored where the instruction does not use it."""
    if code in (op.AND, op.OR, op.XOR, op.NOT) or not (x.is_decimal and y.is_decimal):
        return ANY
    if code == op.INT:
        return Bounds(1, x.high, is_whole=True)
    if code == op.SIGN:
        return Bounds(1, 1, x.may_be_zero, is_whole=True)
    if code == op.ABS:
        return x
    if code == op.RANDOM:
        return Bounds(1e-7, 1)
    if code == op.FRAC:
        return Bounds(min(x.low, 1e-7), 1, is_tidy=False)  # it may be -0
    if not (x.is_tidy and y.is_tidy):
        x, y = (each._replace(low=each.low * 1e-8, may_be_zero=True) for each in (x, y))
        if code in (op.DIVIDE, op.RECIPROCAL) and 0 in (x.low, y.low):
            return ANY  # leading zeros take the digit adder's odd paths
    if code in (op.ADD, op.SUBTRACT):
        return of_sum(y, x)
    if code in (op.MULTIPLY, op.SQUARE):
        return of_product(y if code == op.MULTIPLY else x, x)
    if code in (op.DIVIDE, op.RECIPROCAL):
        return of_quotient(y if code == op.DIVIDE else Bounds(1, 1, may_be_zero=False), x)
    if code == op.MAX:
        return x.joined(y)._replace(may_be_zero=True)
    if code == op.SQRT:
        return Bounds(1e-50, min(max(x.high, 1), 1e50))
    if code in (op.TEN_TO, op.EXP) and x.high < 98:
        return Bounds(10 ** -(x.high + 1), 10 ** (x.high + 1), may_be_zero=False)
    if code in (op.LN, op.LG, op.SIN, op.COS):
        return Bounds(LEAST, 1000)
    return DECIMAL


def may_fail(code: int, x: Bounds) -> bool:
    if code in (op.DIVIDE, op.RECIPROCAL):
        return x.may_be_zero or not (x.is_tidy and x.is_decimal)
    return code not in NEVER_REFUSED


NEVER_REFUSED = {op.ADD, op.SUBTRACT, op.MULTIPLY, op.SQUARE, op.INT, op.FRAC, op.ABS, op.SIGN}
NEVER_REFUSED |= {op.MAX, op.AND, op.OR, op.XOR, op.NOT, op.RANDOM}
