"""The keystrokes that put a program and its presets into a real calculator."""

from collections.abc import Iterator

from ..asm.keys import as_shown, parse_keys, spell
from ..asm.numbers import typed_text
from ..asm.program import Program, instructions
from ..asm.spelling import keys_of
from ..digits import exact, value
from ..errors import CalcError
from ..language import tr
from ..machine.keyboard import KEY_GTO, KEY_SST, KEY_STO, press
from ..machine.models import ADDRESS
from ..machine.number import NEGATIVE, exponent_of, nibbles_of
from ..machine.opcodes import LASTX
from ..machine.state import State

CLEAR_STACK = "CX ENTER ENTER ENTER +"


def to_keys(program: Program) -> str:
    lines = program_lines(program)
    for register, number in program.presets.items():
        keys = keys_for_number(number, program, register)
        lines.append(f"{keys}   {spell([KEY_STO, register])}")
    if program.presets:
        lines.append(CLEAR_STACK)
    return "\n".join(map(as_shown, lines))


def program_lines(program: Program) -> list[str]:
    """A byte like 2B has no key, but can be left behind as the address of a GTO."""
    code, steps = program.code, program.model.steps
    if code and keys_of(code[0]) is None:  # its GTO goes in the last step, to be keyed over
        code = code.ljust(steps, b"\0")
    addresses = {step + 1 for step, _, address in instructions(code) if address is not None}
    keys = [
        list(divmod(byte, 16)) if step in addresses and byte != LASTX else keys_of(byte)
        for step, byte in enumerate(code)
    ]
    odd = [step for step, entry in enumerate(keys) if entry is None]
    impossible = [step for step, byte in enumerate(code) if byte != LASTX and "F" in f"{byte:02X}"]
    if impossible or len(odd) == steps:
        named = ", ".join(
            tr("{byte:02X} at step {address:02X}", byte=code[step], address=ADDRESS[step])
            for step in impossible or odd
        )
        raise CalcError(tr("no keys can enter the byte {bytes}", bytes=named))
    # Each GTO spoils the step before, so work backwards from a step that has keys.
    anchor = next((step for step, entry in enumerate(keys) if entry), 0)
    lines = []
    for step in sorted(odd, key=lambda step: (anchor - step) % steps):
        before, byte = divmod(ADDRESS[(step - 1) % steps], 16), divmod(code[step], 16)
        lines.append(f"{spell([KEY_GTO, *before])} F EE {spell([KEY_GTO, *byte])} F CHS")
    cells = [spell(entry or [KEY_SST]) for entry in keys]
    rows = ["   ".join(cells[at : at + 10]) for at in range(0, len(cells), 10)]
    return [*lines, "RTN F EE", *rows, "F CHS RTN"]


def keys_for_number(number: int, program: Program, register: int) -> str:
    """Keys that leave exactly this number in X. Each recipe is tried on the machine."""
    for recipe in recipes(number):
        keys = parse_keys(recipe)
        m = State(model=program.model.number)
        for key in keys:
            press(m, key)
        if m.x == number and not m.error:
            return spell(keys)
    values = {"number": exact(number), "register": register}
    raise CalcError(tr("no keys can make {number}, the preset of R{register:X}", **values))


def recipes(number: int) -> Iterator[str]:
    if (decimal := value(number)) is not None:
        if abs(decimal.adjusted()) <= 99:
            yield typed_text(decimal)
        return
    digits, sign = f"{nibbles_of(number):08X}", " CHS" if number & NEGATIVE else ""
    yield by_logic(digits[1:]) + sign + scaled(exponent_of(number))
    yield f"{by_logic(digits[:7])} FRAC{sign}{scaled(exponent_of(number) + 1)}"


def by_logic(digits: str) -> str:
    """8 and these seven digits. Each of A-F is 8 OR one of 2-7."""
    eights = "".join("8" if digit > "9" else "0" for digit in digits)
    others = "".join(str(int(digit, 16) - 8) if digit > "9" else digit for digit in digits)
    return f"1.{eights.rstrip('0')} ENTER 1.{others.rstrip('0')} OR"


def scaled(exponent: int) -> str:
    if exponent == 0:
        return ""
    return f" EE {abs(exponent)}" + (" CHS" if exponent < 0 else "")
