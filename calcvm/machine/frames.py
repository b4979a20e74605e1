"""The frames that the indicator flashes while a program runs.

A frame is twelve places with no points. The last three show a byte, usually the next opcode, and
the letter E. The first nine show X2 if it was just refreshed. Otherwise they show a *raw* number:
nine of the twelve digits in which the device holds it, with every zero lit.

The device does not keep its frames, so `State` has none. A caller that wants them notes the
`Outset` before an instruction, and gives it to `frames_after` once that has run.
"""

from typing import NamedTuple

from .display import GLYPHS, display_text
from .entry import IN_EXPONENT
from .indirect import cut_and_count
from .instructions import IF_NOT_ZERO, IF_ZERO, is_jump_taken
from .models import MODELS, NEXT_ADDRESS, REGISTER_OF
from .number import DIGITS_MASK, twelve_nibbles
from .opcodes import EE, POINT, TABLE, Flow, Operand, Stack, instruction, register_digit
from .processor import next_opcode
from .state import State

NO_BYTE = 0xFF  # it shows as two blanks
JUMPING_FLOWS = (Flow.JUMP, Flow.CALL, Flow.RETURN)


class Outset(NamedTuple):
    """What an instruction's frames need to know of the moment before it ran."""

    x: int = 0
    jumps: bool = False
    frame: str = ""  # the frame then lit; it may be left out unless `may_keep_digits`


def is_about_to_jump(m: State) -> bool:
    """Return whether the instruction at pc is one that jumps, calls or returns, and will do so."""
    row = TABLE[next_opcode(m)]
    if row.flow is Flow.TEST:
        return is_jump_taken(row.argument, m.x)
    if row.flow is Flow.LOOP:
        return (cut_and_count(m.registers[row.argument], -1) & DIGITS_MASK) != 0
    return row.flow in JUMPING_FLOWS


def may_keep_digits(m: State) -> bool:
    """Return whether the instruction at pc may show the digits of the frame before it again."""
    return m.typed == IN_EXPONENT or next_opcode(m) in (POINT, EE)


def frames_after(m: State, address: int, outset: Outset) -> list[str]:
    """Return the one or two frames that the instruction at `address` has just flashed, in order.

    A two-byte instruction and RTN flash two. The first has the address byte if that is jumped to.
    """
    model = MODELS[m.model]
    opcode = m.memory[model.cell(address)]
    row = instruction(opcode, model)
    raw = raw_places(m, opcode, outset)
    has_address = row.operand is Operand.ADDRESS
    has_jumped_to_address = has_address and outset.jumps

    frames = []
    if has_jumped_to_address:
        frames.append(with_byte(raw, m.memory[model.cell(NEXT_ADDRESS[address])]))
    elif has_address or row.flow is Flow.RETURN:
        frames.append(with_byte(raw, NO_BYTE))

    shows_x2 = row.refreshes and not has_jumped_to_address
    last_places = x2_places(m, opcode, outset.frame) if shows_x2 else raw
    return [*frames, with_byte(last_places, next_opcode(m))]


def with_byte(nine_places: str, byte: int) -> str:
    """Return a whole frame: these places, the byte's two digits, and E."""
    return nine_places + f"{byte:02X}E".translate(GLYPHS)


def x2_places(m: State, opcode: int, frame_before: str) -> str:
    """Return the nine places that show X2 after number entry or a refresh.

    The point, EE and the keys in an exponent do not redraw the digits, which stay as in the frame
    before. EE only puts in its own first digit.
    """
    places = display_text(m).replace(".", "")[:9]
    keeps_digits = opcode == POINT or m.typed == IN_EXPONENT
    if not keeps_digits:
        return places
    redrawn = 2 if opcode == EE else 1  # the sign, and perhaps the first digit
    return places[:redrawn] + frame_before[redrawn:9]


def raw_places(m: State, opcode: int, outset: Outset) -> str:
    """Return the nine places of the raw number that an instruction shows. Most show the old X."""
    row = instruction(opcode, MODELS[m.model])
    if row.stack is Stack.STORE:
        return nine_digits(outset.x, shift=1)
    if row.flow is Flow.RETURN:
        return nine_digits(outset.x, shift=2)
    if row.flow is Flow.LOOP:
        return nine_digits(m.registers[row.argument] if outset.jumps else 0, shift=2)
    if row.operand is Operand.POINTER and outset.jumps:
        pointer = REGISTER_OF[m.model][register_digit(opcode)]
        return nine_digits(m.registers[pointer], shift=2)
    places = nine_digits(outset.x, shift=0)
    if row.flow is Flow.TEST:
        return outcome_digit(row.argument, outset) + places[1:]
    return places


def nine_digits(number: int, shift: int) -> str:
    """Return a number's sign, as 0 or 9, and its eight digits, moved `shift` places to the right.

    The exponent's last digits come in on the left.
    """
    digits = f"{twelve_nibbles(number):012X}"
    start = 3 - shift  # the exponent has three digits
    return digits[start : start + 9].translate(GLYPHS)


def outcome_digit(condition: int, outset: Outset) -> str:
    """Return the digit that a test with this condition shows in place of X's sign."""
    has_found_zero = condition in (IF_ZERO, IF_NOT_ZERO) and (outset.x & DIGITS_MASK) == 0
    if has_found_zero:
        return "3" if outset.jumps else "6"
    return "0" if outset.jumps else "9"
