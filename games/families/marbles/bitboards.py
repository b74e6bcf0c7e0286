"""What the marble kernels share: the words of `data`, and moving a whole mask one hole.

A position is a mask for each player, then the player to move, then in some games a word of counters, a
byte each. In teams, players 0 and 2 are side 0, and players 1 and 3 are side 1.
"""

from coupsur.games.compiling.bits import deposit, extract
from coupsur.games.compiling.jit import Array, step
from coupsur.games.equipment.board import Board, mask_of

WAYS = ((0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0))  # clockwise; the first three lead to higher cells
BORDER, FEWEST, SURROUND, RING, LINE, GROUPS, SANDWICH = range(7)  # the goals

# The family's own words of `data`. TARGET is the length of a winning line, the captures that win, or 0.
GOAL, PLAYERS, SIDES, TARGET, IS_STRICT, MOST_MOVES, FULL, RIM, CORNERS, _CAN_GO = range(10)
NEIGHBOURS = _CAN_GO + 9  # by cell
TRIADS = NEIGHBOURS + 64  # by cell: every second neighbour
RAYS = TRIADS + 64  # by cell, then way
COUNTER_BITS = 8


def tables(board: Board) -> list[int]:
    """The words from FULL onwards."""
    rays = [[list(board.ray(cell, way))[1:] for way in WAYS] for cell in range(board.size)]
    around = [mask_of(ray[0] for ray in its if ray) for its in rays]
    triads = [mask_of(ray[0] for ray in its[::2] if ray) for its in rays]
    rim, corners = (mask_of(c for c, its in enumerate(around) if its.bit_count() <= most) for most in (4, 3))
    can_go = [mask_of(cell for cell, its in enumerate(rays) if its[way % 6]) for way in range(9)]
    padding = [0] * (64 - board.size)
    lines = [mask_of(ray) for its in rays for ray in its]
    return [board.full, rim, corners, *can_go, *around, *padding, *triads, *padding, *lines]


@step
def shift(own: Array, mask: int, way: int) -> int:
    """Move every marble of a mask one hole in a direction.

    A step keeps the cells in order, so it maps those that can take it, in order, to those that can step back.
    """
    return deposit(extract(mask, own[_CAN_GO + way]), own[_CAN_GO + way + 3])


@step
def around(own: Array, mask: int) -> int:
    found = 0
    for way in range(6):
        found |= shift(own, mask, way)
    return found


@step
def landings(own: Array, jumpers: int, marbles: int) -> int:
    """The holes that one jump can reach."""
    found = 0
    for way in range(6):
        found |= shift(own, shift(own, jumpers, way) & marbles, way)
    return found & ~marbles


@step
def all_marbles(own: Array, position: Array) -> int:
    marbles = 0
    for player in range(own[PLAYERS]):
        marbles |= position[player]
    return marbles


@step
def side_of(own: Array, player: int) -> int:
    return player if player < own[SIDES] else player - 2


@step
def team_marbles(own: Array, position: Array, side: int) -> int:
    return position[side] | (position[side + 2] if own[SIDES] < own[PLAYERS] else 0)


@step
def write_pass(own: Array, position: Array, child: Array) -> None:
    """Copy the position with the next player to move. Every move starts from such a copy."""
    for word in range(len(position)):
        child[word] = position[word]
    following = position[own[PLAYERS]] + 1
    child[own[PLAYERS]] = following if following < own[PLAYERS] else 0
