"""Running the tests inside a source file."""

from decimal import Decimal
from typing import NamedTuple

from ..asm.program import ANGLES, Expect, Press, Program, Setting, Test
from ..asm.registers import RELATIONS, register_numbers, register_title
from ..errors import CalcError, Diagnostic, Place, StepLimitError
from ..machine.display import exact, short
from .profiler import Profiler, unreached

DEFAULT_LIMIT = 100_000  # instructions for one .press


class Outcome(NamedTuple):
    calc: Profiler
    failure: Diagnostic | None


def run_test(program: Program, test: Test) -> Outcome:
    """On a fresh calculator, up to the first line that fails."""
    calc = Profiler(seed=0)
    calc.load(program)
    limit, steps, error_expected = DEFAULT_LIMIT, 0, False

    def failed(place: Place, message: str) -> Outcome:
        return Outcome(calc, Diagnostic.at(place, message, "", "failed"))

    for line in test.lines:
        if isinstance(line, Setting):
            if line.name == "angle":
                calc.angle = ANGLES[line.value]
            elif line.name == "seed":
                calc.seed(line.value)
            else:
                limit = line.value
        elif isinstance(line, Press):
            before = calc.state.steps
            try:
                calc.press(line.keys, limit)
            except StepLimitError as error:
                return failed(line.place, f"{error}; it is at {calc.where}")
            except CalcError as error:  # another file's tests may name a label that this one lacks
                return failed(line.place, str(error))
            steps, error_expected = calc.state.steps - before, False
        else:
            error_expected |= line.subject == "error" or line.subject == "display"
            if calc.error and not error_expected and line.subject != "steps":
                return failed(line.place, f"expected {wanted(line, program)}, got ЕГГОГ")
            if (actual := difference(line, calc, steps)) is not None:
                return failed(line.place, f"expected {wanted(line, program)}, got {actual}")
    return Outcome(calc, None)


def wanted(line: Expect, program: Program) -> str:
    if line.subject == "error":
        return "ЕГГОГ"
    value = f'"{line.value}"' if isinstance(line.value, str) else line.value
    tolerance = f" within {line.tolerance}" if line.tolerance else ""
    return f"{register_title(line.subject, program)} {line.relation} {value}{tolerance}"


def difference(line: Expect, calc: Profiler, steps: int) -> str | None:
    """The actual value, if it is not the one expected."""
    if line.subject == "steps":
        return None if holds(line, Decimal(steps)) else str(steps)
    if line.subject == "error":
        return None if calc.error else calc.display.strip()
    name = "X" if line.subject == "display" else line.subject
    number = register_numbers(calc.state)[name]
    if isinstance(line.value, str):
        text = calc.display if line.subject == "display" else exact(number)
        return None if text.split() == line.value.split() else f'"{text.strip()}"'
    if line.subject == "display" and calc.error:
        return "ЕГГОГ"
    return None if holds(line, calc[name]) else short(number)


def holds(line: Expect, actual: Decimal | None) -> bool:
    if actual is None or isinstance(line.value, str):
        return False
    if line.tolerance:
        return abs(actual - line.value) <= abs(line.tolerance)
    return RELATIONS[line.relation](actual, line.value)


def run_tests(title: str, program: Program, tests: list[Test]) -> tuple[int, list[str]]:
    """How many failed, and the report."""
    outcomes = [run_test(program, test) for test in tests]
    failures = sum(outcome.failure is not None for outcome in outcomes)
    lines = [f"{title}: {len(tests) - failures} passed, {failures} failed"]
    for test, outcome in zip(tests, outcomes, strict=True):
        if outcome.failure:
            lines += [
                f'  FAILED "{test.name}"',
                *("  " + row for row in str(outcome.failure).split("\n")),
            ]
    gaps = unreached(program, [outcome.calc for outcome in outcomes])
    return failures, lines + [f"  {gap}" for gap in gaps or ["every step and branch was reached"]]
