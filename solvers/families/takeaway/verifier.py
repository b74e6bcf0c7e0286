"""The dense tables of a take-away game, for the verifier."""

import re
from collections.abc import Callable
from functools import cache, partial
from math import comb
from typing import Any

import numpy as np

from coupsur.games.compiling.bits import deposit, extract, popcount
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.families.takeaway import TakeAway
from coupsur.solvers.contract import Count
from coupsur.solvers.families.takeaway.kernels import LOST_BELOW
from coupsur.solvers.families.takeaway.table import DenseTable
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.workspace import Workspace
from coupsur.solvers.scores import END, UNTIMED
from coupsur.solvers.storage.store import Part
from coupsur.solvers.verification.parts import Entries, Parts

_NAME = re.compile(r"(scores|values)-([0-9a-f]+)")
_CHOOSE = np.array([[comb(n, k) for k in range(64)] for n in range(63)])
_CHUNKS_A_POSITION = 8  # about how many chunks the moves of one position lead to


@kernel
def _unrank(choose: Array, support: int, counters: int, numbers: Array, out: Array) -> None:
    for row in range(len(numbers)):
        mask, rest, left = 0, numbers[row], counters
        for cell in range(popcount(support) - 1, -1, -1):
            is_held = int(rest >= choose[cell, left])
            mask, rest, left = mask | is_held << cell, rest - is_held * choose[cell, left], left - is_held
        out[row, 0] = deposit(mask, support)


@kernel
def _look_up(entries: Array, support: int, is_timed: bool, positions: Array, out: Array) -> None:
    for row in range(len(positions)):
        index = extract(positions[row, 0], support)
        if is_timed:
            byte = np.int64(entries[index])
            out[row] = byte - END if byte < LOST_BELOW else END - (255 - byte)
        else:
            out[row] = -UNTIMED if entries[index >> 3] >> (index & 7) & 1 else UNTIMED


def _whole(part: Part, run: Run) -> Array:
    array = part.array("entries")
    space = Workspace(None, run.memory)
    whole = space.zeros(array.rows * array.dtype.itemsize).view(array.dtype)

    def read(start: int, stop: int) -> None:
        whole[start:stop] = array.decode(start // array.chunk_rows)
        space.trim()

    run.map_ranges(read, array.rows, array.chunk_rows)
    return whole.view(np.uint8)


class _TakeAwayEntries(Entries):
    table: DenseTable

    def __init__(self, table: DenseTable, count: Count, part: Part, whole: Callable[[], Array]) -> None:
        super().__init__(table, count, is_timed=part.facts["longest"] is not None)
        self._load, self._chunks, self._is_loaded = whole, len(part.checksums), False

    def prepare(self, wanted: int) -> None:
        self._is_loaded = wanted * _CHUNKS_A_POSITION >= self._chunks
        if self._is_loaded:
            self._load()

    def read(self, numbers: Array) -> tuple[Array, Array, Array]:
        positions = np.empty((len(numbers), 1), np.int64)
        _unrank(_CHOOSE, self.table.support, self.count.tier[0], numbers, positions)
        return positions, self.look_up(positions), np.ones(len(numbers), np.int64)

    def look_up(self, children: Array) -> Array:
        if not self._is_loaded:
            return self.table.probe(children)
        scores = np.empty(len(children), np.int32)
        _look_up(self._load(), self.table.support, self.is_timed, children, scores)
        return scores


class TakeAwayParts(Parts):
    rules: TakeAway

    def entries(self, name: str, part: Part) -> list[Entries]:
        if not (named := _NAME.fullmatch(name)):
            return super().entries(name, part)
        table, whole = DenseTable(self.rules, int(named[2], 16), part), cache(partial(_whole, part, self.run))
        return [_TakeAwayEntries(table, count, part, whole) for count in table.census()]

    def solve(self, name: str, facts: dict[str, Any]) -> None:
        if named := _NAME.fullmatch(name):
            DenseTable.solve(self.rules, int(named[2], 16), self.run_for(named[1] == "values"))
        else:
            super().solve(name, facts)
