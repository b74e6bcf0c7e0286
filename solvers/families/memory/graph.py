"""The graph of the situations reachable from some roots, with an edge for each card that can be turned."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, RANKS
from coupsur.games.families.cards.memory.knowledge import (
    CARDS_A_TURN,
    FORGETS,
    IS_FRESH,
    LIST,
    LISTED,
    PLAYERS,
    SEAT,
    UP,
    WON,
    copy_knowledge,
    due_cards,
    face_up,
    new_cards,
    rank_cards,
    remembered,
    turn_up,
)
from coupsur.games.families.cards.memory.layout import PLACES
from coupsur.solvers.families.memory.keys import LABELS_A_WORD, PAIRS_SHIFT, decode, encode, profile
from coupsur.solvers.general.position_set import PositionSet, index_keys, locate, position_set
from coupsur.solvers.runtime.run import Run

NEW = -1  # in place of a card: any that the player does not remember
BYTES_A_NODE = 700  # peak memory, including the node's edges and figures

# An edge turns a card. `pick` is that card's index in the list of known cards, or NEW. For NEW, `weight` is
# how many cards the edge stands for. The player takes `pairs` pairs, and `next_seat` is 1 if the turn passes.
EDGE = np.dtype(
    [
        ("target", "i4"),
        ("pick", "i1"),
        ("weight", "i1"),
        ("pairs", "i1"),
        ("next_seat", "i1"),
        ("ends_turn", "i1"),
    ]
)
_MOST_EDGES = CARDS_IN_A_PACK + len(RANKS)  # the most edges of one node
_FIRST_CAPACITY, _SLICE = 1 << 13, 1 << 14  # nodes


class Graph(NamedTuple):
    data: Array
    nodes: PositionSet
    starts: Array  # each node's first edge; a node's edges for new cards come first
    edges: Array

    @property
    def size(self) -> int:
        return int(self.nodes.size[0])

    def layers(self, nodes: Array) -> Iterator[Array]:
        """Split the nodes into layers by the number of pairs left, fewest first.

        Each layer is sorted by header.
        """
        headers = self.nodes.keys[nodes, 0]
        order = np.argsort(headers, kind="stable")
        yield from np.split(nodes[order], np.flatnonzero(np.diff(headers[order] >> PAIRS_SHIFT)) + 1)


def explore(data: Array, roots: Array, run: Run) -> Graph:
    """`roots` has a position in each row."""
    # A bound on the length of any list.
    longest = len(RANKS) + int(roots[:, LISTED].max() + data[CARDS_A_TURN])
    key = np.zeros(2 + longest // LABELS_A_WORD, np.int64)
    nodes, starts = position_set(_FIRST_CAPACITY, len(key)), np.zeros(_FIRST_CAPACITY + 1, np.int64)
    graph, done = Graph(data, nodes, starts, np.empty(_FIRST_CAPACITY, EDGE)), 0
    position, child = np.zeros((2, PLACES), np.int64)
    for root in roots:
        node_of(data, nodes, root.copy(), key, True)
    with run.progress.task("Listing situations") as task:
        while done < graph.size:
            run.check_time()
            graph = _with_room(graph, done, run)
            reached = _expand(graph, done, done + _SLICE, position, child, key)
            task.advance(reached - done)
            done = reached
    return graph


def _with_room(graph: Graph, done: int, run: Run) -> Graph:
    data, nodes, starts, edges = graph
    if starts[done] + _MOST_EDGES > len(edges):
        edges = np.concatenate([edges, np.empty(len(edges) // 2, EDGE)])
    if graph.size + _MOST_EDGES > len(nodes.keys):
        run.require("solving this game exactly", memory=graph.size * BYTES_A_NODE)
        nodes = position_set(2 * len(nodes.keys), nodes.keys.shape[1])
        nodes.keys[: graph.size], nodes.size[0] = graph.nodes.keys[: graph.size], graph.size
        index_keys(nodes, 0, graph.size)
        starts = np.concatenate([starts, np.zeros(len(starts) - 1, np.int64)])
    return Graph(data, nodes, starts, edges)


@kernel
def node_of(data: Array, nodes: PositionSet, position: Array, key: Array, add: bool) -> int:
    """The position's node, or -1 if it has none.

    This may sort the position's list into the order of the key.
    """
    if position[LISTED] > (len(key) - 1) * LABELS_A_WORD:
        return -1
    encode(data, position, key)
    return locate(nodes, key, add)


@kernel
def _add_edge(graph: Graph, at: int, position: Array, card: int, pick: int, child: Array, key: Array) -> None:
    copy_knowledge(position, child)
    turn_up(graph.data, child, card)
    edge = graph.edges[at]
    edge["pick"], edge["weight"], edge["pairs"] = pick, 0, popcount(child[WON]) // 2
    edge["next_seat"], edge["ends_turn"] = child[SEAT], child[UP] == 0
    edge["target"] = node_of(graph.data, graph.nodes, child, key, np.bool_(True))


@step
def _add_edges(graph: Graph, at: int, position: Array, child: Array, key: Array) -> int:
    """Add a node's edges from `at` on, and return their end.

    Ranks with the same profile are adjacent, and share an edge unless the order of their known cards matters.
    """
    due, known, shown = due_cards(graph.data, position), remembered(position), face_up(position)
    is_ordered, last = graph.data[FORGETS] != 0, -1
    cards = 0 if due else new_cards(position)
    while cards:
        card = lowest(cards)
        its, rank = profile(position, known, shown, card), rank_cards(card)
        if its != last or (is_ordered and (known | shown) & rank):
            _add_edge(graph, at, position, card, np.int64(NEW), child, key)
            at += 1
        graph.edges[at - 1]["weight"] += popcount(cards & rank)
        cards, last = cards & ~rank, its
    if graph.data[PLAYERS] > 2 and not due and not position[IS_FRESH] and new_cards(position):
        # Two players who passed would end the game for the others, so the policy never starts a pass.
        return at
    last = -1
    for index in range(position[LISTED] - position[UP]):
        card = position[LIST + index]
        its = profile(position, known, shown, card)
        if (not due or due >> card & 1) and (its != last or is_ordered):
            _add_edge(graph, at, position, card, index, child, key)
            at, last = at + 1, its
    return at


@kernel
def _expand(graph: Graph, node: int, stop: int, position: Array, child: Array, key: Array) -> int:
    """Add the edges of the nodes from `node` on, while there is room. Return the first node not expanded."""
    nodes, starts = graph.nodes, graph.starts
    while node < min(stop, nodes.size[0]):
        if nodes.size[0] + _MOST_EDGES > len(nodes.keys) or starts[node] + _MOST_EDGES > len(graph.edges):
            break
        starts[node + 1] = starts[node]
        if nodes.keys[node, 0]:
            decode(graph.data, nodes.keys[node], position)
            starts[node + 1] = _add_edges(graph, starts[node], position, child, key)
        node += 1
    return node
