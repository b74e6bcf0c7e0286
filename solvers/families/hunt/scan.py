"""Search a stored tier for the positions that have certain scores, a chunk at a time.

The scan reads only codes, and builds a position only for a wanted code. It then applies each symmetry that
gives another arrangement of the hunters. The images that keep the arrangement are already in the block.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import Tier
from coupsur.games.families.hunt.chase import CAPTURED, HUNTERS, PREY, SIDE
from coupsur.solvers.contract import ScoreTest, Stretch, thinned
from coupsur.solvers.families.hunt.codes import scores_of
from coupsur.solvers.families.hunt.index import Blocks, Index, TierShape, matrix_at, prey_at, turned


class TierScan:
    def __init__(
        self, index: Index, tier: Tier, dtype: np.dtype[Any], is_timed: bool, wanted: ScoreTest
    ) -> None:
        prey, self._captured = index.rules.material(tier)
        self._index, self._side = index, index.rules.sides.index(str(tier[-1]))
        self._shape, self._length = index.shape(prey), index.length(prey)
        every_code = np.arange(1 << 8 * dtype.itemsize).astype(dtype)
        self._is_wanted = np.array(wanted(scores_of(every_code, is_timed)), np.uint8)  # by unsigned code

    def stretches(self, chunk: Callable[[int], Array], size: int) -> list[Stretch]:
        """`chunk(number)` returns the codes of a chunk. Each chunk has `size` codes."""
        starts = range(0, self._length, size) if self._is_wanted.any() else ()
        return [partial(self._read, partial(chunk, start // size), start) for start in starts]

    def _read(self, decode: Callable[[], Array], start: int, most: int | None) -> Array:
        codes, rules = decode()[: self._length - start], self._index.rules
        offsets = np.empty(len(codes), np.int32)
        found = _find(codes.view(f"u{codes.dtype.itemsize}"), self._is_wanted, offsets)
        indexes = start + offsets[:found].astype(np.int64)
        indexes = thinned(indexes[indexes % self._shape.stride < self._shape.size], most)  # skip the padding
        positions = np.empty((len(indexes) * rules.max_images, rules.width), np.int64)
        positions = positions[: _make(self._index.blocks, self._shape, rules.max_images, indexes, positions)]
        positions[:, SIDE], positions[:, CAPTURED] = self._side, self._captured
        return thinned(positions, most)


@kernel
def _find(codes: Array, is_wanted: Array, offsets: Array) -> int:
    found = 0
    for offset in range(len(codes)):
        if is_wanted[codes[offset]]:
            offsets[found] = offset
            found += 1
    return found


@kernel
def _make(blocks: Blocks, shape: TierShape, symmetries: int, indexes: Array, out: Array) -> int:
    """Write the prey and the hunters of each position that these indexes stand for, and return how many."""
    count = 0
    for index in indexes:
        block, offset, first = index // shape.stride, index % shape.stride, count
        prey = prey_at(blocks, shape, block, matrix_at(blocks, shape, block, offset), offset)
        for symmetry in range(symmetries):
            hunters, is_new = turned(blocks, symmetry, blocks.hunters[block]), True
            for earlier in range(first, count):
                is_new &= out[earlier, HUNTERS] != hunters
            if is_new:
                out[count, PREY], out[count, HUNTERS] = turned(blocks, symmetry, prey), hunters
                count += 1
    return count
