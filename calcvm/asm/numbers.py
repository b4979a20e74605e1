"""Convert numbers as people and Python write them into the machine's, and describe sets of them.

A *machine number* is the packed integer of machine/number.py: a sign, eight digits and an exponent.
"""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from ..digits import parse_exact
from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from ..machine.number import SIGN_BIT, pack
from .spelling import parse_decimal
from .tree import ListLine, RangeLine

MANTISSA_DIGITS = 8
FRACTION_DIGITS = MANTISSA_DIGITS - 1  # those after the point of d.ddddddd
MIN_EXPONENT = -99
MAX_EXPONENT = 99
# Read as a whole number, a mantissa is from 10,000,000 to 99,999,999.
MIN_MANTISSA = 10**7
MANTISSA_LIMIT = 10**8
NUMBERS_PER_DECADE = MANTISSA_LIMIT - MIN_MANTISSA  # a decade is the numbers with one exponent
SMALLEST_POSITIVE_RANK = 1  # of 1e-99; see `rank_of`
EIGHT_DIGITS = Context(prec=MANTISSA_DIGITS, rounding=ROUND_HALF_UP)  # `plus` rounds a number

_EXACT_DIGITS = re.compile(r"-?[0-9A-F]\.[0-9A-F]{7}e[-+][0-9]{2}")  # 8.CE00000e+00
_EXPONENT_LENGTH = len("e+00")


class Interval(NamedTuple):
    """Every number that the calculator can hold from `low` to `high`, both included."""

    low: Decimal
    high: Decimal

    @property
    def size(self) -> int:
        """How many of the calculator's numbers lie in the interval."""
        return rank_of(self.high) - rank_of(self.low) + 1

    def number_at(self, index: int) -> int | Decimal:
        """Return the interval's number at `index`: 0 is `low`, 1 the next that the machine holds.

        A whole number comes back as an int.
        """
        return number_with_rank(rank_of(self.low) + index)


# The values of one `.for` variable or one input.
Values = Sequence[int | Decimal] | Interval


def rank_of(number: Decimal) -> int:
    """Return a number's position among all the calculator's numbers, in order.

    Zero has the rank 0, 1e-99 has 1, and -1e-99 has -1.
    """
    if not number:
        return 0
    exponent = number.adjusted()
    mantissa = int(abs(number).scaleb(FRACTION_DIGITS - exponent))
    decades_below = exponent - MIN_EXPONENT
    position_in_decade = mantissa - MIN_MANTISSA
    rank = SMALLEST_POSITIVE_RANK + decades_below * NUMBERS_PER_DECADE + position_in_decade
    return rank if number > 0 else -rank


def number_with_rank(rank: int) -> int | Decimal:
    """Return the number at this position among all the calculator's numbers, as an int if whole.

    This is the inverse of `rank_of`: the rank 0 gives 0, 1 gives 1e-99, and -1 gives -1e-99.
    """
    if rank == 0:
        return 0
    positives_below = abs(rank) - SMALLEST_POSITIVE_RANK
    decades_below, position_in_decade = divmod(positives_below, NUMBERS_PER_DECADE)
    exponent = MIN_EXPONENT + decades_below
    magnitude = Decimal(MIN_MANTISSA + position_in_decade).scaleb(exponent - FRACTION_DIGITS)
    return int_if_whole(magnitude if rank > 0 else -magnitude)


def int_if_whole(number: Decimal) -> int | Decimal:
    """Return the number as an int if it is whole, and otherwise unchanged."""
    return int(number) if number == number.to_integral_value() else number


def from_decimal(number: Decimal) -> int:
    """Return the machine number for a Decimal, rounded half up to eight digits.

    Raise CalcError if it is not finite, or if it is too large or too small for the calculator.
    """
    if number.is_zero():
        return 0
    if not number.is_finite():
        raise out_of_range_error(number)
    rounded = EIGHT_DIGITS.plus(number)
    exponent = rounded.adjusted()
    if not MIN_EXPONENT <= exponent <= MAX_EXPONENT:
        raise out_of_range_error(number)
    sign = SIGN_BIT if rounded < 0 else 0
    mantissa = int(abs(rounded).scaleb(FRACTION_DIGITS - exponent))
    return pack(sign, mantissa, exponent)


def out_of_range_error(number: Decimal) -> CalcError:
    """Return the error for a number that does not fit the calculator."""
    message = tr("{number} does not fit the calculator", number=quoted(str(number)))
    return CalcError(message, tr("its numbers go from 1e-99 to 9.9999999e99"))


def to_machine_number(value: object) -> int:
    """Return the machine number for a Python number, a number as text, or exact digits.

    Exact digits, such as "8.CE00000e+00", may be in either letter case. Raise CalcError if the
    value is no number, or does not fit.
    """
    if isinstance(value, int):
        value = Decimal(value)  # str() refuses a huge int
    text = str(value).strip()
    # Exact digits are parsed with A-F in upper case, and the exponent's e in lower case.
    mantissa_text = text[:-_EXPONENT_LENGTH]
    exponent_text = text[-_EXPONENT_LENGTH:]
    as_exact_digits = mantissa_text.upper() + exponent_text.lower()
    if _EXACT_DIGITS.fullmatch(as_exact_digits):
        return parse_exact(as_exact_digits)
    number = parse_decimal(text)
    if number is None:
        message = tr("{word} is not a number", word=quoted(text))
        raise CalcError(message, write_it_like('12, -2.5, 1e-3, "8.CE00000e+00"'))
    return from_decimal(number)


def typed_text(number: int | Decimal) -> str:
    """Return a number as it is typed into the calculator: "2.5", or "1e-9" if it needs an exponent.

    Raise CalcError if it is out of range, or would need rounding to eight digits.
    """
    if isinstance(number, int) and abs(number) < MANTISSA_LIMIT:
        return str(number)
    number = Decimal(number)
    from_decimal(number)  # raises if the number is out of range
    if EIGHT_DIGITS.plus(number) != number:
        raise CalcError(tr("{number} has more than eight digits", number=quoted(str(number))))
    number = number.normalize()
    without_exponent = format(number, "f")
    digit_count = sum(map(str.isdigit, without_exponent))
    if digit_count <= MANTISSA_DIGITS:
        return without_exponent
    return format(number, "e").replace("+", "")


def name_and_values(line: RangeLine | ListLine) -> tuple[str, Values]:
    """Return the variable's name and its values, for `n = 1..9` or `n = 2, 3, 5.5`.

    A list loses its repeats. Raise CalcError if a number cannot be typed or a range is empty.
    """
    if isinstance(line, RangeLine):
        return line.name.text, range_values(line)
    numbers = [parse_typable_number(word.text) for word in line.numbers]
    return line.name.text, list(dict.fromkeys(numbers))


def range_values(line: RangeLine) -> range | Interval:
    """Return the whole numbers of `n = 1..9`, both ends included, as a range.

    If an end has a point or a fraction, return an Interval of every number between the ends.
    Raise CalcError if the range is empty, or has numbers that cannot be typed.
    """
    name = line.name.text
    low = parse_typable_number(line.low.text)
    high = parse_typable_number(line.high.text)
    if low > high:
        message = tr("the range of {name} is empty", name=name)
        raise CalcError(message, tr("put its low end first"))
    is_written_with_point = "." in line.low.text or "." in line.high.text
    if is_written_with_point or isinstance(low, Decimal) or isinstance(high, Decimal):
        return Interval(Decimal(low), Decimal(high))
    if max(abs(low), abs(high)) > MANTISSA_LIMIT:
        message = tr("the range of {name} has numbers of more than eight digits", name=name)
        raise CalcError(message, tr("write its ends with a point, to sample it"))
    return range(low, high + 1)


def parse_typable_number(text: str) -> int | Decimal:
    """Return the number in `text`, as an int if whole. Raise CalcError if it cannot be typed."""
    number = int_if_whole(Decimal(text))
    typed_text(number)  # raises if it is out of range or has too many digits
    return number
