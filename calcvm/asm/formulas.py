"""Evaluate the arithmetic in .const, .set and .expect. Only the result is rounded to 8 digits."""

from collections.abc import Callable
from decimal import Decimal

from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from .numbers import EIGHT_DIGITS, from_decimal
from .spelling import fold, parse_decimal
from .tree import Arithmetic, Expression, Span

# Returns the value of a name, or None if the name is unknown.
Lookup = Callable[[Span], Decimal | None]


def evaluate_formula(expression: Expression, lookup: Lookup) -> Decimal:
    """Return an expression's value, rounded to eight digits. `lookup` gives the values of names.

    Raise CalcError for an unknown name, a division by zero, or a result that does not fit.
    """
    number = EIGHT_DIGITS.plus(evaluate_exactly(expression, lookup))
    from_decimal(number)  # raises if the number is out of the calculator's range
    return number.normalize() + 0  # adding 0 turns -0 into 0, and 1E+2 into 100


def evaluate_exactly(expression: Expression, lookup: Lookup) -> Decimal:
    """Return an expression's value without rounding it to eight digits.

    Raise CalcError for a name that `lookup` does not know, or for a division by zero.
    """
    if not isinstance(expression, Arithmetic):
        return evaluate_word(expression, lookup)
    left = evaluate_exactly(expression.left, lookup)
    right = evaluate_exactly(expression.right, lookup)
    match fold(expression.operator.text):
        case "+":
            return left + right
        case "-":
            return left - right
        case "*" | "×":
            return left * right
        case _:  # / or ÷
            if right == 0:
                raise CalcError(tr("this divides by zero"))
            return left / right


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
