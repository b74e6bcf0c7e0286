"""The table of the positions that a search has entered, for games in which cards are only ever removed.

Such a search stops at its first win and never meets a position on its own path, so any position that it
enters again is lost. An entry may be overwritten, which costs time but never changes a result.

An entry is a set of cards and a *stamp*: the search's number times TIMES, minus the game's time at that
position. So a later search ignores the older entries, and the table never needs clearing.
"""

import numpy as np

from coupsur.games.compiling.bits import atomic_load, highest, quick_slot
from coupsur.games.compiling.jit import Array, step

TIMES = 1 << 10
ENTRY_BYTES = 16
_CARDS, _STAMP = range(2)
_NODES_A_POLL = 1 << 12


def new_table(bits: int) -> Array:
    """An empty table. Its extra last row holds the stamp of the latest search."""
    return np.zeros(((1 << bits) + 1, 2), np.int64)


@step
def new_stamp(table: Array) -> int:
    table[-1, _STAMP] += TIMES
    return table[-1, _STAMP]


@step
def enter(table: Array, cards: int, stamp: int) -> bool:
    """Store a position.

    Return False if this search has already met these cards, at this time or an earlier one.
    """
    slot = quick_slot(cards, highest(len(table)))
    if table[slot, _CARDS] == cards and table[slot, _STAMP] >= stamp:
        return False
    table[slot, _CARDS], table[slot, _STAMP] = cards, stamp
    return True


@step
def must_end(nodes: int, effort: int, stop: Array) -> bool:
    return nodes > effort or (nodes % _NODES_A_POLL == 0 and atomic_load(stop, 0) != 0)
