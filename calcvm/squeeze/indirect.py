"""The part of lowering that finds where the author's indirect jumps go.

An indirect jump can be followed only if its register always holds the address of one label, and
nothing else ever sees that address. It gets there by `.set R7 = label`, or by `label STO 7`.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ..asm.program import Program
from ..asm.registers import canonical_register_name
from ..asm.tree import Assignment, Item, LabelAsNumber, Operation, Span, with_steps
from ..formats.addresses import find_reader
from ..language import phrase, tr
from ..machine import opcodes as op
from .analysis import Analysis
from .causes import ImmovableError, step_of
from .contract import Contract, register_number
from .intermediate import INDIRECT_STEP_LIMIT, UnconfinedAccess, is_indirect_jump
from .slots import REGISTER_SLOTS, X, has_slot

DATA = ""  # in a set of the labels that a register may hold, this stands for any other use
PADDING = Operation((op.NOP,), "")  # a neighbour for the first node and for the last


def find_preset_labels(program: Program) -> dict[int, str]:
    """Return, for each register that a .set line fills with a label's address, that label."""
    preset_labels = {}
    for statement in program.statements:
        directive = statement.directive
        if not isinstance(directive, Assignment) or not isinstance(directive.value, Span):
            continue
        label = directive.value.name
        if label in program.labels and not label.isdigit():
            name = canonical_register_name(
                directive.register.text, program.registers, program.model
            )
            preset_labels[register_number(name)] = label
    return preset_labels


def resolve_indirect_jumps(
    nodes: list[Item], program: Program, contract: Contract, preset_labels: dict[int, str]
) -> list[Item]:
    """Return the nodes with each indirect jump given, as its target, the label in its register.

    Raise ImmovableError if a target is unknown or out of reach.
    """
    contents = find_register_contents(nodes, program, preset_labels)
    label_in_register = find_address_registers(contents, nodes, contract)
    result = []
    for node in nodes:
        if is_indirect_jump(node):
            if node.register not in label_in_register:
                raise unknown_address_error(node, first_store(nodes, node.register))
            label = label_in_register[node.register]
            if program.labels[label] >= INDIRECT_STEP_LIMIT:
                reason = tr("an indirect jump cannot reach {label}, past step 99", label=label)
                raise ImmovableError(node, reason)
            node = replace(node, target=label)
        result.append(node)
    return result


def find_register_contents(
    nodes: list[Item], program: Program, preset_labels: dict[int, str]
) -> dict[int, set[str]]:
    """Return, by register, the set of labels whose addresses are put in it, by .set or by STO.

    The set also holds DATA if the register is preset with a number, or if any other instruction
    uses it, except to jump through it. Raise ImmovableError if a label's address is typed and not
    stored at once.
    """
    contents = {register: {DATA} for register in program.presets}
    contents |= {register: {label} for register, label in preset_labels.items()}
    for previous, node in pairwise([PADDING, *nodes, PADDING]):
        content = DATA
        if isinstance(previous, LabelAsNumber):
            if not is_plain_store(node):
                raise address_as_number_error(previous, program)
            content = previous.label
        if node.register is not None and not is_indirect_jump(node):
            contents.setdefault(node.register, set()).add(content)
    return contents


def find_address_registers(
    contents: dict[int, set[str]], nodes: list[Item], contract: Contract
) -> dict[int, str]:
    """Return, for each register that holds a label's address, that label.

    `contents` is the result of `find_register_contents`. Raise ImmovableError if such a register
    may also hold something else, or be read or changed.
    """
    label_in_register = {}
    for register, labels in contents.items():
        holds_no_address = labels == {DATA}
        if holds_no_address:
            continue
        check_address_register(register, labels, nodes, contract)
        (label,) = labels
        label_in_register[register] = label
    return label_in_register


def check_address_register(
    register: int, labels: set[str], nodes: list[Item], contract: Contract
) -> None:
    """Raise ImmovableError if a register that holds a label's address may be changed or read.

    `labels` is what the register may hold. The error points to the instruction that disturbs the
    register, if one does.
    """
    unconfined = next((node for node in nodes if isinstance(node, UnconfinedAccess)), None)
    related = None
    if len(labels) > 1:
        reason = phrase("R{register:X} holds an address, and has another use too")
        related = find_other_use(nodes, register)
    elif unconfined:
        reason = phrase(
            "R{register:X} holds an address, which a KSTO or KRCL with no .array line may reach"
        )
        related = unconfined
    elif contract.model.count(register) != 0:
        reason = phrase("R{register:X} counts, so each jump changes its address")
    elif register in contract.array_registers:
        reason = phrase("R{register:X} holds an address, and is in an .array")
    elif f"R{register:X}" in contract.observed:
        reason = phrase("R{register:X} holds an address, and is read at a stop")
    else:
        return
    blamed = node_to_blame(nodes, register, labels)
    raise ImmovableError(blamed, tr(reason, register=register), related)


def node_to_blame(nodes: list[Item], register: int, labels: set[str]) -> Item:
    """Return the first jump through an address register, or else the first node that uses it.

    If only a .set line mentions the register, return the node that has its label, or the last node.
    """
    users = [node for node in nodes if node.register == register]
    labelled = [node for node in nodes if labels.intersection(node.labels)]
    suspects = [*filter(is_indirect_jump, users), *users, *labelled, nodes[-1]]
    return suspects[0]


def find_other_use(nodes: list[Item], register: int) -> Item | None:
    """Return the first node that uses the register as data, or else the last that stores to it."""
    last_store = None
    for previous, node in pairwise([PADDING, *nodes]):
        if node.register != register or is_indirect_jump(node):
            continue
        if not isinstance(previous, LabelAsNumber):
            return node
        last_store = node
    return last_store


def first_store(nodes: Sequence[Item], register: int | None) -> Item | None:
    """Return the first direct STO to the register, or None."""
    stores = (node for node in nodes if node.instruction.code == op.STO)
    return next((store for store in stores if store.register == register), None)


def check_addresses_stay_private(
    analysis: Analysis, program: Program, preset_labels: dict[int, str]
) -> None:
    """Raise ImmovableError if a label's address can leak into data, or data into an indirect jump.

    The first happens if a typed address is still live in X after its STO. The second happens if a
    jump's register may be read before the program has set it.
    """
    for index, node in enumerate(analysis.nodes):
        if isinstance(node, LabelAsNumber):
            live_after_store = analysis.live_before[index + 2]  # its STO is at index + 1
            if has_slot(live_after_store, X):
                raise address_as_number_error(node, program)
        elif is_indirect_jump(node) and node.register not in preset_labels:
            assert node.register is not None
            is_live_at_start = has_slot(analysis.live_before[0], REGISTER_SLOTS[node.register])
            if is_live_at_start:
                reason = tr("it may run before its address is stored")
                raise ImmovableError(node, reason, first_store(analysis.nodes, node.register))


def address_as_number_error(address: Item, program: Program) -> ImmovableError:
    """Return the error for a label's address that is typed and may then be used as a number.

    It names the instruction that reads the number, if one is found. A STO right after the number
    does not count, since that only sets a register for an indirect jump.
    """
    item_at = dict(with_steps(program.items))
    next_step = step_of(address, program) + address.size
    if is_plain_store(item_at.get(next_step, PADDING)):
        next_step += 1
    reader_step = find_reader(program, next_step)
    if reader_step is None or reader_step not in item_at:
        reason = tr("this address stays on the stack, where it may be used as a number")
        return ImmovableError(address, reason)
    return ImmovableError(address, tr("this address is used as a number"), item_at[reader_step])


def is_plain_store(node: Item) -> bool:
    """Return whether the node is a STO that only the node above it leads to."""
    return node.instruction.code == op.STO and not node.labels


def unknown_address_error(jump: Item, store: Item | None) -> ImmovableError:
    """Return the error for an indirect jump whose address is no label. `store` puts it there."""
    return ImmovableError(jump, tr("its address is computed or typed"), store)
