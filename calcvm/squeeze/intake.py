"""From a Program to a Draft, or to the reason why nothing in it may move."""

import re
from dataclasses import replace
from itertools import pairwise

from ..asm.program import Program
from ..asm.symbolic import Item
from ..asm.syntax import directive_of, parse
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow, Operand, Stack, instruction
from .analysis import Analysis
from .effects import REGISTERS, X
from .nodes import NUMBER, POINTER, Draft, LeftAloneError, Node, Promise, labelled

_KEY_SIGNS = "0123456789.-e"
_WELL_FORMED = re.compile(r"([0-9]+(?:\.[0-9]*)?)(-?)(?:e([0-9]{1,2})(-?))?")


def left_alone(reason: str, at: Item | Node) -> LeftAloneError:
    return LeftAloneError(
        f"{tr('line {line}', line=at.place.line)}: {reason}" if at.place else reason
    )


def draft_of(program: Program, promise: Promise) -> Draft:
    for line in program.lines:
        if directive_of(line) == ".at":
            raise LeftAloneError(
                f"{tr('line {line}', line=line.line)}: {tr('.at fixes an address')}"
            )
    nodes = with_numbers_joined(nodes_of(program))
    preset_labels = labels_in_presets(program)
    nodes = with_final_stops(with_indirect_targets(nodes, program, promise, preset_labels))
    named = {node.target for node in nodes} | set(preset_labels.values())
    entries = promise.entries | {label for label in program.labels if label not in named}
    if not entries <= {label for node in nodes for label in node.labels}:
        raise LeftAloneError(tr("the program runs off its end, so its length matters"))
    taken = frozenset({*program.labels, *program.constants})
    promise = replace(promise, entries=entries)
    draft = Draft(
        tuple(nodes), promise, dict(program.registers), taken, frozenset(preset_labels.values())
    )
    check_addresses_stay_inside(Analysis(draft), preset_labels)
    return draft


def nodes_of(program: Program) -> list[Node]:
    nodes: list[Node] = []
    steps, step = {}, 0
    for item in program.items:
        steps[step] = len(nodes)
        step += item.size
        if item.size:
            nodes.append(node_of(item, program))
    for at, item in enumerate(program.items[: len(nodes)]):
        if item.target is None:
            continue
        cell = (
            program.labels[item.target]
            if isinstance(item.target, str)
            else program.model.cell(item.target)
        )
        if steps.get(cell, len(nodes)) == len(nodes):
            raise left_alone(tr("this jumps to a step where no instruction starts"), item)
        if isinstance(item.target, int):  # it needs a label, since it will move
            made = f"at{cell:02}" + ("_" if f"at{cell:02}" in program.labels else "")
            if not nodes[steps[cell]].labels:
                nodes[steps[cell]] = labelled(nodes[steps[cell]], made)
            nodes[at] = replace(nodes[at], target=nodes[steps[cell]].labels[0])
    return nodes


def node_of(item: Item, program: Program) -> Node:
    node = Node(NUMBER, item.text, (), str(item.target or ""), item.labels, item.place)
    if item.kind in ("number", "pointer"):
        return replace(node, op=NUMBER if item.kind == "number" else POINTER, keys=item.code)
    if (
        item.kind == "bytes"
        or not item.code
        or (item.target is None and op.TAKES_ADDRESS[item.code[0]])
    ):
        raise left_alone(tr("raw bytes may be addresses, or be read as them"), item)
    node = replace(node, op=item.code[0])
    is_foreign = instruction(node.op, program.model) != node.row and node.row.flow is not Flow.FAIL
    if is_foreign or (node.register or 0) >= program.model.registers:
        raise left_alone(
            tr("this instruction does something else on the {model}", model=program.model.name),
            item,
        )
    return node


def with_numbers_joined(nodes: list[Node]) -> list[Node]:
    """A listing has a cell for each keystroke of a number."""
    result, at = [], 0
    while at < len(nodes):
        best, keys, count = nodes[at], nodes[at].keys, 1
        for length, node in enumerate(nodes[at + 1 : at + 15] if best.op == NUMBER else [], 2):
            if node.labels or node.op not in (NUMBER, op.POINT, op.CHS, op.EE):
                break
            keys += node.keys or (node.op,)
            if found := _WELL_FORMED.fullmatch("".join(_KEY_SIGNS[key] for key in keys)):
                digits, sign, exponent, exponent_sign = found.groups("")
                text = sign + digits + (f"e{exponent_sign}{exponent}" if exponent else "")
                best, count = replace(best, keys=keys, text=text), length
        result.append(best)
        at += count
    return result


def labels_in_presets(program: Program) -> dict[int, str]:
    found = {}
    for action in program.setup:
        line = replace(action.place, column=1)
        value = parse(line, "line")[1][1].text.casefold() if directive_of(line) == ".set" else ""
        if value in program.labels and not value.isdigit():
            found[action.target] = value
    return found


def with_indirect_targets(
    nodes: list[Node], program: Program, promise: Promise, preset_labels: dict[int, str]
) -> list[Node]:
    """An indirect jump is followed if its register holds one label's address and nothing else."""
    held: dict[int | None, set[str]] = {register: {""} for register in program.presets}
    held |= {register: {label} for register, label in preset_labels.items()}
    for before, node in pairwise([Node(op.NOP, ""), *nodes, Node(op.NOP, "")]):
        is_stored = node.row.code == op.STO and before.op == POINTER and not node.labels
        if before.op == POINTER and not is_stored:
            raise left_alone(tr("an address is used as a number"), before)
        if node.register is not None and (node.is_plain or node.row.flow is Flow.LOOP):
            held.setdefault(node.register, set()).add(before.target if is_stored else "")
    reaches_any = any(node.is_plain and node.row.operand is Operand.POINTER for node in nodes)
    for register, labels in held.items():
        is_seen = (
            reaches_any or f"R{register:X}" in promise.kept or program.model.count(register or 0)
        )
        if labels - {""} and (len(labels) > 1 or is_seen):
            raise LeftAloneError(
                tr("R{register:X} holds an address, and may be changed or read", register=register)
            )
    result = []
    for node in nodes:
        if node.row.operand is Operand.POINTER and node.row.stack is Stack.NONE:
            (label, *_) = held.get(node.register, {""})
            if not label:
                raise left_alone(
                    tr("the address of {word} is computed or typed", word=node.text), node
                )
            if program.labels[label] >= 100:
                reason = tr("an indirect jump cannot reach {label}, past step 99", label=label)
                raise left_alone(reason, node)
            node = replace(node, target=label)
        result.append(node)
    return result


def with_final_stops(nodes: list[Node]) -> list[Node]:
    """Nobody goes on from the last stop, or from one that a subroutine follows.

    After ЕГГОГ one goes on only if a STOP or NOP stands ready to be skipped.
    """
    called = {node.target for node in nodes if node.row.flow is Flow.CALL}
    result = []
    for at, node in enumerate(nodes):
        rest = nodes[at + 1 : at + 3]
        if node.row.flow is Flow.STOP:
            node = replace(node, is_final=not rest or bool(called & set(rest[0].labels)))
        elif node.row.flow is Flow.FAIL:
            goes_on = (
                len(rest) == 2
                and rest[0].op in (op.STOP, op.NOP)
                and not called & set(rest[1].labels)
            )
            node = replace(node, is_final=not goes_on)
        result.append(node)
    return result


def check_addresses_stay_inside(analysis: Analysis, preset_labels: dict[int, str]) -> None:
    for at, node in enumerate(analysis.nodes):
        if node.op == POINTER and analysis.live[at + 2] >> X & 1:
            raise left_alone(tr("an address is used as a number"), node)
        if node.is_plain or node.row.operand is not Operand.POINTER:
            continue
        comes_from_outside = analysis.live[0] >> REGISTERS[node.register or 0] & 1
        if comes_from_outside and node.register not in preset_labels:
            raise left_alone(tr("the address of {word} is computed or typed", word=node.text), node)
