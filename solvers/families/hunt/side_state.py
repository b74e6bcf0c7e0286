"""What is known of one side's positions while a tier with cycles is solved.

A position is *open* while it may yet be lost: it is undecided, and no capture saves it. That takes one bit,
so the many un-moves that change nothing read an array an eighth the size of the codes.

A capture leaves the tier, so its result is known from the start, and the position's code holds it:

    the best capture    the code                                                  open
    wins                that win, until a quicker one replaces it                 no
    draws               0                                                         no
    loses               that loss, which counts only once every step has lost     yes
    there is none       0                                                         yes
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import atomic_and, atomic_or, lowest, shift_right
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.vectors import LANES, below, equal, load, loader
from coupsur.solvers.families.hunt.codes import LOST, NO_MOVE, backed_up, plies_of
from coupsur.solvers.families.hunt.edges import Edges
from coupsur.solvers.families.hunt.index import SEGMENT

EDGES_AT_ONCE = 8
WHOLE_BOARD = -1
_load = loader(EDGES_AT_ONCE)


class Side(NamedTuple):
    """The positions of a tier with one side to move."""

    codes: Array
    open: Array  # a bit for each position
    marks: Array  # by level, a bit for each segment that may hold a position of that level
    steps: Edges
    unsteps: Edges
    captures: bool  # whether this side can capture; if not, every undecided position is open


@step
def first_lanes(count: int) -> int:
    """A mask of the lowest `count` lanes. `count` is at least 1."""
    return shift_right(-1, max(LANES - count, 0))


@step
def lanes_within(vector: int, start: int, stop: int) -> int:
    """A mask of the 64 positions from `vector` that lie in `range(start, stop)`. At least one must."""
    return first_lanes(stop - vector) & -1 << max(start - vector, 0)


@step
def wins_in(codes: Array, start: int) -> int:
    """A mask of the codes above 0 among the 64 from `start`. NO_MOVE counts as one of them."""
    return below(load(codes, start) - 1, NO_MOVE)


@step
def losses_in(codes: Array, start: int) -> int:
    return below(load(codes, start) ^ -1, NO_MOVE + 1)


@step
def legal(edges: Edges, first: int, last: int, prey: int) -> int:
    """A bit for each edge, of up to EDGES_AT_ONCE from `first`, that applies."""
    return equal(_load(edges.look, first) & prey, _load(edges.need, first)) & first_lanes(last - first)


@step
def all_legal(edges: Edges, first: int, last: int, prey: int, cells: int) -> int:
    """As `legal`, for up to 64 edges, but testing only the prey on `cells`."""
    found = 0
    for at in range(first, min(first + LANES, last), EDGES_AT_ONCE):
        found |= equal(_load(edges.look, at) & prey, _load(edges.need, at) & cells) << at - first
    return found & first_lanes(last - first)


@step
def is_open(side: Side, index: int) -> int:
    return side.open[np.uint64(index >> 6)] >> (index & 63) & 1


@step
def decide(side: Side, index: int, code: int, tally: Array) -> None:
    """Give a position its code, close it, and mark its segment at its level.

    Two threads may decide a position at once, so `tally` only estimates how many positions each level has.
    """
    atomic_and(side.open, index >> 6, ~(1 << (index & 63)))
    level, segment = plies_of(code), index // SEGMENT
    tally[np.uint64(level)] += 1
    marks, bit = side.marks[np.uint64(level)], 1 << (segment & 63)
    if not marks[np.uint64(segment >> 6)] & bit:
        atomic_or(marks, segment >> 6, bit)
    side.codes[np.uint64(index)] = code


@step
def lose(side: Side, index: int, least: int, tally: Array) -> None:
    """Decide an open position whose steps all lose, `least` being their least code.

    If a losing capture holds out longer, the position keeps that code.
    """
    by_capture = side.codes[np.uint64(index)]
    decide(side, index, max(backed_up(least), by_capture if by_capture < 0 else LOST), tally)


@kernel
def forget_captures(side: Side, code: int, start: int, stop: int) -> None:
    """Zero the provisional losses, up to `code`, that open positions hold from their captures.

    Every loss up to `code` that remains is then a decided one.
    """
    for vector in range(start, stop, LANES):
        found = below(load(side.codes, vector) - LOST, code - LOST + 1) & side.open[np.uint64(vector >> 6)]
        while found:
            side.codes[np.uint64(vector + lowest(found))] = 0
            found &= found - 1
