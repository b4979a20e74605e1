"""What is known before each node, and which slots are live there: may yet make a difference.

A subroutine is followed once for each chain of calls that leads to it.
"""

from collections.abc import Iterable, Sequence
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
    HIDDEN,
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
    World,
    X,
)
from .sketch import LastStop, LeftAloneError, Sketch

Facts = tuple[Fact, ...]
Point = tuple[int, tuple[int, ...]]  # a node's index, and those that the calls will return to
MOST_CALLS = 5
MOST_POINTS = 5_000
WIDEN_AFTER = 3  # trips round a loop
LASTING = (*REGISTERS, SEED, HIDDEN)  # from one run to the next, as the stack is too


def mask_of(slots: Iterable[int]) -> int:
    return sum(1 << slot for slot in set(slots))


def with_upper_levels(live: int) -> int:
    """Typing pushes the upper levels of the stack down to the deepest that is live."""
    deepest = max((slot for slot in range(X, T + 1) if live >> slot & 1), default=X)
    return live | mask_of(range(X, deepest + 1))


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
    step: Taken, lift: Fact, exponent: Fact, is_decimal: bool, world: World
) -> tuple[int, list[int]]:
    """The slots that the step needs in any case, and for each slot those that it then comes from.

    No bounds are assumed: a slot that is not live may be changed, and its bounds with it.
    """
    facts: list[Fact] = [bounds.DECIMAL if is_decimal else ANY] * len(SLOTS)
    facts[LIFT], facts[EXPONENT] = lift, exponent
    start = Trial.starting(tuple(facts), world)
    run = start.after(step)
    needed = run.consulted
    for check, watched in run.checks.items():
        for term in (check, *watched):
            needed |= term.inputs
    for term in run.pictures:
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
        self.inherited: list[int] = []  # slots that a run reads from the run before
        self.world = World((), tuple(sorted(promise.arrays)), "random" not in promise.allowed)
        self.known = self.find_facts()
        self.facts: dict[int, Facts] = {}  # only for the nodes that can be reached
        self.depth: dict[int, int] = {}
        for (at, calls), facts in self.known.items():
            self.facts[at] = joined(self.facts.get(at, facts), facts)
            self.depth[at] = max(self.depth.get(at, 0), len(calls))
        self.live, self.live_after = [0] * (len(self.nodes) + 1), [0] * len(self.nodes)
        self.find_live()

    def start(self, at: int) -> Trial:
        return Trial.starting(self.facts[at], self.world)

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

    def after_user(self, facts: Facts, is_refreshed: bool = True) -> Facts:
        """At a stop the user may type, store and move the stack."""
        promise, result = self.sketch.promise, list(facts)
        typed = promise.typed
        for fact in facts[X : X1 + 1]:
            left = fact if isinstance(fact, Bounds) else ANY
            if promise.typed != bounds.TYPED:  # the inputs say how large numbers are at a stop
                left = promise.typed._replace(is_tidy=left.is_tidy, is_decimal=left.is_decimal)
            typed = typed.joined(left)
        result[X : X1 + 1] = [typed] * 5
        if is_refreshed:
            result[X] = typed._replace(
                is_tidy=True, low=max(typed.low, bounds.LEAST), high=min(typed.high, bounds.MOST)
            )
        for register in promise.stored_by_user:
            old = result[REGISTERS[register]]
            result[REGISTERS[register]] = (
                promise.typed.joined(old) if isinstance(old, Bounds) else ANY
            )
        result[X2] = result[LIFT] = result[EXPONENT] = ANY
        return tuple(result)

    def find_facts(self) -> dict[Point, Facts]:
        at_load = self.sketch.promise.at_load
        loaded = [bounds.ZERO] * 5 + [at_load.get(n, bounds.ZERO) for n in range(len(REGISTERS))]
        first = self.after_user((*loaded, ANY, ANY, ANY, ANY, ANY))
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
                trial = Trial.starting(known[point], self.world).after(Taken(node, jumps))
                stops = node.row.flow in (Flow.STOP, Flow.FAIL)
                facts = self.after_user(trial.facts) if stops else trial.facts
                if stops or (trial.may_fail and "errors" not in self.sketch.promise.allowed):
                    left = facts if stops else self.after_user(known[point], False)
                    for entry in self.entries:
                        reach((entry, ()), self.at_entry(first, left), True)
                if following:
                    reach(following, facts, following[0] <= point[0] and following[1] == point[1])
        return known

    def at_entry(self, first: Facts, stopped: Facts) -> Facts:
        """A new run takes its registers from the last run, and may take its stack too."""
        lasting = REGISTERS if "stack" in self.sketch.promise.allowed else range(REGISTERS.stop)
        return tuple(stopped[slot] if slot in lasting else first[slot] for slot in SLOTS)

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
            changed = self.inherit(live)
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
        return with_upper_levels(after) | mask_of(self.inherited + self.kept)

    def inherit(self, live: dict[Point, int]) -> bool:
        """What the next run reads must be right at every stop, and wherever ЕГГОГ may show."""
        allowed, at_start = self.sketch.promise.allowed, 0
        for entry in self.entries:
            at_start |= live[entry, ()]
        lasting = LASTING if "stack" in allowed else (*range(X, X1 + 1), *LASTING)
        inherited = [slot for slot in lasting if with_upper_levels(at_start) >> slot & 1]
        watched = [slot for slot in self.kept if slot in REGISTERS]
        watched += [] if "errors" in allowed else [slot for slot in inherited if slot != X]
        world = self.world._replace(watched=tuple(sorted(set(watched))))
        is_new = (inherited, world) != (self.inherited, self.world)
        self.inherited, self.world = inherited, world
        return is_new

    def live_before(self, point: Point, jumps: bool, after: int, is_decimal: bool) -> int:
        node, facts = self.nodes[point[0]], self.known[point]
        bare = replace(node, text="", place=NOWHERE, target_place=None, labels=())
        needed, sources = dependencies(
            Taken(bare, jumps), facts[LIFT], facts[EXPONENT], is_decimal, self.world
        )
        for slot, inputs in enumerate(sources):
            if after >> slot & 1:
                needed |= inputs
        return needed
