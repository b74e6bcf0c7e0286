"""The kernels of a memory game on a real layout.

A position is the words of `knowledge.py`, and from PLACES on, a word for each place, row by row: its card,
UNKNOWN or GAP. A place may hold a real card that no player has seen, as in a fixed deal.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import ONGOING, OVER
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, GAP, UNKNOWN
from coupsur.games.equipment.piles import copy_to
from coupsur.games.families.cards.memory.knowledge import (
    FORGETS,
    LIST,
    LISTED,
    ON_TABLE,
    PLACE_COUNT,
    TURN,
    TURNING,
    UP,
    WON,
    due_cards,
    face_up,
    is_finished,
    narrow_to,
    sort_list,
    turn_up,
)

PLACES = LIST + CARDS_IN_A_PACK


@kernel
def open_places(data: Array, position: Array) -> int:
    """A bit for each place whose card the player may turn."""
    due, places = due_cards(data, position), 0
    allowed = due if due else position[ON_TABLE] & ~face_up(position)
    for place in range(data[PLACE_COUNT]):
        card = position[PLACES + place]
        if not due if card == UNKNOWN else allowed >> card & 1:
            places |= 1 << place
    return places


@kernel
def unnamed_cards(data: Array, position: Array) -> int:
    """The mask of the cards that an unknown card could be."""
    cards = position[ON_TABLE]
    for place in range(data[PLACE_COUNT]):
        cards &= ~(1 << position[PLACES + place])
    return cards


@step
def _show(data: Array, position: Array, place: int, card: int) -> None:
    position[PLACES + place] = card
    turn_up(data, position, card)
    for other in range(data[PLACE_COUNT]):
        its = position[PLACES + other]
        if its != UNKNOWN and not position[ON_TABLE] >> its & 1:
            position[PLACES + other] = GAP
    if not data[FORGETS]:  # the order then means nothing, and equal positions must have equal words
        sort_list(position, 0, position[LISTED] - position[UP])


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    """List the places that the player may turn, or at a chance move the possible cards, in order."""
    is_naming, count = position[TURNING] != 0, 0
    choices = unnamed_cards(data, position) if is_naming else open_places(data, position)
    while choices:
        child, choice = out[count], lowest(choices)
        place = position[TURNING] - 1 if is_naming else choice
        card = choice if is_naming else position[PLACES + place]
        copy_to(position, child)
        if card == UNKNOWN:
            child[TURN], child[TURNING] = CHANCE, place + 1
        else:
            _show(data, child, place, card)
        choices, count = choices & (choices - 1), count + 1
    return count


@kernel
def outcome(data: Array, position: Array) -> int:
    return OVER if is_finished(position) else ONGOING


@kernel
def points(data: Array, position: Array, seat: int) -> int:
    return popcount(position[WON + seat]) // 2


@kernel
def observe(data: Array, position: Array, seat: int) -> None:
    known = narrow_to(data, position, seat)
    for place in range(data[PLACE_COUNT]):
        card = position[PLACES + place]
        if card != GAP and not known >> card & 1:
            position[PLACES + place] = UNKNOWN
