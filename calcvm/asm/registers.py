"""The registers by name, and comparisons with them."""

import operator
from collections.abc import Callable
from decimal import Decimal

from ..errors import CalcError, did_you_mean, quoted
from ..language import tr
from ..machine.models import MK61, MODELS, Model
from ..machine.state import State
from .program import Program
from .spelling import REGISTER_NAMES, fold

STACK = ("X", "Y", "Z", "T", "X1")
NAMES = (*STACK, *(f"R{index:X}" for index in range(MK61.registers)))
RELATIONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def register_named(name: str, names: dict[str, int], model: Model) -> str:
    """X, Y, Z, T, X1 or R0-RE, from any spelling or from the program's name for it."""
    if fold(name).upper() in STACK:
        return fold(name).upper()
    index = names.get(name.casefold(), REGISTER_NAMES.get(fold(name)))
    if index is None or index >= model.registers:
        known = tr("registers are X, Y, Z, T, X1 and R0-R{last:X}", last=model.registers - 1)
        message = tr("{word} is not a register", word=quoted(name))
        raise CalcError(message, did_you_mean(name, names, known))
    return f"R{index:X}"


def register_numbers(m: State) -> dict[str, int]:
    registers = m.registers[: MODELS[m.model].registers]
    return dict(zip(NAMES, (m.x, m.y, m.z, m.t, m.x1, *registers), strict=False))


def register_title(name: str, program: Program) -> str:
    """R7 with the program's name for it: "rest (R7)"."""
    names = (f"{own} ({name})" for own, index in program.registers.items() if f"R{index:X}" == name)
    return next(names, name)
