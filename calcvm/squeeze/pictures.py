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
    """Return the form with each node that seems only to keep X on display made a PictureHold.

    A game draws its pictures in that way. No rewrite drops a PictureHold.
    """
    analysis = Analysis(form)
    nodes = list(form.nodes)
    for stretch in stretches_that_hold_x(analysis):
        if is_picture(analysis, stretch):
            for index in stretch:
                nodes[index] = convert_node(nodes[index], PictureHold, nodes[index].op)
    return replace(form, nodes=tuple(nodes))


def unmark_pictures(form: IntermediateForm) -> IntermediateForm:
    """Return the form with each PictureHold made an ordinary node, which a rewrite may drop."""
    nodes = (
        convert_node(node, Operation, node.op) if isinstance(node, PictureHold) else node
        for node in form.nodes
    )
    return replace(form, nodes=tuple(nodes))


def stretches_that_hold_x(analysis: Analysis) -> Iterator[list[int]]:
    """Yield the reachable indexes of each stretch of adjacent nodes that leave X unchanged."""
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


def is_picture(analysis: Analysis, stretch: list[int]) -> bool:
    """Return whether a stretch of nodes that leave X unchanged is there to show X.

    `stretch` holds their indexes. At least one of them must be needless for the calculation. A lone
    node must also be in a loop, and not be followed by a number or a recall, as the ENTER between
    two operands is.
    """
    if not any(is_redundant(analysis, index) for index in stretch):
        return False
    if len(stretch) > 1:
        return True
    (index,) = stretch
    following = analysis.nodes[index + 1]
    is_before_operand = isinstance(following, Number) or following.instruction.stack is Stack.PUSH
    return is_in_loop(analysis, index) and not is_before_operand


def is_redundant(analysis: Analysis, index: int) -> bool:
    """Return whether leaving the node out provably makes no difference a few nodes later."""
    nodes = analysis.nodes
    for end in range(index + 1, min(index + LOOKAHEAD, len(nodes))):
        without_node = nodes[index + 1 : end]
        if analysis.can_replace(index, end, without_node):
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
