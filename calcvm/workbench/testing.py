"""Running the tests inside a source file.

A test is a list of lines: settings (`.angle`, `.seed`, `.limit`), keys (`.press`) and
expectations (`.expect`). It runs once for each case, which is one combination of the values of
its `.for` variables, each time on a fresh calculator.
"""

import itertools
from decimal import Decimal
from typing import NamedTuple

from ..asm.formulas import constant_lookup, evaluate_formula
from ..asm.program import (
    ANGLES,
    DEVICE_SEED_NAME,
    Expect,
    Formula,
    Press,
    Program,
    Setting,
    Test,
    Variable,
)
from ..asm.registers import RELATIONS, register_contents, register_title
from ..asm.template import Template
from ..calculator import Calculator, Observer
from ..digits import format_exact, format_short, to_decimal
from ..errors import CalcError, Diagnostic, Place, StepLimitError
from ..language import tr
from ..machine.opcodes import RANDOM
from .arrays import guard_arrays
from .profiler import Profiler, coverage_report

DEFAULT_STEP_LIMIT = 100_000  # instructions for one .press
DEVICE_SEED_SETTING = -1  # the value of a Setting for `.seed device`

CaseValues = dict[str, int | Decimal]  # the value of each `.for` variable in one case


class FailedLine(NamedTuple):
    """Where in its source a test failed, and why."""

    place: Place
    message: str


def run_tests(
    title: str, program: Program, tests: list[Test], *observers: Observer
) -> tuple[int, list[str]]:
    """Run the tests, and return how many failed and the lines of a report.

    The report has the score under `title`, then each failure or warning, then the coverage.
    """
    profiler = Profiler()
    details: list[str] = []
    failed = 0
    for test in tests:
        failure = run_test(program, test, [profiler, *observers])
        if failure:
            failed += 1
            details.append(tr('FAILED "{name}"', name=test.name))
            details += str(failure).split("\n")
        elif warning := check_with_device_random(program, test, list(observers)):
            details += str(warning).split("\n")
    details += coverage_report(program, profiler.paths)
    heading = f"{title}: {score_line(len(tests), failed)}"
    return failed, [heading, *(f"  {line}" for line in details)]


def score_line(total: int, failed: int) -> str:
    """Return a line like "3 passed, 1 failed"."""
    return tr("{passed} passed, {failed} failed", passed=total - failed, failed=failed)


def run_test(
    program: Program, test: Test, observers: list[Observer], with_device_random: bool = False
) -> Diagnostic | None:
    """Run each case of a test on a fresh calculator. Return the first failure, or None.

    `with_device_random` ignores the test's `.seed` lines, and uses the device's own random key.
    """
    if with_device_random:
        test = test._replace(lines=[line for line in test.lines if not is_seed_setting(line)])
    for numbers in itertools.product(*test.ranges.values()):
        case = dict(zip(test.ranges, numbers, strict=True))
        calc = Calculator(seed=DEVICE_SEED_NAME if with_device_random else 0)
        calc.observers.extend(observers)
        guard_arrays(calc, program)
        calc.load(program)
        failure = ProgramTestRun(calc, program, case).run(test)
        if failure:
            hint = ", ".join(f"{name} = {number}" for name, number in case.items())
            return Diagnostic.at(failure.place, failure.message, hint, "failed")
    return None


def is_seed_setting(line: Press | Setting | Expect) -> bool:
    """Return whether this line of a test is a `.seed` line."""
    return isinstance(line, Setting) and line.name == "seed"


def check_with_device_random(
    program: Program, test: Test, observers: list[Observer]
) -> Diagnostic | None:
    """Rerun a passing test with the device's own random key, and return a warning if it fails.

    Tests normally use a uniform generator. There is no rerun if the program draws no random
    numbers, or if the test's only seed is already the device's.
    """
    settings = [line for line in test.lines if isinstance(line, Setting)]
    seeds = [setting.value for setting in settings if is_seed_setting(setting)]
    if RANDOM not in program.code or seeds == [DEVICE_SEED_SETTING]:
        return None
    failure = run_test(program, test, observers, with_device_random=True)
    if not failure:
        return None
    message = tr("with the device's own random key this fails: {fault}", fault=failure.message)
    hint = tr("stir the key, as the bundled dice does")
    return Diagnostic.at(failure, message, hint, "warning")


class ProgramTestRun:
    """Runs the lines of a test for one case, on a calculator that has the program loaded."""

    def __init__(self, calc: Calculator, program: Program, case: CaseValues) -> None:
        self.calc = calc
        self.program = program
        self.case = case
        self.step_limit = DEFAULT_STEP_LIMIT
        self.steps_of_last_press = 0
        self.is_error_expected = False  # an expectation since the last .press allows ЕГГОГ

    def run(self, test: Test) -> FailedLine | None:
        """Run the test's lines up to the first that fails. Return that failure, or None.

        A test also fails if it ends in an ЕГГОГ that it did not expect, or has only settings.
        """
        last_press = test.place
        for line in test.lines:
            if isinstance(line, Setting):
                self.apply_setting(line)
                continue
            if isinstance(line, Press):
                last_press = line.place
                fault = self.press(line)
            else:
                fault = self.check_expectation(line)
            if fault is not None:
                return FailedLine(line.place, fault)
        if self.has_unexpected_error:
            message = tr("the test ends in ЕГГОГ; if that is right, add .expect error")
            return FailedLine(last_press, message)
        if all(isinstance(line, Setting) for line in test.lines):
            return FailedLine(test.place, tr("the test presses nothing and expects nothing"))
        return None

    @property
    def has_unexpected_error(self) -> bool:
        """Whether the calculator shows ЕГГОГ, which no expectation has allowed."""
        return self.calc.error and not self.is_error_expected

    def apply_setting(self, setting: Setting) -> None:
        """Set the angle unit, the random seed or the step limit, as the line says."""
        if setting.name == "angle":
            self.calc.angle = ANGLES[setting.value]
        elif setting.name == "seed":
            self.calc.seed(DEVICE_SEED_NAME if setting.value < 0 else setting.value)
        else:
            self.step_limit = setting.value

    def press(self, line: Press) -> str | None:
        """Press the line's keys, with the case's values filled in. Return why it failed, or None.

        It fails if the program does not stop within the step limit, or on any other CalcError.
        """
        calc = self.calc
        steps_before = calc.state.steps
        try:
            calc.press(Template(line.keys).fill(self.case), self.step_limit)
        except StepLimitError as error:
            return tr("{error}; it is at {where}", error=error, where=calc.where)
        except CalcError as error:  # another file's tests may name a label that this one lacks
            return str(error)
        self.steps_of_last_press = calc.state.steps - steps_before
        self.is_error_expected = False
        return None

    def check_expectation(self, line: Expect) -> str | None:
        """Return "expected ..., got ..." if the `.expect` line does not hold, and else None.

        ЕГГОГ fails any expectation of a register, unless one of the error or the display has come
        since the last `.press`. A formula that cannot be evaluated gives its own message.
        """
        try:
            line = line._replace(value=expected_value(line, self.case))
        except CalcError as error:
            return error.message
        if line.subject in ("error", "display"):
            self.is_error_expected = True
        if self.has_unexpected_error and line.subject != "steps":
            actual: str | None = "ЕГГОГ"
        else:
            actual = self.actual_if_different(line)
        if actual is None:
            return None
        wanted = describe_expectation(line, self.program)
        return tr("expected {wanted}, got {actual}", wanted=wanted, actual=actual)

    def actual_if_different(self, line: Expect) -> str | None:
        """Return the actual value, as text, if it does not meet the expectation; else None."""
        if line.subject == "steps":
            steps = self.steps_of_last_press
            return None if meets_expectation(line, Decimal(steps)) else str(steps)
        if line.subject == "error":
            return None if self.calc.error else self.calc.display.strip()
        if line.subject == "display":
            return display_if_different(line, self.calc)
        return register_if_different(line, self.calc)


def display_if_different(line: Expect, calc: Calculator) -> str | None:
    """Return what the display shows if it does not meet the expectation; else None.

    Expected text is compared with the display, and an expected number with X.
    """
    if isinstance(line.value, str):
        return text_if_different(calc.display, line.value)
    if calc.error:
        return "ЕГГОГ"
    x = calc.state.x
    return None if meets_expectation(line, to_decimal(x)) else format_short(x)


def register_if_different(line: Expect, calc: Calculator) -> str | None:
    """Return the value of the line's register, as text, if it does not meet the expectation.

    Otherwise return None. Expected text is compared with the register's exact digits.
    """
    number = register_contents(calc.state).get(line.subject)
    if number is None:
        return tr("no such register")
    if isinstance(line.value, str):
        return text_if_different(format_exact(number), line.value)
    return None if meets_expectation(line, to_decimal(number)) else format_short(number)


def text_if_different(actual: str, expected: str) -> str | None:
    """Return `actual` in quotes if it differs from `expected` by more than spacing; else None."""
    if actual.split() == expected.split():
        return None
    return f'"{actual.strip()}"'


def meets_expectation(line: Expect, actual: Decimal | None) -> bool:
    """Return whether a number is within the line's tolerance, or else satisfies its relation.

    `actual` is None for a number with a digit A-F, which meets nothing.
    """
    if actual is None or not isinstance(line.value, Decimal):
        return False
    if line.tolerance:
        return abs(actual - line.value) <= abs(line.tolerance)
    return RELATIONS[line.relation](actual, line.value)


def expected_value(line: Expect, case: CaseValues) -> Decimal | str:
    """Return the number or text that the line expects, with any variable or formula evaluated."""
    if isinstance(line.value, Variable):
        return Decimal(case[line.value.name])
    if not isinstance(line.value, Formula):
        return line.value
    constant_value = constant_lookup(line.value.constants)
    return evaluate_formula(
        line.value.expression,
        lambda word: Decimal(case[word.text]) if word.text in case else constant_value(word),
    )


def describe_expectation(line: Expect, program: Program) -> str:
    """Return what the line expects, as text like "sum (RA) = 22 within 0.1"."""
    if line.subject == "error":
        return "ЕГГОГ"
    expected = f'"{line.value}"' if isinstance(line.value, str) else line.value
    tolerance = f" within {line.tolerance}" if line.tolerance else ""
    return f"{register_title(line.subject, program)} {line.relation} {expected}{tolerance}"
