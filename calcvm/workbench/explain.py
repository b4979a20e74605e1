"""Instructions in words: what comes next, what it writes, and why it showed ЕГГОГ."""

from ..asm.disassembler import disassemble, first_item
from ..asm.program import Program
from ..asm.registers import STACK, register_title
from ..asm.tree import Item, placed
from ..calculator import Calculator
from ..digits import short, value
from ..language import in_russian, phrase, tr
from ..machine import opcodes as op
from ..machine.indirect import modified
from ..machine.instructions import jumps
from ..machine.keyboard import KEY_RS, NONE, opcode_for
from ..machine.models import MODELS, NEXT
from ..machine.number import DIGITS, normalised
from ..machine.opcodes import TABLE, TAKES_REGISTER, Flow, Operand, Stack
from ..machine.processor import next_opcode
from ..machine.state import OVERFLOW, SECOND_OVERFLOW, State
from .arrays import reach_of

_REFUSALS = {
    (op.DIVIDE, op.RECIPROCAL): phrase("division by {x}"),
    (op.TEN_TO, op.EXP): phrase("the power {x} is too large"),
    (op.LG, op.LN): phrase("the logarithm of {x}, which is not above 0"),
    (op.ASIN, op.ACOS): phrase("no angle has a sine or cosine of {x}"),
    (op.SIN, op.COS): phrase("the angle {x} is too large"),
    (op.TAN,): phrase("the angle {x} has no tangent, or is too large"),
    (op.SQRT,): phrase("the square root of {x}, which is negative"),
    (op.POWER,): phrase("{x} to the power {y}: X must be above 0, and the result below 1e100"),
    (op.FROMDM, op.FROMDMS): phrase("{x} has 60 or more minutes or seconds"),
    (op.HANG,): phrase("opcode 5F, which hangs the device"),
}


def next_instruction(m: State, program: Program) -> str:
    code = bytes([next_opcode(m), m.memory[MODELS[m.model].cell(NEXT[m.pc])]])
    return str(first_item(code, program.labels, program.registers, in_russian()))


def pointer_note(m: State, program: Program) -> str:
    """What the next instruction reaches, if it is a KRCL or a KSTO."""
    if not (reach := reach_of(next_opcode(m), m)):
        return ""
    old, new = m.registers[reach.pointer], normalised(reach.value)
    note = tr("reaches {register}", register=register_title(f"R{reach.register:X}", program))
    if value(new) == value(old):
        return note
    return f"{note}; {register_title(f'R{reach.pointer:X}', program)}: {short(old)} → {short(new)}"


def memory_items(
    calc: Calculator, least: int = 0, with_names: bool = True
) -> list[tuple[int, Item]]:
    """The part of memory that is in use, or at least that many steps."""
    code, program = bytes(calc.state.memory), calc.program
    used = max(len(code.rstrip(b"\0")), len(program.code), least)
    # One byte more, since a last jump's address may be 00.
    labels, registers = (program.labels, program.registers) if with_names else ({}, {})
    items = disassemble(code[: used + 1], labels, registers, in_russian())
    return [(step, item) for step, item in placed(items) if step < used]


def keyed_opcode(before: State, key: int) -> int:
    """The opcode that a key completes and performs at once, or NONE."""
    if before.programming:
        return NONE
    if before.pending and key < KEY_RS:
        return before.pending + key % 15 if TAKES_REGISTER[before.pending] else NONE
    code = opcode_for(before.prefix, key)
    return NONE if code == NONE or TAKES_REGISTER[code] or TABLE[code].stack is Stack.NONE else code


def error_reason(code: int, before: State, after: State) -> str:
    if after.error == SECOND_OVERFLOW:
        return tr("a number reached 1e200, and its exponent became the address")
    if after.error == OVERFLOW and code == op.POINT:
        return tr("a point where none can be")
    if after.error == OVERFLOW:
        return tr("overflow: a number reached 1e100")
    stem = op.instruction(code, MODELS[before.model]).code
    reasons = (reason for codes, reason in _REFUSALS.items() if stem in codes)
    reason = next(reasons, phrase("opcode {code:02X}, which always shows an error"))
    return tr(reason, x=short(before.x), y=short(before.y), code=code)


def names_written(code: int, before: State, after: State) -> list[str]:
    stacks = ((m.x, m.y, m.z, m.t, m.x1) for m in (before, after))
    names = [name for name, old, new in zip(STACK, *stacks, strict=True) if old != new]
    if code != NONE:
        names += [f"R{index:X}" for index in registers_written(code, before)]
    return names


def registers_written(code: int, before: State) -> list[int]:
    """Also those that get the value they already had."""
    row, model, digit = TABLE[code], MODELS[before.model], op.register_digit(code)
    register = digit % model.registers
    if row.flow is Flow.LOOP:
        return [row.argument] if modified(before.registers[row.argument], -1) & DIGITS else []
    if row.operand is Operand.REGISTER:
        return [register] if row.stack is Stack.STORE else []
    if row.operand is not Operand.POINTER:
        return []
    if row.stack is Stack.STORE and (reach := reach_of(code, before)):
        return [reach.pointer, reach.register]
    return [] if row.flow is Flow.TEST and not jumps(row.argument, before.x) else [register]
