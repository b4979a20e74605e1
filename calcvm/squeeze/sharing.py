"""Rewrites that share code between paths: equal endings, and what follows a subroutine's calls."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow
from .analysis import Analysis
from .intermediate import (
    IntermediateForm,
    abbreviated_text_of,
    behaviour_signature,
    ends_flow,
    size_of,
    splice,
    with_labels,
)


class ConvergingPaths(NamedTuple):
    """The ends of two paths that go on to the same place. The first may jump into the other."""

    exit_index: int  # of the jump, RTN or final stop that ends the first path
    last: int  # of its last node that must equal the other's: the exit, or the node before it
    other_last: int  # of the other path's node that corresponds to `last`

    def would_overlap(self, start: int, other_start: int) -> bool:
        """Return whether the two paths' endings share a node if they begin at these indexes."""
        other_starts_inside = start <= other_start <= self.exit_index
        exit_is_inside_other = other_start <= self.exit_index <= self.other_last
        return other_starts_inside or exit_is_inside_other


class SharedEnding(NamedTuple):
    """The nodes from `start` through `last`, which can become a jump to equal code elsewhere."""

    steps_saved: int
    start: int
    last: int
    other_start: int  # the index of the equal code


def merge_endings(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each path that ends like another, and can jump into that one instead.

    This is tail merging, or cross-jumping. The rewrites that save most come first.
    """
    for ending in sorted(find_shared_endings(analysis), reverse=True):
        yield jump_to_equal_ending(analysis.form, ending)


def find_shared_endings(analysis: Analysis) -> Iterator[SharedEnding]:
    """Yield each ending of a path that can be replaced by a jump to equal code elsewhere.

    The jump must be shorter than the ending, and its own effect on number entry must do no harm.
    """
    jump = analysis.form.new_node(op.GTO)
    for paths in find_converging_paths(analysis):
        for start, other_start in match_backwards(analysis, paths):
            steps_saved = size_of(analysis.nodes[start : paths.exit_index + 1]) - jump.size
            if steps_saved <= 0:
                continue
            live = analysis.live_before[start]
            if analysis.are_equivalent(start, old=[], new=[jump], live=live):
                yield SharedEnding(steps_saved, start, paths.exit_index, other_start)


def find_converging_paths(analysis: Analysis) -> Iterator[ConvergingPaths]:
    """Yield each pair of paths that go on to the same place, and so may share their endings.

    Either both end in the same jump, RTN or final stop, or one ends in a GTO to the node that the
    other falls into.
    """
    exits = [(index, node) for index, node in analysis.reachable_nodes() if ends_flow(node)]
    for (index, node), (other_index, other_node) in permutations(exits, 2):
        if behaviour_signature(node) == behaviour_signature(other_node):
            yield ConvergingPaths(exit_index=index, last=index, other_last=other_index)
    for index, node in exits:
        is_only_fallen_into = not analysis.is_jump_target(index)
        if node.op == op.GTO and is_only_fallen_into and analysis.is_pure_jump(index):
            before_target = analysis.target_index(node) - 1
            yield ConvergingPaths(exit_index=index, last=index - 1, other_last=before_target)


def match_backwards(analysis: Analysis, paths: ConvergingPaths) -> Iterator[tuple[int, int]]:
    """Walk back along both paths while their nodes are equal, and yield each pair of indexes.

    Each pair is where an equal ending starts, in the first path and in the other. The walk ends
    where the paths would overlap, or the first could be entered or left midway.
    """
    start, other_start = paths.last, paths.other_last
    while min(start, other_start) >= 0 and analysis.is_reachable(start):
        node = analysis.nodes[start]
        if behaviour_signature(node) != behaviour_signature(analysis.nodes[other_start]):
            return
        if paths.would_overlap(start, other_start):
            return
        leaves_path = ends_flow(node) or node.instruction.flow is Flow.FAIL
        if leaves_path and start != paths.exit_index:
            return
        yield start, other_start
        if analysis.is_jump_target(start):
            return
        start -= 1
        other_start -= 1


def jump_to_equal_ending(form: IntermediateForm, ending: SharedEnding) -> IntermediateForm:
    """Return the form with the ending replaced by a GTO to the equal code elsewhere.

    That code gets a new label if it has none, or only entry labels that must stay unnamed.
    """
    nodes = list(form.nodes)
    if form.unnamed_entry_labels.issuperset(nodes[ending.other_start].labels):
        nodes[ending.other_start] = with_labels(
            nodes[ending.other_start], form.unused_label("shared")
        )
    labels = nodes[ending.other_start].labels
    label = next(label for label in labels if label not in form.unnamed_entry_labels)

    old = form.nodes[ending.start : ending.last + 1]
    jump = form.new_node(op.GTO, old[0], target=label)
    nodes = splice(nodes, ending.start, ending.last + 1, [jump])
    description = tr(
        "{old} is also at {label}, so it jumps there", old=abbreviated_text_of(old), label=label
    )
    return form.with_change(nodes, old[0], description)


def move_into_subroutine(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each node that follows several calls, and can move into the subroutine.

    Its copies are dropped, and one goes before the RTN. It then runs for the subroutine's other
    calls too, where it must do no harm.
    """
    for return_index, sites in find_return_sites(analysis).items():
        for sharing_sites in group_sites_by_node(analysis, sites):
            if len(sharing_sites) > 1:
                yield from move_before_return(analysis, return_index, sites, sharing_sites)


def find_return_sites(analysis: Analysis) -> dict[int, list[int]]:
    """Return, by the index of each RTN, the indexes that it returns to. Both are in order.

    A RTN is left out if another RTN can return to one of the same places.
    """
    sites_by_return = defaultdict(set)
    returns_by_site = defaultdict(set)
    for index, call_stack in analysis.points:
        if analysis.nodes[index].op == op.RTN:
            site = call_stack[-1]
            sites_by_return[index].add(site)
            returns_by_site[site].add(index)
    return {
        index: sorted(sites)
        for index, sites in sorted(sites_by_return.items())
        if all(len(returns_by_site[site]) == 1 for site in sites)
    }


def group_sites_by_node(analysis: Analysis, sites: list[int]) -> list[list[int]]:
    """Group `sites`, the indexes just after calls, so that each group's nodes act alike.

    A node that jumps, stops or is jumped to cannot move, and is left out.
    """
    groups = defaultdict(list)
    for site in sites:
        node = analysis.nodes[site]
        if node.always_falls_through and not analysis.is_jump_target(site):
            groups[behaviour_signature(node)].append(site)
    return list(groups.values())


def move_before_return(
    analysis: Analysis, return_index: int, sites: list[int], sharing_sites: list[int]
) -> Iterator[IntermediateForm]:
    """Yield the rewrite that moves the node at `sharing_sites` before the RTN, if it is safe.

    `sites` are all the indexes that the RTN returns to, and `sharing_sites` are those at which a
    copy of the node stands. The move must be proved for all of `sites`.
    """
    return_node = analysis.nodes[return_index]
    follower = analysis.nodes[sharing_sites[-1]]
    moved = replace(follower, labels=(), place=return_node.place, is_moved=return_node.is_moved)
    new_ending = [moved, return_node]

    for site in sites:
        if site in sharing_sites:
            old_ending = [return_node, follower]
            live = analysis.live_before[site + 1]
        else:
            old_ending = [return_node]
            live = analysis.live_before[site]
        if not analysis.are_equivalent(return_index, old_ending, new_ending, live):
            return

    nodes = list(analysis.nodes)
    for index in sorted([return_index, *sharing_sites], reverse=True):  # so that indexes stay valid
        nodes = splice(nodes, index, index + 1, new_ending if index == return_index else [])
    description = tr("{old} moves into the subroutine that it follows", old=follower)
    yield analysis.form.with_change(nodes, follower, description)
