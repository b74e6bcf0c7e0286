"""A position that is made of piles of cards, and the steps with which kernels read and change it.

    TURN       the seat to move, or CHANCE while a card that lies face up is still unknown
    SEAT       the seat to move once chance has named such cards
    COUNTERS   a few numbers of the game's own
    BOUNDS     the word at which each pile starts, and then the word after the last pile
    CARDS      the piles end to end, a word for each card, and then zeros

A card's word is its number, with FACE_DOWN added while nobody has seen it. A card that has been seen stays known,
even in a stock. `data[PACK]` has a bit for each card of the pack.
"""

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, kernel, routine, scalar_kernel, step
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.equipment.luck import shuffle

MOST_COUNTERS, MOST_PILES = 4, 12
TURN, SEAT, COUNTERS = 0, 1, 2
BOUNDS = COUNTERS + MOST_COUNTERS
CARDS = BOUNDS + MOST_PILES + 1
NUMBER, FACE_DOWN = 63, 64  # the bits of a card's word
PACK = 0


@step
def size(position: Array, pile: int) -> int:
    return position[BOUNDS + pile + 1] - position[BOUNDS + pile]


@step
def word_at(position: Array, pile: int, index: int) -> int:
    return position[position[BOUNDS + pile] + index]


@step
def card_at(position: Array, pile: int, index: int) -> int:
    return word_at(position, pile, index) & NUMBER


@step
def turn_up(position: Array, pile: int, index: int) -> None:
    position[position[BOUNDS + pile] + index] &= NUMBER


@step
def take(position: Array, pile: int, index: int) -> int:
    """Remove a card from a pile, and return its word."""
    word, last = word_at(position, pile, index), position[BOUNDS + MOST_PILES] - 1
    for place in range(position[BOUNDS + pile] + index, last):
        position[place] = position[place + 1]
    position[last] = 0
    for later in range(pile + 1, MOST_PILES + 1):
        position[BOUNDS + later] -= 1
    return word


@step
def put(position: Array, pile: int, index: int, word: int) -> None:
    """Insert a card's word into a pile."""
    at = position[BOUNDS + pile] + index
    for place in range(position[BOUNDS + MOST_PILES], at, -1):
        position[place] = position[place - 1]
    position[at] = word
    for later in range(pile + 1, MOST_PILES + 1):
        position[BOUNDS + later] += 1


@step
def put_last(position: Array, pile: int, word: int) -> None:
    put(position, pile, size(position, pile), word)


@step
def put_sorted(position: Array, pile: int, word: int) -> None:
    """Insert a card in sorted order.

    In a pile whose order is irrelevant, this keeps equal positions equal.
    """
    index = 0
    while index < size(position, pile) and word_at(position, pile, index) < word:
        index += 1
    put(position, pile, index, word)


@step
def copy_to(position: Array, child: Array) -> None:
    for word in range(len(position)):
        child[word] = position[word]


@step
def _first_unnamed(position: Array) -> int:
    """The place of the first unknown card that lies face up, or 0."""
    for place in range(CARDS, position[BOUNDS + MOST_PILES]):
        if position[place] == UNKNOWN:
            return place
    return 0


@step
def pass_to(position: Array, seat: int) -> None:
    """End a move. Chance first names any unknown card that the move has turned up."""
    position[SEAT] = seat
    position[TURN] = CHANCE if _first_unnamed(position) else seat


@step
def unnamed_cards(data: Array, position: Array) -> int:
    """The mask of the cards that an unknown card could be."""
    cards = data[PACK]
    for place in range(CARDS, position[BOUNDS + MOST_PILES]):
        cards &= ~(1 << (position[place] & NUMBER))
    return cards


@routine
def namings(data: Array, position: Array, out: Array) -> int:
    """List the moves of chance: one for each card that the first unknown face-up card could be."""
    place, cards, count = _first_unnamed(position), unnamed_cards(data, position), 0
    while cards:
        copy_to(position, out[count])
        out[count, place] = lowest(cards)
        pass_to(out[count], position[SEAT])
        cards, count = cards & (cards - 1), count + 1
    return count


@kernel
def hide_face_down(data: Array, position: Array, seat: int) -> None:
    for place in range(CARDS, position[BOUNDS + MOST_PILES]):
        if position[place] & FACE_DOWN:
            position[place] = UNKNOWN | FACE_DOWN


@scalar_kernel
def fill_in(position: Array, places: Array, cards: Array, seeds: Array, shuffled: Array, out: Array) -> None:
    """For each seed, the position with these cards shuffled into these places. `shuffled` is working space."""
    for row in range(len(seeds)):
        copy_to(position, out[row])
        copy_to(cards, shuffled)
        shuffle(shuffled, len(cards), seeds[row])
        for index in range(len(places)):
            out[row, places[index]] = position[places[index]] & FACE_DOWN | shuffled[index]
        out[row, TURN] = position[SEAT]
