"""Place nette (Scopa) with every card known, by null-window tests of the margin.

A test gives a *verdict*: the slack of the side to move if it reaches the margin, and else the complement of the other
side's slack, which is negative. `capture_scores.py` explains scores and slacks. They keep the won piles out of the
transposition table's key, and the slack in points lets the next test skip margins.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import atomic_load, popcount
from coupsur.games.compiling.jit import Array, kernel, routine, step
from coupsur.solvers.families.hands.double_dummy.capture_plays import (
    MOST_PLAYS,
    card_of,
    list_plays,
    outcome_of,
    take_best,
)
from coupsur.solvers.families.hands.double_dummy.capture_scores import (
    GREATEST,
    LEVEL,
    PACK,
    POINT,
    SPADES,
    final_verdict,
    gain_of,
    lesser,
    opposed,
    points_of,
)
from coupsur.solvers.families.hands.double_dummy.capture_table import (
    UNKNOWN,
    Key,
    entry_of,
    new_entries,
    probe,
    store,
)

_CARDS = len(PACK)
_WIDEST_MARGIN = 4 + _CARDS // 2  # the end points, and a sweep at each turn
# With fewer cards in the two hands together, skip the table: the next deal's entry is only a ply or two away.
_FEWEST_TO_STORE = 3


class _Space(NamedTuple):
    to_deal: Array  # item n is the set of cards still undealt after n hands have been dealt
    plays: Array  # a stack, with the plays of each position on the path
    entries: Array
    # One number, changed for each row and made part of the key, so that earlier rows' entries never match.
    serial: Array
    stop: Array


class _Position(NamedTuple):
    hand: int
    other: int
    table: int
    last: int  # 1 if the side to move made the last capture, -1 if the other did, and 0 if nobody has
    dealt: int  # how many hands have been dealt since the root


class CaptureSolver:
    """For one thread. Setting `stop[0]` ends its work, and leaves the results meaningless."""

    def __init__(self, stop: Array) -> None:
        to_deal, plays, serial = (np.zeros(n, np.int64) for n in (_CARDS + 3, _CARDS * MOST_PLAYS, 1))
        self._space = _Space(to_deal, plays, new_entries(), serial, stop)

    def margins(
        self,
        hand: Array,
        other: Array,
        table: Array,
        won: Array,
        other_won: Array,
        last: Array,
        deal: int,
        stock: Array,
        stock_size: Array,
    ) -> Array:
        """For each row, the final margin of the side to move: the four end points, and the sweeps still to come.

        The first five are sets of cards, from ace to ten. `hand` has as many as `other`, or one more. `last` is 0 if
        the side to move made the last capture, 1 if the other did, and -1 if nobody has. When both hands are empty,
        each side gets `deal` cards or half the stock, whichever is less, and the side to move gets its hand first.
        """
        margins = np.zeros(len(hand), np.int32)
        rows = (hand, other, table, won, other_won, last, stock, stock_size)
        _solve_rows(*(np.ascontiguousarray(a, np.int64) for a in rows), int(deal), self._space, margins)
        return margins


@step
def _has_pair(cards: int) -> bool:
    merged = cards | cards >> 1
    return popcount((merged | merged >> 2) & SPADES) < popcount(cards)


@step
def _key(space: _Space, position: _Position) -> Key:
    """The position's table key.

    Within one deal, the set of cards in hand determines who holds each, who is to move and what is still to
    be dealt. If two cards of one rank are still to be played, another capture is certain, so the key leaves
    out who made the last one.
    """
    held = position.hand | position.other
    last = 0 if _has_pair(held | space.to_deal[position.dealt]) else position.last
    return position.table | last << _CARDS, held, space.serial[0]


@step
def _next_hand(space: _Space, dealt: int) -> int:
    return space.to_deal[dealt] ^ space.to_deal[dealt + 1]


@routine
def _test(space: _Space, position: _Position, score: int, first: int) -> int:
    """The verdict on a position with this score. The stack of plays is free from `first` on."""
    hand, other, table, last, dealt = position
    if not hand:
        hand, other, dealt = _next_hand(space, dealt), _next_hand(space, dealt + 1), dealt + 2
    if not hand or atomic_load(space.stop, 0):
        return final_verdict(score + last * gain_of(table))

    key = _key(space, _Position(hand, other, table, last, dealt))
    entry, is_stored = entry_of(key), popcount(hand | other) >= _FEWEST_TO_STORE
    verdict = probe(space.entries, entry, key, score) if is_stored else UNKNOWN
    if verdict != UNKNOWN:
        return verdict

    replies = other or _next_hand(space, dealt)
    sweep = POINT if replies else 0  # the last card scores no sweep
    end = list_plays(space.plays, first, hand, table, sweep, replies)
    verdict = ~GREATEST
    for at in range(first, end):
        play = take_best(space.plays, at, end)
        left, gain = outcome_of(play, table, sweep)
        child = _Position(other, hand ^ 1 << card_of(play), left, -1 if gain else -last, dealt)
        reply = _test(space, child, opposed(score + gain), end)
        if reply < 0:
            verdict = ~reply
            break
        # The other side's proof must hold against every play, so it has the least slack.
        verdict = ~lesser(~verdict, reply)
    if is_stored:
        store(space.entries, entry, key, score, verdict)
    return verdict


@step
def _margin(space: _Space, position: _Position, score: int) -> int:
    """Close in on the margin from 0, as MTD(f) does."""
    least, most, target = -_WIDEST_MARGIN, _WIDEST_MARGIN, 0
    while least < most:
        verdict = _test(space, position, score - target * POINT, 0)
        if verdict >= 0:
            least = target + points_of(verdict)
            target = least + 1
        else:
            most = target = target - 1 - points_of(~verdict)
    return least


@step
def _plan_deals(to_deal: Array, stock: Array, row: int, size: int, deal: int) -> None:
    for hands in range(len(to_deal)):
        to_deal[hands] = 0
    hands = drawn = 0
    while deal > 0 and size - drawn >= 2:
        each = min(deal, (size - drawn) // 2)
        for at in range(2 * each):
            for earlier in range(hands + at // each + 1):
                to_deal[earlier] |= 1 << stock[row, drawn + at]
        hands, drawn = hands + 2, drawn + 2 * each


@kernel
def _solve_rows(
    hand: Array,
    other: Array,
    table: Array,
    won: Array,
    other_won: Array,
    last: Array,
    stock: Array,
    stock_size: Array,
    deal: int,
    space: _Space,
    margins: Array,
) -> None:
    for row in range(len(hand)):
        if atomic_load(space.stop, 0):
            return
        space.serial[0] += 1
        _plan_deals(space.to_deal, stock, row, stock_size[row], deal)
        taker = 0 if last[row] < 0 else 1 - 2 * last[row]
        position = _Position(hand[row], other[row], table[row], taker, np.int64(0))  # type: ignore[arg-type]
        margins[row] = _margin(space, position, LEVEL + gain_of(won[row]) - gain_of(other_won[row]))
