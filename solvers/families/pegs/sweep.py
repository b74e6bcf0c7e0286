"""Sweep a peg game level by level: forwards from some positions, then backwards from the goal."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import words
from coupsur.games.equipment.board import Permutation, cells_of, mask_of
from coupsur.games.families.pegs import Pegs
from coupsur.solvers.families.pegs import kernels
from coupsur.solvers.runtime.run import Run

_SLICE = 1 << 15  # parents in a slice, so that their children are sorted in the cache
_BATCH = 128  # parents in a batch, so that their images stay in the L1 cache
_MERGED = 1 << 17  # about how many items one merge sorts
BYTES_A_POSITION = 48  # the peak for each position of a level, while that is being made


class Sweep:
    def __init__(self, rules: Pegs, symmetries: Sequence[Permutation], run: Run) -> None:
        self.rules, self.symmetries, self.run = rules, symmetries, run
        self.shape = kernels.geometry(rules, symmetries)
        self.was_cut = False  # whether the last descent dropped positions, and so cannot prove a loss

    def least(self, masks: Array) -> Array:
        out = np.empty(len(masks), np.int64)
        kernels.least_images(self.shape, np.ascontiguousarray(masks), kernels.image_buffer(self.shape), out)
        return out

    @cached_property
    def _tags(self) -> kernels.Tags:
        return kernels.tags_for(self.rules, self.symmetries, self.shape)

    def _tagged(self, level: Array) -> list[Array]:
        """The level as one piece with tags of 0, which skip no jump."""
        return [level << self._tags.bits]

    def _expand(self, pieces: list[Array], flip: int = 0) -> list[Array]:
        """The next level, or the previous one if `flip` is the full board.

        Levels here are lists of sorted, tagged pieces.
        """
        shape, tags = self.shape, self._tags

        def expand(parents: Array) -> Array:
            out = np.empty(len(parents) * len(shape.cells) + kernels.SPARE, np.int64)
            count = kernels.expand(shape, tags, parents, flip, kernels.image_buffers(shape, _BATCH), out)
            return self._distinct(out[:count])

        slices = [piece[start : start + _SLICE] for piece in pieces for start in range(0, len(piece), _SLICE)]
        return self._merge(self._map(expand, slices))

    def _map(self, work: Callable[[Any], Array], items: Sequence[Any]) -> list[Array]:
        """Map over the items on all threads. A single item is handled without starting one."""
        return self.run.map_ranges(lambda number, _: work(items[number]), len(items), 1)

    def _distinct(self, items: Array) -> Array:
        items.sort()
        return items[: kernels.drop_repeats(items, self._tags.bits)].copy()

    def _merge(self, parts: list[Array]) -> list[Array]:
        """Merge sorted arrays.

        All are cut at the same positions, so that threads can merge the pieces independently.
        """
        if len(parts) <= 1:
            return parts
        stride = 256
        fences = np.sort(np.concatenate([part[::stride] for part in parts]))[:: _MERGED // stride][1:]
        fences &= -1 << self._tags.bits
        cuts = [[0, *np.searchsorted(part, fences).tolist(), len(part)] for part in parts]

        def merge(piece: int) -> Array:
            return self._distinct(
                np.concatenate([p[c[piece] : c[piece + 1]] for p, c in zip(parts, cuts, strict=True)])
            )

        return self._map(merge, range(len(fences) + 1))

    def _untagged(self, pieces: list[Array]) -> Array:
        starts = np.cumsum([0, *map(len, pieces)])
        level = np.empty(starts[-1], np.int64)
        self._map(
            lambda n: np.right_shift(pieces[n], self._tags.bits, out=level[starts[n] : starts[n + 1]]),
            range(len(pieces)),
        )
        return level

    def descend(self, roots: Array, width: int | None = None) -> Iterator[Array]:
        """Yield every level that the roots reach.

        With `width`, a beam keeps only that many of the most compact positions.
        """
        pieces, held = self._tagged(np.unique(self.least(roots))), 0
        self.was_cut = False
        while len(level := self._untagged(pieces)):
            if width and len(level) > width:
                level, self.was_cut = self._most_compact(level, width), True
                # Reset the tags, since a skipped jump relies on positions that may have been dropped.
                pieces = self._tagged(level)
            held += level.nbytes
            what = f"the search has met {held // 8:,} positions, and going on"
            self.run.require(what, memory=held + 2 * BYTES_A_POSITION * len(level))
            yield level
            pieces = self._expand(pieces)

    def _most_compact(self, level: Array, width: int) -> Array:
        costs = np.empty(len(level), np.int64)
        kernels.spread(level, self._planes, costs)
        # Ties are broken by a hash, so at random but repeatably.
        costs = costs << 20 | level * 0x2545F4914F6CDD1D >> 44 & 0xFFFFF
        return level[np.sort(np.argpartition(costs, width)[:width])]

    @cached_property
    def _planes(self) -> Array:
        """The bit planes of the holes' weights.

        A weight is the squared distance from the middle, in half steps.
        """
        board = self.rules.board
        rows, columns = (2 * (axis - axis.mean()) for axis in np.array(board.points).T)
        is_sheared = len(board.directions) == 6
        weights = np.rint(rows**2 + columns**2 - is_sheared * rows * columns).astype(int).tolist()
        bits = range(max(weights).bit_length())
        return words([mask_of(c for c, weight in enumerate(weights) if weight >> bit & 1) for bit in bits])

    def winners(self, levels: Sequence[Array]) -> list[Array]:
        """For each level of a descent, the positions that reach the goal within those levels."""
        goal = np.unique(self.least(words([1 << cell for cell in cells_of(self.rules.finish)])))
        return self.leading_to(goal[members(levels[-1], goal)], levels)

    def leading_to(self, ends: Array, levels: Sequence[Array]) -> list[Array]:
        """For each level of a descent, the positions that lead to these ones of its last level."""
        found = [ends]
        for level in reversed(levels[:-1]):
            parents = self._expand(self._tagged(found[-1]), flip=self.rules.board.full)
            found.append(np.concatenate([level[:0], *self._map(partial(self._within, level), parents)]))
        return found[::-1]

    def _within(self, level: Array, piece: Array) -> Array:
        masks = piece >> self._tags.bits
        start = np.searchsorted(level, masks[0]) if len(masks) else 0
        return masks[: kernels.keep_members(level[start:], masks)]


def members(level: Array, masks: Array) -> Array:
    """Which of the masks are in the level."""
    if not len(level):
        return np.zeros(len(masks), bool)
    return level[np.searchsorted(level, masks, side="right") - 1] == masks
