"""Find the rule with the fewest diagrams, in a game that has been solved exhaustively."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import ONGOING, as_states
from coupsur.games.families.takeaway import TakeAway
from coupsur.solvers.general.exhaustive.retrograde import all_images, least_images
from coupsur.solvers.general.move_graph import MoveGraph
from coupsur.solvers.learning.cover import MOST_DIAGRAMS, CoverProblem, CoverSearch, Edges
from coupsur.solvers.learning.replay import Assignment
from coupsur.solvers.learning.shape_steps import ShapeReader, balanced, lone_counters, twins
from coupsur.solvers.learning.steps import Diagrams, Guard, Step, WinAtOnce, mirrors
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END

LEARNABLE = 200  # a list of more diagrams than this is for looking up, not for learning

# The effort of the local search, in moves looked at: for the trial of each outline, and then for the best
# one. A small game gets less, in proportion to its moves.
_TRIAL_EFFORT, _FINAL_EFFORT, _EFFORT_A_MOVE = 20_000_000, 250_000_000, 4000
# With more diagrams than this, further outlines are not tried, since a mirror would not help.
_HOPELESS = 5000
_STEP_COST = 1  # an extra step in the rule counts as this many diagrams


class _Outline(NamedTuple):
    """A rule without its diagrams: the steps before them, which are always right, and those after."""

    before: Sequence[Step]
    after: Sequence[Step]


def _numbered(keys: Sequence[Hashable]) -> Array:
    """For each key, the place of the first that is equal to it."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(key, place) for place, key in enumerate(keys)], np.int32)


class Lister:
    def __init__(self, task: Assignment, graph: MoveGraph, scores: Array, group: int, run: Run) -> None:
        self._task, self._rules, self._graph, self._scores = task, task.rules, graph, scores
        self._group, self._run = group, run
        self._is_safe = scores < 0 if task.must_win else scores <= 0
        # Where play can cycle, a win must come nearer at each move, so the diagrams are ranked by remoteness.
        self._is_ranked = task.must_win and task.rules.can_cycle and graph.ordered()[1]
        self._reader = ShapeReader(task.rules) if isinstance(task.rules, TakeAway) else None
        self._offers = cache(lambda step: step.offers(graph.keys).astype(bool))

    def steps(self) -> list[Step]:
        effort, best = min(_FINAL_EFFORT, _EFFORT_A_MOVE * len(self._graph.children) + 1), None
        with self._run.progress.task("Choosing diagrams"):
            for outline in self._outlines():
                search = CoverSearch(self._problem(outline), self._run)
                search.improve(effort * _TRIAL_EFFORT // _FINAL_EFFORT + 1)
                cost = search.length + _STEP_COST * len(outline.after)
                best = (cost, outline, search) if best is None or cost < best[0] else best
                if outline.after and best[0] > _HOPELESS:
                    break
            assert best is not None
            _, outline, search = best
            if search.length > MOST_DIAGRAMS:
                raise LimitError(
                    f"no rule was found with at most {MOST_DIAGRAMS:,} diagrams. "
                    "Start from a later position, or drop --learn for a table of the whole strategy."
                )
            search.improve(effort)
        diagrams = Diagrams(self._in_order(search.best()), self._keys_of, self._is_ranked)
        return [*outline.before, diagrams, *outline.after]

    def _in_order(self, nodes: list[int]) -> Sequence[Any]:
        """Sort the diagrams for printing: by remoteness if ranked, or by counters if they are shapes.

        Otherwise they come as play first meets them, or sorted by their notation if the list is long.
        """
        nodes = sorted(nodes, key=lambda node: (self._scores[node] * self._is_ranked, node))
        keys: Sequence[Any] = self._keys_of(self._graph.keys[nodes])
        if self._reader:
            return sorted(keys, key=lambda shapes: (-sum(map(len, shapes)), len(shapes), shapes))
        return sorted(keys, key=self._rules.write) if len(keys) > LEARNABLE and not self._is_ranked else keys

    @cached_property
    def _keys_of(self) -> Callable[[Array], Sequence[Hashable]]:
        rules, group = self._rules, self._group
        return (
            self._reader.without_pairs
            if self._reader
            else lambda its: as_states(least_images(rules, group, its))
        )

    def _outlines(self) -> Iterator[_Outline]:
        if reader := self._reader:
            before = [] if reader.last_wins else [lone_counters(reader)]
            paired, mirrored = twins(reader), balanced(reader)
            for after in ([paired], [mirrored], [paired, mirrored], []):
                yield _Outline(before, after)
            return
        before, guard = [WinAtOnce(self._rules)], Guard(self._rules)
        yield _Outline(before, [])
        if not self._is_ranked:
            yield _Outline(before, [guard])
            for mirror in filter(self._is_symmetric, mirrors(self._rules)):
                yield _Outline(before, [mirror])
                yield _Outline(before, [mirror, guard])

    def _is_symmetric(self, step: Step) -> bool:
        """Whether the step treats all the symmetric images of each position alike."""
        images = all_images(self._rules, self._graph.keys)
        used = (index for index in range(self._rules.max_images) if self._group >> index & 1)
        return all(np.array_equal(step.offers(images[:, index]), self._offers(step)) for index in used)

    def _problem(self, outline: _Outline) -> CoverProblem:
        self._run.check_time()
        parents, children = self._moves
        steps, size = [*outline.before, *outline.after], len(self._graph.keys)
        level = np.full(size, len(steps), np.int8)  # for each position, the first step that would leave it
        for index, step in reversed(list(enumerate(steps))):
            level[self._offers(step)] = index
        first = np.full(size, len(steps), np.int8)  # for each position, the first step that offers a move
        np.minimum.at(first, parents, level[children])
        is_played = (level[children] == first[parents]) & (level[children] < len(steps))
        is_ruled = (first < len(steps)) | (self._graph.results != ONGOING)
        is_ruled[parents[is_played & ~self._is_safe[children]]] = False
        is_option = self._is_safe[children] & (first[parents] >= len(outline.before)) & self._makes_progress
        if self._reader:  # if all the shapes cancel in pairs, there is no diagram to draw
            is_option &= self._has_shapes[children]
        root = int(self._graph.roots[0])
        return CoverProblem(
            np.array([root], np.int32)
            if self._task.moves_first
            else self._twin[self._graph.children_of(root)],
            self._edges(np.ones(len(parents), bool)),
            self._edges(is_option),
            self._edges(is_played),
            is_ruled,
            self._diagram,
        )

    def _edges(self, is_kept: Array) -> Edges:
        parents, children = self._moves
        counts = np.bincount(parents[is_kept], minlength=len(self._graph.keys))
        return Edges(np.concatenate([[0], np.cumsum(counts)]), children[is_kept])

    @cached_property
    def _twin(self) -> Array:
        """For each node, the first node that has the same shapes, and so is the same game.

        Only these keep their moves.
        """
        keys = self._graph.keys
        return _numbered(self._reader.shapes(keys)) if self._reader else np.arange(len(keys), dtype=np.int32)

    @cached_property
    def _diagram(self) -> Array:
        """For each node, the number of its diagram, which is that of the first node the diagram shows.

        All the nodes of one diagram have the same value.
        """
        return _numbered(self._keys_of(self._graph.keys)) if self._reader else self._twin

    @cached_property
    def _has_shapes(self) -> Array:
        return np.array(list(map(bool, self._keys_of(self._graph.keys))))

    @cached_property
    def _moves(self) -> tuple[Array, Array]:
        """The parent and the child of each distinct move."""
        size = len(self._graph.keys)
        parents = np.repeat(np.arange(size), np.diff(self._graph.starts))
        moves = np.sort((parents * size + self._twin[self._graph.children])[self._twin[parents] == parents])
        moves = moves[np.diff(moves, prepend=-1) > 0]
        return (moves // size).astype(np.int32), (moves % size).astype(np.int32)

    @cached_property
    def _makes_progress(self) -> Array | bool:
        """For each move, whether it makes progress.

        The position that it leaves must be a quicker loss than every lost position from which the opponent
        could have just moved.
        """
        if not self._is_ranked:
            return True
        parents, children = self._moves
        quickest = np.full(len(self._scores), END, np.int32)
        is_lost = self._is_safe[parents]
        np.minimum.at(quickest, children[is_lost], self._scores[parents[is_lost]])
        return self._scores[children] < quickest[parents]
