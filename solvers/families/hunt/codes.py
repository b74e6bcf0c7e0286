"""A *code* is a score in one signed byte. A larger code is better for the side to move.

Whoever is to move when a hunt ends has lost, so losses take an even number of plies and wins an odd one:

    lost in 0, 2, 4 ...   -127, -126, -125 ...        drawn 0        won in 1, 3, 5 ...   126, 125, 124 ...

A position's code follows from the least code among its children. A values-only table keeps just LOST, 0 and
WON.
"""

from functools import cache

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, Sized, kernel, step
from coupsur.games.compiling.vectors import LANES, below, greatest, load
from coupsur.solvers.scores import END, UNTIMED

LOST, WON, NO_MOVE = -127, 126, 127
MOST_PLIES = 250
LEVELS = 256  # room for every number of plies that a code can hold
PACKED = 4  # values in a stored byte


def code_of(plies: int) -> int:
    return WON - plies // 2 if plies % 2 else LOST + plies // 2


def scores_of(codes: Array, is_timed: bool) -> Array:
    """Convert codes to scores. The codes are `int8`, or the `int16` ones that `epochs.py` makes."""
    return _scores(codes.dtype.itemsize, is_timed).take(codes.view(f"u{codes.dtype.itemsize}"))


@cache
def _scores(size: int, is_timed: bool) -> Array:
    """The score of every code of this size in bytes, indexed by the code read as unsigned."""
    top, codes = (1 << 8 * size - 1) - 1, np.arange(1 << 8 * size).astype(f"i{size}").astype(np.int32)
    plies = np.where(codes > 0, 2 * (top - codes) - 1, 2 * (codes + top))
    return np.sign(codes) * (END - plies if is_timed else UNTIMED)


@step
def plies_of(code: int) -> int:
    return 2 * (WON - code) + 1 if code > 0 else 2 * (code - LOST)


@step
def backed_up(least: int) -> Sized:
    return np.int8(-least - (least < 0))


@kernel
def back_up(least: Array) -> None:
    for i in range(len(least)):
        least[i] = backed_up(least[i])


@kernel
def forget_plies(least: Array) -> None:
    """Treat each child as if the game ended with it."""
    for i in range(len(least)):
        code = least[i]
        least[i] = LOST if code < 0 else WON if 0 < code < NO_MOVE else code


@kernel
def tally(codes: Array, start: int, stride: int, weights: Array) -> tuple[int, int, int, int]:
    """Count the wins and losses in a piece of a tier, weighting each block by its number of images.

    Also return the codes of the longest win and the longest loss, or 0 where there is none.
    """
    wins, losses, win, loss, block = 0, 0, 0, 0, start // stride
    for offset in range(0, len(codes), LANES):
        block += start + offset == (block + 1) * stride
        lanes = load(codes, offset)
        wins += weights[block] * popcount(below(lanes - 1, NO_MOVE))
        losses += weights[block] * popcount(below(lanes ^ -1, NO_MOVE))
        if below(lanes - 1, (win or NO_MOVE) - 1):
            win = (greatest((lanes - 1) ^ -1) ^ 255) + 1
        if below(lanes ^ -1, ~(loss or LOST - 1)):
            loss = greatest(lanes) - 256
    return wins, losses, win, loss


@kernel
def pack(codes: Array, out: Array) -> None:
    """Keep each code's sign, in two bits. A byte holds one position from each quarter of the chunk."""
    size = len(out)
    first, second, third, fourth = codes[:size], codes[size:], codes[2 * size :], codes[3 * size :]
    for i in range(size):
        out[i] = _sign(first[i]) | _sign(second[i]) << 2 | _sign(third[i]) << 4 | _sign(fourth[i]) << 6


@step
def _sign(code: int) -> Sized:
    return np.uint8((code > 0) + 2 * (code < 0))


@kernel
def unpack(packed: Array, out: Array) -> None:
    for quarter in range(PACKED):
        codes = out[quarter * len(packed) :]
        for i in range(len(packed)):
            sign = np.uint8(packed[i] >> 2 * quarter & 3)
            codes[i] = WON if sign == 1 else LOST if sign == 2 else 0


def unpacked(packed: Array, quarters: Array) -> Array:
    return np.array([0, WON, LOST, 0], np.int8)[packed >> 2 * quarters & 3]
