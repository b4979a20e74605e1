"""Where a program's indirect jumps go, so that its source can be edited without breaking them."""

from dataclasses import dataclass, field

from ..asm.disassembler import disassemble
from ..asm.names import jump_registers
from ..asm.program import Program
from ..asm.tree import Item, Jump, placed
from ..digits import value
from ..machine.models import ADDRESS
from ..machine.opcodes import CHS, DIGIT_CODES, EE, POINT, RCL, STO, Operand, Stack

SHARED = -1  # in place of where it is typed: not as two digits, or not only as an address


@dataclass
class Addresses:
    presets: dict[int, int] = field(default_factory=dict)  # a register, and the step that it holds
    typed: dict[int, int] = field(default_factory=dict)  # where two digits type a step, and which
    fixed: set[int] = field(default_factory=set)  # steps that no label can stand for


def addresses_in(program: Program) -> Addresses:
    """Fixing the step after the last one fixes them all."""
    listed, end = list(placed(disassemble(program.code, {}, {}))), len(program.code)
    items, starts, found = [item for _, item in listed], {step for step, _ in listed}, Addresses()
    landings = {program.model.cell(item.target) for item in items if isinstance(item.target, int)}
    for item in items:
        if isinstance(item, Jump) and isinstance(item.target, int):
            step = program.model.cell(item.target)
            if step < end and (step not in starts or ADDRESS[step] != item.target):
                found.fixed.add(min(each for each in (*starts, end) if each >= step))
    for register in jump_registers(program):
        users = [item for item in items if item.register == register]
        is_number = any(item.op == RCL + register or is_array_access(item) for item in users)
        counts = program.model.count(register) != 0
        sources = sources_of(register, listed, landings)
        if register in program.presets:
            number = value(program.presets[register])
            is_step = number is not None and number == int(number) and 0 <= number < 100
            sources.append((None, int(number or 0) if is_step else None))
        for at, held in sources or [(None, None)]:
            if held is None or counts or held not in starts:
                found.fixed.add(end)
            elif is_number or at == SHARED:
                found.fixed.add(held)
            elif at is None:
                found.presets[register] = held
            else:
                found.typed[at] = held
    return found


def is_array_access(item: Item) -> bool:
    return item.is_plain and item.row.operand is Operand.POINTER


def sources_of(
    register: int, listed: list[tuple[int, Item]], landings: set[int]
) -> list[tuple[int | None, int | None]]:
    """For each store to it: where its number is typed, and that number if it is plain."""
    sources: list[tuple[int | None, int | None]] = []
    for at, (_, item) in enumerate(listed):
        if item.op != STO + register:
            continue
        end = at
        while end and listed[end - 1][1].row.code == STO:
            end -= 1
        start = end
        while start and listed[start - 1][1].op in DIGIT_CODES:
            start -= 1
        digits = "".join(each.text for _, each in listed[start:end])
        is_part = start > 0 and listed[start - 1][1].op in (POINT, EE, CHS)
        is_entered = landings & {step for step, _ in listed[start + 1 : at + 1]}
        if len(digits) not in (1, 2) or is_part or is_entered:
            sources.append((None, None))
            continue
        is_alone = (
            len(digits) == 2
            and end == at
            and not uses_x([each for _, each in listed[at + 1 : at + 4]])
        )
        sources.append((listed[start][0] if is_alone else SHARED, int(digits)))
    return sources


def uses_x(following: list[Item]) -> bool:
    """Whether what follows soon takes X as a number."""
    depth = 0
    for at, item in enumerate(following):
        is_new_number = item.op in DIGIT_CODES and not (at and following[at - 1].op in DIGIT_CODES)
        depth += is_new_number or item.row.stack is Stack.PUSH
        reads = {Stack.BINARY: 2, Stack.BESIDE: 2, Stack.SWAP: 2, Stack.UNARY: 1, Stack.STORE: 1}
        if reads.get(item.row.stack, 0) > depth:
            return True
        depth -= item.row.stack is Stack.BINARY
    return False
