"""The transposition table of Place nette. One entry serves a position under many scores.

An entry is a cache line: the three words of its exact key, then its most recent thresholds. A *threshold* is
a score minus its slack, so a side wins with any score that is at least the threshold in every byte. Each word
holds a threshold for the side to move in its low half, and one for the other side in its high half.
"""

from typing import TypeAlias

import numpy as np

from coupsur.games.compiling.bits import lowest, mix, quick_slot
from coupsur.games.compiling.jit import Array, step
from coupsur.games.compiling.vectors import aligned, equal, filled, loader
from coupsur.solvers.families.hands.double_dummy.capture_scores import GREATEST, GUARDS, lesser, opposed

Key: TypeAlias = tuple[int, int, int]

UNKNOWN = 1 << 62  # differs from every verdict
_SLOT_BITS = 14
_ENTRY, _KEY, _HALF = 8, 3, 32
_load = loader(_ENTRY)


def new_entries() -> Array:
    return aligned(_ENTRY << _SLOT_BITS)


@step
def entry_of(key: Key) -> int:
    return _ENTRY * np.int64(quick_slot(mix(key[0]) ^ key[1], _SLOT_BITS))  # type: ignore[return-value]


@step
def _holds(entries: Array, entry: int, key: Key) -> bool:
    return (entries[entry], entries[entry + 1], entries[entry + 2]) == key


@step
def probe(entries: Array, entry: int, key: Key, score: int) -> int:
    """The verdict for the side to move with this score, or `UNKNOWN`."""
    if not _holds(entries, entry, key):
        return UNKNOWN
    words = _load(entries, entry)
    guarded = filled(words, score | GUARDS | (opposed(score) | GUARDS) << _HALF) - words
    # A byte's guard bit survives the subtraction if the score reaches the threshold in that byte.
    wins = equal(guarded & GUARDS, GUARDS) >> _KEY
    if wins:
        return score - (entries[entry + _KEY + lowest(wins)] & GREATEST)
    losses = equal(guarded & GUARDS << _HALF, GUARDS << _HALF) >> _KEY
    if losses:
        return ~(opposed(score) - (entries[entry + _KEY + lowest(losses)] >> _HALF))
    return UNKNOWN


@step
def store(entries: Array, entry: int, key: Key, score: int, verdict: int) -> None:
    """Store a verdict.

    It replaces the winning side's oldest threshold, or the whole entry of another position.
    """
    if not _holds(entries, entry, key):
        entries[entry], entries[entry + 1], entries[entry + 2] = key
        for at in range(entry + _KEY, entry + _ENTRY):
            entries[at] = GREATEST | GREATEST << _HALF
    winning, slack, shift = (score, verdict, 0) if verdict >= 0 else (opposed(score), ~verdict, _HALF)
    newer = winning - lesser(winning, slack) << shift
    for at in range(entry + _KEY, entry + _ENTRY):
        older = entries[at] & GREATEST << shift
        entries[at] ^= older ^ newer
        newer = older
