"""Alpha-beta on one thread. With only wins and losses, it stops at the first move that wins.

A move is one word: a bit for each cell that it covers, and a bit for its piece, which borrows the place of a
cell that no move covers. Two moves can both be played if their words share no bit. Each ply lists the moves
still possible, followed by a vector of BLOCKED words, which share a bit with every move.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import atomic_load, popcount, quick_slot
from coupsur.games.compiling.compress import WORDS, store_chosen
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.vectors import (
    aligned,
    equal,
    filled,
    halves,
    least,
    loader,
    minimum,
    store,
    union,
    zeros_of,
)
from coupsur.games.families.placement import MOST_PIECES
from coupsur.solvers.families.placement import transpositions
from coupsur.solvers.families.placement.endgame import (
    MOST,
    NO_WIN,
    STOPPED,
    EndgameState,
    new_endgame,
    solve_endgame,
)
from coupsur.solvers.families.placement.transpositions import (
    FEWEST_SLOTS,
    LOST,
    OPEN,
    WON,
    locate,
)

BLOCKED = -1
_LAST_RANK = (1 << 32) - 1
_MOVE_BITS = 13  # a rank's low bits hold the move's index: 16 pieces, turned 8 ways, on 64 cells

_BLOCK = 16
_load, _load_block, _load_pieces = loader(WORDS), loader(_BLOCK), loader(MOST_PIECES)

_NEAR_THE_END = 64  # a position with at most this many moves goes in the thread's own table

# A move's rank is the number of replies that it leaves, times (_WHOLE - credit). A move earns credit by
# winning, and low ranks are tried first.
_WHOLE, _MOST_CREDIT = 256, 160
_CREDIT_BITS = 14
_DROPPED_BITS = 2  # the low bits dropped from that product, so that a rank fits 32 bits

_PLIES = MOST_PIECES + 1
# A ply's frame: its count of moves, the index of the current move, its slot and key in the table, the least
# rank not yet tried, how many moves are untried, and how many positions have been visited at this ply.
_FRAME = _COUNT, _MOVE, _SLOT, _KEY, _FLOOR, _UNTRIED, _VISIT = range(7)
_STRUCK_BITS = 8


class SearchState(NamedTuple):
    """The working space of one thread."""

    moves: Array  # the list of each ply, `stride` words apart
    ranks: Array  # beside each move, its place in the order of trial
    stride: int
    frames: Array
    # By ply and by a hash of a move: a move that need not be tried, and the _VISIT for which that holds.
    struck: Array
    piece_bits: Array  # the bit that stands for each piece, or 0
    credits: Array  # by pieces played and a hash of the cells; used only to order moves
    endgames: Array  # a table for this thread alone, small enough to stay in the cache
    endgame: EndgameState
    last_wins: bool
    stop: Array


def _stride(most_moves: int) -> int:
    return (most_moves // MOST + 2) * MOST


def search_bytes(most_moves: int) -> int:
    return _PLIES * (12 * _stride(most_moves) + (16 << _STRUCK_BITS) + (1 << _CREDIT_BITS)) + 8 * FEWEST_SLOTS


def new_search(most_moves: int, last_wins: bool, stop: Array) -> SearchState:
    stride = _stride(most_moves)
    return SearchState(
        aligned(_PLIES * stride),
        aligned(_PLIES * stride, np.uint32),
        stride,
        np.zeros((_PLIES, len(_FRAME)), np.int64),
        np.zeros((_PLIES, 1 << _STRUCK_BITS, 2), np.int64),
        aligned(MOST_PIECES),
        np.zeros((_PLIES, 1 << _CREDIT_BITS), np.uint8),
        aligned(FEWEST_SLOTS),
        new_endgame(),
        last_wins,
        stop,
    )


def moves_tried(search: SearchState) -> int:
    """How many moves the last search tried at its root."""
    return int(search.frames[0, _COUNT] - search.frames[0, _UNTRIED])


@step
def _pad(moves: Array, end: int) -> None:
    store(moves, end, filled(_load(moves, end), BLOCKED))


@step
def _play(search: SearchState, ply: int, count: int, move: int) -> tuple[int, int]:
    """List at the next ply the moves that are left. Return how many, and the union of their words."""
    moves, first = search.moves, ply * search.stride
    end, cover = first + search.stride, filled(_load(moves, first), 0)
    for start in range(first, first + count, WORDS):
        some = _load(moves, start)
        left = equal(some & move, 0)
        store_chosen(moves, end, some, left)
        cover = cover | some & zeros_of(some & move)
        end += popcount(left)
    _pad(moves, end)
    return end - first - search.stride, union(cover)


@step
def _credit_slot(move: int, board: int) -> np.uint64:
    return quick_slot(move & board, _CREDIT_BITS)


@step
def _rank(search: SearchState, ply: int, count: int, credits: Array, board: int) -> None:
    first = ply * search.stride
    moves, ranks = search.moves[first:], search.ranks[first:]
    parts = moves.view(np.uint32)
    for start in range(0, count, _BLOCK):
        low, high = halves(_load_block(moves, start))
        replies = filled(low, 0)
        for reply in range(count):
            replies = replies - zeros_of(
                low & parts[np.uint64(2 * reply)] | high & parts[np.uint64(2 * reply + 1)]
            )
        store(ranks, start, replies)
    for move in range(count):
        weighted = np.int64(ranks[move]) * (_WHOLE - np.int64(credits[_credit_slot(moves[move], board)]))
        ranks[move] = weighted >> _DROPPED_BITS << _MOVE_BITS | move
    store(ranks, count, filled(_load_block(ranks, count), _LAST_RANK))
    frame = search.frames[ply]
    frame[_FLOOR], frame[_UNTRIED], frame[_VISIT] = 0, count, frame[_VISIT] + 1


@step
def _next_move(search: SearchState, ply: int, count: int, refutation: int) -> int:
    """The index of the best move not yet tried, or NO_WIN.

    `refutation`, the reply that beat the last move, is skipped too: if played first, it would lose to that
    move by transposition.
    """
    moves, ranks, first = search.moves, search.ranks, ply * search.stride
    frame, struck = search.frames[ply], search.struck[ply]
    slot = quick_slot(refutation, _STRUCK_BITS)
    struck[slot, 0], struck[slot, 1] = refutation, frame[_VISIT]
    while frame[_UNTRIED]:
        # Ranks are distinct, and those already tried wrap round to the largest numbers.
        floor = frame[_FLOOR]
        best = _load_block(ranks, first) - floor
        for start in range(first + _BLOCK, first + count, _BLOCK):
            best = minimum(best, _load_block(ranks, start) - floor)
        rank = least(best) + floor
        frame[_FLOOR], frame[_UNTRIED] = rank + 1, frame[_UNTRIED] - 1
        index = rank & (1 << _MOVE_BITS) - 1
        move = moves[np.uint64(first + index)]
        slot = quick_slot(move, _STRUCK_BITS)
        if struck[slot, 0] != move or struck[slot, 1] != frame[_VISIT]:
            return index
    return NO_WIN


@kernel
def winning_move(search: SearchState, table: Array, count: int, played: int) -> int:
    """The index of a move that wins among the first `count` of `search.moves`, NO_WIN or STOPPED.

    `played` counts the pieces on the board.
    """
    frames, board = search.frames, ~union(_load_pieces(search.piece_bits, 0))
    ply, frames[0, _COUNT] = 0, count
    _pad(search.moves, count)
    # `value` is the result for the opponent after `move`, or OPEN on arrival at a ply. `reply` is the
    # opponent's winning move, or 0 if none is known.
    value, move, reply = OPEN, 0, 0
    while not atomic_load(search.stop, 0):
        count, credits = frames[ply, _COUNT], search.credits[played + ply]
        credit = _credit_slot(move, board)
        if value == OPEN:
            _rank(search, ply, count, credits, board)
        elif value == LOST:
            credits[credit] += _MOST_CREDIT - credits[credit] >> 1
        else:
            credits[credit] -= credits[credit] + 31 >> 5

        index = frames[ply, _MOVE] if value == LOST else _next_move(search, ply, count, reply)
        if value == LOST or index == NO_WIN:
            if ply == 0:
                return index
            value, reply = (WON, move) if value == LOST else (LOST, 0)
            transpositions.store(
                table if count > _NEAR_THE_END else search.endgames,
                frames[ply, _SLOT],
                frames[ply, _KEY],
                value,
            )
            ply -= 1
            move = search.moves[ply * search.stride + frames[ply, _MOVE]]
            continue

        frames[ply, _MOVE], move = index, search.moves[ply * search.stride + index]
        left, cover = _play(search, ply, count, move)
        if left <= MOST:
            following = search.moves[(ply + 1) * search.stride :]
            if left == 0:
                value, reply = LOST if search.last_wins else WON, 0
                continue
            best = solve_endgame(search.endgame, following, left, search.last_wins, search.stop)
            if best == STOPPED:
                break
            value, reply = (LOST, 0) if best == NO_WIN else (WON, following[best])
            continue
        pieces = equal(_load_pieces(search.piece_bits, 0) & cover, 0)  # those with no move
        its_table = table if left > _NEAR_THE_END else search.endgames
        slot, key = locate(its_table, cover & board, pieces)
        value, reply = transpositions.probe(its_table, slot, key), 0
        if value == OPEN:
            ply, move = ply + 1, 0
            frames[ply, _COUNT], frames[ply, _SLOT], frames[ply, _KEY] = left, slot, key
    return STOPPED
