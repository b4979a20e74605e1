"""The whole job: lower a program, shorten it, check it, and undo changes if the check fails."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

from ..asm.program import Program, SetupAction
from ..asm.tree import Assignment, address_at, with_steps
from ..calculator import Calculator
from ..comparing.inputs import Inputs
from ..errors import CalcError, Place
from ..formats.reader import read_text
from ..formats.writers import to_source
from ..language import tr
from ..machine.models import DRAFT, MK61, Model
from ..machine.opcodes import STOP
from ..workbench.profiler import decode_paths
from .check import Checker, Verdict
from .contract import ALLOWANCES, EVERYDAY_BOUNDS, Contract, LeftAloneError, build_contract
from .flashes import unmark_flashes
from .intermediate import (
    Change,
    FinalStop,
    IntermediateForm,
    has_unconfined_access,
    touched_places,
)
from .losses import Losses, Version, find_losses, lost_setup
from .lowering import lower_program
from .passes import TIDY_PASS, run_best_pipeline, run_pass
from .source import write_source


@dataclass
class SqueezeResult:
    """A squeezed program, with the changes that led to it and the verdict of its check."""

    source: str
    program: Program  # that source, assembled
    verdict: Verdict
    changes: tuple[Change, ...] = ()
    notes: list[str] = field(default_factory=list)
    losses: Losses = field(default_factory=Losses)


def squeeze(
    program: Program,
    checker: Checker,
    templates: list[Inputs],
    use_presets: bool = True,
    on_progress: Callable[[], object] = lambda: None,
) -> SqueezeResult:
    """Shorten the program as far as the rewrites can, and return the result after checking it.

    `templates` are the keys that the user is known to press. A program whose code cannot move comes
    back unchanged, with a note. If the original fails the check, the verdict has a fault and
    nothing is squeezed. `on_progress` is called after each pipeline, and after the final check.
    """
    source_program = as_source_program(program)
    if source_program is program:
        return squeeze_source(program, program, checker, templates, use_presets, on_progress)

    # Source holds only the registers of a listing's set-up, so the check must not see the rest.
    loaded = load_listing(program)
    original = as_runnable(source_program) if checker.original else None
    checker = replace(checker, original=original, angle=checker.angle or loaded.angle)
    result = squeeze_source(source_program, program, checker, templates, use_presets, on_progress)
    result.losses.given_up.extend(lost_setup(loaded))
    return result


def squeeze_source(
    program: Program,
    as_written: Program,
    checker: Checker,
    templates: list[Inputs],
    use_presets: bool,
    on_progress: Callable[[], object],
) -> SqueezeResult:
    """Do `squeeze` on plain source. `as_written` is the same, or the listing that it came from."""
    try:
        contract = build_contract(program, templates, checker.answer_registers, checker.allowed)
        form = lower_program(program, contract, as_written)
    except LeftAloneError as reason:
        return leave_alone(program, checker, reason)

    checker = replace(checker, final_addresses=final_stop_addresses(form, program))
    original_verdict = check_if_runnable(program, checker)
    if original_verdict.fault:
        return SqueezeResult(source="", program=program, verdict=original_verdict)

    try:
        stages = run_best_pipeline(form, use_presets, on_progress)
        notes = notes_on_further_savings(stages[-1], program, templates, checker)
    except LeftAloneError as reason:  # a new subroutine can make the chains of calls too many
        return leave_alone(program, checker, reason)
    if use_presets and has_unconfined_access(form.nodes):
        notes.append(
            tr(
                "KSTO or KRCL may reach any register, so there are no presets and every store "
                "stays. An .array line says where they may reach."
            )
        )
    result = last_passing_result(stages, program, checker, original_verdict)
    last_stage = stages[len(result.changes)]
    losses = find_losses(
        Version(program, form), Version(result.program, last_stage), as_written, checker
    )
    on_progress()
    changes = with_places_as_written(result.changes, program, as_written)
    return replace(result, changes=changes, notes=notes + result.notes, losses=losses)


def with_places_as_written(
    changes: tuple[Change, ...], program: Program, as_written: Program
) -> tuple[Change, ...]:
    """Return the changes with their places in the user's file, if `program` is its disassembly."""
    written_places = dict(zip(program.places, as_written.places, strict=False))
    return tuple(
        change._replace(place=written_places.get(change.place, change.place)) for change in changes
    )


def leave_alone(program: Program, checker: Checker, reason: LeftAloneError) -> SqueezeResult:
    """Return a result with the program's own source, checked, and a note on why it is unchanged."""
    source = "\n".join(line.source for line in program.lines).rstrip()
    if not checker.inputs:  # do not guess inputs only to compare the program with itself
        checker = checker.without_comparison()
    verdict = check_if_runnable(program, checker)
    heading = tr("Left as it is, because its steps must not move:")
    note = "\n  ".join([heading, *str(reason).splitlines()])
    return SqueezeResult(source, program, verdict, notes=[note])


def last_passing_result(
    stages: list[IntermediateForm], original: Program, checker: Checker, original_verdict: Verdict
) -> SqueezeResult:
    """Return the result of the final stage, or of an earlier one if the final one fails the check.

    `stages` are the original form, and the form after each change. If the last one fails, the first
    failing stage is found by bisection, and the one before it is returned with a note.
    """
    unreached = unreached_places(original, original_verdict)

    @cache
    def result_at(stage: int) -> SqueezeResult:
        """Return this stage as source, assembled and checked, with the changes up to it.

        If its bytes are the original's, it gets the original's verdict and is not checked again.
        """
        source, program = assemble_form(stages[stage], original)
        is_unchanged = program.code == original.code
        verdict = original_verdict if is_unchanged else check_if_runnable(program, checker)
        changes = list_changes(stages[: stage + 1], unreached)
        return SqueezeResult(source, program, verdict, changes)

    def fails_check(stage: int) -> bool:
        """Return whether the program at this stage fails the check."""
        return bool(result_at(stage).verdict.fault)

    final = len(stages) - 1
    fault = result_at(final).verdict.fault
    if not fault:
        return result_at(final)
    first_failing = bisect_left(range(final), True, key=fails_check)
    last_passing = max(first_failing - 1, 0)
    note = tr("Further changes were left out, since they failed the check: {fault}", fault=fault)
    return replace(result_at(last_passing), notes=[note])


def assemble_form(form: IntermediateForm, original: Program) -> tuple[str, Program]:
    """Write the form as source, and return that text and the program that it assembles to.

    A draft that has become short enough for the MK-61 loses its .model line.
    """
    draft_now_fits = original.model == DRAFT and form.size <= MK61.steps
    source = write_source(form, original, drop_model=draft_now_fits)
    program = read_text(source, original.name, target_model(original), "source", any_length=True)
    return source, program


def target_model(program: Program) -> Model:
    """Return the real device that the program must fit: its own model, or the MK-61 for a draft."""
    return MK61 if program.model == DRAFT else program.model


def as_runnable(program: Program) -> Program | None:
    """Return the program, moved to the draft model if it is too long; None if it fits no model."""
    if len(program.code) > DRAFT.steps:
        return None
    if len(program.code) > program.model.steps:
        return replace(program, model=DRAFT)
    return program


def check_if_runnable(program: Program, checker: Checker) -> Verdict:
    """Check the program. If it is too long to run on any model, return an empty verdict."""
    runnable = as_runnable(program)
    return checker.check(runnable) if runnable else Verdict()


def as_source_program(program: Program) -> Program:
    """Return the program if it was plain source; otherwise disassemble it and read that source.

    Plain source has no set-up but .set lines. What any other set-up leaves in the registers becomes
    presets. Raise CalcError if the program must be disassembled, and is too long for every model.
    """
    set_lines = [line for line in program.statements if isinstance(line.directive, Assignment)]
    is_plain_source = program.items and len(set_lines) == len(program.setup)
    if is_plain_source:
        return program
    registers = load_listing(program).state.registers
    place = program.places[0]
    presets = [
        SetupAction("set", place, register, number=number)
        for register, number in enumerate(registers)
        if number
    ]
    source = to_source(replace(program, setup=presets))
    return read_text(source, program.name, program.model, "source", any_length=True)


def load_listing(program: Program) -> Calculator:
    """Return a calculator with the listing loaded; raise CalcError if it fits no model."""
    runnable = as_runnable(program)
    if runnable is None:
        raise CalcError(
            tr("a listing of over {count:step|steps} has no addresses", count=DRAFT.steps)
        )

    calc = Calculator(seed=0)
    calc.load(runnable)
    return calc


def final_stop_addresses(form: IntermediateForm, program: Program) -> frozenset[int]:
    """Return the addresses at which the original program rests after each of its final stops."""
    final_places = {node.place for node in form.nodes if isinstance(node, FinalStop)}
    addresses = set()
    for step, item in with_steps(program.items):
        if item.place in final_places:
            next_step = step + 1 if item.op == STOP else step + 2  # ЕГГОГ skips a step
            addresses.add(address_at(next_step))
    return frozenset(addresses)


def unreached_places(program: Program, verdict: Verdict) -> set[Place]:
    """Return the source places of the program's items that its check never executed."""
    model = DRAFT if len(program.code) > program.model.steps else program.model
    executed_steps = {passage.step for passage in decode_paths(verdict.paths, program.code, model)}
    return {item.place for step, item in with_steps(program.items) if step not in executed_steps}


def list_changes(stages: list[IntermediateForm], unreached: set[Place]) -> tuple[Change, ...]:
    """Return the change that made each stage after the first.

    `is_reached` is False on a change that touched code at one of the `unreached` places.
    """
    changes = []
    for before, after in pairwise(stages):
        is_reached = unreached.isdisjoint(touched_places(before, after))
        changes.append(after.changes[-1]._replace(is_reached=is_reached))
    return tuple(changes)


def notes_on_further_savings(
    form: IntermediateForm, program: Program, templates: list[Inputs], checker: Checker
) -> list[str]:
    """Return a note for each --allow, and for --keys, that would shorten the final form further.

    Only TIDY_PASS is tried, which adds no subroutine or preset, so more might be saved than a note
    says.
    """
    notes = []
    for name, what in ALLOWANCES.items():
        if name in checker.allowed:
            continue
        looser = build_contract(
            program, templates, checker.answer_registers, checker.allowed | {name}
        )
        start = unmark_flashes(form) if name == "pictures" else form
        if saved := steps_saved_under(start, looser):
            note = tr(
                "--allow {name} would save {count:step|steps}, but would give up {what}.",
                what=tr(what),
                name=name,
                count=saved,
            )
            notes.append(note)

    if not templates:
        with_everyday_inputs = replace(form.contract, typed_bounds=EVERYDAY_BOUNDS)
        if saved := steps_saved_under(form, with_everyday_inputs):
            note = tr(
                "--keys would save {count:step|steps}, by showing that the inputs cannot overflow.",
                count=saved,
            )
            notes.append(note)
    return notes


def steps_saved_under(form: IntermediateForm, contract: Contract) -> int:
    """Return how many steps the rewrites of TIDY_PASS save on the form, under another contract."""
    contract = replace(contract, entry_labels=form.contract.entry_labels)  # lowering added some
    stages = run_pass(replace(form, contract=contract), TIDY_PASS)
    return form.size - stages[-1].size
