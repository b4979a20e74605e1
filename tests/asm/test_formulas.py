"""A formula is computed exactly, and only its result is rounded to eight digits."""

from decimal import Decimal

import pytest

from calcvm import Calculator, assemble
from calcvm.errors import SourceError

VALUES = [
    ("1e30 + 1 - 1e30", "1"),
    ("1e99 + 1e-99 - 1e99", "1e-99"),
    ("1e999 + 7 - 1e999", "7"),
    ("1 / 3 * 3 - 1", "0"),
    ("(1 / 7 + 1e40) * 7 - 7e40", "1"),
    ("(1e20 + 1) * (1e20 - 1) - 1e40", "-1"),
    ("1 / (1e30 + 4 - 1e30)", "0.25"),
    ("2 / 3", "0.66666667"),
    ("2 / (0 - 3)", "-0.66666667"),
    ("1.00000005 + 0", "1.0000001"),
    ("1.00000005 - 1e-60", "1"),
]


@pytest.mark.parametrize(("formula", "value"), VALUES)
def test_a_constant_is_exact(formula, value):
    program = assemble(f".const a = {formula}\nSTOP")
    assert Decimal(program.constants["a"]) == Decimal(value)


@pytest.mark.parametrize(("formula", "value"), VALUES)
def test_a_preset_is_exact(formula, value):
    calc = Calculator()
    calc.load(assemble(f".set R1 = {formula}\nSTOP"))
    assert calc["R1"] == Decimal(value)


def test_a_formula_uses_the_rounded_value_of_a_constant():
    program = assemble(".const third = 1 / 3\n.const whole = third * 3\nSTOP")
    assert Decimal(program.constants["whole"]) == Decimal("0.99999999")


def test_a_divisor_that_is_exactly_zero_is_an_error():
    with pytest.raises(SourceError, match="divides by zero"):
        assemble(".const a = 1 / (1 / 3 * 3 - 1)\nSTOP")


def test_a_constant_that_may_be_the_indicators_number_gets_a_warning():
    [warning] = assemble(".const tiny = 2.5-10").warnings
    assert "this subtracts" in warning.message


def test_the_indicators_number_stands_in_a_formula_in_parentheses():
    assert Decimal(assemble(".const one = 4*(2.5-01)").constants["one"]) == 1
