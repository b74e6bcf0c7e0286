"""Move cards in full view, and record what the players learn.

Each step also works on a hand with unnamed cards.
"""

from coupsur.games.compiling.jit import Array, routine, step
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.families.hands.kernels.knowledge import SHARED, bound_of, exclude, identify, widen
from coupsur.games.families.hands.kernels.layout import (
    CONTRADICTED,
    DEPTH,
    EXPOSING,
    FACE_UP,
    FOLLOWED,
    IS_PRIVATE,
    KNOWN,
    MODE,
    PACK,
    RECORDED,
    SEATS,
    STAGE,
    STOCK,
    STOCK_AT,
    STOCK_SIZE,
    TABLE,
    hand,
    named,
    unnamed,
)

NOWHERE = -1


@routine
def unnamed_cards(data: Array, position: Array) -> int:
    cards = data[PACK]
    for place in range(hand(data[SEATS])):
        cards &= ~position[named(place)]
    for depth in range(position[STOCK_SIZE]):
        cards &= ~(1 << position[data[STOCK_AT] + depth])
    return cards


@routine
def candidates(data: Array, position: Array, view: int, place: int) -> int:
    """The cards that an unnamed card in this place could be, judging by that place's bound alone."""
    excluded = position[bound_of(data, view, place)] if data[DEPTH] else 0
    return unnamed_cards(data, position) & ~excluded if position[unnamed(place)] else 0


@step
def may_hold(data: Array, position: Array, seat: int) -> int:
    cards = position[named(hand(seat))]
    return cards | candidates(data, position, SHARED, hand(seat)) if position[unnamed(hand(seat))] else cards


@routine
def place_to_name(data: Array, position: Array) -> int:
    """The first place with an unnamed card that a followed seat can see, or NOWHERE."""
    for seat in range(data[SEATS]):
        if position[unnamed(hand(seat))] and position[FOLLOWED] >> seat & 1:
            return hand(seat)
    is_face_up = not data[IS_PRIVATE] or position[STAGE] == EXPOSING
    return TABLE if position[unnamed(TABLE)] and is_face_up else NOWHERE


@step
def is_waiting(data: Array, position: Array) -> bool:
    """Whether chance must name a card before play goes on."""
    return position[MODE] == RECORDED and place_to_name(data, position) != NOWHERE


@step
def _keeps_bounds(data: Array, position: Array) -> bool:
    return data[DEPTH] != 0 and position[MODE] != FACE_UP


@step
def lay(data: Array, position: Array, seat: int, card: int) -> None:
    """Take a card from a hand and show it. The caller puts it somewhere."""
    place = hand(seat)
    if position[named(place)] >> card & 1:
        position[named(place)] ^= 1 << card
    elif candidates(data, position, SHARED, place) >> card & 1:
        position[unnamed(place)] -= 1
    else:
        position[MODE] = CONTRADICTED
    if _keeps_bounds(data, position) and not position[KNOWN] >> card & 1:
        identify(data, position, bound_of(data, SHARED, place), card)
    position[KNOWN] |= 1 << card


@step
def draw(data: Array, position: Array, seat: int) -> None:
    position[STOCK_SIZE] -= 1
    card = position[data[STOCK_AT] + position[STOCK_SIZE]]
    if card == UNKNOWN:
        position[unnamed(hand(seat))] += 1
    else:
        position[named(hand(seat))] |= 1 << card
    if _keeps_bounds(data, position):
        widen(data, position, bound_of(data, SHARED, hand(seat)), 0)


@step
def deny(data: Array, position: Array, seat: int, cards: int) -> None:
    """Record that everybody knows that a seat holds none of these cards, apart from those it has shown."""
    if _keeps_bounds(data, position):
        exclude(data, position, bound_of(data, SHARED, hand(seat)), cards)


@step
def admit(data: Array, position: Array, seat: int, rank: int) -> None:
    """Record that everybody knows that a seat holds a card of this rank."""
    if _keeps_bounds(data, position) and not position[named(hand(seat))] & position[KNOWN] & rank:
        position[bound_of(data, SHARED, hand(seat)) + data[DEPTH]] |= rank


@step
def is_empty(position: Array, place: int) -> bool:
    return not position[named(place)] and not position[unnamed(place)]


@step
def has_stock(position: Array) -> bool:
    return position[unnamed(STOCK)] > 0
