"""Shorter code for a straight run of instructions: propose an edit, and keep it if it agrees."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from ..asm.spelling import number_opcodes
from ..asm.tree import Item, Number
from ..language import tr
from ..machine import opcodes as op
from ..machine.keyboard import perform
from ..machine.opcodes import Operand, Stack
from ..machine.state import State
from .analysis import Analysis
from .effects import FOLDED, Trial, typed_number
from .sketch import (
    Sketch,
    number_keys,
    size_of,
    spliced,
    wording,
)

REACH = 16  # nodes between a store and the recall that it is paired with
LONGEST = 4  # nodes replaced at once
LOOKAHEAD = 3  # nodes after an edit, within which the two may come to agree
MOVES = (op.ENTER, op.SWAP, op.LASTX, op.ROLL)
SUMS = (op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE)


def shorten_runs(analysis: Analysis) -> Iterator[Sketch]:
    """It goes on from the last change, since what comes before has just been tried."""
    nodes, changes = analysis.nodes, analysis.sketch.changes
    last = changes[-1].place if changes else None
    resume = next(
        (at for at, node in enumerate(nodes) if last and node.place.line >= last.line),
        0,
    )
    for start in (*range(resume, len(nodes)), *range(resume)):
        if start in analysis.facts and nodes[start].is_plain:
            yield from shorten_at(analysis, start)


def shorten_at(analysis: Analysis, start: int) -> Iterator[Sketch]:
    sketch, run = analysis.sketch, straight_run(analysis, start)
    states = [analysis.start(start)]
    for node in run:
        states.append(states[-1].after(node))

    def agrees(state: Trial, done: int) -> bool:
        for at in range(done, min(done + LOOKAHEAD, len(run)) + 1):
            if state.agrees(states[at], analysis.live[start + at]):
                return True
            state = state.after(*run[at : at + 1])
        return False

    for count, new in edits(sketch, run):
        if agrees(states[0].after(*new), count):
            nodes = spliced(sketch.nodes, start, start + count, new)
            yield sketch.changed(nodes, run[0], described(run[:count], new))


def straight_run(analysis: Analysis, start: int) -> list[Item]:
    run = [analysis.nodes[start]]
    for at in range(start + 1, min(start + REACH + LOOKAHEAD, len(analysis.nodes))):
        if at in analysis.joins or not analysis.nodes[at].is_plain:
            break
        run.append(analysis.nodes[at])
    return run


def edits(sketch: Sketch, run: list[Item]) -> Iterator[tuple[int, list[Item]]]:
    """How many of the first nodes to replace, and by what."""
    first = run[0]
    for count in range(min(len(run), LONGEST), 0, -1):
        yield count, []
    yield from paired_edits(sketch, run)
    singles = [sketch.new(code, first) for code in (*MOVES, *SUMS, op.SQUARE, op.RECIPROCAL, op.CX)]
    for count in range(min(len(run), LONGEST), 0, -1):
        size = size_of(run[:count])
        if size > 1:
            yield from ((count, [single]) for single in singles + run[:count] if single.size < size)
        if size > 2:
            yield from ((count, [move, other]) for move in singles[:4] for other in singles[:8])
        if size > first.size + 1:
            yield from ((count, [first, single]) for single in singles)


def paired_edits(sketch: Sketch, run: list[Item]) -> Iterator[tuple[int, list[Item]]]:
    """A value that is stored or typed, and fetched later, may still be on the stack."""
    first = run[0]
    for at, later in enumerate(run[1:REACH], 1):
        is_recall = later.row.operand is Operand.REGISTER and later.row.stack is Stack.PUSH
        same_register = is_recall and later.register == first.register
        if not same_register and not (
            isinstance(later, Number) and number_keys(later) == number_keys(first)
        ):
            continue
        heads = [[], [first], [sketch.new(op.ENTER, first)], [first, sketch.new(op.ENTER, first)]]
        tails = [[], *([sketch.new(move, later)] for move in MOVES)]
        for head in heads:
            for tail in tails:
                if size_of(head + tail) < first.size + later.size:
                    yield at + 1, [*head, *run[1:at], *tail]


def respell_numbers(analysis: Analysis) -> Iterator[Sketch]:
    """Last of all, since a preset is better and needs the number whole."""
    sketch = analysis.sketch
    for at in sorted(analysis.facts):
        node = sketch.nodes[at]
        ways = (
            shorter_numbers().get(typed_number(number_keys(node)), [])
            if isinstance(node, Number)
            else []
        )
        for text, code in ways:
            number = replace(node, text=text, code=tuple(number_opcodes(text) or []))
            new = [number] if code is None else [number, sketch.new(code, node)]
            if size_of(new) < node.size and analysis.same(at, [node], new, analysis.live[at + 1]):
                yield sketch.changed(
                    spliced(sketch.nodes, at, at + 1, new), node, described([node], new)
                )


@cache
def shorter_numbers() -> dict[int | None, list[tuple[str, int | None]]]:
    """Ways to make a number from a short one, such as 100 from 2 10^x."""
    ways: dict[int | None, list[tuple[str, int | None]]] = {}
    for text in (*map(str, range(1000)), *(f"-{digit}" for digit in range(1, 10))):
        number = typed_number(tuple(number_opcodes(text) or [])) or 0
        ways.setdefault(number, []).append((text, None))
        for code in FOLDED:
            m = State(x=number)
            perform(m, code)
            ways.setdefault(None if m.error else m.x, []).append((text, code))
    for text in (
        f"{n}e{sign}{power}" for n in range(1, 100) for sign in ("", "-") for power in range(1, 10)
    ):
        ways.setdefault(typed_number(tuple(number_opcodes(text) or [])), []).append((text, None))
    ways.pop(None, None)
    return {n: sorted(each, key=lambda way: len(way[0]) + bool(way[1])) for n, each in ways.items()}


def shortly(nodes: Sequence[Item]) -> str:
    return wording(nodes) if len(nodes) <= 6 else f"{wording(nodes[:3])} ... {wording(nodes[-2:])}"


def described(old: Sequence[Item], new: Sequence[Item]) -> str:
    if not new:
        return tr("{old} is dropped: nothing that follows needs it", old=wording(old))
    if len(old) <= LONGEST:
        return tr("{old} becomes {new}", old=wording(old), new=wording(new))
    ends = f"{old[0]} ... {old[-1]}"
    return tr("the value of {old} stays on the stack", old=ends)
