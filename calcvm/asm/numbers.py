"""Numbers as people and Python write them, made into the machine's."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from ..digits import from_exact
from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from ..machine.number import NEGATIVE, pack
from .spelling import decimal_in
from .tree import ListLine, RangeLine

EIGHT_DIGITS = Context(prec=8, rounding=ROUND_HALF_UP)
IN_A_DECADE = 9 * 10**7
_EXACT = re.compile(r"-?[0-9A-F]\.[0-9A-F]{7}e[-+][0-9]{2}")


class Interval(NamedTuple):
    """Any eight-digit number from one end to the other."""

    low: Decimal
    high: Decimal

    @property
    def size(self) -> int:
        return rank_of(self.high) - rank_of(self.low) + 1

    def at(self, index: int) -> int | Decimal:
        rank = rank_of(self.low) + index
        decade, digits = divmod(abs(rank) - 1, IN_A_DECADE)
        number = Decimal(digits + 10**7).scaleb(decade - 99 - 7)
        return whole_if_can(number if rank > 0 else -number) if rank else 0


def rank_of(number: Decimal) -> int:
    """The calculator's numbers in order: 0 for zero, 1 for 1e-99, -1 for -1e-99."""
    if not number:
        return 0
    digits = int(abs(number).scaleb(7 - number.adjusted()))
    rank = (number.adjusted() + 99) * IN_A_DECADE + digits - 10**7 + 1
    return rank if number > 0 else -rank


Values = Sequence[int | Decimal] | Interval


def from_decimal(number: Decimal) -> int:
    """Rounded half up to eight digits."""
    if number.is_zero():
        return 0
    rounded = EIGHT_DIGITS.plus(number) if number.is_finite() else number
    if not number.is_finite() or abs(rounded.adjusted()) > 99:
        message = tr("{number} does not fit the calculator", number=quoted(str(number)))
        raise CalcError(message, tr("its numbers go from 1e-99 to 9.9999999e99"))
    digits = int(abs(rounded).scaleb(7 - rounded.adjusted()))
    return pack(NEGATIVE if rounded < 0 else 0, digits, rounded.adjusted())


def number_from(value: object) -> int:
    """From a Python number, a number as text, or exact digits such as "8.CE00000e+00"."""
    text = str(Decimal(value) if isinstance(value, int) else value).strip()
    exact = text[:-4].upper() + text[-4:].lower()
    if _EXACT.fullmatch(exact):
        return from_exact(exact)
    if (number := decimal_in(text)) is not None:
        return from_decimal(number)
    message = tr("{word} is not a number", word=quoted(text))
    raise CalcError(message, write_it_like('12, -2.5, 1e-3, "8.CE00000e+00"'))


def typed_text(number: int | Decimal) -> str:
    """As it is typed into the calculator, where it must fit without rounding."""
    if isinstance(number, int) and abs(number) < 10**8:
        return str(number)
    number = Decimal(number)
    from_decimal(number)
    if EIGHT_DIGITS.plus(number) != number:
        raise CalcError(tr("{number} has more than eight digits", number=quoted(str(number))))
    number = number.normalize()
    plain = format(number, "f")
    return plain if sum(map(str.isdigit, plain)) <= 8 else format(number, "e").replace("+", "")


def whole_if_can(number: Decimal) -> int | Decimal:
    return int(number) if number == number.to_integral_value() else number


def values_of(line: RangeLine | ListLine) -> tuple[str, Values]:
    """Ends written with a point make an interval."""
    name, words = line.name, line.numbers if isinstance(line, ListLine) else (line.low, line.high)
    texts = [word.text for word in words]
    numbers = [whole_if_can(Decimal(text)) for text in texts]
    for number in numbers:
        typed_text(number)
    if isinstance(line, ListLine):
        return name.text, list(dict.fromkeys(numbers))
    low, high = numbers
    if low > high:
        raise CalcError(
            tr("the range of {name} is empty", name=name.text), tr("put its low end first")
        )
    if isinstance(low, Decimal) or isinstance(high, Decimal) or "." in "".join(texts):
        return name.text, Interval(Decimal(low), Decimal(high))
    if max(-low, high) > 10**8:
        message = tr("the range of {name} has numbers of more than eight digits", name=name.text)
        raise CalcError(message, tr("write its ends with a point, to sample it"))
    return name.text, range(low, high + 1)
