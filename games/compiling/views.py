"""Cheap views of a flat array of words. Nothing is checked, and a constant width stays a constant to LLVM."""

from collections.abc import Callable
from typing import Any

from numba import int64, njit
from numba.extending import intrinsic

from coupsur.games.compiling.emitting import item_pointer
from coupsur.games.compiling.jit import Kernel

_WORD_BYTES = 8


def _emit_view(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    view, shape = context.make_array(signature.return_type)(context, builder), list(args[2:])
    word = context.get_constant(int64, _WORD_BYTES)
    strides = [builder.mul(size, word) for size in shape[1:]] + [word]
    data = item_pointer(context, builder, signature, args)
    context.populate_array(view, data=data, shape=shape, strides=strides, itemsize=word, meminfo=None)
    return view._getvalue()


@intrinsic
def row_at(_: Any, words: Any, start: Any, width: Any) -> Any:
    """`words[start : start + width]`."""
    return int64[::1](int64[::1], int64, int64), _emit_view


@intrinsic
def rows_at(_: Any, words: Any, start: Any, count: Any, width: Any) -> Any:
    """A 2-D view of `count` rows of `width` words, from `words[start]` on."""
    return int64[:, ::1](int64[::1], int64, int64, int64), _emit_view


def viewing(function: Callable[..., Any]) -> Kernel:
    """Compile a step that returns a view. Numba cannot return one from a kernel, so it inlines the step."""
    return njit(inline="always")(function)
