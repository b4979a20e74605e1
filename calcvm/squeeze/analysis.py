"""The analysis of a whole program, and the proof that one piece of code can replace another.

How it works
------------
It is abstract interpretation over the slots of the machine's state (slots.py), in three parts:

1. control_flow.py gives each program point's successors, following every chain of calls.
2. values.py goes forward to a fixed point, and gives each slot an abstract value: the bounds of a
   number, or the value of a number-entry flag.
3. liveness.py goes backward to a fixed point, and finds which slots are live.

Both directions get an instruction's behaviour from symbolic.py, the only place that describes it.
The results for a node are then merged over all the chains of calls that reach it.

A rewrite proves itself with `are_equivalent`. That puts a variable, with the bounds from part 2, in
each slot, executes the old and the new nodes symbolically, and compares the slots from part 3.

What always holds
-----------------
In every run that keeps to the contract:

- A node that is not reachable is never executed.
- Before a node, each slot's real value lies within its abstract value.
- Changing a slot that is not live changes nothing that the contract preserves.
- If `are_equivalent` says yes, the two pieces of code cannot be told apart. A no proves nothing.

An Analysis describes one form only. After any change, indexes and results must be found again.
"""

from collections.abc import Iterator, Sequence

from ..asm.tree import Item
from .control_flow import ControlFlowGraph, ProgramPoint
from .intermediate import IntermediateForm
from .liveness import LivenessAnalysis
from .slots import NO_SLOTS, SlotMask
from .symbolic import Branch, SymbolicContext, SymbolicState
from .terms import AbstractState
from .values import ValueAnalysis, join_states


class Analysis:
    """What is known, and what is live, at each node of an intermediate form."""

    def __init__(self, form: IntermediateForm) -> None:
        """Run the forward and the backward analysis, and keep their results by node index.

        Raise LeftAloneError if the program's flow of control cannot be followed.
        """
        self.form = form
        self.nodes = form.nodes
        self.graph = ControlFlowGraph(form)
        context = SymbolicContext.for_contract(form.contract)

        states = ValueAnalysis(self.graph, form.contract, context).solve()
        self.points = list(states)  # every reachable program point
        self.values = join_states_by_node(states)  # before each reachable node
        self.call_depth = deepest_calls_by_node(self.points)

        liveness = LivenessAnalysis(self.graph, form.contract, context, states)
        liveness.solve()
        # By node index, the slots that can still affect the user, before and after the node.
        self.live_before = join_masks_by_node(liveness.live_at, len(form.nodes))
        self.live_after = liveness.live_after
        self.inherited_slots = liveness.inherited_slots  # those that a run reads from the last run
        self.context = liveness.context
        self.bare_nodes = liveness.bare_nodes  # equal wherever they act alike

    def is_reachable(self, index: int) -> bool:
        """Return whether any run can execute the node at `index`."""
        return index in self.values

    def is_jump_target(self, index: int) -> bool:
        """Return whether a jump or a call can arrive at the node, or a user can start there."""
        return index in self.graph.jump_targets

    def target_index(self, node: Item) -> int:
        """Return the index of the node that this one jumps to."""
        return self.graph.label_index[node.label]

    def reachable_nodes(self) -> Iterator[tuple[int, Item]]:
        """Yield the index and the node of each node that a run can execute, in program order."""
        for index in sorted(self.values):
            yield index, self.nodes[index]

    def state_before(self, index: int) -> SymbolicState:
        """Return a symbolic state of variables, bounded by what is known before this node."""
        return SymbolicState.from_abstract(self.values[index], self.context)

    def are_equivalent(
        self,
        index: int,
        old: Sequence[Item | Branch],
        new: Sequence[Item | Branch],
        live: SlotMask,
    ) -> bool:
        """Return whether `old` and `new`, run from the state before `index`, provably do the same.

        They must be able to fail, branch and display alike, and must leave the same terms in the
        slots of `live`.
        """
        start = self.state_before(index)
        return start.after(*old).agrees_with(start.after(*new), live)

    def can_replace(self, start: int, end: int, new: Sequence[Item]) -> bool:
        """Return whether `new` provably does the same as the straight code in nodes[start:end]."""
        return self.are_equivalent(start, self.nodes[start:end], new, self.live_before[end])

    def is_pure_jump(self, index: int) -> bool:
        """Return whether the GTO or RTN at `index` affects nothing live, apart from where to go.

        A jump also ends number entry and turns the stack lift on, and RTN refreshes X2.
        """
        jump = self.nodes[index]
        return self.are_equivalent(index, old=[jump], new=[], live=self.live_after[index])


def join_states_by_node(states: dict[ProgramPoint, AbstractState]) -> dict[int, AbstractState]:
    """Return, for each node index, the join of its states under all chains of calls."""
    by_node: dict[int, AbstractState] = {}
    for point, state in states.items():
        index = point.node_index
        by_node[index] = join_states(by_node[index], state) if index in by_node else state
    return by_node


def deepest_calls_by_node(points: list[ProgramPoint]) -> dict[int, int]:
    """Return, for each node index, the greatest number of calls that can be in progress there."""
    depths: dict[int, int] = {}
    for index, call_stack in points:
        depths[index] = max(depths.get(index, 0), len(call_stack))
    return depths


def join_masks_by_node(live_at: dict[ProgramPoint, SlotMask], node_count: int) -> list[SlotMask]:
    """Return, for each node index, the union of its live slots under all chains of calls.

    One more mask, an empty one, stands for the end of the program.
    """
    masks = [NO_SLOTS] * (node_count + 1)
    for point, live in live_at.items():
        masks[point.node_index] |= live
    return masks
