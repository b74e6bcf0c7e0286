"""Permute the cells of a mask with one table look-up for each byte."""

from collections.abc import Sequence

import numpy as np

from coupsur.games.compiling.bits import shift_right
from coupsur.games.compiling.jit import Array, step
from coupsur.games.equipment.board import Permutation

TABLE_WORDS = 8 * 256  # one table: for each byte of the mask, the image of each value of that byte


def permutation_tables(permutations: Sequence[Permutation]) -> Array:
    """The tables of these permutations, end to end."""
    targets = np.zeros((len(permutations), 64), np.int64)
    targets[:, : len(permutations[0])] = 1 << np.array(permutations, np.int64)
    bits = np.arange(256)[:, None] >> np.arange(8) & 1
    return np.ascontiguousarray(targets.reshape(-1, 8) @ bits.T).ravel()


@step
def permute(tables: Array, start: int, mask: int) -> int:
    """The image of `mask` under the table that begins at `tables[start]`."""
    image = 0
    while mask:
        image |= tables[start + (mask & 255)]
        mask = shift_right(mask, 8)
        start += 256
    return image


@step
def permute_bytes(tables: Array, start: int, mask: int, count: int) -> int:
    """Like `permute`, for a mask of `count` bytes. No branch depends on the mask, so none is mispredicted."""
    image = 0
    for byte in range(count):
        image |= tables[np.uint64(start + byte * 256 + (mask >> 8 * byte & 255))]
    return image
