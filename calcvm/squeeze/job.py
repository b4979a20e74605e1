"""The whole job: read, shorten, check, and fall back to fewer changes if the check fails."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from ..asm.program import Program, SetupAction
from ..asm.tree import Assignment, address_at, placed
from ..calculator import Calculator
from ..comparing.inputs import Inputs
from ..errors import CalcError
from ..formats.reader import read_text
from ..formats.writers import to_source
from ..language import tr
from ..machine.models import DRAFT, MK61, Model
from ..machine.opcodes import STOP
from ..workbench.profiler import passages
from .check import Checker, Verdict
from .intake import sketch_of
from .pictures import without_pictures
from .promise import ALLOWANCES, EVERYDAY, promise_of
from .search import TIDY, improved, squeezed
from .sketch import Change, LastStop, LeftAloneError, Promise, Roaming, Sketch, meaning
from .source import source_of


@dataclass
class Outcome:
    source: str
    program: Program
    changes: tuple[Change, ...]
    verdict: Verdict
    notes: list[str]


def device_for(program: Program) -> Model:
    return MK61 if program.model == DRAFT else program.model


def runnable(program: Program) -> Program | None:
    if len(program.code) > DRAFT.steps:
        return None
    return replace(program, model=DRAFT) if len(program.code) > program.model.steps else program


def as_source(program: Program) -> Program:
    """A listing is rewritten as source, with what its set-up leaves in the registers as presets."""
    declared = sum(isinstance(each.directive, Assignment) for each in program.statements)
    if program.items and declared == len(program.setup):
        return program
    if not (loadable := runnable(program)):
        raise CalcError(
            tr("a listing of over {count:step|steps} has no addresses", count=DRAFT.steps)
        )
    calc = Calculator(seed=0)
    calc.load(loadable)
    place, numbers = program.places[0], enumerate(calc.state.registers)
    presets = [
        SetupAction("set", place, index, number=number) for index, number in numbers if number
    ]
    return read_text(
        to_source(replace(program, setup=presets)),
        program.name,
        program.model,
        "source",
        any_length=True,
    )


def squeeze(
    program: Program,
    checker: Checker,
    templates: list[Inputs],
    presets: bool = True,
    on_progress: Callable[[], object] = lambda: None,
) -> Outcome:
    program = as_source(program)
    try:
        sketch = sketch_of(program, promise_of(program, templates, checker.read, checker.allowed))
    except LeftAloneError as reason:
        text = "\n".join(line.source for line in program.lines).rstrip()
        verdict = verdict_on(
            program, checker if checker.inputs else replace(checker, original=None)
        )
        return Outcome(text, program, (), verdict, [tr("Left as it is. {reason}.", reason=reason)])
    checker = replace(checker, ends=ends_of(sketch, program))
    before = verdict_on(program, checker)
    if before.fault:
        return Outcome("", program, (), before, [])
    stages = squeezed(sketch, presets, on_progress)
    notes = savings_on_offer(stages[-1], program, templates, checker)
    if presets and any(isinstance(node, Roaming) for node in sketch.nodes):
        notes.append(
            tr(
                "KSTO or KRCL may reach any register, so there are no presets and every store "
                "stays. An .array line says where they may reach."
            )
        )

    @cache
    def outcome_at(stage: int) -> Outcome:
        fits = program.model == DRAFT and stages[stage].size <= MK61.steps
        source = source_of(stages[stage], program, drop_model=fits)
        result = read_text(source, program.name, device_for(program), "source", any_length=True)
        changes = with_reach(stages[: stage + 1], program, before)
        verdict = verdict_on(result, checker) if result.code != program.code else before
        return Outcome(source, result, changes, verdict, notes)

    last = len(stages) - 1
    if fault := outcome_at(last).verdict.fault:
        first_faulty = bisect_left(
            range(last), True, key=lambda stage: bool(outcome_at(stage).verdict.fault)
        )
        last = max(first_faulty - 1, 0)
        notes.append(
            tr("Further changes were left out, since they failed the check: {fault}", fault=fault)
        )
    on_progress()
    return outcome_at(last)


def verdict_on(program: Program, checker: Checker) -> Verdict:
    loadable = runnable(program)
    return checker.check(loadable) if loadable else Verdict()


def ends_of(sketch: Sketch, program: Program) -> frozenset[int]:
    """The addresses at which the original rests after a stop that nobody goes on from."""
    last = {node.place for node in sketch.nodes if isinstance(node, LastStop)}
    return frozenset(
        address_at(step + (1 if item.op == STOP else 2))
        for step, item in placed(program.items)
        if item.place in last
    )


def with_reach(stages: list[Sketch], program: Program, verdict: Verdict) -> tuple[Change, ...]:
    """The changes, each with whether the check of the original ran all the code that it touched."""
    steps = {
        each.step
        for each in passages(
            verdict.paths,
            program.code,
            DRAFT if len(program.code) > program.model.steps else program.model,
        )
    }
    unreached = {item.place for step, item in placed(program.items) if step not in steps}
    changes = []
    for before, after in pairwise(stages):
        old, new = (
            {(node.place, meaning(node), node.is_moved) for node in each.nodes}
            for each in (before, after)
        )
        touched = {place for place, _, _ in old - new}
        changes.append(after.changes[-1]._replace(is_reached=not touched & unreached))
    return tuple(changes)


def savings_on_offer(
    sketch: Sketch, program: Program, templates: list[Inputs], checker: Checker
) -> list[str]:
    """What each --allow would save at the least."""

    def saving(start: Sketch, promise: Promise) -> int:
        looser = replace(start, promise=replace(promise, entries=sketch.promise.entries))
        return sketch.size - improved([looser], TIDY)[-1].size

    notes = []
    for name in [name for name in ALLOWANCES if name not in checker.allowed]:
        promise = promise_of(program, templates, checker.read, checker.allowed | {name})
        if count := saving(without_pictures(sketch) if name == "pictures" else sketch, promise):
            values = {"what": tr(ALLOWANCES[name]), "name": name, "count": count}
            notes.append(
                tr("Kept: {what}. --allow {name} would save {count:step|steps}.", **values)
            )
    if not templates and (count := saving(sketch, replace(sketch.promise, typed=EVERYDAY))):
        notes.append(
            tr(
                "Kept: what happens near an overflow. --keys would save {count:step|steps}.",
                count=count,
            )
        )
    return notes
