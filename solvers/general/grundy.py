"""The Grundy values of any impartial game, from the graph of its moves."""

import threading

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import LOSS, ONGOING, Rules, State, words
from coupsur.solvers.admission import check_promises
from coupsur.solvers.general.exhaustive.retrograde import EVERY_SYMMETRY, least_images
from coupsur.solvers.general.move_graph import MoveGraph, move_graph
from coupsur.solvers.grundy_contract import UNDEFINED, Grundy, NoGrundyValue
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.sorted_rows import SortedRows, sort_key

# How many moves may be listed: for an answer and for a table that did not ask for the values, and for one that did.
_MOVES_UNASKED, _MOVES_FOR_A_TABLE, MOST_MOVES = 10_000, 2_000_000, 50_000_000
_ABSENT = -2


@kernel
def _mex(graph: MoveGraph, order: Array, seen_by: Array, values: Array) -> None:
    """`values` enter UNDEFINED, so a child that closes a cycle leaves all that lead to it so."""
    for node in order:
        is_defined = graph.results[node] == ONGOING or graph.results[node] == LOSS
        for child in graph.children[graph.starts[node] : graph.starts[node + 1]]:
            is_defined &= values[child] != UNDEFINED
            seen_by[max(values[child], 0)] = node
        if is_defined:
            values[node] = 0
            while seen_by[values[node]] == node:
                values[node] += 1


class GraphGrundy(Grundy):
    def __init__(self, rules: Rules, run: Run) -> None:
        super().__init__(rules, run)
        with paused():
            check_promises(rules, needs_unmoves=lambda: False)
        self._known: SortedRows | None = None  # the values of the last graph
        self._lock = threading.Lock()

    def of(self, state: State, is_asked: bool) -> int | None:
        rules = self.rules.fitted(state)
        if rules is not self.rules:
            return GraphGrundy(rules, self.run).of(state, is_asked)
        values = self._required(words([state])) if is_asked else self._values(words([state]), _MOVES_UNASKED)
        if values is None:
            return None
        if values[0] == UNDEFINED:
            raise NoGrundyValue(
                f"this position of {rules.name} has no Grundy value: play can go on for ever, "
                "or end otherwise than with a win for whoever moved last"
            )
        return int(values[0])

    def has_column(self, is_asked: bool) -> bool:
        if is_asked:
            return self.of(self.rules.start, True) is not None
        values = self._values(words([self.rules.start]), _MOVES_FOR_A_TABLE)
        return values is not None and bool(values[0] != UNDEFINED)

    def column(self, positions: Array) -> Array:
        with self._lock:
            return self._required(positions) if len(positions) else np.zeros(0, np.int64)

    def _required(self, positions: Array) -> Array:
        is_vast = len(positions) == 1 and self._is_vast(positions[0])
        if is_vast or (values := self._values(positions, MOST_MOVES)) is None:
            raise LimitError(
                f"a Grundy value needs every move that can follow, and here there are more than {MOST_MOVES:,}. "
                "Try a later position or a smaller board."
            )
        return values

    def _is_vast(self, position: Array) -> bool:
        return (self.rules.reach(tuple(position.view(np.uint64).tolist())) or 0) > MOST_MOVES

    def _values(self, positions: Array, most_moves: int) -> Array | None:
        if self._known:
            values = self._known.look_up(least_images(self.rules, EVERY_SYMMETRY, positions), _ABSENT)
            if _ABSENT not in values:
                return values
        if not (graph := move_graph(self.rules, positions, EVERY_SYMMETRY, most_moves, self.run)):
            return None
        values = np.full(len(graph.keys), UNDEFINED, np.int32)
        _mex(graph, graph.ordered()[0], np.full(self.rules.max_moves + 2, -1, np.int32), values)
        order = np.argsort(sort_key(graph.keys))
        self._known = SortedRows.hold(graph.keys[order], values[order])
        return values[graph.roots]
