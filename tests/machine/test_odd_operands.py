"""Calculations on operands that no key types: digits A-F, leading zeros and far exponents."""

import random

import pytest
from helpers import CALCULATIONS, odd_number

from calcvm import assemble
from calcvm.digits import format_exact, parse_exact
from calcvm.machine import opcodes as op
from calcvm.machine import processor
from calcvm.machine.functions import FILL_WITH_ZEROS, power_of_ten, ten_to_the
from calcvm.machine.number import FIRST_DIGIT_UNIT, SIGN_BIT, normalised
from calcvm.machine.state import State


def after(opcode, x, y="0.0000000e+00"):
    m = State(x=parse_exact(x), y=parse_exact(y))
    processor.execute(m, opcode)
    return m


@pytest.mark.parametrize("opcode", CALCULATIONS, ids=lambda code: f"{code:02X}")
def test_every_result_is_a_number_that_can_be_saved(opcode):
    rng = random.Random(opcode)
    for _ in range(300):
        m = State(x=odd_number(rng), y=odd_number(rng), hidden=odd_number(rng))
        processor.execute(m, opcode)
        assert parse_exact(format_exact(m.x)) == m.x


@pytest.mark.parametrize(
    ("opcode", "x", "result"),
    [
        (op.INT, "1.2345678e+101", "1.2000000e+101"),
        (op.INT, "8.ABCDEF1e-197", "8.ABC0000e-197"),
        (op.INT, "0.0000007e+07", "0.0000007e+07"),
        (op.FRAC, "1.2345678e+100", "2.3456780e+99"),
        (op.FRAC, "8.ABCDEF1e+101", "B.CDEF100e-01"),
    ],
)
def test_int_and_frac_read_two_digits_of_the_exponent(opcode, x, result):
    assert format_exact(after(opcode, x).x) == result


def test_the_logarithm_of_the_digit_b_is_about_96():
    assert format_exact(after(op.LN, "B.0000000e+00").x).startswith("9.63")


@pytest.mark.parametrize("x", ["0.0000000e+01", "0.0A99999e+00"])
def test_a_logarithm_that_would_divide_by_a_leading_zero_is_refused(x):
    assert after(op.LN, x).error


@pytest.mark.parametrize(
    ("y", "x", "total", "shows_error"),
    [
        ("1.0000000e+150", "2.0000000e-50", "1.0000000e+150", False),
        ("1.0000000e+150", "2.0000000e-51", "2.0000000e-51", True),
        ("1.0000000e+250", "2.0000000e-150", "2.0000000e-150", False),
        ("1.0000000e+250", "2.0000000e+00", "1.0000000e+250", False),
    ],
)
def test_a_sum_is_faulty_only_across_the_exponent_zero(y, x, total, shows_error):
    m = after(op.ADD, x, y)
    assert format_exact(m.x) == total
    assert bool(m.error) is shows_error


def test_a_faulty_sum_is_explained(repl):
    repl.calc.load(assemble("x^2 LASTX 1/x + NOP STOP"))
    assert "are more than 200 apart" in repl("1e70 RS")


@pytest.mark.parametrize("sign_bit", [0, SIGN_BIT])
def test_the_quick_path_of_ten_to_the_x_agrees_with_the_algorithm(sign_bit):
    for digit in range(10):
        x = sign_bit | digit * FIRST_DIGIT_UNIT
        assert ten_to_the(x) == power_of_ten(normalised(x), FILL_WITH_ZEROS)
