"""The positions that a search has visited, each with the cards of the stock that were on offer there.

A winning line continues with one card of the offer, or with none. So a position that comes again is searched
only for the cards that are new. A slot has a key, and a word with those cards and a tag above them. The tag
is the pass, and for a held card, also the size of the hand.
"""

import numpy as np

from coupsur.games.compiling.bits import mix
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.families.cards.klondike import MOST_IN_STOCK
from coupsur.solvers.families.patience.klondike.masks import heights
from coupsur.solvers.families.patience.klondike.nodes import Node, Talon, with_talon

SLOT_BYTES = 16
_TAG, _LAP, _COVERED = 32, 3, MOST_IN_STOCK + 16  # shifts
_IN_USE = 1 << 62


def new_visits(slots: int) -> Array:
    """`slots` is a power of two, and the caller keeps half of them free."""
    return np.zeros((slots, 2), np.int64)


@step
def _slot(visits: Array, key: int, tag: int) -> int:
    last = len(visits) - 1
    slot = (mix(key) + tag) & last
    while visits[slot, 0] and (visits[slot, 0] != key or visits[slot, 1] >> _TAG != tag):
        slot = (slot + 1) & last
    return slot


@step
def _key(node: Node) -> int:
    return _IN_USE | node.covered << _COVERED | heights(node.founded) << MOST_IN_STOCK | node.stock


@step
def _mark(visits: Array, key: int, tag: int, cards: int) -> tuple[int, int]:
    slot = _slot(visits, key, tag)
    is_new, cards = visits[slot, 0] == 0, cards & ~visits[slot, 1]
    visits[slot, 0] = key
    visits[slot, 1] |= tag << _TAG | cards
    return cards, 1 if is_new else 0


@step
def visit(visits: Array, node: Node) -> tuple[Node, int]:
    """Mark a node as visited.

    Return it with its offer cut down to what is new, and the number of slots newly filled.
    """
    key, talon, held = _key(node), node.talon, 0
    offer, filled = _mark(visits, key, talon.lap << _LAP, talon.offer)
    if talon.held:
        held, more = _mark(visits, key, talon.lap << _LAP | talon.hand, talon.held)
        filled += more
    return with_talon(node, Talon(offer, held, talon.hand, talon.lap)), filled


@step
def is_spent(node: Node) -> bool:
    return not node.talon.offer | node.talon.held


@step
def forget(visits: Array, node: Node) -> None:
    """Undo `visit`. The node must be the one that `visit` returned."""
    key, talon = _key(node), node.talon
    visits[_slot(visits, key, talon.lap << _LAP), 1] &= ~talon.offer
    if talon.held:
        visits[_slot(visits, key, talon.lap << _LAP | talon.hand), 1] &= ~talon.held


@kernel
def copy_visits(old: Array, new: Array) -> None:
    for slot in range(len(old)):
        if old[slot, 0]:
            to = _slot(new, old[slot, 0], old[slot, 1] >> _TAG)
            new[to, 0], new[to, 1] = old[slot, 0], old[slot, 1]
