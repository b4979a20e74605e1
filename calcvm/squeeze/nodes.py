"""A program as a list of nodes that can be edited, with what must be kept of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..asm.spelling import name_of
from ..errors import Place
from ..machine.models import Model
from ..machine.opcodes import NOP, TABLE, TAKES_ADDRESS, Flow, Instruction, Operand, register_digit
from .bounds import Bounds

NUMBER, POINTER = -1, -2  # in place of an opcode: a number, and a label typed as one


class LeftAloneError(Exception):
    """Nothing may move. The message says why."""


@dataclass(frozen=True)
class Node:
    op: int
    text: str
    keys: tuple[int, ...] = ()  # that type the number, also for the recall of a preset
    target: str = ""  # a label, also where an indirect jump is known to go
    labels: tuple[str, ...] = ()
    place: Place | None = None
    is_moved: bool = False  # away from its line
    is_final: bool = False  # a stop that С/П is not meant to go on from

    @property
    def row(self) -> Instruction:
        return TABLE[NOP if self.op in (NUMBER, POINTER) else self.op]

    @property
    def size(self) -> int:
        if self.op == NUMBER:
            return len(self.keys)
        return 2 if self.op == POINTER or TAKES_ADDRESS[self.op] else 1

    @property
    def meaning(self) -> tuple[int, tuple[int, ...], str, bool]:
        return self.op, self.keys, self.target, self.is_final

    @property
    def register(self) -> int | None:
        if self.row.flow is Flow.LOOP:
            return self.row.argument
        takes_one = self.row.operand in (Operand.REGISTER, Operand.POINTER)
        return register_digit(self.op) if takes_one else None

    @property
    def is_plain(self) -> bool:
        return self.row.flow is Flow.NEXT

    @property
    def ends_flow(self) -> bool:
        """The next node is not reached from this one."""
        return self.is_final or self.row.flow in (Flow.JUMP, Flow.RETURN)

    def __str__(self) -> str:
        return f"{self.text} {self.target}" if self.row.operand is Operand.ADDRESS else self.text


class Preset(NamedTuple):
    register: int
    name: str
    value: str  # a number, a constant or a label


class Change(NamedTuple):
    place: Place | None
    saved: int
    what: str


@dataclass(frozen=True)
class Promise:
    """What is kept, and what is known of the world outside the program."""

    model: Model
    entries: frozenset[str]  # labels that a user may go to
    kept: frozenset[str]  # registers that are looked at after a stop
    typed: Bounds  # whatever a user types
    stored_by_user: frozenset[int]  # registers
    at_load: dict[int, Bounds]  # the author's own presets
    reserved: frozenset[int]  # registers that are not ours to preset


@dataclass(frozen=True)
class Draft:
    nodes: tuple[Node, ...]
    promise: Promise
    names: dict[str, int] = field(default_factory=dict)  # of registers
    taken: frozenset[str] = frozenset()  # names of labels and constants
    addresses: frozenset[str] = frozenset()  # labels that a .set names
    presets: tuple[Preset, ...] = ()
    changes: tuple[Change, ...] = ()

    @property
    def size(self) -> int:
        return size_of(self.nodes)

    def changed(self, nodes: Sequence[Node], at: Node, what: str) -> "Draft":
        change = Change(at.place, self.size - size_of(nodes), what)
        return replace(self, nodes=tuple(nodes), changes=(*self.changes, change))

    def new(self, op: int, like: Node | None = None, target: str = "") -> Node:
        """An instruction, on the line of the one that it replaces."""
        node = Node(op, str(name_of(op, registers=self.names)), target=target)
        return replace(node, place=like.place, is_moved=like.is_moved) if like else node

    def new_label(self, stem: str) -> str:
        used = self.taken | {label for node in self.nodes for label in node.labels}
        return next(name for n in range(1, 10_000) if (name := f"{stem}{n}") not in used)


def size_of(nodes: Sequence[Node]) -> int:
    return sum(node.size for node in nodes)


def text_of(nodes: Sequence[Node]) -> str:
    return " ".join(map(str, nodes))


def labelled(node: Node, *labels: str) -> Node:
    return replace(node, labels=(*labels, *node.labels))


def spliced(nodes: Sequence[Node], start: int, end: int, new: Sequence[Node]) -> list[Node]:
    """With nodes[start:end] replaced. Their labels go to whatever then stands at `start`."""
    labels = [label for node in nodes[start:end] for label in node.labels]
    rest = [*(replace(node, labels=()) for node in new), *nodes[end:]]
    return [*nodes[:start], *(labelled(node, *labels) for node in rest[:1]), *rest[1:]]
