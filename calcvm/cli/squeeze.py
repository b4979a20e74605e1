"""`calcvm squeeze`: shorter source that does the same."""

from argparse import Namespace

from ..asm.program import Program, model_named
from ..formats.reader import read_text, text_and_name
from ..language import tr
from ..output import duration, labelled, say, say_json, warn
from ..squeeze.check import Checker
from ..squeeze.job import Outcome, device_for, runnable, squeeze
from . import FAILED
from .cases import input_options, inputs_of, registers_of
from .options import Parser, deliver


def options(parser: Parser) -> None:
    parser.program()
    input_options(parser)
    parser.flag("--no-presets", tr("use no registers that must be filled beforehand"))
    parser.output()
    parser.json()


def main(options: Namespace) -> int:
    model = model_named(options.model) if options.model else None
    program = read_text(*text_and_name(options.program), model, options.layout, any_length=True)
    warn(program.warnings)
    read, inputs = list(dict.fromkeys(["X", *registers_of(options)])), inputs_of(options)[0]
    checker = Checker(
        runnable(program), inputs, read, options.cases or 10_000, options.max_steps, options.angle
    )
    outcome = squeeze(program, checker, presets=not options.no_presets)
    if outcome.verdict.fault:
        warn(
            [
                "calcvm: "
                + tr(
                    "the program fails its own check, so nothing is written: {fault}",
                    fault=outcome.verdict.fault,
                )
            ]
        )
        return FAILED
    both = [each for each in (checker.original, runnable(outcome.program)) if each]
    seconds = list(map(checker.seconds, both)) if len(both) == 2 else []
    over = max(len(outcome.program.code) - device_for(program).steps, 0)
    if options.output or not options.json:
        deliver(outcome.source, options)
    lines = report(program, outcome, checker, seconds, over)
    if options.json:
        say_json(figures(program, outcome, seconds) | {"over": over})
        warn(lines[-1:] if over else [])
    elif options.output in (None, "-"):
        warn(lines)
    else:
        say(*lines)
    return FAILED if over else 0


def figures(program: Program, outcome: Outcome, seconds: list[float]) -> dict[str, object]:
    return {
        "before": len(program.code),
        "after": len(outcome.program.code),
        "changes": [
            {"line": place.line or None, "saved": saved, "what": what}
            for place, saved, what in outcome.changes
        ],
        "cases": outcome.verdict.cases,
        "checked": outcome.verdict.checked,
        "notes": outcome.notes,
        "seconds": [round(each, 1) for each in seconds],
        "source": outcome.source,
    }


def report(
    program: Program, outcome: Outcome, checker: Checker, seconds: list[float], over: int
) -> list[str]:
    rows: list[tuple[str, object]] = [
        (tr("line {line}", line=place.line) if place.line else "", f"{-saved:3}  {what}")
        for place, saved, what in outcome.changes
    ]
    rows.append((tr("steps"), f"{len(program.code)} → {len(outcome.program.code)}"))
    rows += moved_entries(program, outcome.program)
    checks = outcome.verdict.checked or [tr("nothing: it is too long to run, or has no tests")]
    rows += [(tr("checked") if at == 0 else "", text) for at, text in enumerate(checks)]
    if seconds:
        times = " → ".join(map(duration, seconds))
        by_tests = program.tests and not checker.inputs
        rows.append(
            (
                tr("on the device"),
                tr("{times} for the tests", times=times)
                if by_tests
                else tr("{times} a case", times=times),
            )
        )
    lines = labelled(rows) + outcome.notes
    if over:
        lines.append(tr("It is still {count:step|steps} too long.", count=over))
    return lines


def moved_entries(old: Program, new: Program) -> list[tuple[str, object]]:
    """On the device, one goes to a label by its address."""
    named = {item.target for item in old.items}
    return [
        (tr("entry"), f"{label}: {step:02} → {new.labels[label]:02}")
        for label, step in old.labels.items()
        if label not in named and new.labels.get(label, step) != step
    ]
