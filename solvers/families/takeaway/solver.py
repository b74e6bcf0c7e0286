"""The fast solvers of take-away games, by a table or by islands. Tiny boards go to the general solver."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, Tier, words
from coupsur.games.equipment.board import Permutation, mask_of, permuted
from coupsur.games.equipment.islands import is_straight
from coupsur.games.families.takeaway import TakeAway, mask_in
from coupsur.solvers.contract import Engine, Table
from coupsur.solvers.families.takeaway.by_islands import ByIslands
from coupsur.solvers.families.takeaway.grundy import IslandGrundy
from coupsur.solvers.families.takeaway.table import FEWEST_CELLS, DenseTable, table_bytes
from coupsur.solvers.grundy_contract import Grundy
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN

_SMALL_BOARD = 25  # up to this many cells, the whole board is solved whatever the position
_SLOW_TABLE = 32  # counters
_DENSE_ADVANTAGE = 500  # about how many positions the dense solver does while the general one does one


class Dense(Engine):
    """Counters never come back, so a position needs only the table of the cells that it still holds."""

    method = "exhaustive"
    rules: TakeAway

    def __init__(self, rules: TakeAway, run: Run) -> None:
        super().__init__(rules, run)
        whole = DenseTable.stored(rules, rules.board.full, run)
        self._tables = [whole] if whole else []

    def scores(self, states: Sequence[State]) -> Array:
        return self.bulk_scores(words(states))

    def bulk_scores(self, positions: Array) -> Array:
        scores = np.full(len(positions), UNKNOWN, np.int32)
        while len(missing := np.flatnonzero(scores == UNKNOWN)):
            scores[missing] = self._table_with(int(positions[missing[0], 0])).probe(positions[missing])
        return scores

    def _table_with(self, mask: int) -> DenseTable:
        for table in self._tables:
            if mask & table.support == mask:
                return table
        if self.rules.board.size <= _SMALL_BOARD:
            mask = self.rules.board.full
        while mask.bit_count() < FEWEST_CELLS:
            mask |= mask + 1
        self._tables.append(_table(self.rules, mask, self.run))
        return self._tables[-1]


def _table(rules: TakeAway, support: int, run: Run) -> DenseTable:
    return DenseTable.stored(rules, support, run) or DenseTable.solve(rules, support, run)


def engine(rules: TakeAway, state: State, run: Run, method: str) -> Engine | None:
    if method == "auto" and (not rules.has_table or _splits_better(rules, state[0], run)):
        return ByIslands(rules, run)
    is_dense = rules.has_table and method != "alpha-beta" and rules.board.size >= FEWEST_CELLS
    return Dense(rules, run) if is_dense else None


def _splits_better(rules: TakeAway, mask: int, run: Run) -> bool:
    """Whether to solve by islands, which give no remoteness.

    That is worth it if the table would not fit, or would be slow when only values are wanted.
    """
    counters = mask.bit_count()
    is_slow = run.values_only and counters > _SLOW_TABLE
    if counters <= _SMALL_BOARD or not (is_slow or table_bytes(counters, run.values_only) > run.memory):
        return False
    shapes = rules.islands.shapes(mask)
    return (len(shapes) > 1 or is_straight(shapes[0])) and not DenseTable.stored(rules, rules.board.full, run)


def grundy(rules: TakeAway, run: Run) -> Grundy | None:
    return IslandGrundy(rules, run) if rules.last_wins else None


def copycat(rules: TakeAway, run: Run) -> Callable[[State], Permutation | None]:
    """A function that finds a symmetry under which the second player wins by mirroring every move, if any.

    Mirroring fails if a run can overlap its own image. Such a run holds a cell that is its own image or is
    next to it, so the position must have no counter on those cells.
    """
    board = rules.board
    mirrors = [
        (
            its,
            mask_of(c for c, image in enumerate(its) if math.dist(board.points[c], board.points[image]) <= 1),
        )
        for its in board.symmetries[1:]
        if rules.last_wins and all(its[image] == cell for cell, image in enumerate(its))
    ]

    def mirror_of(state: State) -> Permutation | None:
        mask = mask_in(state)
        return next((its for its, axis in mirrors if not mask & axis and permuted(mask, its) == mask), None)

    return mirror_of


def table(rules: TakeAway, tiers: Sequence[Tier] | None, run: Run) -> Table | None:
    if rules.board.size < FEWEST_CELLS or not rules.has_table:
        return None
    if stored := DenseTable.stored(rules, rules.board.full, run):
        return stored
    if tiers is not None and rules.board.size > _SMALL_BOARD:
        needed = sum(rules.tier_size(tier) for tier in rules.tiers() if tier <= max(tiers))
        if needed * _DENSE_ADVANTAGE < 1 << rules.board.size:
            return None
    return DenseTable.solve(rules, rules.board.full, run)
