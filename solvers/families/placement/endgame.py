"""Solve a position that has at most 32 moves left.

A set of moves then fits a 32-bit lane, and `fits[m]` is the set that can still be played after move `m`. The
position after a move is `live & fits[m]`, and one vector instruction tries many moves at once.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import atomic_load, lowest, quick_slot
from coupsur.games.compiling.jit import Array, Kernel, step
from coupsur.games.compiling.vectors import (
    aligned,
    equal,
    filled,
    halves,
    least,
    loader,
    minimum,
    numbered,
    popcounts,
    store,
    where,
    zeros_of,
)
from coupsur.games.families.placement import MOST_PIECES

NO_WIN, STOPPED = -1, -2  # a search returns one of these when it has no winning move

FEW, MOST = 16, 32  # moves; with at most FEW, half as many vectors hold them
_MOVE_BITS = 5
_MEMO_BITS = 10


class EndgameState(NamedTuple):
    fits: Array
    trail: Array  # for each ply: the legal moves, the moves not yet tried, and the current move
    memo: Array  # for each slot: the serial number of an endgame << 32 | the live moves of a lost position
    serial: Array


def new_endgame() -> EndgameState:
    trail = aligned(3 * MOST_PIECES).reshape(-1, 3)
    return EndgameState(aligned(MOST, np.uint32), trail, aligned(1 << _MEMO_BITS), aligned(1))


def _solver(width: int) -> Kernel:
    load = loader(width)

    @step
    def finishers(fits: Array, live: int) -> int:
        """The moves after which no move is left."""
        return equal(load(fits, 0) & live, 0) & live

    @step
    def promising(fits: Array, live: int, last_wins: bool) -> int:
        """The moves that do not lose at once, or to a reply that ends the game."""
        if not last_wins:
            return live & ~finishers(fits, live)
        after, replies = load(fits, 0) & live, live
        closest = filled(after, -1)
        # A move's lane becomes 0 if this reply is legal after the move, and leaves no further move.
        while replies:
            reply, left = replies & -replies, np.int64(fits[np.uint64(lowest(replies))])
            closest = minimum(closest, after & (left | reply) ^ reply)
            replies ^= reply
        return live & ~equal(closest, 0)

    @step
    def most_cramping(fits: Array, live: int, untried: int) -> int:
        left = popcounts(load(fits, 0) & live)
        ranks = left << _MOVE_BITS | numbered(left)
        return least(where(untried, ranks, filled(ranks, -1))) & MOST - 1

    @step
    def find_fits(fits: Array, moves: Array, count: int) -> None:
        """Compute `fits`. Each lane shifts in one bit for each move, starting with the last move."""
        low, high = halves(load(moves, 0))
        found, parts = filled(low, 0), moves.view(np.uint32)
        for move in range(count - 1, -1, -1):
            found = (
                found
                + found
                - zeros_of(low & parts[np.uint64(2 * move)] | high & parts[np.uint64(2 * move + 1)])
            )
        store(fits, 0, found)

    @step
    def winning_move(endgame: EndgameState, moves: Array, count: int, last_wins: bool, stop: Array) -> int:
        fits, live = endgame.fits, (1 << count) - 1
        find_fits(fits, moves, count)
        finishing = finishers(fits, live)
        if last_wins and finishing:
            return lowest(finishing)
        trail, memo, ply = endgame.trail, endgame.memo, 0
        serial = endgame.serial[0] = endgame.serial[0] + (1 << MOST)
        untried = promising(fits, live, last_wins)
        while not atomic_load(stop, 0):
            if untried:
                move = most_cramping(fits, live, untried)
                trail[ply, 0], trail[ply, 1], trail[ply, 2] = live, untried ^ 1 << move, move
                ply += 1
                live &= int(fits[np.uint64(move)])
                known_lost = memo[quick_slot(live, _MEMO_BITS)] == serial | live
                untried = 0 if known_lost else promising(fits, live, last_wins)
                continue
            # This position is lost, so the one before it is won, and the move that led to that one fails.
            if ply < 2:
                return trail[0, 2] if ply else NO_WIN
            memo[quick_slot(live, _MEMO_BITS)] = serial | live
            ply -= 2
            refutation = trail[ply + 1, 2]  # if played first, it would lose by transposition
            live, untried = trail[ply, 0], trail[ply, 1] & ~(1 << refutation)
        return STOPPED

    return winning_move


_few, _most = _solver(FEW), _solver(MOST)


@step
def solve_endgame(endgame: EndgameState, moves: Array, count: int, last_wins: bool, stop: Array) -> int:
    """The index of a winning move among the first `count`, or NO_WIN or STOPPED. `count` is at least 1."""
    if count <= FEW:
        return _few(endgame, moves, count, last_wins, stop)
    return _most(endgame, moves, count, last_wins, stop)
