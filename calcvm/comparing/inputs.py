"""The inputs of a comparison: their keys, which cases to run, and simpler ones to try."""

import itertools
import math
import random
import zlib
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..asm.keys import parse_keys
from ..asm.numbers import EIGHT_DIGITS, Interval, Values, typed_text, whole_if_can
from ..asm.program import Program
from ..asm.spelling import number_opcodes
from ..asm.template import Template
from ..errors import CalcError, quoted, write_it_like
from ..language import tr

Figure = int | Decimal
Case = tuple[Figure, ...]
_DIGIT_KEYS = bytes.maketrans(b"0123456789", bytes(range(10)))


class Inputs:
    """A template of keys, and the values of each {name} in it."""

    def __init__(self, template: str, values: dict[str, Values]) -> None:
        self.template, self.values = Template(template), values
        for name, each in values.items():
            if name not in self.template.fields(values):
                raise CalcError(tr("the keys do not use {{{name}}}", name=name))
            if not each:
                raise CalcError(tr("the range of {name} is empty", name=name))
        for name in self.template.fields():
            if name not in values:
                hint = write_it_like(f"--for {name}=1..99")
                raise CalcError(tr("{word} has no values", word=quoted(name)), hint)

    @property
    def size(self) -> int:
        return math.prod(map(size_of_range, self.values.values()))

    @property
    def has_interval(self) -> bool:
        return any(isinstance(each, Interval) for each in self.values.values())

    def named(self, case: Case) -> dict[str, Figure]:
        return dict(zip(self.values, case, strict=True))

    def keys(self, case: Case) -> str:
        return self.template.filled(self.named(case))

    def typist(self, program: Program) -> "Typist":
        parse_keys(self.keys(self.case_at(0)), program)  # so that a bad key is reported now
        if not self.template.is_simple(self.values):
            return Typist(self, program.bare(), None)
        names, plan = list(self.values), self.template.plan(self.values, program)
        parts = [part if isinstance(part, bytes) else names.index(part) for part in plan]
        return Typist(self, program.bare(), parts)

    def cases(self, most: int, seed: int) -> Iterator[Case]:
        """All of them if there are at most `most`; or else that many, the awkward ones first."""
        if self.size <= most:
            return self.every_case()
        return itertools.islice(self.sample(most, random.Random(seed)), most)

    def every_case(self) -> Iterator[Case]:
        """Not itertools.product, which would hold all of a long range in memory."""
        return map(self.case_at, range(self.size))

    def case_at(self, index: int) -> Case:
        case = []
        for each in reversed(self.values.values()):
            index, place = divmod(index, size_of_range(each))
            case.append(each.at(place) if isinstance(each, Interval) else each[place])
        return tuple(reversed(case))

    def sample(self, most: int, chance: random.Random) -> Iterator[Case]:
        choices = [awkward(each) for each in self.values.values()]
        corners = itertools.product(*(each[:2] for each in choices))
        first = dict.fromkeys(itertools.islice(corners, 1024))
        if math.prod(map(len, choices)) <= max(most // 2, 64):
            first |= dict.fromkeys(itertools.product(*choices))
        else:
            picks = range(min(most // 4, 10_000))
            first |= dict.fromkeys(tuple(map(chance.choice, choices)) for _ in picks)
        yield from first
        if self.has_interval and self.size > 100 * most:  # so that a draw is rarely an old one
            sieve = Sieve()
            for _ in range(20 * most):
                if (case := self.drawn(chance)) not in first and sieve.is_new(case):
                    yield case
            return
        for index in shuffled(self.size, chance):
            if (case := self.case_at(index)) not in first:
                yield case

    def drawn(self, chance: random.Random) -> Case:
        return tuple(draw(each, chance) for each in self.values.values())

    def simpler(self, case: Case) -> Iterator[Case]:
        """Cases that differ in one number, the simplest first."""
        for at, each in enumerate(self.values.values()):
            for number in simpler_numbers(case[at], each):
                yield (*case[:at], number, *case[at + 1 :])


def inputs_for(
    keys: str, then: str | None, values: dict[str, Values]
) -> tuple[Inputs, Inputs | None]:
    """The opening's and a move's. An input belongs to the template that names it."""
    if then is None:
        return Inputs(keys, values), None
    in_move, in_opening = Template(then).fields(values), Template(keys).fields(values)
    opening = {
        name: each for name, each in values.items() if name in in_opening or name not in in_move
    }
    move = {name: values[name] for name in in_move if name in values}  # as the move has them
    return Inputs(keys, opening), Inputs(then, move)


class Typist(NamedTuple):
    """Makes the keys of a case for one program."""

    inputs: Inputs
    program: Program
    plan: list[bytes | int] | None  # keys, and between them which number of the case goes there

    def keys(self, case: Case) -> bytes:
        if self.plan is None:
            return bytes(parse_keys(self.inputs.keys(case), self.program))
        return b"".join(
            [part if isinstance(part, bytes) else keystrokes(case[part]) for part in self.plan]
        )


class Sieve:
    """Tells what is new, in a memory of fixed size. Rarely it takes a new thing for an old one."""

    def __init__(self) -> None:
        self.bits = bytearray(1 << 22)

    def is_new(self, thing: object) -> bool:
        at, bit = divmod(zlib.crc32(repr(thing).encode()) % (8 * len(self.bits)), 8)
        was_set, self.bits[at] = self.bits[at] >> bit & 1, self.bits[at] | 1 << bit
        return not was_set


def is_among(number: Figure, values: Values) -> bool:
    if isinstance(values, Interval):
        return values.low <= number <= values.high
    return (isinstance(number, int) or not isinstance(values, range)) and number in values


def size_of_range(values: Values) -> int:
    return values.size if isinstance(values, Interval) else len(values)


def keystrokes(number: Figure) -> bytes:
    text = typed_text(number)
    if text.isdigit():  # most are, and this is many times as quick
        return text.encode().translate(_DIGIT_KEYS)
    return bytes(number_opcodes(text) or [])


def shuffled(size: int, chance: random.Random) -> Iterator[int]:
    """Each index once, with nothing to remember. A stride near the golden ratio spreads them."""
    stride = size * chance.randrange(600_000, 640_000) // 1_000_000 + chance.randrange(1000)
    while math.gcd(stride, size) != 1:
        stride += 1
    start = chance.randrange(size)
    return ((start + count * stride) % size for count in range(size))


def awkward(values: Values) -> list[Figure]:
    """The ends first; then their neighbours, zero, and where the count of digits changes."""
    candidates: list[Figure]
    if isinstance(values, Interval):
        low, high = values
        small = [Decimal(text) for text in ("0", "1", "0.5", "0.99999999", "1.0000001", "1e-99")]
        sizes = small + [Decimal(10) ** power for power in (-50, -8, -7, -4, -1, 1, 2, 7, 8, 50)]
        near = [EIGHT_DIGITS.next_plus(low), EIGHT_DIGITS.next_minus(high)]
        numbers = [low, high, *near, *(sign * size for size in sizes for sign in (1, -1))]
        typable = (each for each in numbers if not each or abs(each.adjusted()) <= 99)
        candidates = [whole_if_can(each) for each in typable if low <= each <= high]
    else:
        tens = [10**power + change for power in range(9) for change in (-1, 0, 1)]
        edges = [*values[:1], *values[-1:], *values[1:2], *values[-2:-1]]
        candidates = edges + [n for ten in tens for n in (ten, -ten) if n in values]
    return list(dict.fromkeys(candidates))


def draw(values: Values, chance: random.Random) -> Figure:
    """From an interval, half are even and half are even in their exponent."""
    if not isinstance(values, Interval):
        return chance.choice(values)
    low, high = values
    number = low + (high - low) * Decimal(chance.random())
    if chance.random() < 0.5:
        nearest = 0 if low <= 0 <= high else min(abs(low), abs(high))
        decades = number.adjusted() - (Decimal(nearest).adjusted() if nearest else -9)
        scaled = number.scaleb(-chance.randint(0, max(decades, 0)))
        number = scaled if low <= scaled <= high else number
    return whole_if_can(EIGHT_DIGITS.plus(number).normalize()) if number.adjusted() >= -99 else low


def complexity(number: Figure) -> tuple[int, Figure, bool]:
    """Whole numbers come first, by size; then others, by their length."""
    return (
        0 if isinstance(number, int) else len(typed_text(number)),
        max(number, -number),
        number < 0,
    )


def simpler_numbers(number: Figure, values: Values) -> list[Figure]:
    candidates: Sequence[Figure]
    if isinstance(values, Interval):
        exact = Decimal(number)
        shorter = [Decimal(f"{exact:.{digits}e}") for digits in range(7)]
        halves = [Decimal(int(exact) // 2**power) for power in range(30)]
        within = (each for each in shorter + halves if values.low <= each <= values.high)
        candidates = [*awkward(values), *map(whole_if_can, within)]
    elif isinstance(values, range):
        simplest = min(max(0, min(values[0], values[-1])), max(values[0], values[-1]))
        distance = int(number) - simplest
        closer = [int(number) - int(distance / 2**power) for power in range(30)]
        nearby = range(simplest - 100, simplest + 100)
        candidates = [each for each in (*nearby, *closer) if each in values]
    else:
        candidates = sorted(values, key=complexity)[:200]
    return sorted({n for n in candidates if complexity(n) < complexity(number)}, key=complexity)
