"""A shortcut through numba, for functions that only other compiled functions call.

numba optimises each function together with all that it calls, and makes machine code for it; and
then again for each caller. Here only the outermost function gets that, which is all that runs.
This leans on numba's insides, so it is tried on a small function first.
"""

from functools import cache
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        linked = self._get_module_for_linking()
        self._shared_module = linked.clone()  # callers get the bodies
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # so no machine code is made here
        super()._finalize_final_module()


class PartCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = PartLibrary(self.state.targetctx.codegen(), function.__name__)
        return super().compile_extra(function)


@cache
def shortcut_works() -> bool:
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    try:
        part = numba.njit(pipeline_class=PartCompiler, **options)(lambda n: n + 1)
        return bool(numba.njit(_nrt=False)(lambda n: 2 * part(n))(20) == 42)
    except Exception:
        return False


def compiler_for_parts(*arguments: Any) -> Any:
    """Called only when something is compiled, so code from the cache costs no trial."""
    return (PartCompiler if shortcut_works() else Compiler)(*arguments)
