"""Helpers are compiled only as part of the kernels that call them.

numba would optimise each helper and make machine code for it, and again inside each of its callers.
That code never runs. Should numba rename the methods below, compiling only gets slower.
"""

from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """The kernel is optimised as a whole."""

    def _finalize_specific(self) -> None:
        """Set aside the copy that callers link, and leave LLVM no function to make code for."""
        self._finalized = True
        self._get_module_for_linking()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = binding.Linkage.internal
        passes = binding.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, self._codegen._pass_builder())
        super()._finalize_specific()


class HelperCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
