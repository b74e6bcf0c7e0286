"""The plays of Khol. A play is a word: the set of cards that it takes, and above it the card played.

A *way* to take is a set of different ranks that add up to a numeral, or the rank of a jack, queen or king. There are
45, so a set of ways is a word, and the ways that a table offers are looked up by its ranks. Only the deal can put two
cards of one rank on the table. While they lie there, the sums are found by backtracking.
"""

import numpy as np

from coupsur.games.compiling.bits import extract, lowest, popcount
from coupsur.games.compiling.jit import Array, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, RANKS
from coupsur.solvers.families.hands.double_dummy.capture_plays import list_sums
from coupsur.solvers.families.hands.double_dummy.khol_scores import (
    CLUBS,
    ONE_RANK,
    PLAIN,
    PRIZE_WORTH,
    PRIZES,
    gain_of,
)

_NUMERALS = 10
_CARD_AT = CARDS_IN_A_PACK

_RANK_SETS = np.arange(1 << len(RANKS))  # with one bit for each rank
_MEMBERS = _RANK_SETS[:, None] >> np.arange(len(RANKS)) & 1
_SIZES, _TOTALS = _MEMBERS.sum(axis=1), _MEMBERS @ np.arange(1, len(RANKS) + 1)
_WAYS = np.flatnonzero((_SIZES == 1) | (_SIZES > 1) & (_TOTALS <= _NUMERALS))


def _as_ways(flags: Array) -> Array:
    return flags @ (1 << np.arange(len(_WAYS)))


# For each set of ranks: the ways that lie within it, the ways that use any of its ranks, and the ways that a
# card of one of its ranks can take.
_OFFERED = _as_ways(_RANK_SETS[:, None] & _WAYS == _WAYS)
_USING = _as_ways(_RANK_SETS[:, None] & _WAYS != 0)
_TAKEN_BY = _as_ways(_MEMBERS[:, _TOTALS[_WAYS] - 1])
_CARDS_OF_WAY = _MEMBERS[_WAYS] @ (ONE_RANK << 4 * np.arange(len(RANKS)))
_OF_TWO_OR_MORE, _OF_THREE_OR_MORE = (int(_as_ways(_SIZES[_WAYS] >= size)) for size in (2, 3))


@step
def ranks_of(cards: int) -> int:
    """A bit for each rank that is among these cards."""
    merged = cards | cards >> 1
    return extract(merged | merged >> 2, PLAIN)


@step
def card_of(play: int) -> int:
    return play >> _CARD_AT


@step
def outcome_of(play: int, table: int) -> tuple[int, int]:
    """The table after a play, and its gain, which is 0 if it takes nothing."""
    played, taken = 1 << card_of(play), play & (1 << _CARD_AT) - 1
    return (table ^ taken, gain_of(taken) + gain_of(played)) if taken else (table | played, 0)


@step
def _list_takes(plays: Array, end: int, table: int, rank: int) -> int:
    """Append to `plays` each set of cards that a card of this rank can take. Return the new end."""
    ranks = ranks_of(table)
    if popcount(ranks) < popcount(table):
        return list_sums(plays, end, table if rank < _NUMERALS else table & ONE_RANK << 4 * rank, rank + 1)
    ways = _OFFERED[ranks] & _TAKEN_BY[1 << rank]
    while ways:
        plays[end] = table & _CARDS_OF_WAY[lowest(ways)]
        end, ways = end + 1, ways & ways - 1
    return end


@step
def list_plays(plays: Array, first: int, hand: int, table: int, must_take: bool) -> int:
    """Write the plays from `first` on, and return their end.

    A plain card never takes while a scoring card of its rank is in the hand. Taking with that one instead leads to the
    same game, except that the scoring card is already won.
    """
    twos = PLAIN << 1
    cards, idle, end = (hand | (hand & twos) >> 1) & ~twos, 0, first
    while cards:
        card, cards = lowest(cards), cards & cards - 1
        start, end = end, _list_takes(plays, end, table, card >> 2)
        idle |= (start == end) << card
        if PLAIN >> card & 1 and cards >> card & ONE_RANK:
            end = start
        for at in range(start, end):
            plays[at] |= card << _CARD_AT
    if must_take and end > first:
        return end
    while idle:
        plays[end] = lowest(idle) << _CARD_AT
        end, idle = end + 1, idle & idle - 1
    return end


@step
def can_take(plays: Array, free: int, card: int, table: int) -> bool:
    """Whether the card can take anything. This uses `plays` from `free` on as working space."""
    return _list_takes(plays, free, table, card >> 2) > free


@step
def threat_of(hand: int, table: int, worths: tuple[int, int]) -> int:
    """A guess at the worth of the best capture that a hand has."""
    ways = _OFFERED[ranks_of(table)] & _TAKEN_BY[ranks_of(hand)]
    cards = 2 * (ways != 0) + (ways & _OF_TWO_OR_MORE != 0) + (ways & _OF_THREE_OR_MORE != 0)
    clubs = (ways & _USING[ranks_of(table & CLUBS)] != 0) + (ways & _TAKEN_BY[ranks_of(hand & CLUBS)] != 0)
    prizes = ways & (_USING[ranks_of(table & PRIZES)] | _TAKEN_BY[ranks_of(hand & PRIZES)]) != 0
    return worths[0] * cards + worths[1] * clubs + PRIZE_WORTH * prizes
