"""Compress-store: write the chosen lanes of a vector contiguously. Each instruction set has its own form.

LLVM has one intrinsic for all of them. It is slow without AVX-512, and gives wrong lanes on ARM with SVE,
where LLVM 22 splits it wrongly (llvm-project pull request 215772).
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import int64, types
from numba.core import cgutils
from numba.extending import intrinsic

from coupsur.games.compiling.emitting import emit_intrinsic, item_pointer
from coupsur.games.compiling.processor import vector_set
from coupsur.games.compiling.vectors import Vector, emit_lanewise

WORDS = 8  # the words in a vector
_BYTE, _HALF, _WORD = (ir.IntType(bits) for bits in (8, 32, 64))


def _store(builder: Any, value: Any, pointer: Any) -> None:
    builder.store(value, builder.bitcast(pointer, value.type.as_pointer()), align=1)


def _by_instruction(builder: Any, pointer: Any, words: Any, chosen: Any) -> None:
    flags = builder.bitcast(builder.trunc(chosen, _BYTE), ir.VectorType(ir.IntType(1), WORDS))
    _store(
        builder,
        emit_lanewise(builder, "experimental.vector.compress", words, flags, words.type(None)),
        pointer,
    )


def _in_parts(size: int, store_part: Callable[[Any, Any, Any, Any], None]) -> Callable[..., None]:
    """Compress `size` words at a time. Each part overwrites the unused lanes of the part before."""

    def emit(builder: Any, pointer: Any, words: Any, chosen: Any) -> None:
        for first in range(0, WORDS, size):
            part = builder.shuffle_vector(
                words, words, ir.VectorType(_HALF, size)(list(range(first, first + size)))
            )
            its = builder.and_(builder.lshr(chosen, _WORD(first)), _WORD((1 << size) - 1))
            store_part(builder, pointer, part, its)
            pointer = builder.gep(pointer, [builder.ctpop(its)])

    return emit


def _picks(builder: Any, kind: Any, chosen: Any) -> Any:
    """Look up, in a constant table, the shuffle control that moves the chosen words to the front."""
    per_word, rows = _WORD.width // kind.element.width, []
    size = kind.count // per_word
    for lanes in range(1 << size):
        order = sorted(range(size), key=lambda word: not lanes >> word & 1)
        rows.append(kind([word * per_word + piece for word in order for piece in range(per_word)]))
    name, content = f"compress.{kind.count}", ir.ArrayType(kind, len(rows))(rows)
    table = builder.module.globals.get(name) or cgutils.global_constant(builder.module, name, content)
    return builder.load(builder.gep(table, [_WORD(0), chosen]))


def _shuffling(name: str, kind: Any) -> Callable[[Any, Any, Any, Any], None]:
    def store_part(builder: Any, pointer: Any, part: Any, chosen: Any) -> None:
        shuffled = emit_intrinsic(
            builder, name, kind, builder.bitcast(part, kind), _picks(builder, kind, chosen)
        )
        _store(builder, shuffled, pointer)

    return store_part


_FORMS = {
    "avx512": _by_instruction,
    "avx2": _in_parts(4, _shuffling("llvm.x86.avx2.permd", ir.VectorType(_HALF, 8))),
    "neon": _in_parts(2, _shuffling("llvm.aarch64.neon.tbl1.v16i8", ir.VectorType(_BYTE, 16))),
    "generic": _in_parts(1, lambda builder, pointer, word, _chosen: _store(builder, word, pointer)),
}


@intrinsic
def store_chosen(_: Any, array: Any, start: Any, words: Any, chosen: Any) -> Any:
    """Store the chosen lanes of 8 words from `array[start]` on.

    The rest of those 8 places may hold garbage.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _FORMS[vector_set(context)](
            builder, item_pointer(context, builder, signature, args), args[2], args[3]
        )

    return types.void(array, int64, Vector(WORDS, _WORD.width), int64), emit
