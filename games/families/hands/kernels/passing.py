"""A game in which a player draws blind from the next hand and gives it a card back, to collect one suit."""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.families.hands.kernels.handling import is_waiting
from coupsur.games.families.hands.kernels.layout import (
    CHOOSING,
    GO_ON,
    HAND_OVER,
    HAND_SIZE,
    LUCK,
    OBVIOUS,
    OWN_STAGE,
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
)
from coupsur.games.families.hands.kernels.unseen import may_give, pass_card

GIVING = OWN_STAGE


@step
def _has_won(data: Array, cards: int) -> bool:
    return cards != 0 and popcount(cards & suit_of(lowest(cards))) == data[HAND_SIZE]


@step
def _merit(data: Array, mine: int, card: int) -> int:
    """Keep one longest suit, and give any other card. To keep a second suit too could stop the cards going round."""
    if _has_won(data, mine & ~(1 << card)):
        return OBVIOUS
    kept, rest = 0, mine
    while rest:  # from the lowest card, so that no suit is favoured
        suit = mine & suit_of(lowest(rest))
        kept, rest = suit if popcount(suit) > popcount(kept) else kept, rest & ~suit
    return -(kept >> card & 1)


@kernel
def options(data: Array, position: Array, out: Array) -> int:
    seat, neighbour, count = position[SEAT], seat_after(data, position[SEAT]), 0
    giver, mine = neighbour if position[STAGE] == LUCK else seat, position[named(hand(seat))]
    cards = may_give(data, position, hand(giver), 1 << seat | 1 << neighbour)
    while cards:
        card, cards, merit = lowest(cards), cards & (cards - 1), 0
        if card != UNKNOWN and position[STAGE] == GIVING:
            merit = _merit(data, mine, card)
        count = offer(out, count, card, merit)
    return count


@kernel
def play(data: Array, position: Array, action: int) -> None:
    seat, neighbour = position[SEAT], seat_after(data, position[SEAT])
    witnesses = 1 << seat | 1 << neighbour
    if action != GO_ON and position[STAGE] == LUCK:
        pass_card(data, position, hand(neighbour), hand(seat), action, witnesses)
        position[STAGE], position[UNSURE] = GIVING, 1 << seat
    elif action != GO_ON:
        pass_card(data, position, hand(seat), hand(neighbour), action, witnesses)
        position[STAGE], position[SEAT] = CHOOSING, neighbour
    if position[STAGE] != GIVING and not is_waiting(data, position):
        position[STAGE], position[UNSURE] = LUCK, 0
        for seat in range(data[SEATS]):
            if _has_won(data, position[named(hand(seat))]):
                position[STAGE] = HAND_OVER


@kernel
def appraise(data: Array, position: Array) -> int:
    is_over = position[STAGE] == HAND_OVER
    for seat in range(data[SEATS]):
        position[least(seat)] = is_over and _has_won(data, position[named(hand(seat))])
        position[most(seat)] = position[least(seat)] if is_over else 1
    return 0
