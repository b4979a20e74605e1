"""The tests in a source file: .test, .press, .expect, .angle, .seed and .limit."""

import re
from dataclasses import replace
from decimal import Decimal

from ..errors import CalcError, Problems, quoted
from .keys import UnknownWordError, parse_keys
from .program import Expect, Press, Program, Setting, Test, angle_index
from .registers import register_named
from .spelling import fold
from .syntax import USAGE, Statement

ERROR_NAMES = [fold(name) for name in ("error", "ЕГГОГ", "ЕГГ0Г")]


def read_tests(statements: list[Statement], program: Program, problems: Problems) -> list[Test]:
    tests: list[Test] = []
    for statement in statements:
        kind, words, place = statement
        try:
            if kind == "test":
                tests.append(Test(place, words[0].text[1:-1], []))
            elif not tests:
                problems.error(place, "this line is outside a test", f"put {USAGE['.test']} above")
            elif kind == "press":
                keys = " ".join(word.text for word in words)
                parse_keys(keys, program)
                tests[-1].lines.append(Press(place, keys))
            else:
                line = setting(statement) if kind == "setting" else expectation(statement, program)
                tests[-1].lines.append(line)
        except UnknownWordError as error:
            column = next(word.column for word in words if word.text == error.word)
            problems.error(replace(place, column=column), error.args[0], error.hint)
        except CalcError as error:
            message, _, hint = str(error).partition("; ")
            problems.error(words[0].place, message, hint)
    return tests


def setting(statement: Statement) -> Setting:
    directive, value = (word.text.lower() for word in statement.words)
    if directive == ".angle":
        return Setting(statement.place, "angle", angle_index(value))
    if not re.fullmatch("[0-9]{1,12}", value):
        raise CalcError(f"{quoted(value)} is not a whole number; write it like {USAGE[directive]}")
    return Setting(statement.place, directive[1:], int(value))


def expectation(statement: Statement, program: Program) -> Expect:
    place, (subject, *rest) = statement.place, statement.words
    name = subject.text.casefold()
    if not rest:
        if fold(name) not in ERROR_NAMES:
            raise CalcError(f"{quoted(subject.text)} needs a value; write {USAGE['.expect']}")
        return Expect(place, "error")
    relation, value, *tolerance = rest
    equality = relation.text in ("=", "==")
    if name not in ("display", "steps"):
        name = register_named(subject.text, program)
    if value.kind == "NUMBER" and (equality or not tolerance):
        numbers = [Decimal(word.text.replace(",", ".")) for word in (value, *tolerance)]
        return Expect(place, name, "=" if equality else relation.text, *numbers)
    if equality and not tolerance and fold(value.text) in ERROR_NAMES:
        return Expect(place, "error")
    if equality and not tolerance and value.kind == "STRING" and name != "steps":
        return Expect(place, name, "=", value.text[1:-1])
    raise CalcError(f"these cannot be compared; write it like {USAGE['.expect']}")
