"""How hard a won position is to win, judged along the line in which the loser resists longest.

A step is a turn of the winner's. The difficulty adds log2 of the number of legal moves at each step, up to the first
step at which a second move also wins. So a player who moves at random finds that much of the line once in
2**difficulty tries. A step whose move is the obvious capture adds nothing.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State, as_states
from coupsur.games.families.grid.rules import GridRules
from coupsur.solvers.contract import LONGEST_LINE, Table
from coupsur.solvers.general.best_moves import best_children, moves_of
from coupsur.solvers.runtime.run import Run


class Grades(NamedTuple):
    """The grades of some positions. Each array has one entry per position."""

    difficulty: Array
    only_moves: Array  # how many steps in a row, from the first, have only one winning move
    unique: Array  # whether that is so at every step
    obvious: Array  # whether the first move is the obvious capture

    @property
    def is_sound(self) -> Array:
        """Which are good puzzles: two steps or more, one winning move at each, and no obvious start."""
        return self.unique & ~self.obvious & (self.only_moves > 1)


def has_one_win(table: Table, positions: Array, scores: Array) -> Array:
    """Which positions have several moves, of which exactly one wins."""
    passes = scores > 0
    _, moves, wins = best_children(table, positions[passes])
    passes[passes] = (moves > 1) & (wins == 1)
    return passes


def grades(table: Table, positions: Array, run: Run) -> Grades:
    """Grade each position. All their lines are followed together, one ply at a time."""
    size = len(positions)
    found = Grades(np.zeros(size), np.zeros(size, np.int64), np.ones(size, bool), np.zeros(size, bool))
    rows = np.arange(size)
    for ply in range(LONGEST_LINE):
        if not len(rows):
            break
        run.check_time()
        children, moves, wins = best_children(table, positions)
        is_step = wins == 1
        is_obvious = _is_obvious(table.rules, positions[is_step], children[is_step])
        if ply == 0:
            found.obvious[rows[is_step]] = is_obvious
        found.difficulty[rows[is_step]] += np.log2(moves[is_step]) * ~is_obvious
        found.only_moves[rows[is_step]] += 1
        found.unique[rows[wins > 1]] = False
        goes_on = (moves > 0) & (wins <= 1)
        rows, positions = rows[goes_on], children[goes_on]
    found.unique[rows] = False
    return found


def best_lines(table: Table, positions: Array, run: Run) -> list[list[State]]:
    """For each position, those that follow it to the end when both sides play best."""
    lines: list[list[State]] = [[] for _ in positions]
    rows = np.arange(len(positions))
    for _ in range(LONGEST_LINE):
        if not len(rows):
            break
        run.check_time()
        children, moves, _ = best_children(table, positions)
        rows, positions = rows[moves > 0], children[moves > 0]
        for row, state in zip(rows, as_states(positions), strict=True):
            lines[row].append(state)
    return lines


def _is_obvious(rules: Rules, positions: Array, chosen: Array) -> Array:
    """Whether each chosen move is the obvious capture.

    Any capture is obvious if some other move takes nothing. If every move captures, only the largest are
    obvious, and none is if they all take the same.
    """
    had = _material(rules, positions)
    least, most = np.full(len(positions), np.iinfo(np.int64).max), np.zeros(len(positions), np.int64)
    for parents, children in moves_of(rules, positions):
        taken = np.maximum(had[parents] - _material(rules, children), 0)
        np.minimum.at(least, parents, taken)
        np.maximum.at(most, parents, taken)
    taken = had - _material(rules, chosen)
    return (taken > least) & ((least == 0) | (taken == most))


def _material(rules: Rules, positions: Array) -> Array:
    """The pieces on a board, or the counters in heaps. In any other game, no move is known to capture."""
    if isinstance(rules, GridRules):
        return np.bitwise_count(positions[:, : len(rules.pieces)].view(np.uint64)).sum(axis=1, dtype=np.int64)
    return positions.sum(axis=1) if rules.family == "heaps" else np.zeros(len(positions), np.int64)
