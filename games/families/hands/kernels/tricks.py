"""Games of tricks in which no suit need be followed. The table has the trick so far, and any turned trump card."""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.families.hands.kernels.handling import draw, has_stock, is_empty, is_waiting, lay, may_hold
from coupsur.games.families.hands.kernels.layout import (
    CARD_BITS,
    CARD_OF,
    GO_ON,
    HAND_OVER,
    KNOWN,
    ON_TABLE,
    OWN,
    PACK,
    REGISTERS,
    SEAT,
    SEATS,
    STAGE,
    STOCK_SIZE,
    TABLE_SIZE,
    hand,
    least,
    most,
    named,
    offer,
    pile,
    seat_after,
    suit_of,
)

TRICK = REGISTERS  # its cards, the first in the lowest bits
LAID = REGISTERS + 1  # how many they are
TRUMPS = REGISTERS + 2  # the cards of that suit

# The words of `data`
POINT_BITS = 4
PLANES = OWN  # for each bit of a card's points, the cards that have it
POINTS = PLANES + POINT_BITS  # of each card
ABOVE = POINTS + CARDS_IN_A_PACK  # for each card, those that beat it, trumps apart
WEIGHTS = ABOVE + CARDS_IN_A_PACK


@step
def points_of(data: Array, cards: int) -> int:
    points = 0
    for bit in range(POINT_BITS):
        points += popcount(cards & data[PLANES + bit]) << bit
    return points


@step
def _beaters(data: Array, position: Array, card: int) -> int:
    return data[ABOVE + card] if position[TRUMPS] >> card & 1 else data[ABOVE + card] | position[TRUMPS]


@step
def _standing(data: Array, position: Array) -> tuple[int, int, int]:
    """The cards of the trick, the one that is winning it, and how many were laid before that one."""
    cards, best, before = 0, position[TRICK] & CARD_OF, 0
    for order in range(position[LAID]):
        card = position[TRICK] >> CARD_BITS * order & CARD_OF
        cards |= 1 << card
        if _beaters(data, position, best) >> card & 1:
            best, before = card, order
    return cards, best, before


@step
def _merit_with_trumps(data: Array, position: Array, card: int, unseen: int) -> int:
    w, points, others = WEIGHTS, data[POINTS + card], max(popcount(unseen), 1)
    is_trump, stock = position[TRUMPS] >> card & 1, position[STOCK_SIZE]
    strength = 9 - popcount(data[ABOVE + card] & (unseen | position[named(hand(position[SEAT]))]))
    w += 24 * (2 if not stock else 1 if stock < 6 else 0)
    keep = (
        data[w] + data[w + 1] * strength + data[w + 2] * points + data[w + 3] * stock // 8
        if is_trump
        else data[w + 4] * strength + data[w + 5] * points
    )
    turned = (
        (
            data[w + 6]
            + data[w + 7]
            * points_of(
                data,
                position[ON_TABLE]
                & position[TRUMPS]
                & ~(1 << (position[TRICK] & CARD_OF) if position[LAID] else 0),
            )
        )
        if stock == 1
        else 0
    )
    if position[LAID]:
        led = position[TRICK] & CARD_OF
        pot = points + data[POINTS + led]
        if _beaters(data, position, led) >> card & 1:
            rest = position[named(hand(position[SEAT]))] & ~(1 << card)
            cheap = rest & ~position[TRUMPS] & ~data[PLANES + 3]
            return (
                100 * pot
                - keep
                - data[w + 8]
                - turned
                - (0 if cheap else data[w + 9])
                - (data[w + 10] if is_trump and not rest & position[TRUMPS] else 0)
            )
        return -100 * pot - keep
    beaters = _beaters(data, position, card) & unseen
    risk = 100 * popcount(beaters) // others
    cashed = 100 * points_of(data, beaters & ~position[TRUMPS]) // others
    merit = (
        data[w + 11] * risk
        + data[w + 12] * risk * points // 10
        + data[w + 13] * cashed
        + data[w + 14] * points * 100
    )
    if is_trump:
        merit += 100 * (data[w + 15] + data[w + 16] * points)
    return merit // 100 - keep + (turned if beaters else 0) * data[w + 17] // 100


@step
def _merit_without_trumps(data: Array, position: Array, card: int, unseen: int) -> int:
    """The points that the trick is likely to bring or to give away, less the worth of keeping a high card."""
    cards, best, _ = _standing(data, position)
    pot, later = points_of(data, cards | 1 << card), data[SEATS] - 1 - position[LAID]
    chance = 100 if not cards or data[ABOVE + best] >> card & 1 else 0
    for _ in range(later):
        chance = (
            chance
            * max(popcount(unseen) - 3 * popcount(data[ABOVE + card] & unseen), 0)
            // max(popcount(unseen), 1)
        )
    return (3 * chance - 100) * pot // 2 - 2 * (card >> 2) ** 2


@kernel
def options(data: Array, position: Array, out: Array) -> int:
    cards, count = may_hold(data, position, position[SEAT]), 0
    unseen = data[PACK] & ~position[named(hand(position[SEAT]))] & ~position[ON_TABLE]
    for seat in range(data[SEATS]):
        unseen &= ~position[named(pile(seat))]
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        if data[TABLE_SIZE]:
            count = offer(out, count, card, _merit_with_trumps(data, position, card, unseen))
        else:
            count = offer(out, count, card, _merit_without_trumps(data, position, card, unseen))
    return count


@step
def _gather(data: Array, position: Array) -> None:
    """The winner takes the trick and draws first. The turned trump card is the last to be drawn."""
    cards, _, before = _standing(data, position)
    seat = position[SEAT] + before
    position[SEAT] = seat = seat if seat < data[SEATS] else seat - data[SEATS]
    position[named(pile(seat))] |= cards
    position[ON_TABLE] ^= cards
    position[TRICK] = position[LAID] = 0
    for _ in range(data[SEATS] if has_stock(position) else 0):
        if has_stock(position):
            draw(data, position, seat)
        else:
            position[named(hand(seat))] |= position[ON_TABLE]
            position[KNOWN] |= position[ON_TABLE]
            position[ON_TABLE] = 0
        seat = seat_after(data, seat)


@kernel
def play(data: Array, position: Array, action: int) -> None:
    if action != GO_ON:
        lay(data, position, position[SEAT], action)
        position[ON_TABLE] |= 1 << action
        position[TRICK] |= action << CARD_BITS * position[LAID]
        position[LAID], position[SEAT] = position[LAID] + 1, seat_after(data, position[SEAT])
        if position[LAID] == data[SEATS]:
            _gather(data, position)
    elif data[TABLE_SIZE] and not position[TRUMPS] and not is_waiting(data, position):
        position[TRUMPS] = suit_of(lowest(position[ON_TABLE]))
    if is_empty(position, hand(position[SEAT])):
        position[STAGE] = HAND_OVER


@kernel
def appraise(data: Array, position: Array) -> int:
    left, digest = points_of(data, data[PACK]), 0
    for seat in range(data[SEATS]):
        position[least(seat)] = points_of(data, position[named(pile(seat))])
        left, digest = left - position[least(seat)], digest << 8 | position[least(seat)]
    for seat in range(data[SEATS]):
        position[most(seat)] = position[least(seat)] + left
    return digest
