"""What a comparison found, as figures for JSON and as rows of text."""

from decimal import Decimal
from typing import NamedTuple

from ..asm.keys import as_shown, parse_keys, spell
from ..asm.program import Program
from ..batch.runner import MOST_HANGS
from ..calculator import NO_STOP, Calculator
from ..errors import StepLimitError
from ..language import grouped, tr
from ..machine.opcodes import RANDOM
from ..output import command_line, duration
from ..workbench.profiler import coverage
from .comparison import Comparison, Difference, Findings
from .inputs import Case, Figure, Inputs
from .pressing import legs_of
from .references import Answers, case_text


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


def answers_text(answers: Answers) -> str:
    return ", ".join(each if isinstance(each, str) else shortened(each) for each in answers)


def shortened(number: Figure) -> str:
    number = Decimal(number).normalize()
    return format(number, "f" if -7 < number.adjusted() < 20 else ".8g")


def for_json(answers: Answers) -> object:
    items = [
        each if isinstance(each, str) else int(each) if each == int(each) else float(each)
        for each in answers
    ]
    return items[0] if len(items) == 1 else items


def named(inputs: Inputs, case: Case) -> dict[str, object]:
    return {name: for_json((number,)) for name, number in inputs.named(case).items()}


def coverage_text(comparison: Comparison, found: Findings, seed: int) -> str:
    count, turns = grouped(found.cases), comparison.dialogues.turns
    if found.exhaustive:
        count = tr("all {count:,}", count=found.cases)
    elif not turns and not comparison.inputs.has_interval:
        count = tr("{count:,} of {total:,}", count=found.cases, total=comparison.inputs.size)
    if turns:
        count = tr("{cases} dialogues of up to {count:move|moves}", cases=count, count=turns)
    if found.exhaustive:
        return count
    if found.hangs >= MOST_HANGS:
        return f"{count}; {tr('stopped short: the program fails to answer')}"
    if turns:
        return tr("{count}: a sample (seed {seed})", count=count, seed=seed)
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
    if comparison.then:
        seconds = comparison.seconds_on_device()
        figures |= {"moves": found.moves, "device_seconds": round(seconds, 1)}
        rows.append((tr("on the device"), tr("{times} a move", times=duration(seconds))))
    if notes := notes_on(comparison, found):
        figures["notes"] = notes
        rows += [(tr("note"), note) for note in notes]
    if found.largest and found.largest_error:
        error, case = found.largest_error
        figures["largest_error"] = {"error": float(error), "inputs": named(inputs, case)}
        amount = f"{float(error):.3g}" + ("%" if found.largest.is_relative else "")
        where = tr("{amount}, at {case}", amount=amount, case=case_text(inputs.named(case)))
        rows.append((tr("largest error"), where))
    rows.append((tr("mismatches"), grouped(found.mismatches)))
    if found.mismatch:
        figures["mismatch"], evidence = mismatch_report(words, comparison, found.mismatch)
        rows += evidence
    return Report(figures, rows)


def notes_on(comparison: Comparison, found: Findings) -> list[str]:
    notes = []
    if found.has_unseen_stops:
        notes.append(tr("only the last stop of each line of keys was compared"))
    if 0 < found.guarded < found.cases and not found.mismatch:
        notes.append(
            tr("pointers were held to their arrays in {count:case|cases}", count=found.guarded)
        )
    if found.earlier_error:
        keys = "  ".join(comparison.lines_for(found.earlier_error))
        notes.append(tr("warning: ЕГГОГ shows at an earlier stop of {keys}", keys=keys))
    return notes


def mismatch_report(words: list[str], comparison: Comparison, difference: Difference) -> Report:
    case, expected, got, moves, stop = difference
    lines = comparison.lines_for(difference.dialogue)
    if stop:  # the keys up to the wrong stop
        legs = legs_of(bytes(parse_keys(lines[-1], comparison.program)))
        lines[-1] = spell(list(b"".join(legs[:stop])))
    commands = commands_for(words, comparison.program, "  ".join(lines))
    figures = {"inputs": named(comparison.inputs, case), "expected": for_json(expected)}
    figures |= {"got": for_json(got), **commands}
    title = case_text(comparison.inputs.named(case))
    title += ", " + tr("at stop {number}", number=stop) if stop else ""
    rows = mismatch_rows(title, answers_text(expected), answers_text(got), commands)
    if then := comparison.then:
        figures["moves"] = [named(then, move) for move in moves]
        rows[2:2] = transcript(comparison, lines)
    return Report(figures, rows)


def transcript(comparison: Comparison, lines: list[str]) -> list[tuple[str, object]]:
    calc = Calculator(max_steps=comparison.budget)
    calc.load(comparison.program)
    calc.return_to(comparison.subjects[0].state)
    rows: list[tuple[str, object]] = []
    for line in lines:
        try:
            calc.press(line)
        except StepLimitError:
            return [*rows, ("", as_shown(line))]
        rows.append(("", f"{as_shown(line):22} [{calc.display:13}]"))
    return rows
