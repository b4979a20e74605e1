"""A program's items while they are edited, with what must be kept of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..asm.spelling import name_of
from ..asm.tree import NOWHERE, Item, Jump, Number, Operation
from ..errors import Place
from ..machine.models import Model
from ..machine.opcodes import TAKES_ADDRESS, Flow
from .bounds import Bounds


class LeftAloneError(Exception):
    """Nothing may move. The message says why."""


class LastStop(Operation):
    """One that С/П is not meant to go on from."""


class PresetJump(Operation):
    """An indirect jump through a register of ours, which holds its target and nothing else."""


@dataclass(frozen=True)
class PresetRecall(Operation):
    keys: tuple[int, ...] = ()  # of the number that it stands for


class Picture(Operation):
    """It is there to hold X on the indicator."""


class Count(Operation):
    """A KRCL of ours, which only steps its register."""


class Roaming(Operation):
    """The author's KSTO or KRCL that is held to no array."""


@dataclass(frozen=True)
class KeptRoutine(Operation):
    """A subroutine under `.keep`, as one RTN of which nothing is known: a user may replace it."""

    body: tuple[Item, ...] = ()
    touches: tuple[int, ...] = ()  # the registers that it may read

    @property
    def size(self) -> int:
        return size_of(self.body)


def recast(node: Item, kind: type[Operation], code: int) -> Operation:
    return kind((code,), node.text, node.place, node.target, None, node.labels, node.is_moved)


def number_keys(node: Item) -> tuple[int, ...]:
    """Those of the number that it types or recalls, if it is known."""
    if isinstance(node, PresetRecall):
        return node.keys
    return node.code if isinstance(node, Number) else ()


def meaning(node: Item) -> tuple[object, ...]:
    """Equal for two that do the same."""
    return type(node), node.code, node.label, isinstance(node, KeptRoutine) and node.text


def ends_flow(node: Item) -> bool:
    """The next node is not reached from this one."""
    return isinstance(node, LastStop) or node.row.flow in (Flow.JUMP, Flow.RETURN)


class Preset(NamedTuple):
    register: int
    name: str
    value: str  # a number, a constant or a label


class Change(NamedTuple):
    place: Place
    saved: int
    what: str
    is_reached: bool = True  # by the check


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
    arrays: frozenset[int] = frozenset()  # the registers that pointers are held to
    allowed: frozenset[str] = frozenset()  # what need not be kept: see promise.ALLOWANCES


@dataclass(frozen=True)
class Sketch:
    nodes: tuple[Item, ...]
    promise: Promise
    names: dict[str, int] = field(default_factory=dict)  # of registers
    taken: frozenset[str] = frozenset()  # names of labels and constants
    addresses: frozenset[str] = frozenset()  # labels that a .set names
    presets: tuple[Preset, ...] = ()
    changes: tuple[Change, ...] = ()

    @property
    def size(self) -> int:
        return size_of(self.nodes)

    @property
    def reachable(self) -> frozenset[int]:
        """The registers that the author's pointers may reach."""
        roams = any(isinstance(node, Roaming) for node in self.nodes)
        return frozenset(range(self.promise.model.registers)) if roams else self.promise.arrays

    def changed(self, nodes: Sequence[Item], at: Item, what: str) -> "Sketch":
        change = Change(at.place, self.size - size_of(nodes), what)
        return replace(self, nodes=tuple(nodes), changes=(*self.changes, change))

    def new(self, op: int, like: Item | None = None, target: str = "") -> Item:
        """An instruction, on the line of the one that it replaces."""
        kind, text = (
            Jump if TAKES_ADDRESS[op] else Operation,
            str(name_of(op, registers=self.names)),
        )
        place, is_moved = (like.place, like.is_moved) if like else (NOWHERE, False)
        return kind((op,), text, place, target, is_moved=is_moved)

    def new_label(self, stem: str) -> str:
        used = self.taken | {label for node in self.nodes for label in node.labels}
        return next(name for n in range(1, 10_000) if (name := f"{stem}{n}") not in used)


def size_of(nodes: Sequence[Item]) -> int:
    return sum(node.size for node in nodes)


def wording(nodes: Sequence[Item]) -> str:
    return " ".join(map(str, nodes))


def with_labels(node: Item, *labels: str) -> Item:
    return replace(node, labels=(*labels, *node.labels))


def spliced(nodes: Sequence[Item], start: int, end: int, new: Sequence[Item]) -> list[Item]:
    """With nodes[start:end] replaced. Their labels go to whatever then stands at `start`."""
    labels = [label for node in nodes[start:end] for label in node.labels]
    rest = [*(replace(node, labels=()) for node in new), *nodes[end:]]
    return [*nodes[:start], *(with_labels(node, *labels) for node in rest[:1]), *rest[1:]]
