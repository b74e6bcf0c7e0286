"""The transposition table of Khol. It serves one order of the stock, and an entry serves a position under many scores.

A bucket is a cache line with two entries, and a new position replaces the one that took less work. An entry is four
words, of which the first two hold its exact key:

    the table, the plays left, and who took last
    both hands, and above them the logarithm of the work
    the newer thresholds
    the older thresholds

Thresholds are those of `capture_table.py`: the low half of a word is for the side to move, and the high half for the
other side.
"""

from typing import TypeAlias

import numpy as np

from coupsur.games.compiling.bits import highest, lowest, mix, plus, prefetch
from coupsur.games.compiling.jit import Array, step
from coupsur.games.compiling.vectors import aligned
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.solvers.families.hands.double_dummy.capture_scores import GREATEST, GUARDS, lesser, opposed
from coupsur.solvers.families.hands.double_dummy.capture_table import UNKNOWN

Key: TypeAlias = tuple[int, int]

HAND_SIZE = 4
_TABLE, _HANDS, _NEWER, _OLDER, _ENTRY = range(5)
_BUCKET, _HALF = 2 * _ENTRY, 32
BUCKET_BYTES = 8 * _BUCKET
_LEFT_AT, _LAST_AT = CARDS_IN_A_PACK, CARDS_IN_A_PACK + 6
_INDEX_BITS = 7  # enough for the index of a bit, or 64 for none
_HAND_BITS = HAND_SIZE * _INDEX_BITS
_WORK_AT = 2 * _HAND_BITS
_ABSENT = -1


def new_entries(buckets: int) -> Array:
    """The number of buckets is a power of 2."""
    return aligned(_BUCKET * buckets)


@step
def _packed(hand: int) -> int:
    """Pack a hand as the indexes of its set bits, of which it has at most HAND_SIZE."""
    packed = 0
    for _ in range(HAND_SIZE):
        packed, hand = packed << _INDEX_BITS | lowest(hand), hand & hand - 1
    return packed


@step
def key_of(hand: int, other: int, table: int, last: int, left: int) -> Key:
    return table | left << _LEFT_AT | last << _LAST_AT, _packed(hand) << _HAND_BITS | _packed(other)


@step
def fetch_bucket(entries: Array, key: Key) -> int:
    """Return the key's bucket, and prefetch it."""
    bucket = mix(plus(mix(key[0]), key[1])) & len(entries) - _BUCKET
    prefetch(entries, bucket)
    return bucket


@step
def _word(entries: Array, at: int) -> int:
    return entries[np.uint64(at)]  # Numba then skips its test for a negative index


@step
def _find(entries: Array, bucket: int, key: Key) -> int:
    for entry in (bucket, bucket + _ENTRY):
        if (_word(entries, entry + _TABLE), _word(entries, entry + _HANDS) & (1 << _WORK_AT) - 1) == key:
            return entry
    return _ABSENT


@step
def _reaches(score: int, threshold: int) -> bool:
    return ((score | GUARDS) - threshold) & GUARDS == GUARDS


@step
def probe(entries: Array, bucket: int, key: Key, score: int) -> int:
    """The verdict for the side to move with this score, or `UNKNOWN`."""
    entry = _find(entries, bucket, key)
    if entry != _ABSENT:
        for thresholds in (_word(entries, entry + _NEWER), _word(entries, entry + _OLDER)):
            if _reaches(score, thresholds & GREATEST):
                return score - (thresholds & GREATEST)
            if _reaches(opposed(score), thresholds >> _HALF):
                return ~(opposed(score) - (thresholds >> _HALF))
    return UNKNOWN


@step
def store(entries: Array, bucket: int, key: Key, score: int, verdict: int, visits: int) -> None:
    entry, hands = _find(entries, bucket, key), key[1] | highest(visits) << _WORK_AT
    if entry == _ABSENT:
        entry = bucket + _ENTRY * (_word(entries, bucket + _ENTRY + _HANDS) < _word(entries, bucket + _HANDS))
        entries[entry + _TABLE], entries[entry + _HANDS] = key[0], hands
        entries[entry + _NEWER] = entries[entry + _OLDER] = GREATEST | GREATEST << _HALF
    entries[entry + _HANDS] = max(entries[entry + _HANDS], hands)
    winning, slack, shift = (score, verdict, 0) if verdict >= 0 else (opposed(score), ~verdict, _HALF)
    threshold, former = winning - lesser(winning, slack), entries[entry + _NEWER] >> shift & GREATEST
    entries[entry + _NEWER] ^= (former ^ threshold) << shift
    if not _reaches(former, threshold):  # the former still proves something that the new one does not
        entries[entry + _OLDER] = entries[entry + _OLDER] & ~(GREATEST << shift) | former << shift
