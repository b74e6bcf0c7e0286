"""The distribution of the margin still to come, and the mean length, when two players both play best."""

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.families.cards.memory.knowledge import PLACE_COUNT
from coupsur.solvers.families.memory.choices import settle
from coupsur.solvers.families.memory.graph import Graph
from coupsur.solvers.families.memory.keys import PAIRS_SHIFT
from coupsur.solvers.runtime.run import Run

_NO_ROW = -1


class Margins:
    """The margin distribution of each node, computed on demand, since best play reaches few nodes.

    A row has the chance of each margin for the seat to move, from minus all the pairs to plus all of them,
    and then the mean number of turns.
    """

    def __init__(self, graph: Graph, picks: Array, run: Run) -> None:
        self._graph, self._picks, self._run = graph, picks, run
        self._row_of, self._used = np.full(graph.size, _NO_ROW, np.int32), 0
        self._rows = np.zeros((0, graph.data[PLACE_COUNT] + 2))

    def at(self, node: int) -> tuple[Array, float]:
        if self._row_of[node] == _NO_ROW:
            self._add(node)
        row = self._rows[self._row_of[node]]
        return row[:-1], float(row[-1])

    def _add(self, node: int) -> None:
        """Compute the rows that `node` needs.

        They are committed only at the end, since a limit may interrupt the work.
        """
        graph, picks, row_of = self._graph, self._picks, self._row_of.copy()
        found = np.empty(graph.size, np.int64)
        found = found[: _reach(graph, picks, row_of, self._used, node, found)]
        used, width = self._used + len(found), self._rows.shape[1]
        if used > len(self._rows):
            length = min(used + self._used // 2, graph.size)
            self._run.require("the chances of this game", memory=length * width * self._rows.itemsize)
            kept, self._rows = self._rows, np.zeros((length, width))
            self._rows[: self._used] = kept[: self._used]
        self._rows[self._used : used], fresh = 0, np.zeros(width)
        for layer in graph.layers(found):
            settle(
                graph, layer, lambda nodes: _spread(graph, picks, nodes, row_of, self._rows, fresh), self._run
            )
        self._row_of, self._used = row_of, used


@kernel
def _reach(graph: Graph, picks: Array, row_of: Array, used: int, root: int, found: Array) -> int:
    """Assign rows to the nodes that best play reaches from `root` and that have none.

    List them in `found`, and return how many.
    """
    found[0], row_of[root], done, count = root, used, 0, 1
    while done < count:
        node, done = found[done], done + 1
        for edge in graph.edges[graph.starts[node] : graph.starts[node + 1]]:
            if edge["pick"] == picks[node] and row_of[edge["target"]] == _NO_ROW:
                found[count], row_of[edge["target"]] = edge["target"], used + count
                count += 1
    return count


@kernel
def _spread(graph: Graph, picks: Array, nodes: Array, row_of: Array, rows: Array, fresh: Array) -> float:
    turns = len(fresh) - 1
    level, change = turns // 2, 0.0
    for node in nodes:
        for column in range(len(fresh)):
            fresh[column] = 0
        total = 0
        for edge in graph.edges[graph.starts[node] : graph.starts[node + 1]]:
            if edge["pick"] != picks[node]:
                continue
            weight, after = max(edge["weight"], 1), rows[row_of[edge["target"]]]
            left, sign = graph.nodes.keys[node, 0] >> PAIRS_SHIFT, -1 if edge["next_seat"] else 1
            for margin in range(edge["pairs"] - left, left - edge["pairs"] + 1):
                fresh[level + edge["pairs"] + sign * margin] += weight * after[level + margin]
            fresh[turns] += weight * (after[turns] + edge["ends_turn"])
            total += weight
        if not total:  # the game is over
            fresh[level], total = 1, 1
        row, moved = rows[row_of[node]], 0.0
        for column in range(len(fresh)):
            figure = fresh[column] / total
            moved += abs(figure - row[column]) / max(figure, 1)
            row[column] = figure
        change = max(change, moved)
    return change
