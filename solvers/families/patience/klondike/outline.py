"""The *outline*: a search of a relaxed game, which proves most losses.

In this easier game, every card of the stock can be played at any time, and the loose cards can be rearranged
into any legal table. A card then leaves the stock only when a base needs it, so only the bases move, and a
position is just how far the columns are turned up and what is left in the stock. Any win in the real game is
also a win here, so a loss here proves a real loss.

More cards in the stock never hurt. So a loss holds for every subset of its stock, and a win for every
superset.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN
from coupsur.games.families.cards.klondike import MOST_COLUMNS
from coupsur.solvers.families.patience.klondike.masks import first, from_aces, next_up, safe
from coupsur.solvers.families.patience.klondike.nodes import (
    NODE_WORDS,
    Node,
    read_node,
    stock_bits,
    stock_cards,
    without_base,
    write_node,
)
from coupsur.solvers.families.patience.klondike.repair import MOST_REPAIRS, Means, repairs

# An entry holds a stock, whether it wins, and the index of the next entry in its list. Entry 0 counts the
# entries.
_IS_WON, _NEXT = 1 << 31, 32
_STOCK = _IS_WON - 1
_DEEPEST = MOST_COLUMNS**2 + 1
_TRYING, _UNTRIED, _USES_LEFT, _USES = range(NODE_WORDS, NODE_WORDS + 4)  # a frame's words after its node


class Outlines(NamedTuple):
    lists: Array  # for each value of `Node.covered`, the index of its latest entry
    entries: Array
    frames: Array


def new_frames() -> Array:
    return np.zeros((_DEEPEST, _USES + 2 * MOST_REPAIRS), np.int64)


@step
def known_result(outlines: Outlines, node: Node) -> int:
    index = np.int64(outlines.lists[node.covered])
    while index:
        entry = outlines.entries[index]
        if not (entry & _STOCK & ~node.stock if entry & _IS_WON else node.stock & ~entry):
            return WIN if entry & _IS_WON else LOSS
        index = entry >> _NEXT
    return ONGOING


@step
def _store(outlines: Outlines, node: Node, is_won: bool) -> None:
    outlines.entries[0] += 1
    following = np.int64(outlines.lists[node.covered])
    outlines.entries[outlines.entries[0]] = following << _NEXT | (_IS_WON if is_won else 0) | node.stock
    outlines.lists[node.covered] = outlines.entries[0]


@step
def is_full(outlines: Outlines) -> bool:
    return outlines.entries[0] + _DEEPEST >= len(outlines.entries) - 1


@step
def _after(deal: Array, node: Node, base: int, used: int) -> Node:
    """The node after `base` (0 for none) has moved with the help of the stock's cards `used`.

    Safe cards then go up.
    """
    while True:
        if base:
            node = without_base(deal, node, base)
        free, stock = node.founded | node.loose | base | used, node.stock & ~stock_bits(deal, used)
        founded = from_aces(free)
        node = Node(founded, free ^ founded, node.bases, node.covered, stock, node.talon)
        harmless = next_up(founded) & safe(founded)
        base, used = first(harmless & node.bases), harmless & stock_cards(deal, stock)
        if not base | used:
            return node


@step
def _list_uses(deal: Array, space: Array, frame: Array, base: int) -> None:
    """List the minimal sets of stock cards that let the base move, to a foundation or to a column."""
    node, count = read_node(frame), 0
    stock = stock_cards(deal, node.stock)
    may_go_up = from_aces(node.founded | node.loose | stock)
    means = Means(node.founded, may_go_up, stock, stock)
    for goes_up in (False, True):
        if base & next_up(may_go_up) or not goes_up:
            for index in range(
                repairs(deal, space, node.founded, node.loose, node.bases, base, goes_up, means)
            ):
                frame[_USES + count], count = space[index], count + 1
    frame[_TRYING], frame[_USES_LEFT] = base, count


@step
def outline_result(deal: Array, space: Array, outlines: Outlines, node: Node, stop: Array) -> int:
    """WIN or LOSS in the easier game, or ONGOING if the entries are full or `stop` is set."""
    frames, depth, base, used = outlines.frames, -1, 0, 0
    while not is_full(outlines) and not atomic_load(stop, 0):
        node = _after(deal, node, base, used)
        result = known_result(outlines, node) if node.bases else WIN
        if result == WIN:
            for above in range(depth + 1):
                _store(outlines, read_node(frames[above]), True)
            return WIN
        if result == ONGOING:
            depth += 1
            write_node(frames[depth], node)
            frames[depth, _UNTRIED], frames[depth, _USES_LEFT] = node.bases, 0
        while depth >= 0 and frames[depth, _USES_LEFT] == 0:
            base = first(frames[depth, _UNTRIED])
            if base:
                frames[depth, _UNTRIED] ^= base
                _list_uses(deal, space, frames[depth], base)
            else:
                _store(outlines, read_node(frames[depth]), False)
                depth -= 1
        if depth < 0:
            return LOSS
        frames[depth, _USES_LEFT] -= 1
        node, base = read_node(frames[depth]), frames[depth, _TRYING]
        used = frames[depth, _USES + frames[depth, _USES_LEFT]]
    return ONGOING
