"""Code that is there twice: equal endings, and repeated sequences."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow
from .analysis import MOST_CALLS, Analysis
from .jumps import can_skip
from .nodes import Draft, Node, labelled, size_of, spliced, text_of
from .presets import spare_registers

LONGEST = 30  # nodes in a subroutine


def merge_endings(analysis: Analysis) -> Iterator[Draft]:
    nodes = analysis.nodes
    enders = [at for at, node in enumerate(nodes) if node.ends_flow and at in analysis.facts]
    found = []
    for at in enders:
        for other in enders:
            if other != at and nodes[other].meaning == nodes[at].meaning:
                found += shared_ending(analysis, at, at, other)
        if nodes[at].op == op.GTO and at not in analysis.joins and can_skip(analysis, at):
            found += shared_ending(analysis, at, at - 1, analysis.index[nodes[at].target] - 1)
    for _, start, end, twin in sorted(found, reverse=True):
        yield jump_to_twin(analysis.draft, start, end, twin)


def shared_ending(
    analysis: Analysis, end: int, last: int, other: int
) -> list[tuple[int, int, int, int]]:
    """Going back from `last` and `other`: the saving, the nodes to replace, and their twin."""
    nodes, jump, found = analysis.nodes, analysis.draft.new(op.GTO), []
    for back in range(min(last, other) + 1):
        start, twin = last - back, other - back
        if (
            nodes[start].meaning != nodes[twin].meaning
            or start <= twin <= end
            or twin <= end <= other
        ):
            break
        is_inner = start < end and (nodes[start].ends_flow or nodes[start].row.flow is Flow.FAIL)
        if is_inner or start not in analysis.facts:
            break
        saving = size_of(nodes[start : end + 1]) - jump.size
        if saving > 0 and analysis.same(start, [], [jump], analysis.live[start]):
            found.append((saving, start, end, twin))
        if start in analysis.joins:
            break
    return found


def jump_to_twin(draft: Draft, start: int, end: int, twin: int) -> Draft:
    nodes, first = list(draft.nodes), draft.nodes[start]
    if not nodes[twin].labels:
        nodes[twin] = labelled(nodes[twin], draft.new_label("shared"))
    label = nodes[twin].labels[0]
    what = tr(
        "{old} is also at {label}, so it jumps there",
        old=shortly(nodes[start : end + 1]),
        label=label,
    )
    return draft.changed(
        spliced(nodes, start, end + 1, [draft.new(op.GTO, first, label)]), first, what
    )


def shortly(nodes: list[Node]) -> str:
    return text_of(nodes) if len(nodes) <= 6 else f"{text_of(nodes[:3])} ... {text_of(nodes[-2:])}"


def repeats(analysis: Analysis, with_parameter: bool) -> list[tuple[int, list[int]]]:
    """Each straight sequence that is there more than once: its length, and where it starts.

    With a parameter, it follows a number and may differ where it types that number again.
    """
    nodes, starts = analysis.nodes, defaultdict(list)
    for start in sorted(analysis.facts):
        if with_parameter and (start in analysis.joins or not is_number(nodes[start - 1])):
            continue
        parameter = nodes[start - 1].meaning if with_parameter else None
        shape: list[object] = []
        for end in range(start, min(start + LONGEST, len(nodes))):
            if not nodes[end].is_plain or (end > start and end in analysis.joins):
                break
            shape.append(None if nodes[end].meaning == parameter else nodes[end].meaning)
            if (None in shape) == with_parameter:
                starts[tuple(shape)].append(start)
    return [(len(shape), each) for shape, each in starts.items() if len(each) > 1]


def is_number(node: Node) -> bool:
    return node.is_plain and bool(node.keys)


def body_of(draft: Draft, start: int, length: int, register: int | None) -> list[Node]:
    """With a register for the parameter, it begins by storing that."""
    body = list(draft.nodes[start : start + length])
    if register is None:
        return body
    parameter, recall = draft.nodes[start - 1].meaning, op.RCL + register
    body = [draft.new(recall, node) if node.meaning == parameter else node for node in body]
    return [draft.new(op.STO + register, body[0]), *body]


def make_subroutine(analysis: Analysis, call_size: int = 2) -> Iterator[Draft]:
    """The one that saves most. With a register for its address, a call will take one step."""
    draft = analysis.draft

    def saving(length: int, starts: list[int], register: int | None) -> int:
        spared = sum(size_of(draft.nodes[at : at + length]) - call_size for at in starts)
        return spared - size_of(body_of(draft, starts[0], length, register)) - 1 if starts else 0

    choices = [
        (length, starts, register)
        for register in (None, *spare_registers(draft)[:1])
        for length, starts in repeats(analysis, with_parameter=register is not None)
    ]
    best, most = None, 0
    for length, starts, register in sorted(choices, key=lambda each: -saving(*each)):
        if saving(length, starts, register) <= most:
            break
        choice = length, callable_sites(analysis, length, starts, register), register
        if saving(*choice) > most:
            best, most = choice, saving(*choice)
    if best and draft.nodes[-1].ends_flow:
        yield with_subroutine(draft, *best)


def callable_sites(
    analysis: Analysis, length: int, starts: list[int], register: int | None
) -> list[int]:
    """A call ends a number, a return refreshes X2, and the return stack holds five."""
    draft, sites = analysis.draft, [-LONGEST - 1]
    called = [draft.new(op.GSB), *body_of(draft, starts[0], length, register), draft.new(op.RTN)]
    for start in starts:
        first = start if register is None else start - 1  # the parameter stays with the caller
        if first < sites[-1] + length or analysis.depth[start] == MOST_CALLS:
            continue
        old, new = draft.nodes[first : start + length], [*draft.nodes[first:start], *called]
        if analysis.same(first, old, new, analysis.live[start + length]):
            sites.append(start)
    return sites[1:]


def with_subroutine(draft: Draft, length: int, sites: list[int], register: int | None) -> Draft:
    label, nodes = draft.new_label("part"), list(draft.nodes)
    old = shortly(nodes[sites[0] : sites[0] + length])
    body = [
        replace(node, labels=(), is_moved=True)
        for node in body_of(draft, sites[0], length, register)
    ]
    for start in reversed(sites):
        nodes = spliced(nodes, start, start + length, [draft.new(op.GSB, nodes[start], label)])
    nodes += [labelled(body[0], label), *body[1:], draft.new(op.RTN, body[-1])]
    values = {"old": old, "count": len(sites), "label": label}
    what: str = tr(
        "{old} is there {count:time|times}, so it becomes the subroutine {label}", **values
    )
    if register is not None:
        what += ", " + tr("which keeps the number before it in R{register:X}", register=register)
    return draft.changed(nodes, body[0], what)
