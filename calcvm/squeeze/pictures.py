"""Finding the flashes: the steps that put a number on the indicator so that it is seen.

A running program shows a frame after every instruction, so no shorter program can show all the
same frames. Most are of working numbers, on their way to a result. A flash is any other frame:

- that of a step which only holds X: a NOP, a store that changes nothing, or an ENTER with a spare
  copy;
- one that shows an abandoned number, which nothing uses before the next stop. To use a number is
  to store it, test it, stop on it, or combine it with another. A function of X alone, such as SIN,
  uses it only if its result is used. A number left in Y is used if a new run starts by using Y;
- one of a stretch of steps that show the same number, if any of them is a flash.

Flashes become nodes of the class Flash, and the proofs then compare their frames.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import cache
from itertools import product

from ..asm.tree import Item, Jump, LabelAsNumber, Number, Operation
from ..machine import opcodes as op
from ..machine.opcodes import Flow, Operand, Stack
from .analysis import Analysis
from .control_flow import STOPPING_FLOWS, ProgramPoint
from .intermediate import (
    FlashAccess,
    FlashJump,
    FlashNumber,
    FlashOperation,
    IntermediateForm,
    KeptRoutine,
    UnconfinedAccess,
)
from .slots import LIFT, NO_SLOTS, STACK_SLOTS, SlotMask, X, Y, has_slot, mask_of
from .symbolic import SymbolicState
from .terms import FLAG_TERMS, PUSHES

FLASH_CLASSES: dict[type[Item], type[Item]] = {
    Operation: FlashOperation,
    Number: FlashNumber,
    Jump: FlashJump,
    UnconfinedAccess: FlashAccess,
}
PLAIN_CLASSES = {flash: plain for plain, flash in FLASH_CLASSES.items()}
IN_X = mask_of([X])
IN_Y = mask_of([Y])
COMBINING = (Stack.BINARY, Stack.BINARY_KEEPING_Y)
MAKING_X = (Stack.ENTRY, Stack.PUSH, Stack.UNARY, Stack.CONSTANT, *COMBINING)


def mark_pictures(form: IntermediateForm) -> IntermediateForm:
    """Return the form with each flash made a Flash node, whose frame no rewrite may change."""
    nodes = list(form.nodes)
    for index in FlashFinder(Analysis(form)).find_flashes():
        nodes[index] = reclassify(nodes[index], FLASH_CLASSES)
    return replace(form, nodes=tuple(nodes))


def unmark_pictures(form: IntermediateForm) -> IntermediateForm:
    """Return the form with each Flash made an ordinary node, which a rewrite may drop."""
    return replace(form, nodes=tuple(reclassify(node, PLAIN_CLASSES) for node in form.nodes))


def reclassify(node: Item, new_classes: dict[type[Item], type[Item]]) -> Item:
    """Return a copy of the node in the class that its own maps to; the node itself if none."""
    if type(node) not in new_classes:
        return node
    values = {field.name: getattr(node, field.name) for field in fields(node)}
    return new_classes[type(node)](**values)


class FlashFinder:
    """Follows each number of a program through the stack, to learn whether anything uses it."""

    def __init__(self, analysis: Analysis) -> None:
        """Keep the analysis of the form whose flashes are to be found."""
        self.analysis = analysis
        self.nodes = analysis.nodes
        self.stack_sources = cache(self.find_stack_sources)
        entries = [ProgramPoint(entry) for entry in analysis.graph.entries]
        new_run_uses_y = self.frames_until_abandoned(entries, IN_Y) is None
        self.handed_on = IN_Y if new_run_uses_y else NO_SLOTS  # from a stop to the next run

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
        shown_at = {
            maker: self.frames_until_abandoned(self.points_after(maker), IN_X, self.handed_on)
            for maker in makers
        }
        is_never_used = None not in shown_at.values()
        frames = set()
        for maker, points in shown_at.items():
            for point in points or ():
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
        copies = [IN_Y] if is_before_number else [IN_X, IN_Y]
        onward = self.points_after(enter)
        return any(self.frames_until_abandoned(onward, copy) is not None for copy in copies)

    def frames_until_abandoned(
        self, starts: list[ProgramPoint], holders: SlotMask, used_at_stop: SlotMask = NO_SLOTS
    ) -> set[ProgramPoint] | None:
        """Follow the number that is in the slots of `holders` at the points of `starts`.

        Return None if any path uses it, or stops with it in a slot of `used_at_stop`. Otherwise
        return the points whose nodes show it before a stop.
        """
        frames = set()
        visited = set()
        worklist = list(product(starts, [holders]))
        while worklist:
            point, before = worklist.pop()
            if before == NO_SLOTS or (point, before) in visited:
                continue
            visited.add((point, before))
            index = point.node_index
            if before & self.slots_used_by(index, used_at_stop):
                return None
            after = self.holders_after(index, before)
            if has_slot(after if shows_new_x(self.nodes[index]) else before, X):
                frames.add(point)
            worklist += product(self.points_after(point), [after])
        return frames

    def holders_after(self, index: int, holders: SlotMask) -> SlotMask:
        """Return the levels of the stack to which the node passes on a number in `holders`."""
        sources = self.stack_sources(index)
        return mask_of(slot for slot in STACK_SLOTS if sources[slot] & holders)

    def points_after(self, point: ProgramPoint) -> list[ProgramPoint]:
        """Return the points that a run can go on to without stopping."""
        if self.nodes[point.node_index].instruction.flow in STOPPING_FLOWS:
            return []
        return [way.point for way in self.analysis.graph.successors(point) if way.point]

    def slots_used_by(self, index: int, used_at_stop: SlotMask) -> SlotMask:
        """Return the levels of the stack that the node stores, tests, stops on or combines."""
        node = self.nodes[index]
        instruction = node.instruction
        if isinstance(node, KeptRoutine):
            return mask_of(STACK_SLOTS)
        if instruction.stack in COMBINING or node.op == op.RANDOM:
            return IN_X | IN_Y
        if node.op == op.STOP:
            return IN_X | used_at_stop
        is_store = instruction.stack is Stack.STORE and not self.is_idle_store(index)
        return IN_X if is_store or instruction.flow is Flow.TEST else NO_SLOTS

    def find_stack_sources(self, index: int) -> list[SlotMask]:
        """Return, for each level of the stack, the slots that the node computes it from."""
        values = list(self.analysis.values[index])
        if values[LIFT] not in FLAG_TERMS:
            values[LIFT] = PUSHES  # or a typed number would seem to use the one before it
        state = SymbolicState.from_abstract(tuple(values), self.analysis.context)
        terms = state.after(self.nodes[index]).slots
        return [terms[slot].source_slots for slot in STACK_SLOTS]

    def is_idle_store(self, index: int) -> bool:
        """Return whether the node is a STO straight after a STO or a RCL of the same register."""
        is_store = self.nodes[index].instruction.code == op.STO
        if not is_store or self.analysis.is_jump_target(index):
            return False
        previous = self.nodes[index - 1]
        is_direct = previous.instruction.operand is Operand.REGISTER
        return is_direct and previous.register == self.nodes[index].register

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
            is_repeated = index + 1 < len(self.nodes) and self.is_idle_store(index + 1)
            stretch = [index] if is_repeated or (makes_x(node) and shows_new_x(node)) else []
        yield stretch

    def shows_x_again(self, index: int) -> bool:
        """Return whether the node is ENTER, a no-op, an idle STO or a repeated RCL."""
        node = self.nodes[index]
        is_recall = node.instruction.code == op.RCL
        is_repeated_recall = is_recall and index > 0 and node.op == self.nodes[index - 1].op
        is_hold = node.op == op.ENTER or is_no_op(node) or self.is_idle_store(index)
        return is_hold or is_repeated_recall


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
