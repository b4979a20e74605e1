"""A program as typed statements. The parser makes them, and so do readers, writers and squeeze."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ..errors import Place
from ..machine.keyboard import NONE
from ..machine.models import ADDRESS
from ..machine.opcodes import NOP, TABLE, TAKES_REGISTER, Flow, Instruction, register_digit

NOWHERE = Place("", 0)


class Span(NamedTuple):
    """A piece of a line."""

    text: str
    line: Place = NOWHERE
    column: int = 1

    @property
    def place(self) -> Place:
        return Place(self.line.file, self.line.line, self.column, self.line.source)

    @property
    def name(self) -> str:
        """Letter case does not tell names apart."""
        return self.text.casefold()

    def part(self, start: int, end: int | None = None) -> "Span":
        return Span(self.text[start:end], self.line, self.column + start)


# Code.


@dataclass(frozen=True)
class Item:
    kind: ClassVar[str] = "instruction"
    code: tuple[int, ...]  # the opcode, a number's keystrokes, or bytes
    text: str  # as it was written, without the target
    place: Place = NOWHERE
    target: str | int | None = None  # a label or an address
    target_place: Place | None = None
    labels: tuple[str, ...] = ()
    is_moved: bool = False  # away from its line

    @property
    def size(self) -> int:
        return len(self.code)

    @property
    def op(self) -> int:
        """NONE unless it is an instruction."""
        return NONE

    @property
    def row(self) -> Instruction:
        return TABLE[NOP if self.op == NONE else self.op]

    @property
    def register(self) -> int | None:
        if self.row.flow is Flow.LOOP:
            return self.row.argument
        return register_digit(self.op) if TAKES_REGISTER[self.row.code] else None

    @property
    def label(self) -> str:
        """The one that it goes to, or whose address it types."""
        return self.target if isinstance(self.target, str) else ""

    @property
    def is_plain(self) -> bool:
        """It always goes on to the next item."""
        return self.row.flow is Flow.NEXT

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Operation(Item):
    """An instruction of one byte."""

    operand: Span | None = None  # its register, until the assembler adds that to the opcode

    @property
    def op(self) -> int:
        return self.code[0]


class Jump(Operation):
    """With its address byte, unless that is an item of its own."""

    @property
    def size(self) -> int:
        return 1 if self.target is None else 2

    def __str__(self) -> str:
        target = f"{self.target:02X}" if isinstance(self.target, int) else self.target
        return f"{self.text} {target}" if target else self.text


class Address(Item):
    """The second byte of a jump, on a line of its own or with a label of its own."""

    size = 1


class Number(Item):
    kind = "number"


class Name(Item):
    """The assembler makes it a Number or a Pointer, or finds it unknown."""


class Pointer(Item):
    """A label, typed as a number."""

    kind = "pointer"
    size = 2


class Byte(Item):
    """An empty one holds the labels after the last step."""

    kind = "bytes"


class Keys(Item):
    """Keys that are no whole instruction, such as F alone."""


# Directives.


class Arithmetic(NamedTuple):
    left: "Expression"
    operator: Span
    right: "Expression"


Expression = Span | Arithmetic


def first_word(expression: Expression) -> Span:
    return first_word(expression.left) if isinstance(expression, Arithmetic) else expression


class RegisterLine(NamedTuple):
    name: Span
    register: Span


class ConstantLine(NamedTuple):
    name: Span
    value: Expression


class Assignment(NamedTuple):
    register: Span
    value: Expression


class AtLine(NamedTuple):
    address: Span


class IncludeLine(NamedTuple):
    file: Span


class ModelLine(NamedTuple):
    name: Span


class GameLine(NamedTuple):
    name: Span
    seed_label: Span | None


class SpeedLine(NamedTuple):
    speed: Span


class ArrayLine(NamedTuple):
    name: Span
    first: Span
    last: Span


class KeepLine(NamedTuple):
    label: Span


class TestLine(NamedTuple):
    title: Span


class RangeLine(NamedTuple):
    name: Span
    low: Span
    high: Span


class ListLine(NamedTuple):
    name: Span
    numbers: tuple[Span, ...]


class PressLine(NamedTuple):
    keys: Span


class SettingLine(NamedTuple):
    directive: Span
    value: Span


class ExpectLine(NamedTuple):
    subject: Span
    relation: Span | None
    value: Expression | None
    tolerance: Span | None


class ForeignLine(NamedTuple):
    directive: Span
    arguments: tuple[Span, ...]


Declaration = RegisterLine | ConstantLine | Assignment | ModelLine | GameLine | SpeedLine
PartOfTest = TestLine | RangeLine | ListLine | PressLine | SettingLine | ExpectLine
Directive = Declaration | PartOfTest | ArrayLine | KeepLine | AtLine | IncludeLine | ForeignLine


class Statement(NamedTuple):
    """One line."""

    place: Place  # of its first word
    labels: tuple[Span, ...] = ()  # without their colons
    items: tuple[Item, ...] = ()
    directive: Directive | None = None
    remark: Span | None = None  # with the sign that starts it

    def allows(self, trap: str) -> bool:
        """`; allow x2` says that this trap is meant."""
        return bool(self.remark and re.search(rf"\ballow\b.{{0,80}}\b{trap}\b", self.remark.text))


# Breakpoints.


class Spot(NamedTuple):
    name: Span
    offset: Span | None = None
    line: int | None = None  # if the name could mean a line


class Condition(NamedTuple):
    register: Span
    relation: Span
    limit: Span


class BreakLine(NamedTuple):
    spot: Spot | None
    condition: Condition | None


# From items to bytes.


class Image(NamedTuple):
    code: bytes
    places: list[Place]  # one for each byte
    labels: dict[str, int]


def placed(items: Iterable[Item]) -> Iterator[tuple[int, Item]]:
    """Each item with its step."""
    step = 0
    for item in items:
        yield step, item
        step += item.size


def address_at(step: int) -> int:
    return ADDRESS[min(step, len(ADDRESS) - 1)]


def lay_out(items: list[Item]) -> Image:
    labels: dict[str, int] = {}
    for step, item in placed(items):
        for label in item.labels:
            labels.setdefault(label, step)
    code, places = bytearray(), []
    for item in items:
        target = item.target
        own = divmod(labels[str(target)] % 100, 10) if isinstance(item, Pointer) else item.code
        code += bytes(own)
        places += [item.place] * len(own)
        if isinstance(item, Jump | Address) and target is not None:
            code.append(address_at(labels[target]) if isinstance(target, str) else target)
            places.append(item.target_place or item.place)
    return Image(bytes(code), places, labels)
