"""What instructions do to unknown numbers. Two runs agree if they build the same terms."""

from functools import cache, lru_cache, reduce
from typing import NamedTuple
from weakref import WeakValueDictionary

from ..asm.registers import NAMES, STACK
from ..asm.tree import Item, Number, Pointer
from ..machine import opcodes as op
from ..machine.functions import PI
from ..machine.keyboard import perform, press
from ..machine.models import MK61
from ..machine.number import ONE
from ..machine.opcodes import Flow, Operand, Stack
from ..machine.state import State
from . import bounds
from .bounds import ANY, Bounds
from .sketch import Count, KeptRoutine, Picture, PresetJump, Roaming, meaning, number_keys

# The slots of a state: the registers of NAMES, and then what the display's logic remembers.
X, Y, Z, T, X1 = range(5)
REGISTERS = range(len(STACK), len(NAMES))
# LIFT is what the next digit does, and EXPONENT whether CHS would change an exponent's sign.
# SEED is the even generator's, and HIDDEN the device's.
X2, LIFT, EXPONENT, SEED, HIDDEN = range(len(NAMES), len(NAMES) + 5)
SLOTS = range(HIDDEN + 1)
HIDING_Y = (op.ABS, op.SIGN, op.MAX, op.AND, op.OR, op.XOR, op.NOT, op.COPY_Y, op.FROMDM)
FOLDED = (op.TEN_TO, op.SQUARE, op.RECIPROCAL, op.SQRT)  # worked out, if X is known


class Term:
    """A value, by how it was made. There is one object for each, so `is` compares them."""

    __slots__ = ("__weakref__", "bounds", "inputs", "number")

    def __init__(self, size: Bounds, inputs: int = 0, number: int | None = None) -> None:
        self.bounds = size
        self.inputs = inputs  # a bit for each slot that it comes from
        self.number = number


PUSHES, REPLACES, CONTINUES, YES, NO = (Term(ANY) for _ in range(5))  # for LIFT and EXPONENT
Fact = Bounds | Term  # what is known of a slot


_TERMS: WeakValueDictionary[object, Term] = WeakValueDictionary()  # all that are in use
KEPT = 50_000  # terms that stay at hand though nothing uses them


@lru_cache(KEPT)
def unknown(slot: int, size: Bounds) -> Term:
    return _TERMS.setdefault((slot, size), Term(size, 1 << slot))


@cache
def constant(number: int) -> Term:
    return Term(bounds.of_number(number), number=number)


@lru_cache(KEPT)
def made(how: object, size: Bounds, *parts: Term) -> Term:
    inputs = 0
    for part in parts:
        inputs |= part.inputs
    return _TERMS.setdefault((how, size, parts), Term(size, inputs))


@lru_cache(KEPT)
def calculated(code: int, y: Term, x: Term) -> Term:
    if x.number is not None and code in FOLDED:
        m = State(x=x.number)
        perform(m, code)
        if not m.error and m.x:
            return constant(m.x)
    if code == op.SQUARE:
        return calculated(op.MULTIPLY, x, x)
    if code == op.SUBTRACT and x.bounds.survives_refresh:
        return calculated(op.ADD, y, opposite(x))
    commutes = code in (op.ADD, op.MULTIPLY) and x.bounds.is_decimal and y.bounds.is_decimal
    parts = sorted((y, x), key=id) if commutes else (y, x)
    return made(code, bounds.of_result(code, y.bounds, x.bounds), *parts)


def opposite(x: Term) -> Term:
    return made(op.CHS, x.bounds, x)


@cache
def typed_number(keys: tuple[int, ...]) -> int | None:
    m = State()
    for key in keys:
        press(m, key)
    return None if m.error else m.x


class Taken(NamedTuple):
    """A jump, as it goes one way."""

    node: Item
    jumps: bool = True


class World(NamedTuple):
    """What a trial must know of the whole program."""

    watched: tuple[int, ...] = ()  # slots that matter if ЕГГОГ ends the run here
    arrays: tuple[int, ...] = ()  # registers
    stirs: bool = True  # the random key is the device's


class Trial:
    """A state, and the checks made on the way to it: whatever could stop or steer the program."""

    def __init__(self, slots: list[Term], world: World) -> None:
        self.slots, self.world = slots, world
        self.checks: dict[Term, list[Term]] = {}  # with the watched slots, where it may fail
        self.pictures: list[Term] = []
        self.consulted = 0  # LIFT and EXPONENT, if they made a difference
        self.may_fail = False

    @classmethod
    def starting(cls, facts: tuple[Fact, ...], world: World) -> "Trial":
        slots = [
            unknown(at, fact) if isinstance(fact, Bounds) else fact for at, fact in enumerate(facts)
        ]
        return cls(slots, world)

    @property
    def facts(self) -> tuple[Fact, ...]:
        known = (PUSHES, REPLACES, CONTINUES, YES, NO)
        return tuple(term if term in known else term.bounds for term in self.slots)

    def after(self, *steps: Item | Taken) -> "Trial":
        trial = Trial(self.slots.copy(), self.world)
        trial.checks, trial.pictures = self.checks.copy(), self.pictures.copy()
        for step in steps:
            trial.do(*(step if isinstance(step, Taken) else (step, True)))
        return trial

    def agrees(self, other: "Trial", live: int) -> bool:
        for slot, term in enumerate(self.slots):
            if term is not other.slots[slot] and live >> slot & 1:
                return False
        if self.world.watched and list(self.checks) != list(other.checks):
            return False  # which of two errors comes first decides what is left behind
        return self.checks == other.checks and self.pictures == other.pictures

    def check(self, term: Term) -> None:
        """It may end the run with ЕГГОГ."""
        self.may_fail = True
        self.checks.setdefault(term, [self.slots[slot] for slot in self.world.watched])

    def consult(self, term: Term) -> None:
        """It decides where the program goes."""
        self.checks.setdefault(term, [])

    def push(self, term: Term) -> None:
        self.slots[X : T + 1] = term, *self.slots[X:T]

    def refresh(self) -> None:
        s = self.slots
        s[X2], s[EXPONENT] = made("shown", ANY, s[X]), NO
        if not s[X].bounds.survives_refresh:
            s[X] = made("refreshed", s[X].bounds.refreshed(), s[X])
            self.check(s[X])

    def do(self, node: Item, jumps: bool) -> None:
        s, row = self.slots, node.row
        if isinstance(node, KeptRoutine):
            self.call_unknown(node)
        if isinstance(node, Picture):
            self.pictures.append(s[X])
        if isinstance(node, Number | Pointer):
            self.type_number(node)
            return
        if row.stack is Stack.ENTRY:
            self.edit(node.op)
            return
        s[X2], s[LIFT] = (
            made((node.op, jumps), ANY, s[X2], s[X]),
            PUSHES,
        )  # it leaves a digit behind
        if row.flow is not Flow.NEXT:
            self.steer(node, jumps)
        elif row.stack in (Stack.PUSH, Stack.STORE):
            self.move(node)
        elif row.stack is not Stack.NONE:
            self.calculate(node.op, row.stack)
        if row.refreshes and not (jumps and row.flow in (Flow.TEST, Flow.LOOP)):
            self.refresh()

    def type_number(self, node: Item) -> None:
        s = self.slots
        number = typed_number(number_keys(node)) if isinstance(node, Number) else None
        self.consulted |= 1 << LIFT
        if s[LIFT] not in (PUSHES, REPLACES) or (isinstance(node, Number) and number is None):
            self.blur(meaning(node), (X, Y, Z, T))  # it may go on with another number
            return
        term = (
            made(node.label, Bounds(1, 99, is_whole=True)) if number is None else constant(number)
        )
        if s[LIFT] is PUSHES:
            self.push(term)
        has_exponent = op.EE in number_keys(node)
        s[X], s[X2], s[EXPONENT] = term, made(meaning(node), ANY), YES if has_exponent else NO
        s[LIFT] = (
            REPLACES if number_keys(node)[-1:] == (op.CHS,) and not has_exponent else CONTINUES
        )

    def edit(self, code: int) -> None:
        s = self.slots
        self.consulted |= 1 << LIFT | (1 << EXPONENT if code == op.CHS else 0)
        if code == op.CX:
            s[X] = constant(0)
        elif code == op.CHS and s[EXPONENT] is NO:
            is_simple = s[X].bounds.survives_refresh
            s[X] = (
                opposite(s[X])
                if is_simple
                else made("flipped", s[X].bounds._replace(is_tidy=False), s[X])
            )
        else:
            self.blur(code, (X,))
            return
        s[LIFT] = REPLACES if s[LIFT] is CONTINUES else s[LIFT]
        if s[LIFT] not in (PUSHES, REPLACES):
            s[LIFT] = made("ended", ANY, s[LIFT])
        self.refresh()

    def blur(self, how: object, changed: tuple[int, ...]) -> None:
        """Entry that works on X2. All that we know is what its result depends on."""
        s = self.slots
        self.consulted |= 1 << LIFT | 1 << EXPONENT
        cause = made(how, ANY, s[X], s[X2], s[LIFT], s[EXPONENT])
        self.check(cause)
        before = s.copy()
        for slot in (X2, LIFT, EXPONENT):
            s[slot] = made(slot, ANY, cause)
        s[X] = made(X, ANY if how in (op.EE, op.POINT, op.CHS) else bounds.TYPED, cause)
        for slot in changed[1:]:
            either = before[slot - 1].bounds.joined(before[slot].bounds)
            s[slot] = made(slot, either, cause, before[slot - 1], before[slot])

    def move(self, node: Item) -> None:
        s, row = self.slots, node.row
        if node.register is None:
            self.push(s[X] if node.op == op.ENTER else s[X1])
            s[LIFT] = REPLACES if node.op == op.ENTER else PUSHES
        elif row.operand is Operand.POINTER:
            self.go_through(node, REGISTERS[node.register])
        elif row.stack is Stack.STORE:
            s[REGISTERS[node.register]] = s[X]
        else:
            number = typed_number(number_keys(node)) if number_keys(node) else None
            self.push(s[REGISTERS[node.register]] if number is None else constant(number))

    def go_through(self, node: Item, pointer: int) -> None:
        s = self.slots
        if isinstance(node, Count):  # what it recalls is never used
            change = op.ADD if MK61.count(node.register or 0) > 0 else op.SUBTRACT
            s[pointer] = calculated(change, s[pointer], constant(ONE))
            self.push(made("rubbish", bounds.ZERO))
            return
        reach = (
            REGISTERS if isinstance(node, Roaming) else [REGISTERS[n] for n in self.world.arrays]
        )
        at = s[pointer] = made("stepped", s[pointer].bounds.stepped(), s[pointer])
        if node.row.stack is Stack.PUSH:
            size = reduce(Bounds.joined, (s[slot].bounds for slot in reach))
            self.push(made("recalled", size, at, *(s[slot] for slot in reach)))
            return
        for slot in reach:
            s[slot] = made(("stored", slot), s[slot].bounds.joined(s[X].bounds), at, s[slot], s[X])

    def call_unknown(self, routine: KeptRoutine) -> None:
        s = self.slots
        given = [*range(X, X1 + 1), *(REGISTERS[each] for each in routine.touches), SEED, HIDDEN]
        cause = made(routine.text, ANY, s[LIFT], *(s[slot] for slot in given))
        self.check(cause)
        for slot in given:
            s[slot] = made(slot, s[slot].bounds.joined(bounds.DECIMAL), cause)

    def calculate(self, code: int, effect: Stack) -> None:
        s = self.slots
        x = s[X1] = s[X]
        if effect is Stack.SWAP:
            s[X], s[Y] = s[Y], x
        elif effect is Stack.ROLL:
            s[X : T + 1] = *s[Y : T + 1], x
        elif effect is Stack.CONSTANT:
            self.push(constant(PI))
        elif code == op.RANDOM:
            s[SEED] = made("next", ANY, s[SEED])
            stirred = (x, s[Y], s[HIDDEN]) if self.world.stirs else ()
            size = bounds.of_result(code, bounds.ZERO, bounds.ZERO)
            s[X] = s[HIDDEN] = made(code, size, s[SEED], *stirred)
        else:
            if code in (op.INT, op.FRAC):
                s[HIDDEN] = made(("hidden", code), ANY, x)
            elif code in HIDING_Y:
                s[HIDDEN] = made(("hidden", code), ANY, x, s[Y], s[HIDDEN])
            s[X] = calculated(code, x if effect is Stack.UNARY else s[Y], x)
            if s[X].number is None and (bounds.may_fail(code, x.bounds) or s[X].bounds == ANY):
                self.check(s[X])
            if code == op.FRAC and not x.bounds.is_decimal:  # a leading F spills into T
                s[T] = made("spilt", ANY, s[T], x)
            if effect is Stack.BINARY:
                s[Y], s[Z] = s[Z], s[T]

    def steer(self, node: Item, jumps: bool) -> None:
        s, flow = self.slots, node.row.flow
        if flow in (Flow.TEST, Flow.STOP, Flow.FAIL):
            self.consult(made(flow, ANY, s[X] if flow is not Flow.FAIL else NO))
        if flow is Flow.FAIL:
            s[X1] = s[X]
        # A counter, or a pointer that the program sets.
        if node.register is not None and not isinstance(node, PresetJump):
            slot = REGISTERS[node.register]
            self.consult(made("steers", ANY, s[slot]))
            if jumps:
                s[slot] = made("stepped", s[slot].bounds.stepped(), s[slot])
