"""A tiny Elektronika MK-61.

The public interface is the names below, `logika.rules` and `logika.solver.solve`. Given bad input,
they raise only CalcError and its kinds.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .asm.assembler import assemble
    from .asm.program import Program
    from .calculator import Calculator
    from .comparing.api import compare
    from .errors import CalcError, MismatchError, SourceError, StepLimitError
    from .formats.reader import read_program

__all__ = [
    "CalcError",
    "Calculator",
    "MismatchError",
    "Program",
    "SourceError",
    "StepLimitError",
    "assemble",
    "compare",
    "read_program",
]
__version__ = "0.3.0"
_MODULES = {
    "assemble": ".asm.assembler",
    "Program": ".asm.program",
    "read_program": ".formats.reader",
    "Calculator": ".calculator",
    "compare": ".comparing.api",
}


def __getattr__(name: str) -> object:
    """Import on first use: the pytest plugin brings this file into every pytest run."""
    if name not in __all__:
        raise AttributeError(f"module 'calcvm' has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, ".errors"), __name__), name)
