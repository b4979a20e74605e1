"""Says why a program is left alone, by the line, step and instruction that is the cause."""

from collections import deque
from functools import partial
from pathlib import Path

from ..asm.program import Program
from ..asm.spelling import parse_address_byte
from ..asm.tree import AtLine, Item
from ..errors import Place
from ..formats.hidden_jumps import RETURN_WITHOUT_CALL
from ..formats.pins import Cause, describe_step
from ..formats.writers import find_pins
from ..language import tr
from ..machine.models import POSITION_OF
from ..machine.opcodes import Flow
from .contract import LeftAloneError
from .control_flow import ControlFlowGraph, ProgramPoint
from .intermediate import IntermediateForm
from .values import MAX_POINTS

MAX_CAUSES_NAMED = 3  # any more are only counted, to keep the note short


class ImmovableError(LeftAloneError):
    """One node keeps the code from moving. A `related` node has a part in that, such as a store."""

    def __init__(self, node: Item, reason: str, related: Item | None = None) -> None:
        super().__init__(reason)
        self.node = node
        self.related = None if related is node else related

    def as_cause(self, program: Program) -> Cause:
        """Return the error as a cause, with the steps that its nodes have in the program."""
        related_step = step_of(self.related, program) if self.related else None
        return Cause(step_of(self.node, program), str(self), related_step)


def step_of(node: Item, program: Program) -> int:
    """Return the step at which a node starts in the program that it was lowered from."""
    return program.places.index(node.place)


def error_for_causes(causes: list[Cause], as_written: Program) -> LeftAloneError:
    """Return the error that names these causes by the user's own file, one to a line."""
    describe = partial(describe_line_and_step, as_written)
    sentences = [cause.explain(describe) for cause in causes[:MAX_CAUSES_NAMED]]
    if unnamed := len(causes[MAX_CAUSES_NAMED:]):
        sentences.append(
            tr("and {count:other cause|other causes}, at the .at lines", count=unnamed)
        )
    return LeftAloneError("\n".join(sentences))


def describe_line_and_step(program: Program, step: int) -> str:
    """Return text like "line 9, step 07 (KGTO 7)". A step that came from no line is given none."""
    description = describe_step(program, step)
    has_line = step < len(program.places) and program.places[step].line
    if not has_line:
        return description
    return f"{describe_line(program.places[step], program)}, {description}"


def describe_line(place: Place, program: Program) -> str:
    """Return text like "line 9", with the name of the file if that is not the program's own."""
    file_name = Path(place.file).name
    if file_name == Path(program.name).name:
        return tr("line {line}", line=place.line)
    return tr("line {line} of {file}", line=place.line, file=file_name)


def find_at_lines(program: Program) -> dict[int, Place]:
    """Return the place of each `.at` line of a source, by the step that it holds."""
    at_lines = {}
    for statement in program.statements:
        if isinstance(statement.directive, AtLine):
            address = parse_address_byte(statement.directive.address.text)
            assert address is not None  # the assembler has checked it
            at_lines[POSITION_OF[address]] = statement.place
    return at_lines


def causes_of_pins(program: Program, steps: set[int]) -> list[Cause]:
    """Return the instructions that need any of these steps to stay in place, in program order."""
    pins = [pin for pin in find_pins(program) if pin.step in steps]
    causes = {pin.cause.step: pin.cause for pin in reversed(pins)}
    return [causes[step] for step in sorted(causes)]


def check_flow_can_be_followed(form: IntermediateForm) -> None:
    """Raise ImmovableError at the first node from which the analysis could not follow a run.

    That is a RTN with no call, a call that nests too deep, a node that runs off the program's end,
    or the call at which the chains of calls become too many.
    """
    graph = ControlFlowGraph(form)
    seen = {ProgramPoint(entry) for entry in graph.entries}
    queue = deque(sorted(seen))
    while queue:
        point = queue.popleft()
        if len(seen) > MAX_POINTS and point.call_stack:
            latest_call = form.nodes[point.call_stack[-1] - 1]  # it returns to the node after it
            raise ImmovableError(latest_call, tr("its calls are too many to follow"))
        for successor in checked_successors(graph, point):
            if successor not in seen:
                seen.add(successor)
                queue.append(successor)


def checked_successors(graph: ControlFlowGraph, point: ProgramPoint) -> list[ProgramPoint]:
    """Return the points that can follow this one; raise ImmovableError if a run goes astray."""
    node = graph.nodes[point.node_index]
    if node.instruction.flow is Flow.RETURN and not point.call_stack:
        raise ImmovableError(node, tr(RETURN_WITHOUT_CALL))
    try:
        points = [successor.point for successor in graph.successors(point) if successor.point]
    except LeftAloneError as error:
        raise ImmovableError(node, str(error)) from None
    if any(successor.node_index >= len(graph.nodes) for successor in points):
        returns_to_last_call = node.instruction.flow is Flow.RETURN
        blamed = graph.nodes[-1] if returns_to_last_call else node
        raise ImmovableError(blamed, tr("the program runs off its end, so its length matters"))
    return points
