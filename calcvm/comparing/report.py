"""What a comparison found, as figures for JSON and as rows of text."""

from decimal import Decimal
from typing import NamedTuple

from ..asm.program import Program
from ..batch.runner import MOST_HANGS
from ..calculator import NO_STOP
from ..language import tr
from ..machine.opcodes import RANDOM
from ..output import command_line, duration
from ..workbench.profiler import coverage
from .comparison import Comparison, Findings
from .inputs import Figure
from .references import case_text


class Report(NamedTuple):
    figures: dict[str, object]
    rows: list[tuple[str, object]]


def commands_for(words: list[str], program: Program, keys: str, seed: int = 0) -> dict[str, str]:
    """`words` name the program as the user did."""
    if RANDOM in program.code:
        words = [*words, "--seed", str(seed)]
    return {
        "reproduce": command_line("run", *words, "--keys", keys),
        "debug": command_line(*words, "--debug", keys),
    }


def mismatch_rows(
    case: str, expected: str, actual: str, commands: dict[str, str]
) -> list[tuple[str, object]]:
    return [
        ("", ""),
        (tr("MISMATCH"), case),
        (tr("reference"), expected),
        (tr("calculator"), tr("no stop") if actual == NO_STOP else actual),
        (tr("reproduce"), commands["reproduce"]),
        (tr("debug"), commands["debug"]),
    ]


def answers_text(answers: list[Figure | str]) -> str:
    return ", ".join(str(each if isinstance(each, str) else shortened(each)) for each in answers)


def shortened(number: Figure) -> str:
    number = Decimal(number).normalize()
    return format(number, "f" if -7 < number.adjusted() < 20 else ".8g")


def for_json(answers: list[Figure | str]) -> object:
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
            case_text(inputs.named(case)), answers_text(expected), answers_text(got), commands
        )
    return Report(figures, rows)
