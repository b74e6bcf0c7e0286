"""Men that step and jump in all four directions, where a capture sends the victim back and draws a card.

A position is made of piles (`piles.py`): the stock, and then each side's cards. Its first two counters are the masks of
the white men and the black men. A rank has an odd number of squares, `data[PITCH]`, whose last one or two lie off the
board. Only dark squares have a bit, so each diagonal step is one shift, and a step off the side hits no square:

    4    . 8 . 9
    3    5 . 6 .        On 4x4 the pitch is 5. The steps are by 2 and by 3, and the squares of a file are 5 apart.
    2    . 3 . 4        The bits 2 and 7 are off the board.
    1    0 . 1 .

The moves are listed by direction, and within one by the man's bit: first the jumps, and then the steps.
"""

from coupsur.games.compiling.bits import deposit, highest, lowest, popcount, shift_right
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.equipment.piles import (
    COUNTERS,
    NUMBER,
    PACK,
    SEAT,
    TURN,
    card_at,
    copy_to,
    put_sorted,
    size,
    take,
    unnamed_cards,
)

MEN = COUNTERS
STOCK, HANDS = 0, 1  # piles
WHITE = 0  # the side whose back rank has the lowest bits

# Offsets in `data`, after PACK. FILES has, for each bit, the mask of its file.
EVERY_RANK, SQUARES, PITCH, MUST_JUMP, IS_SENT_FARTHEST, FILES = range(PACK + 1, PACK + 7)

DIRECTIONS = 4
WAYS = 2 * DIRECTIONS  # a jump in each direction, and then a step in each
_CARD_WORTH, _RANK_WORTH = 40, 60  # the weights of `evaluate`, for a search with every card known


@step
def stride(data: Array, way: int) -> int:
    """What one square in this direction adds to a bit's number."""
    length = data[PITCH] // 2 + way % 2
    return length if way % DIRECTIONS < 2 else -length


@step
def _before(mask: int, length: int) -> int:
    """The squares from which this stride leads into the mask."""
    return shift_right(mask, length) if length > 0 else mask << -length


@step
def movers(data: Array, own: int, other: int, way: int) -> int:
    """The men that could move in this way, if no jump were compulsory."""
    length = stride(data, way)
    free = _before(data[SQUARES] & ~(own | other), length)
    return own & (_before(other & free, length) if way < DIRECTIONS else free)


@step
def can_jump(data: Array, own: int, other: int) -> bool:
    jumpers = 0
    for way in range(DIRECTIONS):
        jumpers |= movers(data, own, other, way)
    return jumpers != 0


@step
def open_ways(data: Array, own: int, other: int) -> int:
    return DIRECTIONS if data[MUST_JUMP] and can_jump(data, own, other) else WAYS


@step
def _sent_to(data: Array, free: int, square: int, side: int) -> int:
    """The square to which a jumped man of this side is sent. His own square counts as free."""
    file = data[FILES + square] & free
    back, front = (lowest(file), highest(file)) if side == WHITE else (highest(file), lowest(file))
    return front if data[IS_SENT_FARTHEST] and abs(front - square) > abs(back - square) else back


@step
def moved(data: Array, own: int, other: int, side: int, square: int, way: int) -> tuple[int, int]:
    """Both masks, after the man of this side on this square has moved."""
    next_square = square + stride(data, way)
    if way >= DIRECTIONS:
        return own ^ (1 << square | 1 << next_square), other
    own, other = own ^ (1 << square | 1 << 2 * next_square - square), other ^ 1 << next_square
    return own, other | 1 << _sent_to(data, ~(own | other), next_square, 1 - side)


@step
def ranks_held(position: Array, side: int) -> int:
    ranks = 0
    for index in range(size(position, HANDS + side)):
        ranks |= 1 << card_at(position, HANDS + side, index) // 4
    return ranks


@kernel
def outcome(data: Array, position: Array) -> int:
    if position[TURN] == CHANCE:
        return ONGOING
    side = position[SEAT]
    if ranks_held(position, 1 - side) == data[EVERY_RANK]:
        return LOSS
    if size(position, STOCK):
        return ONGOING
    lead = size(position, HANDS + side) - size(position, HANDS + 1 - side)
    return WIN if lead > 0 else LOSS if lead < 0 else DRAW


@kernel
def count_moves(data: Array, position: Array) -> int:
    if position[TURN] == CHANCE:
        return popcount(unnamed_cards(data, position))
    if outcome(data, position) != ONGOING:
        return 0
    own, other, count = position[MEN + position[SEAT]], position[MEN + 1 - position[SEAT]], 0
    for way in range(open_ways(data, own, other)):
        count += popcount(movers(data, own, other, way))
    return count


@kernel
def play_move(data: Array, position: Array, row: int) -> int:
    """Play move number `row` in place.

    An unknown card that is drawn goes last in its hand, and chance names it before the other side moves.
    """
    side = position[SEAT]
    if position[TURN] == CHANCE:
        hand, card = HANDS + 1 - side, lowest(deposit(1 << row, unnamed_cards(data, position)))
        take(position, hand, size(position, hand) - 1)
        put_sorted(position, hand, card)
        position[TURN] = side
        return 0
    own, other, way = position[MEN + side], position[MEN + 1 - side], 0
    while row >= popcount(movers(data, own, other, way)):
        row, way = row - popcount(movers(data, own, other, way)), way + 1
    square = lowest(deposit(1 << row, movers(data, own, other, way)))
    position[MEN + side], position[MEN + 1 - side] = moved(data, own, other, side, square, way)
    position[TURN] = position[SEAT] = 1 - side
    if way < DIRECTIONS:
        card = take(position, STOCK, 0) & NUMBER
        put_sorted(position, HANDS + side, card)
        if card == UNKNOWN:
            position[TURN] = CHANCE
    return 1


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    count = count_moves(data, position)
    for row in range(count):
        copy_to(position, out[row])
        play_move(data, out[row], row)
    return count


@step
def _worth(position: Array, side: int) -> int:
    return _CARD_WORTH * size(position, HANDS + side) + _RANK_WORTH * popcount(ranks_held(position, side))


@kernel
def evaluate(data: Array, position: Array) -> int:
    return _worth(position, position[SEAT]) - _worth(position, 1 - position[SEAT])
