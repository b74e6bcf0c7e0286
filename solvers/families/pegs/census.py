"""The stored table of every position that a peg game's start can reach, with all the levels in one part."""

from collections.abc import Sequence
from math import comb
from typing import Self

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Tier, words
from coupsur.games.families.pegs import Pegs, keeping
from coupsur.games.grouping import groups
from coupsur.solvers.contract import Count, Table
from coupsur.solvers.families.pegs.sweep import Sweep
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED
from coupsur.solvers.storage.sorted_rows import SortedRows
from coupsur.solvers.storage.store import Part

_REACHED_SHARE = 1 / 45  # the share of all arrangements that is reached, as on the cross
BYTES_A_POSITION = 16


class Census(Table):
    counting = "every position that the start can reach, up to symmetry"

    def __init__(self, rules: Pegs, part: Part, run: Run) -> None:
        super().__init__(rules)
        self.sweep, self._part = _sweep(rules, run), part
        self._levels: dict[int, SortedRows] = {}
        self._counts = {pegs: (won, reached) for pegs, won, reached in part.facts["levels"]}

    @classmethod
    def stored(cls, rules: Pegs, run: Run) -> Self | None:
        part = run.store.shelf(rules).open("census")
        return cls(rules, part, run) if part else None

    @classmethod
    def solve(cls, rules: Pegs, run: Run) -> Self:
        sweep, (start,) = _sweep(rules, run), rules.start
        expected = expected_positions(rules, start)
        size = expected * BYTES_A_POSITION
        run.require(f"the census, of roughly {expected:,} positions,", memory=size, disk=size // 4)
        with run.progress.task("Sweeping levels", expected) as task:
            levels = list(task.tallying(sweep.descend(words([start]))))
            winners = sweep.winners(levels)
            with run.store.shelf(rules).write("census") as part:
                part.facts["levels"] = []
                for depth, (level, won) in enumerate(zip(levels, winners, strict=True)):
                    pegs, wins = start.bit_count() - depth, np.zeros(len(level), np.uint8)
                    wins[np.searchsorted(level, won)] = 1
                    SortedRows.hold(level[:, None], wins).save(part, run, f"pegs-{pegs}-")
                    part.facts["levels"].append([pegs, len(won), len(level)])
        table = cls.stored(rules, run)
        assert table is not None
        return table

    def _level(self, pegs: int) -> SortedRows:
        if pegs not in self._levels:
            self._levels[pegs] = SortedRows.open(self._part, f"pegs-{pegs}-")
        return self._levels[pegs]

    def probe(self, positions: Array) -> Array:
        masks, scores = self.sweep.least(positions[:, 0]), np.full(len(positions), UNKNOWN, np.int32)
        for pegs, held in groups(np.bitwise_count(masks)):
            if pegs in self._counts:
                wins = self._level(pegs).look_up(masks[held, None], -1)
                lost = np.where(is_stuck(self.sweep, masks[held]), -END, -UNTIMED)
                scores[held] = np.select([wins == 1, wins == 0], [END - (pegs - 1), lost], UNKNOWN)
        return scores

    def census(self) -> list[Count]:
        return [
            Count((pegs,), won, 0, reached - won, pegs - 1 if won else None)
            for pegs, (won, reached) in self._counts.items()
        ]

    def rows(self, tier: Tier, indexes: Array) -> Array:
        return self._level(int(tier[0])).keys.take(indexes)

    def winners(self, most_pegs: int) -> Sequence[Array]:
        """The winning positions of each level, from this many pegs down."""
        levels = [self._level(pegs) for pegs in self._counts if pegs <= most_pegs]
        return [x.keys.read_all()[x.values.read_all() == 1, 0] for x in levels]


def _sweep(rules: Pegs, run: Run) -> Sweep:
    """A sweep that reduces by the symmetries which leave both the start and the finish unchanged."""
    return Sweep(rules, keeping(rules.symmetries, rules.start[0]), run)


def expected_positions(rules: Pegs, pegs: int) -> int:
    """Estimate the symmetry classes that a position reaches, as a share of the smaller arrangements."""
    arrangements = sum(comb(rules.board.size, fewer) for fewer in range(pegs.bit_count() + 1))
    return int(min(arrangements * _REACHED_SHARE, 2 ** (pegs.bit_count() + 1))) // len(
        keeping(rules.symmetries, pegs)
    )


def is_stuck(sweep: Sweep, masks: Array) -> Array:
    stuck = np.ones(len(masks), bool)
    for cells, before in zip(sweep.shape.cells, sweep.shape.before, strict=True):
        stuck &= masks & cells != before
    return stuck
