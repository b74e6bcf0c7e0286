"""List the moves of many positions at once, and pick a best move for each, with no Python loop."""

from collections.abc import Iterator

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import ONGOING, Rules
from coupsur.solvers.contract import Table
from coupsur.solvers.general.calls import Kernels, bind

_CHILDREN_AT_ONCE = 1 << 20
# Moves for each position. Kept small, since the allocator reuses a small buffer but clears a large one.
_USUAL_MOVES = 32


@kernel
def _list_children(
    game: Kernels, positions: Array, first: int, most: int, children: Array, parents: Array
) -> tuple[int, int]:
    """List the children of as many positions as fit. Return the next position, and the number of children."""
    listed = 0
    for row in range(first, len(positions)):
        if listed + most > len(children):
            return row, listed
        if judge(game.outcome, game.data, positions[row]) == ONGOING:
            its = parents[listed:]
            count = generate(game.moves, game.data, positions[row], children[listed:])
            for move in range(count):
                its[move] = row
            listed += count
    return len(positions), listed


def moves_of(rules: Rules, positions: Array) -> Iterator[tuple[Array, Array]]:
    """Yield batches of moves, as two arrays: each move's row in `positions`, ascending, and its child."""
    game, positions, done = bind(rules, "moves", "outcome"), np.ascontiguousarray(positions), 0
    room = min(_CHILDREN_AT_ONCE, _USUAL_MOVES * len(positions)) + len(rules.move_buffer())
    while done < len(positions):
        children, parents = np.empty((room, rules.width), np.int64), np.empty(room, np.int64)
        done, listed = _list_children(game, positions, done, rules.max_moves, children, parents)
        yield parents[:listed], children[:listed]


@kernel
def _first_greatest(parents: Array, scores: Array, best: Array) -> int:
    count = 0
    for move in range(len(parents)):
        if move == 0 or parents[move] != parents[move - 1]:
            best[count], count = move, count + 1
        elif scores[move] > scores[best[count - 1]]:
            best[count - 1] = move
    return count


def best_of_each(parents: Array, scores: Array) -> Array:
    """For each position in a batch from `moves_of`, the index of its first move with the greatest score."""
    best = np.empty(len(parents), np.int64)
    return best[: _first_greatest(parents, scores.astype(np.int64, copy=False), best)]


def best_children(table: Table, positions: Array) -> tuple[Array, Array, Array]:
    """For each position: the position after a best move, how many moves it has, and how many of them win."""
    best, (moves, wins) = positions.copy(), np.zeros((2, len(positions)), np.int64)
    for parents, children in moves_of(table.rules, positions):
        scores = table.move_scores(positions[parents], children)
        starts = np.flatnonzero(np.diff(parents, prepend=-1))
        if len(starts):
            rows, chosen = parents[starts], best_of_each(parents, scores)
            best[rows], moves[rows] = children[chosen], np.diff(starts, append=len(scores))
            wins[rows] = np.add.reduceat(scores > 0, starts, dtype=np.int64)
    return best, moves, wins
