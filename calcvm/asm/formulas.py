"""Evaluate the arithmetic in .const, .set and .expect. Only the result is rounded to 8 digits."""

import re
from collections.abc import Callable
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, localcontext
from typing import NamedTuple

from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from .numbers import EIGHT_DIGITS, from_decimal
from .spelling import fold, parse_decimal
from .tree import Arithmetic, Expression, Span, first_word

# Returns the value of a name, or None if the name is unknown.
Lookup = Callable[[Span], Decimal | None]

# In this context, sums and products keep all their digits.
UNROUNDED = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)

_INDICATOR_NUMBER = re.compile(r"-?[1-9]([.,][0-9]*)?-[0-9]{2}")  # 2.5-01


class Ratio(NamedTuple):
    """An exact value, as a division that is put off until the end.

    A Fraction would do, but a number of very many digits takes minutes to become one.
    """

    numerator: Decimal
    denominator: Decimal = Decimal(1)


def evaluate_formula(expression: Expression, lookup: Lookup) -> Decimal:
    """Return an expression's value, rounded to eight digits. `lookup` gives the values of names.

    Raise CalcError for an unknown name, a division by zero, or a result that does not fit.
    """
    exact = evaluate_exactly(expression, lookup)
    number = EIGHT_DIGITS.divide(exact.numerator, exact.denominator)
    from_decimal(number)  # raises if the number is out of the calculator's range
    return number.normalize() + 0  # adding 0 turns -0 into 0, and 1E+2 into 100


def evaluate_exactly(expression: Expression, lookup: Lookup) -> Ratio:
    """Return an expression's value with no rounding at all.

    Raise CalcError for a name that `lookup` does not know, or for a division by zero.
    """
    if not isinstance(expression, Arithmetic):
        return Ratio(evaluate_word(expression, lookup))
    number = as_indicator_number(expression)
    if number is not None and not may_be_subtraction(expression):
        return Ratio(number)
    a, b = evaluate_exactly(expression.left, lookup)  # the left operand is a/b
    c, d = evaluate_exactly(expression.right, lookup)  # and the right one is c/d
    with localcontext(UNROUNDED):
        match fold(expression.operator.text):
            case "+":
                return Ratio(a * d + c * b, b * d)
            case "-":
                return Ratio(a * d - c * b, b * d)
            case "*" | "×":
                return Ratio(a * c, b * d)
            case _:  # / or ÷
                if c == 0:
                    raise CalcError(tr("this divides by zero"))
                return Ratio(a * d, b * c)


def as_indicator_number(expression: Arithmetic) -> Decimal | None:
    """Return the value of `2.5-01` read as the indicator shows a number, or None for other forms.

    The exponent must have two digits, and touch its minus sign.
    """
    mantissa, minus, exponent = expression
    if not isinstance(mantissa, Span) or not isinstance(exponent, Span):
        return None
    touches_minus = exponent.column == minus.column + 1
    text = fold(mantissa.text + minus.text + exponent.text)
    if not touches_minus or not _INDICATOR_NUMBER.fullmatch(text):
        return None
    return parse_decimal(f"{mantissa.text}e-{exponent.text}")


def may_be_subtraction(expression: Arithmetic) -> bool:
    """Return whether the right side has no leading zero, as in `2.5-10` but not in `2.5-01`."""
    return not first_word(expression.right).text.startswith("0")


def subtraction_warning(expression: Expression) -> str:
    """Return a warning if a value such as `2.5-10` may be meant as 2.5e-10, and otherwise ""."""
    if not isinstance(expression, Arithmetic) or not may_be_subtraction(expression):
        return ""
    number = as_indicator_number(expression)
    is_whole_mantissa = first_word(expression).text.lstrip("-").isdigit()  # as in 5-12
    if number is None or is_whole_mantissa:
        return ""
    return tr("this subtracts; for the indicator's number, write {number}", number=f"{number:e}")


def evaluate_word(word: Span, lookup: Lookup) -> Decimal:
    """Return the value of a number, or of a name that `lookup` knows; or raise CalcError."""
    number = parse_decimal(word.text)
    if number is None:
        number = lookup(word)
    if number is None:
        message = tr("{word} is not a number or a constant", word=quoted(word.text))
        raise CalcError(message, write_it_like("12, -2.5, 1e-3, pegs - 1"))
    return number


def constant_lookup(constants: dict[str, str]) -> Lookup:
    """Return a function that gives a word's value among `constants`, or None if it is not there."""

    def look_up(word: Span) -> Decimal | None:
        """Return the value of the constant that `word` names, or None if there is none."""
        if word.name not in constants:
            return None
        return parse_decimal(constants[word.name])

    return look_up


def operands_of(expression: Expression) -> list[Span]:
    """Return every number and name in an expression, from left to right."""
    if isinstance(expression, Arithmetic):
        return operands_of(expression.left) + operands_of(expression.right)
    return [expression]
