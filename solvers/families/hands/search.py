"""Alpha-beta for any game with hands, face up: can one seat, the hero, force a margin against all the others?

Each test has a null window and fails soft, so a result at or above the target is a lower bound, and any other
is an upper bound. Endless play has the margin 0, and so has a position that repeats on the current line. A
result that depends on such a repetition is valid only for that line, so it is not stored until the search is
back at the repeated position.

The transposition table identifies a position by a 128-bit hash, of which it checks over 90 bits. The hash
treats the plain cards of one rank as the same. With two seats, the table stores the margin that is still to
come, so in games where points simply add up, one entry serves every score.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import atomic_load, mix, shift_right, times
from coupsur.games.compiling.jit import Array, routine, step
from coupsur.games.compiling.views import row_at, rows_at
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.families.hands.kernels.layout import (
    ACTION,
    EVERY_CARD,
    FACE_UP,
    HAND_OVER,
    KNOWN,
    MERIT,
    MODE,
    MOST_OPTIONS,
    ON_TABLE,
    PLACES,
    PLAIN,
    REGISTERS,
    SEAT,
    SEATS,
    STAGE,
    STOCK_AT,
    STOCK_SIZE,
    copy_words,
    hand,
    least,
    most,
    named,
    rank_counts,
    tally,
)
from coupsur.solvers.families.hands.calls import Table, appraise, are_alike, options, play

WIDEST = 127  # the widest margin
DEEPEST = 511  # the most moves in a line
ENTRY_BYTES = 16

# The words of `Search.report`
VISITS, MOST_VISITS, BEST_ACTION, STATUS = range(4)
PROVEN, CUT_OFF, STOPPED = range(3)  # CUT_OFF: the result rests on a line that reached the depth limit

# The words of a frame. There is one frame for each move of the line.
_START, _COUNT, _TRIED, _BEST, _BEST_ROW, _RESTS_ON, _INDEX, _CHECK, _IS_HERO, _BASE, _FRAME = range(11)
# What a result depends on, if not the depth of an earlier position in the line.
_NOTHING, _THE_LIMIT = 1 << 20, -1
_DONE = -(1 << 62)  # the merit of a move that needs no more search

# The bit offsets of the fields in an entry's second word. _TAG is more of the hash. _TRIED_FOR and _DEPTH
# record a test that the depth limit left open.
_LOWER, _UPPER, _TRIED_FOR, _DEPTH, _ROW, _TAG = 0, 8, 16, 24, 33, 44
_BYTE, _DEPTH_MASK, _ROW_MASK = 0xFF, 0x1FF, 0x7FF
_BLANK = 2 * WIDEST << _UPPER
_ODD, _OTHER_ODD = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D


class Search(NamedTuple):
    entries: Array
    frames: Array
    heads: Array  # the words of each position of the line, up to its stock
    listed: Array  # their options, end to end
    salts: Array  # for each size of the stock, two hashes of its cards
    report: Array
    stop: Array


def new_search(data: Array, entries: int, stop: Array, deepest: int = DEEPEST) -> Search:
    """`entries` is a power of two."""
    sizes = (
        2 * entries,
        _FRAME * (deepest + 2),
        data[STOCK_AT] * (deepest + 2),
        2 * data[MOST_OPTIONS] * (deepest + 2),
    )
    return Search._make([*(np.zeros(size, np.int64) for size in (*sizes, 2 * CARDS_IN_A_PACK + 2, 4)), stop])


@step
def _stir(index: int, check: int, word: int) -> tuple[int, int]:
    index, check = times(index ^ word, _ODD), times(check ^ word, _OTHER_ODD)
    return index ^ shift_right(index, 32), check ^ shift_right(check, 29)


@step
def _stir_cards(data: Array, index: int, check: int, cards: int) -> tuple[int, int]:
    index, check = _stir(index, check, rank_counts(cards & data[PLAIN]))
    return _stir(index, check, cards & ~data[PLAIN])


@step
def _hashes(data: Array, search: Search, position: Array, digest: int) -> tuple[int, int]:
    index, check = search.salts[2 * position[STOCK_SIZE]], search.salts[2 * position[STOCK_SIZE] + 1]
    index, check = _stir(index, check, digest)
    index, check = _stir(index, check, position[SEAT] << 8 | position[STAGE])
    for register in range(REGISTERS, PLACES):
        index, check = _stir(index, check, position[register])
    index, check = _stir_cards(data, index, check, position[ON_TABLE])
    for seat in range(data[SEATS]):
        index, check = _stir_cards(data, index, check, position[named(hand(seat))])
        index, check = _stir(index, check, position[tally(seat)])
    return mix(index), check


@step
def _salt(data: Array, search: Search, position: Array, hero: int) -> None:
    index, check = mix(hero + 1), mix(~hero)
    for size in range(position[STOCK_SIZE] + 1):
        search.salts[2 * size], search.salts[2 * size + 1] = index, check
        index, check = _stir(index, check, position[data[STOCK_AT] + size] + 1)


@step
def _slot(search: Search, index: int) -> int:
    return 2 * (index & (len(search.entries) // 2 - 1))


@step
def _probe(search: Search, index: int, check: int) -> int:
    slot = _slot(search, index)
    is_there = search.entries[slot] == check and search.entries[slot + 1] >> _TAG == index >> _TAG
    return search.entries[slot + 1] if is_there else _BLANK | index >> _TAG << _TAG


@step
def _with(entry: int, field: int, mask: int, number: int) -> int:
    return entry & ~(mask << field) | number << field


@step
def _store(search: Search, frame: Array, target: int, is_proven: bool, depth_left: int) -> None:
    entry, value = _probe(search, frame[_INDEX], frame[_CHECK]), frame[_BEST]
    if not is_proven:
        entry = _with(_with(entry, _TRIED_FOR, _BYTE, target + WIDEST), _DEPTH, _DEPTH_MASK, depth_left)
    else:
        entry = _with(entry, _LOWER if value >= target else _UPPER, _BYTE, value - frame[_BASE] + WIDEST)
    slot = _slot(search, frame[_INDEX])
    search.entries[slot], search.entries[slot + 1] = (
        frame[_CHECK],
        _with(entry, _ROW, _ROW_MASK, frame[_BEST_ROW]),
    )


@step
def _bounds(game: Table, position: Array, hero: int) -> tuple[int, int]:
    """After `appraise`: the least and the most margin that the hero can end with."""
    lower = upper = WIDEST
    for seat in range(game.data[SEATS]):
        if seat != hero:
            lower = min(lower, position[least(hero)] - position[most(seat)])
            upper = min(upper, position[most(hero)] - position[least(seat)])
    return (
        (min(lower, 0), max(upper, 0)) if game.can_cycle and position[STAGE] != HAND_OVER else (lower, upper)
    )


@step
def _take_next(data: Array, listed: Array) -> int:
    """The unsearched row of highest merit, or -1.

    It is marked as done, and so are the moves equivalent to it.
    """
    best = 0
    for row in range(1, len(listed)):
        best = row if listed[row, MERIT] > listed[best, MERIT] else best
    if listed[best, MERIT] == _DONE:
        return -1
    for row in range(len(listed)):
        if row == best or are_alike(data, listed[row, ACTION], listed[best, ACTION]):
            listed[row, MERIT] = _DONE
    return best


@step
def _enter(
    game: Table, search: Search, position: Array, hero: int, target: int, depth: int, limit: int
) -> tuple[bool, int, int]:
    """Return whether the position is settled without a search, its result, and what that result depends on.

    If it is not settled, set up its frame.
    """
    data, frame = game.data, row_at(search.frames, _FRAME * depth, _FRAME)
    digest = appraise(game, position)
    lower, upper = _bounds(game, position, hero)
    if position[STAGE] == HAND_OVER or (depth and not lower < target <= upper):
        return True, lower if lower >= target else upper, _NOTHING
    index, check = _hashes(data, search, position, digest)
    entry = _probe(search, index, check)
    base = position[least(hero)] - position[least(1 - hero)] if data[SEATS] == 2 else 0
    lower, upper = base + (entry >> _LOWER & _BYTE) - WIDEST, base + (entry >> _UPPER & _BYTE) - WIDEST
    if depth and not lower < target <= upper:
        return True, lower if lower >= target else upper, _NOTHING
    for earlier in range(depth if game.can_cycle else 0):
        if (
            search.frames[_FRAME * earlier + _CHECK] == check
            and search.frames[_FRAME * earlier + _INDEX] == index
        ):
            return True, 0, earlier
    was_cut = (
        entry >> _TRIED_FOR & _BYTE
    ) - WIDEST == target and entry >> _DEPTH & _DEPTH_MASK >= limit - depth
    if depth == limit or (depth and was_cut):
        return True, 0, _THE_LIMIT
    before = _FRAME * (depth - 1)
    frame[_START] = search.frames[before + _START] + 2 * search.frames[before + _COUNT] if depth else 0
    frame[_COUNT] = options(game, position, rows_at(search.listed, frame[_START], data[MOST_OPTIONS], 2))
    hinted = (entry >> _ROW & _ROW_MASK) - 1
    if 0 <= hinted < frame[_COUNT]:
        search.listed[frame[_START] + 2 * hinted + MERIT] = -_DONE
    frame[_INDEX], frame[_CHECK], frame[_IS_HERO] = index, check, position[SEAT] == hero
    frame[_BASE] = base
    frame[_BEST], frame[_RESTS_ON] = -WIDEST - 1 if frame[_IS_HERO] else WIDEST + 1, _NOTHING
    copy_words(position, row_at(search.heads, data[STOCK_AT] * depth, data[STOCK_AT]), data[STOCK_AT])
    return False, 0, _NOTHING


@step
def _hear(frame: Array, target: int, value: int, rests_on: int) -> bool:
    """Record a move's result in the frame. Return whether it settles the position."""
    is_enough = (value >= target) == (frame[_IS_HERO] != 0)
    if value > frame[_BEST] if frame[_IS_HERO] else value < frame[_BEST]:
        frame[_BEST], frame[_BEST_ROW] = value, frame[_TRIED] + 1
    frame[_RESTS_ON] = rests_on if is_enough else min(frame[_RESTS_ON], rests_on)
    return is_enough


@routine
def test(game: Table, search: Search, position: Array, hero: int, target: int, limit: int) -> int:
    """Test whether the hero can force `target` within `limit` moves, and return a bound on the margin.

    This overwrites `position`. The status and the best action are left in `search.report`.
    """
    data, report, depth = game.data, search.report, 0
    position[MODE], position[KNOWN] = FACE_UP, EVERY_CARD
    _salt(data, search, position, hero)
    while True:
        report[VISITS] += 1
        if report[VISITS] > report[MOST_VISITS] or atomic_load(search.stop, 0):
            report[STATUS] = STOPPED
            return 0
        is_settled, value, rests_on = _enter(game, search, position, hero, target, depth, limit)
        while True:
            if is_settled and not depth:
                report[STATUS] = CUT_OFF if rests_on == _THE_LIMIT else PROVEN
                return value
            depth -= is_settled
            frame = row_at(search.frames, _FRAME * depth, _FRAME)
            listed = rows_at(search.listed, frame[_START], frame[_COUNT], 2)
            row = -1 if is_settled and _hear(frame, target, value, rests_on) else _take_next(data, listed)
            if row >= 0:
                break
            is_settled, value = True, frame[_BEST]
            rests_on = _NOTHING if frame[_RESTS_ON] >= depth else frame[_RESTS_ON]
            if rests_on in (_NOTHING, _THE_LIMIT):
                _store(search, frame, target, rests_on == _NOTHING, limit - depth)
            report[BEST_ACTION] = listed[frame[_BEST_ROW] - 1, ACTION]
        if is_settled:
            copy_words(row_at(search.heads, data[STOCK_AT] * depth, data[STOCK_AT]), position, data[STOCK_AT])
        frame[_TRIED], depth = row, depth + 1
        play(game, position, listed[row, ACTION])
