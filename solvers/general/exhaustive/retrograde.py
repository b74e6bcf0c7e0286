"""Drive the retrograde kernels: grow the set of positions within the memory limit, and use every thread."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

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
from coupsur.solvers.storage.sorted_rows import distinct, sorting_order

EVERY_SYMMETRY = -1
_FIRST_CAPACITY = 1 << 12
_MOVES_A_SLICE = 1 << 19


def bytes_needed(rules: Rules, positions: int) -> int:
    """The peak memory of the set and the nodes, including the copies made to grow and to sort them."""
    return positions * (20 * rules.width + 44)


def least_images(rules: Rules, group: int, positions: Array) -> Array:
    if rules.max_images == 1:
        return positions
    out, images = np.empty_like(positions), np.empty((rules.max_images, rules.width), np.int64)
    kernels.least_images(bind(rules, "images"), group, np.ascontiguousarray(positions), images, out)
    return out


def all_images(rules: Rules, positions: Array) -> Array:
    """Every symmetric image of each position, in an array indexed by position, symmetry and word."""
    if rules.max_images == 1:
        return positions[:, None]
    out = np.repeat(positions[:, None], rules.max_images, axis=1)
    kernels.all_images(bind(rules, "images"), np.ascontiguousarray(positions), out)
    return out


class _Span(NamedTuple):
    """Some nodes of one level, and their children."""

    children: Array
    start: int
    stop: int


class Retrograde:
    def __init__(self, rules: Rules, group: int, run: Run, expected: int | None = None) -> None:
        """`group` has a bit for each symmetry by which to reduce. `expected` guesses the number of classes."""
        self._rules, self._group, self._run, self._expected = rules, group, run, expected
        if expected:
            run.require("the exhaustive solver", memory=bytes_needed(rules, expected), advice=ADVICE)
        self._game = bind(rules, "moves", "outcome", "images", "unmoves")
        # The lists of children are kept for as long as every move leads to the next level, and memory allows.
        self._levels: list[list[_Span]] = []
        self._is_layered, self._kept_bytes, self._keeping = True, 0, threading.Lock()
        self._slice = int(np.clip(_MOVES_A_SLICE // max(len(rules.move_buffer()), 1), 16, 4096))

    def solve(self, roots: Array) -> tuple[Array, Array, Array]:
        """Return the least member of each class in sorted order, the scores, and the sizes of the classes."""
        self._explore(roots)
        scores = self._settle() if self._is_layered else self._back_up(self._link())
        keys, members = self._known.keys[: self._size], self._nodes.members
        del self._known, self._nodes, self._levels
        order = sorting_order(keys)
        found = np.empty_like(keys), np.empty_like(scores), np.empty(len(keys), members.dtype)

        def gather(start: int, stop: int) -> None:
            for source, target in zip((keys, scores, members), found, strict=True):
                np.take(source, order[start:stop], axis=0, out=target[start:stop], mode="clip")

        self._run.map_ranges(gather, len(keys), 1 << 18)
        return found

    def count(self, roots: Array, most: int) -> int:
        """Count the classes reachable from the roots. Counting stops soon after it passes `most`."""
        self._explore(roots, most)
        return self._size

    @property
    def _size(self) -> int:
        return int(self._known.size[0])

    def _call(self, kernel: Callable[..., Any], *arguments: Any) -> Any:
        rules, rows = self._rules, kernels.BATCH + self._rules.max_moves
        moves, images = (np.empty((count, rules.width), np.int64) for count in (rows, rules.max_images))
        scratch = kernels.Scratch(moves, images, np.empty(rows, np.int64))
        return kernel(self._game, self._group, self._known, self._nodes, scratch, *arguments)

    def _grow(self, keys: Array, old: kernels.Nodes | None, headroom: int) -> int:
        """Reallocate the set and the nodes with a larger capacity.

        Return how many keys fit before the next growth.
        """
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
        for new, held in zip(self._nodes[: 3 if self._is_layered else 4], old or (), strict=False):
            new[: len(held)] = held
        return capacity - headroom

    def _explore(self, roots: Array, most: float = np.inf) -> None:
        roots = distinct(least_images(self._rules, self._group, roots))
        headroom = (kernels.BATCH + self._rules.max_moves) * self._run.threads
        room, explored = self._grow(roots, None, headroom), 0

        def expand(span: tuple[int, int]) -> tuple[int, int]:
            children = np.empty((span[1] - span[0]) * self._rules.max_moves, np.int32)
            reached, listed = self._call(kernels.explore, children, int(min(room, most)), *span)
            task.advance(reached - span[0])
            children.resize(listed, refcheck=False)
            self._keep(_Span(children, span[0], reached), explored)
            return reached, span[1]

        with self._run.progress.task("Exploring positions", self._expected) as task:
            while explored < self._size <= most:
                starts, explored = range(explored, self._size, self._slice), self._size
                waiting = [(start, min(start + self._slice, explored)) for start in starts]
                self._levels.append([])
                while waiting and self._size <= most:
                    if self._size > room:
                        room = self._grow(self._known.keys[: self._size], self._nodes, headroom)
                    self._run.check_time()
                    left = [expand(waiting[0])] if len(waiting) == 1 else self._run.map(expand, waiting)
                    waiting = [(start, stop) for start, stop in left if start < stop]

    def _keep(self, span: _Span, next_level: int) -> None:
        """Keep a span's list of children while the game is layered and memory allows.

        Otherwise drop the lists, and only count each child's parents.
        """
        given_up = [span]
        with self._keeping:
            if self._is_layered:
                self._levels[-1].append(span)
                self._kept_bytes += span.children.nbytes
                fits = (
                    self._kept_bytes + bytes_needed(self._rules, 2 * len(self._known.keys)) <= self._run.room
                )
                if fits and span.children.min(initial=next_level) >= next_level:
                    return
                given_up = [its for level in self._levels for its in level]
                self._levels, self._is_layered = [], False
        for its in [] if self._game.unmoves else given_up:
            kernels.count_parents(self._nodes.links, its.children)

    def _settle(self) -> Array:
        alternating = len(self._rules.sides) > 1
        settle = partial(kernels.settle, self._game, self._known.keys, self._nodes, alternating)
        for level in reversed(self._levels):
            spans = [span for span in level if len(span.children)]
            settle(*spans[0]) if len(spans) == 1 else self._run.map(lambda span: settle(*span), spans)
        return self._nodes.scores[: self._size]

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
