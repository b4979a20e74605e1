"""Finding the numbers that are on their way to a result, so that the others can count as flashes.

A result is the display at a STOP, a register that the user reads, the operands of RANDOM, or a
number that steers the program. A number is *useful* if a result is computed from it, in this run or
a later one. Storing, combining or testing a number does not by itself make it useful.

This is a backward analysis like liveness.py, but it errs the other way. That one must find every
slot that might matter, even by an overflow. Here a number in doubt is not useful, and so is kept.
"""

from functools import cache
from typing import NamedTuple

from ..machine import opcodes as op
from ..machine.opcodes import Flow
from .analysis import Analysis
from .bounds import Bounds
from .control_flow import STOPPING_FLOWS, ProgramPoint, execution_order
from .intermediate import KeptRoutine
from .slots import (
    LIFT,
    NO_SLOTS,
    REGISTER_SLOTS,
    STACK_SLOTS,
    VISIBLE,
    VISIBLE_SLOTS,
    SlotMask,
    X,
    Y,
    has_slot,
    mask_of,
    slots_named,
)
from .symbolic import CONDITIONAL_FLOWS, SymbolicState
from .terms import FLAG_TERMS, PUSHES, AbstractValue

IN_X = mask_of([X])
IN_Y = mask_of([Y])
IN_REGISTERS = mask_of(REGISTER_SLOTS)


class Effect(NamedTuple):
    """What one node does to the stack and the registers."""

    sources: list[SlotMask]  # for each slot, those from which its new number is computed
    changed: SlotMask


class Fork(NamedTuple):
    """The two ways out of a test, which meet again before any other test or stop."""

    meeting: ProgramPoint
    changed: SlotMask  # by either way, before they meet


class UsefulSlots:
    """The slots that hold a useful number, at each point of one program."""

    def __init__(self, analysis: Analysis, is_y_handed_on: bool) -> None:
        """Solve for every point.

        With `is_y_handed_on`, Y is useful at a STOP if it is useful at the start of a run.
        """
        self.analysis = analysis
        self.graph = analysis.graph
        self.is_y_handed_on = is_y_handed_on
        self.answers = answer_registers(analysis)
        self.effect_of = cache(self.find_effect)
        self.fork_at = cache(self.find_fork)
        self.before = dict.fromkeys(analysis.points, NO_SLOTS)
        self.solve()

    def solve(self) -> None:
        """Update every point until nothing changes. The sets only grow, so that ends."""
        backwards = sorted(self.before, key=execution_order, reverse=True)
        previous = None
        while self.before != previous:
            previous = self.before.copy()
            for point in backwards:
                self.before[point] |= self.read_as_result(point) | self.passed_on(point)

    def after(self, point: ProgramPoint) -> SlotMask:
        """Return the slots that are useful just after the point's node.

        After a stop those are the registers that the user or any later run needs, and perhaps Y.
        """
        onward = NO_SLOTS
        for way in self.graph.successors(point):
            if way.point:
                onward |= self.before[way.point]
        node = self.analysis.nodes[point.node_index]
        if node.instruction.flow not in STOPPING_FLOWS:
            return onward

        at_entries = NO_SLOTS
        for entry in self.graph.entries:
            at_entries |= self.before[ProgramPoint(entry)]
        useful = (onward | at_entries | self.answers) & IN_REGISTERS
        if self.is_y_handed_on and node.op == op.STOP:
            useful |= at_entries & IN_Y
        return useful

    def passed_on(self, point: ProgramPoint) -> SlotMask:
        """Return the slots from which the point's node computes those that are useful after it."""
        useful_after = self.after(point)
        sources = self.effect_of(point.node_index).sources
        useful = NO_SLOTS
        for slot in VISIBLE_SLOTS:
            if has_slot(useful_after, slot):
                useful |= sources[slot]
        return useful

    def read_as_result(self, point: ProgramPoint) -> SlotMask:
        """Return the slots that the point's node stops on, is steered by or gives to RANDOM."""
        node = self.analysis.nodes[point.node_index]
        if isinstance(node, KeptRoutine):
            return mask_of([*STACK_SLOTS, *(REGISTER_SLOTS[n] for n in node.used_registers)])
        if node.op == op.RANDOM:
            return IN_X | IN_Y
        read = NO_SLOTS
        if node.op == op.STOP or (node.instruction.flow is Flow.TEST and self.test_matters(point)):
            read |= IN_X
        if node.register is not None and not node.always_falls_through:
            read |= mask_of([REGISTER_SLOTS[node.register]])  # a loop's counter, or an address
        return read

    def test_matters(self, test: ProgramPoint) -> bool:
        """Return whether a test's two ways stay apart, or change a useful number before meeting."""
        fork = self.fork_at(test)
        return fork is None or bool(fork.changed & self.before[fork.meeting])

    def find_fork(self, test: ProgramPoint) -> Fork | None:
        """Return where the two ways out of a test meet; None if a decision comes first."""
        jumping, falling = (self.straight_path(way.point) for way in self.graph.successors(test))
        meeting = next((point for point in jumping if point in falling), None)
        if meeting is None:
            return None
        changed = NO_SLOTS
        for path in (jumping, falling):
            for point in path[: path.index(meeting)]:
                changed |= self.effect_of(point.node_index).changed
        return Fork(meeting, changed)

    def straight_path(self, point: ProgramPoint | None) -> list[ProgramPoint]:
        """Return the points from this one to the next test, loop or stop, with both ends."""
        path: list[ProgramPoint] = []
        while point is not None and point not in path:
            path.append(point)
            flow = self.analysis.nodes[point.node_index].instruction.flow
            if flow in CONDITIONAL_FLOWS or flow in STOPPING_FLOWS:
                break
            point = self.graph.successors(point)[0].point
        return path

    def find_effect(self, index: int) -> Effect:
        """Return what the node does to the stack and the registers."""
        values = [assuming_decimal(value) for value in self.analysis.values[index]]
        if values[LIFT] not in FLAG_TERMS:
            values[LIFT] = PUSHES  # or a typed number would seem to use the one before it
        start = SymbolicState.from_abstract(tuple(values), self.analysis.context)
        terms = start.after(self.analysis.nodes[index]).slots
        return Effect(
            sources=[terms[slot].source_slots & VISIBLE for slot in VISIBLE_SLOTS],
            changed=mask_of(slot for slot in VISIBLE_SLOTS if terms[slot] is not start.slots[slot]),
        )


def assuming_decimal(value: AbstractValue) -> AbstractValue:
    """Return the value as if it had no digits A-F, so that no refresh seems to copy it to T."""
    return value._replace(is_decimal=True) if isinstance(value, Bounds) else value


def answer_registers(analysis: Analysis) -> SlotMask:
    """Return the registers that hold answers: those observed, and those named but never recalled.

    The second kind counts even with `--allow registers`, so that it lets their stores go.
    """
    form = analysis.form
    recalled = {node.register for node in form.nodes if node.instruction.code != op.STO}
    never_recalled = set(form.register_names.values()) - recalled
    named = mask_of(REGISTER_SLOTS[register] for register in never_recalled)
    return (named | mask_of(slots_named(form.contract.observed))) & IN_REGISTERS
