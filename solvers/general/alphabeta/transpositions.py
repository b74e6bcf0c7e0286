"""The transposition table that all threads share.

A slot holds an entry and then the whole position, so two positions are never confused. An entry is one word:

    bits 63-32   31-15       14-3    2-1     0
    score        best move   depth   bound   locked

A thread that finds a slot locked goes on without it.
"""

import numpy as np

from coupsur.games.compiling.bits import atomic_load, atomic_store, compare_and_swap
from coupsur.games.compiling.jit import Array, step
from coupsur.solvers.general.calls import compare, copy
from coupsur.solvers.general.position_set import digest

LOWER, UPPER = 1, 2  # an exact score is both
EXACT = LOWER | UPPER
FINAL = (1 << 12) - 1  # the depth stored with a bound that holds at any depth
_MOVES = (1 << 17) - 1
_LOCKED = 1


def new_table(slots: int, width: int) -> Array:
    return np.zeros(slots * (1 + width), np.int64)


@step
def pack(score: int, move: int, depth: int, bound: int) -> int:
    return score << 32 | (move & _MOVES) << 15 | depth << 3 | bound << 1


@step
def unpack(entry: int) -> tuple[int, int, int, int]:
    return entry >> 32, entry >> 15 & _MOVES, entry >> 3 & FINAL, entry >> 1 & EXACT


@step
def bucket_of(slots: int, position: Array) -> int:
    """Where the position's pair of slots starts. The first keeps the deeper result, the second the newer."""
    return (digest(position) & (slots - 2)) * (1 + len(position))


@step
def _lock(table: Array, slot: int, entry: int) -> bool:
    return not entry & _LOCKED and compare_and_swap(table, slot, entry, entry | _LOCKED)


@step
def probe(table: Array, bucket: int, position: Array) -> int:
    """The entry of this position, or 0 if the table has none."""
    size = 1 + len(position)
    for slot in (bucket, bucket + size):
        key, entry = table[slot + 1 : slot + size], atomic_load(table, slot)
        if entry and compare(key, position) == 0 and _lock(table, slot, entry):
            is_same = compare(key, position) == 0  # it may have been rewritten before the lock was taken
            atomic_store(table, slot, entry)
            return entry if is_same else 0
    return 0


@step
def store(table: Array, bucket: int, position: Array, entry: int) -> None:
    size, slot = 1 + len(position), bucket
    is_deeper = unpack(entry)[2] >= unpack(atomic_load(table, slot))[2]
    if not is_deeper and compare(table[slot + 1 : slot + size], position) != 0:
        slot += size
    if _lock(table, slot, atomic_load(table, slot)):
        copy(position, table[slot + 1 : slot + size])
        atomic_store(table, slot, entry)
