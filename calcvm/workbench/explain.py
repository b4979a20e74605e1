"""Describes instructions: which comes next, what one writes, and why one showed ЕГГОГ."""

from ..asm.disassembler import disassemble, disassemble_first
from ..asm.program import Program
from ..asm.registers import STACK_REGISTERS, register_title
from ..asm.tree import Item, with_steps
from ..calculator import Calculator
from ..digits import format_short, to_decimal
from ..language import in_russian, phrase, tr
from ..machine import opcodes as op
from ..machine.indirect import cut_and_count
from ..machine.instructions import is_jump_taken
from ..machine.keyboard import KEY_RS, NO_OPCODE, opcode_for
from ..machine.models import MODELS, NEXT_ADDRESS
from ..machine.number import DIGITS_MASK, SIGN_BIT, normalised
from ..machine.opcodes import TABLE, TAKES_REGISTER, Flow, Operand, Stack
from ..machine.processor import next_opcode
from ..machine.state import OVERFLOW, SECOND_OVERFLOW, State
from .arrays import indirect_access

# The keys that can give a waiting instruction its operand: 0-9 . CHS EE CX ENTER + - * / SWAP.
OPERAND_KEYS = range(KEY_RS)
OPERAND_DIGIT_COUNT = 15  # the first fifteen of those keys mean 0-E, and the next five 0-4 again

# Why each group of opcodes refuses its argument.
_REFUSALS = {
    (op.ADD, op.SUBTRACT): phrase("the exponents of {y} and {x} are more than 200 apart"),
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


def next_instruction_text(m: State, program: Program) -> str:
    """Return the instruction at the program counter as text, with the program's own names."""
    following_step = MODELS[m.model].cell(NEXT_ADDRESS[m.pc])
    following_byte = m.memory[following_step]  # the address, if the instruction is a jump
    code = bytes([next_opcode(m), following_byte])
    return str(disassemble_first(code, program.labels, program.registers, in_russian()))


def indirect_access_note(m: State, program: Program) -> str:
    """Return which register the next KRCL or KSTO reaches, and how its pointer changes.

    An example is "reaches R5; R0: 6 → 5", or just "reaches R5" if the pointer keeps its value.
    For any other instruction, return "".
    """
    access = indirect_access(next_opcode(m), m)
    if access is None:
        return ""
    note = tr("reaches {register}", register=register_title(f"R{access.target:X}", program))
    old = m.registers[access.pointer]
    new = normalised(access.pointer_value)
    if to_decimal(new) == to_decimal(old):
        return note
    pointer_title = register_title(f"R{access.pointer:X}", program)
    return f"{note}; {pointer_title}: {format_short(old)} → {format_short(new)}"


def disassemble_memory(
    calc: Calculator, min_steps: int = 0, with_names: bool = True
) -> list[tuple[int, Item]]:
    """Disassemble the part of memory that is in use, and return (step, instruction) pairs.

    That part reaches to the last non-zero byte, the end of the loaded program or `min_steps`,
    whichever is furthest. Without `with_names`, labels and register names are left out.
    """
    program = calc.program
    memory = bytes(calc.state.memory)
    steps_used = max(len(memory.rstrip(b"\0")), len(program.code), min_steps)
    labels = program.labels if with_names else {}
    registers = program.registers if with_names else {}
    # One byte more, since a last jump's address may be 00.
    items = disassemble(memory[: steps_used + 1], labels, registers, in_russian())
    return [(step, item) for step, item in with_steps(items) if step < steps_used]


def opcode_run_by_key(before: State, key: int) -> int:
    """Return the opcode that pressing this key number performs at once in the state `before`.

    A key that gives a waiting instruction its register, like the 7 of `STO 7`, yields the complete
    opcode. The result is NO_OPCODE in program mode, for a prefix or a digit of an address, for an
    instruction that has yet to get its register, and for any other that leaves the stack alone
    (Stack.NONE), such as RS or GTO.
    """
    if before.programming:
        return NO_OPCODE
    waiting_opcode = before.pending  # 0 if no instruction waits for its operand
    if waiting_opcode and key in OPERAND_KEYS:
        if not TAKES_REGISTER[waiting_opcode]:
            return NO_OPCODE  # the key is a digit of an address
        register_digit = key % OPERAND_DIGIT_COUNT
        return waiting_opcode + register_digit
    opcode = opcode_for(before.prefix, key)
    if opcode == NO_OPCODE or TAKES_REGISTER[opcode]:
        return NO_OPCODE
    leaves_stack_alone = TABLE[opcode].stack is Stack.NONE
    return NO_OPCODE if leaves_stack_alone else opcode


def error_reason(opcode: int, before: State, after: State) -> str:
    """Return why an instruction showed ЕГГОГ, in words, from the states before and after it."""
    if after.error == SECOND_OVERFLOW:
        return tr("a number reached 1e200, and its digits replaced the address and the returns")
    if after.error == OVERFLOW and opcode == op.POINT:
        return tr("a point where none can be")
    if after.error == OVERFLOW:
        return tr("overflow: a number reached 1e100")
    base_opcode = op.instruction(opcode, MODELS[before.model]).code
    is_above_zero = (before.x & DIGITS_MASK) != 0 and not (before.x & SIGN_BIT)
    if base_opcode in (op.LG, op.LN) and is_above_zero:
        return tr("the logarithm of {x}, whose digits A-F it cannot take", x=format_short(before.x))
    for opcodes, reason in _REFUSALS.items():
        if base_opcode in opcodes:
            return tr(reason, x=format_short(before.x), y=format_short(before.y))
    return tr("opcode {code:02X}, which always shows an error", code=opcode)


def register_names_written(opcode: int, before: State, after: State) -> list[str]:
    """Return the names of the registers that an instruction wrote, like ["X", "Y", "R7"].

    A stack register counts only if its value changed. With NO_OPCODE, only the stack is
    examined.
    """
    old_stack = (before.x, before.y, before.z, before.t, before.x1)
    new_stack = (after.x, after.y, after.z, after.t, after.x1)
    names = [
        name
        for name, old, new in zip(STACK_REGISTERS, old_stack, new_stack, strict=True)
        if old != new
    ]
    if opcode != NO_OPCODE:
        names += [f"R{index:X}" for index in memory_registers_written(opcode, before)]
    return names


def memory_registers_written(opcode: int, before: State) -> list[int]:
    """Return the indexes of the registers R0-RE that an opcode writes, run in the state `before`.

    STO writes its register. A loop (L0-L3) writes its counter, except on the last pass. An
    indirect instruction writes its pointer, and KSTO its target too. A register counts even if it
    gets the value that it already had.
    """
    instruction = TABLE[opcode]
    if instruction.flow is Flow.LOOP:
        counter = instruction.argument
        counted_down = cut_and_count(before.registers[counter], change=-1)
        is_last_pass = (counted_down & DIGITS_MASK) == 0
        return [] if is_last_pass else [counter]
    if instruction.operand is Operand.POINTER:
        return registers_written_indirectly(opcode, before)
    if instruction.operand is Operand.REGISTER and instruction.stack is Stack.STORE:
        return [operand_register(opcode, before)]
    return []


def registers_written_indirectly(opcode: int, before: State) -> list[int]:
    """Return the indexes of the registers that an indirect opcode writes.

    These are its pointer, which is cut to a whole number and may count up or down, and for KSTO
    its target too. A conditional jump that is not taken writes nothing.
    """
    instruction = TABLE[opcode]
    access = indirect_access(opcode, before)
    if access and instruction.stack is Stack.STORE:
        return [access.pointer, access.target]
    if instruction.flow is Flow.TEST and not is_jump_taken(instruction.argument, before.x):
        return []
    return [operand_register(opcode, before)]


def operand_register(opcode: int, m: State) -> int:
    """Return the index of the register that the opcode's last digit names on this model."""
    return op.register_digit(opcode) % MODELS[m.model].registers
