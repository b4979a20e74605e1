"""The syntax tree of a program, and the layout of its items as bytes.

A source is a list of statements, one for each line. A statement holds either items of code or one
directive. The parser makes this tree, and so do the readers and writers of listings, and squeeze.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import Place
from ..machine.keyboard import NO_OPCODE
from ..machine.models import ADDRESS_AT
from ..machine.opcodes import NOP, TABLE, TAKES_REGISTER, Flow, Instruction, register_digit

NOWHERE = Place("", 0)  # the place of what comes from no file
POINTER_STEPS = 100  # a label is typed as two digits, so an indirect jump reaches steps 0-99


class Span(NamedTuple):
    """A piece of a line of text that knows where it came from."""

    text: str
    line: Place = NOWHERE  # of the whole line
    column: int = 1  # of the first character, counted from 1

    @property
    def place(self) -> Place:
        """The place of the span's first character, for a message."""
        return Place(self.line.file, self.line.line, self.column, self.line.source)

    @property
    def name(self) -> str:
        """The text, case-folded, because letter case does not tell names apart."""
        return self.text.casefold()

    def part(self, start: int, end: int | None = None) -> "Span":
        """Return the span of `text[start:end]`, with its column moved to match."""
        return Span(self.text[start:end], self.line, self.column + start)

    def without_last_character(self) -> "Span":
        """Return the span without its last character, such as a label's colon."""
        return self.part(0, -1)


# Code.


@dataclass(frozen=True)
class Item:
    """One piece of code: an instruction, a number, an address, or raw bytes."""

    code: tuple[int, ...]  # the opcode, a number's keystrokes, or bytes
    text: str  # as it was written, without the target
    place: Place = NOWHERE
    target: str | int | None = None  # the label or the address byte that it refers to
    target_place: Place | None = None
    labels: tuple[str, ...] = ()  # those defined at this item
    is_moved: bool = False  # squeeze has put it elsewhere than on the source line of `place`

    @property
    def size(self) -> int:
        """The number of steps that the item takes in memory."""
        return len(self.code)

    @property
    def op(self) -> int:
        """NO_OPCODE, for an item that is no instruction. Operation overrides this."""
        return NO_OPCODE

    @property
    def instruction(self) -> Instruction:
        """The item's entry in the opcode table, or NOP's entry if it is no instruction."""
        return TABLE[NOP if self.op == NO_OPCODE else self.op]

    @property
    def register(self) -> int | None:
        """The index of the register that the instruction names or counts down, or None."""
        if self.instruction.flow is Flow.LOOP:
            return self.instruction.argument  # L0-L3 count down R0-R3
        if TAKES_REGISTER[self.instruction.code]:
            return register_digit(self.op)
        return None

    @property
    def label(self) -> str:
        """The label that the item jumps to or types as a number, or "" if there is none."""
        return self.target if isinstance(self.target, str) else ""

    @property
    def always_falls_through(self) -> bool:
        """Whether execution always goes straight on to the next item."""
        return self.instruction.flow is Flow.NEXT

    def __str__(self) -> str:
        """Return the item as it was written."""
        return self.text


@dataclass(frozen=True)
class Operation(Item):
    """An instruction with an opcode of one byte."""

    operand: Span | None = None  # its register as written, which the assembler adds to the opcode

    @property
    def op(self) -> int:
        """The instruction's opcode."""
        return self.code[0]


class Jump(Operation):
    """An instruction that takes an address. If `target` is None, the address is a separate item."""

    @property
    def size(self) -> int:
        """Two steps if the jump holds its own address, and otherwise one."""
        return 1 if self.target is None else 2

    def __str__(self) -> str:
        """Return the jump as it was written, followed by any label or hexadecimal address."""
        if isinstance(self.target, int):
            return f"{self.text} {self.target:02X}"
        return f"{self.text} {self.target}" if self.target else self.text


class Address(Item):
    """The second byte of a jump. The assembler merges it into the jump, unless it has a label."""

    size = 1


class Number(Item):
    """A number, as the keystrokes that type it."""


class Name(Item):
    """A word still to be resolved. The assembler makes it a Number or a LabelAsNumber."""


class LabelAsNumber(Item):
    """A label's step, typed as a number of two digits for an indirect jump."""

    size = 2


class Byte(Item):
    """A raw byte. One with no code holds the labels that come after the last step."""


class Keys(Item):
    """Keys that are no whole instruction, such as F alone. Only a line of keys has them."""


# Directives.


class Arithmetic(NamedTuple):
    """One of + - * / with its two operands."""

    left: "Expression"
    operator: Span
    right: "Expression"


# A lone Span is a number, a name or a quoted string.
Expression = Span | Arithmetic


def first_word(expression: Expression) -> Span:
    """Return the leftmost number or name of an expression."""
    return first_word(expression.left) if isinstance(expression, Arithmetic) else expression


class RegisterLine(NamedTuple):
    """`.reg total = 7`"""

    name: Span
    register: Span


class ConstantLine(NamedTuple):
    """`.const pegs = 5`"""

    name: Span
    value: Expression


class Assignment(NamedTuple):
    """`.set R7 = 2.5`, or the argument of the prompt's `set`."""

    register: Span
    value: Expression


class AtLine(NamedTuple):
    """`.at 10`, which asserts the address of the next step."""

    address: Span


class IncludeLine(NamedTuple):
    """`.include "shared.inc"`. The file's name still has its quotes."""

    file: Span


class ModelLine(NamedTuple):
    """`.model b3-34`"""

    name: Span


class GameLine(NamedTuple):
    """`.game logika random`, where the program draws its own secret at the label `random`."""

    name: Span
    seed_label: Span | None


class SpeedLine(NamedTuple):
    """`.speed real`"""

    speed: Span


class ArrayLine(NamedTuple):
    """`.array counts = 9..E`, which names a run of registers."""

    name: Span
    first: Span
    last: Span


class KeepLine(NamedTuple):
    """`.keep fn`, which has squeeze leave that subroutine for a user to replace."""

    label: Span


class TestLine(NamedTuple):
    """`.test "what it shows"`. The title still has its quotes."""

    title: Span


class RangeLine(NamedTuple):
    """`.for n = 1..20`, or the same after --for."""

    name: Span
    low: Span
    high: Span


class ListLine(NamedTuple):
    """`.for n = 2, 3, 5.5`, or the same after --for."""

    name: Span
    numbers: tuple[Span, ...]


class PressLine(NamedTuple):
    """`.press 12 RTN RS`. The keys are not parsed yet."""

    keys: Span


class SettingLine(NamedTuple):
    """`.angle deg`, `.seed 1984` or `.limit 500000`."""

    directive: Span
    value: Span


class ExpectLine(NamedTuple):
    """`.expect X = 1.41 within 0.01`. In `.expect error` there is only a subject."""

    subject: Span
    relation: Span | None
    value: Expression | None
    tolerance: Span | None


class ForeignLine(NamedTuple):
    """A directive that this language does not have: another assembler's, or a misprint."""

    directive: Span
    arguments: tuple[Span, ...]


Declaration = RegisterLine | ConstantLine | Assignment | ModelLine | GameLine | SpeedLine
PartOfTest = TestLine | RangeLine | ListLine | PressLine | SettingLine | ExpectLine
Directive = Declaration | PartOfTest | ArrayLine | KeepLine | AtLine | IncludeLine | ForeignLine


class Statement(NamedTuple):
    """One line of source."""

    place: Place  # of its first word
    labels: tuple[Span, ...] = ()  # without their colons
    items: tuple[Item, ...] = ()
    directive: Directive | None = None
    remark: Span | None = None  # with the sign that starts it

    @property
    def allow_remark(self) -> str:
        """The line's remark from the word `allow` on, or "" if it lacks that word."""
        found = re.search(r"\ballow\b.*", self.remark.text) if self.remark else None
        return found[0] if found else ""

    @property
    def text_after_labels(self) -> str:
        """The source line without its labels, or the spaces around it."""
        if not self.labels:
            return self.place.source.strip()
        last_label = self.labels[-1]
        return self.place.source[last_label.column + len(last_label.text) :].strip()

    def allows(self, trap: str) -> bool:
        """Return whether the line's remark silences the named warning, as `; allow x2` does."""
        if self.remark is None:
            return False
        # The name may come up to 80 characters after the word, as in `; allow merge and x2`.
        allow_then_name = rf"\ballow\b.{{0,80}}\b{trap}\b"
        return re.search(allow_then_name, self.remark.text) is not None


# Breakpoints.


class Spot(NamedTuple):
    """Where a breakpoint stands: `done`, `done+2`, `07` or `line 9`."""

    name: Span
    offset: Span | None = None
    line: int | None = None  # the line number, if the name could mean a line


class Condition(NamedTuple):
    """When a breakpoint fires: `X < 0`."""

    register: Span
    relation: Span
    limit: Span


class BreakLine(NamedTuple):
    """The argument of the debugger's `break`: `done+2 if X < 0`."""

    spot: Spot | None
    condition: Condition | None


# From items to bytes.


class Image(NamedTuple):
    """Items laid out in memory."""

    code: bytes
    places: list[Place]  # one for each byte
    labels: dict[str, int]  # name to step


def with_steps(items: Iterable[Item]) -> Iterator[tuple[int, Item]]:
    """Yield (step, item) for each item, with the step at which it starts, counted from 0."""
    step = 0
    for item in items:
        yield step, item
        step += item.size


def address_at(step: int) -> int:
    """Return the address byte of a step, such as A4 for 104. A step past 159 counts as 159."""
    last_step = len(ADDRESS_AT) - 1
    return ADDRESS_AT[min(step, last_step)]


def label_steps(items: Iterable[Item]) -> dict[str, int]:
    """Return the step of each label. If a label is defined twice, the first one counts."""
    steps: dict[str, int] = {}
    for step, item in with_steps(items):
        for label in item.labels:
            steps.setdefault(label, step)
    return steps


def lay_out(items: list[Item]) -> Image:
    """Return the items' bytes with all labels resolved, each byte's place and each label's step."""
    labels = label_steps(items)
    code = bytearray()
    places = []
    for item in items:
        target = item.target
        opcodes = item.code
        if isinstance(item, LabelAsNumber):
            tens, units = divmod(labels[item.label] % POINTER_STEPS, 10)
            opcodes = (tens, units)  # a digit is its own opcode
        code += bytes(opcodes)
        places += [item.place] * len(opcodes)
        if isinstance(item, Jump | Address) and target is not None:
            address = address_at(labels[target]) if isinstance(target, str) else target
            code.append(address)
            places.append(item.target_place or item.place)
    return Image(bytes(code), places, labels)
