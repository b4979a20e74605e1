"""The forward analysis: an abstract value for each slot, at each program point that a run reaches.

It is a worklist algorithm. A point's abstract state is the join of all that can arrive there, so it
only grows. On a loop's back edge it is widened, so that it stops growing.

The user is part of the graph. After any stop or error the user may type, store, and start again at
any entry, so each of those places has an edge back to every entry.
"""

import math
from collections import Counter

from ..language import tr
from ..machine import opcodes as op
from . import bounds
from .bounds import ANY, Bounds
from .contract import Contract, LeftAloneError
from .control_flow import STOPPING_FLOWS, ControlFlowGraph, ProgramPoint, Successor, execution_order
from .slots import ALL_SLOTS, EXPONENT, LIFT, REGISTER_SLOTS, STACK_SLOTS, X2, X
from .symbolic import Branch, SymbolicContext, SymbolicState, does_refresh
from .terms import AbstractState, AbstractValue

MAX_POINTS = 5_000  # a program with more chains of calls than this allows is left alone
WIDEN_AFTER = 3  # trips round a loop


class ValueAnalysis:
    """One run of the forward analysis. Call `solve` once."""

    def __init__(
        self, graph: ControlFlowGraph, contract: Contract, context: SymbolicContext
    ) -> None:
        """Set up an empty worklist, and the abstract state in which the first run starts."""
        self.graph = graph
        self.contract = contract
        self.context = context
        self.first_start = after_user_input(state_at_load(contract), contract)
        self.states: dict[ProgramPoint, AbstractState] = {}
        self.loop_trips: Counter[ProgramPoint] = Counter()  # how often a back edge changed a state
        self.worklist: set[ProgramPoint] = set()

    def solve(self) -> dict[ProgramPoint, AbstractState]:
        """Propagate states from the entries to a fixed point; return that of each reachable point.

        Raise LeftAloneError if the program's flow of control cannot be followed.
        """
        for entry in self.graph.entries:
            self.merge_into(ProgramPoint(entry), self.first_start, is_back_edge=False)
        while self.worklist:
            if len(self.states) > MAX_POINTS:
                raise LeftAloneError(tr("its calls are too many to follow"))
            point = min(self.worklist, key=execution_order)
            self.worklist.remove(point)
            for successor in self.graph.successors(point):
                self.follow_edge(point, successor)
        return self.states

    def follow_edge(self, point: ProgramPoint, successor: Successor) -> None:
        """Execute the point's node, and merge the resulting state into the successor's.

        If the run stops at this node, that state allows for what the user does there, and is merged
        into every entry too. If the node may fail, as a STOP can by an overflow, the state that
        this leaves is merged into every entry, unless `--allow errors` was given.
        """
        node = self.graph.nodes[point.node_index]
        before = self.states[point]
        start = SymbolicState.from_abstract(before, self.context)
        executed = start.after(Branch(node, successor.jumps))
        after = executed.to_abstract()

        if executed.may_fail and "errors" not in self.contract.allowed:
            may_overflow = bool(executed.possible_errors) and does_refresh(node, successor.jumps)
            failed = state_at_overflow(before, after) if may_overflow else before
            self.merge_into_entries(after_user_input(failed, self.contract, is_x_refreshed=False))
        if node.instruction.flow in STOPPING_FLOWS:
            after = after_user_input(after, self.contract, is_x_refreshed=node.op == op.STOP)
            self.merge_into_entries(after)

        target = successor.point
        if target is not None:
            is_same_call = target.call_stack == point.call_stack
            is_back_edge = is_same_call and target.node_index <= point.node_index
            self.merge_into(target, after, is_back_edge)

    def merge_into_entries(self, left_behind: AbstractState) -> None:
        """Merge into every entry the state in which a new run starts, after `left_behind`.

        The new run inherits the registers, and the stack too unless `--allow stack` was given.
        """
        inherited = list(REGISTER_SLOTS)
        if "stack" not in self.contract.allowed:
            inherited += STACK_SLOTS
        start = list(self.first_start)
        for slot in inherited:
            start[slot] = left_behind[slot]
        for entry in self.graph.entries:
            self.merge_into(ProgramPoint(entry), tuple(start), is_back_edge=True)

    def merge_into(self, point: ProgramPoint, arriving: AbstractState, is_back_edge: bool) -> None:
        """Join an arriving state into the point's, and put the point on the worklist if it grew.

        After a few trips over a back edge the join is widened. Raise LeftAloneError if the point
        is past the end of the program.
        """
        if point.node_index >= len(self.graph.nodes):
            raise LeftAloneError(tr("the program runs off its end, so its length matters"))
        merged = arriving
        if point in self.states:
            should_widen = is_back_edge and self.loop_trips[point] > WIDEN_AFTER
            merged = join_states(self.states[point], arriving, should_widen)
            if merged == self.states[point]:
                return
        self.states[point] = merged
        self.worklist.add(point)
        if is_back_edge:
            self.loop_trips[point] += 1


def join_states(old: AbstractState, new: AbstractState, widen: bool = False) -> AbstractState:
    """Return a state that covers both, slot by slot. With `widen`, bounds that grew are widened."""
    values: list[AbstractValue] = []
    for old_value, new_value in zip(old, new, strict=True):
        if old_value == new_value:
            values.append(old_value)
        elif isinstance(old_value, Bounds) and isinstance(new_value, Bounds):
            joined = old_value.join(new_value)
            values.append(joined.widen(old_value) if widen else joined)
        else:  # a flag that may have either value
            values.append(ANY)
    return tuple(values)


def state_at_overflow(before: AbstractState, after: AbstractState) -> AbstractState:
    """Return a state that covers a node whose refresh overflows, which leaves a huge number in X.

    `before` and `after` are the states round the node when it does not fail.
    """
    values = list(join_states(before, after))
    x = values[X]
    values[X] = x._replace(high=math.inf) if isinstance(x, Bounds) else ANY
    return tuple(values)


def state_at_load(contract: Contract) -> AbstractState:
    """Return the abstract state of a freshly loaded program: zeros, and the author's presets."""
    values = [ANY] * len(ALL_SLOTS)
    for slot in STACK_SLOTS:
        values[slot] = bounds.ZERO
    for register, slot in enumerate(REGISTER_SLOTS):
        values[slot] = contract.preset_bounds.get(register, bounds.ZERO)
    return tuple(values)


def after_user_input(
    stopped: AbstractState, contract: Contract, is_x_refreshed: bool = True
) -> AbstractState:
    """Return the state at a stop, allowing for what the user may type, store or move there.

    `is_x_refreshed` is False after an error, which may leave in X what a refresh would not.
    """
    values = list(stopped)
    stack_bounds = stack_bounds_after_input(stopped, contract.typed_bounds)
    for slot in STACK_SLOTS:
        values[slot] = stack_bounds
    if is_x_refreshed:
        values[X] = stack_bounds.after_refresh()
    for register in contract.stored_by_user:
        slot = REGISTER_SLOTS[register]
        old = values[slot]
        values[slot] = contract.typed_bounds.join(old) if isinstance(old, Bounds) else ANY
    for slot in (X2, LIFT, EXPONENT):
        values[slot] = ANY
    return tuple(values)


def stack_bounds_after_input(stopped: AbstractState, typed: Bounds) -> Bounds:
    """Return bounds that cover any level of the stack once the user has typed and moved numbers.

    A level holds a typed number or one that the program left at any level. If the inputs are
    known, the numbers that it left are assumed to be of their size.
    """
    # TYPED is any number that can be typed. Digits A-F say nothing of its size.
    are_inputs_known = typed._replace(is_decimal=True) != bounds.TYPED
    result = typed
    for slot in STACK_SLOTS:
        value = stopped[slot]
        left_behind = value if isinstance(value, Bounds) else ANY
        if are_inputs_known:
            left_behind = typed._replace(
                is_normalised=left_behind.is_normalised, is_decimal=left_behind.is_decimal
            )
        result = result.join(left_behind)
    return result
