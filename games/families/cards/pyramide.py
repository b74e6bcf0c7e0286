"""The moves of Pyramide.

The pyramid lists its places from the apex, row by row, and keeps a GAP where a card has gone. The waste lists its
cards from the bottom, and the stock from its top. The hand holds the card just drawn, if that is still there.
"""

from coupsur.games.compiling.bits import deposit, extract, lowest
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import ONGOING, WIN
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import GAP
from coupsur.games.equipment.piles import (
    BOUNDS,
    CARDS,
    COUNTERS,
    NUMBER,
    TURN,
    copy_to,
    namings,
    pass_to,
    put_sorted,
    size,
    take,
    turn_up,
)

PYRAMID, WASTE, HAND, STOCK, OUT = range(5)  # the piles. A card's index counts through them all
MOST_ROWS = 7
PASS = COUNTERS  # with a limit on passes: the current pass, from 1
RANKS, PASSES = 1, 2  # in `data`; PASSES is 0 for any number
ALONE = -1  # what `partner` gives for a king, which is discarded alone

# With eight bits to a row, the two cards that cover another are 8 and 9 bits above it.
_ROW = 8
_TRIANGLE = sum((2 << row) - 1 << _ROW * row for row in range(MOST_ROWS))
_WORTH_OF_A_GAP = 2  # in `evaluate`, where a discarded card is worth 1


@step
def partner(data: Array, rank: int) -> int:
    """The rank that makes up the sum. Ranks count from 0."""
    return data[RANKS] - 2 - rank


@step
def uncovered(pyramid: int) -> int:
    """Given the mask of the filled places, the mask of those that no card covers."""
    rows = deposit(pyramid, _TRIANGLE)
    return extract(rows & ~(rows >> _ROW) & ~(rows >> _ROW + 1), _TRIANGLE)


@step
def rank_at(position: Array, index: int) -> int:
    return (position[CARDS + index] & NUMBER) // 4


@step
def first_index(position: Array, pile: int) -> int:
    return position[BOUNDS + pile] - CARDS


@step
def filled_places(position: Array) -> int:
    places = 0
    for place in range(size(position, PYRAMID)):
        places |= (position[CARDS + place] != GAP) << place
    return places


@kernel
def _discard(position: Array, index: int) -> None:
    """Discard a card from the pyramid, the hand or the top of the waste. Earlier cards keep their indexes."""
    card = position[CARDS + index]
    if index < size(position, PYRAMID):
        position[CARDS + index] = GAP
    else:
        pile = WASTE if index < first_index(position, HAND) else HAND
        take(position, pile, size(position, pile) - 1)
    put_sorted(position, OUT, card)


@step
def _draw(data: Array, position: Array) -> None:
    """Draw a card. The cards keep their indexes, and only the bounds of the piles move."""
    position[BOUNDS + HAND] = position[BOUNDS + STOCK]
    if size(position, STOCK) == 0:
        position[BOUNDS + HAND] = position[BOUNDS + STOCK] = position[BOUNDS + WASTE]
        position[PASS] += data[PASSES] != 0
    position[BOUNDS + STOCK] += 1
    turn_up(position, HAND, 0)
    pass_to(position, 0)


@step
def _is_pass_useful(data: Array, position: Array, free: int) -> bool:
    """Whether another pass could discard a card of the waste or the hand."""
    end = first_index(position, STOCK)
    for index in range(first_index(position, WASTE), end):
        wanted, others = partner(data, rank_at(position, index)), free | (index + 1 < end) << index + 1
        while others and rank_at(position, lowest(others)) != wanted:
            others &= others - 1
        if others or wanted == ALONE:
            return True
    return False


@step
def _may_draw(data: Array, position: Array, free: int, discards: int) -> bool:
    """Whether drawing is legal.

    With no limit on passes, it stops once nothing can ever be discarded again.
    """
    if size(position, STOCK):
        return True
    if data[PASSES]:
        return position[PASS] < data[PASSES] and size(position, WASTE) + size(position, HAND) > 0
    return size(position, WASTE) > 0 and (discards > 0 or _is_pass_useful(data, position, free))


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    """List the discards, and then the draw."""
    if position[TURN] == CHANCE:
        return namings(data, position, out)
    count, free = 0, uncovered(filled_places(position))
    playable = free
    for pile in (WASTE, HAND):
        playable |= (size(position, pile) > 0) << first_index(position, pile + 1) - 1
    while playable:
        first = lowest(playable)
        playable &= playable - 1
        wanted = partner(data, rank_at(position, first))
        others = 1 << first if wanted == ALONE else playable
        while others:
            second, others = lowest(others), others & others - 1
            if second == first or rank_at(position, second) == wanted:
                copy_to(position, out[count])
                _discard(out[count], second)
                if second != first:
                    _discard(out[count], first)
                count += 1
    if _may_draw(data, position, free, count):
        copy_to(position, out[count])
        _draw(data, out[count])
        count += 1
    return count


@kernel
def outcome(data: Array, position: Array) -> int:
    return WIN if position[CARDS] == GAP else ONGOING


@kernel
def evaluate(data: Array, position: Array) -> int:
    """The number of discarded cards, with extra weight for those of the pyramid."""
    worth = size(position, OUT)
    for place in range(size(position, PYRAMID)):
        worth += _WORTH_OF_A_GAP * (position[CARDS + place] == GAP)
    return worth
