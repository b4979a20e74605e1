"""The pass manager: it applies the rewrites, in several orders, while any of them saves a step.

A rewrite is a generator. Given the analysis of a form, it yields new forms, each with one proved
change. A pass is a tuple of rewrites, in order of preference, and a pipeline is a tuple of passes.
The stages of a pipeline are the forms that it goes through: the original, and one for each change.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ..asm.tree import Item
from . import jumps
from .analysis import Analysis
from .counters import count_by_recall
from .intermediate import (
    SKIPPABLE_AFTER_ERROR,
    IntermediateForm,
    KeptRoutine,
    ends_flow,
    is_resumable_error,
    labels_in,
)
from .peephole import respell_numbers, shorten_straight_code
from .presets import make_preset, spare_registers
from .reach import targets_out_of_reach
from .sharing import merge_endings, move_into_subroutine
from .subroutines import make_indirect_subroutine, make_subroutine

Rewrite = Callable[[Analysis], Iterator[IntermediateForm]]
Pass = tuple[Rewrite, ...]
Pipeline = tuple[Pass, ...]


def spend_spare_register(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield the rewrites that compete for a spare register, the one that saves most first.

    The register may hold a number, the address of a label, the address of a new subroutine, or a
    new subroutine's parameter.
    """
    rivals = [*make_preset(analysis), *make_indirect_subroutine(analysis)]
    if spare_registers(analysis.form):
        rivals += make_subroutine(analysis)
    yield from sorted(rivals, key=lambda form: form.size)


FLOW_REWRITES: Pass = (
    count_by_recall,
    jumps.drop_unreachable,
    jumps.drop_jump_to_next,
    jumps.invert_test_over_jump,
    jumps.replace_jump_to_exit,
    jumps.thread_jump,
    jumps.eliminate_tail_call,
    jumps.move_block_to_jump,
    jumps.inline_call,
    merge_endings,
    move_into_subroutine,
)
# Tidying: every rewrite that needs neither a new subroutine nor a preset.
TIDY_PASS: Pass = (*FLOW_REWRITES, shorten_straight_code)
SHARE_PASS: Pass = (make_subroutine, *TIDY_PASS)
# Sharing that takes no spare register, so that all are left for PRESET_PASS to deal out.
EXACT_SHARE_PASS: Pass = (partial(make_subroutine, allow_parameter=False), *TIDY_PASS)
PRESET_PASS: Pass = (spend_spare_register, *EXACT_SHARE_PASS)
FINAL_PASS: Pass = (respell_numbers,)  # it ends every pipeline
preset_long_numbers: Rewrite = partial(make_preset, include_addresses=False, min_saving=2)

# Sharing code and tidying it each hide chances from the other, so several orders are tried.
TIDY_THEN_SHARE: Pipeline = (TIDY_PASS, SHARE_PASS)
SHARE_THEN_TIDY: Pipeline = ((*FLOW_REWRITES, make_subroutine, shorten_straight_code),)
# Numbers and subroutines compete for the spare registers.
NUMBERS_FIRST: Pipeline = (
    TIDY_PASS,
    (preset_long_numbers, make_indirect_subroutine, make_preset, *SHARE_PASS),
)
SUBROUTINES_FIRST: Pipeline = (
    TIDY_PASS,
    (make_indirect_subroutine, preset_long_numbers, make_preset, *SHARE_PASS),
)

PLAIN_PIPELINES = [TIDY_THEN_SHARE, SHARE_THEN_TIDY]
PRESET_PIPELINES = [
    (*TIDY_THEN_SHARE, PRESET_PASS),
    (*SHARE_THEN_TIDY, PRESET_PASS),
    (TIDY_PASS, EXACT_SHARE_PASS, PRESET_PASS),
    NUMBERS_FIRST,
    SUBROUTINES_FIRST,
]


def pipelines_to_try(use_presets: bool) -> list[Pipeline]:
    """Return the pipelines to try, with or without those that preset registers."""
    if use_presets:
        return PLAIN_PIPELINES + PRESET_PIPELINES
    return PLAIN_PIPELINES


def run_best_pipeline(
    form: IntermediateForm, use_presets: bool, on_progress: Callable[[], object] = lambda: None
) -> list[IntermediateForm]:
    """Run every pipeline on the form, and return the stages of the one that ends shortest.

    A pipeline is one order of rewrites. Its stages are the given form, and the form after each
    change. The earliest pipeline wins a tie. `on_progress` is called after each pipeline.
    """
    # Pipelines often begin alike, or come to the same form, and then they share the work.
    finished_passes: dict[tuple[object, ...], list[IntermediateForm]] = {}

    def run_pipeline(pipeline: Pipeline) -> list[IntermediateForm]:
        """Run the passes in order; return the starting form, and the form after each change."""
        stages = [form]
        for rewrites in pipeline:
            latest = stages[-1]
            key = (latest.nodes, latest.changes, rewrites)
            if key not in finished_passes:
                finished_passes[key] = run_pass(latest, rewrites)
            stages += finished_passes[key][1:]
        return stages

    results = []
    for pipeline in pipelines_to_try(use_presets):
        results.append(run_pipeline((*pipeline, FINAL_PASS)))
        on_progress()
    return min(results, key=lambda stages: stages[-1].size)


def run_pass(form: IntermediateForm, rewrites: Pass) -> list[IntermediateForm]:
    """Apply the rewrites until none saves a step; return the given form and each later stage.

    After each change it starts again from the first rewrite.
    """
    stages = [form]
    while shorter := first_improvement(stages[-1], rewrites):
        stages.append(shorter)
    return stages


def first_improvement(form: IntermediateForm, rewrites: Pass) -> IntermediateForm | None:
    """Analyse the form, and return the first shorter, valid form that a rewrite yields, or None."""
    analysis = Analysis(form)
    for rewrite in rewrites:
        for candidate in rewrite(analysis):
            if candidate.size < form.size and has_valid_layout(candidate):
                return candidate
    return None


def has_valid_layout(form: IntermediateForm) -> bool:
    """Return whether the form obeys the rules on where code stands, which no proof covers.

    Indirect jumps must reach their targets, С/П after an ERROR must skip a harmless step, `.keep`
    subroutines must come last, and the labels that .set and .keep lines name must still exist.
    """
    return (
        not targets_out_of_reach(form.nodes)
        and errors_skip_harmless_steps(form.nodes)
        and kept_routines_stand_last(form.nodes)
        and form.directive_labels.issubset(labels_in(form.nodes))
    )


def errors_skip_harmless_steps(nodes: Sequence[Item]) -> bool:
    """Return whether each resumable ERROR is followed by a STOP or NOP, for С/П to skip."""
    for index, node in enumerate(nodes):
        if not is_resumable_error(node):
            continue
        if index + 1 == len(nodes) or nodes[index + 1].op not in SKIPPABLE_AFTER_ERROR:
            return False
    return True


def kept_routines_stand_last(nodes: Sequence[Item]) -> bool:
    """Return whether the `.keep` subroutines are the last nodes, and nothing falls into them."""
    routine_indexes = [index for index, node in enumerate(nodes) if isinstance(node, KeptRoutine)]
    first_allowed = len(nodes) - len(routine_indexes)
    return all(index >= first_allowed and ends_flow(nodes[index - 1]) for index in routine_indexes)
