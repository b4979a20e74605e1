"""Rewrites of jumps and calls."""

from collections.abc import Iterator
from dataclasses import replace

from ..asm.tree import Item
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow
from .analysis import Analysis
from .effects import Taken
from .sketch import (
    LastStop,
    Sketch,
    ends_flow,
    meaning,
    spliced,
    with_labels,
)

OPPOSITE = {op.JZ: op.JNZ, op.JNZ: op.JZ, op.JNEG: op.JNONNEG, op.JNONNEG: op.JNEG}


def reached(analysis: Analysis, *codes: int) -> Iterator[tuple[int, Item]]:
    return (
        (at, node)
        for at, node in enumerate(analysis.nodes)
        if node.op in codes and at in analysis.facts
    )


def can_skip(analysis: Analysis, at: int) -> bool:
    """Besides jumping, a jump ends a number and turns the stack lift on."""
    return analysis.same(at, [analysis.nodes[at]], [], analysis.live_after[at])


def drop_unreachable(analysis: Analysis) -> Iterator[Sketch]:
    nodes = analysis.nodes
    skipped = {
        at + 1
        for at, node in enumerate(nodes)
        if node.row.flow is Flow.FAIL and not isinstance(node, LastStop)
    }
    lost = [at for at in range(len(nodes)) if at not in analysis.facts and at not in skipped]
    kept = [node for at, node in enumerate(nodes) if at not in lost]
    labels = {label for node in kept for label in node.labels}
    if lost and all(node.label in labels for node in kept if node.label):
        yield analysis.sketch.changed(
            kept, nodes[lost[0]], tr("code that nothing leads to is dropped")
        )


def drop_jump_to_next(analysis: Analysis) -> Iterator[Sketch]:
    sketch = analysis.sketch
    for at, node in reached(analysis, op.GTO):
        if analysis.index[node.label] == at + 1 and can_skip(analysis, at):
            what = tr("{old} is dropped: it goes to the next step", old=node)
            yield sketch.changed(spliced(sketch.nodes, at, at + 1, []), node, what)


def turn_test(analysis: Analysis) -> Iterator[Sketch]:
    """A test refreshes X2 only when it does not jump, so both ways are compared."""
    sketch, nodes = analysis.sketch, analysis.nodes
    for at, test in reached(analysis, *OPPOSITE):
        jump = nodes[at + 1]
        if jump.op != op.GTO or at + 1 in analysis.joins or analysis.index[test.label] != at + 2:
            continue
        turned = sketch.new(OPPOSITE[test.op], test, jump.label)
        over = analysis.same(at, [Taken(test)], [Taken(turned, False)], analysis.live[at + 2])
        away = analysis.same(at, [Taken(test, False), jump], [turned], analysis.live_after[at + 1])
        if over and away:
            what = tr("{old} becomes {new}", old=f"{test} {jump}", new=turned)
            yield sketch.changed(spliced(nodes, at, at + 2, [turned]), test, what)


def shortcut_jump(analysis: Analysis) -> Iterator[Sketch]:
    """A jump to a last STOP or to RTN is that instruction."""
    sketch = analysis.sketch
    for at, node in reached(analysis, op.GTO):
        target = analysis.nodes[analysis.index[node.label]]
        if target.op == op.RTN or (target.op == op.STOP and isinstance(target, LastStop)):
            new = replace(target, place=node.place, is_moved=node.is_moved)
            what = tr("{old} becomes {new}", old=node, new=new)
            yield sketch.changed(spliced(sketch.nodes, at, at + 1, [new]), node, what)


def bypass_jump(analysis: Analysis) -> Iterator[Sketch]:
    """Where nothing falls into a GTO, the jumps to it can go straight on."""
    sketch, nodes = analysis.sketch, analysis.nodes
    for at, node in reached(analysis, op.GTO):
        if at in analysis.entries or not ends_flow(nodes[at - 1]) or node.label in node.labels:
            continue
        if can_skip(analysis, at):
            rest = list(nodes)
            target = analysis.index[node.label]
            rest[target] = with_labels(rest[target], *node.labels)
            del rest[at]
            yield sketch.changed(
                rest, node, tr("jumps to {old} go straight to its target", old=node)
            )


def call_last(analysis: Analysis) -> Iterator[Sketch]:
    sketch, nodes = analysis.sketch, analysis.nodes
    for at, node in reached(analysis, op.GSB):
        if (
            at + 1 not in analysis.facts
            or at + 1 in analysis.joins
            or meaning(nodes[at + 1]) != meaning(sketch.new(op.RTN))
        ):
            continue
        if can_skip(analysis, at + 1):
            jump = sketch.new(op.GTO, node, node.label)
            what = tr("{old} becomes {new}", old=f"{node} {nodes[at + 1]}", new=jump)
            yield sketch.changed(spliced(nodes, at, at + 2, [jump]), node, what)


def block_at(analysis: Analysis, label: str) -> range | None:
    """The code from a label that nothing falls into, up to where it cannot fall out."""
    nodes, start = analysis.nodes, analysis.index[label]
    end = next((at for at in range(start, len(nodes)) if ends_flow(nodes[at])), None)
    return (
        range(start, end + 1) if start and ends_flow(nodes[start - 1]) and end is not None else None
    )


def moved_to(nodes: tuple[Item, ...], at: int, block: range, new: list[Item]) -> list[Item]:
    """With `new` in place of the node `at`, and without the block."""
    new = [replace(node, is_moved=True) for node in new]
    new[0] = with_labels(new[0], *nodes[at].labels)
    parts = (
        new if index == at else [node] for index, node in enumerate(nodes) if index not in block
    )
    return [node for part in parts for node in part]


def fall_through(analysis: Analysis) -> Iterator[Sketch]:
    sketch, nodes = analysis.sketch, analysis.nodes
    for at, node in reached(analysis, op.GTO):
        block = block_at(analysis, node.label)
        if block and at not in block and can_skip(analysis, at):
            what = tr("{label} is moved here, so {old} is not needed", label=node.label, old=node)
            yield sketch.changed(
                moved_to(nodes, at, block, [nodes[index] for index in block]), node, what
            )


def inline_call(analysis: Analysis) -> Iterator[Sketch]:
    """A straight subroutine with one caller."""
    sketch, nodes = analysis.sketch, analysis.nodes
    for at, call in reached(analysis, op.GSB):
        block = block_at(analysis, call.label)
        if not block or at in block or nodes[block[-1]].op != op.RTN or len(block) == 1:
            continue
        *body, back = (nodes[index] for index in block)
        users = [node for node in nodes if node.label and analysis.index[node.label] in block]
        is_alone = len(users) == 1 and not set(block) & set(analysis.entries)
        if not is_alone or not all(node.is_plain for node in body):
            continue
        if analysis.same(at, [call, *body, back], body, analysis.live[at + 1]):
            what = tr("{label} has one caller, so it is moved here", label=call.label)
            yield sketch.changed(moved_to(nodes, at, block, body), call, what)
