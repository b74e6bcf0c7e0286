"""A game in which a player draws blind from the next hand and gives it a card back, to collect one suit.

While a seat chooses what to give, its `tally` is the suit that it has drawn.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, scalar_kernel, step
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.families.hands.kernels.handling import is_waiting
from coupsur.games.families.hands.kernels.layout import (
    CHOOSING,
    GO_ON,
    HAND_OVER,
    HAND_SIZE,
    LUCK,
    MODE,
    OBVIOUS,
    OWN_STAGE,
    RECORDED,
    SEAT,
    SEATS,
    STAGE,
    UNSURE,
    hand,
    least,
    most,
    named,
    offer,
    seat_after,
    suit_of,
    tally,
)
from coupsur.games.families.hands.kernels.unseen import may_give, pass_card

GIVING = OWN_STAGE


@step
def _has_won(data: Array, cards: int) -> bool:
    return cards != 0 and popcount(cards & suit_of(lowest(cards))) == data[HAND_SIZE]


@step
def _merit(data: Array, position: Array, card: int) -> int:
    """The merit of giving a card: keep one longest suit, and give any other card.

    Keeping a second suit too could stop the cards going round. `best` also holds back the suit that it has
    just drawn, since the neighbour is likely to be collecting it.
    """
    mine, drawn = position[named(hand(position[SEAT]))], position[tally(position[SEAT])]
    if _has_won(data, mine & ~(1 << card)):
        return OBVIOUS
    kept, rest = 0, mine
    while rest:  # from the lowest card, so that no suit is favoured
        suit = mine & suit_of(lowest(rest))
        kept, rest = suit if popcount(suit) > popcount(kept) else kept, rest & ~suit
    return -2 * (kept >> card & 1) - (drawn >> card & 1 if position[MODE] == RECORDED else 0)


@scalar_kernel
def options(data: Array, position: Array, out: Array) -> int:
    seat, neighbour, count = position[SEAT], seat_after(data, position[SEAT]), 0
    giver = neighbour if position[STAGE] == LUCK else seat
    cards = may_give(data, position, hand(giver), 1 << seat | 1 << neighbour)
    while cards:
        card, cards, merit = lowest(cards), cards & (cards - 1), 0
        if card != UNKNOWN and position[STAGE] == GIVING:
            merit = _merit(data, position, card)
        count = offer(out, count, card, merit)
    return count


@scalar_kernel
def play(data: Array, position: Array, action: int) -> None:
    seat, neighbour = position[SEAT], seat_after(data, position[SEAT])
    witnesses = 1 << seat | 1 << neighbour
    if action != GO_ON and position[STAGE] == LUCK:
        pass_card(data, position, hand(neighbour), hand(seat), action, witnesses)
        position[STAGE], position[UNSURE] = GIVING, 1 << seat
        position[tally(seat)] = 0 if action == UNKNOWN else suit_of(action)
    elif action != GO_ON:
        pass_card(data, position, hand(seat), hand(neighbour), action, witnesses)
        position[STAGE], position[SEAT], position[tally(seat)] = CHOOSING, neighbour, 0
    if position[STAGE] != GIVING and not is_waiting(data, position):
        position[STAGE], position[UNSURE] = LUCK, 0
        for seat in range(data[SEATS]):
            if _has_won(data, position[named(hand(seat))]):
                position[STAGE] = HAND_OVER


@scalar_kernel
def appraise(data: Array, position: Array) -> int:
    is_over = position[STAGE] == HAND_OVER
    for seat in range(data[SEATS]):
        position[least(seat)] = is_over and _has_won(data, position[named(hand(seat))])
        position[most(seat)] = position[least(seat)] if is_over else 1
    return 0
