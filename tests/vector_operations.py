"""One kernel that uses every vector operation, and what NumPy says that it gives.

`python -m tests.vector_operations TRIPLE CPU FEATURES` prints the kernel's object code for any processor.
"""

import re
import sys
from types import SimpleNamespace

import numpy as np
from llvmlite import binding
from numba import njit, types
from numba.core.codegen import CPUCodeLibrary
from numba.extending import intrinsic

from coupsur.games.compiling import compress, processor
from coupsur.games.compiling import vectors as lanes
from coupsur.games.compiling.bits import deposit, extract
from coupsur.games.compiling.compress import store_chosen
from coupsur.games.compiling.jit import step
from coupsur.games.compiling.tiles import (
    load_rows,
    lower_rows,
    pick_columns,
    place_of,
    raised,
    store_tile,
    transposed,
)
from coupsur.games.compiling.vectors import (
    below,
    count_bits,
    equal,
    filled,
    greatest,
    halves,
    least,
    least_signed,
    load,
    loader,
    maximum,
    minimum,
    numbered,
    popcounts,
    store,
    union,
    where,
    zeros_of,
)

# A case is a row of words: 128 of data, the starts of 16 rows, the order of 32 columns, and a set of lanes.
CASES, GIVEN, FOUND = 256, 177, 640
_load8, _load16, _load32 = loader(8), loader(16), loader(32)


def cases():
    """The sets of lanes end in every byte. Some words are small, so that lanes tie or are 0."""
    chance = np.random.default_rng(0)
    given = chance.integers(-(1 << 63), 1 << 63, (CASES, GIVEN))
    given[:, :128] &= chance.choice([-1, -1, 3, 0x0101010101010101], (CASES, 128))
    given[:, 128:144] = chance.integers(0, 1024 - 32, (CASES, 16))
    given[:, 144:176] = chance.permuted(np.tile(np.arange(32), (CASES, 1)), axis=1)
    given[:, 176] = given[:, 176] << 8 | np.arange(CASES)
    return given


@step
def _lanewise(one, other, chosen, out, words, width):
    store(out, 0, where(chosen, one + other, one - numbered(one)))
    store(out, width, minimum(one, other) ^ maximum(one, filled(one, 2)) << 1)
    store(out, 2 * width, popcounts(one) | zeros_of(one & other))
    words[0], words[1], words[2] = equal(one, other), below(one, other), count_bits(one)
    words[3], words[4], words[5] = least(one), greatest(one), union(one)


def _true_lanewise(one, other, chosen):
    kind, places = one.dtype.type, np.arange(len(one))
    vectors = [
        np.where(chosen >> places & 1, one + other, one - places.astype(kind)),
        np.minimum(one, other) ^ np.maximum(one, kind(2)) << kind(1),
        np.bitwise_count(one).astype(kind) | np.where(one & other, kind(0), ~kind(0)),
    ]
    words = [sum(1 << int(lane) for lane in places[flags]) for flags in (one == other, one < other)]
    words += map(int, (np.bitwise_count(one).sum(), one.min(), one.max(), np.bitwise_or.reduce(one)))
    return np.concatenate([np.array(words, np.uint64), np.concatenate(vectors).view(np.uint64)])


@step
def _one_case(given, found):
    chosen, halfwords, codes = given[176], given.view(np.uint32), given.view(np.int8)
    store_chosen(found, 0, _load8(given, 0), chosen & 255)
    low, high = halves(_load16(given, 0))
    store(found[8:].view(np.uint32), 0, low)
    store(found[16:].view(np.uint32), 0, high)
    found[24] = least_signed(_load8(given, 0))
    found[25], found[26] = extract(given[0], chosen), deposit(given[0], chosen & (1 << 63) - 1)
    _lanewise(load(given, 0), load(given, 64), chosen, found[38:], found[32:], 64)
    _lanewise(
        _load32(halfwords, 0), _load32(halfwords, 32), chosen, found[236:].view(np.uint32), found[230:], 32
    )
    _lanewise(load(codes, 0), load(codes, 64), chosen, found[290:].view(np.int8), found[284:], 64)
    columns, target, rows, places = (
        found[320:].view(np.int8),
        found[384:].view(np.int8),
        found[448:],
        found[464:],
    )
    store_tile(columns, 0, transposed(raised(load_rows(codes, 0, given[128:]), _load32(codes, 0))))
    for lane in range(32):
        places[lane], rows[lane >> 1] = place_of(given[144 + lane]), 32 * (lane >> 1)
    lower_rows(target, 0, rows, transposed(pick_columns(columns, 0, places)))


def assert_right(given, found):
    for data, out in zip(given, found.view(np.uint64), strict=True):
        words, codes, chosen = data.view(np.uint64), data.view(np.int8), data[176]
        kept = words[:8][chosen >> np.arange(8) & 1 == 1]
        assert out[: len(kept)].tolist() == kept.tolist(), f"store_chosen of {chosen & 255:08b}"
        assert np.array_equal(out[8:24].view(np.uint32), words[:16].view(np.uint32).reshape(16, 2).T.ravel())
        assert out.view(np.int64)[24] == data[:8].min()
        cells, word = [cell for cell in range(64) if chosen >> cell & 1], int(words[0])
        assert out[25] == sum((word >> cell & 1) << place for place, cell in enumerate(cells))
        assert out[26] == sum((word >> place & 1) << cell for place, cell in enumerate(cells) if cell < 63)
        for start, kind, width in ((32, np.uint64, 64), (230, np.uint32, 32), (284, np.uint8, 64)):
            truth = _true_lanewise(*data.view(kind)[: 2 * width].reshape(2, width), chosen)
            assert np.array_equal(out[start : start + len(truth)], truth), kind
        tile = np.maximum(codes[data[128:144, None] + np.arange(32)], codes[:32])
        assert np.array_equal(out[384:448].view(np.int8), np.minimum(tile[:, data[144:176]], 0).ravel())


@intrinsic
def _row(_, pointer, number, size):
    """As `numba.carray`, which would need Numba's run-time library."""
    kind = types.int64[::1]

    def emit(context, builder, _signature, args):
        array, word = context.make_array(kind)(context, builder), args[1].type(8)
        start = builder.gep(args[0], [builder.mul(args[1], args[2])])
        context.populate_array(
            array, data=start, shape=[args[2]], strides=[word], itemsize=word, meminfo=None
        )
        return array._getvalue()

    return kind(pointer, types.int64, types.int64), emit


def every_case(given, found):
    """Of pointers, so that a few lines of assembly can call it. `found` holds zeros."""
    for case in range(CASES):
        _one_case(_row(given, case, GIVEN), _row(found, case, FOUND))


SIGNATURE = types.void(types.CPointer(types.int64), types.CPointer(types.int64))


def object_code(triple, cpu, features):
    """Numba compiles only for its own machine. So it is shown the other processor's facts, and must not see that
    processor's intrinsics, which are hidden under other names until LLVM has the code to itself."""

    def hidden_call(builder, name, *rest):
        binding.add_symbol(f"hidden.{name}", 1)
        return lanes.emit_intrinsic(builder, f"hidden.{name}", *rest)

    other = SimpleNamespace(codegen=lambda: SimpleNamespace(magic_tuple=lambda: (triple, cpu, features)))
    compress.vector_set, compress.emit_intrinsic = lambda _: processor.vector_set(other), hidden_call
    kernel = njit(error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)(every_case)
    modules, finalize = [], CPUCodeLibrary._finalize_final_module
    CPUCodeLibrary._finalize_final_module = lambda own: (
        modules.append(str(own._final_module)),
        finalize(own),
    )
    kernel.compile(SIGNATURE)
    [compiled] = kernel.overloads.values()
    text = modules[-1].replace("@hidden.", "@").replace(compiled.fndesc.mangled_name, "every_case")
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple(triple).create_target_machine(
        cpu, features, opt=3, codemodel="small"
    )
    module = binding.parse_assembly(re.sub(r"^target .*", "", text, flags=re.MULTILINE))
    module.triple, module.data_layout = triple, str(machine.target_data)
    return machine.emit_object(module)


if __name__ == "__main__":
    sys.stdout.buffer.write(object_code(*sys.argv[1:]))
