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
    DEVICE_SEED,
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
from ..calculator import Calculator, Observer, press_quietly
from ..digits import format_exact, format_short, to_decimal
from ..errors import CalcError, Diagnostic, Place, StepLimitError
from ..language import one_line, tr
from ..machine.opcodes import RANDOM
from .arrays import guard_arrays
from .profiler import Profiler, coverage_report

DEFAULT_STEP_LIMIT = 100_000  # instructions for one .press
DEFAULT_SEED = 0  # of the uniform generator, until a .seed line

CaseValues = dict[str, int | Decimal]  # the value of each `.for` variable in one case


class FailedLine(NamedTuple):
    """Where in its source a test failed, and why."""

    place: Place
    message: str


class ExpectationResult(NamedTuple):
    """The outcome of one `.expect` line."""

    is_met: bool
    actual: str  # the value that was found, as a failure's message shows it


def run_tests(
    title: str, program: Program, tests: list[Test], *observers: Observer
) -> tuple[int, list[str]]:
    """Run the tests, and return how many failed and the lines of a report.

    The report has `title` and the score, then each failure, then the coverage. A test that passes
    may be run again with the device's own random key, and gets a warning if it then fails.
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
    heading = f"{one_line(title)}: {score_line(len(tests), failed)}"
    return failed, [heading, *(f"  {line}" for line in details)]


def score_line(total: int, failed: int) -> str:
    """Return a line like "3 passed, 1 failed"."""
    return tr("{passed} passed, {failed} failed", passed=total - failed, failed=failed)


def run_test(
    program: Program, test: Test, observers: list[Observer], with_device_random: bool = False
) -> Diagnostic | None:
    """Run each case of a test on a fresh calculator. Return the first failure, or None.

    A case is one combination of the values of its `.for` variables, which a failure's hint lists.
    `with_device_random` ignores the test's `.seed` lines, and uses the device's own random key.
    """
    if with_device_random:
        test = test._replace(lines=[line for line in test.lines if not is_seed_setting(line)])
    for numbers in itertools.product(*test.ranges.values()):
        case = dict(zip(test.ranges, numbers, strict=True))
        calc = Calculator(seed=DEVICE_SEED_NAME if with_device_random else DEFAULT_SEED)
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

    Tests normally use a uniform generator. Return None if the test passes again. Return None
    without a rerun if the program draws no random numbers, or if the test's only seed is already
    the device's.
    """
    settings = [line for line in test.lines if isinstance(line, Setting)]
    seeds = [setting.value for setting in settings if is_seed_setting(setting)]
    already_uses_device_random = seeds == [DEVICE_SEED]
    if RANDOM not in program.code or already_uses_device_random:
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
        """Prepare to run a test's lines, with `case` as the values of its `.for` variables."""
        self.calc = calc
        self.program = program
        self.case = case
        self.step_limit = DEFAULT_STEP_LIMIT  # until a .limit line
        self.steps_of_last_press = 0  # instructions run, for `.expect steps`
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
                fault = self.run_press_line(line)
            else:
                fault = self.run_expect_line(line)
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
            self.calc.seed(DEVICE_SEED_NAME if setting.value == DEVICE_SEED else setting.value)
        else:
            self.step_limit = setting.value

    def run_press_line(self, line: Press) -> str | None:
        """Press the keys of a `.press` line. Return why that failed, or None if it succeeded.

        The values of the `.for` variables are filled in first. It fails if the program does not
        stop within the step limit, or on any other CalcError. Success sets `steps_of_last_press`,
        and makes ЕГГОГ unexpected again.
        """
        calc = self.calc
        steps_before = calc.state.steps
        try:
            press_quietly(calc, Template(line.keys).fill(self.case), self.step_limit)
        except StepLimitError as error:
            return tr("{error}; it is at {where}", error=error, where=calc.where)
        except CalcError as error:  # another file's tests may name a label that this one lacks
            return str(error)
        self.steps_of_last_press = calc.state.steps - steps_before
        self.is_error_expected = False
        return None

    def run_expect_line(self, line: Expect) -> str | None:
        """Check an `.expect` line. Return why it failed, or None if it holds.

        The reason is "expected ..., got ...", or why the line's formula cannot be evaluated.
        `.expect error` and `.expect display` also set `is_error_expected`, until the next `.press`.
        Without that flag, a line about a register fails whenever the calculator shows ЕГГОГ.
        """
        try:
            line = line._replace(value=expected_value(line, self.case))
        except CalcError as error:
            return error.message
        if line.subject in ("error", "display"):
            self.is_error_expected = True
        result = self.compare_subject(line)
        if result.is_met:
            return None
        wanted = describe_expectation(line, self.program)
        return tr("expected {wanted}, got {actual}", wanted=wanted, actual=result.actual)

    def compare_subject(self, line: Expect) -> ExpectationResult:
        """Return whether the line's subject is as expected, and its actual value as text.

        The subject is the count of steps, the error, the display or a register. An unexpected
        ЕГГОГ fails every subject but the steps.
        """
        calc = self.calc
        if line.subject == "steps":
            steps = self.steps_of_last_press
            is_met = meets_expectation(line, Decimal(steps))
            return ExpectationResult(is_met, actual=str(steps))
        if self.has_unexpected_error:
            return ExpectationResult(is_met=False, actual="ЕГГОГ")
        if line.subject == "error":
            return ExpectationResult(is_met=calc.error, actual=calc.display.strip())
        if line.subject == "display":
            return compare_display(line, calc)
        return compare_register(line, calc)


def compare_display(line: Expect, calc: Calculator) -> ExpectationResult:
    """Compare the display with the text that the line expects, or X with the number.

    ЕГГОГ meets no expected number.
    """
    if isinstance(line.value, str):
        return compare_text(calc.display, expected=line.value)
    if calc.error:
        return ExpectationResult(is_met=False, actual="ЕГГОГ")
    return compare_number(line, calc.state.x)


def compare_register(line: Expect, calc: Calculator) -> ExpectationResult:
    """Compare the line's register with the expected number, or its exact digits with the text.

    A register that this model lacks meets nothing.
    """
    number = register_contents(calc.state).get(line.subject)
    if number is None:
        return ExpectationResult(is_met=False, actual=tr("no such register"))
    if isinstance(line.value, str):
        return compare_text(format_exact(number), expected=line.value)
    return compare_number(line, number)


def compare_number(line: Expect, machine_number: int) -> ExpectationResult:
    """Return whether the machine number meets the line's expectation, and that number as text."""
    is_met = meets_expectation(line, to_decimal(machine_number))
    return ExpectationResult(is_met, actual=format_short(machine_number))


def compare_text(actual: str, expected: str) -> ExpectationResult:
    """Return whether the texts are the same but for spacing, and `actual` in quotes."""
    is_met = actual.split() == expected.split()
    return ExpectationResult(is_met, actual=f'"{actual.strip()}"')


def meets_expectation(line: Expect, actual: Decimal | None) -> bool:
    """Return whether a number stands in the line's relation, such as `<`, to the expected one.

    If the line has a tolerance, the number must be that close instead. `actual` is None for a
    number with a digit A-F, which meets nothing. Nor does any number meet an expected text.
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
