"""The tests in a source file: .test, .for, .press, .expect, .angle, .seed and .limit."""

import math
import re
from decimal import Decimal

from ..errors import CalcError, Place, Problems, quoted, write_it_like
from ..language import tr
from . import tree
from .formulas import among, exactly, words_of
from .keys import UnknownWordError, parse_keys
from .numbers import Interval, values_of
from .parser import USAGE
from .program import DEVICE, Expect, Formula, Press, Program, Setting, Test, Variable, angle_index
from .registers import register_named
from .spelling import decimal_in, fold
from .template import Template

ERROR_NAMES = [fold(name) for name in ("error", "ЕГГОГ", "ЕГГ0Г")]
MOST_CASES = 10_000


def read_tests(program: Program, problems: Problems) -> list[Test]:
    tests: list[Test] = []
    for statement in program.statements:
        line, place = statement.directive, statement.place
        if isinstance(line, tree.TestLine):
            tests.append(Test(place, line.title.text[1:-1], [], {}))
        elif isinstance(line, tree.PartOfTest) and not tests:
            hint = tr("put {example} above", example=USAGE[".test"])
            problems.error(place, tr("this line is outside a test"), hint)
        elif isinstance(line, tree.PressLine):
            tests[-1].lines.append(Press(place, line.keys.text.strip()))
            check_keys(line.keys, tests[-1], program, problems)
        elif isinstance(line, tree.RangeLine | tree.ListLine):
            with problems.at(line.name.place):
                add_range(tests[-1], line)
        elif isinstance(line, tree.SettingLine):
            with problems.at(line.value.place):
                tests[-1].lines.append(setting(place, line))
        elif isinstance(line, tree.ExpectLine):
            with problems.at(line.subject.place):
                tests[-1].lines.append(expectation(place, line, tests[-1], program))
    return tests


def add_range(test: Test, line: tree.RangeLine | tree.ListLine) -> None:
    name, values = values_of(line)
    if isinstance(values, Interval):
        raise CalcError(tr("a test takes whole numbers or a list"), write_it_like(USAGE[".for"]))
    if math.prod(map(len, [values, *test.ranges.values()])) > MOST_CASES:
        message = tr("a test can have at most {count:case|cases}", count=MOST_CASES)
        raise CalcError(message, tr("calcvm compare runs more"))
    test.ranges[name] = values


def first_keys(keys: str, test: Test) -> str:
    """A line of a test, in its first case."""
    return Template(keys).filled({name: values[0] for name, values in test.ranges.items()})


def check_keys(keys: tree.Span, test: Test, program: Program, problems: Problems) -> None:
    try:
        parse_keys(first_keys(keys.text, test), program)
    except UnknownWordError as error:
        place = keys.part(max(keys.text.find(error.word), 0)).place
        problems.error(place, error.message, error.hint)


def setting(place: Place, line: tree.SettingLine) -> Setting:
    directive, value = line.directive.name, line.value.name
    if directive == ".angle":
        return Setting(place, "angle", angle_index(value))
    if directive == ".seed" and value == DEVICE:
        return Setting(place, "seed", -1)
    if not re.fullmatch("[0-9]{1,12}", value):
        message = tr("{word} is not a whole number", word=quoted(value))
        raise CalcError(message, write_it_like(USAGE[directive]))
    return Setting(place, directive[1:], int(value))


def expectation(place: Place, line: tree.ExpectLine, test: Test, program: Program) -> Expect:
    name, value, usage = line.subject.name, line.value, write_it_like(USAGE[".expect"])
    if line.relation is None or value is None:
        if fold(name) not in ERROR_NAMES:
            raise CalcError(tr("{word} needs a value", word=quoted(line.subject.text)), usage)
        return Expect(place, "error")
    sign = line.relation.text.replace("==", "=")
    tolerance = decimal_in(line.tolerance.text) if line.tolerance else None
    if name not in ("display", "steps"):
        name = register_named(line.subject.text, program.registers, program.model)
    if isinstance(value, tree.Arithmetic):
        if sign != "=" and tolerance is not None:
            raise CalcError(tr("these cannot be compared"), usage)
        for word in words_of(value):  # so that a name is reported now, and not in the test
            if word.text not in test.ranges:
                exactly(word, among(program.constants))
        return Expect(place, name, sign, Formula(value, program.constants), tolerance or Decimal(0))
    if sign == "=" or tolerance is None:
        number = decimal_in(program.constants.get(value.name, value.text))
        expected = Variable(value.text) if value.text in test.ranges else number
        if expected is not None:
            return Expect(place, name, sign, expected, tolerance or Decimal(0))
    if sign == "=" and tolerance is None and fold(value.text) in ERROR_NAMES:
        return Expect(place, "error")
    if sign == "=" and tolerance is None and value.text.startswith('"') and name != "steps":
        return Expect(place, name, "=", value.text[1:-1])
    raise CalcError(tr("these cannot be compared"), usage)
