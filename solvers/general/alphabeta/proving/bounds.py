"""The prover's transposition table, which holds proven bounds and is shared by all threads.

It uses *short scores*: a win in n plies is TOP - n, a loss is the negative of that, and a draw is 0. A slot
holds an entry and then the whole position, so two positions are never confused. An entry is one word:

    bits 63-58   57-42   41-26   25-1      0
    work         upper   lower   version   locked

`work` is the bit length of the number of nodes that the proof took. A bucket has two slots, and the one with
less work is replaced. A writer locks the slot and raises its version. A reader takes no lock: it reads the
entry before and after the position, and trusts the slot only if the two agree.
"""

import numpy as np

from coupsur.games.compiling.bits import (
    atomic_load,
    atomic_store,
    compare_and_swap,
    prefetch,
    shift_right,
    times,
)
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.vectors import aligned
from coupsur.games.compiling.views import row_at

TOP = 30_000
MULTIPLIER = 0x2545F4914F6CDD1D
_LOCKED, _VERSION, _SCORE = 1, (1 << 26) - 1, (1 << 16) - 1
_LOWER, _UPPER, _WORK = 26, 42, 58
_LINE = 8  # words of a cache line


@step
def further(score: int, plies: int) -> int:
    """The score of the same result as seen from `plies` plies earlier."""
    return score - plies if score > 0 else score + plies if score < 0 else 0


@step
def hashed(position: Array) -> int:
    """A hash of the position. Its high bits are the best mixed, so buckets are chosen by them."""
    number = 0
    for word in range(len(position)):
        number = times(number ^ shift_right(number, 29) ^ position[word], MULTIPLIER)
    return times(number ^ shift_right(number, 32), MULTIPLIER)


def bucket_words(width: int) -> int:
    """The words in a bucket.

    Six-word buckets are padded to a cache line, so that none straddles two lines.
    """
    return _LINE if width == 2 else 2 + 2 * width


_bucket_words = step(bucket_words)


def new_table(buckets: int, width: int) -> Array:
    """An empty table. Its last word holds the number of buckets."""
    table = aligned(buckets * bucket_words(width) + 1)
    table[-1] = buckets
    return table


@step
def _bucket(table: Array, number: int, width: int) -> int:
    return shift_right(shift_right(number, 32) * table[np.uint64(len(table) - 1)], 32) * _bucket_words(width)


@step
def fetch(table: Array, number: int, width: int) -> None:
    prefetch(table, _bucket(table, number, width))


@step
def _holds(table: Array, slot: int, position: Array) -> bool:
    differs = 0
    for word in range(len(position)):
        differs |= atomic_load(table, slot + 1 + word) ^ position[word]
    return differs == 0


@step
def _unpack(entry: int) -> tuple[int, int]:
    return (entry >> _LOWER & _SCORE) - TOP, (entry >> _UPPER & _SCORE) - TOP


@step
def probe(table: Array, number: int, position: Array) -> tuple[int, int]:
    """The proven lower and upper bounds on the position's score. `number` is the position's hash."""
    bucket = _bucket(table, number, len(position))
    for slot in (bucket, bucket + 1 + len(position)):
        entry = atomic_load(table, slot)
        if (
            _holds(table, slot, position)
            and entry
            and not entry & _LOCKED
            and atomic_load(table, slot) == entry
        ):
            return _unpack(entry)
    return -TOP, TOP


@step
def store(table: Array, number: int, position: Array, lower: int, upper: int, work: int) -> None:
    """`work` is at least 1. A thread that finds the slot locked goes on without storing."""
    first = _bucket(table, number, len(position))
    second = first + 1 + len(position)
    one, other = atomic_load(table, first), atomic_load(table, second)
    in_first, in_second = _holds(table, first, position), _holds(table, second, position)
    is_cheaper = shift_right(one, _WORK) <= shift_right(other, _WORK)
    slot, entry = (first, one) if in_first or (is_cheaper and not in_second) else (second, other)
    if entry & _LOCKED or not compare_and_swap(table, slot, entry, entry | _LOCKED):
        return
    if entry and (in_first or in_second):
        least, most = _unpack(entry)
        lower, upper, work = max(lower, least), min(upper, most), max(work, shift_right(entry, _WORK))
    for word in range(len(position)):
        atomic_store(table, slot + 1 + word, position[word])
    bounds = upper + TOP << _UPPER | lower + TOP << _LOWER
    atomic_store(table, slot, work << _WORK | bounds | entry + 2 & _VERSION)


@kernel
def carry_over(old: Array, new: Array, width: int, start: int, stop: int) -> None:
    """Copy buckets `start` to `stop` into a larger table.

    Buckets are ordered by hash, so both tables are accessed in order.
    """
    for number in range(2 * start, 2 * stop):
        slot = (number >> 1) * _bucket_words(width) + (number & 1) * (1 + width)
        entry, position = old[slot], row_at(old, slot + 1, width)
        if entry:
            lower, upper = _unpack(entry)
            store(new, hashed(position), position, lower, upper, shift_right(entry, _WORK))
