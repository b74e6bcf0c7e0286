"""The transposition table that all threads share.

An entry is a word of findings, then the whole position, so two positions are never confused:

    bits 63-32   31-15       14-3    2-1     0
    score        best move   depth   bound   locked

A thread that finds an entry locked goes on without it.
"""

import numpy as np

from coupsur.games.compiling.bits import atomic_load, atomic_store, compare_and_swap
from coupsur.games.compiling.jit import Array, step
from coupsur.solvers.general.calls import compare, copy
from coupsur.solvers.general.position_set import digest

LOWER, UPPER = 1, 2  # an exact score is both
EXACT = LOWER | UPPER
FINAL = (1 << 12) - 1  # the depth of a bound that holds for the whole game
_MOVES = (1 << 17) - 1
_LOCKED = 1


def new_table(entries: int, width: int) -> Array:
    return np.zeros(entries * (1 + width), np.int64)


@step
def pack(score: int, move: int, depth: int, bound: int) -> int:
    return score << 32 | (move & _MOVES) << 15 | depth << 3 | bound << 1


@step
def unpack(findings: int) -> tuple[int, int, int, int]:
    return findings >> 32, findings >> 15 & _MOVES, findings >> 3 & FINAL, findings >> 1 & EXACT


@step
def bucket_of(entries: int, position: Array) -> int:
    """Where the position's pair of entries starts. The first keeps the deeper result, the second the newer."""
    return (digest(position) & (entries - 2)) * (1 + len(position))


@step
def _lock(table: Array, entry: int, findings: int) -> bool:
    return not findings & _LOCKED and compare_and_swap(table, entry, findings, findings | _LOCKED)


@step
def recall(table: Array, bucket: int, position: Array) -> int:
    """The findings on this position, or 0."""
    size = 1 + len(position)
    for entry in (bucket, bucket + size):
        key, findings = table[entry + 1 : entry + size], atomic_load(table, entry)
        if findings and compare(key, position) == 0 and _lock(table, entry, findings):
            is_same = compare(key, position) == 0  # it may have been rewritten before the lock was taken
            atomic_store(table, entry, findings)
            return findings if is_same else 0
    return 0


@step
def remember(table: Array, bucket: int, position: Array, findings: int) -> None:
    size, entry = 1 + len(position), bucket
    is_deeper = unpack(findings)[2] >= unpack(atomic_load(table, entry))[2]
    if not is_deeper and compare(table[entry + 1 : entry + size], position) != 0:
        entry += size
    if _lock(table, entry, atomic_load(table, entry)):
        copy(position, table[entry + 1 : entry + size])
        atomic_store(table, entry, findings)
