"""A packing problem as exact cover: the cells left to fill, the pieces left, and every way to place one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.equipment.figures import Figure, Placed
from coupsur.games.equipment.polyominoes import Piece, neighbours, orientations

MOST_CELLS = 4096
MOST_PLACEMENTS = 250_000

Pair = tuple[int, int]


@dataclass(frozen=True)
class Conditions:
    """Side conditions on kinds of piece, each an index into `Problem.pieces`.

    A pair has its smaller index first.
    """

    edge: frozenset[int] = frozenset()  # every copy lies on the figure's edge
    inside: frozenset[int] = frozenset()  # no copy does
    touch: frozenset[Pair] = frozenset()  # some copy of one touches a copy of the other
    apart: frozenset[Pair] = frozenset()  # none does

    @property
    def on_pairs(self) -> bool:
        return bool(self.touch or self.apart)

    def renamed(self, kinds: Sequence[int]) -> "Conditions":
        def pairs(old: Iterable[Pair]) -> frozenset[Pair]:
            return frozenset((min(kinds[a], kinds[b]), max(kinds[a], kinds[b])) for a, b in old)

        edge, inside = (frozenset(kinds[kind] for kind in old) for old in (self.edge, self.inside))
        return Conditions(edge, inside, pairs(self.touch), pairs(self.apart))


def check_size(figure: Figure) -> None:
    if figure.area > MOST_CELLS:
        raise LimitError(f"a figure has at most {MOST_CELLS:,} cells, and this one has {figure.area:,}")


class Problem:
    """A cell is an index into the figure's points. A packing is a placement number for each piece left.

    The pieces' area must equal the figure's. Placement `n` puts a piece of `kinds[n]` on `cells[n]`, which
    are in ascending order and padded with `size`. Placements that differ only by a shift have the same
    `turns[n]`.
    """

    def __init__(self, figure: Figure, pieces: Sequence[Piece], flips: bool, conditions: Conditions) -> None:
        check_size(figure)
        self.figure, self.pieces, self.flips, self.conditions = figure, pieces, flips, conditions
        self.size = figure.area
        self.points = np.array(figure.points)
        self.cell_at = {point: cell for cell, point in enumerate(figure.points)}
        names = [piece.name for piece in pieces]
        self.placed = [(names.index(p.name), [self.cell_at[at] for at in p.points]) for p in figure.placed]
        used = Counter(kind for kind, _ in self.placed)
        self.stock = np.array([piece.copies - used[kind] for kind, piece in enumerate(pieces)])
        self.depth = int(self.stock.sum())
        self.empty = np.ones(self.size, bool)
        for _, cells in self.placed:
            self.empty[cells] = False
        self.kinds, self.turns, self.cells = self._placements()

    def _placements(self) -> tuple[Array, Array, Array]:
        """Try every orientation at every empty cell, on a grid with margins that catch what overhangs."""
        widest = max(piece.size for piece in self.pieces)
        reach = np.minimum(self.figure.sides, widest)
        sides = self.figure.sides + 2 * reach
        strides = np.array([sides[axis + 1 :].prod() for axis in range(len(sides))])
        anchors = (self.points[self.empty] + reach) @ strides
        grid = np.full(sides.prod(), -1, np.int32)
        grid[anchors] = np.flatnonzero(self.empty)
        found = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, widest), np.int32))]
        first_turn = total = 0
        for kind in np.flatnonzero(self.stock).tolist():
            shapes = np.array(orientations(self.pieces[kind].shape, self.flips, len(sides)))
            offsets = shapes[(shapes < reach).all(axis=(1, 2))] @ strides
            covered = grid[anchors[:, None, None] + (offsets - offsets[:, :1])]
            fits = (covered.min(axis=2) >= 0) & self._allows(kind, covered)
            turns = np.nonzero(fits)[1]
            if (total := total + len(turns)) > MOST_PLACEMENTS:
                raise LimitError(f"the pieces can be placed in more than {MOST_PLACEMENTS:,} ways, the limit")
            cells = np.full((len(turns), widest), self.size, np.int32)
            cells[:, : covered.shape[2]] = covered[fits]
            found.append((np.full(len(turns), kind), turns + first_turn, cells))
            first_turn += len(offsets)
        kinds, turns, cells = map(np.concatenate, zip(*found, strict=True))
        return kinds, turns, cells

    def _allows(self, kind: int, cells: Array) -> Array:
        """Whether the edge conditions let a piece of this kind lie on these cells (the last axis)."""
        allowed = np.ones(cells.shape[:-1], bool)
        if kind in self.conditions.edge:
            allowed &= self._on_edge[cells].any(axis=-1)
        if kind in self.conditions.inside:
            allowed &= ~self._on_edge[cells].any(axis=-1)
        return allowed

    @cached_property
    def _on_edge(self) -> Array:
        return np.array([any(near not in self.cell_at for near in neighbours(p)) for p in self.cell_at])

    @cached_property
    def adjacent(self) -> Array:
        """Every pair of cells that touch, in both orders."""
        at = self.cell_at
        return np.array([(at[p], at[q]) for p in at for q in neighbours(p) if q in at], int).reshape(-1, 2)

    @cached_property
    def obstacle(self) -> str | None:
        """Why no packing exists, if that is plain without a search."""
        for kind, cells in self.placed:
            if not self._allows(kind, np.array(cells)):
                return f"{self.pieces[kind].name} is placed against the condition on it"
        homeless = (self.stock > 0) & (np.bincount(self.kinds, minlength=len(self.stock)) == 0)
        if homeless.any():
            return f"there is no place for {self.pieces[homeless.argmax()].name}"
        bare = self.empty & (np.bincount(self.cells.ravel(), minlength=self.size + 1)[:-1] == 0)
        if bare.any():
            return f"no piece can cover {self.figure.name_point(self.figure.points[bare.argmax()])}"
        return None

    def cells_of(self, placement: int) -> list[int]:
        return [cell for cell in self.cells[placement].tolist() if cell < self.size]

    def as_placed(self, placement: int) -> Placed:
        points = tuple(self.figure.points[cell] for cell in self.cells_of(placement))
        return Placed(self.pieces[self.kinds[placement]].name, points)

    def meeting_pairs(self, packings: Array) -> Array:
        """The packings that meet the conditions on pairs."""
        if not self.conditions.on_pairs:
            return packings
        # Each cell's owner: its piece's kind, then a number that tells copies apart.
        slots = self.depth + len(self.placed)
        owners = np.zeros((len(packings), self.size + 1), np.int32)
        labels = self.kinds[packings] * slots + np.arange(self.depth)
        owners[np.arange(len(packings))[:, None, None], self.cells[packings]] = labels[:, :, None]
        for slot, (kind, cells) in enumerate(self.placed, start=self.depth):
            owners[:, cells] = kind * slots + slot
        one, other = owners[:, self.adjacent[:, 0]], owners[:, self.adjacent[:, 1]]
        meetings = np.where(one == other, -1, one // slots * len(self.pieces) + other // slots)
        kept = np.ones(len(packings), bool)
        for pairs, wanted in ((self.conditions.touch, True), (self.conditions.apart, False)):
            for a, b in pairs:
                kept &= (meetings == a * len(self.pieces) + b).any(axis=1) == wanted
        return packings[kept]

    @cached_property
    def scan_axes(self) -> list[int]:
        """The axes in the order of filling, the slowest first. A narrow front meets dead ends soonest."""
        open_points = self.points[self.empty]
        low, high = open_points.min(axis=0), open_points.max(axis=0)

        def merit(axis: int) -> tuple[int, bool]:
            profile = np.bincount(open_points[:, axis] - low[axis])
            return high[axis] - low[axis], np.array_equal(profile, profile[::-1])

        return sorted(range(len(low)), key=merit, reverse=True)

    @cached_property
    def scan_ranks(self) -> Array:
        """Each cell's place in the order of filling. The padding cell comes last."""
        order = np.lexsort(self.points[:, self.scan_axes[::-1]].T)
        return np.append(np.argsort(order), self.size)
