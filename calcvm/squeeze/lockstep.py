"""Running the original and the result side by side, symbolically, to find what they leave unlike.

The rewrites prove only that nothing live changes. This finds which of the dead slots did, so that
the report can name those and no others. It is translation validation, by a product program.

No rewrite adds, drops or reorders a *decision*: a test, a loop, a STOP or an ERROR. So the two
programs meet at each decision. Between two of them, both execute from states that share a variable
in every slot that is known to be equal, and a slot is still equal if it gets the same term. The set
of slots that may differ only grows, at each pair of points, until it is a fixed point.

It errs on the safe side: a slot that it does not name is equal in every run that keeps to the
contract.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..asm.tree import Item
from .bounds import MAX_MAGNITUDE, Bounds
from .contract import Contract
from .control_flow import STOPPING_FLOWS, ControlFlowGraph, ProgramPoint
from .intermediate import FinalStop, IntermediateForm
from .slots import (
    ALL_SLOTS,
    HIDDEN,
    NO_SLOTS,
    REGISTER_SLOTS,
    SEED,
    STACK_SLOTS,
    VISIBLE,
    VISIBLE_SLOTS,
    SlotMask,
    T,
    X,
    Y,
    Z,
    has_slot,
    mask_of,
    slots_named,
)
from .symbolic import CONDITIONAL_FLOWS, Branch, SymbolicContext, SymbolicState
from .terms import FLAG_TERMS, Term, variable
from .values import ValueAnalysis

LASTING = VISIBLE | mask_of([SEED, HIDDEN])  # from one run to the next
DECIDING_FLOWS = (*CONDITIONAL_FLOWS, *STOPPING_FLOWS)

PointPair = tuple[ProgramPoint, ProgramPoint]  # in the original, and in the result


@dataclass
class Differences:
    """How the result may differ from the original, under one contract."""

    at_stops: SlotMask = NO_SLOTS  # at a STOP or an ERROR, if no calculation has failed
    after_failure: SlotMask = NO_SLOTS  # at the ЕГГОГ of a calculation, or in a later run
    failing_nodes: set[Item] = field(default_factory=set)  # the original's, that may show ЕГГОГ
    overflowing_nodes: set[Item] = field(default_factory=set)  # and that may leave X too large
    final_stops: set[Item] = field(default_factory=set)  # the original's, that a run can reach
    # Both were shown to decide, fail and flash alike, and to agree in all that is observed.
    is_proved: bool = True

    def is_within(self, other: "Differences") -> bool:
        """Return whether this is proved, and no slot differs here that is equal in `other`."""
        extra_slots = self.at_stops & ~other.at_stops
        extra_slots |= self.after_failure & ~other.after_failure & ~other.at_stops
        return self.is_proved and not extra_slots


class Segment(NamedTuple):
    """The code from a point up to the next decision."""

    nodes: list[Item]
    decision: ProgramPoint | None  # None if the nodes end in an endless loop with no decision


class Side:
    """One of the two programs, with its flow of control and its abstract values."""

    def __init__(self, form: IntermediateForm, contract: Contract) -> None:
        """Run the forward analysis of the form under this contract."""
        self.nodes = form.nodes
        self.graph = ControlFlowGraph(replace(form, contract=contract))
        context = SymbolicContext.for_contract(contract)
        self.states = ValueAnalysis(self.graph, contract, context).solve()
        self.context = context._replace(live_on_error=VISIBLE_SLOTS)

    def segment_from(self, start: ProgramPoint) -> Segment:
        """Return the nodes from `start` to the next decision, through jumps, calls and returns."""
        nodes: list[Item] = []
        visited = set()
        point: ProgramPoint | None = start
        while point is not None and point not in visited:
            visited.add(point)
            node = self.nodes[point.node_index]
            if node.instruction.flow in DECIDING_FLOWS:
                return Segment(nodes, point)
            nodes.append(node)
            point = self.graph.successors(point)[0].point
        return Segment(nodes, None)


def find_differences(
    original: IntermediateForm, result: IntermediateForm, contract: Contract
) -> Differences:
    """Return how `result` may differ from `original`. Both must use the same registers alike."""
    presets = mask_of(REGISTER_SLOTS[preset.register] for preset in result.presets)
    return Lockstep(Side(original, contract), Side(result, contract), contract).solve(presets)


class Lockstep:
    """One side-by-side run of two programs. Call `solve` once."""

    def __init__(self, old: Side, new: Side, contract: Contract) -> None:
        """Start with no pair of points reached."""
        self.old = old
        self.new = new
        self.allowed = contract.allowed
        self.must_agree = mask_of([X, *slots_named(contract.observed)])
        self.differing: dict[PointPair, SlotMask] = {}
        self.worklist: list[PointPair] = []
        self.at_stops = NO_SLOTS
        self.at_failures = NO_SLOTS
        self.found = Differences()

    def solve(self, differing_at_load: SlotMask) -> Differences:
        """Follow the runs in which no calculation fails, and then those after a failure."""
        self.start_new_run(differing_at_load)
        self.follow_worklist()
        self.found.at_stops = self.at_stops

        followed = NO_SLOTS
        while self.at_failures != followed and "errors" not in self.allowed:
            followed = self.at_failures
            self.start_new_run(after_typing(followed))
            self.follow_worklist()
        anywhere = self.at_stops | self.at_failures
        self.found.after_failure = anywhere & VISIBLE & ~self.found.at_stops
        if anywhere & self.must_agree:
            self.found.is_proved = False
        return self.found

    def start_new_run(self, differing: SlotMask) -> None:
        """Reach every entry with these slots differing, less those that a run does not inherit."""
        differing &= LASTING
        if "stack" in self.allowed:
            differing &= ~mask_of(STACK_SLOTS)
        for old_entry, new_entry in zip(
            self.old.graph.entries, self.new.graph.entries, strict=True
        ):
            self.reach((ProgramPoint(old_entry), ProgramPoint(new_entry)), differing)

    def reach(self, pair: PointPair, differing: SlotMask) -> None:
        """Add to the slots that may differ at a pair, and put it on the worklist if they grew."""
        merged = self.differing.get(pair, NO_SLOTS) | differing
        if merged != self.differing.get(pair):
            self.differing[pair] = merged
            if pair not in self.worklist:
                self.worklist.append(pair)

    def follow_worklist(self) -> None:
        """Follow each pair on the worklist to its next decision, until the list is empty."""
        while self.worklist:
            self.follow(self.worklist.pop(0))

    def follow(self, pair: PointPair) -> None:
        """Execute both programs from a pair of points through each outcome of the next decision."""
        old_start, new_start = self.start_states(pair)
        old_segment = self.old.segment_from(pair[0])
        new_segment = self.new.segment_from(pair[1])
        self.record_failing_nodes(old_start, old_segment)
        if old_segment.decision is None or new_segment.decision is None:
            self.follow_endless_loop(old_start.after(*old_segment.nodes))
            return

        old_node = self.old.nodes[old_segment.decision.node_index]
        new_node = self.new.nodes[new_segment.decision.node_index]
        old_ways = self.old.graph.successors(old_segment.decision)
        new_ways = self.new.graph.successors(new_segment.decision)
        is_inverted = old_node.instruction.argument != new_node.instruction.argument
        if is_inverted:
            new_ways = new_ways[::-1]
        for old_way, new_way in zip(old_ways, new_ways, strict=True):
            old_end = old_start.after(*old_segment.nodes, Branch(old_node, old_way.jumps))
            new_end = new_start.after(*new_segment.nodes, Branch(new_node, new_way.jumps))
            differing = self.compare(old_end, new_end)
            if old_node.instruction.flow in STOPPING_FLOWS:
                differing = self.stop(old_node, differing)
            if old_way.point and new_way.point:
                self.reach((old_way.point, new_way.point), differing)

    def record_failing_nodes(self, state: SymbolicState, segment: Segment) -> None:
        """Record the nodes of a segment of the original that may show ЕГГОГ, or overflow."""
        nodes = list(segment.nodes)
        if segment.decision:
            nodes.append(self.old.nodes[segment.decision.node_index])
        for node in nodes:
            state = state.after(Branch(node, jumps=False))  # a test refreshes X if it goes on
            if state.possible_errors:
                self.found.failing_nodes.add(node)
            if state.slots[X].bounds.high > MAX_MAGNITUDE:
                self.found.overflowing_nodes.add(node)

    def follow_endless_loop(self, old_end: SymbolicState) -> None:
        """Give up on a loop with no decision, whose two versions need not keep in step.

        Only a failure can end it, and then anything may differ.
        """
        self.found.is_proved = False
        if old_end.may_fail:
            self.at_failures |= LASTING

    def stop(self, node: Item, differing: SlotMask) -> SlotMask:
        """Record what differs at a stop, and start a new run; return what differs after typing."""
        self.at_stops |= differing & VISIBLE
        if isinstance(node, FinalStop):
            self.found.final_stops.add(node)
        differing = after_typing(differing)
        self.start_new_run(differing)
        return differing

    def start_states(self, pair: PointPair) -> tuple[SymbolicState, SymbolicState]:
        """Return a state for each program, which share a term in each slot that is equal."""
        old = SymbolicState.from_abstract(self.old.states[pair[0]], self.old.context)
        new = SymbolicState.from_abstract(self.new.states[pair[1]], self.new.context)
        for slot, new_value in enumerate(self.new.states[pair[1]]):
            if not has_slot(self.differing[pair], slot):
                known = new.slots[slot] if new_value in FLAG_TERMS else old.slots[slot]
                old.slots[slot] = new.slots[slot] = known
            elif isinstance(new_value, Bounds):  # a variable that the original cannot have
                new.slots[slot] = variable(len(ALL_SLOTS) + slot, new_value)
        return old, new

    def compare(self, old: SymbolicState, new: SymbolicState) -> SlotMask:
        """Return the slots in which two states differ, and record how their effects differ."""
        differing = mask_of(slot for slot in ALL_SLOTS if old.slots[slot] is not new.slots[slot])
        if decisions_of(old) != decisions_of(new) or old.flashes != new.flashes:
            self.found.is_proved = False
        self.compare_failures(old, new, differing)
        return differing

    def compare_failures(self, old: SymbolicState, new: SymbolicState, differing: SlotMask) -> None:
        """Record what differs at each failure on the way to two states, which differ so."""
        causes = list(dict.fromkeys(old.possible_errors))
        if causes != list(dict.fromkeys(new.possible_errors)):
            self.found.is_proved = False
            self.at_failures |= LASTING
            return
        for cause in causes:
            old_left, new_left = old.guards[cause], new.guards[cause]
            self.at_failures |= mask_of(
                slot for slot in VISIBLE_SLOTS if old_left[slot] is not new_left[slot]
            )
            self.at_failures |= differing & ~VISIBLE & LASTING  # the random key's state


def decisions_of(state: SymbolicState) -> list[Term]:
    """Return the terms that steered the program.

    `guards` holds possible errors too. It maps each of those to the stack and the registers at that
    moment, and a decision to an empty list.
    """
    return [guard for guard, left_behind in state.guards.items() if not left_behind]


def after_typing(differing: SlotMask) -> SlotMask:
    """Return the slots that may differ once the user has typed, which pushes the stack up."""
    for slot in (X, Y, Z):
        if has_slot(differing, slot):
            return differing | mask_of(range(slot, T + 1))
    return differing
