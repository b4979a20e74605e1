"""Writes the keystrokes that put a program and its presets into a real calculator.

A byte such as 2B has no key. It is entered as the address of a GTO that is keyed into the step
before it, and that GTO is overwritten afterwards. A preset with the digits A-F cannot be typed, so
it is built with the logical OR.
"""

from collections.abc import Iterator

from ..asm.keys import localize_keys, parse_keys, spell_keys
from ..asm.numbers import typed_text
from ..asm.program import Program, decode_instructions
from ..asm.spelling import keys_for_opcode
from ..digits import format_exact, to_decimal
from ..errors import CalcError
from ..language import tr
from ..machine.keyboard import KEY_GTO, KEY_SST, KEY_STO, press
from ..machine.models import ADDRESS_AT
from ..machine.number import SIGN_BIT, exponent_of, nibbles_of
from ..machine.opcodes import LASTX
from ..machine.state import State

CLEAR_STACK = "CX ENTER ENTER ENTER +"
ENTER_PROGRAM_MODE = "F EE"
LEAVE_PROGRAM_MODE = "F CHS"
STEPS_PER_LINE = 10
MAX_TYPED_EXPONENT = 99  # an exponent is typed as two digits


def to_keys(program: Program) -> str:
    """Return the lines of keys that enter the program, store its presets and clear the stack.

    Raise CalcError if no keys can make one of its bytes or presets.
    """
    lines = lines_to_enter_code(program.code, program.model.steps)
    for register, number in program.presets.items():
        keys = keys_for_number(number, program, register)
        lines.append(f"{keys}   {spell_keys([KEY_STO, register])}")
    if program.presets:
        lines.append(CLEAR_STACK)
    return "\n".join(map(localize_keys, lines))


# The code.


def lines_to_enter_code(code: bytes, memory_size: int) -> list[str]:
    """Return the lines of keys that put `code` into memory and then go to step 00.

    Each byte that has no key is "planted" first: it is typed as the address of a temporary GTO in
    the step before it. The rest is then keyed in from step 00, with SST to skip the planted bytes.
    Raise CalcError if a byte cannot be entered at all.
    """
    if code and keys_for_opcode(code[0]) is None:
        # The GTO that plants step 00 goes into the last step, which must then be overwritten.
        code = code.ljust(memory_size, b"\0")
    keys_by_step = keys_for_each_step(code)
    keyless_steps = [step for step, keys in enumerate(keys_by_step) if keys is None]
    check_can_be_entered(code, keyless_steps, memory_size)
    planting_lines = [
        line_to_plant_byte(code[step], step, memory_size)
        for step in planting_order(keyless_steps, len(code), memory_size)
    ]
    skip_planted_byte = [KEY_SST]
    cells = [spell_keys(skip_planted_byte if keys is None else keys) for keys in keys_by_step]
    rows = [
        "   ".join(cells[start : start + STEPS_PER_LINE])
        for start in range(0, len(cells), STEPS_PER_LINE)
    ]
    return [*planting_lines, f"RTN {ENTER_PROGRAM_MODE}", *rows, f"{LEAVE_PROGRAM_MODE} RTN"]


def keys_for_each_step(code: bytes) -> list[list[int] | None]:
    """Return the keys that enter each byte in program mode, or None for a byte that has no keys.

    A jump's address is keyed as its two digits. The address 0F is keyed as the instruction LASTX.
    """
    address_steps = {
        step + 1 for step, _, address in decode_instructions(code) if address is not None
    }
    keys_by_step: list[list[int] | None] = []
    for step, byte in enumerate(code):
        if step in address_steps and byte != LASTX:
            keys_by_step.append(digit_keys(byte))
        else:
            keys_by_step.append(keys_for_opcode(byte))
    return keys_by_step


def digit_keys(byte: int) -> list[int]:
    """Return the keys for the byte's two hexadecimal digits; a digit is its own key number."""
    return list(divmod(byte, 16))


def check_can_be_entered(code: bytes, keyless_steps: list[int], memory_size: int) -> None:
    """Raise CalcError, naming the bytes, if some of `code` cannot be entered by any keys.

    No keys give a byte with the digit F, except 0F. Nor may all of memory be `keyless_steps`, whose
    bytes have no key of their own: each needs a temporary GTO before it, and the last would stay.
    """
    bad_steps = [step for step, byte in enumerate(code) if byte != LASTX and "F" in f"{byte:02X}"]
    if not bad_steps and len(keyless_steps) == memory_size:
        bad_steps = keyless_steps
    if bad_steps:
        bad_bytes = ", ".join(
            tr("{byte:02X} at step {address:02X}", byte=code[step], address=ADDRESS_AT[step])
            for step in bad_steps
        )
        raise CalcError(tr("no keys can enter the byte {bytes}", bytes=bad_bytes))


def planting_order(keyless_steps: list[int], code_length: int, memory_size: int) -> list[int]:
    """Return the steps whose bytes have no key, in the order in which they can be entered.

    Entering such a byte overwrites the step before it with a GTO, so that step must come later.
    The order therefore runs backwards, round memory, from the first step that does have keys.
    """
    steps_with_keys = set(range(code_length)) - set(keyless_steps)
    first_with_keys = min(steps_with_keys, default=0)
    return sorted(keyless_steps, key=lambda step: (first_with_keys - step) % memory_size)


def line_to_plant_byte(byte: int, step: int, memory_size: int) -> str:
    """Return keys that leave `byte` at `step`, as the address of a GTO keyed in the step before."""
    previous_address = ADDRESS_AT[(step - 1) % memory_size]
    go_to_previous_step = spell_keys([KEY_GTO, *digit_keys(previous_address)])
    jump_with_byte = spell_keys([KEY_GTO, *digit_keys(byte)])
    return f"{go_to_previous_step} {ENTER_PROGRAM_MODE} {jump_with_byte} {LEAVE_PROGRAM_MODE}"


# The presets.


def keys_for_number(number: int, program: Program, register: int) -> str:
    """Return a line of keys that leaves exactly this machine number in X.

    Each candidate is tried on a fresh machine of the program's model. If none works, raise
    CalcError, which names `register` as the preset that cannot be made.
    """
    for line in candidate_key_lines(number):
        keys = parse_keys(line)
        m = State(model=program.model.number)
        for key in keys:
            press(m, key)
        if m.x == number and not m.error:
            return spell_keys(keys)
    values = {"number": format_exact(number), "register": register}
    raise CalcError(tr("no keys can make {number}, the preset of R{register:X}", **values))


def candidate_key_lines(number: int) -> Iterator[str]:
    """Yield lines of keys that may produce the machine number; the caller must check them.

    A decimal number is simply typed; there is no line if its exponent has three digits. A number
    with the digits A-F is built by the logical OR, whose result is always `8.` and seven digits.
    That gives two candidates: the result as it is, and its fractional part.
    """
    decimal = to_decimal(number)
    if decimal is not None:
        if abs(decimal.adjusted()) <= MAX_TYPED_EXPONENT:
            yield typed_text(decimal)
        return
    digits = f"{nibbles_of(number):08X}"
    sign_keys = " CHS" if number & SIGN_BIT else ""
    exponent = exponent_of(number)
    with_leading_eight = keys_for_hex_fraction(digits[1:])  # right if the first digit is 8
    yield with_leading_eight + sign_keys + keys_for_exponent(exponent)
    fraction_alone = keys_for_hex_fraction(digits[:7]) + " FRAC"  # right if the last digit is 0
    yield fraction_alone + sign_keys + keys_for_exponent(exponent + 1)  # FRAC left 0.ddddddd


def keys_for_hex_fraction(digits: str) -> str:
    """Return keys that leave `8.` and these seven hexadecimal digits in X, by a logical OR.

    Each of A-F is 8 OR one of 2-7, so `A100000` gives `1.8 ENTER 1.21 OR`.
    """
    high_bits = ""
    low_bits = ""
    for digit in digits:
        if digit.isdigit():
            high_bits += "0"
            low_bits += digit
        else:
            high_bits += "8"
            low_bits += str(int(digit, 16) - 8)
    return f"1.{high_bits.rstrip('0')} ENTER 1.{low_bits.rstrip('0')} OR"


def keys_for_exponent(exponent: int) -> str:
    """Return the keys that scale X by this power of ten, like ` EE 3 CHS` for -3, or "" for 0."""
    if exponent == 0:
        return ""
    sign_keys = " CHS" if exponent < 0 else ""
    return f" EE {abs(exponent)}{sign_keys}"
