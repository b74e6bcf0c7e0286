"""The stored table of every position between two tricks."""

from functools import cached_property
from typing import Self

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import ONGOING, Rules, Tier
from coupsur.games.families.cards.two_rows import GOAL, LED, NOT_LED, RANK_COUNT, WIDTH, outcomes
from coupsur.solvers.contract import Count, Table
from coupsur.solvers.families.two_rows.index import (
    SHARES,
    Layout,
    block_count,
    count_open,
    layout_of,
    number_positions,
    select_open,
    turnings,
)
from coupsur.solvers.families.two_rows.sweeps import WORK_ROWS, Sweep, mark_finished, sweep_blocks, turn_rows
from coupsur.solvers.general.best_moves import moves_of
from coupsur.solvers.general.duels import duel
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNTIMED, backed_up
from coupsur.solvers.storage.store import Part

SCORES, VALUES = "scores", "values"  # the names of a part with remoteness, and of one without
PLIES_A_TRICK = 2

_BLOCKS_A_SLICE = 1 << 12
_CHUNK_BYTES = 1 << 18
_WORDS_A_BLOCK = 2 * SHARES
_STORED_SHARE = 0.5  # the most disk space needed, as a share of the memory that solving takes
_ADVICE = "Try fewer ranks. `solve` and `analyse` can also search, with --method alpha-beta."


def bytes_needed(ranks: int, values_only: bool) -> int:
    bits = 8 * _WORDS_A_BLOCK
    return block_count(ranks) * (bits if values_only else 2 * (bits + SHARES**2))


class RowsTable(Table):
    """Stores one leader's positions between tricks, and derives the other's and those within a trick."""

    counting = "every unfinished position between two tricks, reachable or not, with the first side to lead"

    def __init__(self, rules: Rules, part: Part, run: Run) -> None:
        super().__init__(duel(rules))
        self.layout, self.entries = _layout(rules), part.array("entries")
        self._facts, self._run = part.facts, run
        self.is_timed = part.facts["longest"] is not None

    @classmethod
    def stored(cls, rules: Rules, run: Run) -> Self | None:
        """A table with remoteness also answers for values only."""
        for name in (SCORES, VALUES)[: 1 + run.values_only]:
            if part := run.store.shelf(rules).open(name):
                return cls(rules, part, run)
        return None

    @classmethod
    def solve(cls, rules: Rules, run: Run) -> Self:
        ranks = int(rules.data[RANK_COUNT])
        size, could_fit = bytes_needed(ranks, run.values_only), bytes_needed(ranks, True) <= run.memory
        run.require(
            f"a table of {block_count(ranks) * SHARES**2:,} positions",
            memory=size,
            disk=int(size * _STORED_SHARE),
            advice="With --values-only it would fit." if could_fit and size > run.memory else _ADVICE,
        )
        with run.store.shelf(rules).write(VALUES if run.values_only else SCORES) as part:
            _fill(_layout(rules), part, run)
        table = cls.stored(rules, run)
        assert table is not None
        return table

    def probe(self, positions: Array) -> Array:
        scores, is_led = np.empty(len(positions), np.int32), positions[:, LED] != NOT_LED
        scores[~is_led] = self._between_tricks(positions[~is_led])
        rows = np.flatnonzero(is_led)
        for parents, children in moves_of(self.rules, positions[rows]):
            starts = np.flatnonzero(np.diff(parents, prepend=-1))
            answers = backed_up(-self._between_tricks(children), True)  # the seat that answers leads next
            scores[rows[parents[starts]]] = np.maximum.reduceat(answers, starts)
        return scores

    def _between_tricks(self, positions: Array) -> Array:
        positions, results = np.ascontiguousarray(positions), np.empty(len(positions), np.int64)
        outcomes(self.rules.data, positions, results)
        numbers = np.empty((len(positions), 2), np.int64)
        number_positions(self.layout, positions, numbers)
        if self.is_timed:
            tricks = self.entries.take(numbers[:, 0]).astype(np.int64)
            scores = np.sign(tricks) * END - PLIES_A_TRICK * tricks
        else:
            blocks, words, aces = numbers // SHARES**2, numbers // SHARES % SHARES, numbers % SHARES
            places = blocks * _WORDS_A_BLOCK + np.array([0, SHARES]) + words
            bits = self.entries.take(places.ravel()).reshape(-1, 2) >> aces & 1
            scores = (bits[:, 0] - bits[:, 1]) * UNTIMED
        return np.where(results == ONGOING, scores, results * END)

    def census(self) -> list[Count]:
        return [Count((), *(self._facts[name] for name in ("wins", "draws", "losses", "longest")))]

    @cached_property
    def _starts(self) -> Array:
        """The number of each block's first row."""
        counts = _open_counts(self.layout, self._run)
        return np.cumsum(counts, dtype=np.int64) - counts

    def rows(self, tier: Tier, indexes: Array) -> Array:
        blocks = np.searchsorted(self._starts, indexes, side="right") - 1
        positions = np.empty((len(indexes), WIDTH), np.int64)
        select_open(
            self.layout, blocks, indexes - self._starts[blocks], np.empty(SHARES, np.int64), positions
        )
        return positions


def _layout(rules: Rules) -> Layout:
    return layout_of(int(rules.data[RANK_COUNT]), int(rules.data[GOAL]))


def _work() -> Array:
    return np.empty((WORK_ROWS, SHARES), np.int64)


def _open_counts(layout: Layout, run: Run) -> Array:
    counts = np.empty(layout.blocks, np.int16)
    run.map_ranges(
        lambda *span: count_open(layout, *span, _work()[0], counts), layout.blocks, 16 * _BLOCKS_A_SLICE
    )
    return counts


def _fill(layout: Layout, part: Part, run: Run) -> None:
    old = np.empty((layout.blocks, 2, SHARES), np.int64)
    run.map_ranges(lambda *span: mark_finished(layout, old, *span, _work()), layout.blocks, _BLOCKS_A_SLICE)
    tricks = np.zeros(0 if run.values_only else layout.blocks * SHARES**2, np.int16)
    sweep = Sweep(
        1, old, old if run.values_only else np.empty_like(old), np.zeros(layout.blocks, np.int16), tricks
    )
    spent, found = [turnings(layout, seat) for seat in range(2)], np.zeros(2, np.int64)
    with run.progress.task("Solving, sweeps") as task:
        while (fresh := _swept(layout, sweep, spent, run)).any():
            if sweep.number == np.iinfo(tricks.dtype).max:
                raise LimitError("a win here takes more tricks than the table can count")
            found += fresh
            sweep = sweep._replace(number=sweep.number + 1, old=sweep.new, new=sweep.old)
            task.advance()
    wins, losses = found.tolist()
    part.facts.update(
        wins=wins,
        draws=int(_open_counts(layout, run).sum(dtype=np.int64)) - wins - losses,
        losses=losses,
        longest=None if run.values_only else PLIES_A_TRICK * (sweep.number - 1),
    )
    entries = old.ravel() if run.values_only else tricks
    part.create("entries", entries.shape, entries.dtype, _CHUNK_BYTES // entries.itemsize).write_all(
        entries, run
    )


def _swept(layout: Layout, sweep: Sweep, spent: list[Array], run: Run) -> Array:
    """Run one sweep, and return the numbers of new wins and losses.

    The second seat's rows are turned first, since if both rows are empty, the first seat's turning leads to
    the second's.
    """

    def work(start: int, stop: int) -> tuple[int, int]:
        return sweep_blocks(layout, sweep, start, stop, _work())

    def turn(seat: int) -> None:
        pairs = spent[seat]
        run.map_ranges(
            lambda start, stop: turn_rows(layout, sweep, seat, pairs[start:stop]), len(pairs), _BLOCKS_A_SLICE
        )

    fresh = np.sum(run.map_ranges(work, layout.blocks, _BLOCKS_A_SLICE), axis=0)
    turn(1)
    turn(0)
    return fresh
