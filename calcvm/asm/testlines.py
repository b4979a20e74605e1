"""The tests in a source file: .test, .for, .press, .expect, .angle, .seed and .limit."""

import math
import re
from dataclasses import replace
from decimal import Decimal

from ..errors import CalcError, Problems, quoted
from ..language import tr
from .keys import UnknownWordError, parse_keys
from .numbers import Interval, typed_text, values_of
from .program import Expect, Press, Program, Setting, Test, Variable, angle_index
from .registers import register_named
from .spelling import fold
from .syntax import USAGE, Statement, write_it_like

TEST_STATEMENTS = ("test", "for", "press", "setting", "expect")
ERROR_NAMES = [fold(name) for name in ("error", "ЕГГОГ", "ЕГГ0Г")]
MOST_CASES = 10_000


def read_tests(statements: list[Statement], program: Program, problems: Problems) -> list[Test]:
    tests: list[Test] = []
    for statement in statements:
        kind, words, place = statement
        if kind not in TEST_STATEMENTS:
            continue
        try:
            if kind == "test":
                tests.append(Test(place, words[0].text[1:-1], [], {}))
            elif not tests:
                hint = tr("put {example} above", example=USAGE[".test"])
                problems.error(place, tr("this line is outside a test"), hint)
            elif kind == "for":
                add_range(tests[-1], statement)
            elif kind == "press":
                tests[-1].lines.append(press(tests[-1], statement, program))
            elif kind == "setting":
                tests[-1].lines.append(setting(statement))
            else:
                tests[-1].lines.append(expectation(tests[-1], statement, program))
        except UnknownWordError as error:
            column = max(place.source.find(error.word, words[0].column - 1) + 1, 1)
            problems.error(replace(place, column=column), error.message, error.hint)
        except CalcError as error:
            problems.error(words[0].place, error.message, error.hint)
    return tests


def add_range(test: Test, statement: Statement) -> None:
    name, values = values_of(statement.words)
    if isinstance(values, Interval):
        raise CalcError(tr("a test takes whole numbers or a list"), write_it_like(USAGE[".for"]))
    if math.prod(map(len, [values, *test.ranges.values()])) > MOST_CASES:
        message = tr("a test can have at most {count:case|cases}", count=MOST_CASES)
        raise CalcError(message, tr("calcvm compare runs more"))
    test.ranges[name] = values


def filled(keys: str, case: dict[str, int | Decimal]) -> str:
    """With each {name} replaced by its number."""
    for name, number in case.items():
        keys = keys.replace(f"{{{name}}}", typed_text(number))
    return keys


def press(test: Test, statement: Statement, program: Program) -> Press:
    keys = statement.place.source[statement.words[0].column - 1 :].strip()
    parse_keys(filled(keys, {name: values[0] for name, values in test.ranges.items()}), program)
    return Press(statement.place, keys)


def setting(statement: Statement) -> Setting:
    directive, value = (word.text.lower() for word in statement.words)
    if directive == ".angle":
        return Setting(statement.place, "angle", angle_index(value))
    if not re.fullmatch("[0-9]{1,12}", value):
        message = tr("{word} is not a whole number", word=quoted(value))
        raise CalcError(message, write_it_like(USAGE[directive]))
    return Setting(statement.place, directive[1:], int(value))


def expectation(test: Test, statement: Statement, program: Program) -> Expect:
    place, (subject, *rest) = statement.place, statement.words
    name, usage = subject.text.casefold(), write_it_like(USAGE[".expect"])
    if not rest:
        if fold(name) not in ERROR_NAMES:
            raise CalcError(tr("{word} needs a value", word=quoted(subject.text)), usage)
        return Expect(place, "error")
    relation, value, *within = rest
    sign = relation.text.replace("==", "=")
    tolerance = [Decimal(word.text.replace(",", ".")) for word in within]
    if name not in ("display", "steps"):
        name = register_named(subject.text, program)
    if sign == "=" or not tolerance:
        if value.text in test.ranges:
            return Expect(place, name, sign, Variable(value.text), *tolerance)
        if value.kind == "NUMBER" or value.text.casefold() in program.constants:
            number = fold(program.constants.get(value.text.casefold(), value.text))
            return Expect(place, name, sign, Decimal(number.replace(",", ".")), *tolerance)
    if sign == "=" and not tolerance and fold(value.text) in ERROR_NAMES:
        return Expect(place, "error")
    if sign == "=" and not tolerance and value.kind == "STRING" and name != "steps":
        return Expect(place, name, "=", value.text[1:-1])
    raise CalcError(tr("these cannot be compared"), usage)
