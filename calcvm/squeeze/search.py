"""Applying the rewrites, in several orders, for as long as any of them saves a step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ..machine.opcodes import NOP, STOP, Flow, Operand
from . import jumps
from .analysis import Analysis
from .local import respell_numbers, shorten_runs
from .nodes import POINTER, Draft, size_of
from .presets import make_preset, spare_registers
from .sharing import make_subroutine, merge_endings

Rewrite = Callable[[Analysis], Iterator[Draft]]

OF_FLOW: list[Rewrite] = [
    jumps.drop_unreachable,
    jumps.drop_jump_to_next,
    jumps.turn_test,
    jumps.shortcut_jump,
    jumps.bypass_jump,
    jumps.call_last,
    jumps.fall_through,
    jumps.inline_call,
    merge_endings,
]


def subroutine_by_register(analysis: Analysis) -> Iterator[Draft]:
    """A subroutine that pays only with calls of one step, made together with its preset."""
    if not spare_registers(analysis.draft, for_address=True):
        return
    for draft in make_subroutine(analysis, call_size=1):
        label = next(node.labels[0] for node in reversed(draft.nodes) if node.labels)
        for each in make_preset(Analysis(draft)):
            if each.presets[-1].value == label:
                *earlier, made, kept = each.changes
                both = made._replace(
                    saved=made.saved + kept.saved, what=f"{made.what}; {kept.what}"
                )
                yield replace(each, changes=(*earlier, both))


def is_well_formed(draft: Draft) -> bool:
    """An indirect jump reads two digits, and С/П after ЕГГОГ skips exactly one step."""
    nodes = draft.nodes
    steps = {label: size_of(nodes[:at]) for at, node in enumerate(nodes) for label in node.labels}
    for at, node in enumerate(nodes):
        is_indirect = node.op == POINTER or node.row.operand is Operand.POINTER
        if node.target and is_indirect and steps[node.target] >= 100:
            return False
        goes_on = node.row.flow is Flow.FAIL and not node.is_final
        if goes_on and [each.op for each in nodes[at + 1 : at + 2]] not in ([STOP], [NOP]):
            return False
    return all(label in steps for label in draft.addresses)


def improved(stages: list[Draft], rewrites: list[Rewrite]) -> list[Draft]:
    """Each draft on the way. After a change it starts again from the first rewrite."""
    while True:
        draft, analysis = stages[-1], Analysis(stages[-1])
        offers = (offer for rewrite in rewrites for offer in rewrite(analysis))
        better = next(
            (each for each in offers if each.size < draft.size and is_well_formed(each)), None
        )
        if better is None:
            return stages
        stages = [*stages, better]


def squeezed(draft: Draft, presets: bool) -> list[Draft]:
    """Sharing code and tidying it each hide chances from the other, so either may go first."""
    tidy = [*OF_FLOW, shorten_runs]
    tidied = improved([draft], tidy)
    plain = [
        improved(tidied, [make_subroutine, *tidy]),
        improved([draft], [*OF_FLOW, make_subroutine, shorten_runs]),
    ]
    results = list(plain)
    if presets:
        numbers: Rewrite = partial(make_preset, addresses=False, least=2)
        results += [
            improved(stages, [make_preset, subroutine_by_register, *tidy]) for stages in plain
        ]
        orders: list[list[Rewrite]] = [
            [numbers, subroutine_by_register],
            [subroutine_by_register, numbers],
        ]
        for first in orders:
            results.append(improved(tidied, [*first, make_preset, make_subroutine, *tidy]))
    results = [improved(stages, [respell_numbers]) for stages in results]
    return min(results, key=lambda stages: stages[-1].size)
