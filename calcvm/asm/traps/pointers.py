"""Find the traps of indirect addressing."""

from collections.abc import Iterator

from ...digits import to_decimal
from ...language import phrase, tr
from ...machine import opcodes as op
from ...machine.opcodes import TABLE, Flow, register_digit
from ..names import indirect_jump_registers, is_indirect_jump
from ..program import Program
from ..tree import POINTER_STEPS, LabelAsNumber, with_steps
from .step_graph import StepGraph
from .trap import Trap

COUNTS_DOWN = phrase("R{register:X} counts down first, so this reaches the register before")
COUNTS_UP = phrase("R{register:X} counts up first, so this reaches the register after")


def find_far_preset_targets(program: Program, graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each indirect jump whose register is preset to a label past step 99."""
    for step, opcode in graph.opcodes.items():
        if not is_indirect_jump(opcode):
            continue
        preset = to_decimal(program.presets.get(register_digit(opcode), 0))
        for label, label_step in program.labels.items():
            if label_step == preset and label_step >= POINTER_STEPS:
                yield far_label_trap(step, label)


def find_unusable_pointers(program: Program, graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each label that is typed as a number but that an indirect jump would miss.

    Either the label is past step 99, or it is stored at once in a jump's register that counts up
    or down before the jump.
    """
    counting_jump_registers = {
        register
        for register in indirect_jump_registers(program)
        if program.model.count(register) != 0
    }
    for step, item in with_steps(program.items):
        if not isinstance(item, LabelAsNumber):
            continue
        register = register_stored_at(step + item.size, graph)
        if program.labels[item.label] >= POINTER_STEPS:
            yield far_label_trap(step, item.text)
        elif register in counting_jump_registers:
            message = tr(
                "an indirect jump cannot reach {label}: R{register} counts first",
                label=item.text,
                register=register,
            )
            yield Trap("indirect", step, message, tr("use one of R7-RE"))


def far_label_trap(step: int, label: str) -> Trap:
    """Return the trap that says that an indirect jump cannot reach a label past step 99."""
    message = tr("an indirect jump cannot reach {label}, past step 99", label=label)
    return Trap("indirect", step, message, tr("move the label up"))


def register_stored_at(step: int, graph: StepGraph) -> int | None:
    """Return the register's index if the instruction at this step is a direct STO, or else None."""
    opcode = graph.opcodes.get(step)
    if opcode is None or TABLE[opcode].code != op.STO:
        return None
    return register_digit(opcode)


def find_forgotten_counting(program: Program, graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each KSTO or KRCL through one of R0-R6 that has only just been set.

    Such a register changes by one before it is used as a pointer. If it is set afresh for each
    use, the author has probably forgotten that. There is no trap if `1 +` or `1 -` before the STO
    makes up for the change, or if the line says `; allow array`.
    """
    just_set: set[int] = set()  # registers stored since the last jump target, and not yet used
    earlier_opcodes: list[int] = []
    for step, opcode in graph.opcodes.items():
        instruction = TABLE[opcode]
        register = register_digit(opcode)
        increment = program.model.count(register)
        if step in graph.jump_targets or instruction.flow in (Flow.JUMP, Flow.RETURN):
            just_set.clear()
        if instruction.code == op.STO:
            if ends_in_compensation(earlier_opcodes, increment):
                just_set.discard(register)
            else:
                just_set.add(register)
        elif instruction.code in (op.KSTO, op.KRCL) and register in just_set:
            just_set.remove(register)
            may_leave_arrays = step in program.free_steps
            if increment != 0 and not may_leave_arrays:
                message = tr(COUNTS_DOWN if increment < 0 else COUNTS_UP, register=register)
                yield Trap("pointer", step, message, tr("use one of R7-RE"))
        earlier_opcodes.append(opcode)


def ends_in_compensation(opcodes: list[int], increment: int) -> bool:
    """Return whether the last two opcodes cancel a pointer's automatic `increment`.

    They must be `1 +` if the increment is negative, and `1 -` otherwise. The 1 must be a number of
    its own, and not the end of one such as 11 or 0.1.
    """
    opposite = op.ADD if increment < 0 else op.SUBTRACT
    ends_longer_number = len(opcodes) > 2 and opcodes[-3] in (*op.DIGIT_CODES, op.POINT, op.EE)
    return opcodes[-2:] == [op.DIGIT_CODES[1], opposite] and not ends_longer_number
