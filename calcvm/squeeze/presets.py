"""Rewrites that keep a number or an address in a spare register, filled when the program loads.

A long number then becomes a one-step RCL, and a two-step jump becomes a one-step indirect jump.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..asm.numbers import to_machine_number
from ..asm.registers import STACK_REGISTERS
from ..asm.spelling import REGISTER_NAMES, fold
from ..asm.tree import Item, Number
from ..errors import CalcError
from ..formats.writers import format_preset
from ..language import tr
from ..machine import opcodes as op
from ..machine.models import MK61
from ..machine.opcodes import Flow
from .analysis import Analysis
from .intermediate import (
    IntermediateForm,
    KeptRoutine,
    Preset,
    PresetJump,
    PresetRecall,
    convert_node,
    has_unconfined_access,
    splice,
)
from .reach import bring_targets_into_reach, targets_out_of_reach
from .symbolic import Branch
from .terms import typed_number

INDIRECT_OPCODE = {
    op.GTO: op.KGTO,
    op.GSB: op.KGSB,
    op.JZ: op.KJZ,
    op.JNZ: op.KJNZ,
    op.JNEG: op.KJNEG,
    op.JNONNEG: op.KJNONNEG,
}
NOT_IN_A_NAME = re.compile(r"\W")  # such as the point of 3.14
STACK_NAMES = {name.casefold() for name in STACK_REGISTERS}


class PresetUse(NamedTuple):
    """A proved edit: nodes[start:end] become one node that uses a preset register."""

    start: int
    end: int
    node: Item


def make_preset(
    analysis: Analysis, include_addresses: bool = True, min_saving: int = 1
) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each number or address that is worth a preset, best first.

    It must save `min_saving` steps, and at least `min_preset_saving`. A number takes the lowest
    spare register, and an address the highest.
    """
    form = analysis.form
    rewritten: list[IntermediateForm] = []
    if registers := spare_registers(form):
        rewritten += preset_numbers(analysis, registers[0])
    if include_addresses and (registers := spare_address_registers(form)):
        rewritten += preset_addresses(analysis, registers[-1])

    max_size = form.size - max(min_saving, min_preset_saving(form))
    for result in sorted(rewritten, key=lambda result: result.size):
        if result.size <= max_size:
            yield result


def min_preset_saving(form: IntermediateForm) -> int:
    """Return how many steps a preset must save: 2 if the program already fits, or else 1.

    A preset must be keyed in too, so it is not worth a single step unless that step is needed.
    """
    fits = form.size <= min(form.contract.model.steps, MK61.steps)
    return 2 if fits else 1


def spare_registers(form: IntermediateForm) -> list[int]:
    """Return, in order, the registers that neither the program nor its user can touch."""
    nodes: list[Item] = []
    for node in form.nodes:
        nodes += node.body if isinstance(node, KeptRoutine) else [node]
    if has_unconfined_access(nodes):
        return []
    used = {node.register for node in nodes}
    used |= {preset.register for preset in form.presets}
    used |= form.contract.reserved_registers | form.contract.array_registers
    return [register for register in range(form.contract.model.registers) if register not in used]


def spare_address_registers(form: IntermediateForm) -> list[int]:
    """Return the spare registers fit for an address: those that a jump leaves unchanged."""
    model = form.contract.model
    return [register for register in spare_registers(form) if model.count(register) == 0]


def preset_numbers(analysis: Analysis, register: int) -> Iterator[IntermediateForm]:
    """Yield, for each different number in the program, a rewrite that keeps it in the register."""
    form = analysis.form
    for number, uses in find_number_uses(analysis, register).items():
        text = uses[0].node.text
        value = text_for_preset(number, text, form)
        preset = Preset(register, unused_register_name(form, text), value)
        named = [use._replace(node=replace(use.node, text=f"RCL {preset.name}")) for use in uses]
        description = tr(
            "{value} is kept in R{register:X}, and recalled {count:time|times}",
            value=value,
            register=register,
            count=len(uses),
        )
        yield add_preset(form, preset, named, description)


def text_for_preset(number: int, written: str, form: IntermediateForm) -> str:
    """Return the text with which `.set` gives this number: as the author wrote it, if that does.

    `.set` reads a value and not keys, and the two can differ: the keys of 0e5 type 100000, and
    those of 0.12345678 lose its last digit. `written` may be the name of a constant.
    """
    with suppress(CalcError):  # as a value it may be out of range
        if to_machine_number(form.constants.get(written.casefold(), written)) == number:
            return written
    return format_preset(number)


def find_number_uses(analysis: Analysis, register: int) -> dict[int, list[PresetUse]]:
    """Return, by number, the places where recalling it from the register is shorter and safe."""
    uses = defaultdict(list)
    for index, node in analysis.reachable_nodes():
        number = typed_number(node.code) if isinstance(node, Number) else None
        if number is None:
            continue
        use = replace_number_by_recall(analysis, index, register)
        if use is not None:
            uses[number].append(use)
    return uses


def replace_number_by_recall(analysis: Analysis, index: int, register: int) -> PresetUse | None:
    """Return the edit that recalls the number at `index`, or None if it is unsafe or no shorter.

    Unlike a number, a recall always pushes, so the edit may also drop an ENTER before the number.
    """
    number = analysis.nodes[index]
    recall = PresetRecall(
        (op.RCL + register,), number.text, number.place, is_moved=number.is_moved, keys=number.code
    )
    end = index + 1
    follows_enter = not analysis.is_jump_target(index) and analysis.nodes[index - 1].op == op.ENTER
    if follows_enter and analysis.can_replace(index - 1, end, [recall]):
        return PresetUse(index - 1, end, recall)
    if number.size > 1 and analysis.can_replace(index, end, [recall]):
        return PresetUse(index, end, recall)
    return None


def preset_addresses(analysis: Analysis, register: int) -> Iterator[IntermediateForm]:
    """Yield, for each jump target, a rewrite that keeps its address in the register.

    The jumps to it become indirect, where that is safe. A target past step 99 is moved up. One
    that cannot be is passed over, and so is a label made of digits.
    """
    form = analysis.form
    for uses in find_address_uses(analysis, register).values():
        label = uses[0].node.label
        if label.isdigit():  # .set would take it for a number
            continue
        preset = Preset(register, unused_register_name(form, f"to_{label}"), value=label)
        named = []
        for use in uses:
            jump = replace(
                use.node, text=f"{use.node.instruction.name} {preset.name}", target=label
            )
            named.append(use._replace(node=jump))
        description = tr(
            "the address of {value} is kept in R{register:X}, for {count:jump|jumps} of one step",
            value=label,
            register=register,
            count=len(uses),
        )
        result = add_preset(form, preset, named, description)
        result = replace(result, directive_labels=form.directive_labels | {label})
        if not targets_out_of_reach(result.nodes):
            yield result
        elif reordered := bring_targets_into_reach(result.nodes):
            yield with_reordered_nodes(result, reordered)


def with_reordered_nodes(form: IntermediateForm, nodes: list[Item]) -> IntermediateForm:
    """Return the form with its nodes in this new order, which its last change then mentions."""
    *earlier, last = form.changes
    move = tr("its code moves up, since such a jump reaches only steps 00-99")
    last = last._replace(description=f"{last.description}; {move}")
    return replace(form, nodes=tuple(nodes), changes=(*earlier, last))


def find_address_uses(analysis: Analysis, register: int) -> dict[int, list[PresetUse]]:
    """Return, by the index of their target, the jumps that can safely go through the register."""
    uses = defaultdict(list)
    for index, node in analysis.reachable_nodes():
        if node.op not in INDIRECT_OPCODE:
            continue
        indirect = convert_node(node, PresetJump, INDIRECT_OPCODE[node.op] + register)
        if can_jump_indirectly(analysis, index, indirect):
            uses[analysis.target_index(node)].append(PresetUse(index, index + 1, indirect))
    return uses


def can_jump_indirectly(analysis: Analysis, index: int, indirect: Item) -> bool:
    """Return whether the indirect jump provably does the same as the direct one at `index`.

    A test is proved both ways, since only a direct one refreshes X2 when it does not jump.
    """
    direct = analysis.nodes[index]
    live_at_target = analysis.live_before[analysis.target_index(direct)]
    if not analysis.are_equivalent(index, [direct], [indirect], live_at_target):
        return False
    if direct.instruction.flow is not Flow.TEST:
        return True
    return analysis.are_equivalent(
        index,
        old=[Branch(direct, jumps=False)],
        new=[Branch(indirect, jumps=False)],
        live=analysis.live_before[index + 1],
    )


def add_preset(
    form: IntermediateForm, preset: Preset, uses: list[PresetUse], description: str
) -> IntermediateForm:
    """Return the form with the uses spliced in, the preset and its name added, and one Change."""
    nodes = list(form.nodes)
    for use in reversed(uses):  # so that indexes stay valid
        nodes = splice(nodes, use.start, use.end, [use.node])
    return replace(
        form.with_change(nodes, uses[0].node, description),
        presets=(*form.presets, preset),
        register_names=form.register_names | {preset.name: preset.register},
    )


def unused_register_name(form: IntermediateForm, hint: str) -> str:
    """Return a valid new register name made from the hint: "n3_14" for "3.14", "minus2" for "-2".

    Underscores are added until it is unlike every other name of a register.
    """
    name = NOT_IN_A_NAME.sub("_", hint.casefold().replace("-", "minus"))
    if not name[0].isalpha():
        name = f"n{name}"
    while name in form.register_names or name in STACK_NAMES or fold(name) in REGISTER_NAMES:
        name += "_"
    return name
