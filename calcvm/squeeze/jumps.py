"""Rewrites of jumps and calls."""

from collections.abc import Iterator
from dataclasses import replace

from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow
from .analysis import Analysis
from .effects import Taken
from .nodes import Draft, Node, labelled, spliced

OPPOSITE = {op.JZ: op.JNZ, op.JNZ: op.JZ, op.JNEG: op.JNONNEG, op.JNONNEG: op.JNEG}


def reached(analysis: Analysis, *codes: int) -> Iterator[tuple[int, Node]]:
    return (
        (at, node)
        for at, node in enumerate(analysis.nodes)
        if node.op in codes and at in analysis.facts
    )


def can_skip(analysis: Analysis, at: int) -> bool:
    """Besides jumping, a jump ends a number and turns the stack lift on."""
    return analysis.same(at, [analysis.nodes[at]], [], analysis.live_after[at])


def drop_unreachable(analysis: Analysis) -> Iterator[Draft]:
    nodes = analysis.nodes
    skipped = {
        at + 1 for at, node in enumerate(nodes) if node.row.flow is Flow.FAIL and not node.is_final
    }
    lost = [at for at in range(len(nodes)) if at not in analysis.facts and at not in skipped]
    kept = [node for at, node in enumerate(nodes) if at not in lost]
    labels = {label for node in kept for label in node.labels}
    if lost and all(node.target in labels for node in kept if node.target):
        yield analysis.draft.changed(
            kept, nodes[lost[0]], tr("code that nothing leads to is dropped")
        )


def drop_jump_to_next(analysis: Analysis) -> Iterator[Draft]:
    draft = analysis.draft
    for at, node in reached(analysis, op.GTO):
        if analysis.index[node.target] == at + 1 and can_skip(analysis, at):
            what = tr("{old} is dropped: it goes to the next step", old=node)
            yield draft.changed(spliced(draft.nodes, at, at + 1, []), node, what)


def turn_test(analysis: Analysis) -> Iterator[Draft]:
    """A test refreshes X2 only when it does not jump, so both ways are compared."""
    draft, nodes = analysis.draft, analysis.nodes
    for at, test in reached(analysis, *OPPOSITE):
        jump = nodes[at + 1]
        if jump.op != op.GTO or at + 1 in analysis.joins or analysis.index[test.target] != at + 2:
            continue
        turned = draft.new(OPPOSITE[test.op], test, jump.target)
        over = analysis.same(at, [Taken(test)], [Taken(turned, False)], analysis.live[at + 2])
        away = analysis.same(at, [Taken(test, False), jump], [turned], analysis.live_after[at + 1])
        if over and away:
            what = tr("{old} becomes {new}", old=f"{test} {jump}", new=turned)
            yield draft.changed(spliced(nodes, at, at + 2, [turned]), test, what)


def shortcut_jump(analysis: Analysis) -> Iterator[Draft]:
    """A jump to a last STOP or to RTN is that instruction."""
    draft = analysis.draft
    for at, node in reached(analysis, op.GTO):
        target = analysis.nodes[analysis.index[node.target]]
        if target.op == op.RTN or (target.op == op.STOP and target.is_final):
            new = replace(target, place=node.place, is_moved=node.is_moved)
            what = tr("{old} becomes {new}", old=node, new=new)
            yield draft.changed(spliced(draft.nodes, at, at + 1, [new]), node, what)


def bypass_jump(analysis: Analysis) -> Iterator[Draft]:
    """Where nothing falls into a GTO, the jumps to it can go straight on."""
    draft, nodes = analysis.draft, analysis.nodes
    for at, node in reached(analysis, op.GTO):
        if at in analysis.entries or not nodes[at - 1].ends_flow or node.target in node.labels:
            continue
        if can_skip(analysis, at):
            rest = list(nodes)
            target = analysis.index[node.target]
            rest[target] = labelled(rest[target], *node.labels)
            del rest[at]
            yield draft.changed(
                rest, node, tr("jumps to {old} go straight to its target", old=node)
            )


def call_last(analysis: Analysis) -> Iterator[Draft]:
    draft, nodes = analysis.draft, analysis.nodes
    for at, node in reached(analysis, op.GSB):
        if at + 1 not in analysis.facts or at + 1 in analysis.joins or nodes[at + 1].op != op.RTN:
            continue
        if can_skip(analysis, at + 1):
            jump = draft.new(op.GTO, node, node.target)
            what = tr("{old} becomes {new}", old=f"{node} {nodes[at + 1]}", new=jump)
            yield draft.changed(spliced(nodes, at, at + 2, [jump]), node, what)


def block_at(analysis: Analysis, label: str) -> range | None:
    """The code from a label that nothing falls into, up to where it cannot fall out."""
    nodes, start = analysis.nodes, analysis.index[label]
    end = next((at for at in range(start, len(nodes)) if nodes[at].ends_flow), None)
    return (
        range(start, end + 1) if start and nodes[start - 1].ends_flow and end is not None else None
    )


def moved_to(nodes: tuple[Node, ...], at: int, block: range, new: list[Node]) -> list[Node]:
    """With `new` in place of the node `at`, and without the block."""
    new = [replace(node, is_moved=True) for node in new]
    new[0] = labelled(new[0], *nodes[at].labels)
    parts = (
        new if index == at else [node] for index, node in enumerate(nodes) if index not in block
    )
    return [node for part in parts for node in part]


def fall_through(analysis: Analysis) -> Iterator[Draft]:
    draft, nodes = analysis.draft, analysis.nodes
    for at, node in reached(analysis, op.GTO):
        block = block_at(analysis, node.target)
        if block and at not in block and can_skip(analysis, at):
            what = tr("{label} is moved here, so {old} is not needed", label=node.target, old=node)
            yield draft.changed(
                moved_to(nodes, at, block, [nodes[index] for index in block]), node, what
            )


def inline_call(analysis: Analysis) -> Iterator[Draft]:
    """A straight subroutine with one caller."""
    draft, nodes = analysis.draft, analysis.nodes
    for at, call in reached(analysis, op.GSB):
        block = block_at(analysis, call.target)
        if not block or at in block or nodes[block[-1]].op != op.RTN or len(block) == 1:
            continue
        *body, back = (nodes[index] for index in block)
        users = [node for node in nodes if node.target and analysis.index[node.target] in block]
        is_alone = len(users) == 1 and not set(block) & set(analysis.entries)
        if not is_alone or not all(node.is_plain for node in body):
            continue
        if analysis.same(at, [call, *body, back], body, analysis.live[at + 1]):
            what = tr("{label} has one caller, so it is moved here", label=call.target)
            yield draft.changed(moved_to(nodes, at, block, body), call, what)
