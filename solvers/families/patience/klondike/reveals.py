"""Find the *ways* to turn up one more card, by a breadth-first search of the moves that turn up none.

Knowing a card sooner never hurts, so a base is moved only at the first node where it can be.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, routine, step
from coupsur.solvers.families.patience.klondike.blocking import prospects
from coupsur.solvers.families.patience.klondike.features import list_rows, new_rows
from coupsur.solvers.families.patience.klondike.masks import safe
from coupsur.solvers.families.patience.klondike.moves import (
    GOES_UP,
    INDEX,
    MOST_MOVES,
    NEW_PASS,
    child_of,
    list_moves,
)
from coupsur.solvers.families.patience.klondike.network import WIDTH, Network, chance_of
from coupsur.solvers.families.patience.klondike.nodes import (
    BOTTOMS,
    DEPTH,
    DRAW,
    NODE_WORDS,
    PASSES,
    Node,
    read_node,
    write_node,
)
from coupsur.solvers.families.patience.klondike.repair import new_repairs
from coupsur.solvers.families.patience.klondike.talon import CARD_OFFERS
from coupsur.solvers.families.patience.klondike.visits import is_spent, new_visits, visit

# A row of the queue or of the ways holds a node, then the queue row of its parent, and the move from there.
PARENT, CODE, SHIFTED = range(NODE_WORDS, NODE_WORDS + 3)
_FITTING, _RISING = SHIFTED + 1, SHIFTED + 2  # in the queue: the bases that its parent could move
WAY_WORDS = SHIFTED + 1
UNFINISHED = -1
_LEAST_LEFT, _HALF_WORTH = 0.1, 5  # the constants of `_worth_of_passes`, in passes


class Walk(NamedTuple):
    queue: Array
    visits: Array
    moves: Array
    repairs: Array
    rows: Array
    sums: Array


def new_walk(nodes: int) -> Walk:
    """`nodes` is a power of two."""
    queue, moves = np.zeros((nodes, _RISING + 1), np.int64), np.zeros((MOST_MOVES, 2), np.int64)
    return Walk(queue, new_visits(4 * nodes), moves, new_repairs(), new_rows(), np.zeros(WIDTH, np.int16))


@step
def _write(row: Array, node: Node, parent: int, code: int, shifted: int) -> None:
    write_node(row, node)
    row[PARENT], row[CODE], row[SHIFTED] = parent, code, shifted


@step
def _rank(ways: Array, chances: Array, count: int, chance: float) -> int:
    """Make room for a way with this chance in the sorted list of the best.

    Return its row, or -1 if it is not kept.
    """
    at = count
    while at and chances[at - 1] < chance:
        at -= 1
    # An equal chance nearly always means a duplicate.
    if at == len(ways) or (at and chances[at - 1] == chance):
        return -1
    for later in range(min(count, len(ways) - 1), at, -1):
        chances[later] = chances[later - 1]
        for word in range(WAY_WORDS):
            ways[later, word] = ways[later - 1, word]
    chances[at] = chance
    return at


@step
def _worth_of_passes(deal: Array, node: Node) -> float:
    """A factor for the network's estimate, which assumes unlimited passes.

    It grows with the passes left, counting the rest of this one.
    """
    if deal[PASSES] == 0 or node.stock == 0:
        return 1.0
    in_this_pass = popcount(node.talon.offer & CARD_OFFERS) * deal[DRAW] / (popcount(node.stock) + deal[DRAW])
    left = deal[PASSES] - node.talon.lap + in_this_pass
    return (left + _LEAST_LEFT) / (left + _HALF_WORTH)


@routine
def best_ways(deal: Array, network: Network, walk: Walk, root: Node, ways: Array, chances: Array) -> int:
    """Fill `ways` with those that the network rates best.

    Return how many, or UNFINISHED if the queue filled before any was found.
    """
    queue, moves, count, is_whole = walk.queue, walk.moves, 0, True
    for slot in range(len(walk.visits)):
        walk.visits[slot, 0] = walk.visits[slot, 1] = 0
    _write(queue[0], visit(walk.visits, child_of(deal, root, -1, 0))[0], -1, 0, 0)
    queue[0, _FITTING] = queue[0, _RISING] = 0
    head, tail = 0, 1
    while head < tail:
        node = read_node(queue[head])
        blind, listed = node.bases & ~deal[BOTTOMS], list_moves(deal, walk.repairs, node, moves, 0)
        fitting = rising = 0
        for move in range(listed):
            code, shifted = moves[move, 0], moves[move, 1]
            base = 0 if code & NEW_PASS else blind & 1 << (code & INDEX)
            fitting, rising = (fitting, rising | base) if code & GOES_UP else (fitting | base, rising)
            if base & ~queue[head, _RISING if code & GOES_UP else _FITTING]:
                after = child_of(deal, node, code, shifted)
                rows = list_rows(deal, after, deal[DEPTH + lowest(base)] - 1, walk.rows)
                is_forced = head == 0 and code & GOES_UP != 0 and base & safe(node.founded) != 0
                count = 0 if is_forced else count
                chance = chance_of(network, walk.rows, rows, walk.sums) * _worth_of_passes(deal, after)
                at = _rank(ways, chances, count, chance)
                if at >= 0:
                    _write(ways[at], after, head, code, shifted)
                    count = min(count + 1, len(ways))
                if is_forced:
                    return count
        hope = prospects(deal, node, False)
        for move in range(listed if blind & (hope.fitting | hope.founded) & ~(fitting | rising) else 0):
            code, shifted = moves[move, 0], moves[move, 1]
            is_whole &= tail < len(queue)
            if is_whole and (code & NEW_PASS or not blind >> (code & INDEX) & 1):
                child = visit(walk.visits, child_of(deal, node, code, shifted))[0]
                if not is_spent(child):
                    _write(queue[tail], child, head, code, shifted)
                    queue[tail, _FITTING], queue[tail, _RISING] = fitting, rising
                    tail += 1
        head += 1
    return count if count or is_whole else UNFINISHED


@step
def write_trail(walk: Walk, way: Array, trail: Array) -> None:
    """The moves from the root of the walk that found this way."""
    length, row = 1, way[PARENT]
    while row:
        length, row = length + 1, walk.queue[row, PARENT]
    trail[0, 0], trail[length, 0], trail[length, 1] = length, way[CODE], way[SHIFTED]
    row = way[PARENT]
    for move in range(length - 1, 0, -1):
        trail[move, 0], trail[move, 1] = walk.queue[row, CODE], walk.queue[row, SHIFTED]
        row = walk.queue[row, PARENT]
