"""The positions and moves that a page holds: all that can follow one, or the first few plies."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State, words
from coupsur.games.grouping import distinct_rows
from coupsur.solvers.general.best_moves import moves_of
from coupsur.solvers.runtime.run import Run

MOST_POSITIONS, MOST_MOVES = 150_000, 1_500_000


@dataclass(frozen=True)
class PageGraph:
    """Positions are numbered by the ply at which they first arise, so the root is 0."""

    positions: Array
    plies: Array  # of each position
    parents: Array  # of each move, ascending; the moves of one position keep the order of the rules
    children: Array  # of each move
    is_over: Array  # for each position

    @property
    def is_edge(self) -> Array:
        """For each position, whether the game goes on from it, but the graph does not."""
        return ~self.is_over & (np.bincount(self.parents, minlength=len(self.positions)) == 0)

    @property
    def depth(self) -> int | None:
        """The plies that an opening book covers. None for a whole game."""
        return int(self.plies[-1]) if self.is_edge.any() else None

    def cut(self, depth: int) -> Self:
        """The book of the first plies."""
        count = int(np.searchsorted(self.plies, depth, "right"))
        kept = self.plies[self.parents] < depth
        return type(self)(
            self.positions[:count],
            self.plies[:count],
            self.parents[kept],
            self.children[kept],
            self.is_over[:count],
        )


def page_graph(rules: Rules, root: State, depth: int | None, run: Run) -> PageGraph:
    """As many whole plies as fit the size of a page, and no more than `depth`."""
    layers = [words([root])]
    numbers = {layers[0].tobytes(): 0}
    parents, children = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    first = 0  # the number of the last layer's first position
    while len(layers[-1]) and len(layers) - 1 != depth:
        run.check_time()
        found = _next_ply(rules, layers[-1], numbers, MOST_MOVES - sum(map(len, parents)))
        if found is None:
            break
        parents.append(first + found[0])
        children.append(found[1])
        first += len(layers[-1])
        layers.append(found[2])
    positions, sources = np.concatenate(layers), np.concatenate(parents)
    is_over = np.bincount(sources, minlength=len(positions)) == 0
    for rows, _ in moves_of(rules, layers[-1]):
        is_over[first + rows] = False
    plies = np.repeat(np.arange(len(layers)), list(map(len, layers)))
    return PageGraph(positions, plies, sources, np.concatenate(children), is_over)


def _next_ply(
    rules: Rules, layer: Array, numbers: dict[bytes, int], room: int
) -> tuple[Array, Array, Array] | None:
    """The row and the child's number for each move, and the positions that are new. None if they do not fit."""
    known, rows, children, fresh = len(numbers), [], [], []
    for parents, after in moves_of(rules, layer):
        if (room := room - len(parents)) < 0:
            return None
        examples, groups = distinct_rows(after)
        keys = after[examples].view(f"V{8 * rules.width}").ravel().tolist()
        found = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
        if len(numbers) > MOST_POSITIONS:
            return None
        rows.append(parents)
        children.append(found[groups])
        fresh.append(after[examples[found >= known]])
        known = len(numbers)
    return np.concatenate(rows), np.concatenate(children), np.concatenate(fresh)
