"""The rules of a memory game, in terms of what the players know. Where the cards lie does not matter here.

    TURN       the seat to move, or CHANCE while the card that is being turned has no name
    SEAT       the seat whose turn it is
    PASSES     how many turns running have been passes
    IS_FRESH   whether this turn has shown its player a card that they did not remember
    TURNING    one more than the place whose card chance is to name, or 0
    ON_TABLE   a bit for each card that has not been taken
    UP         how many cards lie face up: they are the last of LIST
    LISTED     the length of LIST
    HELD       for each seat, how many of the last cards of LIST it sees or remembers
    WON        for each seat, a bit for each card that it has taken
    LIST       the cards that some seat sees or remembers, the oldest first, and then zeros

All the seats see the same cards, so a shorter memory always holds the newest part of a longer one.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step

MOST_PLAYERS = 5
TURN, SEAT, PASSES, IS_FRESH, TURNING, ON_TABLE, UP, LISTED, HELD = range(9)
WON = HELD + MOST_PLAYERS
LIST = WON + MOST_PLAYERS

# The words of `data`. FORGETS is 0 where every memory holds all that play can show. CAPACITY has a word for each seat.
PLACE_COUNT, CARDS_A_TURN, PLAYERS, FORGETS, CAPACITY = range(5)

LAST_PASS = 2  # this many passes in a row end the game
SUIT_COUNT, WHOLE_RANK = 4, 0b1111


@step
def rank_cards(card: int) -> int:
    """A bit for each card of this card's rank."""
    return WHOLE_RANK << card // SUIT_COUNT * SUIT_COUNT


@step
def _newest(position: Array, count: int) -> int:
    cards = 0
    for index in range(position[LISTED] - count, position[LISTED]):
        cards |= 1 << position[LIST + index]
    return cards


@kernel
def face_up(position: Array) -> int:
    return _newest(position, position[UP])


@kernel
def remembered(position: Array) -> int:
    """The face-down cards whose places the player knows."""
    return _newest(position, position[HELD + position[SEAT]]) & ~face_up(position)


@kernel
def new_cards(position: Array) -> int:
    """The cards that may lie in a place that the player does not remember."""
    return position[ON_TABLE] & ~_newest(position, position[HELD + position[SEAT]])


@step
def is_finished(position: Array) -> bool:
    return position[ON_TABLE] == 0 or position[PASSES] == LAST_PASS


@step
def left_to_turn(data: Array, position: Array) -> int:
    return min(data[CARDS_A_TURN], popcount(position[ON_TABLE])) - position[UP]


@kernel
def due_cards(data: Array, position: Array) -> int:
    """The cards of which the player must turn one, because a known pair must be taken at once. 0 if none."""
    known, shown = remembered(position), face_up(position)
    completing, paired, rest = 0, 0, known
    while rest:
        rank = rank_cards(lowest(rest))
        if popcount(shown & rank) % 2:
            completing |= known & rank
        elif popcount(known & rank) >= 2:
            paired |= known & rank
        rest &= ~rank
    return completing if completing or left_to_turn(data, position) < 2 else paired


@kernel
def turn_up(data: Array, position: Array, card: int) -> None:
    """Turn this card face up. If it is the last card of the turn, settle the turn."""
    count = position[LISTED]
    index = count - 1
    while index >= 0 and position[LIST + index] != card:
        index -= 1
    if index < count - position[HELD + position[SEAT]]:
        position[IS_FRESH], position[PASSES] = 1, 0
    for seat in range(data[PLAYERS]):
        position[HELD + seat] += index < count - position[HELD + seat]
    if index < 0:
        position[LISTED] += 1
    else:
        for later in range(index + 1, count):
            position[LIST + later - 1] = position[LIST + later]
    position[LIST + position[LISTED] - 1] = card
    position[UP] += 1
    if left_to_turn(data, position) == 0:
        _settle(data, position)
    position[TURN], position[TURNING] = position[SEAT], 0


@step
def _pairs_shown(position: Array) -> int:
    """The face-up cards that form pairs. Of three cards of one rank, the first two make the pair."""
    paired, single = 0, 0
    for index in range(position[LISTED] - position[UP], position[LISTED]):
        card = position[LIST + index]
        twin = single & rank_cards(card)
        paired |= twin | 1 << card if twin else 0
        single ^= twin if twin else 1 << card
    return paired


@step
def _settle(data: Array, position: Array) -> None:
    """Take the pairs, turn the other cards down, and forget what no longer fits."""
    taken, longest = _pairs_shown(position), 0
    position[ON_TABLE] &= ~taken
    position[WON + position[SEAT]] |= taken
    for seat in range(data[PLAYERS]):
        position[HELD + seat] = min(position[HELD + seat] - popcount(taken), data[CAPACITY + seat])
        longest = max(longest, position[HELD + seat])
    _shorten_list(position, longest)
    if popcount(taken) < position[UP]:
        position[SEAT] = (position[SEAT] + 1) % data[PLAYERS]
    position[PASSES] = 0 if taken or position[IS_FRESH] else position[PASSES] + 1
    position[UP], position[IS_FRESH] = 0, 0


@step
def _shorten_list(position: Array, length: int) -> None:
    """Shorten LIST to the newest `length` cards that are still on the table."""
    surplus, kept = popcount(_newest(position, position[LISTED]) & position[ON_TABLE]) - length, 0
    for index in range(position[LISTED]):
        card, position[LIST + index] = position[LIST + index], 0
        if position[ON_TABLE] >> card & 1:
            if surplus:
                surplus -= 1
            else:
                position[LIST + kept], kept = card, kept + 1
    position[LISTED] = length


@step
def narrow_to(data: Array, position: Array, seat: int) -> int:
    """Drop the cards that this seat does not remember, and return a bit for each that is left."""
    held = position[HELD + seat]
    _shorten_list(position, held)
    for other in range(data[PLAYERS]):
        position[HELD + other] = min(position[HELD + other], held)
    return _newest(position, held)


@step
def sort_list(position: Array, start: int, stop: int) -> None:
    """Sort this stretch of LIST. It is nearly in order already, which suits an insertion sort."""
    for index in range(LIST + start + 1, LIST + stop):
        word, at = position[index], index
        while at > LIST + start and position[at - 1] > word:
            position[at], at = position[at - 1], at - 1
        position[at] = word


@step
def copy_knowledge(position: Array, to: Array) -> None:
    for word in range(LIST + position[LISTED]):
        to[word] = position[word]
