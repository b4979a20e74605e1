"""The whole job: read, shorten, check, and fall back to fewer changes if the check fails."""

from bisect import bisect_left
from dataclasses import dataclass, replace

from ..asm.fit import TOO_LONG
from ..asm.program import Action, Program
from ..asm.syntax import directive_of
from ..calculator import Calculator
from ..errors import CalcError, Problems
from ..formats.reader import Reader
from ..formats.writers import to_source
from ..language import tr
from ..machine.models import DRAFT, MK61, Model
from .check import Checker, Verdict
from .intake import draft_of
from .nodes import Change, LeftAloneError
from .presets import has_pointers
from .promise import promise_of
from .search import squeezed
from .source import source_of


@dataclass
class Outcome:
    source: str
    program: Program
    changes: tuple[Change, ...]
    verdict: Verdict
    notes: list[str]


def read_any_length(text: str, name: str, model: Model | None, layout: str | None) -> Program:
    problems = Problems()
    program = Reader(name, model, layout).read(text, problems)
    over = len(program.code) - program.model.steps
    too_long = tr(TOO_LONG, count=len(program.code), over=over)
    problems.errors = [each for each in problems.errors if each.message != too_long]
    problems.check()
    if not program.code:
        raise CalcError(tr("{name} is empty: it holds no program", name=name))
    return program


def device_for(program: Program) -> Model:
    return MK61 if program.model == DRAFT else program.model


def runnable(program: Program) -> Program | None:
    if len(program.code) > DRAFT.steps:
        return None
    return replace(program, model=DRAFT) if len(program.code) > program.model.steps else program


def as_source(program: Program) -> Program:
    """A listing is rewritten as source, with what its set-up leaves in the registers as presets."""
    if program.items and all(directive_of(action.place) == ".set" for action in program.setup):
        return program
    if not (loadable := runnable(program)):
        raise CalcError(
            tr("a listing of over {count:step|steps} has no addresses", count=DRAFT.steps)
        )
    calc = Calculator(seed=0)
    calc.load(loadable)
    place, numbers = program.places[0], enumerate(calc.state.registers)
    presets = [Action("set", place, index, number=number) for index, number in numbers if number]
    return read_any_length(
        to_source(replace(program, setup=presets)), program.name, program.model, "source"
    )


def squeeze(program: Program, checker: Checker, presets: bool = True) -> Outcome:
    program = as_source(program)
    notes: list[str] = []
    text = "\n".join(line.source for line in program.lines).rstrip()
    try:
        stages = squeezed(
            draft_of(program, promise_of(program, checker.inputs, checker.read)), presets
        )
    except LeftAloneError as reason:
        notes.append(tr("Left as it is. {reason}.", reason=reason))
        return Outcome(text, program, (), checked(program, checker), notes)
    if presets and has_pointers(stages[-1]):
        notes.append(tr("No presets, and every store stays: KSTO or KRCL may reach any register."))
    outcomes: dict[int, Outcome] = {}

    def outcome_at(stage: int) -> Outcome:
        if stage not in outcomes:
            draft = stages[stage]
            source = source_of(draft, program, program.model == DRAFT and draft.size <= MK61.steps)
            result = read_any_length(source, program.name, device_for(program), "source")
            outcomes[stage] = Outcome(
                source, result, draft.changes, checked(result, checker), notes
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


def checked(program: Program, checker: Checker) -> Verdict:
    loadable = runnable(program)
    return checker.check(loadable) if loadable else Verdict()
