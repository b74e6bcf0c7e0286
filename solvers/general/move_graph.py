"""The graph of the positions reachable from some roots, as numbered nodes with every move between them."""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import LOSS, ONGOING, Rules
from coupsur.solvers.general.calls import Kernels, bind, canonical
from coupsur.solvers.general.exhaustive.retrograde import least_images
from coupsur.solvers.general.position_set import PositionSet, index_keys, locate, position_set
from coupsur.solvers.runtime.run import Run

_FIRST_CAPACITY = 1 << 10
_MOVES_A_SLICE = 1 << 20
_NEW, _OPEN, _DONE = range(3)  # the states of a node in the depth-first search


class MoveGraph(NamedTuple):
    """A node stands for a class of symmetric positions."""

    keys: Array  # the least member of each class
    results: Array  # for the side to move, or ONGOING
    starts: Array  # the moves of node `n` are `children[starts[n] : starts[n + 1]]`
    children: Array
    roots: Array  # the node of each root position

    def children_of(self, node: int) -> Array:
        return self.children[self.starts[node] : self.starts[node + 1]]

    def ordered(self) -> tuple[Array, bool]:
        """The nodes in depth-first postorder, and whether the graph has a cycle.

        Without one, children precede parents.
        """
        size = len(self.keys)
        order, stack, cursors = np.empty(size, np.int32), np.empty(size, np.int32), self.starts[:-1].copy()
        return order, _order(self.starts, self.children, np.zeros(size, np.int8), cursors, stack, order)


@kernel
def _number(known: PositionSet, positions: Array, out: Array) -> None:
    for row in range(len(positions)):
        out[row] = locate(known, positions[row], np.bool_(True))


@kernel
def _expand(
    game: Kernels, group: int, known: PositionSet, graph: MoveGraph, moves: Array, images: Array, node: int
) -> int:
    """Expand nodes from `node` on, for one slice of work or until room runs out.

    Return the next node to expand.
    """
    stop = min(graph.starts[node] + _MOVES_A_SLICE, len(graph.children) - len(moves))
    while node < known.size[0] <= len(known.keys) - len(moves) and graph.starts[node] <= stop:
        position, start = known.keys[node], graph.starts[node]
        result = judge(game.outcome, game.data, position)
        count = generate(game.moves, game.data, position, moves) if result == ONGOING else 0
        for move in range(count):
            least = images[canonical(game, group, moves[move], images)[0]]
            graph.children[start + move] = locate(known, least, np.bool_(True))
        graph.results[node] = LOSS if result == ONGOING and count == 0 else result
        graph.starts[node + 1] = start + count
        node += 1
    return node


@kernel
def _order(starts: Array, children: Array, marks: Array, cursors: Array, stack: Array, order: Array) -> bool:
    done, has_cycle = 0, False
    for root in range(len(order)):
        if marks[root] != _NEW:
            continue
        depth, stack[0], marks[root] = 1, root, _OPEN
        while depth:
            node = stack[depth - 1]
            if cursors[node] == starts[node + 1]:
                marks[node], order[done] = _DONE, node
                depth, done = depth - 1, done + 1
                continue
            child = children[cursors[node]]
            cursors[node] += 1
            has_cycle |= marks[child] == _OPEN
            if marks[child] == _NEW:
                stack[depth], marks[child] = child, _OPEN
                depth += 1
    return has_cycle


def move_graph(rules: Rules, roots: Array, group: int, most_moves: int, run: Run) -> MoveGraph | None:
    """Build the graph, or return None if it has more than `most_moves` moves.

    `group` has a bit for each symmetry by which to reduce.
    """
    game, moves = bind(rules, "moves", "outcome", "images"), rules.move_buffer()
    images = np.empty((rules.max_images, rules.width), np.int64)
    known = position_set(max(_FIRST_CAPACITY, 1 << (len(roots) + len(moves)).bit_length()), rules.width)
    graph = MoveGraph(
        known.keys,
        np.zeros(len(known.keys), np.int8),
        np.zeros(len(known.keys) + 1, np.int64),
        np.empty(most_moves + len(moves), np.int32),
        np.empty(len(roots), np.int32),
    )
    _number(known, np.array(least_images(rules, group, roots), order="C"), graph.roots)
    node = 0
    with run.progress.task("Listing moves, positions") as task:
        while node < (size := int(known.size[0])):
            run.check_time()
            if graph.starts[node] > most_moves:
                return None
            if size > (capacity := len(known.keys)) - len(moves):
                run.require("listing every move", memory=capacity * (24 * rules.width + 50) + 4 * most_moves)
                keys, known = known.keys[:size], position_set(2 * capacity, rules.width)
                known.keys[:size], known.size[0] = keys, size
                index_keys(known, 0, size)
                results, starts = (np.pad(its, (0, capacity)) for its in (graph.results, graph.starts))
                graph = graph._replace(results=results, starts=starts)
            first, node = node, _expand(game, group, known, graph, moves, images, node)
            task.advance(node - first)
    starts = graph.starts[: node + 1]
    return MoveGraph(
        known.keys[:node], graph.results[:node], starts, graph.children[: starts[-1]], graph.roots
    )
