"""Single machine instructions on `int64` words, for use inside kernels. LLVM supplies the fallbacks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from coupsur.games.compiling.emitting import emit_intrinsic, emit_prefetch, item_pointer
from coupsur.games.compiling.jit import Kernel, step
from coupsur.games.compiling.processor import has_fast_pext

_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - (1 << 64)
_SCATTER = 0x2545F4914F6CDD1D
_FALSE = ir.Constant(ir.IntType(1), 0)
_WORD = types.int64


def _unary(emit: Callable[[Any, Any], Any]) -> Kernel:
    def typed(_: Any, word: Any) -> Any:
        return _WORD(_WORD), lambda _c, builder, _s, args: emit(builder, args[0])

    return intrinsic(typed)


popcount = _unary(lambda builder, word: builder.ctpop(word))
lowest = _unary(lambda builder, word: builder.cttz(word, _FALSE))  # the lowest set bit's index; 64 if none
highest = _unary(lambda builder, word: builder.sub(word.type(63), builder.ctlz(word, _FALSE)))  # -1 if none


@intrinsic
def shift_right(_: Any, word: Any, by: Any) -> Any:
    """Shift in zeros, where `>>` would copy the sign. `by` is below 64."""
    return _WORD(_WORD, _WORD), lambda _c, builder, _s, args: builder.lshr(*args)


def _wrapping(instruction: str) -> Kernel:
    """An arithmetic instruction that wraps on overflow.

    Numba tells LLVM that `*` and `+` never overflow, so an overflow that LLVM can see may give any value.
    """

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args)

    return intrinsic(lambda _, one, other: (_WORD(_WORD, _WORD), emit))


times, plus = _wrapping("mul"), _wrapping("add")  # modulo 2 ** 64, as hashes and random numbers need


def _with_bmi2(name: str, portable: Callable[[int, int], int]) -> Kernel:
    """A BMI2 instruction, or `portable` on a processor that lacks it or runs it slowly.

    LLVM has no fallback for these instructions, and would abort.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not has_fast_pext(context):
            return context.compile_internal(builder, portable, signature, args)
        return emit_intrinsic(builder, f"llvm.x86.bmi.{name}.64", args[0].type, *args)

    return intrinsic(lambda _, word, mask: (_WORD(_WORD, _WORD), emit))


def _extract(word: int, mask: int) -> int:
    packed, bit = 0, 1
    while mask:
        packed |= bit if word & mask & -mask else 0
        mask, bit = mask & (mask - 1), bit << 1
    return packed


def _deposit(word: int, mask: int) -> int:
    spread = 0
    while mask:
        spread |= mask & -mask if word & 1 else 0
        mask, word = mask & (mask - 1), word >> 1
    return spread


extract = _with_bmi2("pext", _extract)  # the word's bits under the mask, packed into the low bits
deposit = _with_bmi2("pdep", _deposit)  # the word's low bits, spread over the mask


@step
def mix(word: int) -> int:
    """Hash a word. Every bit of the result is usable."""
    word = times(word ^ shift_right(word, 32), _GOLDEN_RATIO)
    word = times(word ^ shift_right(word, 29), _GOLDEN_RATIO)
    return word ^ shift_right(word, 32)


@step
def quick_slot(word: int, bits: int) -> np.uint64:
    """A cheaper hash, for a table of 2 ** `bits` slots."""
    return np.uint64(shift_right(times(word, _SCATTER), 64 - bits))


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        emit_prefetch(builder, item_pointer(context, builder, signature, args))

    return types.void(array, _WORD), emit


@intrinsic
def atomic_load(_: Any, array: Any, index: Any) -> Any:
    """Read `array[index]` with acquire ordering: whatever its writer wrote earlier is then visible."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = item_pointer(context, builder, signature, args)
        return builder.load_atomic(pointer, "acquire", array.dtype.bitwidth // 8)

    return array.dtype(array, _WORD), emit


@intrinsic
def atomic_store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write `array[index]` with release ordering: earlier writes become visible first."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = item_pointer(context, builder, signature, args)
        builder.store_atomic(args[2], pointer, "release", array.dtype.bitwidth // 8)

    return types.void(array, _WORD, array.dtype), emit


@intrinsic
def atomic_add(_: Any, array: Any, index: Any, amount: Any) -> Any:
    """Add to `array[index]`, and return what it held before."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", item_pointer(context, builder, signature, args), args[2], "acq_rel")

    return array.dtype(array, _WORD, array.dtype), emit


def _atomic(operation: str) -> Kernel:
    """An intrinsic that atomically combines `array[index]` with some bits."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.atomic_rmw(operation, item_pointer(context, builder, signature, args), args[2], "monotonic")

    return intrinsic(lambda _, array, index, bits: (types.void(array, _WORD, array.dtype), emit))


atomic_or, atomic_and = _atomic("or"), _atomic("and")


@intrinsic
def compare_and_swap(_: Any, array: Any, index: Any, expected: Any, new: Any) -> Any:
    """Write `new` if `array[index]` holds `expected`, and say whether it did."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = item_pointer(context, builder, signature, args)
        return builder.extract_value(builder.cmpxchg(pointer, args[2], args[3], "acq_rel", "acquire"), 1)

    return types.boolean(array, _WORD, array.dtype, array.dtype), emit
