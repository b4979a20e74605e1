"""Find the draws of the random key that will repeat on the device."""

from collections.abc import Iterator

from ...language import tr
from ...machine import opcodes as op
from ...machine.opcodes import TABLE, register_digit
from ..program import Program
from .step_graph import StepGraph
from .trap import Trap

# How many instructions are searched before RANDOM for a recall, and after it for INT or FRAC.
RANDOM_WINDOW = 7


def find_unstirred_random(program: Program, graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each RANDOM that will soon repeat the same few numbers on the device.

    That is one in a loop or a subroutine, with INT or FRAC shortly after it, and with no recall of
    a changing register shortly before it. INT and FRAC overwrite the generator's hidden number, so
    each draw needs something new on the stack. The manual calls that recall "stirring".
    """
    opcodes = list(graph.opcodes.values())
    changing = changing_registers(program)
    for index, (step, opcode) in enumerate(graph.opcodes.items()):
        if opcode != op.RANDOM:
            continue
        before = opcodes[max(index - RANDOM_WINDOW, 0) : index]
        after = opcodes[index + 1 : index + 1 + RANDOM_WINDOW]
        is_stirred = any(register in changing for register in recalled_registers(before))
        overwrites_hidden_number = op.INT in after or op.FRAC in after
        if overwrites_hidden_number and not is_stirred and is_in_loop_or_subroutine(step, graph):
            message = tr("on the device this soon draws the same few numbers again and again")
            yield Trap("random", step, message, tr("stir the key, as the bundled dice does"))


def changing_registers(program: Program) -> set[int]:
    """Return the registers that the code stores in, counts down in a loop, or uses as pointers."""
    registers = set()
    for item in program.items:
        if item.register is not None and item.instruction.code != op.RCL:
            registers.add(item.register)
    return registers


def recalled_registers(opcodes: list[int]) -> set[int]:
    """Return the registers that any RCL or KRCL among the opcodes names."""
    return {register_digit(code) for code in opcodes if TABLE[code].code in (op.RCL, op.KRCL)}


def is_in_loop_or_subroutine(step: int, graph: StepGraph) -> bool:
    """Return whether a step can be reached again from itself, or from the target of a call."""
    return step in graph.reachable_from([*graph.successors(step), *graph.calls.values()])
