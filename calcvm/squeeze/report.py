"""The report of what squeezing did, as figures for JSON and as lines of text."""

from dataclasses import dataclass

from ..asm.program import Program
from ..comparing.report import ReportRow, titled_rows
from ..language import phrase, tr
from ..output import format_duration, format_report
from ..workbench.profiler import coverage_report
from .check import Checker
from .intermediate import Change
from .job import SqueezeResult, as_runnable, target_model
from .losses import Loss

MAX_TEXT_WIDTH = 86  # beside a title, this fills 100 columns


@dataclass
class SqueezeReport:
    """A result, with the measurements that the report adds to it."""

    original: Program
    result: SqueezeResult
    checker: Checker
    coverage_lines: list[str]  # what the check did not reach; empty if nothing was checked
    unchecked: list[str]  # what else it left out
    seconds: list[float]  # on the device, before and after; empty if they were not measured

    @property
    def excess_steps(self) -> int:
        """The number of steps by which the result is still too long for the device, or 0."""
        return max(len(self.result.program.code) - target_model(self.original).steps, 0)

    @property
    def notes(self) -> list[str]:
        """The check's notes, followed by those of the squeezing itself."""
        return self.result.verdict.notes + self.result.notes

    def as_json(self) -> dict[str, object]:
        """Return the report as the object that --json prints, with the new source in it."""
        verdict = self.result.verdict
        losses = self.result.losses
        return {
            "before": len(self.original.code),
            "after": len(self.result.program.code),
            "over": self.excess_steps,
            "changes": [change_as_json(change) for change in self.result.changes],
            "given_up": [loss_as_json(loss) for loss in losses.given_up],
            "assumed": [loss_as_json(loss) for loss in losses.assumed],
            "kept": losses.kept,
            "cases": verdict.cases,
            "checked": verdict.checked,
            "unchecked": self.unchecked,
            "coverage": self.coverage_lines,
            "notes": self.notes,
            "seconds": [round(seconds, 1) for seconds in self.seconds],
            "source": self.result.source,
        }

    def as_lines(self) -> list[str]:
        """Return the report as text: a table of the changes and the checks, and then the notes.

        If the result is still too long, the last line says so.
        """
        squeezed = self.result.program
        checked = self.result.verdict.checked
        if not checked and self.result.changes:
            checked = [tr("nothing, so every change rests on analysis alone")]

        rows = [change_as_row(change) for change in self.result.changes]
        rows.append((tr("steps"), f"{len(self.original.code)} → {len(squeezed.code)}"))
        rows += moved_entry_rows(self.original, squeezed)
        losses = self.result.losses
        rows += titled_rows(
            tr("given up"), describe_losses(losses.given_up, phrase("to keep: {remedy}"))
        )
        rows += titled_rows(
            tr("assumed"), describe_losses(losses.assumed, phrase("to avoid this: {remedy}"))
        )
        if losses.kept:
            rows.append((tr("kept"), losses.kept))
        rows += titled_rows(tr("checked"), checked)
        rows += titled_rows(tr("not checked"), self.unchecked)
        rows += titled_rows(tr("coverage"), self.coverage_lines)
        if self.seconds:
            rows.append((tr("on the device"), self.describe_times()))

        lines = format_report(rows) + self.notes
        if self.excess_steps:
            lines.append(tr("It is still {count:step|steps} too long.", count=self.excess_steps))
        return lines

    def describe_times(self) -> str:
        """Return the times before and after, and what was timed: a move, the tests or a case."""
        checker = self.checker
        times = " → ".join(map(format_duration, self.seconds))
        is_codemaker = checker.game is not None and not checker.is_breaker
        if checker.move or (is_codemaker and not checker.inputs):
            return tr("{times} a move", times=times)
        if self.original.tests and not checker.inputs:
            return tr("{times} for the tests", times=times)
        return tr("{times} a case", times=times)


def build_report(original: Program, result: SqueezeResult, checker: Checker) -> SqueezeReport:
    """Return the report on a result, with its coverage and both timings if it was checked.

    The timings are made here, by running the original and the squeezed program.
    """
    coverage_lines = []
    seconds = []
    squeezed = as_runnable(result.program)
    if squeezed and result.verdict.checked:
        if checker.original:
            seconds = [
                checker.estimate_seconds(checker.original),
                checker.estimate_seconds(squeezed),
            ]
        coverage_lines = coverage_report(squeezed, result.verdict.paths)
    unchecked = checker.list_unchecked(result.program) if result.changes else []
    if result.losses.keeps_flashes:
        unchecked.append(tr("the flashed numbers: squeeze keeps them, but does not replay them"))
    return SqueezeReport(original, result, checker, coverage_lines, unchecked, seconds)


def loss_as_json(loss: Loss) -> dict[str, object]:
    """Return a loss as an object for JSON. Its remedy is None if there is none."""
    return {
        "kind": loss.kind,
        "what": loss.what,
        "registers": list(loss.registers),
        "remedy": loss.remedy or None,
    }


def describe_losses(losses: list[Loss], advice: str) -> list[str]:
    """Return a line for each loss, with its remedy in the phrase `advice`.

    A remedy that would make the line too long goes on one of its own.
    """
    lines = []
    for loss in losses:
        if not loss.remedy:
            lines.append(loss.what)
            continue
        remedy = tr(advice, remedy=loss.remedy)
        one_line = f"{loss.what}; {remedy}"
        lines += [one_line] if len(one_line) <= MAX_TEXT_WIDTH else [loss.what, f"  {remedy}"]
    return lines


def change_as_json(change: Change) -> dict[str, object]:
    """Return a change as an object for JSON. Its line is None if it has no place in the source."""
    return {
        "line": change.place.line or None,
        "saved": change.steps_saved,
        "what": change.description,
        "reached": change.is_reached,
    }


def change_as_row(change: Change) -> ReportRow:
    """Return a change as a row: its source line, then the steps saved and its description."""
    title = tr("line {line}", line=change.place.line) if change.place.line else ""
    text = f"{-change.steps_saved:3}  {change.description}"
    if not change.is_reached:
        text += f" ({tr('by analysis alone')})"
    return title, text


def moved_entry_rows(old: Program, new: Program) -> list[ReportRow]:
    """Return a row with the old and the new step of each entry label that has moved.

    An entry label is one that no instruction refers to, or that `.keep` names. On the device a user
    goes there by its address, and so needs to know the new one.
    """
    internal_labels = {item.target for item in old.items} - set(old.kept_labels)
    rows: list[ReportRow] = []
    for label, old_step in old.labels.items():
        new_step = new.labels.get(label, old_step)
        if label not in internal_labels and new_step != old_step:
            rows.append((tr("entry"), f"{label}: {old_step:02} → {new_step:02}"))
    return rows
