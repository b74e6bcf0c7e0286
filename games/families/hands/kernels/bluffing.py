"""A game in which a card is laid face down as the next number, and the others may challenge it in turn.

The card that may still be challenged is on the table. It then joins its player's pile. A challenge sends all
the piles to somebody's hand. They are stored separately because everybody knows how many cards each player
has laid.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, scalar_kernel, step
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.families.hands.kernels.handling import is_empty, is_waiting
from coupsur.games.families.hands.kernels.layout import (
    CHOOSING,
    EXPOSING,
    FACE_UP,
    GO_ON,
    HAND_OVER,
    MODE,
    NO_CARD,
    ON_TABLE,
    OWN_STAGE,
    PACK,
    PRESUME,
    REGISTERS,
    SEAT,
    SEATS,
    STAGE,
    TABLE,
    hand,
    least,
    most,
    named,
    offer,
    pile,
    rank_of,
    seat_after,
    size,
)
from coupsur.games.families.hands.kernels.unseen import EVERYBODY, may_give, pass_all, pass_card

DOUBTING = OWN_STAGE
NUMBER = REGISTERS  # the rank that the card is said to have
LAYER = REGISTERS + 1  # the seat that laid the card on the table
CHALLENGE = NO_CARD - 1  # an action


@step
def _merit_of_laying(data: Array, position: Array, card: int) -> int:
    """Prefer the true card, then any card that this seat can spare, then the one that it will need last.

    A last card is always challenged, so the only card that would be true on that turn is saved for it.
    """
    mine, ranks, number = position[named(hand(position[SEAT]))], popcount(data[PACK]) >> 2, position[NUMBER]
    is_the_last = card >> 2 == (number + (popcount(mine) - 1) * data[SEATS]) % ranks
    if is_the_last and popcount(mine & rank_of(card)) == 1:
        return 0
    if card >> 2 == number:
        return ranks + 2
    for wait in range(1, min(popcount(mine), ranks + 1) if popcount(mine & rank_of(card)) == 1 else 0):
        number += data[SEATS]
        while number >= ranks:
            number -= ranks
        if number == card >> 2:
            return wait
    return ranks + 1


@step
def _merit_of_challenging(data: Array, position: Array) -> int:
    """The merit of a challenge, where passing has 0.

    A last card or a certain lie is challenged. If just one card of the claimed rank is unseen, the merits
    tie.
    """
    seat, claimed = position[SEAT], rank_of(4 * position[NUMBER])
    if position[MODE] == FACE_UP:
        return -1 if position[ON_TABLE] & claimed else 1
    seen = popcount((position[named(hand(seat))] | position[named(pile(seat))]) & claimed)
    return 1 if is_empty(position, hand(position[LAYER])) else seen - 3


@scalar_kernel
def options(data: Array, position: Array, out: Array) -> int:
    if position[STAGE] == DOUBTING:
        return offer(out, offer(out, 0, NO_CARD, 0), CHALLENGE, _merit_of_challenging(data, position))
    cards, count = may_give(data, position, hand(position[SEAT]), 1 << position[SEAT]), 0
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        count = offer(out, count, card, 0 if card == UNKNOWN else _merit_of_laying(data, position, card))
    return count


@step
def _next_number(data: Array, position: Array) -> None:
    position[STAGE], position[SEAT], position[LAYER] = CHOOSING, seat_after(data, position[LAYER]), 0
    position[NUMBER] = (position[NUMBER] + 1) % (popcount(data[PACK]) >> 2)


@step
def _settle_challenge(data: Array, position: Array) -> None:
    card = lowest(position[ON_TABLE])
    loser = position[SEAT] if card >> 2 == position[NUMBER] else position[LAYER]
    pass_card(data, position, TABLE, hand(loser), card, EVERYBODY)
    for seat in range(data[SEATS]):
        pass_all(data, position, pile(seat), hand(loser))
    _next_number(data, position)


@step
def _presume_truth(position: Array) -> None:
    """Swap cards so that a player who held the rank that it called has laid that card."""
    held, claimed = position[named(hand(position[LAYER]))], rank_of(4 * position[NUMBER])
    if held & claimed and not position[ON_TABLE] & claimed:
        true = 1 << lowest(held & claimed)
        position[named(hand(position[LAYER]))], position[ON_TABLE] = held ^ true | position[ON_TABLE], true


@scalar_kernel
def play(data: Array, position: Array, action: int) -> None:
    seat = position[SEAT]
    if action == PRESUME:
        _presume_truth(position)
    elif action == CHALLENGE:
        position[STAGE] = EXPOSING
    elif action == NO_CARD:
        position[SEAT] = seat_after(data, seat)
        if position[SEAT] == position[LAYER]:
            pass_all(data, position, TABLE, pile(position[LAYER]))
            _next_number(data, position)
    elif action != GO_ON:
        pass_card(data, position, hand(seat), TABLE, action, 1 << seat)
        position[STAGE], position[LAYER], position[SEAT] = DOUBTING, seat, seat_after(data, seat)
    if position[STAGE] == EXPOSING and not is_waiting(data, position):
        _settle_challenge(data, position)
    for seat in range(data[SEATS] if position[STAGE] == CHOOSING else 0):
        if is_empty(position, hand(seat)):
            position[STAGE] = HAND_OVER


@scalar_kernel
def appraise(data: Array, position: Array) -> int:
    is_over, heap = position[STAGE] == HAND_OVER, 0
    for seat in range(data[SEATS]):
        position[least(seat)] = is_over and size(position, hand(seat)) == 0
        position[most(seat)] = position[least(seat)] if is_over else 1
        heap |= position[named(pile(seat))]
    return heap
