"""A set of the positions of any game, in a hash table."""

import threading
from collections import deque
from collections.abc import Callable

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules
from coupsur.solvers.general.position_set import MOST_POSITIONS, PositionSet, index_keys, locate, position_set
from coupsur.solvers.general.walk import canonical_forms
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.strategies.contract import Marks

_BATCH = 1 << 14  # positions
_COPIES = 6  # copies held of a position: in both sides' sets, while they grow, and in a row with its child


@kernel
def _locate_all(known: PositionSet, positions: Array, add: bool, out: Array) -> None:
    for row in range(len(positions)):
        out[row] = locate(known, positions[row], add)


class HashedMarks(Marks):
    """`drain` yields the positions in the order and the orientation in which they were first added."""

    def __init__(self, rules: Rules, run: Run, is_drained: bool) -> None:
        self._rules, self._run, self._is_drained = rules, run, is_drained
        self._known = position_set(1, rules.width)
        self._waiting: deque[Array] = deque()
        self._adding = threading.Lock()

    def __len__(self) -> int:
        return int(self._known.size[0])

    def add(self, positions: Array) -> Array:
        forms = canonical_forms(self._rules, positions)
        with self._adding:
            self._make_room((before := len(self)) + len(positions))
            numbers = self._locate(forms, True)
            is_new = numbers > np.maximum.accumulate(np.append(before - 1, numbers))[:-1]
            if self._is_drained and is_new.any():
                self._waiting.append(positions[is_new])
        return is_new

    def drain(self, work: Callable[[Array], None]) -> None:
        while self._waiting:
            waiting = np.concatenate(self._waiting)
            self._waiting.clear()
            for start in range(0, len(waiting), _BATCH):
                self._run.check_time()
                work(waiting[start : start + _BATCH])

    def holds(self, positions: Array) -> Array:
        return self.numbers(positions) >= 0

    def numbers(self, positions: Array) -> Array:
        return self._locate(canonical_forms(self._rules, positions), False)

    def _locate(self, forms: Array, add: bool) -> Array:
        numbers = np.empty(len(forms), np.int64)
        _locate_all(self._known, np.ascontiguousarray(forms), add, numbers)
        return numbers

    def _make_room(self, wanted: int) -> None:
        if wanted <= len(self._known.keys):
            return
        capacity, size, width = 1 << wanted.bit_length(), len(self), self._rules.width
        what = f"the strategy has met {size:,} positions, and going on"
        if capacity > MOST_POSITIONS:
            raise LimitError(f"{what} would pass its limit of {MOST_POSITIONS:,}.")
        self._run.require(what, memory=wanted * (_COPIES * 8 * width + 32))
        keys, self._known = self._known.keys[:size], position_set(capacity, width)
        self._known.keys[:size], self._known.size[0] = keys, size
        index_keys(self._known, 0, size)
