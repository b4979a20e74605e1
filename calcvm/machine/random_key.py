"""The random key: the device's own generator, and a uniform one for those who give a seed.

The device works from X, Y and a hidden number, which other К functions overwrite. A program that
feeds it the same numbers each time therefore gets the same "random" number each time.
"""

from .number import DIGITS_MASK, FIRST_DIGIT_UNIT, HEX_FLAG, decimal_value, round_and_pack

TEN_MILLION = 10_000_000
EIGHT_DIGIT_MODULUS = 100_000_000

# The uniform generator is Lehmer's, with the constants known as MINSTD.
SEED_MULTIPLIER = 48271
SEED_MODULUS = 0x7FFFFFFF


def mantissa_value(x: int) -> int:
    """Return the number's eight digits as an integer below 10^8, ignoring sign and exponent.

    Counting the digits A-F as 10-15 is our choice.
    """
    if x & HEX_FLAG:
        return decimal_value(x & DIGITS_MASK) % EIGHT_DIGIT_MODULUS
    return x & DIGITS_MASK


def device_random_number(y: int, x: int, hidden: int) -> int:
    """Return the number in [0, 1) that the device's random key makes from these three numbers.

    It mixes their digits into one sum, divides that by three, and rearranges the digits.
    """
    y_digits = mantissa_value(y)
    x_without_last_digit = mantissa_value(x) // 10 * 10
    first_two_digits = (y_digits + x_without_last_digit + 7) % 100
    total = first_two_digits * 1_000_000 + 212_201 + y_digits + mantissa_value(hidden)
    third = total % EIGHT_DIGIT_MODULUS // 3
    last_six_digits = third % 1_000_000
    leading_digit = third // FIRST_DIGIT_UNIT
    return round_and_pack(0, last_six_digits * 10 + leading_digit, 0)


def next_seed(seed: int) -> int:
    """Return the next state of the uniform generator, by one multiplicative congruential step."""
    return seed * SEED_MULTIPLIER % SEED_MODULUS


def uniform_random_number(seed: int) -> int:
    """Return the packed number, 0.0000001 to 0.9999999, that this state of the generator gives."""
    ten_millionths = seed % (TEN_MILLION - 1) + 1  # from 1 to 9,999,999
    return round_and_pack(0, ten_millionths, 0)  # positive; exponent 0 makes these units of 10^-7
