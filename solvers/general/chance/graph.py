"""Every position that can follow some roots, with the throws and choices between them as sparse rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph, csr_array

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.dice import CHOOSE, SEAT, STAGE, THROW, ChanceRules
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import State, words
from coupsur.solvers.general.calls import copy
from coupsur.solvers.general.chance.calls import (
    DiceKernels,
    after_choice,
    after_throw,
    bind,
    enter,
    legal_choices,
)
from coupsur.solvers.general.position_set import PositionSet, index_keys, locate, position_set
from coupsur.solvers.runtime.run import Run

MOST_EDGES = (1 << 31) - (1 << 24)
_EDGES_A_SLICE = 1 << 20
_ADVICE = "Simulate it with `coupsur odds`, or take fewer players or a smaller game."


@dataclass
class Graph:
    """Positions are numbered as they are found. A choice has an edge for each of its branches, in order."""

    known: PositionSet
    positions: Array
    starts: Array  # where each position's edges begin, and the last one's end
    targets: Array
    chances: Array  # 0 for a choice, until a policy takes it
    ends_turn: Array

    def __post_init__(self) -> None:
        self.size = len(self.positions)
        self.stages = self.positions[:, STAGE].astype(np.int8)
        self.seats = self.positions[:, SEAT].astype(np.int8)

    def number(self, state: State) -> int:
        """-1 for a position that is not here."""
        return int(_number(self.known, words(state), False))

    def matrix(self, weights: Array) -> csr_array:
        return csr_array((weights, self.targets, self.starts), shape=(self.size, self.size))

    def by_edge(self, marks: Array) -> Array:
        """For each edge, the mark of the position that it leaves."""
        return np.repeat(marks, np.diff(self.starts))

    def leading_to(self, goals: Array, usable: Array) -> Array:
        """Which positions can reach a goal by usable edges."""
        backwards = self.matrix(usable).T.tocsr()
        backwards.eliminate_zeros()
        return _spread(backwards, goals)

    def following(self, roots: Array, usable: Array) -> Array:
        """Which positions the roots can reach by usable edges."""
        forwards = self.matrix(usable).copy()
        forwards.eliminate_zeros()
        return _spread(forwards, roots)


def _spread(edges: csr_array, sources: Array) -> Array:
    """One search, from an added position that leads to every source."""
    size, first = len(sources), np.flatnonzero(sources).astype(np.int32)
    targets = np.concatenate([edges.indices, first])
    starts = np.append(edges.indptr, np.int32(len(targets)))
    whole = csr_array((np.ones(len(targets)), targets, starts), shape=(size + 1, size + 1))
    reached = np.zeros(size + 1, bool)
    reached[csgraph.breadth_first_order(whole, size, return_predecessors=False)] = True
    return reached[:size]


def memory_for(rules: ChanceRules, positions: int) -> int:
    """The peak, in bytes, of exploring and solving so many positions."""
    return positions * (16 * rules.width + 16 * len(rules.sides) + 34 * min(len(rules.throws), 16) + 120)


def explore(rules: ChanceRules, roots: Sequence[State], run: Run, most: int | None = None) -> Graph:
    """Raise LimitError for more than `most` positions, or more than the memory holds: at once, if that is known."""

    def require(positions: int, amount: str) -> None:
        if most is not None and positions > most:
            fits = memory_for(rules, positions) <= run.memory
            raise LimitError(
                f"the game has {amount} positions" + ("; --method exact would try" if fits else "")
            )
        what = f"solving {amount} positions of {rules.name} exactly"
        run.require(what, memory=memory_for(rules, positions), advice=_ADVICE)

    if expected := max(rules.reach(root) or 0 for root in roots):
        require(expected, f"about {float(f'{expected:.2g}'):,.0f}")
    game, weights = bind(rules), np.array(list(rules.throws.values()), float)
    widest = max(len(weights), len(rules.choices))
    known = position_set(1 << (4 * widest + len(roots) + 1024).bit_length(), rules.width)
    for root in roots:
        _number(known, words(root), True)
    room = max(_EDGES_A_SLICE, widest)
    scratch = [np.empty(room, kind) for kind in ("int32", "int32", "float64", "bool")]
    parts: list[list[Array]] = [[np.zeros(1, np.int32)], [], [], []]
    child, done, edges = np.empty(rules.width, np.int64), 0, 0
    with run.progress.task("Listing positions", expected or None) as task:
        while done < (size := int(known.size[0])):
            run.check_time()
            require(size, f"more than {size:,}")
            if edges > MOST_EDGES:
                raise LimitError(f"{rules.name} has more than {MOST_EDGES:,} moves in all. {_ADVICE}")
            if size + widest > len(known.keys):
                known = _doubled(known)
            rows, written = _expand(game, weights / weights.sum(), widest, known, done, child, *scratch)
            for part, filled, count in zip(parts, scratch, (rows, written, written, written), strict=True):
                part.append(filled[:count].copy())
            done, edges = done + rows, edges + written
            task.done = done
    counts, targets, chances, ends_turn = (np.concatenate(parts.pop(0)) for _ in scratch)
    return Graph(known, known.keys[:done], np.cumsum(counts, dtype=np.int32), targets, chances, ends_turn)


def _doubled(known: PositionSet) -> PositionSet:
    larger, size = position_set(2 * len(known.keys), known.keys.shape[1]), int(known.size[0])
    larger.keys[:size], larger.size[0] = known.keys[:size], size
    index_keys(larger, 0, size)
    return larger


@kernel
def _number(known: PositionSet, position: Array, add: bool) -> int:
    return locate(known, position, add)


@kernel
def _expand(
    game: DiceKernels,
    throws: Array,
    widest: int,
    known: PositionSet,
    first: int,
    child: Array,
    counts: Array,
    targets: Array,
    chances: Array,
    ends_turn: Array,
) -> tuple[int, int]:
    """List the edges of positions from `first` on, while there is room. Return how many of each were done."""
    rows = edges = 0
    while first + rows < known.size[0] and rows < len(counts):
        if edges + widest > len(targets) or known.size[0] + widest > len(known.keys):
            break
        position, begun = known.keys[first + rows], edges
        choices = legal_choices(game, position) if position[STAGE] == CHOOSE else 0
        while choices:
            copy(position, child)
            ends_turn[edges] = enter(game, child, after_choice(game, child, lowest(choices)))
            targets[edges], chances[edges] = locate(known, child, True), 0.0
            edges, choices = edges + 1, choices & (choices - 1)
        for throw in range(len(throws) if position[STAGE] == THROW else 0):
            copy(position, child)
            ends = enter(game, child, after_throw(game, child, throw))
            target, edge = locate(known, child, True), begun
            while edge < edges and (targets[edge] != target or ends_turn[edge] != ends):
                edge += 1
            if edge == edges:
                targets[edge], chances[edge], ends_turn[edge] = target, 0.0, ends
                edges += 1
            chances[edge] += throws[throw]
        counts[rows] = edges - begun
        rows += 1
    return rows, edges
