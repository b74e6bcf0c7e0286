"""Heaps of counters, and moves that take from one heap. A position has one word for each heap."""

from math import prod
from typing import Self

import numpy as np

from coupsur.games.compiling.jit import Array, Sized, kernel, step
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, Lines, Rules, State, Tier

_EMPTY_OUTCOME, _MOST, _START = range(3)  # the words of `data`
_MOST_TIERS = 1_000_000


@step
def _shift(position: Array, heap: int, sign: int, most: int, out: Array, count: int) -> int:
    for amount in range(1, most + 1):
        for word in range(len(position)):
            out[count, word] = position[word]
        out[count, heap] += sign * amount
        count += 1
    return count


@kernel
def _moves(data: Array, position: Array, out: Array) -> Sized:
    count = np.int64(0)
    for heap in range(len(position)):
        count = _shift(position, heap, np.int64(-1), min(position[heap], data[_MOST]), out, count)
    return count


@kernel
def _unmoves(data: Array, position: Array, out: Array) -> Sized:
    count = np.int64(0)
    for heap in range(len(position)):
        taken = data[_START + heap] - position[heap]
        count = _shift(position, heap, np.int64(1), min(taken, data[_MOST]), out, count)
    return count


@kernel
def _outcome(data: Array, position: Array) -> int:
    for heap in range(len(position)):
        if position[heap]:
            return ONGOING
    return data[_EMPTY_OUTCOME]


class Heaps(Rules):
    family = "heaps"
    can_cycle = False
    tier_columns = ("counters",)
    start_reaches_all = True

    moves = staticmethod(_moves)
    unmoves = staticmethod(_unmoves)
    outcome = staticmethod(_outcome)

    def arrange(self, heaps: State, most: int) -> None:
        self.start, self.width, self.most = heaps, len(heaps), most
        self.last_wins = self.settings["last"] == "wins"
        self.max_moves = sum(min(heap, most) for heap in heaps)
        self.data = np.array([LOSS if self.last_wins else WIN, most, *heaps], np.int64)

    def fitted(self, state: State) -> Self:
        """Rules sized for this position, which may have more, larger or far smaller heaps than the start."""
        is_within = len(state) == self.width and all(map(int.__le__, state, self.start))
        if state == self.start or (is_within and self.max_moves <= 1000):
            return self
        return type(self)(self.given | {"rows": ",".join(map(str, state))})

    def class_of(self, state: State) -> State:
        return tuple(sorted(state))

    def read_many(self, lines: Lines) -> tuple[Array, Array]:
        # Importing the vector kernels at the top would slow the start of every command.
        from coupsur.games.families.grid.bulk_reading import read_numbers

        positions, is_read = super().read_many(lines)
        read_numbers(lines, positions, is_read)
        return positions, is_read

    def result(self, state: State) -> int:
        return ONGOING if any(state) else int(self.data[_EMPTY_OUTCOME])

    def columns(self, positions: Array) -> dict[str, Array]:
        return {"counters": positions.sum(axis=1)}

    def tiers(self) -> list[Tier]:
        if sum(self.start) > _MOST_TIERS:
            raise LimitError(
                f"a table takes at most {_MOST_TIERS:,} counters, and these rows hold {sum(self.start):,}"
            )
        return [(counters,) for counters in range(sum(self.start) + 1)]

    def reach(self, state: State) -> int:
        return prod(heap + 1 for heap in state)
