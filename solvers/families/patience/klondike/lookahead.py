"""Look one card ahead: rate each way by the network's mean estimate over the cards it could turn up.

A *way* is a sequence of moves that ends by turning up a card. Each hidden card is equally likely to be that
card. Only the ways that the network rates near the best are examined. Looking two cards ahead wins no more
games.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, routine, step
from coupsur.solvers.families.patience.klondike.features import hidden_cards
from coupsur.solvers.families.patience.klondike.masks import first
from coupsur.solvers.families.patience.klondike.moves import INDEX
from coupsur.solvers.families.patience.klondike.network import Network
from coupsur.solvers.families.patience.klondike.nodes import (
    BOTTOMS,
    DEPTH,
    TURNING,
    UNDER,
    WEIGHT,
    Node,
    read_node,
    with_base,
)
from coupsur.solvers.families.patience.klondike.reveals import CODE, WAY_WORDS, Walk, best_ways, new_walk

_MARGIN = 0.05  # how far below the best the chance of a way may be
_NODES_A_WALK = 128


class Lookahead(NamedTuple):
    ways: Array
    chances: Array
    next_way: Array  # the best way after a card is turned up, as a table of one row
    next_chance: Array
    walk: Walk


def new_lookahead(width: int) -> Lookahead:
    """Buffers for comparing `width` ways. With a width of 1, the network's first choice is taken."""
    ways, next_way = np.zeros((width, WAY_WORDS), np.int64), np.zeros((1, WAY_WORDS), np.int64)
    return Lookahead(ways, np.zeros(width), next_way, np.zeros(1), new_walk(_NODES_A_WALK))


@step
def _turned(deal: Array, way: Array, card: int) -> Node:
    """The node at the end of a way, supposing that it turns up `card`."""
    node, base, at = read_node(way), way[CODE] & INDEX, lowest(card)
    depth = deal[DEPTH + base] - 1
    deal[DEPTH + at], deal[WEIGHT + at], deal[UNDER + at] = (
        depth,
        deal[WEIGHT + base],
        TURNING if depth else 0,
    )
    deal[BOTTOMS] = deal[BOTTOMS] & ~card | (0 if depth else card)
    known = Node(node.founded, node.loose, node.bases ^ TURNING, node.covered, node.stock, node.talon)
    return with_base(deal, known, card)


@routine
def best_way(deal: Array, network: Network, ahead: Lookahead, count: int) -> int:
    """The best of the first `count` ways.

    All leave equally many cards hidden, so totals are compared in place of means.
    """
    while ahead.chances[count - 1] < ahead.chances[0] - _MARGIN:
        count -= 1
    best, most = 0, 0.0
    for way in range(count if count > 1 else 0):
        total, untried = 0.0, hidden_cards(deal, read_node(ahead.ways[way]))
        while untried:
            node, untried = _turned(deal, ahead.ways[way], first(untried)), untried & (untried - 1)
            if best_ways(deal, network, ahead.walk, node, ahead.next_way, ahead.next_chance) > 0:
                total += ahead.next_chance[0]
        if total > most:
            best, most = way, total
    return best
