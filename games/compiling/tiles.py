"""A tile is 32 adjacent codes from each of 16 rows of a matrix, held in 16 vectors.

Transposed, a tile has each column in 16 adjacent bytes, so any permutation of columns costs one load a column.
Transposing needs only to interleave bytes: `punpcklbw` on x86, and `zip1` on ARM.

Rows are given as an array of 16 indexes, at which each row starts.
"""

from typing import Any

from llvmlite import ir
from numba import int64, types
from numba.core import cgutils
from numba.extending import intrinsic

from coupsur.games.compiling.emitting import emit_prefetch, item_pointer
from coupsur.games.compiling.jit import step
from coupsur.games.compiling.vectors import Vector, emit_lanewise

HEIGHT, WIDTH = 16, 32
TILE_BYTES = HEIGHT * WIDTH
MARGIN = 64  # spare bytes on each side of a matrix, since a tile may read past the end of a row

_TILE = types.UniTuple(Vector(WIDTH, 8), HEIGHT)
_ROW, _COLUMN = (ir.VectorType(ir.IntType(8), size) for size in (WIDTH, HEIGHT))


@step
def place_of(column: int) -> int:
    """Where a column starts, once the tiles of its rows are transposed and stored end to end."""
    return (column & -WIDTH) * HEIGHT + (column & HEIGHT - 1) * WIDTH + (column & HEIGHT)


def _pointers(context: Any, builder: Any, signature: Any, args: Any, count: int, kind: Any) -> list[Any]:
    """Pointers to `array[index + offset]`, in an intrinsic whose arguments begin (array, index, offsets)."""
    base = item_pointer(context, builder, signature, args)
    table = context.make_array(signature.args[2])(context, builder, args[2]).data
    offsets = (builder.load(builder.gep(table, [cgutils.int32_t(n)])) for n in range(count))
    return [builder.bitcast(builder.gep(base, [offset]), kind.as_pointer()) for offset in offsets]


def _shuffled(builder: Any, one: Any, other: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(one, other, ir.VectorType(cgutils.int32_t, len(lanes))(lanes))


@intrinsic
def load_rows(_: Any, codes: Any, column: Any, rows: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointers = _pointers(context, builder, signature, args, HEIGHT, _ROW)
        return cgutils.pack_array(builder, [builder.load(pointer, align=1) for pointer in pointers])

    return _TILE(codes, int64, rows), emit


@intrinsic
def prefetch_rows(_: Any, codes: Any, column: Any, rows: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for pointer in _pointers(context, builder, signature, args, HEIGHT, _ROW):
            emit_prefetch(builder, pointer)

    return types.void(codes, int64, rows), emit


@intrinsic
def lower_rows(_: Any, least: Any, column: Any, rows: Any, tile: Any) -> Any:
    """Replace each signed byte of the rows by its minimum with the tile's. A row may be listed twice."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointers = _pointers(context, builder, signature, args, HEIGHT, _ROW)
        for pointer, row in zip(pointers, cgutils.unpack_tuple(builder, args[3]), strict=True):
            builder.store(
                emit_lanewise(builder, "smin", builder.load(pointer, align=1), row), pointer, align=1
            )

    return types.void(least, int64, rows, tile), emit


@intrinsic
def raised(_: Any, tile: Any, floor: Any) -> Any:
    """The tile with each signed byte replaced by its maximum with the same lane of the vector `floor`."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        rows = cgutils.unpack_tuple(builder, args[0])
        return cgutils.pack_array(builder, [emit_lanewise(builder, "smax", row, args[1]) for row in rows])

    return _TILE(tile, floor), emit


@intrinsic
def transposed(_: Any, tile: Any) -> Any:
    """Transpose the left 16 columns, and the right 16, each as a square."""

    def interleaving(first: int) -> list[int]:
        return [
            vector + square + first + lane
            for square in range(0, WIDTH, HEIGHT)
            for lane in range(HEIGHT // 2)
            for vector in (0, WIDTH)
        ]

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        rows = cgutils.unpack_tuple(builder, args[0])
        for _round in range(4):  # each round rotates the 8 bits of a byte's (row, column) by one
            rows = [
                _shuffled(builder, rows[row], rows[row + HEIGHT // 2], interleaving(first))
                for row in range(HEIGHT // 2)
                for first in (0, HEIGHT // 2)
            ]
        return cgutils.pack_array(builder, rows)

    return _TILE(tile), emit


@intrinsic
def store_tile(_: Any, columns: Any, start: Any, tile: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        first = builder.bitcast(item_pointer(context, builder, signature, args), _ROW.as_pointer())
        for number, row in enumerate(cgutils.unpack_tuple(builder, args[2])):
            builder.store(row, builder.gep(first, [cgutils.int32_t(number)]), align=1)

    return types.void(columns, int64, tile), emit


@intrinsic
def pick_columns(_: Any, columns: Any, start: Any, places: Any) -> Any:
    """The transposed tile of the 32 columns that lie at these places, counted from `start`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        picked = [
            builder.load(at, align=1) for at in _pointers(context, builder, signature, args, WIDTH, _COLUMN)
        ]
        pairs = zip(picked[:HEIGHT], picked[HEIGHT:], strict=True)
        return cgutils.pack_array(builder, [_shuffled(builder, *pair, list(range(WIDTH))) for pair in pairs])

    return _TILE(columns, int64, places), emit
