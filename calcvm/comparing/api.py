"""`calcvm.compare`, for pytest."""

import os
from collections.abc import Iterable

from ..asm.numbers import EIGHT_DIGITS, Values, whole_if_can
from ..asm.program import Program
from ..errors import CalcError, MismatchError, quoted
from ..formats.reader import read_program
from ..language import tr
from ..output import labelled
from .comparison import DEFAULT_CASES, Comparison, Findings, Tolerance
from .inputs import Inputs
from .references import Function, as_number
from .report import comparison_report

Source = Program | str | os.PathLike[str]


def compare(
    program: Source,
    reference: Function | Source,
    keys: str,
    *,
    read: str | Iterable[str] = "X",
    within: float | str | None = None,
    cases: int = DEFAULT_CASES,
    **values: Iterable[object],
) -> Findings:
    """Raises MismatchError, which fails a test, unless the program agrees with the reference.

    Each {name} in `keys` takes the `values` of that name, rounded to eight digits.
    """
    __tracebackhide__ = True
    if not isinstance(cases, int) or cases < 1:
        raise CalcError(tr("{word} is not a whole number from {least} up", word=cases, least=1))
    comparison = Comparison(
        as_program(program),
        reference if callable(reference) else as_program(reference),
        Inputs(keys, {name: as_values(name, each) for name, each in values.items()}),
        read.replace(",", " ").split() if isinstance(read, str) else read,
        None if within is None else Tolerance.parse(within),
    )
    found = comparison.run(cases)
    if found.mismatch:
        report = comparison_report([comparison.program.name], comparison, found, seed=0)
        raise MismatchError("\n".join(["", *labelled(report.rows)]))
    return found


def as_program(source: Source) -> Program:
    if not isinstance(source, Program | str | os.PathLike):
        raise CalcError(tr("{word} is not a program", word=quoted(repr(source))))
    return source if isinstance(source, Program) else read_program(source)


def as_values(name: str, values: Iterable[object]) -> Values:
    if isinstance(values, range):
        return values
    numbers = list(map(as_number, values)) if isinstance(values, Iterable) else [None]
    if None in numbers:
        raise CalcError(tr("the values of {name} must be a list of numbers", name=name))
    rounded = (EIGHT_DIGITS.plus(number) for number in numbers if number is not None)
    return list(dict.fromkeys(map(whole_if_can, rounded)))
