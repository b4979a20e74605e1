"""The names of the stack and the registers, and the relations by which they are compared."""

import operator
from collections.abc import Callable
from decimal import Decimal

from ..errors import CalcError, did_you_mean, quoted
from ..language import tr
from ..machine.models import MK61, MODELS, Model
from ..machine.state import State
from .program import Program
from .spelling import REGISTER_NAMES, fold

STACK_REGISTERS = ("X", "Y", "Z", "T", "X1")
CANONICAL_REGISTERS = (*STACK_REGISTERS, *(f"R{index:X}" for index in range(MK61.registers)))
RELATIONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def canonical_register_name(name: str, names: dict[str, int], model: Model) -> str:
    """Return a register's canonical name (X, Y, Z, T, X1 or R0-RE), given any spelling of it.

    `names` are the program's own names for registers. Raise CalcError if the name is unknown, or
    if the model lacks that register.
    """
    folded = fold(name)
    index = names.get(name.casefold())  # a name of the program's may be a Cyrillic х, у or т
    if index is None and folded.upper() in STACK_REGISTERS:
        return folded.upper()
    if index is None:
        index = REGISTER_NAMES.get(folded)
    if index is None or index >= model.registers:
        message = tr("{word} is not a register", word=quoted(name))
        known = tr("registers are X, Y, Z, T, X1 and R0-R{last:X}", last=model.registers - 1)
        raise CalcError(message, did_you_mean(name, names, known))
    return f"R{index:X}"


def memory_register_index(name: str) -> int:
    """Return the index of a memory register by its canonical name: 10 for "RA"."""
    return CANONICAL_REGISTERS.index(name) - len(STACK_REGISTERS)  # the stack comes first


def register_contents(m: State) -> dict[str, int]:
    """Return the contents of the stack and of the model's registers: name to machine number."""
    register_count = MODELS[m.model].registers
    contents = (m.x, m.y, m.z, m.t, m.x1, *m.registers[:register_count])
    return dict(zip(CANONICAL_REGISTERS, contents, strict=False))


def register_title(name: str, program: Program) -> str:
    """Return "rest (R7)" for the name "R7" if the program calls that register rest, else "R7"."""
    for program_name, index in program.registers.items():
        if f"R{index:X}" == name:
            return f"{program_name} ({name})"
    return name
