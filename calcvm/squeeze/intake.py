"""From a Program to a Sketch, or to the reason why nothing in it may move."""

import re
from dataclasses import replace
from itertools import pairwise

from ..asm.program import Program, model_title
from ..asm.registers import register_named
from ..asm.tree import (
    Address,
    Assignment,
    AtLine,
    Byte,
    Item,
    Jump,
    Number,
    Operation,
    Pointer,
    Span,
    Statement,
)
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow, Operand, Stack, instruction
from .analysis import Analysis
from .effects import REGISTERS, X
from .pictures import with_pictures
from .sketch import (
    KeptRoutine,
    LastStop,
    LeftAloneError,
    Promise,
    Roaming,
    Sketch,
    ends_flow,
    number_keys,
    recast,
    with_labels,
)

_KEY_SIGNS = "0123456789.-e"
_WELL_FORMED = re.compile(r"([0-9]+(?:\.[0-9]*)?)(-?)(?:e([0-9]{1,2})(-?))?")


def left_alone(reason: str, at: Item | Statement) -> LeftAloneError:
    return LeftAloneError(f"{tr('line {line}', line=at.place.line)}: {reason}")


def sketch_of(program: Program, promise: Promise) -> Sketch:
    for statement in program.statements:
        if isinstance(statement.directive, AtLine):
            raise left_alone(tr(".at fixes an address"), statement)
    nodes = with_numbers_joined(nodes_of(program))
    preset_labels = labels_in_presets(program)
    nodes = with_indirect_targets(nodes, program, promise, preset_labels)
    named = {node.label for node in nodes} | {*preset_labels.values(), *program.kept_labels}
    nodes = with_kept_last(with_final_stops(with_kept_routines(nodes, program)))
    entries = promise.entries | {label for label in program.labels if label not in named}
    if not entries <= {label for node in nodes for label in node.labels}:
        raise LeftAloneError(tr("the program runs off its end, so its length matters"))
    taken = frozenset({*program.labels, *program.constants})
    promise = replace(promise, entries=entries)
    sketch = Sketch(
        tuple(nodes),
        promise,
        dict(program.registers),
        taken,
        frozenset({*preset_labels.values(), *program.kept_labels}),
    )
    check_addresses_stay_inside(Analysis(sketch), preset_labels)
    return sketch if "pictures" in promise.allowed else with_pictures(sketch)


def nodes_of(program: Program) -> list[Item]:
    nodes: list[Item] = []
    steps, step = {}, 0
    for item in program.items:
        steps[step] = len(nodes)
        is_pointer = item.is_plain and item.row.operand is Operand.POINTER
        if is_pointer and (not program.arrays or step in program.free_steps):
            item = recast(item, Roaming, item.op)
        step += item.size
        if item.size:
            nodes.append(movable(item, program))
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
                nodes[steps[cell]] = with_labels(nodes[steps[cell]], made)
            nodes[at] = replace(nodes[at], target=nodes[steps[cell]].labels[0])
    return nodes


def movable(item: Item, program: Program) -> Item:
    if isinstance(item, Byte | Address) or (isinstance(item, Jump) and item.target is None):
        raise left_alone(tr("raw bytes may be addresses, or be read as them"), item)
    is_foreign = instruction(item.row.code, program.model) != item.row
    is_foreign = is_foreign and item.row.flow is not Flow.FAIL
    if is_foreign or (item.register or 0) >= program.model.registers:
        reason = tr(
            "this instruction does something else on the {model}", model=model_title(program.model)
        )
        raise left_alone(reason, item)
    return item


def with_numbers_joined(nodes: list[Item]) -> list[Item]:
    """A listing has a cell for each keystroke of a number."""
    result, at = [], 0
    while at < len(nodes):
        best, keys, count = nodes[at], number_keys(nodes[at]), 1
        following = nodes[at + 1 : at + 15] if isinstance(best, Number) else []
        for length, node in enumerate(following, 2):
            is_part = isinstance(node, Number) or node.op in (op.POINT, op.CHS, op.EE)
            if node.labels or not is_part:
                break
            keys += node.code
            if found := _WELL_FORMED.fullmatch("".join(_KEY_SIGNS[key] for key in keys)):
                digits, sign, exponent, exponent_sign = found.groups("")
                text = sign + digits + (f"e{exponent_sign}{exponent}" if exponent else "")
                best, count = replace(best, code=keys, text=text), length
        result.append(best)
        at += count
    return result


def labels_in_presets(program: Program) -> dict[int, str]:
    found: dict[int, str] = {}
    for statement in program.statements:
        line = statement.directive
        if (
            isinstance(line, Assignment)
            and isinstance(line.value, Span)
            and line.value.name in program.labels
        ):
            name = register_named(line.register.text, program.registers, program.model)
            found |= {} if line.value.name.isdigit() else {int(name[1], 16): line.value.name}
    return found


def with_indirect_targets(
    nodes: list[Item], program: Program, promise: Promise, preset_labels: dict[int, str]
) -> list[Item]:
    """An indirect jump is followed if its register holds one label's address and nothing else."""
    held: dict[int | None, set[str]] = {register: {""} for register in program.presets}
    held |= {register: {label} for register, label in preset_labels.items()}
    for before, node in pairwise([Operation((op.NOP,), ""), *nodes, Operation((op.NOP,), "")]):
        is_stored = node.row.code == op.STO and isinstance(before, Pointer) and not node.labels
        if isinstance(before, Pointer) and not is_stored:
            raise left_alone(tr("an address is used as a number"), before)
        if node.register is not None and (node.is_plain or node.row.flow is Flow.LOOP):
            held.setdefault(node.register, set()).add(before.label if is_stored else "")
    reaches_any = any(isinstance(node, Roaming) for node in nodes)
    for register, labels in held.items():
        is_seen = (
            reaches_any
            or register in promise.arrays
            or f"R{register:X}" in promise.kept
            or program.model.count(register or 0)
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


def reached_from(nodes: list[Item], starts: set[int]) -> set[int]:
    """Up to a RTN, and taking each call for one that returns."""
    index = {label: at for at, node in enumerate(nodes) for label in node.labels}
    reached, waiting = set(), list(starts)
    while waiting:
        if (at := waiting.pop()) not in reached and at < len(nodes):
            reached.add(at)
            flow = nodes[at].row.flow
            waiting += [] if flow in (Flow.JUMP, Flow.RETURN) else [at + 1]
            waiting += [index[nodes[at].label]] if flow in (Flow.JUMP, Flow.TEST, Flow.LOOP) else []
    return reached


def with_final_stops(nodes: list[Item]) -> list[Item]:
    """Nobody goes on from the last stop, or into a subroutine whose RTN would have nowhere to go.

    After ЕГГОГ one goes on only if a STOP or NOP stands ready to be skipped.
    """
    labels = {node.label for node in nodes if node.row.flow is Flow.CALL}
    called = {at for at, node in enumerate(nodes) if labels & set(node.labels)}
    inside_calls = reached_from(nodes, called)

    def is_dead_end(stop: int, onward: int) -> bool:
        if onward >= len(nodes) or isinstance(nodes[onward], KeptRoutine):
            return True
        returns = any(nodes[at].op == op.RTN for at in reached_from(nodes, {onward}))
        return onward in called and returns and stop not in inside_calls

    result = []
    for at, node in enumerate(nodes):
        is_last = node.row.flow is Flow.STOP and is_dead_end(at, at + 1)
        if node.row.flow is Flow.FAIL:
            is_last = is_dead_end(at, at + 2) or nodes[at + 1].op not in (op.STOP, op.NOP)
        result.append(recast(node, LastStop, node.op) if is_last else node)
    return result


def with_kept_routines(nodes: list[Item], program: Program) -> list[Item]:
    """Each becomes one node."""
    for label in program.kept_labels:
        start = next((at for at, node in enumerate(nodes) if label in node.labels), len(nodes))
        end = max(reached_from(nodes, {start}), default=start) + 1
        body, others = nodes[start:end], nodes[:start] + nodes[end:]
        inner = {name for node in body for name in node.labels}
        is_closed = body and all(node.label in inner for node in body if node.label)
        is_entered_midway = body and {node.label for node in others} & (inner - {*body[0].labels})
        if not is_closed or body[-1].op != op.RTN or is_entered_midway:
            reason = tr("{label} is no subroutine that stands alone and ends with RTN", label=label)
            raise LeftAloneError(reason)
        touches = {node.register for node in nodes if node.register is not None}
        touches |= (
            set(range(15))
            if any(isinstance(node, Roaming) for node in body)
            else program.array_registers
        )
        first = body[0]
        routine = KeptRoutine(
            (op.RTN,),
            label,
            first.place,
            labels=first.labels,
            body=tuple(body),
            touches=tuple(touches),
        )
        nodes = [*nodes[:start], routine, *nodes[end:]]
    return nodes


def with_kept_last(nodes: list[Item]) -> list[Item]:
    kept = [at for at, node in enumerate(nodes) if isinstance(node, KeptRoutine)]
    for at in kept:
        if at == 0 or not ends_flow(nodes[at - 1]):
            raise left_alone(
                tr("the code above runs into {label}", label=nodes[at].text), nodes[at]
            )
    others = [node for at, node in enumerate(nodes) if at not in kept]
    return others + [replace(nodes[at], is_moved=at < len(others)) for at in kept]


def check_addresses_stay_inside(analysis: Analysis, preset_labels: dict[int, str]) -> None:
    for at, node in enumerate(analysis.nodes):
        if isinstance(node, Pointer) and analysis.live[at + 2] >> X & 1:
            raise left_alone(tr("an address is used as a number"), node)
        if node.is_plain or node.row.operand is not Operand.POINTER:
            continue
        comes_from_outside = analysis.live[0] >> REGISTERS[node.register or 0] & 1
        if comes_from_outside and node.register not in preset_labels:
            raise left_alone(tr("the address of {word} is computed or typed", word=node.text), node)
