"""Conversions between the machine's packed numbers, text, and Python's Decimal."""

from decimal import Decimal

from .machine.number import DIGITS_MASK, HEX_FLAG, SIGN_BIT, exponent_of, from_nibbles, nibbles_of

# The exponents of the numbers that a person would write out in full: 0.0001 to 99999999.
PLAIN_EXPONENTS = range(-4, 8)


def format_exact(x: int) -> str:
    """Return a packed number as text with every digit as it is stored: "0.0000007e+07"."""
    sign = "-" if x & SIGN_BIT else ""
    digits = f"{nibbles_of(x):08X}"
    return f"{sign}{digits[0]}.{digits[1:]}e{exponent_of(x):+03}"


def parse_exact(text: str) -> int:
    """Return the packed number for a text with all eight digits, such as "-8.CE00000e+00"."""
    mantissa, exponent = text.rsplit("e", 1)
    sign_bit = SIGN_BIT if text.startswith("-") else 0
    nibbles = int(mantissa.lstrip("-").replace(".", ""), 16)
    return from_nibbles(sign_bit, nibbles, int(exponent))


def to_decimal(x: int) -> Decimal | None:
    """Return a packed number as a Decimal, or None if one of its digits is A-F."""
    return None if x & HEX_FLAG else Decimal(format_exact(x))


def format_short(x: int) -> str:
    """Return a packed number as a person would write it: "7", "-0.25", "1.5e+20".

    A number with digits A-F is written with every digit as it is stored.
    """
    number = to_decimal(x)
    if number is None:
        return format_exact(x)
    if (x & DIGITS_MASK) == 0:
        return "-0" if x & SIGN_BIT else "0"
    notation = "f" if number.adjusted() in PLAIN_EXPONENTS else "e"
    return format(number.normalize(), notation)
