"""Every kind of move, as edges from a block to a block.

An edge applies to the positions whose prey, under `look`, are exactly `need`. It flips the prey in `flip`,
and its symmetry then takes the position into the target block. Each move of each position is one edge, so
the edges reversed are exactly the un-moves, even where a block is itself symmetric.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.compiling.vectors import LANES
from coupsur.games.equipment.board import cells_of, mask_of
from coupsur.solvers.families.hunt.index import Index


class Edges(NamedTuple):
    first: Array  # where each block's edges start, and where the last block's end
    look: Array
    need: Array
    flip: Array
    target: Array
    symmetry: Array


def edges_of(blocks: int, source: Array, *columns: Array | int) -> Edges:
    """Build `Edges`, sorted by the block that they leave.

    The columns are padded, so that a whole vector can be loaded starting at any edge.
    """
    order = np.argsort(source, kind="stable")
    first = np.searchsorted(source[order], np.arange(blocks + 1))
    return Edges(first, *(np.pad(np.broadcast_to(c, len(order))[order], (0, LANES)) for c in columns))


def listed(edges: Edges) -> Array:
    """The inverse of `edges_of`: a row of source blocks, and then one row for each column of `edges`."""
    source = np.repeat(np.arange(len(edges.first) - 1), np.diff(edges.first))
    return np.stack([source, *(column[: len(source)] for column in edges[1:])])


class Moves:
    def __init__(self, index: Index) -> None:
        self._index, self._chase = index, index.rules.chase

    @cached_property
    def drops(self) -> Edges:
        return self._of_prey([(1 << cell, 0) for cell in range(self._index.rules.board.size)])

    @cached_property
    def steps(self) -> tuple[Edges, Edges]:
        """The steps, indexed by the side that moves."""
        prey = [
            (1 << a | 1 << b, 1 << a)
            for a, steps in enumerate(self._chase.prey_steps)
            for b in cells_of(steps)
        ]
        source, _, landing, _, target, symmetry = self._hunter_moves(self._hunter_steps)
        return self._of_prey(prey), self._with_passes(source, landing, target, symmetry)

    @cached_property
    def jumps(self) -> Edges:
        source, _, landing, over, target, symmetry = self._hunter_moves(self._hunter_jumps)
        return self._edges(source, landing | over, over, over, target, symmetry)

    @cached_property
    def jumps_by_hunter(self) -> list[list[Edges]]:
        """The jumps, indexed by the jumper's rank among the hunters before the jump, and then after it."""
        index, places = self._index, range(self._chase.hunters)
        source, origin, landing, over, target, symmetry = self._hunter_moves(self._hunter_jumps)
        landed = index.images(landing)[symmetry, np.arange(len(landing))]
        before = np.bitwise_count(index.blocks.hunters[source] & (origin - 1))
        after = np.bitwise_count(index.blocks.hunters[target] & (landed - 1))
        columns = np.stack([source, landing | over, over, over, target, symmetry])
        return [[self._edges(*columns[:, (before == a) & (after == b)]) for b in places] for a in places]

    @cached_property
    def unsteps(self) -> tuple[Edges, Edges]:
        """The steps reversed, indexed by the side that stepped."""
        index, prey = self._index, self.steps[0]
        source, origin, _, _, target, symmetry = self._hunter_moves(self._hunter_steps)
        inverse = np.argmax(
            (index.permutations[:, None] == np.argsort(index.permutations)).all(axis=2), axis=0
        )
        vacated = index.images(origin)[symmetry, np.arange(len(origin))]
        hunters = self._with_passes(target, vacated, source, inverse[symmetry])
        return prey._replace(need=prey.need ^ prey.flip), hunters

    @property
    def _hunter_jumps(self) -> list[tuple[int, int, int]]:
        return [(1 << a, 1 << b, 1 << over) for a, jumps in enumerate(self._chase.jumps) for over, b in jumps]

    @property
    def _hunter_steps(self) -> list[tuple[int, int, int]]:
        return [
            (1 << a, 1 << b, 0) for a, steps in enumerate(self._chase.hunter_steps) for b in cells_of(steps)
        ]

    def _of_prey(self, moves: list[tuple[int, int]]) -> Edges:
        """Each move is two masks: the cells that it flips, and those of them that hold prey before it."""
        flips, needs = np.array(moves, np.int64).reshape(-1, 2).T
        block, move = np.nonzero(self._index.blocks.hunters[:, None] & flips == 0)
        return self._edges(block, flips[move], needs[move], flips[move], block, 0)

    def _with_passes(self, source: Array, empty: Array, target: Array, symmetry: Array) -> Edges:
        """The hunters' steps or un-steps, each of which needs an `empty` cell, and then their passes.

        A pass needs prey on every cell that the hunter could go to. It changes nothing, so it is its own
        un-move.
        """
        chase, hunters = self._chase, self._index.blocks.hunters
        blocks = np.flatnonzero(hunters & chase.passes)
        cells = [mask.bit_length() - 1 for mask in hunters[blocks].tolist()]
        walls = np.array(
            [
                chase.hunter_steps[cell] | mask_of(landing for _, landing in chase.jumps[cell])
                for cell in cells
            ],
            np.int64,
        )
        steps = np.broadcast_arrays(source, empty, 0, 0, target, symmetry)
        passes = np.broadcast_arrays(blocks, walls, walls, 0, blocks, 0)
        return self._edges(*np.hstack([steps, passes]))

    def _hunter_moves(self, moves: list[tuple[int, int, int]]) -> tuple[Array, ...]:
        """List the moves that fit each block. A move is three masks: origin, landing and prey taken."""
        origin, landing, over = np.array(moves, np.int64).reshape(-1, 3).T
        hunters = self._index.blocks.hunters
        block, move = np.nonzero(hunters[:, None] & (origin | landing | over) == origin)
        after = self._index.place(hunters[block] ^ origin[move] ^ landing[move])
        return block, origin[move], landing[move], over[move], *after

    def _edges(self, source: Array, *columns: Array | int) -> Edges:
        return edges_of(len(self._index.weights), source, *columns)
