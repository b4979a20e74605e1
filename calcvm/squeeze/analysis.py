"""What is known before each node, and which slots are live there: may yet make a difference.

A subroutine is followed once for each chain of calls that leads to it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..asm.registers import NAMES
from ..asm.tree import NOWHERE, Item, Number, Pointer
from ..language import tr
from ..machine.opcodes import Flow
from . import bounds
from .bounds import ANY, Bounds
from .effects import (
    EXPONENT,
    LIFT,
    REGISTERS,
    SEED,
    SLOTS,
    X1,
    X2,
    Fact,
    T,
    Taken,
    Trial,
    X,
)
from .sketch import (
    LastStop,
    LeftAloneError,
    Sketch,
)

Facts = tuple[Fact, ...]
Point = tuple[int, tuple[int, ...]]  # a node's index, and those that the calls will return to
MOST_CALLS = 5
MOST_POINTS = 5_000
WIDEN_AFTER = 3  # trips round a loop
LASTING = sum(1 << slot for slot in (*REGISTERS, SEED))  # from one run to the next


def joined(first: Facts, second: Facts, widen: bool = False) -> Facts:
    result: list[Fact] = []
    for old, new in zip(first, second, strict=True):
        if old == new:
            result.append(old)
        elif isinstance(old, Bounds) and isinstance(new, Bounds):
            result.append(old.joined(new).widened(old) if widen else old.joined(new))
        else:
            result.append(ANY)
    return tuple(result)


@cache
def dependencies(
    step: Taken, lift: Fact, exponent: Fact, is_decimal: bool, kept: tuple[int, ...]
) -> tuple[int, list[int]]:
    """The slots that the step needs in any case, and for each slot those that it then comes from.

    No bounds are assumed: a slot that is not live may be changed, and its bounds with it.
    """
    facts: list[Fact] = [bounds.DECIMAL if is_decimal else ANY] * len(SLOTS)
    facts[LIFT], facts[EXPONENT] = lift, exponent
    start = Trial.starting(tuple(facts), list(kept))
    run = start.after(step)
    needed = run.consulted
    for check, watched in run.checks.items():
        for term in (check, *watched):
            needed |= term.inputs
    sources = [term.inputs for term in run.slots]
    if not step.node.row.refreshes and not isinstance(step.node, Number | Pointer):
        sources[EXPONENT] |= 1 << EXPONENT
    return needed, sources


class Analysis:
    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self.nodes, promise = sketch, sketch.nodes, sketch.promise
        self.index = {label: at for at, node in enumerate(self.nodes) for label in node.labels}
        self.entries = [0, *(self.index[label] for label in promise.entries)]
        # Where control can come from elsewhere than the node before.
        self.joins = {
            *self.entries,
            *(self.index[node.label] for node in self.nodes if node.label),
        }
        self.kept = [NAMES.index(name) for name in sorted(promise.kept)]
        self.kept_registers = [slot for slot in self.kept if slot in REGISTERS]
        self.known = self.find_facts()
        self.facts: dict[int, Facts] = {}  # only for the nodes that can be reached
        self.depth: dict[int, int] = {}
        for (at, calls), facts in self.known.items():
            self.facts[at] = joined(self.facts.get(at, facts), facts)
            self.depth[at] = max(self.depth.get(at, 0), len(calls))
        self.live, self.live_after = [0] * (len(self.nodes) + 1), [0] * len(self.nodes)
        self.find_live()

    def start(self, at: int) -> Trial:
        return Trial.starting(self.facts[at], self.kept_registers)

    def same(
        self, at: int, old: Sequence[Item | Taken], new: Sequence[Item | Taken], live: int
    ) -> bool:
        """Whether the two, run from before this node, differ only in what is not live."""
        start = self.start(at)
        return start.after(*old).agrees(start.after(*new), live)

    def ways(self, point: Point) -> list[tuple[bool, Point | None]]:
        """Whether it jumps, and where it goes; None for the end of a run."""
        at, calls = point
        node, flow = self.nodes[at], self.nodes[at].row.flow
        if isinstance(node, LastStop):
            return [(True, None)]
        if flow is Flow.RETURN:
            if not calls:
                raise LeftAloneError(tr("a RTN with no call goes to an address that must not move"))
            return [(True, (calls[-1], calls[:-1]))]
        if flow is Flow.CALL:
            if len(calls) == MOST_CALLS:
                raise LeftAloneError(tr("calls nest more than five deep, so a return goes astray"))
            return [(True, (self.index[node.label], (*calls, at + 1)))]
        jump = [(True, (self.index[node.label], calls))] if node.label and not node.is_plain else []
        onward = [(False, (at + (2 if flow is Flow.FAIL else 1), calls))]
        return [*jump, *([] if flow is Flow.JUMP else onward)]

    def after_user(self, facts: Facts) -> Facts:
        """At a stop the user may type, store and move the stack."""
        promise, result = self.sketch.promise, list(facts)
        typed = promise.typed
        for fact in facts[X : X1 + 1]:
            typed = typed.joined(fact) if isinstance(fact, Bounds) else ANY
        result[X : X1 + 1] = [typed] * 5
        for register in promise.stored_by_user:
            old = result[REGISTERS[register]]
            result[REGISTERS[register]] = typed.joined(old) if isinstance(old, Bounds) else ANY
        result[X2] = result[LIFT] = result[EXPONENT] = ANY
        return tuple(result)

    def find_facts(self) -> dict[Point, Facts]:
        at_load = self.sketch.promise.at_load
        loaded = [bounds.ZERO] * 5 + [at_load.get(n, bounds.ZERO) for n in range(len(REGISTERS))]
        first = self.after_user((*loaded, ANY, ANY, ANY, ANY))
        known: dict[Point, Facts] = {}
        trips: dict[Point, int] = {}
        waiting: set[Point] = set()

        def reach(point: Point, facts: Facts, goes_back: bool) -> None:
            if point[0] >= len(self.nodes):
                raise LeftAloneError(tr("the program runs off its end, so its length matters"))
            if point in known:
                facts = joined(known[point], facts, goes_back and trips[point] > WIDEN_AFTER)
            if known.get(point) != facts:
                known[point], trips[point] = facts, trips.get(point, 0) + goes_back
                waiting.add(point)

        for entry in self.entries:
            reach((entry, ()), first, False)
        while waiting:
            if len(known) > MOST_POINTS:
                raise LeftAloneError(tr("its calls are too many to follow"))
            point = min(waiting, key=lambda each: (*each[1], each[0]))
            waiting.remove(point)
            node = self.nodes[point[0]]
            for jumps, following in self.ways(point):
                facts = Trial.starting(known[point], []).after(Taken(node, jumps)).facts
                if node.row.flow in (Flow.STOP, Flow.FAIL):
                    facts = self.after_user(facts)
                    for entry in self.entries:
                        reach((entry, ()), self.at_entry(first, facts), True)
                if following:
                    reach(following, facts, following[0] <= point[0] and following[1] == point[1])
        return known

    def at_entry(self, first: Facts, stopped: Facts) -> Facts:
        """A new run takes its stack from the user, and its registers from the last run."""
        return tuple(stopped[slot] if slot in REGISTERS else first[slot] for slot in SLOTS)

    def find_live(self) -> None:
        is_decimal = all(
            fact.is_decimal
            for facts in self.facts.values()
            for fact in facts[X : T + 1]
            if isinstance(fact, Bounds)
        )
        live = dict.fromkeys(self.known, 0)
        points = sorted(live, key=lambda each: (*each[1], each[0]), reverse=True)
        changed = True
        while changed:
            changed = False
            for point in points:
                before = live[point]
                for jumps, following in self.ways(point):
                    after = self.live_beyond(point, following, live)
                    self.live_after[point[0]] |= after
                    live[point] |= self.live_before(point, jumps, after, is_decimal)
                changed = changed or live[point] != before
        for (at, _), slots in live.items():
            self.live[at] |= slots

    def live_beyond(self, point: Point, following: Point | None, live: dict[Point, int]) -> int:
        after = live[following] if following else 0
        if self.nodes[point[0]].row.flow not in (Flow.STOP, Flow.FAIL):
            return after
        deepest = max((slot for slot in range(X, T + 1) if after >> slot & 1), default=X)
        after |= (2 << deepest) - 1  # typing pushes the upper levels down to it
        for entry in self.entries:
            after |= live[entry, ()] & LASTING
        return after | sum(1 << slot for slot in self.kept)

    def live_before(self, point: Point, jumps: bool, after: int, is_decimal: bool) -> int:
        node, facts = self.nodes[point[0]], self.known[point]
        bare = replace(node, text="", place=NOWHERE, target_place=None, labels=())
        kept = tuple(self.kept_registers)
        needed, sources = dependencies(
            Taken(bare, jumps), facts[LIFT], facts[EXPONENT], is_decimal, kept
        )
        for slot, inputs in enumerate(sources):
            if after >> slot & 1:
                needed |= inputs
        return needed
