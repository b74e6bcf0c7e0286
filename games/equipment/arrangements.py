"""A dense index of the ways to place several kinds of pieces on a board, each kind on its allowed cells.

Cells that allow the same kinds form a zone. The index has one block for each way to share the pieces among
the zones. Within a block, it numbers the subset of each zone's free cells that each kind occupies.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, product
from math import comb, prod
from operator import or_

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import words
from coupsur.games.equipment.board import cells_of
from coupsur.games.equipment.subsets import spread_over, unrank_subsets


class Arrangements:
    def __init__(self, allowed: Sequence[int], counts: Sequence[int]) -> None:
        """For each kind, `allowed` has the mask of its cells, and `counts` its number of pieces."""
        zones: dict[tuple[int, ...], int] = {}
        for cell in cells_of(reduce(or_, allowed)):
            admits = tuple(mask >> cell & 1 for mask in allowed)
            zones[admits] = zones.get(admits, 0) | 1 << cell
        self._zones, self._kinds = list(zones.values()), len(counts)
        by_kind = [
            _shares(count, [(zone & mask).bit_count() for zone in self._zones])
            for mask, count in zip(allowed, counts, strict=True)
        ]
        sized = [(shares, self._ways(shares)) for shares in product(*by_kind)]
        self._shares = [shares for shares, ways in sized if ways]
        self._starts = [0, *accumulate(ways for _, ways in sized if ways)]
        self.size = self._starts[-1]

    def unrank(self, indexes: Array) -> Array:
        """For each index, a row with the mask of each kind. Indexes are below 2**63."""
        masks = np.zeros((len(indexes), self._kinds), np.int64)
        starts = np.array([start for start in self._starts if start < 1 << 63], np.int64)
        blocks = np.searchsorted(starts, indexes, side="right") - 1
        for block in np.unique(blocks).tolist():
            rows = np.flatnonzero(blocks == block)
            rest, free = indexes[rows] - starts[block], [words([zone]) for zone in self._zones]
            for kind, zone, room, count in self._choices(self._shares[block]):
                rest, number = np.divmod(rest, comb(room, count))
                span = self._zones[zone].bit_length()
                chosen = spread_over(unrank_subsets(room, count, number), free[zone], span)
                masks[rows, kind] |= chosen
                free[zone] = free[zone] & ~chosen
        return masks

    def _choices(self, shares: Sequence[Sequence[int]]) -> Iterator[tuple[int, int, int, int]]:
        """Yield each kind and zone, with how many cells are free there and how many the kind takes."""
        for zone, cells in enumerate(self._zones):
            room = cells.bit_count()
            for kind, share in enumerate(shares):
                if share[zone]:
                    yield kind, zone, max(room, 0), share[zone]
                    room -= share[zone]

    def _ways(self, shares: Sequence[Sequence[int]]) -> int:
        return prod(comb(room, count) for _, _, room, count in self._choices(shares))


def _shares(count: int, rooms: Sequence[int]) -> list[tuple[int, ...]]:
    """Every way to split `count` pieces among zones whose capacities are `rooms`."""
    if not rooms:
        return [] if count else [()]
    return [(n, *rest) for n in range(min(count, rooms[0]) + 1) for rest in _shares(count - n, rooms[1:])]
