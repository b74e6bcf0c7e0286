"""Choose few diagrams, so that wherever the rule's other steps fail, the player can move to one.

A diagram shows a position to leave to the opponent. A greedy choice comes first. Local search then drops a
few diagrams at random, repairs the list greedily, and keeps the result if it is no longer (or, now and then,
longer by one). Effort is counted in moves looked at, so every machine finds the same list.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import mix, shift_right
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.solvers.runtime.run import Run

MOST_DIAGRAMS = 50_000

_NO_LIST = MOST_DIAGRAMS + 1  # the length recorded while no list has been found
_EFFORT_A_SLICE = 1 << 19
_PATIENCE = 1_000_000  # the search stops once its effort reaches this times the square of the list's length
_EFFORT_A_TRY = 100  # the fixed cost of a try, besides its moves
_MOST_DROPPED = 3
_UPHILL = 12  # one try in so many may keep a list that is longer by one
_STAMP, _LUCK, _EFFORT, _LENGTH, _KEPT, _BEST = range(6)  # the words of `counters`


class Edges(NamedTuple):
    """Node `n` leads to `ends[starts[n] : starts[n + 1]]`."""

    starts: Array
    ends: Array


class CoverProblem(NamedTuple):
    """The game graph as a covering problem.

    A node can be met in two roles: as a *turn*, where the player is to move, or as a position that the player
    has *left* to the opponent.
    """

    first_turns: Array
    replies: Edges  # from a position left, to the turns that the opponent's moves give
    options: Edges  # from a turn, to the safe positions that a diagram could show
    by_rule: Edges  # from a turn, to where the rule leads if no diagram is on offer
    # Whether a turn needs no diagram: `by_rule` has moves and all are safe, or the game is over.
    is_ruled: Array
    diagram: Array  # for each position, the number of the diagram that would show it


class _Lists(NamedTuple):
    counters: Array
    current: Array
    kept: Array
    best: Array
    is_listed: Array  # this array and the next three are indexed by diagram
    is_dropped: Array
    used: Array  # the stamp of the last pass that played it
    gain: Array
    met: Array  # for each node, the stamp of the last pass that met it as a turn, and as a position left
    turns: Array
    uncovered: Array


@step
def _random(lists: _Lists, below: int) -> int:
    lists.counters[_LUCK] += 1
    return shift_right(mix(lists.counters[_LUCK]), 1) % below


@step
def _span(edges: Edges, node: int) -> slice:
    return slice(edges.starts[node], edges.starts[node + 1])


@step
def _is_covered(problem: CoverProblem, lists: _Lists, turn: int) -> bool:
    if problem.is_ruled[turn]:
        return True
    lists.counters[_EFFORT] += len(problem.options.ends[_span(problem.options, turn)])
    for left in problem.options.ends[_span(problem.options, turn)]:  # noqa: SIM110
        if lists.is_listed[problem.diagram[left]]:
            return True
    return False


@step
def _meet(lists: _Lists, turns: Array, count: int) -> int:
    lists.counters[_EFFORT] += len(turns)
    for turn in turns:
        if lists.met[turn, 0] != lists.counters[_STAMP]:
            lists.met[turn, 0], lists.turns[count] = lists.counters[_STAMP], turn
            count += 1
    return count


@step
def _leave(problem: CoverProblem, lists: _Lists, left: int, count: int) -> int:
    if lists.met[left, 1] == lists.counters[_STAMP]:
        return count
    lists.met[left, 1] = lists.counters[_STAMP]
    return _meet(lists, problem.replies.ends[_span(problem.replies, left)], count)


@step
def _follow(problem: CoverProblem, lists: _Lists) -> int:
    """Play the current list against every defence. Return how many turns it leaves uncovered."""
    lists.counters[_STAMP] += 1
    count, done, uncovered = _meet(lists, problem.first_turns, np.int64(0)), 0, 0
    while done < count:
        turn, has_diagram = lists.turns[done], False
        done += 1
        lists.counters[_EFFORT] += 1 + len(problem.options.ends[_span(problem.options, turn)])
        for left in problem.options.ends[_span(problem.options, turn)]:
            if lists.is_listed[problem.diagram[left]]:
                has_diagram, lists.used[problem.diagram[left]] = True, lists.counters[_STAMP]
                count = _leave(problem, lists, left, count)
        if not has_diagram and problem.is_ruled[turn]:
            for left in problem.by_rule.ends[_span(problem.by_rule, turn)]:
                count = _leave(problem, lists, left, count)
        elif not has_diagram:
            lists.uncovered[uncovered] = turn
            uncovered += 1
    return uncovered


@step
def _choose(problem: CoverProblem, lists: _Lists, turn: int) -> int:
    """The diagram with the best ratio of turns covered to turns opened, with some noise. -1 if none."""
    chosen, most = -1, -1
    for left in problem.options.ends[_span(problem.options, turn)]:
        opened, diagram = 0, problem.diagram[left]
        for reply in problem.replies.ends[_span(problem.replies, left)]:
            opened += not _is_covered(problem, lists, reply)
        merit = (
            0
            if lists.is_dropped[diagram]
            else lists.gain[diagram] * (500 + _random(lists, 1000)) // (1 + opened)
        )
        if merit > most:
            chosen, most = diagram, merit
    return chosen


@step
def _cover(problem: CoverProblem, lists: _Lists, count: int) -> bool:
    """Add diagrams until the first `count` uncovered turns are covered, or return False if that fails.

    The gains are counted afresh after each thirty-second of the turns.
    """
    while count:
        for turn in lists.uncovered[:count]:
            for left in problem.options.ends[_span(problem.options, turn)]:
                lists.gain[problem.diagram[left]] += 1
        for _ in range(1 + count // 32):
            turn = lists.uncovered[_random(lists, count)]
            if not _is_covered(problem, lists, turn):
                diagram = _choose(problem, lists, turn)
                if diagram < 0 or lists.counters[_LENGTH] == MOST_DIAGRAMS:
                    return False
                lists.is_listed[diagram], lists.current[lists.counters[_LENGTH]] = True, diagram
                lists.counters[_LENGTH] += 1
        left_over = 0
        for turn in lists.uncovered[:count]:
            for left in problem.options.ends[_span(problem.options, turn)]:
                lists.gain[problem.diagram[left]] = 0
            lists.uncovered[left_over] = turn
            left_over += not _is_covered(problem, lists, turn)
        count = left_over
    return True


@step
def _repair(problem: CoverProblem, lists: _Lists) -> int:
    """Add diagrams until every turn is covered, drop those never played, and return the length."""
    while True:
        uncovered = _follow(problem, lists)
        if uncovered == 0:
            break
        if not _cover(problem, lists, uncovered):
            return _NO_LIST
    length = 0
    for diagram in lists.current[: lists.counters[_LENGTH]]:
        lists.current[length], lists.is_listed[diagram] = (
            diagram,
            lists.used[diagram] == lists.counters[_STAMP],
        )
        length += lists.is_listed[diagram]
    lists.counters[_LENGTH] = length
    return length


@step
def _resume(lists: _Lists) -> None:
    """Reset the current list to the kept one, without a few diagrams picked at random."""
    kept, length = lists.kept[: lists.counters[_KEPT] % _NO_LIST], 0
    for diagram in lists.current[: lists.counters[_LENGTH]]:
        lists.is_listed[diagram] = False
    for _ in range(1 + _random(lists, np.int64(_MOST_DROPPED)) if len(kept) else 0):
        lists.is_dropped[kept[_random(lists, len(kept))]] = True
    for diagram in kept:
        lists.current[length], lists.is_listed[diagram] = diagram, not lists.is_dropped[diagram]
        length += lists.is_listed[diagram]
    lists.counters[_LENGTH] = length


@step
def _save(lists: _Lists, target: Array, counter: int) -> None:
    lists.counters[counter] = lists.counters[_LENGTH]
    for place in range(lists.counters[_LENGTH]):
        target[place] = lists.current[place]


@kernel
def _improve(problem: CoverProblem, lists: _Lists, until: int) -> None:
    counters = lists.counters
    while counters[_EFFORT] < until and counters[_BEST]:
        counters[_EFFORT] += _EFFORT_A_TRY
        _resume(lists)
        length = _repair(problem, lists)
        for diagram in lists.kept[: counters[_KEPT] % _NO_LIST]:
            lists.is_dropped[diagram] = False
        if length < _NO_LIST and length <= counters[_KEPT] + (_random(lists, np.int64(_UPHILL)) == 0):
            _save(lists, lists.kept, np.int64(_KEPT))
        if length < counters[_BEST]:
            _save(lists, lists.best, np.int64(_BEST))


class CoverSearch:
    def __init__(self, problem: CoverProblem, run: Run) -> None:
        self._problem, self._run = problem, run
        nodes, diagrams = len(problem.diagram), int(problem.diagram.max()) + 1
        self._lists = _Lists(
            counters=np.array([0, 0, 0, 0, _NO_LIST, _NO_LIST]),
            current=np.zeros(MOST_DIAGRAMS + 1, np.int32),
            kept=np.zeros(MOST_DIAGRAMS + 1, np.int32),
            best=np.zeros(MOST_DIAGRAMS + 1, np.int32),
            is_listed=np.zeros(diagrams, bool),
            is_dropped=np.zeros(diagrams, bool),
            used=np.zeros(diagrams, np.int32),
            gain=np.zeros(diagrams, np.int32),
            met=np.zeros((nodes, 2), np.int32),
            turns=np.zeros(nodes, np.int32),
            uncovered=np.zeros(nodes, np.int32),
        )

    @property
    def length(self) -> int:
        """The length of the best list so far, or more than MOST_DIAGRAMS if there is none."""
        return int(self._lists.counters[_BEST])

    def best(self) -> list[int]:
        return self._lists.best[: self.length].tolist()

    def improve(self, effort: int) -> None:
        counters = self._lists.counters
        end = int(counters[_EFFORT]) + effort
        while counters[_EFFORT] < min(end, _PATIENCE * self.length**2):
            self._run.check_time()
            _improve(self._problem, self._lists, min(end, int(counters[_EFFORT]) + _EFFORT_A_SLICE))
