"""A shortcut through numba, for functions that only other compiled functions call.

numba optimises each function together with all that it calls, and makes machine code for it; and
then again for each caller. Here only the outermost function gets that, which is all that runs.
This leans on numba's insides, so it is not used with a numba that lacks them.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_NEEDED = ("_optimize_final_module", "_finalize_final_module", "_get_module_for_linking")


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


def options_for_parts() -> dict[str, object]:
    is_known = all(hasattr(JITCodeLibrary, name) for name in _NEEDED)
    return {"pipeline_class": PartCompiler} if is_known else {}
