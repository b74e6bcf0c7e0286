"""Choose moves that hold a hunt's draw while reaching few new positions, so that the strategy stays small.

Playing the quickest win after each of the opponent's mistakes would lead all over the table. Instead the
hunters stay near one arrangement, their *home*, and seldom capture. Ties go to the child with the least key,
so that many positions share a child.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import shortest_path

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import ONGOING
from coupsur.games.equipment.board import mask_of
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.games.families.hunt.kernels import moves, outcome
from coupsur.solvers.families.hunt.marks import OVER, Keys, Layout, block_of, key_of
from coupsur.solvers.families.hunt.table import CHUNK, Stage, TierTable
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.strategies.contract import Choices

_ROOM = 2  # a child is preferred for leaving up to this many moves that stay near home
_CAPTURE = 8  # the cost of each prey taken, in places in the ranking of the blocks
_SPENT = 1 << 62


class _Habits(NamedTuple):
    """The tables from which a move's cost is computed. They are all zero for the prey."""

    steps: Array  # the cost of a step into each block
    captures: Array  # the cost of a capture into each block, before the cost of the prey taken
    homeward: Array  # for each cell, the steps that end near home
    jumps: Array  # for each cell, the masks of the cell jumped and of the landing


def _habits(table: TierTable, side: int) -> _Habits:
    """Home is the arrangement where the hunters have most steps. Blocks are ranked by distance from it."""
    chase, index, cells = table.rules.chase, table.index, np.arange(table.rules.board.size)
    links = np.array(chase.hunter_steps)[:, None] >> cells & 1
    stands = index.blocks.hunters[:, None] >> cells & 1
    mobility = ((stands @ links) * (1 - stands)).sum(axis=1)
    home = index.blocks.hunters[np.lexsort((index.weights, -mobility))[:1]]
    homes = index.images(home) >> cells & 1 == 1
    gaps = np.nan_to_num(shortest_path(links), posinf=len(cells))
    away = np.array([gaps[:, its].min(axis=1) for its in homes]).T  # by cell, and by image of home
    displaced, distance = (stands @ (away > 0)).min(axis=1), (stands @ away).min(axis=1)
    order = np.argsort(np.lexsort((-mobility, index.weights, distance, displaced)))
    # A capture opens up further stages, which a step does not. So it is preferred to leaving home only in
    # games where captures cannot be put off for long.
    limit = len(order) if chase.drops else np.count_nonzero(distance <= 1)
    span = len(order) + _CAPTURE * len(cells)
    jumps = np.zeros((len(cells), 8, 2), np.int64)
    for cell, pairs in enumerate(chase.jumps):
        jumps[cell, : len(pairs)] = 1 << np.array(pairs, np.int64).reshape(-1, 2)
    homeward = np.array(chase.hunter_steps) & mask_of(cells[away.min(axis=1) <= 1].tolist())
    habits = _Habits(2 * order * span, (2 * limit - 1) * span + order, homeward, jumps)
    return habits if side == HUNTERS else _Habits(*map(np.zeros_like, habits))


@step
def _cost(layout: Layout, habits: _Habits, position: Array, child: Array) -> int:
    taken, block = popcount(position[PREY]) - popcount(child[PREY]), block_of(layout, child[HUNTERS])
    return habits.captures[block] + _CAPTURE * taken if taken > 0 else habits.steps[block]


@step
def _room(habits: _Habits, child: Array) -> int:
    room, hunters, held = 0, child[HUNTERS], child[PREY] | child[HUNTERS]
    while hunters and room < _ROOM:
        cell, hunters = lowest(hunters), hunters & hunters - 1
        room += popcount(habits.homeward[cell] & ~held)
        for jump in range(8 if room < _ROOM else 0):
            room += (child[PREY] & habits.jumps[cell, jump, 0] != 0) & (
                held & habits.jumps[cell, jump, 1] == 0
            )
    return min(room, _ROOM)


@step
def _cheapest(layout: Layout, habits: _Habits, lost: Array, children: Array, costs: Array, count: int) -> int:
    """The cheapest move that does not lose, or -1 if all lose. This overwrites `costs`."""
    while True:
        least = _SPENT
        for move in range(count):
            least = min(least, costs[move])
        if least == _SPENT:
            return -1
        best, best_room, best_key = -1, -1, 0
        for move in range(count):
            room = _room(habits, children[move]) if costs[move] == least else -2
            if room >= best_room:
                key = key_of(layout, children[move])
                if room > best_room or key < best_key:
                    best, best_room, best_key = move, room, key
        if best_key == OVER or not lost[best_key >> 3] >> (best_key & 7) & 1:
            return best
        costs[best] = _SPENT


@kernel
def _choose(
    data: Array, layout: Layout, habits: _Habits, lost: Array, children: Array, costs: Array, rows: Array
) -> int:
    """Write the chosen child of each position in `rows[0]` to `rows[1]`.

    Positions with no move to choose are dropped. Return how many are left.
    """
    kept = 0
    for row in range(rows.shape[1]):
        position = rows[0, row]
        count = moves(data, position, children) if outcome(data, position) == ONGOING else 0
        for move in range(count):
            costs[move] = _cost(layout, habits, position, children[move])
        best = _cheapest(layout, habits, lost, children, costs, count)
        if best >= 0:
            for word in range(len(position)):
                rows[0, kept, word], rows[1, kept, word] = position[word], children[best, word]
            kept += 1
    return kept


class Holder:
    """Chooses one side's moves in positions that it has not lost. Several threads may call it at once."""

    def __init__(self, keys: Keys, side: int, run: Run) -> None:
        self._rules, self._layout, self._habits = keys.table.rules, keys.layout, _habits(keys.table, side)
        self._lost = np.empty(keys.size // 8, np.uint8)  # a bit for each key that the opponent, to move, wins

        def read(place: tuple[Stage, int]) -> None:
            (stage, start), span = place, keys.spans[place[0]]
            codes = keys.table.needed(stage).chunk(1 - side, start // CHUNK)[: len(span) - start]
            self._lost[span[start] // 8 :][: len(codes) // 8] = np.packbits(codes > 0, bitorder="little")
            task.advance(len(codes))

        with run.progress.task("Reading the table", keys.size) as task:
            run.map(
                read, [(stage, at) for stage, span in keys.spans.items() for at in range(0, len(span), CHUNK)]
            )

    def __call__(self, positions: Array) -> Choices:
        rows, children = np.empty((2, *positions.shape), np.int64), self._rules.move_buffer()
        rows[0], costs = positions, np.empty(len(children), np.int64)
        kept = _choose(self._rules.data, self._layout, self._habits, self._lost, children, costs, rows)
        return Choices(rows[0, :kept], rows[1, :kept], np.zeros(kept, np.int32))
