"""The whole job: read, shorten, check, and fall back to fewer changes if the check fails."""

from bisect import bisect_left
from dataclasses import dataclass, replace

from ..asm.program import Program, SetupAction
from ..asm.tree import Assignment
from ..calculator import Calculator
from ..errors import CalcError
from ..formats.reader import read_text
from ..formats.writers import to_source
from ..language import tr
from ..machine.models import DRAFT, MK61, Model
from .check import Checker, Verdict
from .intake import sketch_of
from .presets import has_pointers
from .promise import promise_of
from .search import squeezed
from .sketch import (
    Change,
    LeftAloneError,
)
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


def squeeze(program: Program, checker: Checker, presets: bool = True) -> Outcome:
    program = as_source(program)
    notes: list[str] = []
    text = "\n".join(line.source for line in program.lines).rstrip()
    try:
        stages = squeezed(
            sketch_of(program, promise_of(program, checker.inputs, checker.read)), presets
        )
    except LeftAloneError as reason:
        notes.append(tr("Left as it is. {reason}.", reason=reason))
        return Outcome(text, program, (), verdict_on(program, checker), notes)
    if presets and has_pointers(stages[-1]):
        notes.append(tr("No presets, and every store stays: KSTO or KRCL may reach any register."))
    outcomes: dict[int, Outcome] = {}

    def outcome_at(stage: int) -> Outcome:
        if stage not in outcomes:
            sketch = stages[stage]
            source = source_of(
                sketch, program, program.model == DRAFT and sketch.size <= MK61.steps
            )
            result = read_text(source, program.name, device_for(program), "source", any_length=True)
            outcomes[stage] = Outcome(
                source, result, sketch.changes, verdict_on(result, checker), notes
            )
        return outcomes[stage]

    last = len(stages) - 1
    if fault := outcome_at(last).verdict.fault:
        last = max(
            bisect_left(range(last), True, key=lambda stage: bool(outcome_at(stage).verdict.fault))
            - 1,
            0,
        )
        notes.append(
            tr("Further changes were left out, since they failed the check: {fault}", fault=fault)
        )
    return outcome_at(last)


def verdict_on(program: Program, checker: Checker) -> Verdict:
    loadable = runnable(program)
    return checker.check(loadable) if loadable else Verdict()
