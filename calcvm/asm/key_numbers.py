"""Find the numbers that typing will change: those that are too long, and those that merge.

The assembler's traps and the reader of a line of keys both warn of them, in the same words.
"""

from itertools import pairwise

from ..errors import quoted
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Stack
from .numbers import MANTISSA_DIGITS
from .tree import Item, LabelAsNumber, Number


def is_too_long(item: Item) -> bool:
    """Return whether the item is a number with more than eight digits before its exponent."""
    if not isinstance(item, Number):
        return False
    mantissa_keys = item.code[: item.code.index(op.EE)] if op.EE in item.code else item.code
    digits = [key for key in mantissa_keys if key in op.DIGIT_CODES]
    return len(digits) > MANTISSA_DIGITS


def describe_long_number() -> tuple[str, str]:
    """Return the message and the hint for a number that `is_too_long`."""
    return tr("the calculator ignores every digit after the eighth"), tr("use an exponent: 1.5e-9")


def will_merge(first: Item, second: Item) -> bool:
    """Return whether two items in a row are numbers that the calculator takes for one.

    A final CHS closes a number, unless it is the sign of the exponent.
    """
    if not all(isinstance(item, Number | LabelAsNumber) for item in (first, second)):
        return False
    ends_in_chs = first.code[-1:] == (op.CHS,)
    return not ends_in_chs or op.EE in first.code


def describe_merge(first: Item, second: Item) -> tuple[str, str]:
    """Return the message and the hint for two numbers that `will_merge`."""
    message = tr(
        "the calculator will merge {first} and {second}",
        first=quoted(first.text),
        second=quoted(second.text),
    )
    return message, tr("put ENTER between them")


def number_warnings(items: list[Item]) -> list[str]:
    """Return a warning for each number in a line of keys that is too long, or merges by mistake.

    Single digits are taken for one number that is written key by key, as in `1 0 STO 1`.
    """
    warnings = []
    for item in filter(is_too_long, items):
        warnings.append(f"{quoted(item.text)}: " + "; ".join(describe_long_number()))
    for first, second in pairwise(items):
        is_key_by_key = len(first.code) == len(second.code) == 1 and not is_whole_calculation(items)
        if will_merge(first, second) and not is_key_by_key:
            warnings.append("; ".join(describe_merge(first, second)))
    return warnings


def is_whole_calculation(items: list[Item]) -> bool:
    """Return whether a line is just two items and + - × or ÷, like a beginner's `2 3 +`.

    Nothing else on such a line gives the operation its other number.
    """
    return len(items) == 3 and items[-1].instruction.stack is Stack.BINARY
