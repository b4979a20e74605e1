"""A comparison's report, and `calcvm.compare` for pytest."""

import os
from collections.abc import Iterable
from decimal import Decimal

from ..asm.numbers import EIGHT_DIGITS, Values, whole_if_can
from ..asm.program import Program
from ..errors import CalcError, MismatchError, quoted
from ..formats.reader import read_program
from ..language import tr
from ..output import duration, labelled
from ..workbench.profiler import coverage
from .comparison import DEFAULT_CASES, Comparison, Findings, Tolerance
from .inputs import Inputs, Number
from .references import Function, as_number, case_text
from .report import Report, commands_for, mismatch_rows
from .runner import MOST_HANGS

Source = Program | str | os.PathLike[str]


def compare(
    program: Source,
    reference: Function | Source,
    keys: str,
    *,
    read: str | Iterable[str] = "X",
    within: float | str | None = None,
    cases: int = DEFAULT_CASES,
    **values: Iterable[object],
) -> Findings:
    """Raises MismatchError, which fails a test, unless the program agrees with the reference.

    Each {name} in `keys` takes the `values` of that name, rounded to eight digits.
    """
    __tracebackhide__ = True
    if not isinstance(cases, int) or cases < 1:
        raise CalcError(tr("{word} is not a whole number from {least} up", word=cases, least=1))
    comparison = Comparison(
        as_program(program),
        reference if callable(reference) else as_program(reference),
        Inputs(keys, {name: as_values(name, each) for name, each in values.items()}),
        read.replace(",", " ").split() if isinstance(read, str) else read,
        None if within is None else Tolerance.parse(within),
    )
    found = comparison.run(cases)
    if found.mismatch:
        report = comparison_report([comparison.program.name], comparison, found, seed=0)
        raise MismatchError("\n".join(["", *labelled(report.rows)]))
    return found


def as_program(source: Source) -> Program:
    if not isinstance(source, Program | str | os.PathLike):
        raise CalcError(tr("{word} is not a program", word=quoted(repr(source))))
    return source if isinstance(source, Program) else read_program(source)


def as_values(name: str, values: Iterable[object]) -> Values:
    if isinstance(values, range):
        return values
    numbers = list(map(as_number, values)) if isinstance(values, Iterable) else [None]
    if None in numbers:
        raise CalcError(tr("the values of {name} must be a list of numbers", name=name))
    rounded = (EIGHT_DIGITS.plus(number) for number in numbers if number is not None)
    return list(dict.fromkeys(map(whole_if_can, rounded)))


def text_of(answers: list[Number | str]) -> str:
    return ", ".join(str(each if isinstance(each, str) else shortened(each)) for each in answers)


def shortened(number: Number) -> str:
    number = Decimal(number).normalize()
    return format(number, "f" if -7 < number.adjusted() < 20 else ".8g")


def for_json(answers: list[Number | str]) -> object:
    items = [
        each if isinstance(each, str) else int(each) if each == int(each) else float(each)
        for each in answers
    ]
    return items[0] if len(items) == 1 else items


def coverage_text(comparison: Comparison, found: Findings, seed: int) -> str:
    size = comparison.inputs.size
    if found.exhaustive:
        return tr("all {count:,}", count=found.cases)
    count = f"{found.cases:,}"
    if size is not None:
        count = tr("{count:,} of {total:,}", count=found.cases, total=size)
    if found.hangs >= MOST_HANGS:
        return f"{count}; {tr('stopped short: the program fails to answer')}"
    return tr(
        "{count}: the ends, awkward values and a sample (seed {seed})", count=count, seed=seed
    )


def comparison_report(
    words: list[str], comparison: Comparison, found: Findings, seed: int
) -> Report:
    program, inputs = comparison.program, comparison.inputs
    gaps = coverage(program, found.paths)
    figures: dict[str, object] = {
        "cases": found.cases,
        "mismatches": found.mismatches,
        "exhaustive": found.exhaustive,
        "coverage": gaps,
        "seconds": round(found.seconds, 1),
    }
    rows: list[tuple[str, object]] = [
        (tr("program"), f"{words[0]}, {tr('{count:step|steps}', count=len(program.code))}"),
        (tr("cases"), coverage_text(comparison, found, seed)),
        *((tr("coverage") if at == 0 else "", gap) for at, gap in enumerate(gaps)),
        (tr("time"), duration(found.seconds)),
    ]
    if found.largest_error and comparison.within:
        error, case = found.largest_error
        named = {name: for_json([number]) for name, number in inputs.named(case).items()}
        figures["largest_error"] = {"error": float(error), "inputs": named}
        amount = f"{float(error):.3g}" + ("%" if comparison.within.is_relative else "")
        where = tr("{amount}, at {case}", amount=amount, case=case_text(inputs.named(case)))
        rows.append((tr("largest error"), where))
    rows.append((tr("mismatches"), f"{found.mismatches:,}"))
    if found.mismatch:
        case, expected, got = found.mismatch
        commands = commands_for(words, program, inputs.keys(case))
        named = {name: for_json([number]) for name, number in inputs.named(case).items()}
        answers = {"inputs": named, "expected": for_json(expected), "got": for_json(got)}
        figures["mismatch"] = answers | commands
        rows += mismatch_rows(
            case_text(inputs.named(case)), text_of(expected), text_of(got), commands
        )
    return Report(figures, rows)
