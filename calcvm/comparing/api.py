"""`calcvm.compare`, for pytest."""

import os
import warnings
from collections.abc import Iterable

from ..asm.numbers import EIGHT_DIGITS, Values, whole_if_can
from ..asm.program import Program
from ..errors import CalcError, MismatchError, quoted
from ..formats.reader import read_program
from ..language import tr
from ..output import labelled
from .comparison import Comparison, Findings
from .dialogues import DEFAULT_TURNS
from .inputs import inputs_for
from .judging import Tolerance
from .references import Function, as_number
from .report import comparison_report, notes_on

Source = Program | str | os.PathLike[str]


def compare(
    program: Source,
    reference: Function | Source,
    keys: str,
    *,
    read: str | Iterable[str] = "X",
    within: float | str | Iterable[float | str] | None = None,
    cases: int | None = None,
    then: str | Iterable[object] | None = None,
    turns: int | Iterable[object] = DEFAULT_TURNS,
    **values: Iterable[object],
) -> Findings:
    """Raises MismatchError, which fails a test, unless the program agrees with the reference.

    Each {name} in `keys`, or in the move `then`, takes the `values` of that name, rounded to
    eight digits.
    """
    __tracebackhide__ = True
    # These two were once free to be the names of inputs.
    if then is not None and not isinstance(then, str):
        values, then = values | {"then": then}, None
    if isinstance(turns, Iterable):
        values, turns = values | {"turns": turns}, DEFAULT_TURNS
    for count in (1 if cases is None else cases, turns):
        if not isinstance(count, int) or count < 1:
            raise CalcError(tr("{word} is not a whole number from {least} up", word=count, least=1))
    opening, move = inputs_for(
        keys, then, {name: as_values(name, each) for name, each in values.items()}
    )
    tolerances = within if isinstance(within, list | tuple) else [] if within is None else [within]
    comparison = Comparison(
        as_program(program),
        reference if callable(reference) else as_program(reference),
        opening,
        read.replace(",", " ").split() if isinstance(read, str) else read,
        Tolerance.parse(tolerances),
        then=move,
        turns=turns,
    )
    found = comparison.run(comparison.plan(cases))
    if found.earlier_error:
        warnings.warn(notes_on(comparison, found)[-1], stacklevel=2)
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
    if not all(number is not None and number.is_finite() for number in numbers):
        raise CalcError(tr("the values of {name} must be a list of numbers", name=name))
    rounded = (EIGHT_DIGITS.plus(number) for number in numbers if number is not None)
    return list(dict.fromkeys(map(whole_if_can, rounded)))
