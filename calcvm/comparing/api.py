"""`calcvm.compare`: the comparison as a function, for use in pytest."""

import os
import warnings
from collections.abc import Iterable

from ..asm.numbers import EIGHT_DIGITS, Values, int_if_whole
from ..asm.program import Program
from ..errors import CalcError, MismatchError, quoted
from ..formats.reader import read_program
from ..language import tr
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
    **values: Iterable[object],
) -> Findings:
    """Compare the program with the reference over many inputs, and return the findings.

    Raise MismatchError, which fails a test, if they disagree. Each warning of the report, such as
    of ЕГГОГ at a stop that is not compared, is issued as a UserWarning.

    Each {name} in `keys`, or in the move `then`, takes the `values` of that name, rounded to eight
    digits. `read` names the registers of the answer, `within` is the error allowed, `cases` is the
    most cases to run, and `turns` is the most moves in a dialogue.
    """
    __tracebackhide__ = True
    # For compatibility, `then` and `turns` are the names of inputs if they are given values.
    if then is not None and not isinstance(then, str):
        values["then"] = then
        then = None
    if isinstance(turns, Iterable):
        values["turns"] = turns
        turns = DEFAULT_TURNS
    if cases is not None:
        require_positive_int(cases)
    require_positive_int(turns)

    input_values = {name: as_input_values(name, given) for name, given in values.items()}
    opening, move = opening_and_move_inputs(keys, then, input_values)
    comparison = Comparison(
        as_program(program),
        reference if callable(reference) else as_program(reference),
        opening,
        answer_registers=read.replace(",", " ").split() if isinstance(read, str) else read,
        tolerance=as_tolerance(within),
        move_inputs=move,
        max_moves=turns,
    )
    findings = comparison.run(comparison.plan(cases))
    for warning in comparison_warnings(comparison, findings):
        warnings.warn(warning, stacklevel=2)
    if findings.mismatch:
        report = comparison_report([comparison.program.name], comparison, findings, seed=0)
        raise MismatchError("\n".join(["", *format_report(report.rows)]))
    return findings


def require_positive_int(count: object) -> None:
    """Raise CalcError unless `count` is an int, 1 or more."""
    if not isinstance(count, int) or count < 1:
        raise CalcError(tr("{word} is not a whole number from {least} up", word=count, least=1))


def as_program(source: ProgramSource) -> Program:
    """Return a Program as it is, or read one by its path or name; else raise CalcError."""
    if isinstance(source, Program):
        return source
    if not isinstance(source, str | os.PathLike):
        raise CalcError(tr("{word} is not a program", word=quoted(repr(source))))
    return read_program(source)


def as_tolerance(within: object) -> Tolerance | None:
    """Return the Tolerance for one amount, or for a list or tuple of them; None for None."""
    if within is None:
        return None
    return Tolerance.parse(within if isinstance(within, list | tuple) else [within])


def as_input_values(name: str, values: Iterable[object]) -> Values:
    """Return a range as it is, and other values as a list: rounded to eight digits, no repeats.

    Raise CalcError, which names the input, unless `values` is an iterable of finite numbers.
    """
    if isinstance(values, range):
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
