"""Interval analysis: how large and how small a number can be, and whether a refresh changes it.

A refresh overflows at 1e100, flushes to zero below 1e-99, and normalises -0 and leading zeros. A
rewrite may add or drop a refresh only where it can do none of that.

Bounds are on a number's magnitude; its sign is not followed. They may be wider than needed,
but never too narrow.
"""

import math
from typing import NamedTuple

from ..digits import to_decimal
from ..machine import opcodes as op
from ..machine.number import HEX_FLAG, normalised

MIN_MAGNITUDE = 1e-99  # the least that survives a refresh, apart from zero
MAX_MAGNITUDE = 9.9999999e99
WIDENING_THRESHOLDS = (MIN_MAGNITUDE, 1e-60, 1e-36, 1e-20, 1e12, 1e24, 1e36, 1e60, MAX_MAGNITUDE)
ROUNDING_SLACK = 1.000001  # a factor that covers the rounding to eight digits
LEAST_DIGIT_SHARE = 1e-8  # no digit of a number is worth less than this share of it
MAX_CANCELLATION = 1e-9  # a sum that is not zero is at least this share of either term
NEGLIGIBLE_SHARE = 1e-10  # a term that is ten digits smaller than the other cannot change a sum
FAULTY_SUM_RATIO = 1e200  # terms whose exponents are over 200 apart differ by more than this
LEAST_FRACTION = 1e-7  # the last digit of a number such as 1.0000001
MIN_PLAIN_FRACTION = 1e-100  # in a smaller number, INT and FRAC misplace the point
MAX_SAFE_POWER = 98  # 10^x and e^x of a smaller magnitude neither overflow nor flush to zero
# An exponent wraps round at ±500, so a tiny product can become huge, and a huge one tiny. Results
# are trusted only well short of that, where a float can still hold them.
MIN_UNWRAPPED = 1e-300
MAX_UNWRAPPED = 1e300
MIN_EXPONENTIAL_ARGUMENT = 1e-190  # 10^x and e^x add 1 to about X, and near 1e-200 that is faulty
MIN_ANGLE = 1e-240  # the sine and cosine square 1/X, and near 1e-250 its exponent wraps round
LEAST_NEAR_ROOT = 1e-10  # eight digits come no closer to a zero of a logarithm, sine or cosine
LEAST_ANGLE_UNIT = 0.001  # in radians; a grad is 0.016, and the device's small sines are rough
MAX_SINE = 2  # the device's sine and cosine can pass 1 a little
MAX_LOGARITHM = 2400  # past 1e99 the device takes the exponent for one of up to -900

BITWISE = (op.AND, op.OR, op.XOR, op.NOT)
DIVISIONS = (op.DIVIDE, op.RECIPROCAL)
SUMS = (op.ADD, op.SUBTRACT)
ARITHMETIC = (*SUMS, op.MULTIPLY, op.SQUARE, *DIVISIONS)
SIMPLE_FUNCTIONS = (op.INT, op.FRAC, op.ABS, op.SIGN, op.RANDOM)
NEVER_FAILING = {op.MULTIPLY, op.SQUARE, op.MAX, *SIMPLE_FUNCTIONS, *BITWISE}


class Bounds(NamedTuple):
    """What is known of a number: the range of its magnitude, and the form of its digits."""

    low: float  # the least magnitude that it can have, unless it is zero
    high: float
    may_be_zero: bool = True
    is_whole: bool = False
    is_normalised: bool = True  # not -0, and with no leading zeros
    is_decimal: bool = True  # no digit is A-F
    known_resolution: float = 0  # set where more is known than `low` and `is_whole` imply

    @property
    def resolution(self) -> float:
        """The least place value that a digit of the number can have: 1 or more if it is whole."""
        return max(self.known_resolution, self.low * LEAST_DIGIT_SHARE, 1 if self.is_whole else 0)

    @property
    def greatest_with_full_digits(self) -> float:
        """The magnitude that the number's exponent may stand for, which leading zeros can raise."""
        return self.high if self.is_normalised else self.high / LEAST_DIGIT_SHARE

    @property
    def survives_refresh(self) -> bool:
        """Whether a refresh is sure to leave the number unchanged, and not to overflow."""
        is_in_range = self.low >= MIN_MAGNITUDE and self.high <= MAX_MAGNITUDE
        return is_in_range and self.is_normalised and self.is_decimal

    def join(self, other: "Bounds") -> "Bounds":
        """Return the narrowest bounds that cover both these and the other."""
        return Bounds(
            low=min(self.low, other.low),
            high=max(self.high, other.high),
            may_be_zero=self.may_be_zero or other.may_be_zero,
            is_whole=self.is_whole and other.is_whole,
            is_normalised=self.is_normalised and other.is_normalised,
            is_decimal=self.is_decimal and other.is_decimal,
            known_resolution=min(self.resolution, other.resolution),
        )

    def widen(self, previous: "Bounds") -> "Bounds":
        """Return these bounds with each end that has moved since `previous` pushed to a threshold.

        The resolution is lowered likewise. There are only a few thresholds, and beyond them come 0
        and infinity, so the analysis of a loop must finish. A counter or a total settles on a
        threshold far below an overflow, since by then what is added is too small to change it.
        """
        widened = self
        if self.low < previous.low:
            stops_at_one = self.is_whole and self.low >= 1
            widened = widened._replace(low=1 if stops_at_one else threshold_below(self.low))
        if self.high > previous.high:
            widened = widened._replace(high=threshold_above(self.high))
        if self.resolution < previous.resolution:
            widened = widened._replace(known_resolution=threshold_below(self.resolution))
        return widened

    def after_indirect_use(self) -> "Bounds":
        """Return the bounds of a register after it has served as a pointer or a loop counter.

        It gets leading zeros, or leading nines if it is negative, so little is known of it.
        """
        if not self.is_decimal:
            return ANY
        high = MAX_MAGNITUDE if self.high <= MAX_MAGNITUDE else math.inf
        return Bounds(1 if self.is_whole else 0, high, is_whole=self.is_whole, is_normalised=False)

    def after_refresh(self) -> "Bounds":
        """Return the bounds after a refresh that did not overflow: normalised and within range.

        Leading zeros are shifted out after the range is checked, and can take it lower.
        """
        least = MIN_MAGNITUDE if self.is_normalised else MIN_MAGNITUDE * LEAST_DIGIT_SHARE
        return self._replace(
            low=max(self.low, least),
            high=min(self.high, MAX_MAGNITUDE),
            may_be_zero=self.may_be_zero or self.low < MIN_MAGNITUDE,
            is_normalised=True,
        )

    def with_leading_zeros(self) -> "Bounds":
        """Return the bounds lowered to allow for up to eight leading zeros in the number."""
        return self._replace(low=self.low * LEAST_DIGIT_SHARE, may_be_zero=True)


ZERO = Bounds(low=MAX_MAGNITUDE, high=0, is_whole=True)  # the range is empty: only zero is left
TYPED = Bounds(MIN_MAGNITUDE, MAX_MAGNITUDE)  # any number that a user can type
DECIMAL = Bounds(0, math.inf, is_normalised=False)  # any number without the digits A-F
NORMALISED = Bounds(0, math.inf)  # the same, but not -0, and with no leading zeros
ANY = DECIMAL._replace(is_decimal=False)  # nothing is known


def threshold_below(magnitude: float) -> float:
    """Return the greatest widening threshold that is at most `magnitude`, or 0 if there is none."""
    return max((limit for limit in WIDENING_THRESHOLDS if limit <= magnitude), default=0)


def threshold_above(magnitude: float) -> float:
    """Return the least widening threshold that is at least `magnitude`, or else infinity."""
    return min((limit for limit in WIDENING_THRESHOLDS if limit >= magnitude), default=math.inf)


def of_number(number: int) -> Bounds:
    """Return the bounds of one known number, which is given in the machine's packed form.

    They are exact, unless the number has digits A-F or is not normalised.
    """
    if number & HEX_FLAG:
        return ANY
    if normalised(number) != number:
        return DECIMAL
    value = to_decimal(number)
    magnitude = 0.0 if value is None else abs(float(value))
    if magnitude == 0:
        return ZERO
    return Bounds(magnitude, magnitude, may_be_zero=False, is_whole=magnitude.is_integer())


def of_result(opcode: int, y: Bounds, x: Bounds) -> Bounds:
    """Return the bounds of a calculation's result, from the bounds of its operands Y and X.

    For a function of X alone, pass the bounds of X twice. A calculation that this module does not
    know may give any decimal number.
    """
    if opcode in BITWISE or not (x.is_decimal and y.is_decimal):
        return ANY
    if opcode in SIMPLE_FUNCTIONS:
        return of_simple_function(opcode, x)
    if not (x.is_normalised and y.is_normalised):
        x = x.with_leading_zeros()
        y = y.with_leading_zeros()
        if opcode in DIVISIONS and min(x.low, y.low) == 0:
            return ANY  # leading zeros upset the device's digit adder, so any digits may result
    if opcode in ARITHMETIC:
        return of_arithmetic(opcode, y, x)
    if opcode == op.MAX:  # on the device it gives 0 if either number is 0
        return x.join(y)._replace(may_be_zero=True)
    return of_elementary_function(opcode, x)


def of_simple_function(opcode: int, x: Bounds) -> Bounds:
    """Return the bounds of the result of INT, FRAC, SIGN, RANDOM or ABS, from those of X."""
    # Bounds(low, high) allows zero as well, unless `may_be_zero` says otherwise.
    if opcode == op.INT:
        return of_integer_part(x)
    if opcode == op.FRAC:
        return of_fractional_part(x)
    if opcode == op.SIGN:
        return Bounds(1, 1, may_be_zero=x.may_be_zero, is_whole=True)
    if opcode == op.RANDOM:
        return Bounds(LEAST_FRACTION, 1)
    return x  # ABS keeps the magnitude


def of_integer_part(x: Bounds) -> Bounds:
    """Return the bounds of INT. It keeps leading zeros from 1e7 up, and may keep a tiny number."""
    if x.low < MIN_PLAIN_FRACTION:
        return Bounds(x.low / 10, x.high, is_normalised=x.is_normalised)
    return Bounds(1, x.high, is_whole=True, is_normalised=x.is_normalised)


def of_fractional_part(x: Bounds) -> Bounds:
    """Return the bounds of FRAC, which may be -0. Past ±99 the result may be times 1e100."""
    is_far = x.low < MIN_PLAIN_FRACTION or x.greatest_with_full_digits > MAX_MAGNITUDE
    return Bounds(min(x.low, LEAST_FRACTION), MAX_MAGNITUDE if is_far else 1, is_normalised=False)


def of_elementary_function(opcode: int, x: Bounds) -> Bounds:
    """Return rough bounds of a root, exponential, logarithm, sine or cosine of X.

    Any other function, or an X at which the device's algorithm breaks down, may give any decimal
    number.
    """
    if opcode == op.SQRT:
        return of_root(x)
    if opcode in (op.LN, op.LG):
        return Bounds(LEAST_NEAR_ROOT, MAX_LOGARITHM)
    if x.low < (MIN_ANGLE if opcode in (op.SIN, op.COS) else MIN_EXPONENTIAL_ARGUMENT):
        return DECIMAL
    if opcode in (op.TEN_TO, op.EXP) and x.high < MAX_SAFE_POWER:
        exponent = x.high + 1
        return Bounds(10**-exponent, 10**exponent, may_be_zero=False)
    if opcode == op.COS:
        return Bounds(LEAST_NEAR_ROOT, MAX_SINE)
    if opcode == op.SIN:  # a small sine is the angle in radians, and one below 1e-99 becomes 0
        small_sine = max(x.low * LEAST_ANGLE_UNIT, MIN_MAGNITUDE)
        return Bounds(min(small_sine, LEAST_NEAR_ROOT), MAX_SINE)
    return DECIMAL


def of_root(x: Bounds) -> Bounds:
    """Return the bounds of SQRT, which halves the exponent and then wraps it into -50...49."""
    may_wrap_upwards = x.low < MIN_MAGNITUDE  # the root of 1e-190 is 1e5
    return Bounds(1e-50, 1e50 if may_wrap_upwards else min(max(x.high, 1), 1e50))


def of_arithmetic(opcode: int, y: Bounds, x: Bounds) -> Bounds:
    """Return the bounds of the result of +, -, *, x^2, / or 1/x, from those of Y and X."""
    if opcode in SUMS:
        return of_sum(y, x)
    if opcode == op.MULTIPLY:
        return of_product(y, x)
    if opcode == op.SQUARE:
        return of_product(x, x)
    if opcode == op.DIVIDE:
        return of_quotient(y, x)
    one = Bounds(1, 1, may_be_zero=False)
    return of_quotient(one, x)  # 1/x


def of_sum(y: Bounds, x: Bounds) -> Bounds:
    """Return the bounds of Y + X. They hold for Y - X too, since signs are not followed."""
    smaller, larger = sorted((x.high, y.high))
    is_negligible = smaller < larger * NEGLIGIBLE_SHARE
    high = larger if is_negligible else (smaller + larger) * ROUNDING_SLACK

    # The terms may nearly cancel, but what is left is no finer than their last digits.
    resolution = min(x.resolution, y.resolution)
    certain_magnitude = max((term.low for term in (x, y) if not term.may_be_zero), default=0)
    low = max(resolution, certain_magnitude * MAX_CANCELLATION)

    if smaller_term_may_win(y, x):
        low = min(low, x.low, y.low)
    return Bounds(low, high, is_whole=x.is_whole and y.is_whole, known_resolution=resolution)


def smaller_term_may_win(y: Bounds, x: Bounds) -> bool:
    """Return whether a sum may meet the device's fault, give its smaller term and show ЕГГОГ.

    That takes exponents that are over 200 apart, one of them negative.
    """
    for small, large in ((x, y), (y, x)):
        has_room = large.greatest_with_full_digits > FAULTY_SUM_RATIO * small.low
        if small.low < 1 and has_room:
            return True
    return False


def of_product(y: Bounds, x: Bounds) -> Bounds:
    """Return the bounds of Y * X, allowing for rounding."""
    if x.high == 0 or y.high == 0:
        return ZERO
    is_whole = x.is_whole and y.is_whole
    low = 1 if is_whole else x.low * y.low / ROUNDING_SLACK
    high = x.high * y.high
    may_round_up = x.high != 1 and y.high != 1  # a factor of at most 1 cannot enlarge the other
    if may_round_up:
        high *= ROUNDING_SLACK
    may_be_zero = x.may_be_zero or y.may_be_zero
    return allow_for_wrapping(Bounds(low, high, may_be_zero, is_whole))


def of_quotient(y: Bounds, x: Bounds) -> Bounds:
    """Return the bounds of Y / X.

    They are unlimited if X is always zero, or if its magnitude lacks a lower or an upper limit.
    """
    if x.low == 0 or x.high in (0, math.inf):
        return NORMALISED
    low = y.low / x.high / ROUNDING_SLACK
    high = y.high / x.low * ROUNDING_SLACK  # the slack covers the error of the floats
    return allow_for_wrapping(Bounds(low, high, may_be_zero=y.may_be_zero))


def allow_for_wrapping(result: Bounds) -> Bounds:
    """Return a product's or a quotient's bounds, or unlimited ones if its exponent may wrap."""
    may_wrap = result.low < MIN_UNWRAPPED or result.high > MAX_UNWRAPPED
    return NORMALISED if may_wrap else result


def may_cause_error(opcode: int, y: Bounds, x: Bounds) -> bool:
    """Return whether a calculation may show ЕГГОГ for operands in these bounds, as 1 / 0 does.

    An overflow does not count, since it shows only at the next refresh.
    """
    if opcode in SUMS:
        return smaller_term_may_win(y, x)
    if opcode in DIVISIONS:
        return x.may_be_zero or not x.is_normalised or not x.is_decimal
    return opcode not in NEVER_FAILING
