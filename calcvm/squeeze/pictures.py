"""Steps that do nothing but hold a picture on the indicator."""

from dataclasses import replace
from itertools import groupby

from ..asm.tree import Item, Number, Operation
from ..machine import opcodes as op
from ..machine.opcodes import Flow, Operand, Stack
from .analysis import Analysis
from .sketch import Picture, Sketch, recast

HOLDING = (op.ENTER, op.NOP, op.K1, op.K2)
LOOKAHEAD = 4  # nodes within which a step that is left out may come to make no difference


def with_pictures(sketch: Sketch) -> Sketch:
    """X stays for two steps, or for one in a loop, and the program would work without one."""
    analysis, nodes = Analysis(sketch), list(sketch.nodes)
    for is_held, group in groupby(range(len(nodes)), lambda at: holds_x(sketch.nodes, at)):
        run = [at for at in group if at in analysis.facts]
        if not is_held or not any(is_idle(analysis, at) for at in run):
            continue
        following = nodes[run[-1] + 1]
        is_before_operand = isinstance(following, Number) or following.row.stack is Stack.PUSH
        if len(run) > 1 or (is_in_loop(analysis, run[0]) and not is_before_operand):
            for at in run:
                nodes[at] = recast(nodes[at], Picture, nodes[at].op)
    return replace(sketch, nodes=tuple(nodes))


def without_pictures(sketch: Sketch) -> Sketch:
    nodes = (
        recast(node, Operation, node.op) if isinstance(node, Picture) else node
        for node in sketch.nodes
    )
    return replace(sketch, nodes=tuple(nodes))


def holds_x(nodes: tuple[Item, ...], at: int) -> bool:
    node = nodes[at]
    repeats = at > 0 and node.row.operand is Operand.REGISTER and node.op == nodes[at - 1].op
    return node.op in HOLDING or repeats


def is_idle(analysis: Analysis, at: int) -> bool:
    nodes = analysis.nodes
    for end in range(at + 1, min(at + LOOKAHEAD, len(nodes))):
        if analysis.same(at, nodes[at:end], nodes[at + 1 : end], analysis.live[end]):
            return True
        if end in analysis.joins or not nodes[end].is_plain:
            break
    return False


def is_in_loop(analysis: Analysis, at: int) -> bool:
    """A later jump comes back to it, with no stop on the way."""
    for node in analysis.nodes[at:]:
        if node.row.flow is Flow.STOP:
            break
        if node.label and node.row.flow is not Flow.CALL and analysis.index[node.label] <= at:
            return True
    return False
