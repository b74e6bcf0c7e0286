"""Shuffle deals of Chemise straight into the words that `lanes.py` plays."""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.compiling.vectors import aligned
from coupsur.games.equipment.luck import below
from coupsur.solvers.families.battles.lanes import ASK, ASK_BITS, UNFINISHED, WORDS, play_all
from coupsur.solvers.families.battles.queues import (
    CARDS,
    ENDS,
    LAID,
    RING,
    RINGS,
    SEAT,
    TABLE,
    TURNS,
    UNNAMED,
    pack_in,
)
from coupsur.solvers.families.battles.replay import END, Deals, Replayer


class Batch(NamedTuple):
    """Each deal is one pile: the leader's hand, and then the other's."""

    attacks: Array
    asks: Array
    records: Array


def packed(kinds: list[int]) -> tuple[int, int]:
    """The attacks and the asks of a pile."""
    attacks = sum(1 << place for place, kind in enumerate(kinds) if kind)
    return attacks, sum(kind - 1 << ASK_BITS * index for index, kind in enumerate(filter(None, kinds)))


def unpacked(template: Array, attacks: int, asks: int) -> Array:
    """A copy of the freshly loaded game `template`, with its two hands replaced by this packed pile."""
    game, leader = template.copy(), int(template[SEAT])
    places = [RINGS + RING * seat + at for seat in (leader, 1 - leader) for at in range(game[ENDS + seat])]
    for index, place in enumerate(places):
        game[place] = (asks & ASK) + 1 if attacks >> index & 1 else 0
        asks >>= ASK_BITS * (attacks >> index & 1)
    return game


def _before_the_trick(game: Array) -> Array:
    """Rewind a freshly loaded game to the start of its trick: the table's cards go back to the hands."""
    laid: tuple[list[int], list[int]] = [], []  # by the leader, and by the other
    mover = owed = 0
    for kind in game[TABLE : TABLE + game[LAID]].tolist():
        laid[mover].append(kind)
        if kind > 0 or (not kind and not owed):
            mover = 1 - mover
        owed = kind or max(owed - 1, 0)
    earlier = np.zeros_like(game)
    earlier[SEAT] = leader = game[SEAT] ^ mover
    for seat in range(2):
        hand, start = laid[seat ^ leader] + pack_in(game, seat), RINGS + RING * seat
        earlier[ENDS + seat], earlier[start : start + len(hand)] = len(hand), hand
    return earlier


class PackedDeals:
    def __init__(self, replayer: Replayer) -> None:
        self._replayer = replayer

    def sampled(self, deals: Deals, seed: int, count: int, stop: Array) -> Array:
        """The same as `Replayer.sampled`, but quicker.

        Positions with an empty hand are passed on to that method.
        """
        if not deals.game[ENDS : ENDS + 2].all():
            return self._replayer.sampled(deals, seed, count, stop)
        game = _before_the_trick(deals.game)
        records = self.played(
            Deals(game, np.flatnonzero(game == UNNAMED), deals.kinds), seed, count, stop
        ).records
        records[TURNS : CARDS + 1] -= deals.game[LAID]
        return records

    def played(self, deals: Deals, seed: int, count: int, stop: Array) -> Batch:
        """Random deals of a position between two tricks. The few that last very long are replayed one by one."""
        leader = int(deals.game[SEAT])
        leading = pack_in(deals.game, leader)
        pile = np.array(leading + pack_in(deals.game, 1 - leader))
        known = np.flatnonzero(pile > 0)
        places = np.concatenate([known, np.flatnonzero(pile == UNNAMED)])
        kinds = np.concatenate([pile[known], deals.kinds[deals.kinds > 0]])
        (attacks, asks), records = np.empty((2, count), np.int64), np.empty((END + 1, count), np.int64)
        _shuffle_all(places, kinds, len(known), seed, attacks, asks)
        play_all(attacks, asks, leader, len(leading), len(pile), aligned(WORDS), records)
        for number in np.flatnonzero(records[END] == UNFINISHED).tolist():
            game = unpacked(deals.game, int(attacks[number]), int(asks[number]))
            records[:, number] = self._replayer.sampled(Deals(game, places[:0], kinds[:0]), 0, 1, stop)[:, 0]
        return Batch(attacks, asks, records)


@kernel
def _shuffle_all(places: Array, kinds: Array, known: int, counter: int, attacks: Array, asks: Array) -> None:
    """Deal the attacks at random: `kinds[n]` lies at `places[n]`.

    The first `known` stay put, and the others draw their places by a partial Fisher-Yates shuffle.
    """
    fixed = 0
    for index in range(known):
        fixed |= 1 << places[index]
    for deal in range(len(attacks)):
        pile, its_asks = fixed, 0
        for index in range(known, len(kinds)):
            counter += 1
            other = np.uint64(index + below(counter, len(places) - index))
            places[index], places[other] = places[other], places[index]
            pile |= 1 << places[index]
        for index in range(len(kinds)):
            its_asks |= kinds[index] - 1 << ASK_BITS * popcount(pile & (1 << places[index]) - 1)
        attacks[deal], asks[deal] = pile, its_asks
