"""Call a game's kernels, and read memory, by address from inside another kernel.

A solver that took jitted functions as arguments would be compiled again for each game and on each run.
It takes their addresses instead, so it is compiled once.
"""

from functools import cache
from typing import Any

from numba import int64, types
from numba.core import cgutils
from numba.extending import intrinsic

from coupsur.games.compiling.jit import Kernel
from coupsur.games.compiling.signatures import ACTS, ALTERS, JUDGES, LISTS


@cache
def address_of(function: Kernel, signature: Any) -> int:
    """Compile a kernel for this signature, and return where its machine code starts."""
    compiled = function.get_compile_result(signature)
    if types.unliteral(compiled.signature.return_type) != signature.return_type:
        raise TypeError(f"the kernel `{function.__name__}` has the signature {compiled.signature}")
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _emit_call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Emit a call by address. The intrinsic's first argument is the address, and the kernel gets the rest."""
    convention, kinds, returned = context.call_conv, signature.args[1:], signature.return_type
    function = builder.inttoptr(args[0], convention.get_function_type(returned, kinds).as_pointer())
    inline = ("alwaysinline",)  # takes effect only if `inlining.py` has made the address a constant
    status, result = convention.call_function(builder, function, returned, kinds, args[1:], attrs=inline)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@intrinsic
def judge(_: Any, address: Any, data: Any, position: Any) -> Any:
    """Call a kernel of the signature JUDGES, such as `outcome` or `evaluate`."""
    return int64(int64, *JUDGES.args), _emit_call


@intrinsic
def generate(_: Any, address: Any, data: Any, position: Any, out: Any) -> Any:
    """Call a kernel of the signature LISTS, such as `moves`, `unmoves` or `images`."""
    return int64(int64, *LISTS.args), _emit_call


@intrinsic
def call(_: Any, address: Any, data: Any, position: Any, number: Any) -> Any:
    """Call a kernel of the signature ACTS, such as `after_throw`, `after_choice` or `pick`."""
    return int64(int64, *ACTS.args), _emit_call


@intrinsic
def alter(_: Any, address: Any, data: Any, position: Any, number: Any) -> Any:
    """Call a kernel of the signature ALTERS, such as `observe`."""
    return types.void(int64, *ALTERS.args), _emit_call


def caller(signature: Any) -> Kernel:
    """A function that calls a kernel of this signature, given its address and a tuple of its arguments."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        spread = signature.replace(args=(int64, *signature.args))
        return _emit_call(context, builder, spread, [args[0], *cgutils.unpack_tuple(builder, args[1])])

    packed = signature.return_type(int64, types.Tuple(signature.args))
    return intrinsic(lambda _, address, arguments: (packed, emit))


@intrinsic
def item_at(_: Any, address: Any, like: Any) -> Any:
    """Read the number at this address. It has the type of the items of the array `like`."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(builder.inttoptr(args[0], context.get_value_type(like.dtype).as_pointer()))

    return like.dtype(address, like), emit
