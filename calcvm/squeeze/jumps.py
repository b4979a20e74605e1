"""Rewrites of jumps and calls. Each yields one shorter form for each place where it applies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..asm.tree import Item
from ..language import tr
from ..machine import opcodes as op
from .analysis import Analysis
from .intermediate import (
    FinalStop,
    Flash,
    IntermediateForm,
    behaviour_signature,
    ends_flow,
    is_resumable_error,
    labels_in,
    labels_used_by,
    splice,
    with_labels,
)
from .symbolic import Branch

OPPOSITE_TEST = {op.JZ: op.JNZ, op.JNZ: op.JZ, op.JNEG: op.JNONNEG, op.JNONNEG: op.JNEG}


def find_reachable(analysis: Analysis, *opcodes: int) -> Iterator[tuple[int, Item]]:
    """Yield the index and the node of each reachable node that has one of these opcodes."""
    for index, node in analysis.reachable_nodes():
        if node.op in opcodes:
            yield index, node


def drop_unreachable(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield at most one rewrite, which drops all the unreachable nodes together.

    If a remaining node names even one of their labels, none is dropped. The step that С/П skips
    after ЕГГОГ stays, although it is never executed.
    """
    remaining = []
    dropped = []
    for index, node in enumerate(analysis.nodes):
        is_skipped_after_error = index > 0 and is_resumable_error(analysis.nodes[index - 1])
        if analysis.is_reachable(index) or is_skipped_after_error:
            remaining.append(node)
        else:
            dropped.append(node)
    undefined_labels = labels_used_by(remaining) - labels_in(remaining)
    if dropped and not undefined_labels:
        description = tr("code that nothing leads to is dropped")
        yield analysis.form.with_change(remaining, dropped[0], description)


def drop_jump_to_next(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each GTO that can be dropped because it goes to the very next node."""
    for index, jump in find_reachable(analysis, op.GTO):
        if analysis.target_index(jump) == index + 1 and analysis.is_pure_jump(index):
            nodes = splice(analysis.nodes, index, index + 1, [])
            description = tr("{old} is dropped: it goes to the next step", old=jump)
            yield analysis.form.with_change(nodes, jump, description)


def invert_test_over_jump(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each test that only jumps over a GTO: `JZ a  GTO b  a:` becomes `JNZ b`.

    A test refreshes X2 only when it does not jump, so both outcomes must be proved.
    """
    form = analysis.form
    for index, test in find_reachable(analysis, *OPPOSITE_TEST):
        jump = form.nodes[index + 1]
        jumps_over_gto = jump.op == op.GTO and analysis.target_index(test) == index + 2
        if not jumps_over_gto or analysis.is_jump_target(index + 1):
            continue
        inverted = form.new_node(OPPOSITE_TEST[test.op], test, target=jump.label)
        agrees_going_on = analysis.are_equivalent(
            index,
            old=[Branch(test, jumps=True)],
            new=[Branch(inverted, jumps=False)],
            live=analysis.live_before[index + 2],
        )
        agrees_jumping_away = analysis.are_equivalent(
            index,
            old=[Branch(test, jumps=False), jump],
            new=[Branch(inverted, jumps=True)],
            live=analysis.live_after[index + 1],
        )
        if agrees_going_on and agrees_jumping_away:
            nodes = splice(form.nodes, index, index + 2, [inverted])
            description = tr("{old} becomes {new}", old=f"{test} {jump}", new=inverted)
            yield form.with_change(nodes, test, description)


def replace_jump_to_exit(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each GTO to a RTN or a final STOP, which becomes that instruction."""
    for index, jump in find_reachable(analysis, op.GTO):
        target = analysis.nodes[analysis.target_index(jump)]
        is_final_stop = target.op == op.STOP and isinstance(target, FinalStop)
        if (target.op == op.RTN or is_final_stop) and not isinstance(jump, Flash):
            copy = replace(target, place=jump.place, is_moved=jump.is_moved)
            nodes = splice(analysis.nodes, index, index + 1, [copy])
            description = tr("{old} becomes {new}", old=jump, new=copy)
            yield analysis.form.with_change(nodes, jump, description)


def thread_jump(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each GTO that only jumps lead to, sending them straight to its target.

    The GTO is dropped, and its labels move to its target. It must affect nothing that is live.
    """
    for index, jump in find_reachable(analysis, op.GTO):
        is_entry = index in analysis.graph.entries
        is_only_jumped_to = not is_entry and ends_flow(analysis.nodes[index - 1])
        jumps_to_itself = jump.label in jump.labels
        if is_only_jumped_to and not jumps_to_itself and analysis.is_pure_jump(index):
            nodes = list(analysis.nodes)
            target = analysis.target_index(jump)
            nodes[target] = with_labels(nodes[target], *jump.labels)
            del nodes[index]
            description = tr("jumps to {old} go straight to its target", old=jump)
            yield analysis.form.with_change(nodes, jump, description)


def eliminate_tail_call(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each call that is followed by RTN: `GSB a  RTN` becomes `GTO a`."""
    form = analysis.form
    for index, call in find_reachable(analysis, op.GSB):
        if not analysis.is_reachable(index + 1) or analysis.is_jump_target(index + 1):
            continue
        following = form.nodes[index + 1]
        # A `.keep` subroutine has the opcode of RTN too, so the opcode alone does not tell.
        is_ordinary_return = behaviour_signature(following) == behaviour_signature(
            form.new_node(op.RTN)
        )
        if is_ordinary_return and not isinstance(call, Flash) and analysis.is_pure_jump(index + 1):
            jump = form.new_node(op.GTO, call, target=call.label)
            description = tr("{old} becomes {new}", old=f"{call} {following}", new=jump)
            yield form.with_change(splice(form.nodes, index, index + 2, [jump]), call, description)


def move_block_to_jump(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each GTO that can be replaced by the block that it jumps to.

    The block runs from the target through the next jump, RTN or final stop. It is moved, not
    copied, so nothing may fall into it.
    """
    for index, jump in find_reachable(analysis, op.GTO):
        block = find_movable_block(analysis, jump)
        if block is None or index in block or not analysis.is_pure_jump(index):
            continue
        block_nodes = analysis.nodes[block.start : block.stop]
        nodes = move_block(analysis.nodes, block, destination=index, new=block_nodes)
        description = tr(
            "{label} is moved here, so {old} is not needed", label=jump.label, old=jump
        )
        yield analysis.form.with_change(nodes, jump, description)


def inline_call(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each straight subroutine with one caller, moving its body to the call."""
    for index, call in find_reachable(analysis, op.GSB):
        block = find_movable_block(analysis, call)
        if block is None or index in block or not is_inlinable(analysis, block):
            continue
        *body, final_return = analysis.nodes[block.start : block.stop]
        as_called = [call, *body, final_return]
        if analysis.are_equivalent(index, as_called, body, analysis.live_before[index + 1]):
            nodes = move_block(analysis.nodes, block, destination=index, new=body)
            description = tr("{label} has one caller, so it is moved here", label=call.label)
            yield analysis.form.with_change(nodes, call, description)


def is_inlinable(analysis: Analysis, block: range) -> bool:
    """Return whether the block is straight code and then RTN, and only one node refers to it.

    A block in which the user may start a run is not inlinable.
    """
    *body, last = analysis.nodes[block.start : block.stop]
    is_straight_routine = (
        body and last.op == op.RTN and all(node.always_falls_through for node in body)
    )
    has_user_entry = any(entry in block for entry in analysis.graph.entries)
    if not is_straight_routine or has_user_entry:
        return False
    targets = [analysis.target_index(node) for node in analysis.nodes if node.label]
    references = [target for target in targets if target in block]
    return len(references) == 1


def find_movable_block(analysis: Analysis, jump: Item) -> range | None:
    """Return the indexes from the jump's target through the next jump, RTN or final stop.

    Return None if control can fall into that block from above, or if it has no such end.
    """
    nodes = analysis.nodes
    start = analysis.target_index(jump)
    if start == 0 or not ends_flow(nodes[start - 1]):
        return None
    for last in range(start, len(nodes)):
        if ends_flow(nodes[last]):
            return range(start, last + 1)
    return None


def move_block(
    nodes: Sequence[Item], block: range, destination: int, new: Sequence[Item]
) -> list[Item]:
    """Return the nodes without the block, and with `new` in place of the node at `destination`.

    The new nodes are marked as moved, and the first takes over the replaced node's labels.
    """
    moved = [replace(node, is_moved=True) for node in new]
    moved[0] = with_labels(moved[0], *nodes[destination].labels)
    result = []
    for index, node in enumerate(nodes):
        if index == destination:
            result += moved
        elif index not in block:
            result.append(node)
    return result
