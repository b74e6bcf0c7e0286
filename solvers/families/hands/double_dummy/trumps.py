"""Atout (Briscola) with every card known, by backward induction with one level for each trick.

The cards are numbered in the order in which they reach a hand, and those that have done so are the *pool*.
Just after a trick, a position consists of the trick's winner, who leads next, and the cards of the pool that
each side has kept. A *level* has a byte for each such position: the points that side 0 will still take. Side
0 is the side to move at the root.

    level[leader][index of side 0's cards][index of side 1's cards]

Sets of one size are indexed in colexicographic order, so a set has the same index in every pool, and the
pairs with the same higher card are adjacent. Those pairs are computed together, in one vector. An impossible
position, in which both sides hold the same card, gets a meaningless byte that no real position reads.
"""

import math
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from coupsur.games.compiling.bits import atomic_load, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, routine, step
from coupsur.games.compiling.vectors import aligned, filled, loader, maximum, minimum, store
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, RANKS

Lanes: TypeAlias = Any

_POINTS = np.array([{"A": 11, "3": 10, "K": 4, "Q": 3, "J": 2}.get(rank, 0) for rank in RANKS])
_STRENGTH = np.array(["2456789TJQK3A".index(rank) for rank in RANKS])
_FULL_HAND = 3
_WIDTH = 32
_ROW = 2 * _WIDTH  # room for the whole pack, in whole vectors
_BARRED = 128  # more than the 120 points of the pack, and small enough to add to them in a byte
_load = loader(_WIDTH)


class _Level(NamedTuple):
    points: Array
    sets: int  # how many sets of cards a side may have kept


class _Play(NamedTuple):
    """One play of side 0, against a vector of side 1's pairs with adjacent low cards and one high card.

    Nothing here depends on the high card. In each tuple, the first vector is for side 0 winning the trick,
    and the second for side 1.
    """

    gain: int  # where the card's gains start
    won: int  # where the later positions start, if side 0 wins the trick
    lost: int
    singles: int  # add the card that side 1 keeps from its pair, to get the index of its next set
    against_low: tuple[Lanes, Lanes]  # the gain from the trick
    against_drawn: tuple[Lanes, Lanes]
    keeping_low: tuple[Lanes, Lanes]  # the points from the later tricks


class TrumpSolver:
    """For one thread. Setting `stop[0]` ends its work, and leaves the results meaningless."""

    def __init__(self, stop: Array) -> None:
        pairs = CARDS_IN_A_PACK * (CARDS_IN_A_PACK - 1) // 2
        self._stop = stop
        self._cards = np.zeros(CARDS_IN_A_PACK, np.int64)
        self._gains = aligned(2 * CARDS_IN_A_PACK * 2 * _ROW, np.uint8)
        self._levels = tuple(aligned(2 * pairs * pairs + _WIDTH, np.uint8) for _ in range(2))

    def margins(
        self, hand: Array, other: Array, led: Array, trumps: Array, stock: Array, stock_size: Array
    ) -> Array:
        """For each row, the points that the side to move will still take, less those that the other will.

        `hand` and `other` are sets of cards, and `led` is the card that the other has just led, or -1. With that
        card, the hands have the same size, which is at most 3. The stock's size is even, and a trick's winner
        draws first.
        """
        margins = np.zeros(len(hand), np.int32)
        rows = (np.ascontiguousarray(a, np.int64) for a in (hand, other, led, trumps, stock, stock_size))
        _solve_rows(*rows, self._cards, self._gains, *self._levels, self._stop, margins)
        return margins

    def line(self, hand: int, other: int, led: int, trumps: int, stock: Array) -> tuple[int, list[int]]:
        """For one unfinished position: its margin, as `margins` gives it, and the cards of a best line."""
        line, shapes = np.zeros(2 * hand.bit_count() + len(stock), np.int64), np.zeros((_ROW, 2), np.int64)
        margin = _best_line(
            hand, other, led, trumps, stock, self._cards, self._gains, self._every_level, shapes, line
        )
        return margin, line[int(led >= 0) :].tolist()

    @cached_property
    def _every_level(self) -> Array:
        pools = range(0, CARDS_IN_A_PACK + 1, 2)
        return np.empty(sum(2 * math.comb(pool, 2) ** 2 + _ROW**2 for pool in pools), np.uint8)


@step
def _choose(pool: int, size: int) -> int:
    """The binomial coefficient, for a size of at most 2."""
    return 1 if size == 0 else pool if size == 1 else pool * (pool - 1) >> 1


@step
def _pair(low: int, high: int) -> int:
    return _choose(high, 2) + low


@step
def _index(kept: int) -> int:
    higher = kept & kept - 1
    return _pair(lowest(kept), lowest(higher)) if higher else lowest(kept) if kept else 0


@step
def _row(level: _Level, leader: int, index: int) -> int:
    """The offset in the level of the positions in which side 0 holds the set with this index."""
    return (leader * level.sets + index) * level.sets


@step
def _gains_of(leader: int, card: int) -> int:
    """The offset of the two rows that hold side 0's gain from playing this card against each other card.

    The first row is for side 0 winning the trick, and the second for side 1. The row of the side that does not win
    has `_BARRED`, so a minimum picks the true outcome with no branch.
    """
    return (leader * CARDS_IN_A_PACK + card) * 2 * _ROW


@step
def _byte(array: Array, at: int) -> int:
    return np.int64(array[np.uint64(at)])  # type: ignore[return-value]


@step
def _beats(reply: int, lead: int, trumps: int) -> bool:
    if reply % 4 == lead % 4:
        return bool(_STRENGTH[reply // 4] > _STRENGTH[lead // 4])
    return reply % 4 == trumps


@step
def _tabulate_gains(gains: Array, cards: Array, count: int, trumps: int) -> None:
    for ours in range(count):
        for theirs in range(count):
            card, against = cards[ours], cards[theirs]
            points = _POINTS[card // 4] + _POINTS[against // 4]
            for leader in range(2):
                wins = _beats(card, against, trumps) if leader else not _beats(against, card, trumps)
                at = _gains_of(leader, ours) + theirs
                gains[at], gains[at + _ROW] = (points, _BARRED) if wins else (_BARRED, 0)


@step
def _after_trick(
    gains: Array, after: _Level, leader: int, ours: int, theirs: int, lead: int, reply: int
) -> tuple[int, int]:
    """Side 0's points from this trick on, if these two cards are played, and the side that wins the trick."""
    card, against = (reply, lead) if leader else (lead, reply)
    at = _gains_of(leader, card) + against
    winner = 1 if gains[at] == _BARRED else 0
    kept = _row(after, winner, _index(ours ^ 1 << card)) + _index(theirs ^ 1 << against)
    return _byte(gains, at + winner * _ROW) + _byte(after.points, kept), winner


@routine
def _play_trick(gains: Array, after: _Level, leader: int, ours: int, theirs: int, allowed: int) -> int:
    """Side 0's points from one position with whole hands, in which the leader plays one of the `allowed` cards."""
    sign = -1 if leader else 1
    leads, best = (theirs if leader else ours) & allowed, -_BARRED
    while leads:
        replies, worst = ours if leader else theirs, _BARRED
        while replies:
            points, _ = _after_trick(gains, after, leader, ours, theirs, lowest(leads), lowest(replies))
            worst, replies = min(worst, sign * points), replies & replies - 1
        best = max(best, worst)
        leads &= leads - 1
    return sign * best


@step
def _fill_small(level: _Level, after: _Level, gains: Array, size: int, pool: int, draws: bool) -> None:
    """A level at which each side has kept one card, or none."""
    for leader in range(2):
        drawn, drawn_by_them = (1 << pool + leader, 1 << pool + 1 - leader) if draws else (0, 0)
        for ours in range(level.sets):
            for theirs in range(level.sets):
                hand, other = size << ours | drawn, size << theirs | drawn_by_them
                points = _play_trick(gains, after, leader, hand, other, hand | other) if hand else 0
                level.points[_row(level, leader, ours) + theirs] = points


@step
def _play(gains: Array, after: _Level, leader: int, card: int, kept: int, lows: int, drawn: int) -> _Play:
    """Side 0 plays `card` and keeps the set `kept`. Side 1 has `drawn` a card, or none if that is 0."""
    gain, won, lost = _gains_of(leader, card), _row(after, 0, kept), _row(after, 1, kept)
    singles = _pair(0, drawn)
    against_low = _load(gains, gain + lows), _load(gains, gain + _ROW + lows)
    keeping_low = _load(after.points, won + singles + lows), _load(after.points, lost + singles + lows)
    against_drawn = (
        filled(against_low[0], _byte(gains, gain + drawn)),
        filled(against_low[0], _byte(gains, gain + _ROW + drawn)),
    )
    return _Play(gain, won, lost, singles, against_low, against_drawn, keeping_low)


@step
def _outcomes(gains: Array, points: Array, play: _Play, lows: int, high: int) -> tuple[Lanes, Lanes, Lanes]:
    """Side 0's points from this play, if side 1 plays its low card, its `high` card, or the card that it has drawn."""
    keeping_high, keeping_both = play.singles + high, _pair(lows, high)
    return (
        minimum(
            play.against_low[0] + _byte(points, play.won + keeping_high),
            play.against_low[1] + _byte(points, play.lost + keeping_high),
        ),
        minimum(
            play.keeping_low[0] + _byte(gains, play.gain + high),
            play.keeping_low[1] + _byte(gains, play.gain + _ROW + high),
        ),
        minimum(
            play.against_drawn[0] + _load(points, play.won + keeping_both),
            play.against_drawn[1] + _load(points, play.lost + keeping_both),
        ),
    )


@step
def _minimax_of_two(leader: int, a: Lanes, b: Lanes) -> Lanes:
    """Side 0 chooses a row, `a` or `b`, and side 1 a column. The leader chooses first."""
    if leader == 0:
        return maximum(minimum(a[0], a[1]), minimum(b[0], b[1]))
    return minimum(maximum(a[0], b[0]), maximum(a[1], b[1]))


@step
def _minimax_of_three(leader: int, a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    if leader == 0:
        best = filled(a[0], 0)
        for row in (a, b, c):
            best = maximum(best, minimum(minimum(row[0], row[1]), row[2]))
        return best
    worst = filled(a[0], _BARRED)
    for column in range(_FULL_HAND):
        worst = minimum(worst, maximum(maximum(a[column], b[column]), c[column]))
    return worst


@step
def _fill_row(
    level: _Level, after: _Level, gains: Array, pool: int, draws: bool, leader: int, first: int, second: int
) -> None:
    """Fill the positions in which side 0 has kept the cards `first` and `second`, and side 1 any two.

    A vector store runs past the last of its pairs. The loops are ordered so that every byte it overwrites is
    written again later.
    """
    both, drawn, their_drawn = _pair(first, second), pool + leader, pool + 1 - leader
    row, later = _row(level, leader, both), after.points
    for lows in range((pool - 2) // _WIDTH * _WIDTH, -1, -_WIDTH):
        if draws:
            a = _play(gains, after, leader, first, _pair(second, drawn), lows, their_drawn)
            b = _play(gains, after, leader, second, _pair(first, drawn), lows, their_drawn)
            c = _play(gains, after, leader, drawn, both, lows, their_drawn)
            for high in range(lows + 1, pool):
                points = _minimax_of_three(
                    leader,
                    _outcomes(gains, later, a, lows, high),
                    _outcomes(gains, later, b, lows, high),
                    _outcomes(gains, later, c, lows, high),
                )
                store(level.points, row + _pair(lows, high), points)
        else:
            a = _play(gains, after, leader, first, second, lows, 0)
            b = _play(gains, after, leader, second, first, lows, 0)
            for high in range(lows + 1, pool):
                points = _minimax_of_two(
                    leader, _outcomes(gains, later, a, lows, high), _outcomes(gains, later, b, lows, high)
                )
                store(level.points, row + _pair(lows, high), points)


@routine
def _fill(points: Array, after: _Level, gains: Array, size: int, pool: int, draws: bool) -> _Level:
    """Fill the level at which each side has kept `size` cards of the pool.

    `draws` says whether each then draws a card.
    """
    level = _Level(points, _choose(pool, size))
    if size < 2:
        _fill_small(level, after, gains, size, pool, draws)
        return level
    for leader in range(2):
        for second in range(pool):
            for first in range(second):
                _fill_row(level, after, gains, pool, draws, leader, first, second)
    return level


@step
def _append(cards: Array, count: int, held: int) -> int:
    while held:
        cards[count] = lowest(held)
        count, held = count + 1, held & held - 1
    return count


@routine
def _number_cards(
    hand: int, other: int, led: int, trumps: int, stock: Array, cards: Array, gains: Array
) -> tuple[int, int]:
    """Number the cards: side 0's first, then the card that is led, the rest of side 1's, and the stock.

    Return the number of cards, and their total points.
    """
    size, total = _append(cards, 0, hand), 0
    cards[size] = led
    count = _append(cards, size + (led >= 0), other)
    for card in stock:
        cards[count], count = card, count + 1
    for number in range(count):
        total += _POINTS[cards[number] // 4]
    _tabulate_gains(gains, cards, count, trumps)
    return count, total


@step
def _fill_before(
    points: Array, after: _Level, gains: Array, size: int, count: int, tricks_left: int
) -> _Level:
    kept = min(tricks_left, size - 1)
    pool = count - 2 * (tricks_left - kept)
    return _fill(points, after, gains, kept, pool, pool < count)


@kernel
def _solve_rows(
    hand: Array,
    other: Array,
    led: Array,
    trumps: Array,
    stock: Array,
    stock_size: Array,
    cards: Array,
    gains: Array,
    one_level: Array,
    another_level: Array,
    stop: Array,
    margins: Array,
) -> None:
    for row in range(len(hand)):
        size, leader = popcount(hand[row]), 1 if led[row] >= 0 else 0
        if size == 0 or atomic_load(stop, 0):
            continue
        drawn = stock[row, : stock_size[row]]
        count, total = _number_cards(hand[row], other[row], led[row], trumps[row], drawn, cards, gains)
        level, spare = _Level(one_level, 0), another_level
        for tricks_left in range(count // 2):
            level, spare = _fill_before(spare, level, gains, size, count, tricks_left), level.points
        ours = (1 << size) - 1
        allowed = 1 << size if leader else ours
        margins[row] = 2 * _play_trick(gains, level, leader, ours, ours << size, allowed) - total


@kernel
def _best_line(
    hand: int,
    other: int,
    led: int,
    trumps: int,
    stock: Array,
    cards: Array,
    gains: Array,
    levels: Array,
    shapes: Array,
    line: Array,
) -> int:
    """Compute and keep every level, then read a best line from them into `line`. Return the margin.

    Each row of `shapes` holds where a level starts in `levels`, and its `sets`.
    """
    count, total = _number_cards(hand, other, led, trumps, stock, cards, gains)
    size, leader, level, start = popcount(hand), 1 if led >= 0 else 0, _Level(levels[0:], 0), 0
    for tricks_left in range(count // 2):
        level = _fill_before(levels[start:], level, gains, size, count, tricks_left)
        shapes[tricks_left, 0], shapes[tricks_left, 1] = start, level.sets
        start += 2 * level.sets * level.sets + _WIDTH
    ours, pool = (1 << size) - 1, 2 * size
    theirs, allowed = ours << size, 1 << size if leader else ours
    margin = 2 * _play_trick(gains, level, leader, ours, theirs, allowed) - total
    for trick in range(count // 2):
        level = _Level(levels[shapes[count // 2 - 1 - trick, 0] :], shapes[count // 2 - 1 - trick, 1])
        best, leads, replies = _play_trick(gains, level, leader, ours, theirs, allowed), allowed, theirs
        leads, replies = (leads & theirs, ours) if leader else (leads & ours, replies)
        while _play_trick(gains, level, leader, ours, theirs, leads & -leads) != best:
            leads &= leads - 1
        while _after_trick(gains, level, leader, ours, theirs, lowest(leads), lowest(replies))[0] != best:
            replies &= replies - 1
        line[2 * trick], line[2 * trick + 1] = cards[lowest(leads)], cards[lowest(replies)]
        leader = _after_trick(gains, level, leader, ours, theirs, lowest(leads), lowest(replies))[1]
        played, draws = leads & -leads | replies & -replies, int(pool < count)
        ours, theirs = ours & ~played | draws << pool + leader, theirs & ~played | draws << pool + 1 - leader
        pool, allowed = pool + 2 * draws, -1
    return margin
