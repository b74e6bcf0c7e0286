"""The pieces of LLVM code that several intrinsics emit."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils


def item_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """A pointer to `array[index]`, in an intrinsic whose arguments begin with a flat array and an index."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]])


def emit_intrinsic(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Declare the LLVM intrinsic of this name, and call it. `result` is the type that it returns."""
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def emit_prefetch(builder: Any, pointer: Any) -> None:
    read, keep, data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
    byte = builder.bitcast(pointer, cgutils.voidptr_t)
    emit_intrinsic(builder, "llvm.prefetch.p0", ir.VoidType(), byte, read, keep, data)
