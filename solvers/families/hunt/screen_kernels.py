"""The kernels of `screen.py`, which checks a stored tier a row of the index at a time.

They share nothing with the solver but the index, which is the table's format. The moves are learnt by calling
the game's own move generator on boards that hold at most one prey. Such a move is then assumed to be legal
wherever the cells that it changes are as they were on that board.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import deposit, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.equipment.symmetry import TABLE_WORDS, permute_bytes
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.games.families.hunt.kernels import moves
from coupsur.solvers.families.hunt.index import (
    MASK_BYTES,
    Blocks,
    Places,
    TierShape,
    closed_up,
    index_of,
    matrix,
    rank_of_hunters,
    rows_within,
)

# A move of one block is legal where the prey under `look` are exactly `need`. It flips the prey in `flip`.
MOVE = np.dtype([(name, np.int64) for name in ("block", "look", "need", "flip", "hunters")])
_ROWS_AT_ONCE = 4


class LearntMoves(NamedTuple):
    first: Array  # where each block's moves start, and where the last block's end
    listed: Array


class Lines(NamedTuple):
    """Work space for the rows, or for the columns, of one matrix."""

    masks: Array  # the prey that each line stands for
    legal: Array  # the lines in which one move is legal
    children: Array  # what each of those lines adds to the index of the child


def new_lines(blocks: Blocks) -> Lines:
    size = int(np.diff(blocks.first_mask).max()) + _ROWS_AT_ONCE
    return Lines(np.empty(size, np.int64), np.empty(size, np.uint32), np.empty(size, np.int64))


@kernel
def learn(data: Array, blocks: Array, positions: Array, children: Array, out: Array) -> int:
    """Write every move of these positions, each of which is in one of `blocks`. Return how many there are."""
    count = 0
    for row in range(len(positions)):
        position = positions[row]
        for child in children[: moves(data, position, children)]:
            move, flip = out[count], position[PREY] ^ child[PREY]
            move.block, move.flip, move.hunters = blocks[row], flip, child[HUNTERS]
            move.look, move.need = flip | child[HUNTERS] & ~position[HUNTERS], flip & position[PREY]
            count += 1
    return count


@step
def _list_masks(blocks: Blocks, lines: Lines, cells: int, prey: int, first: int, count: int) -> None:
    for line in range(count):
        lines.masks[line] = deposit(closed_up(blocks, prey, first + line), cells)


@step
def _list_legal(lines: Lines, count: int, look: int, need: int) -> int:
    kept = 0
    for line in range(count):
        lines.legal[np.uint64(kept)] = line
        kept += lines.masks[line] & look == need
    return kept


@step
def _list_children(
    blocks: Blocks, places: Places, shape: TierShape, hunters: int, rest: int, lines: Lines, count: int
) -> None:
    """Compute the child's index for each legal line. A line's mask XOR `rest` gives the child's prey."""
    rank = np.uint64(rank_of_hunters(places, hunters))
    block, table = places.blocks[rank], places.symmetries[rank] * TABLE_WORDS
    for line in range(count):
        prey = permute_bytes(blocks.tables, table, lines.masks[lines.legal[line]] ^ rest, MASK_BYTES)
        lines.children[line] = index_of(blocks, shape, block, prey)


@step
def _lower_whole_rows(least: Array, codes: Array, width: int, rows: Lines, height: int) -> None:
    for row in range(height):
        mine, theirs = least[rows.legal[row] * width :], codes[rows.children[row] :]
        for column in range(width):
            mine[column] = min(mine[column], theirs[column])


@step
def _lower_columns(
    least: Array, codes: Array, width: int, rows: Lines, height: int, columns: Lines, count: int
) -> None:
    for row in range(height, height + _ROWS_AT_ONCE):  # the last row fills up the last group
        rows.legal[row], rows.children[row] = rows.legal[height - 1], rows.children[height - 1]
    for row in range(0, height, _ROWS_AT_ONCE):
        legal, children = rows.legal[row:], rows.children[row:]
        mine = (legal[0] * width, legal[1] * width, legal[2] * width, legal[3] * width)
        theirs = (children[0], children[1], children[2], children[3])
        for line in range(count):
            column, offset = np.int64(columns.legal[line]), columns.children[line]
            for member in range(_ROWS_AT_ONCE):
                at = np.uint64(mine[member] + column)
                least[at] = min(least[at], codes[np.uint64(theirs[member] + offset)])


@kernel
def lower(
    blocks: Blocks,
    places: Places,
    learnt: LearntMoves,
    shape: TierShape,
    their_shape: TierShape,
    codes: Array,
    rows: Lines,
    columns: Lines,
    least: Array,
    start: int,
) -> None:
    """Lower each entry of `least` to the least code among that position's children in `codes`.

    `least` covers whole rows of a tier, from index `start`.

    A child's index is the sum of a term that depends on its parent's row and a term that depends on its
    parent's column. So it is computed in full along one row and down one column, and by addition elsewhere.
    """
    stop = start + len(least)
    for block in range(start // shape.stride, (stop - 1) // shape.stride + 1):
        inner, outer = blocks.inner[block], blocks.outer[block]
        for inside in range(popcount(inner) + 1):
            skipped, within = rows_within(blocks, shape, block, inside, start, stop)
            if not within:
                continue
            first, width = matrix(blocks, shape, block, inside)
            mine = least[block * shape.stride + first + skipped * width - start :]
            _list_masks(blocks, rows, outer, shape.prey - inside, skipped, within)
            _list_masks(blocks, columns, inner, inside, 0, width)
            for move in learnt.listed[learnt.first[block] : learnt.first[block + 1]]:
                height = _list_legal(rows, within, move.look & outer, move.need & outer)
                count = _list_legal(columns, width, move.look & inner, move.need & inner)
                if not height or not count:
                    continue
                across, down = columns.masks[columns.legal[0]], rows.masks[rows.legal[0]]
                _list_children(blocks, places, their_shape, move.hunters, across ^ move.flip, rows, height)
                _list_children(blocks, places, their_shape, move.hunters, down ^ move.flip, columns, count)
                in_place = 0
                for line in range(count):
                    columns.children[line] -= rows.children[0]
                    in_place += columns.children[line] == line
                if in_place == width:
                    _lower_whole_rows(mine, codes, width, rows, height)
                else:
                    _lower_columns(mine, codes, width, rows, height, columns, count)
