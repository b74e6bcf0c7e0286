"""A position of Pyramide as its search sees it: sets of cards, and the partners that the pyramid needs.

A set has a bit for each card's index: the pyramid from its apex, then the *talon*, which is the waste from its bottom,
the hand, and the stock from its top. Drawing and turning the waste over keep that order.

A *group* is two ranks that make a pair. Its cards only ever go with one another.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import extract, highest, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, GAP, RANKS
from coupsur.games.equipment.piles import CARDS
from coupsur.games.families.cards import pyramide
from coupsur.games.families.cards.pyramide import MOST_ROWS, OUT, first_index, partner, rank_at, uncovered

_MOST_GROUPS, _MOST_IN_A_GROUP = len(RANKS) // 2, 8
_SPOTS = [(row, column) for row in range(MOST_ROWS) for column in range(row + 1)]
# For each place, those that must be cleared before it.
_BELOW = np.array(
    [
        sum(1 << place for place, (y, x) in enumerate(_SPOTS) if y > row and 0 <= x - column <= y - row)
        for row, column in _SPOTS
    ]
)


class Deal(NamedTuple):
    of_rank: Array  # the cards of each rank
    partners: Array  # for each index, the cards that make a pair with it
    lows: Array  # for each group, the cards of its lower rank
    highs: Array  # and those of its higher rank, which is the same if a rank pairs with itself
    needs: Array  # for each group and each subset of its cards in the pyramid: the fewest talon cards that clear it


def new_deal() -> Deal:
    shapes = len(RANKS), CARDS_IN_A_PACK, _MOST_GROUPS, _MOST_GROUPS, (_MOST_GROUPS, 1 << _MOST_IN_A_GROUP)
    return Deal(*(np.zeros(shape, np.int64) for shape in shapes))


@kernel
def sort_cards(data: Array, position: Array, deal: Deal) -> int:
    """Fill in all of `deal` except `needs`, and return the set of cards that are left."""
    left = 0
    for rank in range(len(deal.of_rank)):
        deal.of_rank[rank] = 0
    for index in range(first_index(position, OUT)):
        if position[CARDS + index] != GAP:
            deal.of_rank[rank_at(position, index)] |= 1 << index
            left |= 1 << index
    for rank in range(data[pyramide.RANKS] - 1):
        cards, others = deal.of_rank[rank], deal.of_rank[partner(data, rank)]
        if rank <= partner(data, rank):
            deal.lows[rank], deal.highs[rank] = cards, others
        while cards:
            deal.partners[lowest(cards)], cards = others & ~(cards & -cards), cards & cards - 1
    return left


@step
def kings_of(data: Array, deal: Deal) -> int:
    return deal.of_rank[data[pyramide.RANKS] - 1]


@step
def without_free_kings(left: int, pyramid: int, kings: int) -> int:
    while uncovered(left & pyramid) & kings:
        left ^= uncovered(left & pyramid) & kings
    return left


@kernel
def count_needs(deal: Deal, pyramid: int) -> None:
    """Fill in `deal.needs`: clear each group as if it were alone and the whole talon were available."""
    for group in range(_MOST_GROUPS):
        cards = (deal.lows[group] | deal.highs[group]) & pyramid
        subset, needs = 0, deal.needs[group]
        for number in range(1, 1 << popcount(cards)):
            subset = (subset - cards) & cards  # the next subset of `cards`, whose extracted bits are `number`
            rest, least, free = subset, _MOST_IN_A_GROUP, 0
            while rest:
                place, card = lowest(rest), rest & -rest
                rest ^= card
                if _BELOW[place] & subset:
                    continue
                least, others = (
                    min(least, 1 + needs[number ^ extract(card, cards)]),
                    free & deal.partners[place],
                )
                while others:
                    least = min(least, needs[number ^ extract(card | others & -others, cards)])
                    others &= others - 1
                free |= card
            needs[number] = least


@step
def has_partners(deal: Deal, pyramid: int, left: int) -> bool:
    """Whether the talon has enough partners for the pyramid. False proves a loss.

    Any win would also clear each group under the easier rules of `count_needs`. A pair within the pyramid
    takes one card of each rank, so the excess of one rank tells how the need is split between the two.
    """
    built, talon, is_enough = left & pyramid, left & ~pyramid, True
    for group in range(_MOST_GROUPS):
        low, high = deal.lows[group], deal.highs[group]
        need = deal.needs[group, extract(built, (low | high) & pyramid)]
        excess = popcount(built & low) - popcount(built & high)
        is_enough &= (need + excess <= 2 * popcount(talon & high)) & (
            need - excess <= 2 * popcount(talon & low)
        )
    return is_enough


@step
def _uncancelled(deal: Deal, waste: int) -> int:
    """What is left of the waste once neighbours that make a pair have cancelled, from the top down."""
    kept = 0
    while waste:
        index, above = highest(waste), kept & -kept
        kept, waste = kept ^ (above if deal.partners[index] & above else 1 << index), waste ^ 1 << index
    return kept


@step
def dead_cards(deal: Deal, pyramid: int, left: int, waste: int) -> int:
    """The cards at the bottom of the waste that can never help in the last pass.

    To reach a card, each card over it that does not cancel needs its own partner, in the pyramid or the
    stock. The first that has none is dead, and so is everything under it. So are the lowest cards that pair
    with nothing in the pyramid.
    """
    live, blocking, spare = waste, _uncancelled(deal, waste), left & ~waste
    while blocking:
        index = highest(blocking)
        others = deal.partners[index] & spare
        if not others:
            live &= -2 << index
            break
        blocking, spare = blocking ^ 1 << index, spare ^ others & -others
    while live and not deal.partners[lowest(live)] & left & pyramid:
        live &= live - 1
    return waste ^ live
