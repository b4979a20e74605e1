"""Arithmetic one digit at a time, as the device's adder does it.

On decimal digits this agrees with arithmetic.py, slowly. On A-F it gives the odd results that
games use to draw on the display.

A *work value* has nine digits of four bits: a *top* digit (0, or 9 for a negative value in tens'
complement), a *lead* digit and seven more. The eight digits of a number enter below the top.
"""

from .number import (
    DIGITS_MASK,
    REFUSED,
    SIGN_BIT,
    exponent_of,
    from_nibbles,
    nibbles_of,
    normalised,
)

WORK_BITS = 36
WORK_MASK = (1 << WORK_BITS) - 1
TOP_SHIFT = 32
LEAD_SHIFT = 28
TOP_NINE = 9 << TOP_SHIFT
MIN_NEGATIVE_TOP = 8  # the device reads any top digit from this one up as a minus sign
MAX_DIVISION_STEPS = 2410  # additions and subtractions, after which the device gives up


def add_work(work: int, addend: int, carry: int) -> int:
    """Return the digit-by-digit decimal sum of two work values and a carry of 0 or 1.

    A work value is nine digits of four bits each. A carry out of the ninth is lost.

    It is not symmetric on A-F, because only the addend gets the decimal correction of six. 7 + 5
    is 7 + (5 + 6) = 0x12: the digit 2 and a carry. With no carry the six is taken off again.
    """
    result = 0
    for shift in range(0, WORK_BITS, 4):
        work_digit = (work >> shift) & 0xF
        corrected_digit = ((addend >> shift) + 6) & 0xF
        total = work_digit + corrected_digit + carry
        carry = total >> 4
        if not carry:
            total -= 6
        result |= (total & 0xF) << shift
    return result


def subtract_work(work: int, subtrahend: int) -> int:
    """Return the digit-by-digit difference of two nine-nibble values, in tens' complement."""
    result = 0
    borrow = 0
    for shift in range(0, WORK_BITS, 4):
        difference = ((work >> shift) & 0xF) - ((subtrahend >> shift) & 0xF) - borrow
        borrow = 1 if difference < 0 else 0
        result |= ((difference + 10 * borrow) & 0xF) << shift
    return result


def signed_work(x: int) -> int:
    """Return a number's digits as nine nibbles, in tens' complement if the number is negative."""
    if x & SIGN_BIT:
        return subtract_work(0, nibbles_of(x))
    return nibbles_of(x)


def round_off_last_digit(work: int) -> int:
    """Return the first eight of nine four-bit digits, rounded up if the ninth is 5 to C.

    They pass through the adder, which makes every digit decimal.
    """
    carry = 1 if 5 <= (work & 0xF) <= 0xC else 0
    return add_work(work >> 4, 0, carry) & DIGITS_MASK


def work_to_number(sign_bit: int, work: int, exponent: int) -> int:
    """Return nine four-bit digits as a packed number: shift out leading zeros, and round to eight.

    `exponent` is that of the second of the nine digits. Rounding can lose a carry, and so leave
    leading zeros.
    """
    if work == 0:
        return 0
    while (work >> TOP_SHIFT) == 0:  # the first of the nine digits is zero
        work <<= 4
        exponent -= 1
    # The number starts at the first of the nine digits, one place above `exponent`.
    return from_nibbles(sign_bit, round_off_last_digit(work), exponent + 1)


def add_by_digits(y: int, x: int) -> int:
    """Return y + x as the device's adder gives it. On A-F the order of the terms matters."""
    larger, smaller = (y, x) if exponent_of(y) > exponent_of(x) else (x, y)
    work = signed_work(smaller)
    exponent = exponent_of(smaller)
    # Align the smaller term to the larger one, unless that is zero.
    while (larger & DIGITS_MASK) and exponent < exponent_of(larger):
        work = round_off_last_digit(work)
        if (work >> LEAD_SHIFT) >= MIN_NEGATIVE_TOP:  # extend the sign, which has moved down
            work |= TOP_NINE
        exponent += 1
    work = add_work(work, signed_work(larger), 0)  # with no carry in
    if (work >> TOP_SHIFT) >= MIN_NEGATIVE_TOP:  # the sum is negative, in tens' complement
        return work_to_number(SIGN_BIT, subtract_work(0, work), exponent)
    return work_to_number(0, work, exponent)


def multiply_by_digits(y: int, x: int) -> int:
    """Return y × x as the device gives it, by shifting and adding y for each digit of x.

    A digit from 5 up is done by subtractions, with a carry into the next digit: 8 is 10 - 2.
    """
    multiplicand = nibbles_of(y)
    multiplier = nibbles_of(x)
    work = 0
    carry = 0
    for shift in range(0, 32, 4):  # the last digit first
        work >>= 4
        if carry:  # the subtractions left the work value negative
            work |= TOP_NINE
        digit = ((multiplier >> shift) + carry) & 0xF
        carry = 1 if 5 <= digit <= 0xD else 0
        if digit < 5:
            for _ in range(digit):
                work = add_work(work, multiplicand, 0)
        else:
            for _ in range(10 - digit):  # none for the digits A-F
                work = subtract_work(work, multiplicand)
                if (work >> TOP_SHIFT) == 0:  # not negative, so the device carries nothing
                    carry = 0
                    break
    if carry:
        work = add_work(work, multiplicand << 4, 0)
    return work_to_number((x ^ y) & SIGN_BIT, work, exponent_of(y) + exponent_of(x))


def is_negligible(remainder: int, is_negative: bool) -> bool:
    """Return whether a division's remainder starts with 00, or with 99 or more if it is negative.

    The device then takes the next digit of the quotient without adding or subtracting.
    """
    top_and_lead = remainder >> LEAD_SHIFT
    return top_and_lead >= 0x99 if is_negative else top_and_lead == 0


def has_crossed_zero(remainder: int, was_negative: bool) -> bool:
    """Return whether a division's remainder has changed sign.

    The first of its nine digits is the sign: 0 for plus, and 8 or more for minus.
    """
    top = remainder >> TOP_SHIFT
    return top == 0 if was_negative else top >= MIN_NEGATIVE_TOP


def is_within_half(remainder: int, divisor: int, is_negative: bool) -> bool:
    """Return whether a remainder is within half the divisor of zero, judging by leading digits.

    The remainder is a sign digit and eight more, in tens' complement if it is negative.
    """
    top = remainder >> TOP_SHIFT  # the sign digit
    lead = (remainder >> LEAD_SHIFT) & 0xF  # the digit after it
    half = ((divisor >> LEAD_SHIFT) + 1) // 2  # of the divisor's first digit, rounded up
    if is_negative:  # would adding the half carry it up to zero?
        return top >= 10 or (top == 9 and 10 <= lead + half <= 15)
    return top == 0 and lead < half


def divide_by_digits(y: int, x: int) -> int:
    """Return y / x as the device gives it, or REFUSED if the division takes too many steps.

    It is a non-restoring long division. While the remainder is positive, a digit counts up from 0
    as the divisor is subtracted. While it is negative, a digit counts down from 9 as it is added.
    """
    divisor = nibbles_of(x)
    exponent = exponent_of(y) - exponent_of(x)
    # A trial subtraction shows whether the quotient would start with a zero.
    remainder = subtract_work(nibbles_of(y), divisor)
    is_negative = (remainder >> TOP_SHIFT) != 0
    if is_negative:
        remainder = (remainder << 4) & WORK_MASK
        exponent -= 1
    else:
        remainder = add_work(remainder, divisor, 0)

    quotient = 0
    steps = 0
    for _ in range(8):
        digit = 9 if is_negative else 0
        is_digit_done = is_negligible(remainder, is_negative)
        while not is_digit_done:
            steps += 1
            if steps > MAX_DIVISION_STEPS:
                return REFUSED
            if is_negative:
                remainder = add_work(remainder, divisor, 0)
            else:
                remainder = subtract_work(remainder, divisor)
            if has_crossed_zero(remainder, is_negative):
                is_negative = not is_negative
                break
            digit += -1 if is_negative else 1
            is_digit_done = is_within_half(remainder, divisor, is_negative)
        quotient = (quotient << 4) | (digit & 0xF)
        remainder = (remainder << 4) & WORK_MASK
    return work_to_number((x ^ y) & SIGN_BIT, quotient, exponent)


def fraction_nibbles(x: int) -> int:
    """Return the nibbles after the point of a number with A-F, whose exponent ends in 00-06."""
    whole_digits = exponent_of(x) % 100 + 1
    return x & (DIGITS_MASK >> (4 * whole_digits))


def hex_integer_part(x: int) -> int:
    """Return the normalised whole part of a number with digits A-F, whose exponent ends in 00-06.

    A positive number with a fraction just loses it, and keeps its digits A-F. Any other passes
    through the adder, which changes them: 8ABC.DEF1 gives 8ABC, but 8ABC gives 9122.
    """
    exponent = exponent_of(x)
    fraction = fraction_nibbles(x)
    if fraction and not (x & SIGN_BIT):
        return normalised(from_nibbles(0, (x & DIGITS_MASK) - fraction, exponent))
    # Adding the fraction to a negative number cancels it. A positive number has none here.
    work = add_work(signed_work(x), fraction, 0)
    if (work >> TOP_SHIFT) >= MIN_NEGATIVE_TOP:  # the sum is negative, in tens' complement
        return normalised(from_nibbles(SIGN_BIT, subtract_work(0, work) & DIGITS_MASK, exponent))
    return normalised(from_nibbles(0, work & DIGITS_MASK, exponent))
