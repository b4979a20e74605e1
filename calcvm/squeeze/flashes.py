"""Finding the flashes: the steps that put a number on the indicator so that it is seen.

A running program shows a frame after every instruction, so no shorter program can show all the
same frames. Most are of working numbers, on their way to a result. A flash is any other frame:

- that of a step which only holds X: a NOP, a store that changes nothing, or an ENTER with a spare
  copy;
- one that shows an abandoned number: one that the program types, recalls or calculates, and that is
  on its way to no result (results.py);
- one of a stretch of steps that show the same number, if any of them is a flash.

Flashes become nodes of the class Flash, and the proofs then compare their frames.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import product

from ..asm.tree import Item, Jump, LabelAsNumber, Number, Operation
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Operand, Stack
from .analysis import Analysis
from .causes import ImmovableError
from .control_flow import STOPPING_FLOWS, ProgramPoint
from .intermediate import (
    Flash,
    FlashAccess,
    FlashJump,
    FlashNumber,
    FlashOperation,
    IntermediateForm,
    UnconfinedAccess,
)
from .results import IN_X, UsefulSlots
from .slots import NO_SLOTS, STACK_SLOTS, SlotMask, X, Y, has_slot, mask_of

FLASH_CLASSES: dict[type[Item], type[Item]] = {
    Operation: FlashOperation,
    Number: FlashNumber,
    Jump: FlashJump,
    UnconfinedAccess: FlashAccess,
}
PLAIN_CLASSES = {flash: plain for plain, flash in FLASH_CLASSES.items()}
COMBINING = (Stack.BINARY, Stack.BINARY_KEEPING_Y)
MAKING_X = (Stack.ENTRY, Stack.PUSH, Stack.UNARY, Stack.CONSTANT, *COMBINING)


def protect_flashes(form: IntermediateForm) -> IntermediateForm:
    """Return the form with its flashes marked; raise ImmovableError if one shows an address."""
    marked = mark_flashes(form)
    if addresses := flashed_addresses(marked):
        reason = tr("this address is flashed, so it may change only with --allow pictures")
        raise ImmovableError(addresses[0], reason)
    return marked


def flashed_addresses(marked: IntermediateForm) -> list[Item]:
    """Return the typed addresses that a flash shows, or shows a number computed from.

    Lowering has checked that a STO follows each, and that nothing else needs X after that.
    """
    typed = [index for index, node in enumerate(marked.nodes) if isinstance(node, LabelAsNumber)]
    if not typed:
        return []
    live_before = Analysis(marked).live_before
    return [
        marked.nodes[index]
        for index in typed
        if isinstance(marked.nodes[index + 1], Flash) or has_slot(live_before[index + 2], X)
    ]


def mark_flashes(form: IntermediateForm) -> IntermediateForm:
    """Return the form with each flash made a Flash node, whose frame no rewrite may change."""
    nodes = list(form.nodes)
    for index in FlashFinder(Analysis(form)).find_flashes():
        nodes[index] = reclassify(nodes[index], FLASH_CLASSES)
    return replace(form, nodes=tuple(nodes))


def unmark_flashes(form: IntermediateForm) -> IntermediateForm:
    """Return the form with each Flash made an ordinary node, which a rewrite may drop."""
    return replace(form, nodes=tuple(reclassify(node, PLAIN_CLASSES) for node in form.nodes))


def reclassify(node: Item, new_classes: dict[type[Item], type[Item]]) -> Item:
    """Return a copy of the node in the class that its own maps to; the node itself if none."""
    if type(node) not in new_classes:
        return node
    values = {field.name: getattr(node, field.name) for field in fields(node)}
    return new_classes[type(node)](**values)


class FlashFinder:
    """Finds the steps that only hold X, and those that show a number which leads to no result."""

    def __init__(self, analysis: Analysis) -> None:
        """Find which numbers of the analysed form are useful."""
        self.analysis = analysis
        self.nodes = analysis.nodes
        self.useful = UsefulSlots(analysis, is_y_handed_on=True)
        # An ENTER is a hold even if the next run happens to find its copy in Y.
        self.useful_copies = UsefulSlots(analysis, is_y_handed_on=False)

    def find_flashes(self) -> set[int]:
        """Return the indexes of the reachable nodes that are flashes."""
        points_by_node = defaultdict(list)
        for point in self.analysis.points:
            points_by_node[point.node_index].append(point)
        flashes = set()
        for index, points in points_by_node.items():
            node = self.nodes[index]
            if self.only_holds_x(points):
                flashes.add(index)
            elif makes_x(node):
                flashes |= self.frames_of_abandoned_number(points)
        for stretch in self.stretches_that_show_one_number():
            if not flashes.isdisjoint(stretch):
                flashes.update(filter(self.analysis.is_reachable, stretch))
        return flashes

    def only_holds_x(self, points: list[ProgramPoint]) -> bool:
        """Return whether the node at these points does nothing useful but show X once more."""
        index = points[0].node_index
        if self.nodes[index].op == op.ENTER:
            return any(map(self.leaves_spare_copy, points))
        return is_no_op(self.nodes[index]) or self.is_idle_store(index)

    def frames_of_abandoned_number(self, makers: list[ProgramPoint]) -> set[int]:
        """Return the nodes that show an abandoned number, made by one node at these points.

        If a subroutine's number is used after some calls, it is a working number until the RTN.
        """
        abandoned = [maker for maker in makers if not has_slot(self.useful.after(maker), X)]
        is_never_used = abandoned == makers
        frames = set()
        for maker in abandoned:
            for point in self.points_that_show(maker):
                has_returned = point.call_stack[: len(maker.call_stack)] != maker.call_stack
                if is_never_used or has_returned:
                    frames.add(point.node_index)
        index = makers[0].node_index
        if is_never_used and shows_new_x(self.nodes[index]):
            frames.add(index)
        return frames

    def leaves_spare_copy(self, enter: ProgramPoint) -> bool:
        """Return whether an ENTER leaves a copy of X that nothing uses.

        The copy that a typed number replaces at once does not count, as in `ENTER 3 +`.
        """
        is_before_number = isinstance(self.nodes[enter.node_index + 1], Number | LabelAsNumber)
        copies = [Y] if is_before_number else [X, Y]
        useful = self.useful_copies.after(enter)
        return not all(has_slot(useful, copy) for copy in copies)

    def points_that_show(self, maker: ProgramPoint) -> set[ProgramPoint]:
        """Return the later points that show the number made here, as it moves through the stack.

        A step that brings it back to X counts too, so that a display which blinks stays whole.
        """
        frames = set()
        visited = set()
        worklist = list(product(self.points_after(maker), [IN_X]))
        while worklist:
            point, before = worklist.pop()
            if before == NO_SLOTS or (point, before) in visited:
                continue
            visited.add((point, before))
            index = point.node_index
            after = self.holders_after(index, before)
            shows_old_x = not shows_new_x(self.nodes[index])
            if has_slot(after, X) or (shows_old_x and has_slot(before, X)):
                frames.add(point)
            worklist += product(self.points_after(point), [after])
        return frames

    def holders_after(self, index: int, holders: SlotMask) -> SlotMask:
        """Return the levels of the stack to which the node passes on a number in `holders`."""
        sources = self.useful.effect_of(index).sources
        return mask_of(slot for slot in STACK_SLOTS if sources[slot] & holders)

    def points_after(self, point: ProgramPoint) -> list[ProgramPoint]:
        """Return the points that a run can go on to without stopping."""
        if self.nodes[point.node_index].instruction.flow in STOPPING_FLOWS:
            return []
        return [way.point for way in self.analysis.graph.successors(point) if way.point]

    def is_idle_store(self, index: int) -> bool:
        """Return whether the node stores X where it was just stored, or recalled from.

        Only other stores and no-ops may stand between the two.
        """
        store = self.nodes[index]
        if not is_store(store):
            return False
        while not self.analysis.is_jump_target(index):
            index -= 1
            earlier = self.nodes[index]
            is_direct = earlier.instruction.operand is Operand.REGISTER
            if is_direct and earlier.register == store.register:
                return True
            if not is_store(earlier) and not is_no_op(earlier):
                break
        return False

    def stretches_that_show_one_number(self) -> Iterator[list[int]]:
        """Yield the indexes of each stretch of adjacent nodes whose frames show the same number.

        It starts with the node that brings the number, if that shows it.
        """
        stretch: list[int] = []
        for index, node in enumerate(self.nodes):
            if self.shows_x_again(index):
                stretch.append(index)
                continue
            yield stretch
            stretch = [index] if makes_x(node) and shows_new_x(node) else []
        yield stretch

    def shows_x_again(self, index: int) -> bool:
        """Return whether the node is ENTER, a no-op, a STO or a repeated RCL."""
        node = self.nodes[index]
        is_recall = node.instruction.code == op.RCL
        is_repeated_recall = is_recall and index > 0 and node.op == self.nodes[index - 1].op
        is_hold = node.op == op.ENTER or is_no_op(node) or is_store(node)
        return is_hold or is_repeated_recall


def is_store(node: Item) -> bool:
    """Return whether the node is a direct STO."""
    return node.instruction.code == op.STO


def is_no_op(node: Item) -> bool:
    """Return whether the node is NOP, or another instruction that at most refreshes."""
    is_instruction = isinstance(node, Operation)
    return is_instruction and node.always_falls_through and node.instruction.stack is Stack.NONE


def makes_x(node: Item) -> bool:
    """Return whether the node types, recalls or calculates a number, and goes on."""
    is_maker = isinstance(node, Number) or node.instruction.stack in MAKING_X
    return is_maker and node.always_falls_through and node.op != op.ENTER


def shows_new_x(node: Item) -> bool:
    """Return whether the node's frame shows X as the node leaves it, and not as it was before."""
    return isinstance(node, Number | LabelAsNumber) or node.instruction.refreshes
