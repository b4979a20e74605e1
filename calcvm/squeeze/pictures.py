"""Finding the instructions that do nothing but hold a picture on the indicator.

A running program flashes X after each instruction, so a game draws by leaving X alone for a few
steps, as in `ENTER ENTER ENTER`. Unless they are marked, such steps look useless and are dropped.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ..asm.tree import Item, Number, Operation
from ..machine import opcodes as op
from ..machine.opcodes import Flow, Operand, Stack
from .analysis import Analysis
from .intermediate import IntermediateForm, PictureHold, convert_node

HOLDING_OPCODES = (op.ENTER, op.NOP, op.K1, op.K2)  # these leave X as it is
LOOKAHEAD = 4  # nodes within which leaving a node out must cease to make a difference


def mark_pictures(form: IntermediateForm) -> IntermediateForm:
    """Return the form with each node that seems to hold a picture made a PictureHold."""
    analysis = Analysis(form)
    nodes = list(form.nodes)
    for run in runs_that_hold_x(analysis):
        if is_picture(analysis, run):
            for index in run:
                nodes[index] = convert_node(nodes[index], PictureHold, nodes[index].op)
    return replace(form, nodes=tuple(nodes))


def unmark_pictures(form: IntermediateForm) -> IntermediateForm:
    """Return the form with each PictureHold made an ordinary node, which a rewrite may drop."""
    nodes = (
        convert_node(node, Operation, node.op) if isinstance(node, PictureHold) else node
        for node in form.nodes
    )
    return replace(form, nodes=tuple(nodes))


def runs_that_hold_x(analysis: Analysis) -> Iterator[list[int]]:
    """Yield, for each run of adjacent nodes that leave X unchanged, its reachable indexes."""
    nodes = analysis.nodes
    for is_held, indexes in groupby(range(len(nodes)), key=lambda index: holds_x(nodes, index)):
        if is_held:
            yield [index for index in indexes if analysis.is_reachable(index)]


def holds_x(nodes: tuple[Item, ...], index: int) -> bool:
    """Return whether the node leaves X unchanged: ENTER, a no-op, or a repeated STO or RCL."""
    node = nodes[index]
    if node.op in HOLDING_OPCODES:
        return True
    is_store_or_recall = node.instruction.operand is Operand.REGISTER
    return is_store_or_recall and index > 0 and node.op == nodes[index - 1].op


def is_picture(analysis: Analysis, run: list[int]) -> bool:
    """Return whether a run of nodes that leave X unchanged is there to show X.

    The program must work without one of its nodes. The run must also be two nodes or more, or be
    in a loop and not merely come before the next operand.
    """
    if not any(is_redundant(analysis, index) for index in run):
        return False
    if len(run) > 1:
        return True
    following = analysis.nodes[run[0] + 1]
    is_before_operand = isinstance(following, Number) or following.instruction.stack is Stack.PUSH
    return is_in_loop(analysis, run[0]) and not is_before_operand


def is_redundant(analysis: Analysis, index: int) -> bool:
    """Return whether leaving the node out provably makes no difference a few nodes later."""
    nodes = analysis.nodes
    for end in range(index + 1, min(index + LOOKAHEAD, len(nodes))):
        if analysis.can_replace(index, end, nodes[index + 1 : end]):
            return True
        if analysis.is_jump_target(end) or not nodes[end].always_falls_through:
            break
    return False


def is_in_loop(analysis: Analysis, index: int) -> bool:
    """Return whether a jump goes back to the node or above it, before the next STOP below it."""
    for node in analysis.nodes[index:]:
        if node.instruction.flow is Flow.STOP:
            return False
        is_jump = node.label and node.instruction.flow is not Flow.CALL
        if is_jump and analysis.target_index(node) <= index:
            return True
    return False
