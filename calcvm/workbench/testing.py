"""Running the tests inside a source file."""

import itertools
from decimal import Decimal

from ..asm.formulas import among, evaluated
from ..asm.program import ANGLES, DEVICE, Expect, Formula, Press, Program, Setting, Test, Variable
from ..asm.registers import RELATIONS, register_numbers, register_title
from ..asm.template import Template
from ..calculator import Calculator, Observer
from ..digits import exact, short, value
from ..errors import CalcError, Diagnostic, Place, StepLimitError
from ..language import tr
from ..machine.opcodes import RANDOM
from .arrays import guard_arrays
from .profiler import Profiler, coverage

DEFAULT_LIMIT = 100_000  # instructions for one .press


def run_test(
    program: Program, test: Test, observers: list[Observer], on_device: bool = False
) -> Diagnostic | None:
    """The first failure, in any of its cases. `on_device` overrules its seeds."""
    for numbers in itertools.product(*test.ranges.values()):
        case = dict(zip(test.ranges, numbers, strict=True))
        calc = Calculator(seed=DEVICE if on_device else 0)
        calc.observers.extend(observers)
        guard_arrays(calc, program)
        lines = [line for line in test.lines if not (on_device and is_seed(line))]
        if failure := run_case(calc, program, test._replace(lines=lines), case):
            hint = ", ".join(f"{name} = {number}" for name, number in case.items())
            return Diagnostic.at(*failure, hint, "failed")
    return None


def is_seed(line: object) -> bool:
    return isinstance(line, Setting) and line.name == "seed"


def failure_on_device(program: Program, test: Test, observers: list[Observer]) -> Diagnostic | None:
    """A warning, if a test that passes on the even generator fails on the device's."""
    seeds = [line.value for line in test.lines if isinstance(line, Setting) and is_seed(line)]
    if RANDOM not in program.code or seeds == [-1]:
        return None
    if not (failure := run_test(program, test, observers, on_device=True)):
        return None
    message = tr("with the device's own random key this fails: {fault}", fault=failure.message)
    hint = tr("stir the key, as the bundled dice does")
    return Diagnostic.at(failure, message, hint, "warning")


def run_case(
    calc: Calculator, program: Program, test: Test, case: dict[str, int | Decimal]
) -> tuple[Place, str] | None:
    """On a fresh calculator, up to the first line that fails."""
    calc.load(program)
    limit, steps, error_expected = DEFAULT_LIMIT, 0, False
    last_press = test.place
    for line in test.lines:
        if isinstance(line, Setting):
            if line.name == "angle":
                calc.angle = ANGLES[line.value]
            elif line.name == "seed":
                calc.seed(DEVICE if line.value < 0 else line.value)
            else:
                limit = line.value
        elif isinstance(line, Press):
            before = calc.state.steps
            try:
                calc.press(Template(line.keys).filled(case), limit)
            except StepLimitError as error:
                return line.place, tr("{error}; it is at {where}", error=error, where=calc.where)
            except CalcError as error:  # another file's tests may name a label that this one lacks
                return line.place, str(error)
            steps, error_expected, last_press = calc.state.steps - before, False, line.place
        else:
            try:
                line = line._replace(value=expected_in(line, case))
            except CalcError as error:
                return line.place, error.message
            error_expected = error_expected or line.subject in ("error", "display")
            surprise = calc.error and not error_expected and line.subject != "steps"
            if (actual := "ЕГГОГ" if surprise else difference(line, calc, steps)) is not None:
                values = {"wanted": wanted(line, program), "actual": actual}
                return line.place, tr("expected {wanted}, got {actual}", **values)
    if calc.error and not error_expected:
        return last_press, tr("the test ends in ЕГГОГ; if that is right, add .expect error")
    if all(isinstance(line, Setting) for line in test.lines):
        return test.place, tr("the test presses nothing and expects nothing")
    return None


def expected_in(line: Expect, case: dict[str, int | Decimal]) -> Decimal | str:
    if isinstance(line.value, Variable):
        return Decimal(case[line.value.name])
    if not isinstance(line.value, Formula):
        return line.value
    constant = among(line.value.constants)
    return evaluated(
        line.value.expression,
        lambda word: Decimal(case[word.text]) if word.text in case else constant(word),
    )


def wanted(line: Expect, program: Program) -> str:
    if line.subject == "error":
        return "ЕГГОГ"
    shown = f'"{line.value}"' if isinstance(line.value, str) else line.value
    tolerance = f" within {line.tolerance}" if line.tolerance else ""
    return f"{register_title(line.subject, program)} {line.relation} {shown}{tolerance}"


def difference(line: Expect, calc: Calculator, steps: int) -> str | None:
    """The actual value, if it is not the one expected."""
    if line.subject == "steps":
        return None if is_met(line, Decimal(steps)) else str(steps)
    if line.subject == "error":
        return None if calc.error else calc.display.strip()
    number = register_numbers(calc.state).get("X" if line.subject == "display" else line.subject)
    if number is None:
        return tr("no such register")
    if isinstance(line.value, str):
        text = calc.display if line.subject == "display" else exact(number)
        return None if text.split() == line.value.split() else f'"{text.strip()}"'
    if line.subject == "display" and calc.error:
        return "ЕГГОГ"
    return None if is_met(line, value(number)) else short(number)


def is_met(line: Expect, actual: Decimal | None) -> bool:
    if actual is None or not isinstance(line.value, Decimal):
        return False
    if line.tolerance:
        return abs(actual - line.value) <= abs(line.tolerance)
    return RELATIONS[line.relation](actual, line.value)


def score_line(total: int, failed: int) -> str:
    return tr("{passed} passed, {failed} failed", passed=total - failed, failed=failed)


def run_tests(
    title: str, program: Program, tests: list[Test], *observers: Observer
) -> tuple[int, list[str]]:
    """How many failed, and the report."""
    profiler, lines, failed = Profiler(), [], 0
    for test in tests:
        if failure := run_test(program, test, [profiler, *observers]):
            failed += 1
            lines += [tr('FAILED "{name}"', name=test.name), *str(failure).split("\n")]
        elif warning := failure_on_device(program, test, [*observers]):
            lines += str(warning).split("\n")
    lines += coverage(program, profiler.paths)
    return failed, [f"{title}: {score_line(len(tests), failed)}", *(f"  {line}" for line in lines)]
