"""The key of a *situation*: everything in a position that matters to players who remember the same cards.

It leaves out the places, the suits, the names of the ranks and the score. The ranks of the listed cards get labels, in
the order in which they come. The first word is the header, whose fields are, from the top:

    the pairs left | the cards that are not listed | the steps left before two passes | the ranks with four cards left,
    none of them listed | a bit for each label whose rank has four cards left

The other words have the label of each listed card. Where nothing is forgotten, every move lowers the header. A
finished game has the key 0.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.equipment.piles import NUMBER
from coupsur.games.families.cards.memory.knowledge import (
    FORGETS,
    HELD,
    IS_FRESH,
    LIST,
    LISTED,
    ON_TABLE,
    PASSES,
    PLAYERS,
    SUIT_COUNT,
    UP,
    WHOLE_RANK,
    face_up,
    is_finished,
    rank_cards,
    remembered,
    sort_list,
)

PAIRS_SHIFT, _UNLISTED_SHIFT, _STEPS_SHIFT, _FOURS_SHIFT, _FIELD = 40, 32, 24, 16, 0xFF
LABELS_A_WORD, _LABEL_BITS, _LABEL = 15, 4, 0xF
HALF_RANK = 0b0011  # the cards of a rank that has two left
_STEPS_A_TURN, _LAST_STEP = 4, 15
_COUNTS = SUIT_COUNT + 1  # how many values a count of a rank's cards can take


@step
def profile(position: Array, known: int, shown: int, card: int) -> int:
    """A number that is equal for ranks with the same counts of cards left, `known` and `shown`."""
    rank = rank_cards(card)
    left = popcount(position[ON_TABLE] & rank)
    return (left * _COUNTS + popcount(known & rank)) * _COUNTS + popcount(shown & rank)


@step
def _sort_by_profile(position: Array) -> None:
    known, shown, down = remembered(position), face_up(position), position[LISTED] - position[UP]
    for word in range(LIST, LIST + position[LISTED]):
        position[word] += profile(position, known, shown, position[word]) * (NUMBER + 1)
    sort_list(position, 0, down)
    sort_list(position, down, position[LISTED])
    for word in range(LIST, LIST + position[LISTED]):
        position[word] &= NUMBER


@step
def _ranks_of_four(cards: int) -> int:
    """The lowest bit of each rank that has all four cards in the set."""
    return cards & cards >> 1 & cards >> 2 & cards >> 3 & ((1 << CARDS_IN_A_PACK) - 1) // WHOLE_RANK


@kernel
def encode(data: Array, position: Array, key: Array) -> None:
    """Write the position's key.

    If nothing is forgotten, the list's order does not matter, so it is first sorted in place.
    """
    for word in range(len(key)):
        key[word] = 0
    if is_finished(position):
        return
    if not data[FORGETS]:
        _sort_by_profile(position)
    fours, labels, labelled, four_bits = _ranks_of_four(position[ON_TABLE]), 0, 0, 0
    for index in range(position[LISTED]):
        # `labels` holds each rank's label plus one, or 0 for none.
        shift = position[LIST + index] // SUIT_COUNT * _LABEL_BITS
        if not labels >> shift & _LABEL:
            four_bits |= (fours >> shift & 1) << labelled
            labelled += 1
            labels |= labelled << shift
        key[1 + index // LABELS_A_WORD] |= (
            labels >> shift & _LABEL
        ) - 1 << index % LABELS_A_WORD * _LABEL_BITS
    steps = (0 if position[IS_FRESH] else 1 + position[PASSES]) * _STEPS_A_TURN + position[UP]
    cards = popcount(position[ON_TABLE])
    key[0] = (
        cards // 2 << PAIRS_SHIFT
        | cards - position[LISTED] << _UNLISTED_SHIFT
        | _LAST_STEP - steps << _STEPS_SHIFT
        | popcount(fours) - popcount(four_bits) << _FOURS_SHIFT
        | four_bits
    )


@step
def decode(data: Array, key: Array, position: Array) -> None:
    """A position with this key, in which the first seat is to move and no seat has a pair."""
    header = key[0]
    cards, steps = 2 * (header >> PAIRS_SHIFT), _LAST_STEP - (header >> _STEPS_SHIFT & _FIELD)
    for word in range(LIST):
        position[word] = 0
    position[LISTED], position[UP] = cards - (header >> _UNLISTED_SHIFT & _FIELD), steps % _STEPS_A_TURN
    position[IS_FRESH], position[PASSES] = steps < _STEPS_A_TURN, max(steps // _STEPS_A_TURN - 1, 0)
    for seat in range(data[PLAYERS]):
        position[HELD + seat] = position[LISTED]
    listed, ranks = 0, 0
    for index in range(position[LISTED]):
        label = key[1 + index // LABELS_A_WORD] >> index % LABELS_A_WORD * _LABEL_BITS & _LABEL
        position[LIST + index] = lowest(rank_cards(label * SUIT_COUNT) & ~listed)
        listed, ranks = listed | 1 << position[LIST + index], max(ranks, label + 1)
    rank, past_fours = 0, ranks + (header >> _FOURS_SHIFT & _FIELD)
    while popcount(position[ON_TABLE]) < cards:
        is_whole = header >> rank & 1 != 0 if rank < ranks else rank < past_fours
        position[ON_TABLE] |= (WHOLE_RANK if is_whole else HALF_RANK) << rank * SUIT_COUNT
        rank += 1
