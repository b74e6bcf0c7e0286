"""Games of tricks in which no suit need be followed. The table has the trick so far, and any turned trump card."""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, scalar_kernel, step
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

TRICK = REGISTERS  # the trick's cards, packed with the first in the lowest bits
LAID = REGISTERS + 1  # the number of cards in the trick
TRUMPS = REGISTERS + 2  # the set of the trump suit's cards

# The words of `data`
POINT_BITS = 4
PLANES = OWN  # for each bit of a card's points, the cards that have it
POINTS = PLANES + POINT_BITS  # of each card
ABOVE = POINTS + CARDS_IN_A_PACK  # for each card, those that beat it, trumps apart
ALL_POINTS = ABOVE + CARDS_IN_A_PACK
WEIGHTS = ALL_POINTS + 1  # for each phase, the weight of each term of a merit
LOADS = PLANES + POINT_BITS - 1  # the cards worth the most points

(
    KEEP_POINTS,
    KEEP_PREY,  # the points of the unseen cards that it beats in its suit
    KEEP_TRUMP,
    KEEP_LAST_TRUMP,
    KEEP_TRUMP_POINTS,
    KEEP_TRUMP_HEIGHT,  # the unseen trumps that it beats
    KEEP_TRUMP_LOADS,  # the unseen loads that it might take
    LEAD_RISK,  # the share of the unseen cards that beat it
    LEAD_RISK_POINTS,
    LEAD_RISK_TURNED,
    LEAD_BEATERS_POINTS,
    LEAD_POINTS,
    LEAD_TRUMP,
    LEAD_TRUMP_POINTS,
    POT,
    DECISIVE,  # the trick gives its winner more than half of all the points
    TAKE,
    TAKE_WITH_NO_CHEAP_LEAD,
    TAKE_TURNED,
    TERMS,
) = range(20)
_LOW_STOCK, _LEAST_TRUMP = 5, 4
_EAGERNESS = 3  # how much likelier than by chance a later player is to beat a card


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
def _cost_of_parting(data: Array, position: Array, weights: int, card: int, unseen: int) -> int:
    """What a card would be worth if it were kept."""
    lower, points = unseen & suit_of(card) & ~data[ABOVE + card], data[POINTS + card]
    if not position[TRUMPS] >> card & 1:
        return data[weights + KEEP_POINTS] * points + data[weights + KEEP_PREY] * points_of(data, lower)
    is_last = popcount(position[named(hand(position[SEAT]))] & position[TRUMPS]) == 1
    cost = data[weights + KEEP_TRUMP] + data[weights + KEEP_LAST_TRUMP] * is_last
    cost += data[weights + KEEP_TRUMP_POINTS] * points + data[weights + KEEP_TRUMP_HEIGHT] * popcount(lower)
    return cost + data[weights + KEEP_TRUMP_LOADS] * popcount(unseen & data[LOADS] & ~position[TRUMPS])


@step
def _turned_points(data: Array, position: Array) -> int:
    """The worth of the turned card, if the loser of this trick will draw it. Any trump is worth a little."""
    turned = position[ON_TABLE] & ~(position[LAID] << position[TRICK])
    return data[POINTS + lowest(turned)] + _LEAST_TRUMP if position[STOCK_SIZE] == 1 else 0


@step
def _merit_of_leading(data: Array, position: Array, weights: int, card: int, unseen: int) -> int:
    beaters, points = _beaters(data, position, card) & unseen, data[POINTS + card]
    merit = data[weights + LEAD_RISK] + data[weights + LEAD_RISK_POINTS] * points
    merit = popcount(beaters) * (merit + data[weights + LEAD_RISK_TURNED] * _turned_points(data, position))
    merit += data[weights + LEAD_BEATERS_POINTS] * points_of(data, beaters & ~position[TRUMPS])
    merit = int(merit / max(popcount(unseen), 1)) + data[weights + LEAD_POINTS] * points
    is_trump = position[TRUMPS] >> card & 1
    return merit + is_trump * (data[weights + LEAD_TRUMP] + data[weights + LEAD_TRUMP_POINTS] * points)


@step
def _merit_of_following(data: Array, position: Array, weights: int, card: int) -> int:
    seat, pot = position[SEAT], data[POINTS + card] + data[POINTS + position[TRICK]]
    winner = seat if _beaters(data, position, position[TRICK]) >> card & 1 else 1 - seat
    is_decisive = 2 * (points_of(data, position[named(pile(winner))]) + pot) > data[ALL_POINTS]
    merit = data[weights + POT] * pot + data[weights + DECISIVE] * is_decisive
    if winner != seat:
        return -merit
    cheap = position[named(hand(seat))] & ~(1 << card | position[TRUMPS] | data[LOADS])
    merit += data[weights + TAKE] + data[weights + TAKE_WITH_NO_CHEAP_LEAD] * (cheap == 0)
    return merit + data[weights + TAKE_TURNED] * _turned_points(data, position)


@step
def _merit_with_trumps(data: Array, position: Array, card: int, unseen: int) -> int:
    """A card's merit with two seats: a weighted sum, whose weights depend on the stock that is left."""
    phase = int(position[STOCK_SIZE] <= _LOW_STOCK) + int(position[STOCK_SIZE] == 0)
    weights = WEIGHTS + TERMS * phase
    if position[LAID]:
        merit = _merit_of_following(data, position, weights, card)
    else:
        merit = _merit_of_leading(data, position, weights, card, unseen)
    return merit - _cost_of_parting(data, position, weights, card, unseen)


@step
def _merit_without_trumps(data: Array, position: Array, card: int, unseen: int, cards: int, best: int) -> int:
    """The points that the trick is likely to win or give away, minus the worth of keeping a high card."""
    chance = 1.0 if not cards or data[ABOVE + best] >> card & 1 else 0.0
    unbeaten = max(1 - _EAGERNESS * popcount(data[ABOVE + card] & unseen) / max(popcount(unseen), 1), 0.0)
    for _ in range(data[SEATS] - 1 - position[LAID]):
        chance *= unbeaten
    return int((150 * chance - 50) * points_of(data, cards | 1 << card)) - 2 * (card >> 2) ** 2


@scalar_kernel
def options(data: Array, position: Array, out: Array) -> int:
    cards, count = may_hold(data, position, position[SEAT]), 0
    unseen = data[PACK] & ~position[named(hand(position[SEAT]))] & ~position[ON_TABLE]
    for seat in range(data[SEATS]):
        unseen &= ~position[named(pile(seat))]
    trick, best, _ = _standing(data, position)
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        if data[TABLE_SIZE]:
            count = offer(out, count, card, _merit_with_trumps(data, position, card, unseen))
        else:
            count = offer(out, count, card, _merit_without_trumps(data, position, card, unseen, trick, best))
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


@scalar_kernel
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


@scalar_kernel
def appraise(data: Array, position: Array) -> int:
    left, digest = data[ALL_POINTS], 0
    for seat in range(data[SEATS]):
        position[least(seat)] = points_of(data, position[named(pile(seat))])
        left, digest = left - position[least(seat)], digest << 8 | position[least(seat)]
    for seat in range(data[SEATS]):
        position[most(seat)] = position[least(seat)] + left
    return digest
