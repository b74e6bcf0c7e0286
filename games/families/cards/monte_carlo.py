"""The moves of Monte Carlo.

The table lists its cards row by row, and the stock follows it from its top. Closing up and refilling keep that
order, so the table is always the first of the cards that are left.
"""

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import ONGOING, WIN
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.equipment.piles import (
    BOUNDS,
    TURN,
    card_at,
    copy_to,
    namings,
    pass_to,
    put_sorted,
    size,
    take,
    turn_up,
)

TABLE, STOCK, OUT = range(3)  # the piles
COLUMNS, MOST_ROWS = 5, 5
PLACES = 1  # in `data`: the number of places of a full table
# The offsets from a place to each later place that may touch it.
RIGHT, DOWN_LEFT, DOWN, DOWN_RIGHT = STEPS = 1, COLUMNS - 1, COLUMNS, COLUMNS + 1


@step
def _is_pair(position: Array, first: int, second: int) -> bool:
    if second >= size(position, TABLE) or abs(first % COLUMNS - second % COLUMNS) > 1:
        return False
    card, other = card_at(position, TABLE, first), card_at(position, TABLE, second)
    return card // 4 == other // 4 and card != UNKNOWN


@kernel
def discard_pair(position: Array, first: int, second: int) -> None:
    """In place: discard the cards of two places, of which `first` is the earlier, then close up and refill."""
    for place in (second, first):
        put_sorted(position, OUT, take(position, TABLE, place))
        if size(position, STOCK):
            position[BOUNDS + STOCK] += 1  # moving the boundary deals the stock's top card
            turn_up(position, TABLE, size(position, TABLE) - 1)
    pass_to(position, 0)


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    if position[TURN] == CHANCE:
        return namings(data, position, out)
    count = 0
    for place in range(size(position, TABLE)):
        for apart in STEPS:
            if _is_pair(position, place, place + apart):
                copy_to(position, out[count])
                discard_pair(out[count], place, place + apart)
                count += 1
    return count


@kernel
def outcome(data: Array, position: Array) -> int:
    return ONGOING if size(position, TABLE) else WIN


@kernel
def evaluate(data: Array, position: Array) -> int:
    """The number of pairs that touch on the table."""
    pairs = 0
    for place in range(size(position, TABLE)):
        for apart in STEPS:
            pairs += _is_pair(position, place, place + apart)
    return pairs
