"""The plays of Place nette, and the order in which to try them.

A play is one word. From the low bits up, it holds the set of cards taken, the card played, and its *promise*,
a guess at how good it is. So the greatest word is the play to try first.
"""

import numpy as np

from coupsur.games.compiling.bits import highest, lowest
from coupsur.games.compiling.jit import Array, step
from coupsur.solvers.families.hands.double_dummy.capture_scores import (
    DIAMONDS,
    PACK,
    POINT,
    SPADES,
    gain_of,
    worth_of,
)

_CARD_AT = len(PACK)
_PROMISE_AT = _CARD_AT + 6
_HIGHEST_VALUE = len(PACK) // 4
_ACES = (1 << 4) - 1


def _most_plays() -> int:
    """A bound on the number of plays.

    A hand has at most two cards of a rank that play differently, and each may take any set that sums to its
    value.
    """
    sets = np.zeros(_HIGHEST_VALUE + 1, np.int64)  # how many sets have each sum
    sets[0] = 1
    for card in PACK:
        sets[card // 4 + 1 :] += sets[: -(card // 4 + 1)].copy()
    return 2 * int(sets[1:].sum())


MOST_PLAYS = _most_plays()


@step
def _value(card: int) -> int:
    return (card >> 2) + 1


@step
def _of_value(value: int) -> int:
    return _ACES << 4 * (value - 1)


@step
def card_of(play: int) -> int:
    return play >> _CARD_AT & (1 << _PROMISE_AT - _CARD_AT) - 1


@step
def outcome_of(play: int, table: int, sweep: int) -> tuple[int, int]:
    """The table after a play, and its gain, which is 0 if it takes nothing. `sweep` is the gain from a sweep.

    Only diamonds score as a suit. So any other card is laid as the spade of its rank, and more positions transpose.
    That spade is not on the table, or the card would take it.
    """
    card, taken = card_of(play), play & (1 << _CARD_AT) - 1
    if not taken:
        return table | (1 << card & DIAMONDS or _of_value(_value(card)) & SPADES), 0
    return table ^ taken, gain_of(taken) + gain_of(1 << card) + (sweep if taken == table else 0)


@step
def list_sums(plays: Array, end: int, table: int, wanted: int) -> int:
    """Append to `plays` each set of the table's cards that sums to `wanted`, by backtracking.

    Return the new end.
    """
    chosen, candidates = 0, table
    while True:
        candidates &= (1 << 4 * wanted) - 1
        if candidates:
            card = highest(candidates)
            candidates ^= 1 << card
            if _value(card) == wanted:
                plays[end] = chosen | 1 << card
                end += 1
            else:
                chosen, wanted = chosen | 1 << card, wanted - _value(card)
        elif chosen:
            card = lowest(chosen)
            chosen, wanted, candidates = chosen ^ 1 << card, wanted + _value(card), table & (1 << card) - 1
        else:
            return end


@step
def _can_sweep(hand: int, table: int) -> bool:
    total = 0
    while table:
        total, table = total + _value(lowest(table)), table & table - 1
    return 0 < total <= _HIGHEST_VALUE and hand & _of_value(total) != 0


@step
def list_plays(plays: Array, end: int, hand: int, table: int, sweep: int, replies: int) -> int:
    """Write the plays from `end` on, and return the new end. `replies` are the cards that may be played next."""
    while hand:
        card = lowest(hand)
        hand &= hand - 1
        same_rank = _of_value(_value(card))
        if hand & same_rank & ~DIAMONDS:  # another card in the hand plays the same way
            continue
        first = end
        end = list_sums(plays, end, table & same_rank or table, _value(card))
        if end == first:
            plays[end] = 0
            end += 1
        for at in range(first, end):
            play = plays[at] | card << _CARD_AT
            left, gain = outcome_of(play, table, sweep)
            promise = worth_of(gain + (0 if _can_sweep(replies, left) else POINT))
            plays[at] = play | promise << _PROMISE_AT
    return end


@step
def take_best(plays: Array, first: int, end: int) -> int:
    """Return the most promising of these plays, and leave the others in `plays[first + 1 : end]`."""
    best = plays[first]
    for at in range(first + 1, end):
        best, plays[at] = max(best, plays[at]), min(best, plays[at])
    return best
