"""A hash set of positions that threads fill concurrently.

Each position gets the next free number, and keeps it.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import (
    atomic_add,
    atomic_load,
    atomic_store,
    compare_and_swap,
    mix,
    prefetch,
)
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.solvers.general.calls import compare, copy

MOST_POSITIONS = 1 << 30
_AHEAD = 16  # how many keys ahead `index_keys` prefetches slots
_FREE, _CLAIMED = 0, -1  # any other slot holds a position's number, plus one


class PositionSet(NamedTuple):
    keys: Array
    slots: Array
    size: Array  # one word


def position_set(capacity: int, width: int) -> PositionSet:
    """`capacity` is a power of two. The caller keeps the size within it."""
    keys = np.empty((capacity, width), np.int64)
    return PositionSet(keys, np.zeros(2 * capacity, np.int32), np.zeros(1, np.int64))


@step
def digest(position: Array) -> int:
    hashed = 0
    for word in range(len(position)):
        hashed = mix(hashed ^ position[word])
    return hashed


@step
def locate(known: PositionSet, position: Array, add: bool) -> int:
    """The position's number. An absent position is added if `add` is set, and otherwise gives -1."""
    return locate_from(known, digest(position), position, add)


@step
def fetch_slot(known: PositionSet, hashed: int) -> None:
    prefetch(known.slots, hashed & (len(known.slots) - 1))


@step
def fetch_key(known: PositionSet, hashed: int) -> None:
    """Start loading the key that `locate_from` will compare first."""
    held = atomic_load(known.slots, hashed & (len(known.slots) - 1))
    prefetch(known.keys, max(held - 1, 0) * known.keys.shape[1])


@step
def locate_from(known: PositionSet, slot: int, position: Array, add: bool) -> int:
    """As `locate`, given the position's `digest`."""
    while True:
        slot &= len(known.slots) - 1
        held = atomic_load(known.slots, slot)
        if held == _FREE:
            if not add:
                return -1
            if compare_and_swap(known.slots, slot, _FREE, _CLAIMED):
                number = atomic_add(known.size, 0, 1)
                copy(position, known.keys[number])
                atomic_store(known.slots, slot, number + 1)
                return number
        elif held != _CLAIMED:
            if compare(known.keys[held - 1], position) == 0:
                return held - 1
            slot += 1


@kernel
def index_keys(known: PositionSet, start: int, stop: int) -> None:
    """Enter the keys from `start` to `stop` in the hash table. They must be in `keys`, and distinct."""
    for number in range(start, stop):
        fetch_slot(known, digest(known.keys[min(number + _AHEAD, stop - 1)]))
        slot = digest(known.keys[number])
        while not compare_and_swap(known.slots, slot & (len(known.slots) - 1), _FREE, number + 1):
            slot += 1
