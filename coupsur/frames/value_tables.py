"""Outcome tables and analyses as DataFrames."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, Unpack

import numpy as np
import pandas as pd

from coupsur.frames.conditions import Condition
from coupsur.frames.counts import solved_tiers, wanted_tiers
from coupsur.frames.endless import all_under_rules
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.rules import Tier, words
from coupsur.model.game import Game
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.contract import Count, Table
from coupsur.solvers.general.best_moves import best_children
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED, VALUES

VALUE = pd.CategoricalDtype(VALUES, ordered=True)
MOST_ROWS_IN_MEMORY = 50_000_000
_BATCH = 1 << 16
_FIRST_DRAW = 1 << 10  # where few rows are expected to pass
_BYTES_A_ROW = 150
_ALTERNATIVES = (
    "Narrow it with `where`, take a `sample`, go through `coupsur.table_batches`, "
    "or stream it to a file with `coupsur table --out`."
)

Batch = TypeVar("Batch")
Test = Callable[[Table, Array, Array], Array]  # which to keep of some positions, given their scores


def table(
    name: GameLike,
    where: str | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """One row for each position that `stats` counts: position, value, remoteness, best_move, the game's columns."""
    return Selection(game(name), where, start_run(limits), sample, seed).frame()


def table_batches(
    name: GameLike,
    where: str | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> Iterator[pd.DataFrame]:
    """The rows of `table`, however many, in DataFrames of up to 65,536."""
    return filter(len, Selection(game(name), where, start_run(limits), sample, seed).batches())


def about(chosen: Game) -> dict[str, Any]:
    """What a DataFrame keeps in `attrs`, and an export in its file."""
    return {"game": chosen.name, "rules": chosen.rules}


def value_columns(scores: Array, run: Run) -> dict[str, Any]:
    sizes = np.abs(scores)  # of UNKNOWN, this is negative
    is_timed = sizes > (END - 1 if run.values_only else UNTIMED)
    codes = np.where(scores == UNKNOWN, -1, np.sign(scores) + 1).astype(np.int8)
    return {
        "value": pd.Categorical.from_codes(codes, dtype=VALUE),
        "remoteness": pd.arrays.IntegerArray(END - sizes.astype(np.int64), ~is_timed),
    }


def move_frame(rows: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(list(rows)) if rows else pd.DataFrame(columns=["move", "value", "remoteness"])
    if "proven" in frame:
        frame["proven"] = frame["value"].notna()
    counts = {name: "Int64" for name in ("remoteness", "losing_replies") if name in frame}
    return frame.astype({"move": "str", "value": VALUE, **counts})


class Selection:
    """Some rows of a game's table. Nothing is solved until they are read."""

    def __init__(
        self,
        chosen: Game,
        where: str | None,
        run: Run,
        sample: int | None = None,
        seed: int = 0,
        test: Test | None = None,
    ) -> None:
        self.game, self.run, self._rules, self._where = chosen, run, chosen.definition, where
        self._sample, self._seed, self._test = sample, seed, test
        if (sample is not None and sample < 1) or seed < 0:
            raise InputError("a sample has at least one row, and its seed is not negative")
        columns = [
            "position",
            "value",
            "remoteness",
            "best_move",
            *self._rules.columns(words([self._rules.start])),
        ]
        self._condition = None if where is None or self._rules.has_chance else Condition(where, columns)
        self._filters_rows = bool(self._condition and self._condition.columns - set(self._rules.tier_columns))

    def rows_to_read(self, solve: bool) -> int:
        """The rows of the tiers that can meet the condition. Without solving, 0 where that is not known."""
        if solve:
            return sum(count.win + count.draw + count.loss for count in self.solve())
        tiers = wanted_tiers(self._rules, self._rules.tiers(), self._condition)
        return sum(self._rules.tier_size(tier) or 0 for tier in tiers)

    def size(self, solve: bool) -> int | None:
        """The number of rows, where it is known without reading them."""
        if self._filters_rows or self._test or self._rules.has_chance:
            return None
        return min(total := self.rows_to_read(solve), self._sample or total)

    def refuse_above(self, most: int, why: str) -> Iterator[pd.DataFrame]:
        """The batches, unless they hold more than `most` rows: as early as that can be known."""
        for solve in (False, True):
            if (size := self.size(solve)) and size > most:
                raise LimitError(f"the table has {size:,} rows, and {why}")
            if size:
                break
        rows = 0
        for batch in self.batches():
            if (rows := rows + len(batch)) > most:
                raise LimitError(f"the table has more than {most:,} rows, and {why}")
            yield batch

    def frame(self) -> pd.DataFrame:
        most = min(MOST_ROWS_IN_MEMORY, self.run.memory // _BYTES_A_ROW)
        batches = self.refuse_above(most, f"one DataFrame takes at most {most:,}. {_ALTERNATIVES}")
        frame = pd.concat(batches, ignore_index=True)
        frame.attrs = about(self.game)
        return frame

    def solve(self) -> list[Count]:
        """Solve the tiers that hold the rows."""
        self._table, counts = solved_tiers(self._rules, self._condition, self.run)
        self._tiers = [count.tier for count in counts]
        self._ends = np.cumsum([0, *(count.win + count.draw + count.loss for count in counts)])
        return counts

    def batches(self) -> Iterator[pd.DataFrame]:
        """At least one DataFrame, perhaps empty."""
        if self._rules.has_chance:
            from coupsur.frames import odds_tables as chance

            yield from chance.table_batches(self.game, self._where, self.run, self._sample, self._seed)
            return
        self.solve()
        total = int(self._ends[-1])
        yield self.rows_of(words([self._rules.start])[:0], np.zeros(0, np.int32))
        if self._sample is not None and (self._sample < total or self._test):
            yield from self._sampled(total, self._sample)
        else:
            yield from self._scan(self._rows, 0, total)

    def scores(self, tier: Tier) -> Iterator[tuple[Array, Array]]:
        """The positions of a solved tier and their scores, in batches, with no text made."""
        if self._condition and self._condition.columns & {"position", "best_move"}:
            raise InputError("here the condition cannot name `position` or `best_move`")
        number = self._tiers.index(tier)
        return self._scan(self._kept, int(self._ends[number]), int(self._ends[number + 1]))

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

    def _kept(self, numbers: Array) -> tuple[Array, Array]:
        """The positions with these ascending numbers that may meet the condition, and their scores."""
        cuts = np.searchsorted(numbers, self._ends)
        held = [(n, numbers[cuts[n] : cuts[n + 1]]) for n in np.flatnonzero(np.diff(cuts))]
        positions = np.concatenate([self._table.rows(self._tiers[n], its - self._ends[n]) for n, its in held])
        return self.passing(positions)

    def passing(self, positions: Array) -> tuple[Array, Array]:
        scores = all_under_rules(self._rules, positions, self._table.probe(positions))
        if self._condition and self._filters_rows:  # before the costly columns are made
            passes = self._condition.may_hold(self._comparable(positions, scores), len(scores))
            positions, scores = positions[passes], scores[passes]
        if self._test:
            passes = self._test(self._table, positions, scores)
            positions, scores = positions[passes], scores[passes]
        return positions, scores

    def _rows(self, numbers: Array) -> pd.DataFrame:
        positions, scores = self._kept(numbers)
        frame = self.rows_of(positions, scores)
        if self._condition and self._condition.columns & {"position", "best_move"}:
            texts = {name: frame[name].fillna("").to_numpy(str) for name in ("position", "best_move")}
            frame = frame[self._condition.may_hold(self._comparable(positions, scores) | texts, len(frame))]
        return frame

    def _comparable(self, positions: Array, scores: Array) -> dict[str, Array]:
        remoteness = value_columns(scores, self.run)["remoteness"].to_numpy(float, na_value=np.nan)
        values = np.array(VALUES)[np.sign(scores) + 1]
        return {"value": values, "remoteness": remoteness, **self._rules.columns(positions)}

    def rows_of(self, positions: Array, scores: Array) -> pd.DataFrame:
        """The table's rows for positions of the tiers that are solved."""
        children, counts, _ = best_children(self._table, positions)
        moves, has_move = np.full(len(positions), None, object), counts > 0
        moves[has_move] = self._rules.name_moves(positions[has_move], children[has_move])
        return pd.DataFrame(
            {
                "position": pd.array(self._rules.write_many(positions), "string"),
                **value_columns(scores, self.run),
                "best_move": pd.array(moves, "string"),
                **self._rules.columns(positions),
            }
        )
