"""The graph of all positions reachable from some roots, with throws and choices as compressed sparse rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph, csr_array

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules, State, words
from coupsur.solvers.general.chance.expanding import expander_for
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
    starts: Array  # the first edge of each position, and finally the total number of edges
    targets: Array
    chances: Array  # 0 for a choice, until a policy takes it
    ends_turn: Array
    stages: Array  # these three are the `Standings`
    seats: Array
    margins: Array | None

    def __post_init__(self) -> None:
        self.size = len(self.positions)

    def number(self, state: State) -> int:
        """The position's number, or -1 if it is not in the graph."""
        return int(_number(self.known, words(state), False))

    def matrix(self, weights: Array) -> csr_array:
        return csr_array((weights, self.targets, self.starts), shape=(self.size, self.size))

    def by_edge(self, marks: Array) -> Array:
        """For each edge, the item of `marks` that belongs to the position which the edge leaves."""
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
    """Mark the positions reachable from `sources`, by one search from an extra node linked to them."""
    size, first = len(sources), np.flatnonzero(sources).astype(np.int32)
    targets = np.concatenate([edges.indices, first])
    starts = np.append(edges.indptr, np.int32(len(targets)))
    whole = csr_array((np.ones(len(targets)), targets, starts), shape=(size + 1, size + 1))
    reached = np.zeros(size + 1, bool)
    reached[csgraph.breadth_first_order(whole, size, return_predecessors=False)] = True
    return reached[:size]


def memory_for(rules: Rules, positions: int) -> int:
    """The peak, in bytes, of exploring and solving so many positions."""
    return positions * (
        16 * rules.width + 16 * len(rules.sides) + 34 * min(expander_for(rules).widest, 16) + 120
    )


def explore(rules: Rules, roots: Sequence[State], run: Run, most: int | None = None) -> Graph:
    """Build the graph.

    Raise LimitError if it has more than `most` positions or does not fit in memory, without exploring if the
    game can estimate its size.
    """

    def require(positions: int, amount: str) -> None:
        if most is not None and positions > most:
            fits = memory_for(rules, positions) <= run.memory
            raise LimitError(
                f"the game has {amount} positions" + ("; --method exact would try" if fits else "")
            )
        what = f"solving {amount} positions of {rules.name} exactly"
        run.require(what, memory=memory_for(rules, positions), advice=_ADVICE)

    if expected := max(rules.reach(root) or 0 for root in roots):
        require(expected, f"about {round(expected, 2 - len(str(expected))):,}")
    expander = expander_for(rules)
    widest = expander.widest
    known = position_set(1 << (4 * widest + len(roots) + 1024).bit_length(), rules.width)
    for root in roots:
        _number(known, words(root), True)
    room = max(_EDGES_A_SLICE, widest)
    scratch = [np.empty(room, kind) for kind in ("int32", "int32", "float64", "bool")]
    parts: list[list[Array]] = [[np.zeros(1, np.int32)], [], [], []]
    done, edges = 0, 0
    with run.progress.task("Listing positions", expected or None) as task:
        while done < (size := int(known.size[0])):
            run.check_time()
            require(size, f"more than {size:,}")
            if edges > MOST_EDGES:
                raise LimitError(f"{rules.name} has more than {MOST_EDGES:,} moves in all. {_ADVICE}")
            if size + widest > len(known.keys):
                known = _doubled(known)
            rows, written = expander.expand(known, done, *scratch)
            for part, filled, count in zip(parts, scratch, (rows, written, written, written), strict=True):
                part.append(filled[:count].copy())
            done, edges = done + rows, edges + written
            task.done = done
    counts, targets, chances, ends_turn = (np.concatenate(parts.pop(0)) for _ in scratch)
    positions, starts = known.keys[:done], np.cumsum(counts, dtype=np.int32)
    return Graph(known, positions, starts, targets, chances, ends_turn, *expander.standings(positions))


def _doubled(known: PositionSet) -> PositionSet:
    larger, size = position_set(2 * len(known.keys), known.keys.shape[1]), int(known.size[0])
    larger.keys[:size], larger.size[0] = known.keys[:size], size
    index_keys(larger, 0, size)
    return larger


@kernel
def _number(known: PositionSet, position: Array, add: bool) -> int:
    return locate(known, position, add)
