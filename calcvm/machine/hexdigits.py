"""Arithmetic one digit at a time, as the device's adder does it.

On decimal digits this agrees with `arithmetic`, slowly. On A-F it gives the odd results that
games use to draw on the display. A work value has nine digits of four bits: a top digit (0, or
9 for a negative value in tens' complement), a lead digit and seven more.
"""

from .number import DIGITS, NEGATIVE, REFUSED, exponent_of, from_nibbles, nibbles_of, normalised

WORK = (1 << 36) - 1
TOP_NINE = 9 << 32
DIVISION_PATIENCE = 2410  # additions and subtractions, after which the device gives up


def plus(work: int, addend: int, carry: int) -> int:
    """Not symmetric: only the addend gets the decimal correction of six.

    7 + 5 is 7 + (5 + 6) = 18: digit 2 and a carry. With no carry, the six is taken off again.
    """
    result = 0
    for shift in range(0, 36, 4):
        total = ((work >> shift) & 15) + (((addend >> shift) + 6) & 15) + carry
        carry = total >> 4
        result |= ((total if carry else total + 10) & 15) << shift
    return result


def minus(work: int, subtrahend: int) -> int:
    result = borrow = 0
    for shift in range(0, 36, 4):
        total = ((work >> shift) & 15) - ((subtrahend >> shift) & 15) - borrow
        borrow = 1 if total < 0 else 0
        result |= ((total + 10 * borrow) & 15) << shift
    return result


def complemented(x: int) -> int:
    return minus(0, nibbles_of(x)) if x & NEGATIVE else nibbles_of(x)


def drop_last_digit(work: int) -> int:
    return plus(work >> 4, 0, 1 if 5 <= (work & 15) <= 12 else 0) & DIGITS


def finish(negative: int, work: int, exponent: int) -> int:
    """Rounding can lose a carry here, and so leave leading zeros."""
    if work == 0:
        return 0
    while work >> 32 == 0:
        work <<= 4
        exponent -= 1
    return from_nibbles(negative, drop_last_digit(work), exponent + 1)


def add_digits(y: int, x: int) -> int:
    larger, smaller = (y, x) if exponent_of(y) > exponent_of(x) else (x, y)
    work, exponent = complemented(smaller), exponent_of(smaller)
    while larger & DIGITS and exponent < exponent_of(larger):
        work = drop_last_digit(work)
        if work >> 28 >= 8:
            work |= TOP_NINE
        exponent += 1
    work = plus(work, complemented(larger), 0)
    if work >> 32 >= 8:
        return finish(NEGATIVE, minus(0, work), exponent)
    return finish(0, work, exponent)


def multiply_digits(y: int, x: int) -> int:
    """A digit from 5 up is done as subtractions, and ten is owed to the next digit: 8 is 10 - 2."""
    factor, digits = nibbles_of(y), nibbles_of(x)
    work = owed = 0
    for shift in range(0, 32, 4):
        work = (work >> 4) | (owed * TOP_NINE)
        digit = ((digits >> shift) + owed) & 15
        owed = 1 if 5 <= digit <= 13 else 0
        if digit < 5:
            for _ in range(digit):
                work = plus(work, factor, 0)
        else:
            for _ in range(10 - digit):
                work = minus(work, factor)
                if work >> 32 == 0:
                    owed = 0
                    break
    if owed:
        work = plus(work, factor << 4, 0)
    return finish((x ^ y) & NEGATIVE, work, exponent_of(y) + exponent_of(x))


def divide_digits(y: int, x: int) -> int:
    """The remainder is never restored: each digit is approached from above or from below."""
    divisor, exponent = nibbles_of(x), exponent_of(y) - exponent_of(x)
    half = ((divisor >> 28) + 1) // 2
    work = minus(nibbles_of(y), divisor)
    below = work >> 32 != 0
    if below:
        work = (work << 4) & WORK
        exponent -= 1
    else:
        work = plus(work, divisor, 0)
    quotient = effort = 0
    for _ in range(8):
        digit = 9 if below else 0
        done = work >> 28 >= 0x99 if below else work >> 28 == 0
        while not done:
            effort += 1
            if effort > DIVISION_PATIENCE:
                return REFUSED
            work = plus(work, divisor, 0) if below else minus(work, divisor)
            top, lead = work >> 32, (work >> 28) & 15
            if top == 0 if below else top >= 8:
                below, done = not below, True
            elif below:
                digit -= 1
                done = top >= 10 or (top == 9 and 10 <= lead + half <= 15)
            else:
                digit += 1
                done = top == 0 and lead < half
        quotient = (quotient << 4) | (digit & 15)
        work = (work << 4) & WORK
    return finish((x ^ y) & NEGATIVE, quotient, exponent)


def fraction_digits(x: int) -> int:
    """For exponents 0 to 6, as is the next function."""
    fraction = x & (DIGITS >> (4 * (exponent_of(x) + 1)))
    return normalised(from_nibbles(x & NEGATIVE, fraction, exponent_of(x)))


def integer_digits(x: int) -> int:
    fraction = x & (DIGITS >> (4 * (exponent_of(x) + 1)))
    if fraction and not x & NEGATIVE:
        return normalised(from_nibbles(0, (x & DIGITS) - fraction, exponent_of(x)))
    work = plus(complemented(x), fraction, 0)
    if work >> 32 >= 8:
        return normalised(from_nibbles(NEGATIVE, minus(0, work) & DIGITS, exponent_of(x)))
    return normalised(from_nibbles(0, work & DIGITS, exponent_of(x)))
