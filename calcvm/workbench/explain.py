"""Instructions in words: what comes next, what it writes, and why it showed ЕГГОГ."""

from ..asm.program import Program
from ..asm.writers import instruction_text
from ..machine.display import short
from ..machine.indirect import modified, register_in
from ..machine.instructions import HANG, LOOP_REGISTER, holds, takes_address
from ..machine.keyboard import KEY_RS, NONE, opcode_for, takes_register
from ..machine.number import DIGITS
from ..machine.state import CELL, NEXT, OVERFLOW, REGISTERS, State
from .profiler import next_opcode

_REFUSALS = {
    (0x13, 0x23): "division by {x}",
    (0x15, 0x16): "the power {x} is too large",
    (0x17, 0x18): "the logarithm of {x}, which is not above 0",
    (0x19, 0x1A): "no angle has a sine or cosine of {x}",
    (0x1C, 0x1D): "the angle {x} is too large",
    (0x1E,): "the angle {x} has no tangent, or is too large",
    (0x21,): "the square root of {x}, which is negative",
    (0x24,): "{x} to the power {y}: X must be above 0, and the result below 1e100",
    (0x26, 0x2A, 0x3D): "{x} has 60 or more minutes or seconds",
    (HANG,): "opcode 5F, which hangs the device",
}


def next_instruction(m: State, program: Program) -> str:
    op = next_opcode(m)
    return instruction_text(program, op, m.memory[CELL[NEXT[m.pc]]] if takes_address(op) else None)


def keyed_opcode(before: State, key: int) -> int:
    """The opcode that a key completes and performs at once, or NONE."""
    if before.programming:
        return NONE
    if before.pending and key < KEY_RS:
        return before.pending | key % 15 if takes_register(before.pending) else NONE
    op = opcode_for(before.prefix, key)
    return op if op < 0x40 else NONE


def error_reason(op: int, before: State, after: State) -> str:
    if after.error == OVERFLOW:
        return "a point where none can be" if op == 0x0A else "overflow: a number reached 1e100"
    reasons = (reason for ops, reason in _REFUSALS.items() if op in ops)
    reason = next(reasons, f"opcode {op:02X}, which always shows an error")
    return reason.format(x=short(before.x), y=short(before.y))


def registers_written(op: int, before: State) -> list[int]:
    """Also those that get the value they already had."""
    kind, register = op >> 4, (op & 15) % REGISTERS
    if kind == 0x4:
        return [register]
    if kind == 0x5 and (counter := LOOP_REGISTER[op & 15]) >= 0:
        return [counter] if modified(before.registers[counter], counter) & DIGITS else []
    if kind == 0xB:
        return [register, register_in(modified(before.registers[register], register))]
    return [register] if 0x7 <= kind <= 0xE and not holds(kind, before.x) else []
