"""Numba's compiler, with shortcuts that save time on a kernel's first run."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding
from numba.core import config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types.functions import BaseFunction

_resolve = BaseFunction.get_call_type
_signatures: dict[tuple[Any, ...], Any] = {}


def _resolve_once(function: Any, context: Any, arguments: Any, named: Any) -> Any:
    """The signature of a call such as `int64 + int64`, which Numba would search for again at each use.

    An `@overload` is not remembered, because its code depends on the options of the function that calls it.
    """
    call = (function, context, *arguments)
    if not named and (signature := _signatures.get(call)) is not None:
        function._impl_keys[signature.args] = function.typing_key
        return signature
    signature = _resolve(function, context, arguments, named)
    if not named and function.get_impl_key(signature) is function.typing_key:
        _signatures[call] = signature
    return signature


@contextmanager
def _shortcuts() -> Iterator[None]:
    """Remember signatures and pause the garbage collector. Numba's lock lets only one thread in at a time."""
    was_collecting, resolve = gc.isenabled(), BaseFunction.get_call_type
    gc.disable()
    BaseFunction.get_call_type = _resolve_once
    try:
        yield
    finally:
        BaseFunction.get_call_type = resolve
        if was_collecting:
            gc.enable()


class Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """Skip the functions that are only declared. Numba would build a pass manager for each of them."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _ScalarLibrary(Library):
    def _optimize_functions(self, module: Any) -> None:
        """Do nothing, because the passes over the whole module include these."""

    def _optimize_final_module(self) -> None:
        options = binding.create_pipeline_tuning_options(speed_level=config.OPT)
        options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False
        builder = binding.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class Pipeline(Compiler):
    library: type[Library] = Library

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with _shortcuts():
            return super().compile_extra(function)


class ScalarPipeline(Pipeline):
    """Neither unrolls nor vectorises loops."""

    library = _ScalarLibrary
