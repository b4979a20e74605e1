"""`calcvm.compare`: the comparison as a function, for use in pytest."""

import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from ..asm.numbers import EIGHT_DIGITS, Values, int_if_whole
from ..asm.program import Program
from ..asm.template import Template
from ..errors import CalcError, MismatchError, check_type
from ..formats.reader import read_program
from ..language import phrase, tr
from ..output import format_report
from .caveats import comparison_warnings
from .comparison import Comparison
from .dialogues import DEFAULT_TURNS
from .findings import Findings
from .inputs import opening_and_move_inputs
from .judging import Tolerance
from .references import ReferenceFunction, python_number_as_decimal
from .report import comparison_report

ProgramSource = Program | str | os.PathLike[str]  # a program, its path, or a bundled program's name

# Options that `compare` takes from `**values`, since an input may have one of these names too. A
# named parameter would lose that input's place among the keywords, which is its place in a case.
OPTIONS = ("again", "angle", "seed")


def compare(
    program: ProgramSource,
    reference: ReferenceFunction | ProgramSource,
    keys: str,
    *,
    read: str | Iterable[str] = "X",
    within: float | str | Iterable[float | str] | None = None,
    cases: int | None = None,
    then: str | Iterable[object] | None = None,
    turns: int | Iterable[object] = DEFAULT_TURNS,
    **values: Any,
) -> Findings:
    """Compare the program with the reference over many inputs, and return the findings.

    Raise MismatchError, which fails a test, if they disagree. Otherwise each warning of the report,
    such as of ЕГГОГ at a stop that is not compared, is issued as a UserWarning.

    Each {name} in `keys`, or in the move `then`, takes the `values` of that name. A list is rounded
    to eight digits, and a range must fit them. `read` names the registers of the answer, `within`
    is the error allowed, `cases` is the most cases to run, and `turns` is the most moves in a
    dialogue.

    Three more keywords are options, unless the keys name them as inputs: `again=True` follows each
    game by another on the same calculator, `angle` sets the angle switch, and `seed` chooses the
    sample.
    """
    __tracebackhide__ = True
    check_type(keys, str, phrase("a line of keys as a string"))
    # For compatibility, `then` and `turns` are the names of inputs if they are given values.
    if then is not None and not isinstance(then, str):
        values["then"] = then
        then = None
    if isinstance(turns, Iterable):
        values["turns"] = turns
        turns = DEFAULT_TURNS
    options = pop_options(values, keys, then)
    angle = options.get("angle")
    seed = options.get("seed", 0)
    if cases is not None:
        require_int(cases, least=1)
    require_int(turns, least=1)
    require_int(seed, least=0)

    input_values = {name: as_input_values(name, given) for name, given in values.items()}
    opening, move = opening_and_move_inputs(keys, then, input_values)
    comparison = Comparison(
        as_program(program),
        reference if callable(reference) else as_program(reference),
        opening,
        answer_registers=read.replace(",", " ").split() if isinstance(read, str) else read,
        tolerance=as_tolerance(within),
        angle=angle,
        move_inputs=move,
        max_moves=turns,
        again=bool(options.get("again")),
    )
    findings = comparison.run(comparison.plan(cases, seed), seed)
    if findings.mismatch:
        raise MismatchError(report_text(comparison, findings, seed))
    for warning in comparison_warnings(comparison, findings):
        warnings.warn(warning, stacklevel=2)
    return findings


def pop_options(values: dict[str, Any], keys: str, then: str | None) -> dict[str, Any]:
    """Remove from `values` those of OPTIONS that the keys do not name as inputs; return them."""
    input_names = Template(f"{keys} {then or ''}").fields(values)
    names = [name for name in OPTIONS if name in values and name not in input_names]
    return {name: values.pop(name) for name in names}


def report_text(comparison: Comparison, findings: Findings, seed: int) -> str:
    """Return the report as the command would print it, after a line break."""
    program_arguments = [comparison.program.name]
    if comparison.angle:
        program_arguments += ["--angle", comparison.angle]
    report = comparison_report(program_arguments, comparison, findings, seed)
    return "\n".join(["", *format_report(report.rows)])


def require_int(number: object, least: int) -> None:
    """Raise CalcError unless `number` is an int, `least` or more."""
    if not isinstance(number, int) or number < least:
        message = tr("{word} is not a whole number from {least} up", word=number, least=least)
        raise CalcError(message)


def as_program(source: ProgramSource) -> Program:
    """Return a Program as it is, or read one by its path or name; else raise CalcError."""
    if isinstance(source, Program):
        return source
    return read_program(source)


def as_tolerance(within: object) -> Tolerance | None:
    """Return the Tolerance for one amount, or for several; None for None."""
    if within is None:
        return None
    if isinstance(within, Iterable) and not isinstance(within, str):
        return Tolerance.parse(within)
    return Tolerance.parse([within])


def as_input_values(name: str, values: Iterable[object]) -> Values:
    """Return a range as it is, and other values as a list: rounded to eight digits, no repeats.

    Raise CalcError, which names the input, unless `values` is an iterable of finite numbers.
    """
    if isinstance(values, range):
        is_too_long_for_len = bool(values[sys.maxsize :])
        if is_too_long_for_len:
            raise CalcError(tr("the range of {name} is too long", name=name))
        return values
    not_numbers = CalcError(tr("the values of {name} must be a list of numbers", name=name))
    if not isinstance(values, Iterable):
        raise not_numbers
    numbers = [python_number_as_decimal(item) for item in values]
    rounded = []
    for number in numbers:
        if number is None or not number.is_finite():
            raise not_numbers
        rounded.append(int_if_whole(EIGHT_DIGITS.plus(number)))
    return list(dict.fromkeys(rounded))
