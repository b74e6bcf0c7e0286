"""Drive the retrograde kernels: grow the set of positions within the memory limit, and use every thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules
from coupsur.solvers.general.calls import bind
from coupsur.solvers.general.exhaustive import kernels
from coupsur.solvers.general.position_set import MOST_POSITIONS, index_keys, position_set
from coupsur.solvers.general.sizes import ADVICE
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNTIMED
from coupsur.solvers.storage.sorted_rows import distinct, sort_key

EVERY_SYMMETRY = -1
_FIRST_CAPACITY = 1 << 12
_MOVES_A_SLICE = 1 << 19


def bytes_needed(rules: Rules, positions: int) -> int:
    """The set and the nodes, and the copies made to grow and to sort them."""
    return positions * (20 * rules.width + 44)


def least_images(rules: Rules, group: int, positions: Array) -> Array:
    if rules.max_images == 1:
        return positions
    out, images = np.empty_like(positions), np.empty((rules.max_images, rules.width), np.int64)
    kernels.least_images(bind(rules, "images"), group, np.ascontiguousarray(positions), images, out)
    return out


def all_images(rules: Rules, positions: Array) -> Array:
    """Indexed by position, symmetry and word."""
    if rules.max_images == 1:
        return positions[:, None]
    out = np.repeat(positions[:, None], rules.max_images, axis=1)
    kernels.all_images(bind(rules, "images"), np.ascontiguousarray(positions), out)
    return out


class Retrograde:
    def __init__(self, rules: Rules, group: int, run: Run, expected: int | None = None) -> None:
        """`group` has a bit for each symmetry by which to reduce. `expected` guesses the number of classes."""
        self._rules, self._group, self._run, self._expected = rules, group, run, expected
        if expected:
            run.require("the exhaustive solver", memory=bytes_needed(rules, expected), advice=ADVICE)
        self._game = bind(rules, "moves", "outcome", "images", "unmoves")
        self._slice = int(np.clip(_MOVES_A_SLICE // max(len(rules.move_buffer()), 1), 16, 4096))

    def solve(self, roots: Array) -> tuple[Array, Array, Array]:
        """Return the least member of each class in sorted order, the scores, and the sizes of the classes."""
        self._explore(distinct(least_images(self._rules, self._group, roots)))
        scores = self._back_up(self._link())
        keys = self._known.keys[: self._size]
        order = np.argsort(sort_key(keys))
        return keys[order], scores[order], self._nodes.members[order]

    @property
    def _size(self) -> int:
        return int(self._known.size[0])

    def _call(self, kernel: Callable[..., Any], *arguments: Any) -> Any:
        rules = self._rules
        scratch = kernels.Scratch(rules.move_buffer(), np.empty((rules.max_images, rules.width), np.int64))
        return kernel(self._game, self._group, self._known, self._nodes, scratch, *arguments)

    def _grow(self, keys: Array, old: kernels.Nodes | None, headroom: int) -> int:
        """Make room for as many keys again. Return how many may be held before the next growth."""
        capacity = max(_FIRST_CAPACITY, 1 << (len(keys) + headroom).bit_length())
        what = f"the exhaustive solver has met {len(keys):,} positions, and going on"
        if capacity > MOST_POSITIONS:
            raise LimitError(f"{what} would pass its limit of {MOST_POSITIONS:,}. {ADVICE}")
        self._run.require(what, memory=bytes_needed(self._rules, capacity), advice=ADVICE)
        self._known = position_set(capacity, self._rules.width)
        self._known.keys[: len(keys)], self._known.size[0] = keys, len(keys)
        self._run.map_ranges(partial(index_keys, self._known), len(keys), 1 << 20)
        self._nodes = kernels.Nodes(
            *(np.zeros(capacity + 1, t) for t in (np.int32, np.int32, np.int8, np.int64))
        )
        for new, held in zip(self._nodes, old or (), strict=False):
            new[: len(held)] = held
        return capacity - headroom

    def _explore(self, roots: Array) -> None:
        headroom = self._rules.max_moves * self._run.threads
        room, handed_out = self._grow(roots, None, headroom), 0
        unfinished: list[tuple[int, int]] = []

        def expand(span: tuple[int, int]) -> tuple[int, int]:
            reached = self._call(kernels.explore, room, *span)
            task.advance(reached - span[0])
            return reached, span[1]

        with self._run.progress.task("Exploring positions", self._expected) as task:
            while unfinished or handed_out < self._size:
                if self._size > room:
                    room = self._grow(self._known.keys[: self._size], self._nodes, headroom)
                starts, handed_out = range(handed_out, self._size, self._slice), self._size
                spans = unfinished + [(start, min(start + self._slice, handed_out)) for start in starts]
                self._run.check_time()
                left = [expand(spans[0])] if len(spans) == 1 else self._run.map(expand, spans)
                unfinished = [(start, stop) for start, stop in left if start < stop]

    def _link(self) -> Array:
        if self._game.unmoves:
            return np.zeros(0, np.int32)
        np.cumsum(self._nodes.links, out=self._nodes.links)
        moves = int(self._nodes.links[-1])
        memory = bytes_needed(self._rules, self._size) + 4 * moves
        self._run.require(f"keeping {moves:,} moves", memory=memory, advice=ADVICE)
        parents = np.empty(moves, np.int32)
        with self._run.progress.task("Linking moves", self._size) as task:
            self._run.map_ranges(
                task.counting(partial(self._call, kernels.link, parents)), self._size, self._slice
            )
        return parents

    def _back_up(self, parents: Array) -> Array:
        scores, alternating = self._nodes.scores[: self._size], len(self._rules.sides) > 1
        ends = np.flatnonzero(scores)
        decided, tail, head = np.empty(self._size, np.int32), np.array([len(ends)]), 0
        decided[: len(ends)] = ends
        with self._run.progress.task("Backing up values", self._size) as task:
            while head < tail[0]:
                level, head = head, int(tail[0])

                def tell(start: int, stop: int, level: int = level) -> None:
                    self._call(
                        kernels.back_up, parents, alternating, decided, tail, level + start, level + stop
                    )

                self._run.map_ranges(task.counting(tell), head - level, self._slice)
        if not alternating:
            scores[(scores == 0) & (self._nodes.open_moves[: self._size] > 0)] = -UNTIMED
        return scores
