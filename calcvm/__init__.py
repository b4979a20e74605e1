"""A tiny Elektronika MK-61."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .asm.assembler import assemble
    from .asm.program import Program
    from .asm.reader import read_program
    from .calculator import Calculator
    from .errors import CalcError, SourceError, StepLimitError

__all__ = [
    "CalcError",
    "Calculator",
    "Program",
    "SourceError",
    "StepLimitError",
    "assemble",
    "read_program",
]

_MODULES = {
    "assemble": ".asm.assembler",
    "Program": ".asm.program",
    "read_program": ".asm.reader",
    "Calculator": ".calculator",
}


def __getattr__(name: str) -> object:
    """Import on first use: the pytest plugin brings this file into every pytest run."""
    if name not in __all__:
        raise AttributeError(f"module 'calcvm' has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, ".errors"), __name__), name)
