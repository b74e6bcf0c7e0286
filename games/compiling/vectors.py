"""Vectors of words inside kernels. They are LLVM's generic vectors, so any processor gives the same values.

`&`, `|`, `^`, `+`, `-` and `<<` work lane by lane, and a plain number on the right is broadcast to every
lane. Lanes compare as unsigned. A set of lanes is a word, with bit `n` for lane `n`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from coupsur.games.compiling.emitting import emit_intrinsic, item_pointer
from coupsur.games.compiling.jit import Array, Kernel

LANES = 64  # the width of `load`, and the most lanes that a set can hold
CACHE_LINE = 64  # bytes
_WORD = ir.IntType(64)


def aligned(size: int, dtype: Any = np.int64) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    length = size * np.dtype(dtype).itemsize
    spare = np.zeros(length + CACHE_LINE, np.int8)
    return spare[-spare.ctypes.data % CACHE_LINE :][:length].view(dtype)


class Vector(types.Type):
    def __init__(self, width: int, bits: int) -> None:
        super().__init__(f"Vector({width} x int{bits})")
        self.width, self.bits = width, bits


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Vector) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.IntType(lanes.bits), lanes.width))


def _resized(builder: Any, number: Any, kind: Any) -> Any:
    return (builder.trunc if number.type.width > kind.width else builder.zext)(number, kind)


def _spread(builder: Any, value: Any, kind: Any) -> Any:
    """Broadcast a number to every lane. A vector is returned unchanged."""
    if value.type == kind:
        return value
    first = builder.insert_element(kind(None), _resized(builder, value, kind.element), cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, kind.count)(None))


def _as_set(builder: Any, flags: Any) -> Any:
    return _resized(builder, builder.bitcast(flags, ir.IntType(flags.type.count)), _WORD)


def _as_flags(builder: Any, chosen: Any, width: int) -> Any:
    return builder.bitcast(_resized(builder, chosen, ir.IntType(width)), ir.VectorType(ir.IntType(1), width))


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Call an LLVM intrinsic that is named after the type of its first argument."""
    return emit_intrinsic(
        builder, f"llvm.{name}.v{args[0].type.count}i{args[0].type.element.width}", result, *args
    )


def emit_lanewise(builder: Any, name: str, *vectors: Any) -> Any:
    """Call one of LLVM's intrinsics that work lane by lane."""
    return _call(builder, name, vectors[0].type, *vectors)


def _define_operator(symbol: Callable[..., Any], instruction: str) -> None:
    @infer_global(symbol)
    class Typing(AbstractTemplate):
        def generic(self, args: Any, _: Any) -> Any:
            return args[0](*args) if isinstance(args[0], Vector) else None

    @lower_builtin(symbol, Vector, types.Any)
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(args[0], _spread(builder, args[1], args[0].type))


_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.lshift, "shl")


def loader(width: int) -> Kernel:
    """Make `load(array, start)`, which reads this many lanes. They must all lie inside the array."""

    def typed(_: Any, array: Any, start: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            kind = context.get_value_type(signature.return_type)
            pointer = builder.bitcast(item_pointer(context, builder, signature, args), kind.as_pointer())
            return builder.load(pointer, align=1)

        return Vector(width, array.dtype.bitwidth)(array, types.int64), emit

    return intrinsic(typed)


load = loader(LANES)


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = builder.bitcast(item_pointer(context, builder, signature, args), args[2].type.as_pointer())
        builder.store(args[2], pointer, align=1)

    return types.void(array, types.int64, lanes), emit


@intrinsic
def filled(_: Any, like: Any, number: Any) -> Any:
    """A vector of the same kind as `like`, with one number in every lane."""
    return like(like, types.int64), lambda _c, builder, _s, args: _spread(builder, args[1], args[0].type)


@intrinsic
def numbered(_: Any, like: Any) -> Any:
    """A vector of the same kind as `like`, whose lanes are 0, 1, 2 and so on."""
    return like(like), lambda _c, _b, _s, args: args[0].type(list(range(like.width)))


def _comparison(relation: str) -> Kernel:
    """An intrinsic that gives the set of lanes in this relation to a number, or to another vector's lanes."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _as_set(
            builder, builder.icmp_unsigned(relation, args[0], _spread(builder, args[1], args[0].type))
        )

    return intrinsic(lambda _, lanes, other: (types.int64(lanes, other), emit))


equal = _comparison("==")
below = _comparison("<")


@intrinsic
def where(_: Any, chosen: Any, inside: Any, outside: Any) -> Any:
    """`inside`, a vector or a number, in the chosen lanes, and the vector `outside` in the others."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        flags = _as_flags(builder, args[0], outside.width)
        return builder.select(flags, _spread(builder, args[1], args[2].type), args[2])

    return outside(types.int64, inside, outside), emit


@intrinsic
def zeros_of(_: Any, lanes: Any) -> Any:
    """All ones in each lane that is 0, and 0 in the others. Without AVX-512 this is cheaper than `equal`."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.sext(builder.icmp_unsigned("==", args[0], args[0].type(None)), args[0].type)

    return lanes(lanes), emit


@intrinsic
def halves(_: Any, lanes: Any) -> Any:
    """Two vectors of narrower lanes: the low half of each lane, and the high half."""
    half = Vector(lanes.width, lanes.bits // 2)

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        high = builder.lshr(args[0], args[0].type([half.bits] * half.width))
        return cgutils.pack_array(
            builder, [builder.trunc(v, context.get_value_type(half)) for v in (args[0], high)]
        )

    return types.UniTuple(half, 2)(lanes), emit


@intrinsic
def popcounts(_: Any, lanes: Any) -> Any:
    return lanes(lanes), lambda _c, builder, _s, args: emit_lanewise(builder, "ctpop", *args)


@intrinsic
def lowests(_: Any, lanes: Any) -> Any:
    """The index of each lane's lowest set bit, or the lane's width in bits if it is 0."""
    return lanes(lanes), lambda _c, builder, _s, args: emit_lanewise(
        builder, "cttz", *args, cgutils.false_bit
    )


def _shift(instruction: str) -> Kernel:
    """An intrinsic that shifts each lane by the same lane of another vector.

    A shift by the lane's width or more leaves an arbitrary value in that lane only. With `<<`, such a shift
    is undefined, and so is everything computed from it.
    """

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        shifted = getattr(builder, instruction)(*args)
        builder._insert(frozen := ir.Instruction(builder.block, shifted.type, "freeze", [shifted]))
        return frozen

    return intrinsic(lambda _, lanes, by: (lanes(lanes, lanes), emit))


shifted_up, shifted_down = _shift("shl"), _shift("lshr")


@intrinsic
def count_bits(_: Any, lanes: Any) -> Any:
    """The total number of set bits in all the lanes."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        counts = builder.zext(emit_lanewise(builder, "ctpop", *args), ir.VectorType(_WORD, lanes.width))
        return _call(builder, "vector.reduce.add", _WORD, counts)

    return types.int64(lanes), emit


def _choice(name: str) -> Kernel:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return emit_lanewise(builder, name, args[0], _spread(builder, args[1], args[0].type))

    return intrinsic(lambda _, lanes, other: (lanes(lanes, other), emit))


minimum = _choice("umin")
maximum = _choice("umax")


def _reduction(name: str) -> Kernel:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _resized(builder, _call(builder, f"vector.reduce.{name}", args[0].type.element, *args), _WORD)

    def typed(_: Any, lanes: Any) -> Any:
        return types.int64(lanes), emit

    return intrinsic(typed)


least = _reduction("umin")
least_signed = _reduction("smin")  # AVX2 compares words only as signed numbers
greatest = _reduction("umax")
union = _reduction("or")
