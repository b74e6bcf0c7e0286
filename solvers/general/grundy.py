"""The Grundy values of any impartial game, from the graph of its moves."""

import threading

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import LOSS, ONGOING, Rules, State, as_states, words
from coupsur.solvers.general.exhaustive.retrograde import EVERY_SYMMETRY, least_images
from coupsur.solvers.general.move_graph import MoveGraph, move_graph
from coupsur.solvers.grundy_contract import UNDEFINED, Grundy, NoGrundyValue
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.sorted_rows import SortedRows, sorting_order

# How many moves may be listed: for a value that the user asked for, for all other values together, and for
# each further value once that allowance is spent.
MOST_MOVES, _MOVES_UNASKED, _FEWEST_MOVES = 50_000_000, 2_000_000, 10_000
_MOVES_A_POSITION = 2  # a low guess, used to reject at once a game whose reported size is too large
_ABSENT = -2


@kernel
def _mex(graph: MoveGraph, order: Array, seen_by: Array, values: Array) -> None:
    """Give each node the least value that none of its children has.

    `values` starts as UNDEFINED, so every node that leads to a cycle stays UNDEFINED.
    """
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
    def __init__(self, rules: Rules, run: Run, always_defined: bool = False) -> None:
        super().__init__(rules, run)
        self.always_defined = always_defined
        self._allowance = _MOVES_UNASKED  # shared by all the answers of a batch
        self._known: SortedRows | None = None  # the values of the last graph
        self._lock = threading.Lock()

    def of(self, state: State, is_asked: bool) -> int | None:
        rules, positions = self.rules.fitted(state), words([state])
        if rules is not self.rules:
            return GraphGrundy(rules, self.run, self.always_defined).of(state, is_asked)
        values = self._required(positions) if is_asked else self._values(positions, self._allowance)
        if values is None:
            return None
        if values[0] == UNDEFINED:
            raise NoGrundyValue(
                f"this position of {rules.name} has no Grundy value: play can go on for ever, "
                "or end otherwise than with a win for whoever moved last"
            )
        return int(values[0])

    def has_column(self, is_asked: bool) -> bool:
        try:
            with self._lock:
                return self.of(self.rules.start, is_asked) is not None
        except NoGrundyValue:
            if is_asked:
                raise
            return False

    def column(self, positions: Array) -> Array:
        with self._lock:
            return self._required(positions) if len(positions) else np.zeros(0, np.int64)

    def _required(self, positions: Array) -> Array:
        if (values := self._values(positions, MOST_MOVES)) is None:
            raise LimitError(
                f"a Grundy value needs every move that can follow, and here there are more than {MOST_MOVES:,}. "
                "Try a later position or a smaller board."
            )
        return values

    def _values(self, positions: Array, most_moves: int) -> Array | None:
        if self._known:
            values = self._known.look_up(least_images(self.rules, EVERY_SYMMETRY, positions), _ABSENT)
            if _ABSENT not in values:
                return values
        if (self.rules.reach(as_states(positions[:1])[0]) or 0) * _MOVES_A_POSITION > most_moves:
            return None
        graph = move_graph(self.rules, positions, EVERY_SYMMETRY, most_moves, self.run)
        self._allowance = max(self._allowance - (len(graph.children) if graph else most_moves), _FEWEST_MOVES)
        if not graph:
            return None
        values = np.full(len(graph.keys), UNDEFINED, np.int32)
        _mex(graph, graph.ordered()[0], np.full(self.rules.max_moves + 2, -1, np.int32), values)
        order = sorting_order(graph.keys)
        self._known = SortedRows.hold(graph.keys[order], values[order])
        return values[graph.roots]
