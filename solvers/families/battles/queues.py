"""The layout of a game for replay. It keeps only the kinds of the cards, and each pack is a ring buffer.

    TURNS, CARDS, TRICKS   how many have been played
    LUCK                   the counter of the random numbers
    IS_NAMING              whether chance was to move in the position that was loaded
    SEAT, COUNTERS         as in that position
    LAID                   the cards on the table
    TOPS, ENDS             for each seat, the cards that it has ever drawn, and those that it has ever held
    TABLE                  the table, in the order played
    RINGS                  each seat's pack: its n-th card ever is at n modulo the size of a ring

A game's `trick(data, game)` plays until the table has been taken. It returns GOING_ON, or else the seat that has won,
or the number of seats for a draw.
"""

import numpy as np

from coupsur.games.compiling.jit import Array, step
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment import piles
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.equipment.luck import below
from coupsur.games.families.cards.battles import Battle

MOST_SEATS, RING = 4, 64
TURNS, CARDS, TRICKS, LUCK, IS_NAMING, SEAT, COUNTERS = range(7)
LAID = COUNTERS + piles.MOST_COUNTERS
TOPS = LAID + 1
ENDS = TOPS + MOST_SEATS
TABLE = ENDS + MOST_SEATS
RINGS = TABLE + RING
GOING_ON = -1
UNNAMED = -1  # the kind of an unknown card


def loaded(rules: Battle, state: State) -> Array:
    game = np.zeros(RINGS + RING * len(rules.sides), np.int64)
    game[IS_NAMING], game[SEAT] = state[piles.TURN] == CHANCE, state[piles.SEAT]
    game[COUNTERS:LAID] = state[piles.COUNTERS : piles.BOUNDS]
    seats = range(len(rules.sides))
    homes = [*((ENDS + seat, RINGS + RING * seat) for seat in seats), (LAID, TABLE)]
    for (count, start), pile in zip(homes, rules.piles_of(state).values(), strict=True):
        cards = [word & piles.NUMBER for word in pile]
        game[count] = len(cards)
        game[start : start + len(cards)] = [
            UNNAMED if card == UNKNOWN else rules.kinds[card] for card in cards
        ]
    return game


def pack_in(game: Array, seat: int) -> list[int]:
    """The kinds of a seat's cards, from the top."""
    return game[RINGS + RING * seat + np.arange(game[TOPS + seat], game[ENDS + seat]) % RING].tolist()


@step
def held(game: Array, seat: int) -> int:
    return game[ENDS + seat] - game[TOPS + seat]


@step
def _place(seat: int, count: int) -> int:
    return RINGS + RING * seat + (count & RING - 1)


@step
def lay(game: Array, seat: int) -> int:
    """Put a seat's top card on the table, and return its kind."""
    kind = game[TABLE + game[LAID]] = game[_place(seat, game[TOPS + seat])]
    game[TOPS + seat] += 1
    game[LAID] += 1
    game[CARDS] += 1
    return kind


@step
def take_back(game: Array, seat: int) -> None:
    """Undo `lay`."""
    game[TOPS + seat] -= 1
    game[LAID] -= 1
    game[CARDS] -= 1
    game[_place(seat, game[TOPS + seat])] = game[TABLE + game[LAID]]


@step
def collect(game: Array, seat: int) -> None:
    end = game[ENDS + seat]
    for index in range(game[LAID]):
        game[_place(seat, end + index)] = game[TABLE + index]
    game[ENDS + seat], game[LAID] = end + game[LAID], 0
    game[TRICKS] += 1


@step
def random_below(game: Array, bound: int) -> int:
    game[LUCK] += 1
    return below(game[LUCK], bound)


@step
def is_same(game: Array, other: Array, seats: int) -> bool:
    """Whether both games are between tricks and in the same position."""
    if game[LAID] or other[LAID] or game[SEAT] != other[SEAT]:
        return False
    for seat in range(seats):
        if held(game, seat) != held(other, seat):
            return False
    for seat in range(seats):
        for depth in range(held(game, seat)):
            if (
                game[_place(seat, game[TOPS + seat] + depth)]
                != other[_place(seat, other[TOPS + seat] + depth)]
            ):
                return False
    return True
