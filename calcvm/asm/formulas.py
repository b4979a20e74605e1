"""Evaluate the arithmetic in .const, .set and .expect. Only the result is rounded to 8 digits."""

from collections.abc import Callable
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, localcontext
from typing import NamedTuple

from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from .numbers import EIGHT_DIGITS, from_decimal
from .spelling import fold, parse_decimal
from .tree import Arithmetic, Expression, Span

# Returns the value of a name, or None if the name is unknown.
Lookup = Callable[[Span], Decimal | None]

# In this context, sums and products keep all their digits.
UNROUNDED = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)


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
