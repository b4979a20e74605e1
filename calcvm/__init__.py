"""A tiny emulator of the Elektronika MK-61, with tools for programming it.

The public interface is the names below, `logika.rules` and `logika.solver.solve`. Given a bad
value of the right type, they raise only CalcError and its subclasses.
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
    "CalcError": ".errors",
    "MismatchError": ".errors",
    "SourceError": ".errors",
    "StepLimitError": ".errors",
}


def __getattr__(name: str) -> object:
    """Import a public name from its module on first use, and return it.

    Nothing is imported earlier, because the pytest plugin brings this file into every pytest run.
    """
    if name not in __all__:
        raise AttributeError(f"module 'calcvm' has no attribute {name!r}")
    module = import_module(_MODULES[name], __name__)
    return getattr(module, name)
