"""Compile a function that only other kernels call, leaving its optimisation and its machine code to them.

Numba optimises every function together with all that it calls, and then makes machine code for the whole. A
function that is five calls deep would go through both six times, and only the last result would ever run.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding
from numba.core.registry import CPUDispatcher

from coupsur.games.compiling.pipeline import Library, Pipeline


class _Library(Library):
    def _optimize_final_module(self) -> None:
        """Keep the functions for callers to link, and give the execution engine only the global variables."""
        self._finalized = True
        self._final_module = self._get_module_for_linking().clone()  # where unused functions may be dropped
        passes = binding.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, self._codegen._pass_builder())


class _Pipeline(Pipeline):
    library = _Library


def linked(function: Callable[..., Any], is_inlined: bool = False) -> Any:
    """A function for kernels to call, compiled once whatever constants they pass. Python cannot call it."""
    dispatcher = numba.njit(
        error_model="numpy",
        _nrt=False,
        forceinline=is_inlined,  # if it were left out, it would be inherited from the first caller
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        pipeline_class=_Pipeline,
    )(function)
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda types, named: template(
        tuple(map(numba.types.unliteral, types)), named
    )
    return dispatcher


class _Twinned(CPUDispatcher):
    twin: Any = None  # as it is in a copy that was unpickled

    @property
    def _numba_type_(self) -> Any:
        return self.twin._numba_type_ if self.twin else super()._numba_type_


def link_twin(kernel: Any) -> None:
    """Make other kernels call a linked copy of this one."""
    kernel.__class__, kernel.twin = _Twinned, linked(kernel.py_func)
