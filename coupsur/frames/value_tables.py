"""The outcome table of a game with values, as DataFrames."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
import pandas as pd

from coupsur.frames.columns import value_columns
from coupsur.frames.conditions import Condition
from coupsur.frames.counts import solved_tiers, wanted_tiers
from coupsur.frames.endless import all_under_rules
from coupsur.frames.grundy_column import GrundyColumn
from coupsur.frames.rows import Rows
from coupsur.frames.scans import Scan, ScoreFilter
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import words
from coupsur.games.families.double_ends import have_ended_twice, may_end_twice
from coupsur.model.game import Game
from coupsur.solvers.contract import Count, ScoreTest, Table
from coupsur.solvers.general.best_moves import best_children
from coupsur.solvers.registry import require_kind
from coupsur.solvers.runtime.run import Run

_BATCH = 1 << 16
_FIRST_DRAW = 1 << 10  # the size of the first sample, when few rows are expected to pass
_RARE = 3  # a condition is rare if at most this many of the first sample pass
_SCANNED_ABOVE = 1 << 20  # rows

Batch = TypeVar("Batch")
Test = Callable[[Table, Array, Array], Array]  # which to keep of some positions, given their scores


class ValueRows(Rows):
    basis = "proof"

    def __init__(
        self,
        chosen: Game,
        where: str | None,
        run: Run,
        sample: int | None = None,
        seed: int = 0,
        test: Test | None = None,
    ) -> None:
        super().__init__(chosen, run, sample, seed)
        self._test, start = test, words([require_kind(self._rules, "value").start])
        values = value_columns(self._rules, np.zeros(0, np.int32), run)
        self._grundy = GrundyColumn(self._rules, where, run)
        columns = ["position", *values, "best_move", *self._rules.columns(start), *self._grundy.names]
        self._condition = None if where is None else Condition(where, columns, chosen.sides)
        self._filters_rows = bool(self._condition and self._condition.columns - set(self._rules.tier_columns))
        self._names_texts = bool(self._condition and self._condition.columns & {"position", "best_move"})
        self.filter = ScoreFilter(self._rules, self._condition, run)

    def rows_to_read(self, solve: bool) -> int:
        """The rows of the tiers that can meet the condition. Without solving, 0 where that is not known."""
        if solve:
            return sum(count.win + count.draw + count.loss for count in self.solve())
        tiers = wanted_tiers(self._rules, self._rules.tiers(), self._condition)
        return sum(self._rules.tier_size(tier) or 0 for tier in tiers)

    def size(self, solve: bool) -> int | None:
        if self._filters_rows or self._test or may_end_twice(self._rules):
            return None
        return min(total := self.rows_to_read(solve), self._sample or total)

    def solve(self) -> list[Count]:
        """Solve the tiers that the condition names, and give those whose census allows a row that meets it."""
        self._table, counts = solved_tiers(self._rules, self._condition, self.run)
        if self.filter.names_scores:
            counts = list(filter(self.filter.allows, counts))
        self._counts = counts
        self._ends = np.cumsum([0, *(count.win + count.draw + count.loss for count in counts)])
        return counts

    @property
    def table(self) -> Table:
        """The table that `solve` produced."""
        return self._table

    @property
    def _total(self) -> int:
        """The rows of the tiers that `solve` gave."""
        return int(self._ends[-1])

    def batches(self) -> Iterator[pd.DataFrame]:
        self.solve()
        yield self.rows_of(words([self._rules.start])[:0], np.zeros(0, np.int32))
        is_scanned = self.filter.names_scores and self._total > _SCANNED_ABOVE
        if self._sample is None or (self._sample >= self._total and not self._test):
            if is_scanned:
                yield from (self._rows_among(found) for found in self.scan(self._counts).in_order(_BATCH))
            else:
                yield from self._scan(self._rows, 0, self._total)
        elif is_scanned and self._is_rare():
            yield from self._sampled_by_scan(self._sample)
        else:
            yield from self._sampled(self._total, self._sample)

    def scan(self, counts: list[Count], also: ScoreTest | None = None) -> Scan:
        """A search of solved tiers for the scores that may meet the condition, and that `also` wants."""
        allowed = (count for count in counts if also is None or self.filter.allows(count, also))
        tests = ((count, self.filter.test_for(count.tier, also)) for count in allowed)
        return Scan(
            [stretch for count, test in tests for stretch in self._table.stretches(count, test)], self.run
        )

    def scores(self, count: Count, also: ScoreTest | None = None) -> Iterator[tuple[Array, Array]]:
        """The positions of a solved tier and their scores, in batches, with no text made."""
        if self._names_texts:
            raise InputError("here the condition cannot name `position` or `best_move`")
        return map(self.passing, self.scan([count], also).in_order(_BATCH))

    def _scan(self, read: Callable[[Array], Batch], start: int, stop: int) -> Iterator[Batch]:
        with self.run.progress.task("Reading rows", stop - start) as task:
            stride = _BATCH * self.run.threads
            for first in range(start, stop, stride):
                last = min(first + stride, stop)
                yield from self.run.map(
                    read, np.split(np.arange(first, last), range(_BATCH, last - first, _BATCH))
                )
                task.advance(last - first)

    def _sampled(self, total: int, wanted: int) -> Iterator[pd.DataFrame]:
        """Draw rows without replacement, in growing rounds, until enough of them meet the condition."""
        random, drawn, size = np.random.default_rng(self._seed), np.zeros(0, np.int64), wanted
        size = max(size, _FIRST_DRAW) if self._test else size
        with self.run.progress.task("Sampling rows", wanted) as task:
            while wanted and len(drawn) < total:
                self.run.require("this sample", memory=32 * (len(drawn) + size), advice="Narrow it by tier.")
                free = np.sort(
                    random.choice(total - len(drawn), min(size, total - len(drawn)), replace=False)
                )
                fresh = free + np.searchsorted(drawn - np.arange(len(drawn)), free, side="right")
                rows = pd.concat(self.run.map(self._rows, np.array_split(fresh, len(fresh) // _BATCH + 1)))
                rows = rows.iloc[np.sort(random.permutation(len(rows))[:wanted])]
                yield rows
                task.advance(len(rows))
                drawn, wanted, size = np.union1d(drawn, fresh), wanted - len(rows), min(4 * size, 1 << 22)

    def _is_rare(self) -> bool:
        """Whether so few scores meet the condition that a scan finds them sooner than drawing rows does."""
        random = np.random.default_rng(self._seed)
        positions = self._numbered(np.unique(random.integers(self._total, size=_FIRST_DRAW)))
        return len(self._meeting(positions)[0]) <= _RARE

    def _sampled_by_scan(self, wanted: int) -> Iterator[pd.DataFrame]:
        """Sample by scanning.

        A table's sample must be uniform, so all is read; examples for a test need not be.
        """
        random, scan = np.random.default_rng(self._seed), self.scan(self._counts)
        found = (scan.scattered if self._test else scan.uniform)(self.kept, wanted, random)
        for start in range(0, len(found), _BATCH):
            yield self.rows_of(*self._meeting(found[start : start + _BATCH]))

    def _numbered(self, numbers: Array) -> Array:
        """The positions with these ascending numbers."""
        cuts = np.searchsorted(numbers, self._ends)
        held = [(n, numbers[cuts[n] : cuts[n + 1]]) for n in np.flatnonzero(np.diff(cuts))]
        return np.concatenate(
            [self._table.rows(self._counts[n].tier, its - self._ends[n]) for n, its in held]
        )

    def _meeting(self, positions: Array) -> tuple[Array, Array]:
        """The positions that may meet the condition, judged without the costly columns, and their scores."""
        if may_end_twice(self._rules):
            positions = positions[~have_ended_twice(self._rules, positions)]
        scores = all_under_rules(self._rules, positions, self._table.probe(positions))
        if self._condition and self._filters_rows:
            passes = self._condition.may_hold(self._comparable(positions, scores), len(scores))
            positions, scores = positions[passes], scores[passes]
        return positions, scores

    def passing(self, positions: Array) -> tuple[Array, Array]:
        """The positions that may meet the condition and that pass the test, and their scores."""
        positions, scores = self._meeting(positions)
        if self._test:
            passes = self._test(self._table, positions, scores)
            positions, scores = positions[passes], scores[passes]
        return positions, scores

    def kept(self, positions: Array) -> Array:
        """The positions that belong in the table: they meet the whole condition, and pass the test."""
        if self._names_texts:
            return self.passing(positions)[0][self._rows_among(positions).index]
        return self.passing(positions)[0]

    def _rows(self, numbers: Array) -> pd.DataFrame:
        return self._rows_among(self._numbered(numbers))

    def _rows_among(self, positions: Array) -> pd.DataFrame:
        positions, scores = self.passing(positions)
        frame = self.rows_of(positions, scores)
        if self._condition and self._names_texts:
            texts = {name: frame[name].fillna("").to_numpy(str) for name in ("position", "best_move")}
            frame = frame[self._condition.may_hold(self._comparable(positions, scores) | texts, len(frame))]
        return frame

    def _comparable(self, positions: Array, scores: Array) -> dict[str, Array]:
        return (
            self.filter.comparable(scores)
            | self._grundy.comparable(positions)
            | self._rules.columns(positions)
        )

    def rows_of(self, positions: Array, scores: Array) -> pd.DataFrame:
        """The table's rows for positions of the tiers that are solved."""
        children, counts, _ = best_children(self._table, positions)
        moves, has_move = np.full(len(positions), None, object), counts > 0
        moves[has_move] = self._rules.name_moves(positions[has_move], children[has_move])
        return pd.DataFrame(
            {
                "position": pd.array(self._rules.write_many(positions), "string"),
                **value_columns(self._rules, scores, self.run),
                "best_move": pd.array(moves, "string"),
                **self._rules.columns(positions),
                **self._grundy.cells(positions),
            }
        )
