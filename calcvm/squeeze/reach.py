"""Keeps the targets of indirect jumps within their reach, which is steps 00-99.

A subroutine usually stands at the end of a program, and those that squeeze makes always do. In a
long program its address then fits no register, unless it moves up.

A *block* here runs to the next jump, RTN or final stop. Nothing falls into it or out of it, so the
blocks after the first may stand in any order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..asm.tree import Item, LabelAsNumber, with_steps
from ..machine.opcodes import Operand
from .intermediate import INDIRECT_STEP_LIMIT, KeptRoutine, ends_flow, labels_in, size_of

Block = list[Item]


def indirect_targets(nodes: Sequence[Item]) -> set[str]:
    """Return the labels whose addresses the nodes type, or jump to through a register."""
    targets = set()
    for node in nodes:
        is_indirect = isinstance(node, LabelAsNumber) or node.instruction.operand is Operand.POINTER
        if is_indirect and node.label:
            targets.add(node.label)
    return targets


def targets_out_of_reach(nodes: Sequence[Item]) -> set[str]:
    """Return the labels past step 99 that are typed, or jumped to indirectly."""
    far_nodes = [node for step, node in with_steps(nodes) if step >= INDIRECT_STEP_LIMIT]
    return labels_in(far_nodes) & indirect_targets(nodes)


def bring_targets_into_reach(nodes: Sequence[Item]) -> list[Item] | None:
    """Return the nodes with blocks moved up, so that every indirect jump reaches its target.

    Return None if no order that is tried achieves that. The first block stays first, and the
    `.keep` subroutines stay last, as does a last block that has no end.
    """
    first, *blocks = split_into_blocks(nodes)
    fixed_end: Block = []
    while blocks and not can_move(blocks[-1]):
        fixed_end = blocks.pop() + fixed_end

    for order in orders_to_try(blocks, targets_out_of_reach(nodes), indirect_targets(nodes)):
        result = [*first, *(node for block in order for node in block), *fixed_end]
        if not targets_out_of_reach(result):
            return result
    return None


def split_into_blocks(nodes: Sequence[Item]) -> list[Block]:
    """Split the nodes after each jump, RTN or final stop."""
    blocks: list[Block] = [[]]
    for node in nodes:
        if blocks[-1] and ends_flow(blocks[-1][-1]):
            blocks.append([])
        blocks[-1].append(node)
    return blocks


def can_move(block: Block) -> bool:
    """Return whether other code may follow the block: it has an end, and is not under `.keep`."""
    return ends_flow(block[-1]) and not isinstance(block[-1], KeptRoutine)


def orders_to_try(
    blocks: list[Block], far_targets: set[str], all_targets: set[str]
) -> Iterator[list[Block]]:
    """Yield other orders of the blocks, starting with those that disturb the source least.

    The blocks with `far_targets` move up past one block, then past two, and so on. That may push
    another target out of reach, so the last order has every block with a target first, by size.
    """
    far, near = partition_by_labels(blocks, far_targets)
    for position in reversed(range(len(near))):
        yield [*near[:position], *map(mark_moved, far), *near[position:]]
    with_targets, others = partition_by_labels(blocks, all_targets)
    yield [*map(mark_moved, sorted(with_targets, key=size_of)), *others]


def partition_by_labels(blocks: list[Block], labels: set[str]) -> tuple[list[Block], list[Block]]:
    """Return the blocks that define any of the labels, and the other blocks."""
    having = [block for block in blocks if labels & labels_in(block)]
    lacking = [block for block in blocks if not labels & labels_in(block)]
    return having, lacking


def mark_moved(block: Block) -> Block:
    """Return the block with its nodes marked as moved from their source lines."""
    return [replace(node, is_moved=True) for node in block]
