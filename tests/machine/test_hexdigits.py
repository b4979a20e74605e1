"""The digit-by-digit adder. The recorded cases check its results on the digits A-F."""

import random

import pytest

from calcvm.machine import arithmetic, hexdigits
from calcvm.machine.number import SIGN_BIT, pack


def random_number(rng):
    """Return a normalised decimal number, rich in the digits that round and carry."""
    digits = rng.choice("159") + "".join(rng.choices("004599137", k=7))
    return pack(rng.choice([0, SIGN_BIT]), int(digits), rng.randint(-6, 6))


@pytest.mark.parametrize(
    ("quick", "by_digits"),
    [
        (arithmetic.add, hexdigits.add_by_digits),
        (arithmetic.multiply, hexdigits.multiply_by_digits),
        (arithmetic.divide, hexdigits.divide_by_digits),
    ],
)
def test_the_digit_adder_agrees_on_decimal_numbers(quick, by_digits):
    rng = random.Random(1)
    for _ in range(2000):
        y = random_number(rng)
        x = random_number(rng)
        assert quick(y, x) == by_digits(y, x)
