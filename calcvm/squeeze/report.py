"""What squeezing did, as figures for JSON and as lines of text."""

from ..asm.program import Program
from ..language import tr
from ..output import duration, labelled
from ..workbench.profiler import coverage
from .check import Checker
from .job import Outcome, device_for, runnable


def squeeze_report(
    program: Program, outcome: Outcome, checker: Checker
) -> tuple[dict[str, object], list[str]]:
    result, verdict = runnable(outcome.program), outcome.verdict
    both = [checker.original, result] if checker.original and result and verdict.checked else []
    seconds = list(map(checker.seconds, both))
    over = max(len(outcome.program.code) - device_for(program).steps, 0)
    gaps = coverage(result, verdict.paths) if result and verdict.checked else []
    rows: list[tuple[str, object]] = []
    for change in outcome.changes:
        line = tr("line {line}", line=change.place.line) if change.place.line else ""
        basis = "" if change.is_reached else f" ({tr('by analysis alone')})"
        rows.append((line, f"{-change.saved:3}  {change.what}{basis}"))
    rows.append((tr("steps"), f"{len(program.code)} → {len(outcome.program.code)}"))
    rows += moved_entries(program, outcome.program)
    rows += titled(
        tr("checked"), verdict.checked or [tr("nothing, so every change rests on analysis alone")]
    )
    rows += titled(tr("coverage"), gaps)
    if seconds:
        rows.append((tr("on the device"), times_text(program, checker, seconds)))
    notes = verdict.notes + outcome.notes
    notes += [tr("It is still {count:step|steps} too long.", count=over)] if over else []
    figures: dict[str, object] = {
        "before": len(program.code),
        "after": len(outcome.program.code),
        "over": over,
        "changes": [
            {"line": place.line or None, "saved": saved, "what": what, "reached": is_reached}
            for place, saved, what, is_reached in outcome.changes
        ],
        "cases": verdict.cases,
        "checked": verdict.checked,
        "coverage": gaps,
        "notes": verdict.notes + outcome.notes,
        "seconds": [round(each, 1) for each in seconds],
        "source": outcome.source,
    }
    return figures, labelled(rows) + notes


def titled(title: str, lines: list[str]) -> list[tuple[str, object]]:
    return [(title if at == 0 else "", line) for at, line in enumerate(lines)]


def times_text(program: Program, checker: Checker, seconds: list[float]) -> str:
    times = " → ".join(map(duration, seconds))
    if checker.then or (checker.game and not checker.is_breaker and not checker.inputs):
        return tr("{times} a move", times=times)
    if program.tests and not checker.inputs:
        return tr("{times} for the tests", times=times)
    return tr("{times} a case", times=times)


def moved_entries(old: Program, new: Program) -> list[tuple[str, object]]:
    """On the device, one goes to a label by its address."""
    named = {item.target for item in old.items} - set(old.kept_labels)
    return [
        (tr("entry"), f"{label}: {step:02} → {new.labels[label]:02}")
        for label, step in old.labels.items()
        if label not in named and new.labels.get(label, step) != step
    ]
