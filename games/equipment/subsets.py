"""Number the subsets of a given size in the order of their masks (the combinatorial number system)."""

from math import comb

import numpy as np

from coupsur.games.compiling.jit import Array


def unrank_subsets(cells: int, size: int, indexes: Array) -> Array:
    """The masks with these numbers, among the subsets of `size` out of `cells`."""
    masks, rest = np.zeros(len(indexes), np.int64), np.array(indexes, np.int64)
    for member in range(size, 0, -1):
        below = np.array([comb(cell, member) for cell in range(cells)], np.int64)
        cell = np.searchsorted(below, rest, side="right") - 1
        masks |= 1 << cell
        rest -= below[cell]
    return masks


def spread_over(masks: Array, free: Array, cells: int) -> Array:
    """Place each mask's bits, in order, on the cells that `free` holds."""
    spread, masks = np.zeros_like(masks), masks.copy()
    for cell in range(cells):
        is_free = free >> cell & 1
        spread |= (masks & is_free) << cell
        masks >>= is_free
    return spread
