"""Find the traps in a program's flow of control."""

from collections.abc import Iterator

from ...language import tr
from ...machine import opcodes as op
from ...machine.opcodes import Flow
from ...machine.state import RETURN_STACK_DEPTH
from ..names import indirect_jump_registers
from ..program import Program
from .step_graph import StepGraph, steps_of_unnamed_labels
from .trap import Trap


def find_misaimed_jumps(graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each jump into another jump's address byte, or the middle of a number."""
    number_keys = (*op.DIGIT_CODES, op.POINT)
    number_steps = {step for step, opcode in graph.opcodes.items() if opcode in number_keys}
    for step, target in graph.jumps.items():
        is_address_byte = target < len(graph.code) and target not in graph.opcodes
        if is_address_byte:
            message = tr("this jumps into the address byte at step {step:02}", step=target)
            yield Trap("address", step, message, tr("jump to a label"))
        elif target in number_steps and target - 1 in number_steps:
            message = tr("this jumps into the middle of a number, at step {step:02}", step=target)
            yield Trap("number", step, message, tr("jump to its first digit"))


def reachable_steps(program: Program, graph: StepGraph) -> set[int]:
    """Return the steps that may run, starting from step 00 or from any other entry point.

    A label that no jump names is an entry point, for GTO from the keyboard. If the program has an
    indirect jump, which may land anywhere, every instruction is one.
    """
    entry_points = {0} | steps_of_unnamed_labels(program)
    if indirect_jump_registers(program):
        entry_points.update(graph.opcodes)
    return graph.reachable_from(entry_points)


def find_runs_off_end(graph: StepGraph, reachable: set[int]) -> Iterator[Trap]:
    """Yield a trap for each reachable step, other than a STOP, that may lead past the end."""
    length = len(graph.code)
    for step in reachable:
        leads_past_end = any(successor >= length for successor in graph.successors(step))
        if not leads_past_end or graph.flow_at(step) is Flow.STOP:
            continue
        fills_memory = length == graph.model.steps
        if fills_memory:
            message = tr("the program runs off its end here, into step 00")
        else:
            message = tr("the program runs off its end here, into empty memory")
        yield Trap("end", step, message, tr("end it with STOP"))


def find_unreachable_code(graph: StepGraph, reachable: set[int]) -> Iterator[Trap]:
    """Yield a trap at the first instruction of each stretch of code that nothing leads to.

    The step that the device skips after a deliberate ЕГГОГ does not count as unreachable.
    """
    skipped = {step + 1 for step in reachable if graph.flow_at(step) is Flow.FAIL}
    is_previous_unreachable = False
    for step in graph.opcodes:
        is_unreachable = step not in reachable and step not in skipped
        if is_unreachable and not is_previous_unreachable:
            hint = tr("remove it or give it a label that no jump names")
            yield Trap("unreachable", step, tr("nothing leads to this code"), hint)
        is_previous_unreachable = is_unreachable


def find_deep_calls(graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each call that is nested one level deeper than the return stack holds.

    Recursive calls are left out, because their depth cannot be told from the text.
    """
    recursive_calls = {
        call for call, target in graph.calls.items() if call in graph.reachable_from([target])
    }
    inner_calls = {call: graph.calls_in_routine(target) for call, target in graph.calls.items()}
    # Start with the main routine's calls. Each pass goes one level deeper.
    calls_at_depth = graph.calls_in_routine(start=0) - recursive_calls
    for _ in range(RETURN_STACK_DEPTH):
        one_deeper = {inner for outer in calls_at_depth for inner in inner_calls[outer]}
        calls_at_depth = one_deeper - recursive_calls
    for step in calls_at_depth:
        message = tr("calls nest more than five deep, so a return goes astray")
        yield Trap("depth", step, message, tr("write one subroutine out in its place"))
