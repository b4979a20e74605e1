"""Code that is there twice: equal endings, and repeated sequences."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..asm.tree import Item
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow
from .analysis import MOST_CALLS, Analysis
from .jumps import can_skip
from .local import shortly
from .presets import spare_registers
from .sketch import (
    KeptRoutine,
    Sketch,
    ends_flow,
    meaning,
    number_keys,
    size_of,
    spliced,
    with_labels,
)

LONGEST = 30  # nodes in a subroutine


def merge_endings(analysis: Analysis) -> Iterator[Sketch]:
    nodes = analysis.nodes
    enders = [at for at, node in enumerate(nodes) if ends_flow(node) and at in analysis.facts]
    found = []
    for at in enders:
        for other in enders:
            if other != at and meaning(nodes[other]) == meaning(nodes[at]):
                found += shared_ending(analysis, at, at, other)
        if nodes[at].op == op.GTO and at not in analysis.joins and can_skip(analysis, at):
            found += shared_ending(analysis, at, at - 1, analysis.index[nodes[at].label] - 1)
    for _, start, end, twin in sorted(found, reverse=True):
        yield jump_to_twin(analysis.sketch, start, end, twin)


def shared_ending(
    analysis: Analysis, end: int, last: int, other: int
) -> list[tuple[int, int, int, int]]:
    """Going back from `last` and `other`: the saving, the nodes to replace, and their twin."""
    nodes, jump, found = analysis.nodes, analysis.sketch.new(op.GTO), []
    for back in range(min(last, other) + 1):
        start, twin = last - back, other - back
        if (
            meaning(nodes[start]) != meaning(nodes[twin])
            or start <= twin <= end
            or twin <= end <= other
        ):
            break
        is_inner = start < end and (ends_flow(nodes[start]) or nodes[start].row.flow is Flow.FAIL)
        if is_inner or start not in analysis.facts:
            break
        saving = size_of(nodes[start : end + 1]) - jump.size
        if saving > 0 and analysis.same(start, [], [jump], analysis.live[start]):
            found.append((saving, start, end, twin))
        if start in analysis.joins:
            break
    return found


def jump_to_twin(sketch: Sketch, start: int, end: int, twin: int) -> Sketch:
    nodes, first = list(sketch.nodes), sketch.nodes[start]
    if not nodes[twin].labels:
        nodes[twin] = with_labels(nodes[twin], sketch.new_label("shared"))
    label = nodes[twin].labels[0]
    what = tr(
        "{old} is also at {label}, so it jumps there",
        old=shortly(nodes[start : end + 1]),
        label=label,
    )
    return sketch.changed(
        spliced(nodes, start, end + 1, [sketch.new(op.GTO, first, label)]), first, what
    )


def move_into_subroutine(analysis: Analysis) -> Iterator[Sketch]:
    """What follows several calls goes before the RTN, if it does no harm after the others."""
    sketch, nodes = analysis.sketch, analysis.nodes
    returns = {(at, calls[-1]) for at, calls in analysis.known if nodes[at].op == op.RTN}
    for end in sorted({at for at, _ in returns}):
        sites, back = sorted(site for at, site in returns if at == end), nodes[end]
        if any(at != end and site in sites for at, site in returns):
            continue
        movable = [site for site in sites if nodes[site].is_plain and site not in analysis.joins]
        for follower in {meaning(nodes[site]): nodes[site] for site in movable}.values():
            twins = [site for site in movable if meaning(nodes[site]) == meaning(follower)]
            new = [replace(follower, labels=(), place=back.place, is_moved=back.is_moved), back]
            if len(twins) > 1 and all(
                analysis.same(end, [back, follower], new, analysis.live[site + 1])
                if site in twins
                else analysis.same(end, [back], new, analysis.live[site])
                for site in sites
            ):
                changed = list(nodes)
                for at in sorted([end, *twins], reverse=True):
                    changed = spliced(changed, at, at + 1, new if at == end else [])
                what = tr("{old} moves into the subroutine that it follows", old=follower)
                yield sketch.changed(changed, follower, what)


def repeats(analysis: Analysis, with_parameter: bool) -> list[tuple[int, list[int]]]:
    """Each straight sequence that is there more than once: its length, and where it starts.

    With a parameter, it follows a number and may differ where it types that number again.
    """
    nodes, starts = analysis.nodes, defaultdict(list)
    for start in sorted(analysis.facts):
        if with_parameter and (start in analysis.joins or not is_number(nodes[start - 1])):
            continue
        parameter = meaning(nodes[start - 1]) if with_parameter else None
        shape: list[object] = []
        for end in range(start, min(start + LONGEST, len(nodes))):
            if not nodes[end].is_plain or (end > start and end in analysis.joins):
                break
            shape.append(None if meaning(nodes[end]) == parameter else meaning(nodes[end]))
            if (None in shape) == with_parameter:
                starts[tuple(shape)].append(start)
    return [(len(shape), each) for shape, each in starts.items() if len(each) > 1]


def is_number(node: Item) -> bool:
    return node.is_plain and bool(number_keys(node))


def body_of(sketch: Sketch, start: int, length: int, register: int | None) -> list[Item]:
    """With a register for the parameter, it begins by storing that."""
    body = list(sketch.nodes[start : start + length])
    if register is None:
        return body
    parameter, recall = meaning(sketch.nodes[start - 1]), op.RCL + register
    body = [sketch.new(recall, node) if meaning(node) == parameter else node for node in body]
    return [sketch.new(op.STO + register, body[0]), *body]


def make_subroutine(analysis: Analysis, call_size: int = 2) -> Iterator[Sketch]:
    """The one that saves most. With a register for its address, a call will take one step."""
    sketch = analysis.sketch

    def saving(length: int, starts: list[int], register: int | None) -> int:
        spared = sum(size_of(sketch.nodes[at : at + length]) - call_size for at in starts)
        return spared - size_of(body_of(sketch, starts[0], length, register)) - 1 if starts else 0

    choices = [
        (length, starts, register)
        for register in (None, *spare_registers(sketch)[:1])
        for length, starts in repeats(analysis, with_parameter=register is not None)
    ]
    best, most = None, 0
    for length, starts, register in sorted(choices, key=lambda each: -saving(*each)):
        if saving(length, starts, register) <= most:
            break
        choice = length, callable_sites(analysis, length, starts, register), register
        if saving(*choice) > most:
            best, most = choice, saving(*choice)
    if best and ends_flow(sketch.nodes[-1]):
        yield with_subroutine(sketch, *best)


def callable_sites(
    analysis: Analysis, length: int, starts: list[int], register: int | None
) -> list[int]:
    """A call ends a number, a return refreshes X2, and the return stack holds five."""
    sketch, sites = analysis.sketch, [-LONGEST - 1]
    called = [sketch.new(op.GSB), *body_of(sketch, starts[0], length, register), sketch.new(op.RTN)]
    for start in starts:
        first = start if register is None else start - 1  # the parameter stays with the caller
        if first < sites[-1] + length or analysis.depth[start] == MOST_CALLS:
            continue
        old, new = sketch.nodes[first : start + length], [*sketch.nodes[first:start], *called]
        if analysis.same(first, old, new, analysis.live[start + length]):
            sites.append(start)
    return sites[1:]


def with_subroutine(sketch: Sketch, length: int, sites: list[int], register: int | None) -> Sketch:
    label, nodes = sketch.new_label("part"), list(sketch.nodes)
    old = shortly(nodes[sites[0] : sites[0] + length])
    body = [
        replace(node, labels=(), is_moved=True)
        for node in body_of(sketch, sites[0], length, register)
    ]
    for start in reversed(sites):
        nodes = spliced(nodes, start, start + length, [sketch.new(op.GSB, nodes[start], label)])
    end = len(nodes) - sum(isinstance(node, KeptRoutine) for node in nodes)
    nodes[end:end] = [with_labels(body[0], label), *body[1:], sketch.new(op.RTN, body[-1])]
    values = {"old": old, "count": len(sites), "label": label}
    what: str = tr(
        "{old} is there {count:time|times}, so it becomes the subroutine {label}", **values
    )
    if register is not None:
        what += ", " + tr("which keeps the number before it in R{register:X}", register=register)
    return sketch.changed(nodes, body[0], what)
