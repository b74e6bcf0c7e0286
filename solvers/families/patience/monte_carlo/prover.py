"""Monte Carlo with every card known: a depth-first search, which tries every pair and prunes nothing.

A position is a word with a bit for each card that is left, in the order of the table and then the stock. The
ranks are bit-sliced in the same order: each bit of a rank has its own word, a *plane*. Extracting a plane's
bits under the position's mask lays out the table, and a shift then compares every card with one of its
neighbours.
"""

import numpy as np

from coupsur.games.compiling.bits import deposit, extract, highest, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.equipment.piles import BOUNDS, CARDS, NUMBER, copy_to
from coupsur.games.families.cards.monte_carlo import (
    COLUMNS,
    DOWN,
    DOWN_LEFT,
    DOWN_RIGHT,
    MOST_ROWS,
    OUT,
    PLACES,
    RIGHT,
    discard_pair,
)
from coupsur.solvers.families.patience.contract import Searched
from coupsur.solvers.families.patience.pairing.prover import PairingProver
from coupsur.solvers.families.patience.pairing.table import enter, must_end, new_stamp

Planes = tuple[int, int, int, int]

_FIRST_COLUMN = sum(1 << COLUMNS * row for row in range(MOST_ROWS))
_LAST_COLUMN = _FIRST_COLUMN << COLUMNS - 1
_MOST_MOVES = 36  # six ranks with six pairs each
_LONGEST_TRAIL = CARDS_IN_A_PACK // 2 + 1


class MonteCarloProver(PairingProver):
    """A trail is the position before each move, and then 0."""

    batch = 256
    usual_deals = 200_000
    longest_trail = _LONGEST_TRAIL

    def settle(self, positions: Array, found: Searched, table: Array, effort: int) -> None:
        stack = np.empty(_LONGEST_TRAIL * (_MOST_MOVES + 1), np.int64)
        _settle(self.rules.data[PLACES], positions, *found, stack, table, effort, self.stop)

    def line(self, position: Array, trail: Array) -> Array:
        line = np.empty((_LONGEST_TRAIL, len(position)), np.int64)
        return line[: _follow(position, trail, line)]


@step
def _plane(position: Array, count: int, bit: int) -> int:
    plane = 0
    for index in range(count):
        plane |= ((position[CARDS + index] & NUMBER) // 4 >> bit & 1) << index
    return plane


@step
def _alike(laid: Planes, table: int, apart: int) -> int:
    """The places whose card has the same rank as the card `apart` places later."""
    a, b, c, d = laid
    return table >> apart & ~(a ^ a >> apart | b ^ b >> apart | c ^ c >> apart | d ^ d >> apart)


@step
def _push_children(planes: Planes, places: int, left: int, stack: Array, top: int) -> int:
    laid = (
        extract(planes[0], left),
        extract(planes[1], left),
        extract(planes[2], left),
        extract(planes[3], left),
    )
    table = (1 << min(popcount(left), places)) - 1
    right = _alike(laid, table, RIGHT) & ~_LAST_COLUMN
    down_left = _alike(laid, table, DOWN_LEFT) & ~_FIRST_COLUMN
    down = _alike(laid, table, DOWN)
    down_right = _alike(laid, table, DOWN_RIGHT) & ~_LAST_COLUMN
    while right | down_left | down | down_right:
        first = 1 << lowest(right | down_left | down | down_right)
        seconds = (right & first) << RIGHT | (down_left & first) << DOWN_LEFT
        seconds |= (down & first) << DOWN | (down_right & first) << DOWN_RIGHT
        right, down_left, down, down_right = (
            right & ~first,
            down_left & ~first,
            down & ~first,
            down_right & ~first,
        )
        while seconds:
            stack[top] = left ^ deposit(first | seconds & -seconds, left)
            top, seconds = top + 1, seconds & seconds - 1
    return top


@kernel
def _settle(
    places: int,
    positions: Array,
    results: Array,
    trails: Array,
    stack: Array,
    table: Array,
    effort: int,
    stop: Array,
) -> None:
    for row in range(len(positions)):
        if results[row] != ONGOING:
            continue
        position, stamp = positions[row], new_stamp(table)
        count = position[BOUNDS + OUT] - CARDS
        planes = (
            _plane(position, count, 0),
            _plane(position, count, 1),
            _plane(position, count, 2),
            _plane(position, count, 3),
        )
        stack[0], top, nodes = (1 << count) - 1, 1, 0
        while top and not must_end(nodes, effort, stop):
            top -= 1
            left = stack[top]
            trails[row, (count - popcount(left)) >> 1] = left
            if left == 0:
                results[row] = WIN
                break
            if enter(table, left, stamp):
                top, nodes = _push_children(planes, places, left, stack, top), nodes + 1
            if top == 0:
                results[row] = LOSS


@kernel
def _follow(position: Array, trail: Array, line: Array) -> int:
    count = 0
    while trail[count]:
        pair = extract(trail[count] ^ trail[count + 1], trail[count])
        copy_to(line[count - 1] if count else position, line[count])
        discard_pair(line[count], lowest(pair), highest(pair))
        count += 1
    return count
