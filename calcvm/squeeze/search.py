"""Applying the rewrites, in several orders, for as long as any of them saves a step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from ..asm.tree import Pointer
from ..machine.opcodes import NOP, STOP, Flow, Operand
from . import jumps
from .analysis import Analysis
from .counters import count_by_recall
from .local import respell_numbers, shorten_runs
from .presets import least_saving, make_preset, spare_registers
from .sharing import make_subroutine, merge_endings, move_into_subroutine
from .sketch import (
    KeptRoutine,
    LastStop,
    Sketch,
    ends_flow,
    size_of,
)

Rewrite = Callable[[Analysis], Iterator[Sketch]]

OF_FLOW: list[Rewrite] = [
    count_by_recall,
    jumps.drop_unreachable,
    jumps.drop_jump_to_next,
    jumps.turn_test,
    jumps.shortcut_jump,
    jumps.bypass_jump,
    jumps.call_last,
    jumps.fall_through,
    jumps.inline_call,
    merge_endings,
    move_into_subroutine,
]


def labels_of(sketch: Sketch) -> set[str]:
    return {label for node in sketch.nodes for label in node.labels}


def subroutine_by_register(analysis: Analysis) -> Iterator[Sketch]:
    """A subroutine that pays only with calls of one step, made together with its preset."""
    if not spare_registers(analysis.sketch, for_address=True):
        return
    for sketch in make_subroutine(analysis, call_size=1):
        (label,) = labels_of(sketch) - labels_of(analysis.sketch)
        for each in make_preset(Analysis(sketch)):
            is_worth_it = analysis.sketch.size - each.size >= least_saving(analysis.sketch)
            if each.presets[-1].value == label and is_worth_it:
                *earlier, made, kept = each.changes
                both = made._replace(
                    saved=made.saved + kept.saved, what=f"{made.what}; {kept.what}"
                )
                yield replace(each, changes=(*earlier, both))


def is_well_formed(sketch: Sketch) -> bool:
    """An indirect jump reads two digits, and С/П after ЕГГОГ skips exactly one step."""
    nodes = sketch.nodes
    steps = {label: size_of(nodes[:at]) for at, node in enumerate(nodes) for label in node.labels}
    for at, node in enumerate(nodes):
        is_indirect = isinstance(node, Pointer) or node.row.operand is Operand.POINTER
        if node.label and is_indirect and steps[node.label] >= 100:
            return False
        goes_on = node.row.flow is Flow.FAIL and not isinstance(node, LastStop)
        if goes_on and [each.op for each in nodes[at + 1 : at + 2]] not in ([STOP], [NOP]):
            return False
    kept = [at for at, node in enumerate(nodes) if isinstance(node, KeptRoutine)]
    stand_apart = all(at >= len(nodes) - len(kept) and ends_flow(nodes[at - 1]) for at in kept)
    return stand_apart and all(label in steps for label in sketch.addresses)


def improved(stages: list[Sketch], rewrites: list[Rewrite]) -> list[Sketch]:
    """Each sketch on the way. After a change it starts again from the first rewrite."""
    while True:
        sketch, analysis = stages[-1], Analysis(stages[-1])
        offers = (offer for rewrite in rewrites for offer in rewrite(analysis))
        better = next(
            (each for each in offers if each.size < sketch.size and is_well_formed(each)), None
        )
        if better is None:
            return stages
        stages = [*stages, better]


TIDY: list[Rewrite] = [*OF_FLOW, shorten_runs]
LONG_NUMBERS: Rewrite = partial(make_preset, addresses=False, least=2)
PRESETS: list[Rewrite] = [make_preset, subroutine_by_register, *TIDY]
REST: list[Rewrite] = [make_preset, make_subroutine, *TIDY]

# Sharing code and tidying it each hide chances from the other, so several orders are tried.
# Each pass of a pipeline runs until it saves no more.
PLAIN_PIPELINES = {
    "tidy, then share": [TIDY, [make_subroutine, *TIDY]],
    "share, then tidy": [[*OF_FLOW, make_subroutine, shorten_runs]],
}
PRESET_PIPELINES = {
    **{f"{name}, then preset": [*passes, PRESETS] for name, passes in PLAIN_PIPELINES.items()},
    "numbers first": [TIDY, [LONG_NUMBERS, subroutine_by_register, *REST]],
    "subroutines first": [TIDY, [subroutine_by_register, LONG_NUMBERS, *REST]],
}


def pipelines(presets: bool) -> dict[str, list[list[Rewrite]]]:
    return PLAIN_PIPELINES | (PRESET_PIPELINES if presets else {})


def squeezed(
    sketch: Sketch, presets: bool, on_progress: Callable[[], object] = lambda: None
) -> list[Sketch]:
    """The stages of the best pipeline. Those that begin alike share that work."""

    @cache
    def after(*passes: tuple[Rewrite, ...]) -> list[Sketch]:
        return improved(after(*passes[:-1]), list(passes[-1])) if passes else [sketch]

    results = []
    for passes in pipelines(presets).values():
        results.append(after(*map(tuple, passes), (respell_numbers,)))
        on_progress()
    return min(results, key=lambda stages: stages[-1].size)
