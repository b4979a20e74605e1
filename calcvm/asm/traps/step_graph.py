"""The control flow of a program's bytes, as far as it can be told without running them."""

from collections.abc import Container, Iterable

from ...machine.models import DRAFT
from ...machine.opcodes import TABLE, Flow, Operand
from ..program import Program, decode_instructions
from ..tree import LabelAsNumber


class StepGraph:
    """A program's control-flow graph, whose nodes are steps. Indirect jumps are not followed."""

    def __init__(self, program: Program) -> None:
        """Decode the program from step 00, and note its instructions, direct jumps and calls.

        A program that is too long for its model is read as a draft. On the model itself, a jump to
        a label past the end of memory would seem to wrap round and land near the top.
        """
        self.code = program.code
        fits_model = len(program.code) <= program.model.steps
        self.model = program.model if fits_model else DRAFT
        self.opcodes: dict[int, int] = {}  # by the step of each instruction, in order
        self.jumps: dict[int, int] = {}  # the step of each direct jump or call, to its target step
        self.calls: dict[int, int] = {}  # the same, for the calls alone
        for step, opcode, address in decode_instructions(program.code):
            self.opcodes[step] = opcode
            if address is None:
                continue
            self.jumps[step] = self.model.cell(address)
            if TABLE[opcode].flow is Flow.CALL:
                self.calls[step] = self.jumps[step]
        self.jump_targets = set(self.jumps.values())

    def flow_at(self, step: int) -> Flow:
        """Return how the byte at this step, read as an opcode, affects the flow of control."""
        return TABLE[self.code[step]].flow

    def successors(self, step: int) -> list[int]:
        """Return the steps that may run straight after this one; they may lie past the code's end.

        A jump's target comes first, and the step that it falls through or returns to comes last.
        A return, a hang and an unconditional indirect jump have none. After an instruction that
        shows ЕГГОГ, С/П skips one step, and the step after it is listed only if it is in the code.
        """
        instruction = TABLE[self.code[step]]
        next_step = step + 1
        step_after_next = step + 2
        if instruction.operand is Operand.ADDRESS:
            has_address = next_step < len(self.code)
            if not has_address:
                return [step_after_next]
            target = self.model.cell(self.code[next_step])
            return [target] if instruction.flow is Flow.JUMP else [target, step_after_next]
        if instruction.flow is Flow.FAIL:
            return [step_after_next] if step_after_next < len(self.code) else []
        if instruction.flow in (Flow.RETURN, Flow.HANG, Flow.JUMP):
            return []
        return [next_step]

    def reachable_from(
        self,
        starts: Iterable[int],
        *,
        enter_calls: bool = True,
        avoiding: Container[int] = (),
        returning_calls: Container[int] | None = None,
    ) -> set[int]:
        """Return every step of the code that can be reached from `starts`, with those included.

        If `enter_calls` is false, each call is stepped over and its subroutine is not visited. No
        path goes through a step in `avoiding`. If `returning_calls` is given, a path goes on after
        only those calls.
        """
        reached = set()
        to_visit = list(starts)
        while to_visit:
            step = to_visit.pop()
            if step in reached or step in avoiding or step >= len(self.code):
                continue
            reached.add(step)
            successors = self.successors(step)
            if self.flow_at(step) is not Flow.CALL:
                to_visit += successors
                continue
            *routines, return_step = successors
            if enter_calls:
                to_visit += routines
            if returning_calls is None or step in returning_calls:
                to_visit.append(return_step)
        return reached

    def calls_in_routine(self, start: int) -> set[int]:
        """Return the steps of the direct calls that the routine at `start` makes itself."""
        routine_steps = self.reachable_from([start], enter_calls=False)
        return self.calls.keys() & routine_steps


def steps_of_unnamed_labels(program: Program) -> set[int]:
    """Return the steps of the labels that no jump names, which are for GTO from the keyboard.

    Such a label counts even if a jump leads to its step, by another label or by the step's number.
    """
    named = {item.label for item in program.items if not isinstance(item, LabelAsNumber)}
    return {step for label, step in program.labels.items() if label not in named}
