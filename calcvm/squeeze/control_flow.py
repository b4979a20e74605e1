"""The control-flow graph: where a run can go from each node.

Its vertices are program points: a node together with the calls in progress. A subroutine is thus
followed separately for each chain of calls that leads to it, and each RTN has one successor.
"""

from typing import NamedTuple

from ..language import tr
from ..machine.opcodes import Flow
from ..machine.state import RETURN_STACK_DEPTH
from .contract import LeftAloneError
from .intermediate import FinalStop, IntermediateForm, index_labels, labels_used_by

STOPPING_FLOWS = (Flow.STOP, Flow.FAIL)  # these hand the calculator to the user


class ProgramPoint(NamedTuple):
    """The moment before a node is executed, under one chain of calls."""

    node_index: int
    call_stack: tuple[int, ...] = ()  # the indexes that the calls will return to, innermost last


class Successor(NamedTuple):
    """One way in which a run can leave a program point."""

    point: ProgramPoint | None  # None if the run ends here for good
    jumps: bool  # False if the run simply goes on down the program


END_OF_RUN = Successor(point=None, jumps=True)  # the only successor of a final stop


def execution_order(point: ProgramPoint) -> tuple[int, ...]:
    """Return a sort key that orders points roughly as a run meets them: by call site, then node."""
    return (*point.call_stack, point.node_index)


class ControlFlowGraph:
    """The entries, the jump targets and the successors of an intermediate form."""

    def __init__(self, form: IntermediateForm) -> None:
        """Find the indexes of the form's labels, entries and jump targets."""
        self.nodes = form.nodes
        self.label_index = index_labels(form.nodes)
        # Where a user may start a run.
        self.entries = [0, *(self.label_index[label] for label in form.contract.entry_labels)]
        # Where control can arrive by a jump, a call or a start. Returns are not counted.
        self.jump_targets = {self.label_index[label] for label in labels_used_by(form.nodes)}
        self.jump_targets.update(self.entries)
        self._successors: dict[ProgramPoint, list[Successor]] = {}

    def successors(self, point: ProgramPoint) -> list[Successor]:
        """Return the ways in which a run can leave the point. They are found once, and cached."""
        if point not in self._successors:
            self._successors[point] = self._find_successors(point)
        return self._successors[point]

    def _find_successors(self, point: ProgramPoint) -> list[Successor]:
        """Return the ways to leave the point: by its node's jump, by going on, or both in order.

        Raise LeftAloneError for a RTN without a call, or for calls that nest too deep.
        """
        index, call_stack = point
        node = self.nodes[index]
        flow = node.instruction.flow
        if isinstance(node, FinalStop):
            return [END_OF_RUN]
        if flow is Flow.RETURN:
            if not call_stack:
                raise LeftAloneError(tr("a RTN with no call goes to an address that must not move"))
            after_call = ProgramPoint(node_index=call_stack[-1], call_stack=call_stack[:-1])
            return [Successor(after_call, jumps=True)]
        if flow is Flow.CALL:
            if len(call_stack) == RETURN_STACK_DEPTH:
                raise LeftAloneError(tr("calls nest more than five deep, so a return goes astray"))
            callee = ProgramPoint(self.label_index[node.label], (*call_stack, index + 1))
            return [Successor(callee, jumps=True)]

        successors = []
        if node.label and not node.always_falls_through:
            target = ProgramPoint(self.label_index[node.label], call_stack)
            successors.append(Successor(target, jumps=True))
        if flow is not Flow.JUMP:
            onward = index + 2 if flow is Flow.FAIL else index + 1  # ЕГГОГ skips a step
            successors.append(Successor(ProgramPoint(onward, call_stack), jumps=False))
        return successors
