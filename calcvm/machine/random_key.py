"""The random key: the device's own generator, and a uniform one for those who give a seed.

The device works from X, Y and a hidden number, which other К functions overwrite. A program that
feeds it the same numbers each time therefore gets the same "random" number each time.
"""

from .hexdigits import add_work
from .number import (
    DIGITS_MASK,
    FIRST_DIGIT_UNIT,
    FIRST_NIBBLE_SHIFT,
    decimal_value,
    from_nibbles,
    nibbles_of,
    round_and_pack,
)

TEN_MILLION = 10_000_000
MIXING_DIGITS = 0x00212201  # the device adds these to every draw

# The uniform generator is Lehmer's, with the constants known as MINSTD.
SEED_MULTIPLIER = 48271
SEED_MODULUS = 0x7FFFFFFF


def device_random_number(y: int, x: int, hidden: int) -> int:
    """Return the number in [0, 1) that the device's random key makes from these three numbers.

    It mixes their digits into one sum, divides that by three, and rearranges the digits.
    """
    total = mix_digits(nibbles_of(y), nibbles_of(x), nibbles_of(hidden))
    value = decimal_value(total)
    if (total >> FIRST_NIBBLE_SHIFT) > 9:  # in the first place, A-F are worth -6 to -1
        value -= 16 * FIRST_DIGIT_UNIT
    third = max(value, 0) // 3
    last_six_digits = third % 1_000_000
    leading_digit = third // FIRST_DIGIT_UNIT
    return round_and_pack(0, last_six_digits * 10 + leading_digit, 0)


def mix_digits(y_nibbles: int, x_nibbles: int, hidden_nibbles: int) -> int:
    """Return the eight nibbles of the sum from which the random key draws.

    The sums pass through the device's adder, so their order matters when a digit is A-F.
    """
    x_ending_in_seven = (x_nibbles & ~0xF) | 7
    last_two_digits = add_work(y_nibbles, x_ending_in_seven, 0) & 0xFF
    total = last_two_digits << 24  # they become the first two
    total = add_work(total, MIXING_DIGITS, 0)
    total = add_work(total, y_nibbles, 0)
    total = add_work(total, hidden_nibbles, 0)
    return total & DIGITS_MASK


def hidden_after_xor(hidden: int, y: int) -> int:
    """Return the hidden number after XOR: its digits move left, and Y's last digit comes in."""
    shifted = (nibbles_of(hidden) << 4) & DIGITS_MASK
    return from_nibbles(0, shifted | (nibbles_of(y) & 0xF), 0)


def next_seed(seed: int) -> int:
    """Return the next state of the uniform generator, by one multiplicative congruential step."""
    return seed * SEED_MULTIPLIER % SEED_MODULUS


def uniform_random_number(seed: int) -> int:
    """Return the packed number, 0.0000001 to 0.9999999, that this state of the generator gives."""
    ten_millionths = seed % (TEN_MILLION - 1) + 1  # from 1 to 9,999,999
    return round_and_pack(0, ten_millionths, 0)  # positive; exponent 0 makes these units of 10^-7
