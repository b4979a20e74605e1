"""A shortcut through numba for *parts*: functions that only other compiled functions call.

numba optimises each function together with all that it calls, and makes machine code for it; and
then again for each caller. Here only the outermost function gets that, which is all that runs.
This relies on numba's internals, so it is tried on a small function first.
"""

from functools import cache
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    """numba's holder of one function's code, changed to neither optimise nor emit that code."""

    def _optimize_final_module(self) -> None:
        """Do nothing, since the code will be optimised as a part of its outermost caller."""

    def _finalize_final_module(self) -> None:
        """Keep a copy of the code for callers to link in, and finish without any machine code."""
        self._finalized = True
        self._shared_module = self._get_module_for_linking().clone()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # LLVM emits no code for these
        super()._finalize_final_module()


class PartCompiler(Compiler):  # type: ignore[misc]
    """numba's usual compiler, with a PartLibrary in place of its usual library."""

    def compile_extra(self, function: Any) -> Any:
        """Compile a function as numba does, but into a new PartLibrary."""
        self.state.library = PartLibrary(self.state.targetctx.codegen(), function.__name__)
        return super().compile_extra(function)


@cache
def shortcut_works() -> bool:
    """Return whether PartCompiler works with this numba, by trying it on a tiny function."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    try:
        add_one = numba.njit(pipeline_class=PartCompiler, **options)(lambda n: n + 1)
        add_one_and_double = numba.njit(_nrt=False)(lambda n: 2 * add_one(n))
        return bool(add_one_and_double(20) == 42)
    except Exception:
        return False


def compiler_for_parts(*arguments: Any) -> Any:
    """Return a new PartCompiler if it works with this numba, or else numba's usual Compiler.

    numba calls this only when it compiles something, so code from the cache costs no trial.
    """
    compiler_class = PartCompiler if shortcut_works() else Compiler
    return compiler_class(*arguments)
