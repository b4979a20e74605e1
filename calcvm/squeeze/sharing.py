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


def repeats(analysis: Analysis) -> list[tuple[int, list[int]]]:
    """Each straight sequence that is there more than once: its length, and where it starts."""
    nodes, starts = analysis.nodes, defaultdict(list)
    for start in sorted(analysis.facts):
        for end in range(start, min(start + LONGEST, len(nodes))):
            if not nodes[end].is_plain or (end > start and end in analysis.joins):
                break
            starts[tuple(node.meaning for node in nodes[start : end + 1])].append(start)
    return [(len(sequence), each) for sequence, each in starts.items() if len(each) > 1]


def make_subroutine(analysis: Analysis, call_size: int = 2) -> Iterator[Draft]:
    """The one that saves most. With a register for its address, a call will take one step."""
    nodes = analysis.nodes

    def saving(length: int, starts: list[int]) -> int:
        size = size_of(nodes[starts[0] : starts[0] + length]) if starts else 0
        return len(starts) * (size - call_size) - size - 1

    best: tuple[int, int, list[int]] = (0, 0, [])
    for length, starts in sorted(repeats(analysis), key=lambda each: -saving(*each)):
        if saving(length, starts) <= best[0]:
            break
        sites = callable_sites(analysis, length, starts)
        if saving(length, sites) > best[0]:
            best = (saving(length, sites), length, sites)
    if best[0] and nodes[-1].ends_flow:
        yield with_subroutine(analysis.draft, *best[1:])


def callable_sites(analysis: Analysis, length: int, starts: list[int]) -> list[int]:
    """A call ends a number, a return refreshes X2, and the return stack holds five."""
    call, back = analysis.draft.new(op.GSB), analysis.draft.new(op.RTN)
    sites: list[int] = []
    for start in starts:
        body = analysis.nodes[start : start + length]
        if (sites and start < sites[-1] + length) or analysis.depth[start] == MOST_CALLS:
            continue
        if analysis.same(start, body, [call, *body, back], analysis.live[start + length]):
            sites.append(start)
    return sites


def with_subroutine(draft: Draft, length: int, sites: list[int]) -> Draft:
    label, nodes = draft.new_label("part"), list(draft.nodes)
    body = [replace(node, labels=(), is_moved=True) for node in nodes[sites[0] : sites[0] + length]]
    for start in reversed(sites):
        nodes = spliced(nodes, start, start + length, [draft.new(op.GSB, nodes[start], label)])
    nodes += [labelled(body[0], label), *body[1:], draft.new(op.RTN, body[-1])]
    values = {"old": shortly(body), "count": len(sites), "label": label}
    what = tr("{old} is there {count:time|times}, so it becomes the subroutine {label}", **values)
    return draft.changed(nodes, body[0], what)
