"""The twenty registers by name, and comparisons with them."""

import operator
from collections.abc import Callable
from decimal import Decimal

from ..errors import CalcError, did_you_mean, quoted
from ..machine.state import REGISTERS, State
from .program import Program
from .spelling import REGISTER_NAMES, fold

STACK = ("X", "Y", "Z", "T", "X1")
NAMES = (*STACK, *(f"R{index:X}" for index in range(REGISTERS)))
RELATIONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def register_named(name: str, program: Program) -> str:
    """X, Y, Z, T, X1 or R0-RE, from any spelling or from the program's name for it."""
    if fold(name).upper() in STACK:
        return fold(name).upper()
    index = program.registers.get(name.casefold(), REGISTER_NAMES.get(fold(name)))
    if index is None:
        hint = did_you_mean(name, program.registers, "registers are X, Y, Z, T, X1 and R0-RE")
        raise CalcError(f"{quoted(name)} is not a register; {hint}")
    return f"R{index:X}"


def register_numbers(m: State) -> dict[str, int]:
    return dict(zip(NAMES, (m.x, m.y, m.z, m.t, m.x1, *m.registers), strict=True))


def register_title(name: str, program: Program) -> str:
    """R7 with the program's name for it: "rest (R7)"."""
    names = (f"{own} ({name})" for own, index in program.registers.items() if f"R{index:X}" == name)
    return next(names, name)
