"""The intermediate form: a program as a list of nodes, with its contract and its changes so far.

A node is an Item of the assembler's tree: one instruction or one whole number, with its labels. A
jump names a label and never an address. The subclasses here mark nodes that need special care.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from ..asm.spelling import name_of_opcode
from ..asm.tree import NOWHERE, Item, Jump, Number, Operation
from ..errors import Place
from ..machine.opcodes import NOP, STOP, TAKES_ADDRESS, Flow, Operand
from .contract import Contract

INDIRECT_STEP_LIMIT = 100  # an indirect jump reads two digits, so it reaches only steps 00-99
SKIPPABLE_AFTER_ERROR = (STOP, NOP)  # С/П after ЕГГОГ skips one step, which must be one of these
MAX_NODES_QUOTED = 6  # in a report, a longer sequence is abbreviated


class FinalStop(Operation):
    """A STOP or an ERROR after which the user is not meant to continue with С/П."""


class PresetJump(Operation):
    """An indirect jump made by squeeze, whose register holds its target and nothing else."""


@dataclass(frozen=True)
class PresetRecall(Operation):
    """A RCL made by squeeze, whose register is preset with the number that it replaces."""

    keys: tuple[int, ...] = ()  # the keystrokes of that number


class CountingRecall(Operation):
    """A KRCL made by squeeze only to count its register up or down. What it recalls is unused."""


class UnconfinedAccess(Operation):
    """A KSTO or KRCL of the author's that no .array line confines: it may reach any register."""


class Flash:
    """A mark on a node whose frame on the indicator must be preserved. See flashes.py."""


class FlashOperation(Flash, Operation):
    """An ordinary instruction that is a flash."""


class FlashNumber(Flash, Number):
    """A typed number that is a flash."""


class FlashJump(Flash, Jump):
    """A jump, call or loop that is a flash."""


class FlashAccess(Flash, UnconfinedAccess):
    """A KRCL that may reach any register, and is a flash."""


@dataclass(frozen=True)
class KeptRoutine(Operation):
    """A whole subroutine under `.keep`, as a single RTN node whose text is its label.

    The analysis assumes nothing about its body, since a user may replace it.
    """

    body: tuple[Item, ...] = ()
    used_registers: tuple[int, ...] = ()  # those that it may read or write

    @property
    def size(self) -> int:
        """The number of steps in the subroutine's body."""
        return size_of(self.body)


class Preset(NamedTuple):
    """A register that squeeze has the loader fill, by a .reg line and a .set line."""

    register: int
    name: str
    value: str  # a number, a constant or a label, as source text


class Change(NamedTuple):
    """One applied rewrite, as the report lists it."""

    place: Place
    steps_saved: int
    description: str
    is_reached: bool = True  # the check ran all the code that it touched


@dataclass(frozen=True)
class IntermediateForm:
    """A program at one stage of squeezing."""

    nodes: tuple[Item, ...]
    contract: Contract
    register_names: dict[str, int] = field(default_factory=dict)
    source_names: frozenset[str] = frozenset()  # the author's labels and constants
    constants: dict[str, str] = field(default_factory=dict)  # the author's, with their values
    directive_labels: frozenset[str] = frozenset()  # named by .set or .keep, so they must survive
    presets: tuple[Preset, ...] = ()  # only those that squeeze added
    changes: tuple[Change, ...] = ()

    @property
    def size(self) -> int:
        """The length of the program, in steps."""
        return size_of(self.nodes)

    @property
    def indirect_registers(self) -> frozenset[int]:
        """The registers that the author's KSTO and KRCL may reach.

        Those are the registers of the .array lines, or all if any access is not confined to them.
        """
        if has_unconfined_access(self.nodes):
            return frozenset(range(self.contract.model.registers))
        return self.contract.array_registers

    @property
    def unnamed_entry_labels(self) -> frozenset[str]:
        """The labels that would stop being entries, in the new source, if a jump named them.

        Step 00 is an entry whatever its labels are, so those are left out.
        """
        return self.contract.entry_labels.difference(
            labels_used_by(self.nodes), labels_in(self.nodes[:1])
        )

    def with_change(
        self, nodes: Sequence[Item], changed_node: Item, description: str
    ) -> "IntermediateForm":
        """Return a copy with these nodes, and a Change logged at the place of `changed_node`."""
        change = Change(changed_node.place, self.size - size_of(nodes), description)
        return replace(self, nodes=tuple(nodes), changes=(*self.changes, change))

    def new_node(self, opcode: int, on_line_of: Item | None = None, target: str = "") -> Item:
        """Return `make_node`'s node, with this form's names for registers."""
        return make_node(opcode, on_line_of, target, self.register_names)

    def unused_label(self, stem: str) -> str:
        """Return the first of stem1, stem2 and so on that is not yet a label or a constant."""
        used = self.source_names | labels_in(self.nodes)
        candidates = (f"{stem}{number}" for number in count(1))
        return next(label for label in candidates if label not in used)


def make_node(
    opcode: int,
    on_line_of: Item | None = None,
    target: str = "",
    register_names: dict[str, int] | None = None,
) -> Item:
    """Return a node for the opcode, to be written on the same source line as `on_line_of`.

    Without `on_line_of` it has no place in the source. `target` is the label that it jumps to, if
    it jumps.
    """
    node_class = Jump if TAKES_ADDRESS[opcode] else Operation
    text = str(name_of_opcode(opcode, registers=register_names or {}))
    if on_line_of is None:
        return node_class((opcode,), text, NOWHERE, target)
    return node_class((opcode,), text, on_line_of.place, target, is_moved=on_line_of.is_moved)


# Questions about one node.


def number_keys(node: Item) -> tuple[int, ...]:
    """Return the keystrokes of the number that a node types or recalls from a preset, or ()."""
    if isinstance(node, PresetRecall):
        return node.keys
    return node.code if isinstance(node, Number) else ()


def behaviour_signature(node: Item) -> tuple[object, ...]:
    """Return a hashable value that is equal for two nodes that act alike, wherever they stand."""
    routine_name = node.text if isinstance(node, KeptRoutine) else ""
    return type(node), node.code, node.label, routine_name


def ends_flow(node: Item) -> bool:
    """Return whether control never falls through to the next node: a jump, RTN or final stop."""
    return isinstance(node, FinalStop) or node.instruction.flow in (Flow.JUMP, Flow.RETURN)


def is_resumable_error(node: Item) -> bool:
    """Return whether the node shows ЕГГОГ, and the user may then continue with С/П."""
    return node.instruction.flow is Flow.FAIL and not isinstance(node, FinalStop)


def is_indirect_access(node: Item) -> bool:
    """Return whether the node is a KSTO or a KRCL."""
    return node.instruction.operand is Operand.POINTER and node.always_falls_through


def is_indirect_jump(node: Item) -> bool:
    """Return whether the node is a jump, test or call that takes its address from a register."""
    return node.instruction.operand is Operand.POINTER and not node.always_falls_through


# Questions about a sequence of nodes.


def size_of(nodes: Sequence[Item]) -> int:
    """Return the number of steps of program memory that the nodes take."""
    return sum(node.size for node in nodes)


def labels_in(nodes: Sequence[Item]) -> set[str]:
    """Return the labels that are defined on the nodes."""
    return {label for node in nodes for label in node.labels}


def labels_used_by(nodes: Sequence[Item]) -> set[str]:
    """Return the labels that the nodes jump to, or whose addresses they type."""
    return {node.label for node in nodes if node.label}


def index_labels(nodes: Sequence[Item]) -> dict[str, int]:
    """Return a map from each label to the index of the node that it is defined on."""
    return {label: index for index, node in enumerate(nodes) for label in node.labels}


def has_unconfined_access(nodes: Sequence[Item]) -> bool:
    """Return whether any node is a KSTO or KRCL that may reach every register."""
    return any(isinstance(node, UnconfinedAccess) for node in nodes)


def touched_places(before: IntermediateForm, after: IntermediateForm) -> set[Place]:
    """Return the source places of the nodes of `before` that `after` dropped, altered or moved."""
    surviving = {(node.place, behaviour_signature(node), node.is_moved) for node in after.nodes}
    return {
        node.place
        for node in before.nodes
        if (node.place, behaviour_signature(node), node.is_moved) not in surviving
    }


def text_of(nodes: Sequence[Item]) -> str:
    """Return the nodes as one line of source, without the labels defined on them."""
    return " ".join(map(str, nodes))


def abbreviated_text_of(nodes: Sequence[Item]) -> str:
    """Return the nodes as one line of source, with "..." for the middle of a long sequence."""
    if len(nodes) <= MAX_NODES_QUOTED:
        return text_of(nodes)
    return f"{text_of(nodes[:3])} ... {text_of(nodes[-2:])}"


# Edits. Each returns a copy.


def convert_node(node: Item, node_class: type[Operation], opcode: int) -> Operation:
    """Return a node of this class and opcode, with the text, place, target and labels of `node`."""
    return node_class(
        (opcode,), node.text, node.place, node.target, labels=node.labels, is_moved=node.is_moved
    )


def with_labels(node: Item, *labels: str) -> Item:
    """Return a copy of the node with these labels added in front of its own."""
    return replace(node, labels=(*labels, *node.labels))


def splice(nodes: Sequence[Item], start: int, end: int, new: Sequence[Item]) -> list[Item]:
    """Return a copy of `nodes` in which nodes[start:end] are replaced by `new`.

    The labels of the removed nodes go to whichever node then stands at `start`. Labels on the new
    nodes are dropped.
    """
    orphaned_labels = [label for node in nodes[start:end] for label in node.labels]
    unlabelled = [replace(node, labels=()) for node in new]
    result = [*nodes[:start], *unlabelled, *nodes[end:]]
    if start < len(result):
        result[start] = with_labels(result[start], *orphaned_labels)
    return result
