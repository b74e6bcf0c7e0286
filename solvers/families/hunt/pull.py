"""Take the least child code of many positions at once, edge by edge.

An edge maps rows to rows and columns to columns, as listed by `edge_plans.py`. The rows are taken 16 at a
time, in tiles. Columns that stay adjacent are read in place, and scattered ones from a transposed copy.
"""

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.tiles import (
    HEIGHT,
    TILE_BYTES,
    WIDTH,
    load_rows,
    lower_rows,
    pick_columns,
    place_of,
    prefetch_rows,
    raised,
    store_tile,
    transposed,
)
from coupsur.games.compiling.vectors import loader
from coupsur.solvers.families.hunt.codes import NO_MOVE
from coupsur.solvers.families.hunt.edge_plans import (
    COUNT,
    ENTRIES,
    KIND,
    PAIRS,
    RUN_WORDS,
    RUNS,
    TILE_WORDS,
    Plans,
    child_of,
    make_room,
    parent_of,
    plan_of,
    slot_of,
)
from coupsur.solvers.families.hunt.edges import Edges
from coupsur.solvers.families.hunt.index import Blocks, TierShape, matrix, rows_in, rows_within

_load = loader(WIDTH)
_FLOORS = np.repeat(np.array([NO_MOVE, -128, NO_MOVE], np.int8), WIDTH)


@step
def _rows_before(rows: Array, rank: int) -> int:
    low, high = 0, len(rows)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if parent_of(rows[middle]) < rank else (low, middle)
    return low


@step
def _pull_runs(least: Array, codes: Array, plans: Plans, start: int) -> None:
    mine, theirs, ahead, runs = plans.rows[0], plans.rows[1], plans.rows[2], plans.words[start + ENTRIES :]
    for word in range(0, plans.words[start + COUNT] * RUN_WORDS, RUN_WORDS):
        pair, lanes = runs[np.uint64(word)], runs[np.uint64(word + 1)]
        first, end = parent_of(lanes), parent_of(lanes) + child_of(lanes)
        # Outside the run, every child counts as NO_MOVE.
        before, after = _load(_FLOORS, WIDTH - first), _load(_FLOORS, 2 * WIDTH - end)
        floor = before ^ after ^ _FLOORS[WIDTH]
        prefetch_rows(codes, child_of(pair), ahead)
        lower_rows(
            least, parent_of(pair), mine, raised(load_rows(codes, child_of(pair) - first, theirs), floor)
        )


@step
def _pull_tiles(least: Array, codes: Array, plans: Plans, start: int) -> None:
    mine, theirs, ahead, words = plans.rows[0], plans.rows[1], plans.rows[2], plans.words
    end = start + ENTRIES + words[start + COUNT] * TILE_WORDS
    for column in words[end + 1 : end + 1 + words[end]]:
        prefetch_rows(codes, column, ahead)
        store_tile(plans.columns, TILE_BYTES + place_of(column), transposed(load_rows(codes, column, theirs)))
    for word in range(start + ENTRIES, end, TILE_WORDS):
        children = pick_columns(plans.columns, 0, plans.places[2 * word + 2 :])
        lower_rows(least, words[np.uint64(word)], mine, transposed(children))


@step
def _pull_rows(
    least: Array,
    origin: int,
    width: int,
    codes: Array,
    their_width: int,
    rows: Array,
    plans: Plans,
    start: int,
) -> None:
    """Row 0 of the parents would start at `least[origin]`. The list of columns is at `plans.words[start]`."""
    columns, last = plans.words[start:], len(rows) - 1
    if columns[KIND] == PAIRS:
        for pair in rows:
            mine, theirs = origin + parent_of(pair) * width, child_of(pair) * their_width
            for column in columns[ENTRIES : ENTRIES + columns[COUNT]]:
                at = np.uint64(mine + parent_of(column))
                least[at] = min(least[at], codes[np.uint64(theirs + child_of(column))])
        return
    for first in range(0, len(rows), HEIGHT):
        for row in range(HEIGHT):  # the last row fills up the last tile
            pair, later = (
                rows[np.uint64(min(first + row, last))],
                rows[np.uint64(min(first + HEIGHT + row, last))],
            )
            plans.rows[0, row] = origin + parent_of(pair) * width
            plans.rows[1, row], plans.rows[2, row] = (
                child_of(pair) * their_width,
                child_of(later) * their_width,
            )
        if columns[KIND] == RUNS:
            _pull_runs(least, codes, plans, start)
        else:
            _pull_tiles(least, codes, plans, start)


@kernel
def pull(
    blocks: Blocks,
    edges: Edges,
    shape: TierShape,
    their_shape: TierShape,
    codes: Array,
    their_block: int,
    plans: Plans,
    least: Array,
    start: int,
) -> None:
    """Lower each entry of `least` to the least code among that position's children along these edges.

    `least` covers whole rows of a tier, from index `start`. The children's `codes` start at the block
    `their_block`.
    """
    stop = start + len(least)
    for block in range(start // shape.stride, (stop - 1) // shape.stride + 1):
        inner, outer, base = blocks.inner[block], blocks.outer[block], block * shape.stride
        for edge in range(edges.first[block], edges.first[block + 1]):
            target, flip, need = edges.target[edge], edges.flip[edge], edges.need[edge]
            make_room(blocks, plans)
            by_row = slot_of(blocks, edges, edge, outer, blocks.outer[target], 0, plans)
            by_column = slot_of(blocks, edges, edge, inner, blocks.inner[target], 1, plans)
            gained = popcount(flip & ~need & inner) - popcount(flip & need & inner)
            for inside in range(popcount(inner) + 1):
                skipped, within = rows_within(blocks, shape, block, inside, start, stop)
                if not within:
                    continue
                (first, width), height = (
                    matrix(blocks, shape, block, inside),
                    rows_in(blocks, shape, block, inside),
                )
                rows = plans.words[plan_of(blocks, plans, by_row, shape.prey - inside, height) :]
                rows = rows[ENTRIES : ENTRIES + rows[COUNT]]
                if within < height:
                    rows = rows[_rows_before(rows, skipped) : _rows_before(rows, skipped + within)]
                columns = plan_of(blocks, plans, by_column, inside, width)
                if len(rows) and plans.words[columns + COUNT]:
                    their_first, their_width = matrix(blocks, their_shape, target, inside + gained)
                    theirs = codes[(target - their_block) * their_shape.stride + their_first :]
                    _pull_rows(least, base + first - start, width, theirs, their_width, rows, plans, columns)
