"""The stock as a set of reachable cards, after the K+ representation of Bjarnason, Tadepalli and Fern.

Drawing changes nothing in the tableau, so it can wait until a card of the stock is to be played. A move of
the search plays any card that drawing can bring up. Those cards are the *offer*, and the next offer depends
only on which card was played.

In the ring, it also depends on how many cards stay in hand. With n cards, drawn d at a time, the hands start
d cards apart for ever, so they start at every card whose distance from the next hand is a multiple of gcd(n,
d). Such a card is played from a full hand. The only other playable card is the first of the present hand.
"""

import math

from coupsur.games.compiling.bits import deposit, popcount
from coupsur.games.compiling.jit import Array, step
from coupsur.games.families.cards.klondike import MOST_IN_STOCK
from coupsur.solvers.families.patience.klondike.nodes import DRAW, EVERY_DRAW, IS_RING, PASSES, Talon

CARD_OFFERS = (1 << MOST_IN_STOCK) - 1
NEXT_PASS = MOST_IN_STOCK  # bit NEXT_PASS + n offers a further pass, whose first hand starts n cards in
NO_CARD = 1 << 31  # part of every offer, so that a position is searched once even if no card is on offer


@step
def every(distance: int) -> int:
    """A bit for each multiple of the distance, as far as a stock goes."""
    bits = 1
    while distance < MOST_IN_STOCK:
        bits, distance = bits | bits << distance, 2 * distance
    return bits & CARD_OFFERS


@step
def is_free(deal: Array) -> bool:
    """Whether every card of the stock can always be reached."""
    return deal[DRAW] == 1 and deal[PASSES] == 0


@step
def talon_at(deal: Array, stock: int, passed: int, hand: int, lap: int) -> Talon:
    """The talon when `passed` cards are in the waste or have gone under, and the next `hand` are in hand."""
    count = popcount(stock)
    if count == 0:
        return Talon(NO_CARD, 0, 0, 0)
    if deal[IS_RING]:
        return _ring_at(deal, stock, passed, hand, lap)
    tops = deal[EVERY_DRAW] << passed >> 1 | 1 << count - 1
    if deal[PASSES] == 0:
        return Talon(NO_CARD | deposit(tops | deal[EVERY_DRAW] << deal[DRAW] - 1, stock), 0, 0, 0)
    return Talon(NO_CARD | deposit(tops, stock) | (lap < deal[PASSES]) << NEXT_PASS, 0, 0, lap)


@step
def _ring_at(deal: Array, stock: int, passed: int, hand: int, lap: int) -> Talon:
    count = popcount(stock)
    drawn = min(deal[DRAW], count)
    if passed == count and (deal[PASSES] == 0 or lap < deal[PASSES]):
        passed, lap = 0, lap + (deal[PASSES] > 0)
    held, start = deposit(1 << passed, stock) if hand else 0, passed + hand
    if deal[PASSES] == 0:
        apart = math.gcd(count, drawn)
        if _is_hand_idle(deal, count, hand):
            held = hand = 0
        return Talon(NO_CARD | deposit(every(apart) << start % apart, stock), held, hand, 0)
    later = start - count if start >= count else (start - count) % drawn
    further = (lap < deal[PASSES]) << NEXT_PASS + later
    return Talon(NO_CARD | deposit(every(drawn) << start, stock) | further, held, hand, lap)


@step
def _is_hand_idle(deal: Array, count: int, hand: int) -> bool:
    """Whether the hand makes no difference: every card is on offer now, and after each card in hand."""
    for played in range(hand + 1):
        if count - played <= deal[DRAW] or math.gcd(count - played, deal[DRAW]) > 1:
            return False
    return True


@step
def hand_of(deal: Array, stock: int, bit: int, lap: int) -> int:
    """The size of the hand in the ring, if it is drawn with the card of this bit first."""
    is_last_pass = deal[PASSES] > 0 and lap == deal[PASSES]
    return min(deal[DRAW], popcount(stock & -bit if is_last_pass else stock))


@step
def after_playing(deal: Array, stock: int, bit: int, talon: Talon, is_held: bool) -> Talon:
    hand = talon.hand if is_held else hand_of(deal, stock, bit, talon.lap)
    return talon_at(deal, stock ^ bit, popcount(stock & bit - 1), hand - 1, talon.lap)
