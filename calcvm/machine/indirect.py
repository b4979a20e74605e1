"""A register used as a pointer or as a loop's counter.

The device first cuts such a register to a whole number, in place, and then may count it up or down.
It cuts by shifting the digits right until the exponent ends in 7, so the result has leading zeros.
"""

from .hexdigits import MIN_NEGATIVE_TOP, TOP_SHIFT, WORK_BITS
from .number import (
    DIGITS_MASK,
    EIGHT_NINES,
    EXPONENT_SHIFT,
    HEX_FLAG,
    POWERS_OF_TEN,
    SIGN_BIT,
    from_nibbles,
    nibbles_of,
)

# Zero as a register holds it once cut: 00000000. A cut register that holds n is CUT_ZERO + n.
CUT_ZERO = 7 << EXPONENT_SHIFT
CUT_MAXIMUM = CUT_ZERO + EIGHT_NINES
NINE_NINES = 0x999999999


def cut_and_count(value: int, change: int) -> int:
    """Return a register's value cut to a whole number, plus a `change` of -1, 0 or 1.

    The result keeps its leading zeros: 7.7 is cut to 00000007.
    """
    if CUT_ZERO < value < CUT_MAXIMUM:  # already cut, as it is from its second use on
        return value + change
    exponent = value >> EXPONENT_SHIFT
    # How many digits lie after the point. The device reads only the exponent's last digit.
    shift = max(7 - exponent % 10, 0)
    if not (value & (HEX_FLAG | SIGN_BIT)):
        whole = (value & DIGITS_MASK) // POWERS_OF_TEN[shift] + change
        if 0 <= whole <= EIGHT_NINES:
            return ((exponent + shift) << EXPONENT_SHIFT) | whole
    return shift_and_count_by_digits(value, shift, change)


def shift_and_count_by_digits(value: int, shift: int, change: int) -> int:
    """Return a number shifted right by `shift` digits, plus a `change` of -1, 0 or 1.

    This is the slow way, for negative numbers, digits A-F and counts that wrap round. The sign is
    a ninth digit, 0 or 9, which is shifted in and takes the carry. Thus -3, which is 9 30000000,
    is shifted seven places to 9 99999993.
    """
    nibbles = nibbles_of(value) >> (4 * shift)
    if value & SIGN_BIT:  # fill the sign digit and the vacated places with nines
        kept_bits = 4 * (8 - shift)
        nibbles |= (NINE_NINES >> kept_bits) << kept_bits
    if change:
        nibbles = count_by_digits(nibbles, change)
    sign_bit = SIGN_BIT if (nibbles >> TOP_SHIFT) >= MIN_NEGATIVE_TOP else 0
    return from_nibbles(sign_bit, nibbles & DIGITS_MASK, (value >> EXPONENT_SHIFT) + shift)


def count_by_digits(nibbles: int, change: int) -> int:
    """Return nine four-bit digits plus a `change` of -1 or 1, with decimal carries and borrows.

    Counting up also turns each digit A-F into a decimal digit and a carry. Counting down does not.
    """
    result = 0
    carry = change
    for shift in range(0, WORK_BITS, 4):
        digit = ((nibbles >> shift) & 0xF) + carry
        if digit < 0:
            carry = -1
        elif digit > 9 and change == 1:
            carry = 1
        else:
            carry = 0
        result |= (digit - 10 * carry) << shift
    return result


def address_in(pointer: int) -> int:
    """Return the address byte in a pointer's last two digits, four bits to each.

    The pointer must already be cut to a whole number, as `cut_and_count` leaves it.
    """
    if pointer & HEX_FLAG:
        return pointer & 0xFF
    digits = pointer & DIGITS_MASK
    tens = digits // 10 % 10
    units = digits % 10
    return (tens << 4) | units


def register_digit_in(pointer: int) -> int:
    """Return the register digit, 0-15, that a pointer names by its last two digits.

    00-09 name R0-R9, and 10-14 name RA-RE. The pointer must already be cut to a whole number, as
    `cut_and_count` leaves it.
    """
    if 0 <= pointer - CUT_ZERO < 15:  # the usual case: it holds 00000000 to 00000014
        return pointer - CUT_ZERO
    last_two_digits = address_in(pointer)
    if last_two_digits < 0x10:
        return last_two_digits
    return (last_two_digits + 10) & 0xF  # any digit of tens but 0 counts as ten
