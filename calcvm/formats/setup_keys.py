"""Says what a line of keys in a set-up would do, without pressing it."""

from ..asm.keys import full_opcode, parse_key_items, parse_keys
from ..asm.program import Program
from ..asm.tree import Item, Number, Operation
from ..errors import CalcError
from ..machine import opcodes as op
from ..machine.keyboard import KEY_EE, KEY_F, KEY_GSB, KEY_RS
from ..machine.opcodes import TABLE, Stack, register_digit

# How many numbers an instruction takes from the stack, where that is not one.
OPERAND_COUNTS = {Stack.NONE: 0, Stack.BINARY: 2, Stack.BINARY_KEEPING_Y: 2, Stack.SWAP: 2}


def parse_items(line: str) -> list[Item]:
    return parse_key_items(line, Program(), warnings=[])


def registers_used(line: str, base_opcode: int) -> list[int]:
    """Return the register of each instruction in a line of keys that has this base opcode."""
    operations = [item for item in parse_items(line) if isinstance(item, Operation)]
    opcodes = [full_opcode(item, Program()) for item in operations]
    return [register_digit(code) for code in opcodes if TABLE[code].code == base_opcode]


def uses_earlier_stack(line: str) -> bool:
    """Return whether a line of keys works on a number that it has not put on the stack itself."""
    depth = 0  # how many numbers on top of the stack are the line's own
    for item in parse_items(line):
        stack = item.instruction.stack
        if isinstance(item, Number) or item.instruction.code in (op.RCL, op.KRCL, op.PI):
            depth += 1
        elif item.op == op.CX:
            depth = max(depth, 1)
        elif depth < OPERAND_COUNTS.get(stack, 1):
            return True
        elif stack is Stack.PUSH:
            depth += 1
        elif stack is Stack.BINARY:
            depth -= 1
    return False


def is_safe_to_press(line: str) -> bool:
    """Return whether a line is all keys, and can neither run nor rewrite the program."""
    try:
        keys = parse_keys(line)
    except CalcError:
        return False
    may_enter_program_mode = bytes([KEY_F, KEY_EE]) in bytes(keys) or keys[-1:] == [KEY_F]
    return not (may_enter_program_mode or KEY_RS in keys or KEY_GSB in keys)


def is_calculation(line: str) -> bool:
    """Return whether a line is only numbers and whole instructions that work on the stack."""
    if not is_safe_to_press(line):
        return False
    return all(
        isinstance(item, Number) or item.instruction.stack not in (Stack.NONE, Stack.STORE)
        for item in parse_items(line)
    )
