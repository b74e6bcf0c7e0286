"""Grundy values, for games where the last taker wins. A position's value is the XOR of its islands' values.

A straight island's value follows from a recurrence on its length. Any other island gets a table, with a byte
for each subset of its cells.
"""

import threading
from functools import cached_property, reduce
from operator import xor
from weakref import WeakValueDictionary

import numpy as np

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import State, as_states
from coupsur.games.equipment.board import Board
from coupsur.games.equipment.islands import board_of, is_straight
from coupsur.games.equipment.polyominoes import Shape
from coupsur.games.families.takeaway import TakeAway, mask_in, runs
from coupsur.solvers.grundy_contract import Grundy
from coupsur.solvers.runtime.run import Run

MOST_ISLAND = 30  # counters, in an island that is not straight
_CHEAP = 25  # up to this many counters in an island, or cells in a board, values are given unasked
_SMALL = 16  # counters of an island whose table costs nothing
_SLICE = 1 << 20


@kernel
def _fill(values: Array, takes: Array, beside: Array, half: int, start: int, stop: int) -> None:
    """Compute the Grundy values of a range of masks.

    `beside[0]` maps a mask's `half` low bits to the cells that touch them, and `beside[1]` does so for the
    rest.
    """
    for mask in range(max(start, 1), stop):
        island, before = mask & -mask, 0
        while island != before:
            before = island
            island |= (beside[0, island & (1 << half) - 1] | beside[1, island >> half]) & mask
        if island != mask:
            values[mask] = values[island] ^ values[mask ^ island]
            continue
        seen = 0
        for take in takes:
            seen |= np.int64(mask & take == take) << values[mask & ~take]
        values[mask] = lowest(~seen)


def _table(board: Board, most: int, run: Run) -> Array:
    """The value of every mask of a small board."""
    run.require(f"a table of 2^{board.size} Grundy values", memory=1 << board.size)
    takes, half = np.array(list(runs(board, most, board.full))), (board.size + 1) // 2
    halves, beside = np.arange(1 << half), np.zeros((2, 1 << half), np.int64)
    for pair in takes[np.bitwise_count(takes) == 2]:
        beside[0, halves & pair != 0] |= pair
        beside[1, halves << half & pair != 0] |= pair
    values = np.zeros(1 << board.size, np.uint8)
    with run.progress.task("Grundy values, positions", len(values)) as task:
        for start in range(0, len(values), _SLICE):
            run.check_time()
            _fill(values, takes, beside, half, start, stop := min(start + _SLICE, len(values)))
            task.advance(stop - start)
    return values


def _straight_values(longest: int, most: int) -> list[int]:
    """The Grundy values of straight islands, by length.

    A move leaves two straight pieces, whose total length is less by 1 to `most`.
    """
    values = np.zeros(longest + 1, np.int64)
    # For each value, the greatest total length so far of two pieces that have that value.
    last_left = np.full(2 * longest + 2, -most - 1)
    for length in range(1, longest + 1):
        last_left[values[:length] ^ values[:length][::-1]] = length - 1
        values[length] = np.argmax(last_left < length - most)
    return values.tolist()


class IslandGrundy(Grundy):
    rules: TakeAway

    def __init__(self, rules: TakeAway, run: Run) -> None:
        super().__init__(rules, run)
        self._straight: list[int] = []
        self._tables: WeakValueDictionary[Shape, Array] = WeakValueDictionary()  # `_holders` keeps them alive
        # For each cell: an island that held it, that island's table, and the cell of each bit of the table's
        # index.
        self._holders: dict[int, tuple[int, Array, list[int]]] = {}
        self._values: dict[int, int] = {}  # by the island's mask
        self._lock = threading.Lock()

    def of(self, state: State, is_asked: bool) -> int | None:
        mask = mask_in(state)
        if (largest := self.largest(mask)) <= (MOST_ISLAND if is_asked else _CHEAP):
            return self.of_mask(mask)
        if is_asked:
            raise LimitError(
                f"this position has an island of {largest:,} counters. "
                f"A Grundy value takes islands of at most {MOST_ISLAND}, or straight ones."
            )
        return None

    def largest(self, mask: int) -> int:
        """The counters of the largest island that is not straight."""
        islands = self.rules.islands
        return max(
            (its.bit_count() for its in islands.split(mask) if not is_straight(islands.shape(its))), default=0
        )

    def of_mask(self, mask: int) -> int:
        return reduce(xor, map(self.of_island, self.rules.islands.split(mask)), 0)

    def of_island(self, island: int) -> int:
        if island not in self._values:
            self._values[island] = self._worked_out(island)
        return self._values[island]

    def _worked_out(self, island: int) -> int:
        if self.rules.board.size <= _CHEAP and island.bit_count() > _SMALL:
            return int(self._whole[island])
        holder, table, cells = self._holders.get(island.bit_length() - 1, (0, np.zeros(0), []))
        if island & ~holder:
            shape, cells = self.rules.islands.laid_out(island)
            if is_straight(shape):
                return self.of_shape(shape)
            table = self._table_of(shape)
            self._holders |= dict.fromkeys(cells, (island, table, cells))
        return int(table[sum((island >> cell & 1) << bit for bit, cell in enumerate(cells))])

    def of_shape(self, shape: Shape) -> int:
        """The Grundy value of a shape, which need not fit on the board."""
        if not is_straight(shape):
            return int(_table(board_of(shape), self.rules.most, self.run)[-1])
        if len(shape) >= len(self._straight):
            self._straight = _straight_values(2 * len(shape), self.rules.most)
        return self._straight[len(shape)]

    def _table_of(self, shape: Shape) -> Array:
        if (table := self._tables.get(shape)) is None:
            held = sum(map(len, self._tables.values())) + (1 << len(shape))
            self.run.require("the tables of these islands", memory=held)
            table = self._tables[shape] = _table(board_of(shape), self.rules.most, self.run)
        return table

    @cached_property
    def _whole(self) -> Array:
        return _table(self.rules.board, self.rules.most, self.run)

    def has_column(self, is_asked: bool) -> bool:
        return is_asked or self.rules.board.size <= _CHEAP

    def column(self, positions: Array) -> Array:
        with self._lock:
            if self.rules.board.size > MOST_ISLAND or not len(positions):
                return np.array([self.of(state, True) for state in as_states(positions)], np.int64)
            whole = self._whole
        return whole[positions[:, 0]].astype(np.int64)
