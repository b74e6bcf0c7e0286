"""The fast solver of take-away games. Positions of few counters go to the general one."""

from collections.abc import Sequence

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, Tier, words
from coupsur.games.families.takeaway import TakeAway
from coupsur.solvers.contract import Engine, Table
from coupsur.solvers.families.takeaway.table import FEWEST_CELLS, DenseTable
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN

_SMALL_BOARD = 25  # cells: the whole board is then solved, whatever the position asked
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
    return Dense(rules, run) if method != "alpha-beta" and rules.board.size >= FEWEST_CELLS else None


def table(rules: TakeAway, tiers: Sequence[Tier] | None, run: Run) -> Table | None:
    if rules.board.size < FEWEST_CELLS:
        return None
    if stored := DenseTable.stored(rules, rules.board.full, run):
        return stored
    if tiers is not None and rules.board.size > _SMALL_BOARD:
        needed = sum(rules.tier_size(tier) for tier in rules.tiers() if tier <= max(tiers))
        if needed * _DENSE_ADVANTAGE < 1 << rules.board.size:
            return None
    return DenseTable.solve(rules, rules.board.full, run)
