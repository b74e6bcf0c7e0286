"""Move whole sets of pieces at once on a rectangle of up to 8×8.

Cells are numbered in reading order, so a step in one direction rotates a mask by a fixed amount. A mask of
the cells that such a step can land on then removes whatever wrapped round. The directions, called ways, are
numbered so that `way ^ BACK` is the opposite one:

    4 0 5
    1 . 2
    6 3 7
"""

from coupsur.games.compiling.bits import lowest, shift_right
from coupsur.games.compiling.jit import Array, step
from coupsur.games.equipment.board import DIAGONAL, ORTHOGONAL, Board, mask_of

LONGEST_SIDE = 8
WAYS = (*ORTHOGONAL, *DIAGONAL)
STRAIGHT, SLANTED, EVERY_WAY = range(4), range(4, 8), range(8)
BACK = 3

# Offsets in the game's own part of `data`. The board's tables come first, and the rules start at `RULES`.
CELLS, _TURNS, _LANDINGS, _RAYS = 0, 1, 9, 17
RULES = _RAYS + 8 * LONGEST_SIDE**2


def field_words(board: Board) -> list[int]:
    rays = [[list(board.ray(cell, way))[1:] for way in WAYS] for cell in range(board.size)]
    turns = [(down * board.width + right) % 64 for down, right in WAYS]
    landings = [mask_of(to for ways in rays for to in ways[way]) for way in EVERY_WAY]
    own = [board.full, *turns, *landings, *(mask_of(cells) for ways in rays for cells in ways)]
    return own + [0] * (RULES - len(own))


@step
def _rotated(cells: int, by: int) -> int:
    return cells << (by & 63) | shift_right(cells, -by & 63)


@step
def shifted(own: Array, cells: int, way: int) -> int:
    return _rotated(cells, own[_TURNS + way]) & own[_LANDINGS + way]


@step
def slides(own: Array, pieces: int, empty: int, way: int) -> int:
    """The empty cells that these pieces can slide to. Each round doubles the distance covered."""
    turn, free = own[_TURNS + way], empty & own[_LANDINGS + way]
    reached = free & _rotated(pieces, turn)
    for _ in range(3):
        reached |= free & _rotated(reached, turn)
        free &= _rotated(free, turn)
        turn *= 2
    return reached


@step
def queen_moves(own: Array, pieces: int, empty: int) -> int:
    reached = 0
    for way in range(8):
        reached |= slides(own, pieces, empty, way)
    return reached


@step
def around(own: Array, cells: int) -> int:
    near = 0
    for way in range(8):
        near |= shifted(own, cells, way)
    return near


@step
def ray(own: Array, piece: int, way: int) -> int:
    """Every cell beyond one piece, to the edge."""
    return own[_RAYS + 8 * lowest(piece) + way]


@step
def ahead(own: Array, piece: int, way: int, steps: int) -> int:
    """The cell that is `steps` steps from one piece, or 0 if that is off the board."""
    return _rotated(piece, steps * own[_TURNS + way]) & ray(own, piece, way)


@step
def between(own: Array, origin: int, target: int, way: int) -> int:
    return ray(own, origin, way) & ray(own, target, way ^ BACK)
