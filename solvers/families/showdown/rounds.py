"""Every position between two rounds that can follow the given ones, and where each pair of cards leads."""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import ONGOING
from coupsur.games.families.cards.showdown import KINDS, after_round, holds, result_of
from coupsur.solvers.runtime.run import Run

NO_CHILD = -1


class Rounds(NamedTuple):
    """A position is known by its number. A seat's choices are the figures in its hand, numbered in their order."""

    piles: Array  # ascending
    results: Array  # for the first seat, or ONGOING
    choices: Array  # [position, seat]: the number of choices, which is 0 at the end
    children: Array  # [position, the first seat's choice, the second's], or NO_CHILD

    def number(self, piles: int) -> int:
        return int(np.searchsorted(self.piles, piles))

    def has(self, piles: int) -> bool:
        return piles in self.piles[self.number(piles) :][:1]

    def facing(self, seat: int) -> "Rounds":
        """The same rounds, with this seat as the first."""
        if seat == 0:
            return self
        results = np.where(self.results == ONGOING, ONGOING, -self.results)
        return Rounds(self.piles, results, self.choices[:, ::-1].copy(), self.children.swapaxes(1, 2).copy())


def rounds_from(roots: list[int], run: Run) -> Rounds:
    known = fresh = np.unique(np.array(roots, np.int64))
    while len(fresh):
        run.check_time()
        children = _expanded(fresh).children
        fresh = np.setdiff1d(children[children != NO_CHILD], known)
        known = np.sort(np.concatenate([known, fresh]))
    rounds = _expanded(known)
    numbers = np.where(rounds.children == NO_CHILD, NO_CHILD, np.searchsorted(known, rounds.children))
    return rounds._replace(children=numbers)


def _expanded(piles: Array) -> Rounds:
    """The children are given by their piles, and not yet by their numbers."""
    size = len(piles)
    children = np.full((size, KINDS, KINDS), NO_CHILD, np.int64)
    rounds = Rounds(piles, np.empty(size, np.int64), np.zeros((size, 2), np.int64), children)
    _expand(rounds)
    return rounds


@kernel
def _expand(rounds: Rounds) -> None:
    for at, piles in enumerate(rounds.piles):
        rounds.results[at] = result_of(piles)
        if rounds.results[at] != ONGOING:
            continue
        row = column = 0
        for first in range(KINDS):
            if holds(piles, 0, first):
                column = 0
                for second in range(KINDS):
                    if holds(piles, 1, second):
                        rounds.children[at, row, column] = after_round(piles, first, second)
                        column += 1
                row += 1
        rounds.choices[at, 0], rounds.choices[at, 1] = row, column
