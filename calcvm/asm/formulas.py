"""Arithmetic in .const, .set and .expect. It is exact, and only its result is cut to size."""

from collections.abc import Callable
from decimal import Decimal

from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from .numbers import EIGHT_DIGITS, from_decimal
from .spelling import decimal_in, fold
from .tree import Arithmetic, Expression, Span

Lookup = Callable[[Span], Decimal | None]


def evaluated(expression: Expression, lookup: Lookup) -> Decimal:
    """Rounded to eight digits. `lookup` knows the names."""
    number = EIGHT_DIGITS.plus(exactly(expression, lookup))
    from_decimal(number)  # it must fit
    return number.normalize() + 0


def exactly(expression: Expression, lookup: Lookup) -> Decimal:
    if not isinstance(expression, Arithmetic):
        number = decimal_in(expression.text)
        number = lookup(expression) if number is None else number
        if number is None:
            message = tr("{word} is not a number or a constant", word=quoted(expression.text))
            raise CalcError(message, write_it_like("12, -2.5, 1e-3, pegs - 1"))
        return number
    left, right = exactly(expression.left, lookup), exactly(expression.right, lookup)
    match fold(expression.operator.text):
        case "+":
            return left + right
        case "-":
            return left - right
        case "*" | "×":
            return left * right
    if not right:
        raise CalcError(tr("this divides by zero"))
    return left / right


def among(constants: dict[str, str]) -> Lookup:
    return lambda word: decimal_in(constants.get(word.name, ""))


def words_of(expression: Expression) -> list[Span]:
    if isinstance(expression, Arithmetic):
        return words_of(expression.left) + words_of(expression.right)
    return [expression]
