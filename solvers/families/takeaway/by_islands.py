"""Solve a position from its islands, on a board that is too large for a table. This gives no remoteness."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import EMPTY, cells_of
from coupsur.games.families.takeaway import TABLE_CELLS, TakeAway, mask_in, runs
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.families.takeaway.grundy import MOST_ISLAND, IslandGrundy
from coupsur.solvers.families.takeaway.misere import MisereSums, SearchTooLong
from coupsur.solvers.families.takeaway.table import FEWEST_CELLS, DenseTable
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNTIMED

_QUICK_ISLAND, _QUICK_SEARCHED, _QUICK_TABLE = 22, 9, 30  # in counters; see `_is_table_quicker`
_WORD_BITS = 6  # a table solves 2**6 positions at once


class ByIslands(Engine):
    """Solves by islands.

    If those are too hard and the counters few enough, it builds a table of those cells.
    """

    method = "islands"
    rules: TakeAway

    def __init__(self, rules: TakeAway, run: Run) -> None:
        super().__init__(rules, run)
        self._grundy, self._sums = IslandGrundy(rules, run), MisereSums(rules.most, run)
        self._admitted = 0  # a position that can be solved by islands, as can all that follow it
        self._tabled = 0  # the position whose cells `_table` covers
        self._table: DenseTable | None = None

    def scores(self, states: Sequence[State]) -> Array:
        masks = map(mask_in, states)
        return np.array([(UNTIMED if m else END) * (-1 if self._is_lost(m) else 1) for m in masks], np.int32)

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        self._is_lost(mask_in(state))  # picks one method for the position and all its children
        return super().move_scores(state)

    def verdict(self, state: State) -> Verdict:
        """Among the moves that keep the value, prefer one that takes many counters from a large island."""
        rules, mask = self.rules, mask_in(state)
        is_lost = self._is_lost(mask)
        islands = sorted(rules.islands.split(mask), key=int.bit_count, reverse=True)
        if is_lost:
            return Verdict(-UNTIMED, rules.state_with(mask ^ self._long_runs(islands[0])[0]))
        moves = self._balancing_runs(islands) if self._is_summed(mask) else self._winning_runs(mask, islands)
        return Verdict(UNTIMED, rules.state_with(mask ^ next(moves)))

    def _long_runs(self, island: int) -> list[int]:
        return sorted(runs(self.rules.board, self.rules.most, island), key=int.bit_count, reverse=True)

    def _balancing_runs(self, islands: list[int]) -> Iterator[int]:
        """The moves that make the nim-sum 0. An island can be moved to any Grundy value below its own."""
        grundy, total = self._grundy, self._grundy.of_mask(sum(islands))
        for island in islands:
            if (wanted := total ^ grundy.of_island(island)) < grundy.of_island(island):
                yield from (run for run in self._long_runs(island) if grundy.of_mask(island ^ run) == wanted)

    def _winning_runs(self, mask: int, islands: list[int]) -> Iterator[int]:
        for island in {self.rules.islands.shape(its): its for its in islands}.values():
            yield from (run for run in self._long_runs(island) if self._is_lost(mask ^ run))

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        mask = mask_in(state)
        found = {"islands": len(self.rules.islands.split(mask))}
        return found | ({"grundy": self._grundy.of_mask(mask)} if self._is_summed(mask) else {})

    def _is_summed(self, mask: int) -> bool:
        return self.rules.last_wins and not mask & ~self._admitted

    def _is_lost(self, mask: int) -> bool:
        self.run.check_time()
        if mask & ~self._admitted and mask & ~self._tabled:
            self._admit(mask)
        if mask & ~self._admitted:
            assert self._table is not None
            index = sum((mask >> cell & 1) << bit for bit, cell in enumerate(cells_of(self._tabled)))
            return bool(self._table.probe(np.array([[index]]))[0] < 0)
        if self.rules.last_wins:
            return self._grundy.of_mask(mask) == 0
        try:
            return self._sums.is_lost(self._sums.sum_of(self.rules.islands.shapes(mask)))
        except SearchTooLong as error:
            if mask.bit_count() > TABLE_CELLS:
                raise LimitError(
                    "where the last taker loses, the values of these islands do not add. They must be searched "
                    f"together, and {error}. Take fewer or smaller islands, or -r last=wins."
                ) from None
        self._admitted = 0
        self._make_table(mask)
        return self._is_lost(mask)

    def _admit(self, mask: int) -> None:
        largest, counters = self._grundy.largest(mask), mask.bit_count()
        if largest <= MOST_ISLAND and not self._is_table_quicker(counters, largest):
            self._admitted = mask
        elif counters <= TABLE_CELLS:
            self._make_table(mask)
        else:
            raise LimitError(
                f"a table takes at most {TABLE_CELLS} cells, and this position has an island of {largest:,} "
                f"counters. To be solved by its islands, each must be straight or have at most {MOST_ISLAND}."
            )

    def _is_table_quicker(self, counters: int, largest: int) -> bool:
        if self.rules.last_wins:
            return largest > _QUICK_ISLAND and counters < largest + _WORD_BITS
        return largest > _QUICK_SEARCHED and counters <= _QUICK_TABLE

    def _make_table(self, mask: int) -> None:
        rules, run = self.rules, copy(self.run)
        while mask.bit_count() < FEWEST_CELLS:
            mask |= mask + 1
        drawing = rules.board.write(["#" if mask >> cell & 1 else EMPTY for cell in range(rules.board.size)])
        kept = {key: value for key, value in rules.settings.items() if key != "size"}
        alone, run.values_only = type(rules)(kept | {"board": drawing}), True
        self._table = DenseTable.stored(alone, alone.board.full, run) or DenseTable.solve(
            alone, alone.board.full, run
        )
        self._tabled = mask
