"""The draughts family: its kernels, its tiers and their dense index."""

from functools import cached_property
from itertools import product

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, Tier
from coupsur.games.equipment.board import Board, cells_of
from coupsur.games.families.draughts import kernels
from coupsur.games.families.draughts.movement import KINGS, Ways
from coupsur.games.families.draughts.notation import DraughtsNotation, army

_MOST_INDEXED = 1 << 62
_MOST_IN_AN_ENDGAME = 5


class Draughts(DraughtsNotation):
    moves = staticmethod(kernels.moves)
    outcome = staticmethod(kernels.outcome)
    evaluate = staticmethod(kernels.evaluate)

    def arrange(self, board: Board, ways: Ways, start: State) -> None:
        self.ways, self.start = ways, start
        self.lay_out(board, list(filter(ways.is_kept_by, board.symmetries)), kernels.own_words(board, ways))
        self.max_moves = kernels.most_moves(board)
        if ways.flights:
            self.moves = kernels.flying_moves
        self.tier_columns = ("pieces", *self.sides, "to_move")
        self.checks_counts_only = not any(ways.crowns)

    def links(self) -> list[tuple[int, int]]:
        return [(a, b) for a, steps in enumerate(self.ways.gaits[-1].steps) for b in cells_of(steps) if a < b]

    def columns(self, positions: Array) -> dict[str, Array]:
        counts = np.bitwise_count(positions[:, :-1]).astype(np.int64)
        armies = {name: counts[:, side::2].sum(axis=1) for side, name in enumerate(self.sides)}
        kings = {f"{name}_kings": count for name, count in zip(self.sides, counts.T[KINGS:], strict=False)}
        return {
            "pieces": counts.sum(axis=1),
            **armies,
            **kings,
            "to_move": np.array(self.sides)[positions[:, -1]],
        }

    def tiers(self) -> list[Tier]:
        """The tiers in order of the number of pieces, so that a capture leads to an earlier tier."""
        counts = product(*(range(1, army(self.start, side).bit_count() + 1) for side in (0, 1)))
        return [(sum(count), *count, side) for count in sorted(counts, key=sum) for side in self.sides]

    def endgame(self, state: State) -> list[Tier]:
        return self._endgames

    @cached_property
    def _endgames(self) -> list[Tier]:
        return [tier for tier in self.tiers() if int(tier[0]) <= _MOST_IN_AN_ENDGAME]

    def _kinds_on(self, cell: int) -> list[int]:
        """The kinds of piece that may stand on a cell. No man stands where he would be crowned."""
        return [k for k in range(len(self.pieces)) if k >= KINGS or not self.ways.crowns[k] >> cell & 1]

    @cached_property
    def _arrangements(self) -> Array:
        """At [n, a + 1, b + 1], the ways to put a and b pieces of the two sides on the first n cells."""
        most = [army(self.start, side).bit_count() for side in (0, 1)]
        ways = np.zeros((self.board.size + 1, most[0] + 2, most[1] + 2), object)
        ways[0, 1, 1] = 1
        for cell in range(self.board.size):
            sides = [kind & 1 for kind in self._kinds_on(cell)]
            ways[cell + 1] = ways[cell]
            ways[cell + 1, 1:] += sides.count(0) * ways[cell, :-1]
            ways[cell + 1, :, 1:] += sides.count(1) * ways[cell, :, :-1]
        return ways

    def tier_size(self, tier: Tier) -> int | None:
        size = self._arrangements[-1, int(tier[1]) + 1, int(tier[2]) + 1]
        return size if size < _MOST_INDEXED else None

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        """Decode cell by cell, from the last.

        Positions that leave a cell empty come first, then each kind in turn.
        """
        ways = np.minimum(self._arrangements, _MOST_INDEXED).astype(np.int64)
        positions, rest = np.zeros((len(indexes), self.width), np.int64), np.array(indexes, np.int64)
        left = np.repeat([[int(tier[1]) + 1], [int(tier[2]) + 1]], len(indexes), axis=1)
        for cell in reversed(range(self.board.size)):
            passed = ways[cell, left[0], left[1]]
            rows = np.flatnonzero(rest >= passed)
            rest[rows] -= passed[rows]
            for kind in self._kinds_on(cell):
                side = kind & 1
                passed = ways[cell, left[0, rows] - (side == 0), left[1, rows] - side]
                is_here = rest[rows] < passed
                positions[rows[is_here], kind] |= 1 << cell
                left[side, rows[is_here]] -= 1
                rows = rows[~is_here]
                rest[rows] -= passed[~is_here]
        positions[:, -1] = self.sides.index(str(tier[-1]))
        return positions

    def reach(self, state: State) -> int:
        first, second = (army(state, side).bit_count() for side in (0, 1))
        return 2 * self._arrangements[-1, : first + 2, : second + 2].sum() // self.max_images
