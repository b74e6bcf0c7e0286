"""Build the whole tree of a two-sided game from one position, or raise LimitError if it cannot fit."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import address_of
from coupsur.games.compiling.jit import Array
from coupsur.games.compiling.signatures import TRAIT_SIGNATURES
from coupsur.games.contract.errors import BrokenPromise, InputError, LimitError
from coupsur.games.contract.rules import Rules, State, as_states, words
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.general.chance.listed_kernels import bind_listed
from coupsur.solvers.general.equilibria import walk_kernels as kernels
from coupsur.solvers.general.equilibria.layout import BY_CHANCE, MOST_DEPTH, Nodes, Views
from coupsur.solvers.general.equilibria.walk_kernels import Entries, Line, Walk
from coupsur.solvers.runtime.progress import size_text
from coupsur.solvers.runtime.run import Run

_NODE_BYTES = 48  # 12 for the node itself, and its usual share of the views, payoff matrix and regrets
_MOST_NODES = 1 << 30  # so that 32 bits number the nodes and the sequences
_SLICE_WORDS = 1 << 22  # words of children to write between two checks of the clock
_FIRST_ROOM, _GROWTH = 1 << 14, 1.4
_PROBES = (8, 64, 512)  # the size estimate is checked after each of these numbers of random probes
_SURE_EXCESS = 1000  # by Markov's inequality, at most 1 estimate in 1000 is this many times too large


class Tree(NamedTuple):
    nodes: Nodes
    views: Views
    sequences: tuple[int, int]  # how many each seat has
    depth: int

    @property
    def size(self) -> int:
        return len(self.nodes.ends)

    @property
    def information_sets(self) -> int:
        return int(np.count_nonzero(self.views.seats != BY_CHANCE))

    def children(self, node: int) -> Iterator[int]:
        child, ends = node + 1, self.nodes.ends
        while child < ends[node]:
            yield child
            child = int(ends[child])

    def states_after(self, rules: Rules, node: int, state: State) -> list[State]:
        """The positions of the node's children, given its own."""
        children = rules.children(state)
        is_chance = self.views.seats[self.nodes.labels[node]] == BY_CHANCE
        return list(dict.fromkeys(children)) if is_chance else children


def grow_tree(
    rules: Rules, root: State, run: Run, most_nodes: int | None = None, repeats_draw: bool = False
) -> tuple[Tree, Entries]:
    """With `repeats_draw`, a position that comes again on its line is a leaf, at which nobody wins."""
    if len(rules.sides) != 2:
        raise InputError(f"a game tree is built for two sides, and {rules.name} has {len(rules.sides)} here")
    return _Grower(rules, root, run, most_nodes, repeats_draw).grow()


class _Grower:
    def __init__(self, rules: Rules, root: State, run: Run, most: int | None, repeats_draw: bool) -> None:
        self._rules, self._root, self._run, self._repeats_draw = rules, root, run, repeats_draw
        self._fitting = run.room // _NODE_BYTES
        self._most = min(self._fitting, _MOST_NODES if most is None else most, _MOST_NODES)
        self._game = bind_listed(rules)
        if traits_of(rules).hidden:
            self._game = self._game._replace(observe=address_of(rules.observe, TRAIT_SIGNATURES["observe"]))
        self._line = self._new_line()
        self._nodes = Nodes(*_arrays("i4", "i4", "i4"))
        self._views = Views(*_arrays("i1", "i4", "i4", "i4", "i8", "i4"))
        self._entries = Entries(*_arrays("i4", "i4", "f8"))
        tally = np.zeros(kernels.TALLY, np.int64)
        tally[kernels.SEQUENCES :] = 1
        self._walk = Walk(tally, np.empty((_FIRST_ROOM, 2), np.int64), np.full(2 * _FIRST_ROOM, -1, np.int32))

    def _new_line(self) -> Line:
        width, most_moves = self._rules.width, self._rules.max_moves
        rows = MOST_DEPTH + most_moves
        self._run.require("listing the moves of a position", memory=8 * width * most_moves)
        line = Line(
            levels=np.zeros((MOST_DEPTH + 1, kernels.LEVEL), np.int64),
            chances=np.ones(MOST_DEPTH + 1),
            rows=np.zeros((rows, width), np.int64),
            times=np.zeros(rows, np.int64),
            slots=np.empty(4 * most_moves, np.int64),
            seen=np.empty(width, np.int64),
            margins=np.zeros(2, np.int64),
            most_moves=most_moves,
            repeats_draw=self._repeats_draw,
        )
        line.rows[0], line.levels[0, kernels.BELOW] = words(self._root), 1
        line.levels[0, kernels.HISTORY :] = range(1, 5)  # the seats must not share a key
        return line

    def grow(self) -> tuple[Tree, Entries]:
        """Walk the whole tree.

        A small tree is finished by the first slice, so its size is never estimated.
        """
        tally, run = self._walk.tally, self._run
        if not self._advance():
            with run.progress.task("Building the game tree", self._estimate()) as task:
                while not self._advance():
                    task.done = int(tally[kernels.NODES])
                    if task.done > self._most:
                        raise self._too_large(task.done, "more than")
                    task.total = max(task.total or 0, task.done)
        if tally[kernels.NODES] > self._most:
            raise self._too_large(tally[kernels.NODES], "")
        for arrays, used in self._stores():
            _resize(arrays, used)
        first, second = tally[kernels.SEQUENCES :].tolist()
        return Tree(self._nodes, self._views, (first, second), int(tally[kernels.DEEPEST])), self._entries

    def _advance(self) -> bool:
        """Walk one slice, and say whether it was the last."""
        self._run.check_time()
        budget = _SLICE_WORDS // (self._rules.width + 8) + 1
        status = kernels.walk_on(
            self._game, self._line, self._walk, self._nodes, self._views, self._entries, budget
        )
        self._refuse(status)
        if status == kernels.FULL:
            self._make_room()
        return bool(status == kernels.DONE)

    def _stores(self) -> list[tuple[tuple[Array, ...], int]]:
        """Arrays that grow together, and how much of them is used."""
        tally = self._walk.tally.tolist()
        return [
            (self._nodes, tally[kernels.NODES]),
            ((*self._views, self._walk.keys), tally[kernels.VIEWS]),
            (self._entries, tally[kernels.ENTRIES]),
        ]

    def _make_room(self) -> None:
        line, tally = self._line, self._walk.tally
        rows = int(line.levels[tally[kernels.DEPTH], kernels.BELOW]) + line.most_moves
        stores = [*self._stores(), ((line.rows, line.times), rows)]
        held = self._walk.slots.nbytes + sum(array.nbytes for arrays, _ in stores for array in arrays)
        for arrays, used in stores:
            if used >= len(arrays[0]):
                held += int(sum(array.nbytes for array in arrays) * (_GROWTH - 1))
                self._run.require(f"the game tree, at its first {tally[kernels.NODES]:,} nodes,", memory=held)
                _resize(arrays, int(used * _GROWTH))
        if len(self._walk.slots) < 1.5 * len(self._walk.keys):
            self._walk = self._walk._replace(slots=np.full(2 * len(self._walk.slots), -1, np.int32))
            tally[kernels.INDEXED] = 0

    def _estimate(self) -> float:
        """Refuse a tree that is clearly too large. One that is near the limit is left to the walk."""
        line, size, sizes = self._new_line(), np.zeros(1), list[float]()
        for probes in _PROBES:
            for seed in range(len(sizes), probes):
                self._run.check_time()
                self._refuse(kernels.probe(self._game, line, seed, size))
                sizes.append(min(float(size[0]), 1e150))  # capped so that its square does not overflow
            mean = float(np.mean(sizes))
            if mean > _SURE_EXCESS * self._most:
                break
        if max(mean - 2 * np.std(sizes) / math.sqrt(len(sizes)), mean / 10) > self._most:
            raise self._too_large(mean, "about")
        return mean

    def _too_large(self, nodes: float, how: str) -> LimitError:
        if nodes >= 1e12:
            count = f"10^{math.log10(nodes):.0f}"
        else:
            count = f"{float(f'{nodes:.2g}') if how == 'about' else nodes:,.0f}"
        room = f"fit in {size_text(self._run.room)}" if self._most == self._fitting else "are taken"
        size = f"{how} {count}".strip()
        return LimitError(f"the game tree has {size} nodes, and at most {self._most:,} {room}")

    def _refuse(self, status: int) -> None:
        if status == kernels.REPEATS:
            raise LimitError("a position can come again, so the game tree has no end")
        if status == kernels.TOO_DEEP:
            raise LimitError(f"the game tree has a line of {MOST_DEPTH:,} moves or more")
        if status == kernels.OTHER_MOVES:
            row = self._line.levels[self._walk.tally[kernels.DEPTH], kernels.ROW]
            position = self._rules.write(as_states(self._line.rows[row : row + 1])[0])
            raise BrokenPromise(
                f"the promise `observations` is broken: the seat to move cannot tell {position} "
                "from a position that has other moves"
            )


def _arrays(*kinds: str) -> list[Array]:
    return [np.empty(_FIRST_ROOM, kind) for kind in kinds]


def _resize(arrays: tuple[Array, ...], length: int) -> None:
    """Resize the arrays in place, so that a large array is never held twice."""
    for array in arrays:
        array.resize((length, *array.shape[1:]), refcheck=False)
