"""The machine's numbers as text, and as Python's."""

from decimal import Decimal

from .machine.number import DIGITS, HEX, NEGATIVE, exponent_of, from_nibbles, nibbles_of


def exact(x: int) -> str:
    """Every digit as stored: 0.0000007e+07."""
    digits = f"{nibbles_of(x):08X}"
    return f"{'-' if x & NEGATIVE else ''}{digits[0]}.{digits[1:]}e{exponent_of(x):+03}"


def from_exact(text: str) -> int:
    mantissa, exponent = text.rsplit("e", 1)
    nibbles = int(mantissa.lstrip("-").replace(".", ""), 16)
    return from_nibbles(NEGATIVE if text.startswith("-") else 0, nibbles, int(exponent))


def value(x: int) -> Decimal | None:
    """None if a digit is A-F."""
    return None if x & HEX else Decimal(exact(x))


def short(x: int) -> str:
    """As a person would write it: 7, -0.25, 1.5e+20."""
    number = value(x)
    if number is None:
        return exact(x)
    if x & DIGITS == 0:
        return "-0" if x & NEGATIVE else "0"
    return format(number.normalize(), "f" if -5 < number.adjusted() < 8 else "e")
