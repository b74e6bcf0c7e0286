"""Compile a solver's kernel again, with one game's kernels and constants inside it.

A solver calls a game by address. Here those addresses become references to functions whose code is linked in, so that
LLVM inlines them, unrolls the loops over a position's words, and drops the bounds checks that it can prove needless.
"""

from collections.abc import Mapping
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from coupsur.games.compiling.jit import Kernel
from coupsur.games.compiling.signatures import SIGNATURES


def _linked(context: Any, builder: Any, compiled: Any) -> Any:
    context.active_code_library.add_linking_library(compiled.library)
    return context.declare_function(builder.module, compiled.fndesc)


def inlined(solver: Kernel, game: Any, kernels: Mapping[str, Kernel]) -> Kernel:
    """Compile `solver` again with `game` fixed as its first argument. The new kernel takes the other
    arguments.

    `game` is a named tuple, and `kernels` has the kernel for each of its fields that is an address. `solver`
    must have been called already. The new code is not kept on disk.
    """
    (general,) = solver.overloads.values()
    returned, kinds = general.signature.return_type, general.signature.args

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        fields = []
        for name, kind, value in zip(game._fields, kinds[0], game, strict=True):
            if name in kernels:
                function = _linked(context, builder, kernels[name].get_compile_result(SIGNATURES[name]))
                fields.append(builder.ptrtoint(function, ir.IntType(64)))
            else:
                fields.append(context.get_constant_generic(builder, kind, value))
        for value in builder.module.global_values:
            if value.name.startswith(".const.array"):
                value.global_constant = False  # a kernel may write to `data`; LLVM finds out if none does
        given = [context.make_tuple(builder, kinds[0], fields), *cgutils.unpack_tuple(builder, args[0])]
        status, result = context.call_conv.call_function(
            builder, _linked(context, builder, general), returned, kinds, given, attrs=("alwaysinline",)
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result

    call = intrinsic(lambda _, arguments: (returned(arguments), emit))
    return numba.njit(nogil=True, error_model="numpy", _nrt=False)(lambda *arguments: call(arguments))
