"""The moves and observations of a game with hands, in the form that makes its tree smallest.

Chance names all the new cards of a hand in one move, since their order carries no information. The plain
cards of each rank are also renamed, so that positions that differ only in the suits of those cards become
one.
"""

from coupsur.games.compiling.bits import deposit, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, routine, step
from coupsur.games.compiling.rows import is_listed
from coupsur.games.compiling.views import rows_at
from coupsur.games.families.hands.kernels import course
from coupsur.games.families.hands.kernels.handling import NOWHERE, place_to_name, unnamed_cards
from coupsur.games.families.hands.kernels.layout import (
    ACTION,
    GO_ON,
    HAND_OVER,
    KNOWN,
    MOST_OPTIONS,
    PACK,
    PLAIN,
    SEAT,
    STAGE,
    TABLE,
    copy_words,
    hand,
    named,
    pile,
    rank_of,
    unnamed,
)
from coupsur.solvers.families.hands.calls import Table, appraise, options, play

OPTIONS_AT, PLAY_AT, APPRAISE_AT, MOST_ROWS = range(-4, 0)  # added to the end of `data`


@routine
def rename(data: Array, position: Array, seat: int) -> None:
    """Rename each rank's plain cards in order: those both seats see, this seat's, then the other's."""
    free, known = data[PLAIN] & data[PACK], 0
    for place in (TABLE, pile(0), pile(1), hand(seat), hand(1 - seat)):
        cards, renamed = position[named(place)] & data[PLAIN], 0
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            name = 1 << lowest(free & rank_of(card))
            free, renamed, known = free ^ name, renamed | name, known | name * (position[KNOWN] >> card & 1)
        position[named(place)] = position[named(place)] & ~data[PLAIN] | renamed
    position[KNOWN] = position[KNOWN] & ~data[PLAIN] | known


@kernel
def observe(data: Array, position: Array, seat: int) -> None:
    course.observe(data, position, seat)
    rename(data, position, seat)


@step
def _finish(game: Table, child: Array, action: int) -> None:
    play(game, child, action)
    if child[STAGE] == HAND_OVER:
        appraise(game, child)
        course.end_hand(game.data, child)
    course.tidy(game.data, child)
    rename(game.data, child, child[SEAT])


@step
def _name_all(game: Table, position: Array, place: int, out: Array) -> int:
    """Write a child for each set of cards that the place's unnamed cards could be.

    Gosper's hack enumerates the sets.
    """
    pool, count = unnamed_cards(game.data, position), 0
    chosen = (1 << position[unnamed(place)]) - 1
    while chosen < 1 << popcount(pool):
        copy_words(position, out[count], len(position))
        out[count, named(place)] |= deposit(chosen, pool)
        out[count, unnamed(place)] = 0
        _finish(game, out[count], GO_ON)
        carried = chosen + (chosen & -chosen)
        count, chosen = count + 1, carried | (carried ^ chosen) >> 2 + lowest(chosen)
    return count


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    """As in the game's own `moves`, each choice's action is written in `out` after the children's rows."""
    game = Table(data, data[OPTIONS_AT], data[PLAY_AT], data[APPRAISE_AT], False)
    place, kept = place_to_name(data, position), 0
    if place != NOWHERE:
        return _name_all(game, position, place, out)
    listed = rows_at(out[data[MOST_ROWS]], 0, data[MOST_OPTIONS], 2)
    for row in range(options(game, position, listed)):
        copy_words(position, out[kept], len(position))
        _finish(game, out[kept], listed[row, ACTION])
        listed[kept, ACTION] = listed[row, ACTION]
        kept += not is_listed(out, 0, kept)
    return kept
