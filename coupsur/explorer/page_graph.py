"""The graph that a page holds: every position that can follow the root, or only the first few plies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State, words
from coupsur.games.families.grid.plainness import is_plain
from coupsur.games.families.grid.rules import grid_images
from coupsur.games.grouping import distinct_rows
from coupsur.solvers.general.best_moves import moves_of
from coupsur.solvers.general.exhaustive.retrograde import EVERY_SYMMETRY, least_images
from coupsur.solvers.runtime.run import Run

_SHARE_WALKED = 0.4  # the share of the remaining time to spend on the walk, unless a depth is given


class GraphSize(NamedTuple):
    positions: int
    moves: int


def is_plain_board(rules: Rules) -> bool:
    """Whether a position is written cell by cell from its masks, as `GridRules` does it."""
    return is_plain(rules, "write") and is_plain(rules, "marks")


def merges_images(rules: Rules) -> bool:
    """Whether the page can store one position for all its symmetric images.

    It must be able to map moves too.
    """
    return is_plain_board(rules) and rules.images is grid_images and not names_by_order(rules)


def names_by_order(rules: Rules) -> bool:
    """Whether the name of a move may depend on the others that are listed with it."""
    return type(rules).name_children is not Rules.name_children


@dataclass(frozen=True)
class PageGraph:
    """The positions and moves of a page. Positions are numbered ply by ply, so the root is 0."""

    positions: Array
    plies: Array  # the ply of each position
    parents: Array  # each move's parent, ascending; one position's moves keep the order of the rules
    children: Array  # each move's child
    changes: Array  # the bits that each move flips in its parent, giving the child or an image of it
    is_over: Array  # for each position

    @property
    def is_edge(self) -> Array:
        """For each position, whether it is unfinished but has no moves in the graph: the edge of a book."""
        return ~self.is_over & (np.bincount(self.parents, minlength=len(self.positions)) == 0)

    @property
    def depth(self) -> int | None:
        """The plies that an opening book covers. None for a whole game."""
        return int(self.plies[-1]) if self.is_edge.any() else None

    def plies_within(self, most: GraphSize) -> int:
        """The most plies that fit within this size, and at least one."""
        too_deep = [*self.plies[most.positions :][:1], *self.plies[self.parents[most.moves :][:1]] + 1]
        return max(int(min(too_deep, default=self.plies[-1] + 1)) - 1, 1)

    def cut(self, depth: int) -> Self:
        """The opening book of the first `depth` plies."""
        plies = self.plies[self.parents]
        nodes, moves = self.plies <= depth, plies < depth
        return type(self)(
            self.positions[nodes],
            self.plies[nodes],
            self.parents[moves],
            self.children[moves],
            self.changes[moves],
            self.is_over[nodes],
        )


def page_graph(rules: Rules, root: State, depth: int | None, most: GraphSize, run: Run) -> PageGraph:
    """Build as many whole plies as fit in `most`, up to `depth`.

    With no depth, the time limit also applies.
    """
    layers = [_standing_for(rules, words([root]))]
    numbers = {layers[0].tobytes(): 0}
    parents, children, changes = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)], [layers[0][:0]]
    first = 0  # the number of the last layer's first position
    reserve = run.time_left() * (1 - _SHARE_WALKED)

    def is_late() -> bool:
        return depth is None and len(layers) > 1 and run.time_left() < max(reserve, 0)

    with run.progress.task("Following moves, positions") as task:
        while len(layers[-1]) and len(layers) - 1 != depth:
            run.progress.refresh()
            room = most._replace(moves=most.moves - sum(map(len, parents)))
            if (found := _next_ply(rules, layers[-1], numbers, room, is_late)) is None:
                break
            rows, reached, flipped, fresh = found
            parents.append(first + rows)
            children.append(reached)
            changes.append(flipped)
            first += len(layers[-1])
            layers.append(fresh)
            task.advance(len(fresh))
    positions, sources = np.concatenate(layers), np.concatenate(parents)
    is_over = np.bincount(sources, minlength=len(positions)) == 0
    for rows, _ in moves_of(rules, layers[-1]):
        is_over[first + rows] = False
    plies = np.repeat(np.arange(len(layers)), list(map(len, layers)))
    return PageGraph(positions, plies, sources, np.concatenate(children), np.concatenate(changes), is_over)


def _standing_for(rules: Rules, positions: Array) -> Array:
    return least_images(rules, EVERY_SYMMETRY, positions) if merges_images(rules) else positions


def _next_ply(
    rules: Rules, layer: Array, numbers: dict[bytes, int], room: GraphSize, is_late: Callable[[], bool]
) -> list[Array] | None:
    """Expand one ply, or return None if it does not fit.

    Return four arrays: each move's row in `layer`, its child's number and its flipped bits; then the new
    positions.
    """
    batches, moves = [], 0
    for rows, after in moves_of(rules, layer):
        if (moves := moves + len(rows)) > room.moves or is_late():
            return None
        known, children = len(numbers), _standing_for(rules, after)
        examples, groups = distinct_rows(children)
        keys = children[examples].view(f"V{8 * rules.width}").ravel().tolist()
        found = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
        if len(numbers) > room.positions:
            return None
        batches.append((rows, found[groups], after ^ layer[rows], children[examples[found >= known]]))
    return list(map(np.concatenate, zip(*batches, strict=True)))
