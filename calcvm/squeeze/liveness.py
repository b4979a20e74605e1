"""The backward analysis: which slots are live, that is, can still affect what a user sees.

A slot is live before a node if it can steer the node, make it fail or be shown by it, or if the
node computes a live slot from it. At a stop, the registers that the user observes are live, and so
are the inherited slots: those that the next run reads before it writes them.

The inherited slots are those that are live at an entry, so they are solved for in the same loop.
Live sets only grow, so the loop ends.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ..asm.tree import NOWHERE, Item, LabelAsNumber, Number
from . import bounds
from .bounds import Bounds
from .contract import Contract
from .control_flow import STOPPING_FLOWS, ControlFlowGraph, ProgramPoint, Successor, execution_order
from .slots import (
    ALL_SLOTS,
    EXPONENT,
    EXPONENT_MASK,
    HIDDEN,
    LIFT,
    NO_SLOTS,
    REGISTER_SLOTS,
    SEED,
    STACK_SLOTS,
    SlotMask,
    T,
    X,
    Y,
    Z,
    has_slot,
    mask_of,
    slots_named,
)
from .symbolic import Branch, SymbolicContext, SymbolicState
from .terms import AbstractState, AbstractValue


class SlotDependencies(NamedTuple):
    """Which slots one node reads."""

    always_read: SlotMask  # those that can steer it, make it fail or be held on display
    sources: list[SlotMask]  # for each slot, those from which its new value is computed


class LivenessAnalysis:
    """One run of the backward analysis. Call `solve` once, and then read the fields."""

    def __init__(
        self,
        graph: ControlFlowGraph,
        contract: Contract,
        context: SymbolicContext,
        states: dict[ProgramPoint, AbstractState],
    ) -> None:
        """Start with nothing live. `states` is the result of the forward analysis."""
        self.graph = graph
        self.allowed = contract.allowed
        self.states = states
        self.observed_slots = slots_named(contract.observed)
        self.is_stack_decimal = all(map(has_decimal_stack, states.values()))
        # Nodes that act alike are equal here, so they share the cache of `slot_dependencies`.
        self.bare_nodes = [without_source_details(node) for node in graph.nodes]

        # The results.
        self.live_at: dict[ProgramPoint, SlotMask] = dict.fromkeys(states, NO_SLOTS)
        self.live_after: list[SlotMask] = [NO_SLOTS] * len(graph.nodes)  # by node index
        self.inherited_slots: list[int] = []  # those that a run reads from the run before
        self.context = context  # `solve` fills in its `live_on_error`

    def solve(self) -> None:
        """Update the inherited slots and every point's live slots, until nothing changes."""
        backwards = sorted(self.states, key=execution_order, reverse=True)
        has_changed = True
        while has_changed:
            has_changed = self.update_inherited_slots()
            for point in backwards:
                if self.update_point(point):
                    has_changed = True

    def update_inherited_slots(self) -> bool:
        """Recompute the inherited slots and those live on an error; return whether either changed.

        The inherited slots are those that the next run reads before it writes them. Live on an
        error are the slots that the user observes and, unless `--allow errors` was given, the
        inherited slots, other than X.
        """
        inherited = self.slots_read_by_next_run()
        # X is the error's cause, which is kept anyway.
        live_on_error = set(self.observed_slots) - {X}
        if "errors" not in self.allowed:
            live_on_error |= set(inherited) - {X}
        context = self.context._replace(live_on_error=tuple(sorted(live_on_error)))

        has_changed = inherited != self.inherited_slots or context != self.context
        self.inherited_slots = inherited
        self.context = context
        return has_changed

    def slots_read_by_next_run(self) -> list[int]:
        """Return the slots that last from one run to the next, and are so far live at an entry.

        The stack counts as lasting unless `--allow stack` was given.
        """
        live_at_entries = NO_SLOTS
        for entry in self.graph.entries:
            live_at_entries |= self.live_at[ProgramPoint(entry)]
        live_before_typing = with_shallower_levels(live_at_entries)

        lasting = [*REGISTER_SLOTS, SEED, HIDDEN]
        if "stack" not in self.allowed:
            lasting = [*STACK_SLOTS, *lasting]
        return [slot for slot in lasting if has_slot(live_before_typing, slot)]

    def update_point(self, point: ProgramPoint) -> bool:
        """Add to the point's live slots what its successors need; return whether any were new.

        What they need is also added to `live_after` for the point's node.
        """
        old_live = self.live_at[point]
        for successor in self.graph.successors(point):
            live_after = self.live_on_edge(point, successor)
            self.live_after[point.node_index] |= live_after
            self.live_at[point] |= self.slots_needed(point, successor.jumps, live_after)
        return self.live_at[point] != old_live

    def live_on_edge(self, point: ProgramPoint, successor: Successor) -> SlotMask:
        """Return the slots that are live just after the point's node, on the way to a successor.

        After a stop these include what the user observes and what the next run inherits.
        """
        # A successor without a point is the end of the run, where no later node needs anything.
        live = NO_SLOTS if successor.point is None else self.live_at[successor.point]
        if self.graph.nodes[point.node_index].instruction.flow not in STOPPING_FLOWS:
            return live
        return with_shallower_levels(live) | mask_of(self.inherited_slots + self.observed_slots)

    def slots_needed(self, point: ProgramPoint, jumps: bool, live_after: SlotMask) -> SlotMask:
        """Return the slots that are live before the point's node, given those live after it."""
        state = self.states[point]
        dependencies = slot_dependencies(
            Branch(self.bare_nodes[point.node_index], jumps),
            lift=state[LIFT],
            exponent=state[EXPONENT],
            is_stack_decimal=self.is_stack_decimal,
            context=self.context,
        )
        needed = dependencies.always_read
        for slot, sources in enumerate(dependencies.sources):
            if live_after & (1 << slot):  # has_slot, written out for speed
                needed |= sources
        return needed


@cache
def slot_dependencies(
    branch: Branch,
    lift: AbstractValue,
    exponent: AbstractValue,
    is_stack_decimal: bool,
    context: SymbolicContext,
) -> SlotDependencies:
    """Find which slots one node reads, by executing it on a state of variables.

    `lift` and `exponent` are the number-entry flags before it. `is_stack_decimal` says that the
    stack never holds the digits A-F. No other bounds are assumed, since a rewrite may change a dead
    slot and its bounds with it.
    """
    unknown = bounds.DECIMAL if is_stack_decimal else bounds.ANY
    values: list[AbstractValue] = [unknown] * len(ALL_SLOTS)
    values[LIFT] = lift
    values[EXPONENT] = exponent
    executed = SymbolicState.from_abstract(tuple(values), context).after(branch)

    effects = [*executed.guards, *executed.flashes]
    for left_on_error in executed.guards.values():
        effects += left_on_error
    always_read = executed.flags_read
    for term in effects:
        always_read |= term.source_slots

    sources = [term.source_slots for term in executed.slots]
    types_number = isinstance(branch.node, Number | LabelAsNumber)
    sets_exponent_flag = types_number or branch.node.instruction.refreshes
    if not sets_exponent_flag:
        # The new flag is the old one. The term of a known flag names no source, so add it here.
        sources[EXPONENT] |= EXPONENT_MASK
    return SlotDependencies(always_read, sources)


def with_shallower_levels(live: SlotMask) -> SlotMask:
    """Return the mask with X added, and every stack level from X to the deepest that is live.

    The user's typing may push any of those levels into the live one.
    """
    deepest = max((slot for slot in (X, Y, Z, T) if has_slot(live, slot)), default=X)
    return live | mask_of(range(X, deepest + 1))


def has_decimal_stack(state: AbstractState) -> bool:
    """Return whether X, Y, Z and T are all sure to be free of the digits A-F."""
    stack = (state[X], state[Y], state[Z], state[T])
    return all(value.is_decimal for value in stack if isinstance(value, Bounds))


def without_source_details(node: Item) -> Item:
    """Return the node without its text, place and labels, so that like nodes are equal."""
    return replace(node, text="", place=NOWHERE, target_place=None, labels=())
