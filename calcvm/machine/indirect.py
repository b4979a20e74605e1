"""A register used as a pointer or a counter is first cut to a whole number, in place."""

from .number import (
    DIGITS,
    EXPONENT_SHIFT,
    HEX,
    NEGATIVE,
    POWERS,
    from_nibbles,
    nibbles_of,
)

COUNTER = 7 << EXPONENT_SHIFT  # 00000000.


def modified(value: int, change: int) -> int:
    """Cut it, then add -1, 0 or 1. The result keeps its leading zeros: 7.7 is cut to 00000007."""
    if COUNTER < value < COUNTER + 99_999_999:  # as it is from the second time on
        return value + change
    exponent = value >> EXPONENT_SHIFT
    shift = max(7 - exponent % 10, 0)
    if not value & (HEX | NEGATIVE):
        whole = (value & DIGITS) // POWERS[shift] + change
        if 0 <= whole <= 99_999_999:
            return ((exponent + shift) << EXPONENT_SHIFT) | whole
    return modified_digits(value, shift, change)


def modified_digits(value: int, shift: int, change: int) -> int:
    """The sign is a ninth digit, 0 or 9: it is shifted in, and it takes the carry.

    So -3, which is 9 3000000 0, is shifted seven places to 9 99999993.
    """
    digits = nibbles_of(value) >> (4 * shift)
    if value & NEGATIVE:
        kept = 32 - 4 * shift  # bits
        digits |= (0x999999999 >> kept) << kept
    if change:
        digits = counted(digits, change)
    negative = NEGATIVE if digits >> 32 >= 8 else 0
    return from_nibbles(negative, digits & DIGITS, (value >> EXPONENT_SHIFT) + shift)


def counted(digits: int, change: int) -> int:
    result, carry = 0, change
    for place in range(0, 36, 4):
        digit = ((digits >> place) & 15) + carry
        carry = -1 if digit < 0 else 1 if digit > 9 and change == 1 else 0
        result |= (digit - 10 * carry) << place
    return result


def address_in(pointer: int) -> int:
    """The last two digits."""
    if pointer & HEX:
        return pointer & 0xFF
    digits = pointer & DIGITS
    return ((digits // 10 % 10) << 4) | (digits % 10)


def register_digit_in(pointer: int) -> int:
    """00-09 name R0-R9, and 10-14 name RA-RE."""
    if 0 <= pointer - COUNTER < 10:  # as it most often is
        return pointer - COUNTER
    address = address_in(pointer)
    return address if address < 0x10 else (address + 10) & 15
