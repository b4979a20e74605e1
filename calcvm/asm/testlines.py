"""Read the tests in a source file: .test, .for, .press, .expect, .angle, .seed and .limit."""

import math
import re
from decimal import Decimal

from ..errors import CalcError, Place, Problems, quoted, write_it_like
from ..language import tr
from . import tree
from .formulas import constant_lookup, evaluate_word, operands_of
from .keys import UnknownWordError, WordsAmongStoresError, read_key_line
from .numbers import Interval, name_and_values
from .parser import DIRECTIVE_EXAMPLES
from .program import (
    DEVICE_SEED,
    DEVICE_SEED_NAME,
    Expect,
    Formula,
    Press,
    Program,
    Setting,
    Test,
    Variable,
    angle_index,
)
from .registers import canonical_register_name
from .spelling import fold, parse_decimal
from .template import Template

ERROR_NAMES = [fold(name) for name in ("error", "ЕГГОГ", "ЕГГ0Г")]
WHOLE_NUMBER = re.compile("[0-9]{1,12}")  # the value of `.seed 1984` or `.limit 500000`
MAX_TEST_CASES = 10_000  # combinations of `.for` values in one test; `calcvm compare` runs more


def read_tests(program: Program, problems: Problems) -> list[Test]:
    """Return the tests in the program's statements, and report their bad lines to `problems`."""
    tests: list[Test] = []
    for statement in program.statements:
        line = statement.directive
        if not isinstance(line, tree.PartOfTest):
            continue
        if isinstance(line, tree.TestLine):
            title = line.title.text.strip('"')
            tests.append(Test(statement.place, title, lines=[], ranges={}))
        elif tests:
            add_line_to_test(statement, tests[-1], program, problems)
        else:
            hint = tr("put {example} above", example=DIRECTIVE_EXAMPLES[".test"])
            problems.error(statement.place, tr("this line is outside a test"), hint)
    return tests


def add_line_to_test(
    statement: tree.Statement, test: Test, program: Program, problems: Problems
) -> None:
    """Add a `.press`, `.for`, `.expect` or setting line to the test, and report any error in it."""
    line = statement.directive
    match line:
        case tree.PressLine():
            test.lines.append(Press(statement.place, line.keys.text.strip()))
            check_keys(line.keys, test, program, problems)
        case tree.RangeLine() | tree.ListLine():
            with problems.recording_at(line.name.place):
                add_variable(test, line)
        case tree.SettingLine():
            with problems.recording_at(line.value.place):
                test.lines.append(make_setting(statement.place, line))
        case tree.ExpectLine():
            with problems.recording_at(line.subject.place):
                test.lines.append(make_expectation(statement.place, line, test, program))


def add_variable(test: Test, line: tree.RangeLine | tree.ListLine) -> None:
    """Add the variable of a `.for` line, with its values, to the test's `ranges`.

    Raise CalcError if the values are a continuous interval, or would make too many cases.
    """
    name, values = name_and_values(line)
    if isinstance(values, Interval):
        raise CalcError(
            tr("a test takes whole numbers or a list"), write_it_like(DIRECTIVE_EXAMPLES[".for"])
        )
    cases_so_far = math.prod(map(len, test.ranges.values()))
    if cases_so_far * len(values) > MAX_TEST_CASES:
        message = tr("a test can have at most {count:case|cases}", count=MAX_TEST_CASES)
        raise CalcError(message, tr("calcvm compare runs more"))
    test.ranges[name] = values


def keys_for_first_case(keys: str, test: Test) -> str:
    """Return a test's line of keys with each {field} filled by its variable's first value."""
    first_case = {name: values[0] for name, values in test.ranges.items()}
    return Template(keys).fill(first_case)


def check_keys(keys: tree.Span, test: Test, program: Program, problems: Problems) -> None:
    """Report the error or the warnings of a `.press` line, filled in for the test's first case."""
    try:
        line = read_key_line(keys_for_first_case(keys.text, test), program)
    except UnknownWordError as error:
        # A word that was filled in is not in the text, and is reported at the start of the keys.
        offset = keys.text.index(error.word) if error.word in keys.text else 0
        problems.error(keys.part(offset).place, error.message, error.hint)
    except WordsAmongStoresError as error:
        # Older sources have such remarks, and must still open. Only this test will fail.
        problems.warn(keys.place, error.message, error.hint)
    except CalcError as error:
        problems.error(keys.place, error.message, error.hint)
    else:
        for warning in line.warnings:
            problems.warn(keys.place, warning)


def make_setting(place: Place, line: tree.SettingLine) -> Setting:
    """Return the Setting for `.angle`, `.seed` or `.limit`, or raise CalcError for a bad value."""
    directive = line.directive.name
    value = line.value.name
    if directive == ".angle":
        return Setting(place, "angle", angle_index(value))
    if directive == ".seed" and value == DEVICE_SEED_NAME:
        return Setting(place, "seed", DEVICE_SEED)
    if not WHOLE_NUMBER.fullmatch(value):
        message = tr("{word} is not a whole number", word=quoted(value))
        raise CalcError(message, write_it_like(DIRECTIVE_EXAMPLES[directive]))
    return Setting(place, directive.removeprefix("."), int(value))


def make_expectation(place: Place, line: tree.ExpectLine, test: Test, program: Program) -> Expect:
    """Return the Expect for an `.expect` line, or raise CalcError if the line makes no sense.

    A line with only a subject must be `.expect error`. A number, a variable or a formula may be
    compared by any relation, but a tolerance needs `=`. ЕГГОГ and quoted text need `=` and no
    tolerance.
    """
    if line.relation is None or line.value is None:
        check_is_error_name(line.subject)
        return Expect(place, "error")
    subject = resolve_subject(line.subject, program)
    relation = line.relation.text.replace("==", "=")
    tolerance = parse_decimal(line.tolerance.text) if line.tolerance else None
    if tolerance is not None and relation != "=":
        raise incomparable_error()
    number = expected_number(line.value, test, program)
    if number is not None:
        return Expect(place, subject, relation, number, tolerance or Decimal(0))
    if tolerance is not None or relation != "=":
        raise incomparable_error()
    return make_text_expectation(place, subject, tree.first_word(line.value).text)


def check_is_error_name(subject: tree.Span) -> None:
    """Raise CalcError unless the subject is `error` or ЕГГОГ, the only one that needs no value."""
    if fold(subject.name) not in ERROR_NAMES:
        message = tr("{word} needs a value", word=quoted(subject.text))
        raise CalcError(message, write_it_like(DIRECTIVE_EXAMPLES[".expect"]))


def resolve_subject(subject: tree.Span, program: Program) -> str:
    """Return "display", "steps" or a register's canonical name; raise CalcError for other words."""
    if subject.name in ("display", "steps"):
        return subject.name
    return canonical_register_name(subject.text, program.registers, program.model)


def expected_number(
    value: tree.Expression, test: Test, program: Program
) -> Decimal | Variable | Formula | None:
    """Return the right side of an `.expect` as a formula, a `.for` variable or a number.

    A constant gives its number. Return None for any other single word, such as quoted text. An
    unknown name in a formula raises CalcError, so that it is reported before the test runs.
    """
    if isinstance(value, tree.Arithmetic):
        look_up_constant = constant_lookup(program.constants)
        for word in operands_of(value):
            is_variable = word.text in test.ranges
            if not is_variable:
                evaluate_word(word, look_up_constant)  # raises for an unknown name
        return Formula(value, program.constants)
    if value.text in test.ranges:
        return Variable(value.text)
    if value.name in program.constants:
        return parse_decimal(program.constants[value.name])
    return parse_decimal(value.text)


def make_text_expectation(place: Place, subject: str, text: str) -> Expect:
    """Return the Expect for `subject = text`, where the text is ЕГГОГ or stands in quotes.

    ЕГГОГ or `error` expects an error, whatever the subject. Raise CalcError for any other unquoted
    text, and for quoted text if the subject is "steps".
    """
    if fold(text) in ERROR_NAMES:
        return Expect(place, "error")
    if text.startswith('"') and subject != "steps":
        return Expect(place, subject, "=", text.strip('"'))
    raise incomparable_error()


def incomparable_error() -> CalcError:
    """Return the error for an `.expect` line whose two sides cannot be compared."""
    return CalcError(tr("these cannot be compared"), write_it_like(DIRECTIVE_EXAMPLES[".expect"]))
