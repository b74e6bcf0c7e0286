"""Games in which each suit is laid out in order, from one rank up and down. Whoever can play must."""

from coupsur.games.compiling.bits import highest, lowest, popcount
from coupsur.games.compiling.jit import Array, scalar_kernel, step
from coupsur.games.families.hands.kernels.handling import deny, is_empty, is_waiting, lay, may_hold
from coupsur.games.families.hands.kernels.layout import (
    GO_ON,
    HAND_OVER,
    HAS_POINTS,
    KNOWN,
    NO_CARD,
    ON_TABLE,
    OWN,
    PACK,
    REGISTERS,
    SEAT,
    SEATS,
    STAGE,
    hand,
    least,
    most,
    named,
    offer,
    rank_of,
    seat_after,
    size,
    suit_of,
)

STARTERS = REGISTERS  # the four cards that start a row, once the first is laid
OPENERS = OWN  # in `data`: the cards that may open the game


@step
def playable(data: Array, position: Array) -> int:
    """The cards that can be laid. If the pack lacks a suit's opening card, that card counts as laid."""
    table = position[ON_TABLE] | position[STARTERS] & ~data[PACK]
    return (table << 4 | table >> 4 | position[STARTERS]) & data[PACK] & ~table if table else data[OPENERS]


@step
def _merit_of_side(mine: int, beyond: int, farthest: int, card: int) -> int:
    """Reward opening the way to one's own cards, more so if they are far.

    Penalise opening it only for others.
    """
    reach = abs(farthest - card) >> 2 if mine & beyond else 0
    return 3 * reach - (0 if mine & beyond else 2 * popcount(beyond))


@step
def _merit(data: Array, position: Array, card: int) -> int:
    mine, merit = position[named(hand(position[SEAT]))], 0
    if not position[ON_TABLE]:
        while mine:
            merit, mine = merit - abs((lowest(mine) >> 2) - (card >> 2)) ** 2, mine & (mine - 1)
        return merit
    row = suit_of(card) & data[PACK]
    above, under = row & -(2 << card), row & (1 << card) - 1
    if not above & position[ON_TABLE]:
        merit += _merit_of_side(mine, above, highest(mine & above), card)
    if not under & position[ON_TABLE]:
        merit += _merit_of_side(mine, under, lowest(mine & under), card)
    return merit


@scalar_kernel
def options(data: Array, position: Array, out: Array) -> int:
    seat, wanted, count = position[SEAT], playable(data, position), 0
    cards = may_hold(data, position, seat) & wanted
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        count = offer(out, count, card, _merit(data, position, card))
    return count if position[named(hand(seat))] & wanted else offer(out, count, NO_CARD, 0)


@scalar_kernel
def play(data: Array, position: Array, action: int) -> None:
    seat = position[SEAT]
    if action == NO_CARD:
        deny(data, position, seat, playable(data, position))
    elif action != GO_ON:
        lay(data, position, seat, action)
        position[STARTERS] = position[STARTERS] if position[ON_TABLE] else rank_of(action)
        position[ON_TABLE] |= 1 << action
    if action != GO_ON:
        position[SEAT] = seat_after(data, seat)
    has_one_opener = (
        not position[ON_TABLE] and popcount(data[OPENERS]) == 1 and not is_waiting(data, position)
    )
    for seat in range(data[SEATS]):
        if is_empty(position, hand(seat)):
            position[STAGE] = HAND_OVER
        if has_one_opener and position[named(hand(seat))] & data[OPENERS]:
            position[SEAT] = seat
            position[KNOWN] |= data[OPENERS]


@scalar_kernel
def appraise(data: Array, position: Array) -> int:
    """Bound each seat's score. The first out scores the cards that the others hold, or 1 without points."""
    left = popcount(data[PACK] & ~position[ON_TABLE])
    for seat in range(data[SEATS]):
        own = size(position, hand(seat))
        prize = left - own if data[HAS_POINTS] else 1
        position[least(seat)] = 0 if own else prize
        position[most(seat)] = 0 if own and position[STAGE] == HAND_OVER else prize
    return 0
