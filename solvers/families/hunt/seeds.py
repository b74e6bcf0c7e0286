"""Seed a tier with cycles from what needs no un-move: its captures, stuck positions and endings."""

import numpy as np

from coupsur.games.compiling.bits import atomic_or, deposit, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.vectors import LANES, equal, load
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.solvers.families.hunt.codes import NO_MOVE, backed_up
from coupsur.solvers.families.hunt.edges import Edges
from coupsur.solvers.families.hunt.index import Blocks, TierShape, closed_up, matrix, prey_at, rows_within
from coupsur.solvers.families.hunt.side_state import (
    WHOLE_BOARD,
    Side,
    all_legal,
    decide,
    first_lanes,
    is_open,
    lanes_within,
    lose,
    losses_in,
    wins_in,
)


@kernel
def take_exits(side: Side, exits: Array, tally: Array, start: int) -> None:
    """Record the result of each position's best capture, unless something is known of the position already.

    `exits` has the least code that a capture leads to, for the positions from index `start`.
    """
    stop = start + len(exits)
    for vector in range(start & -LANES, stop, LANES):
        word, at = np.uint64(vector >> 6), vector - start
        unknown = equal(load(side.codes, vector), 0) & ~side.open[word] & lanes_within(vector, start, stop)
        unsaved = wins_in(exits, at) & unknown
        if start <= vector <= stop - LANES:
            side.open[word] |= unsaved
        else:  # another thread has the rest of the word
            atomic_or(side.open, word, unsaved)
        losing, winning = unsaved & ~equal(load(exits, at), NO_MOVE), losses_in(exits, at) & unknown
        while losing:
            lane, losing = lowest(losing), losing & (losing - 1)
            side.codes[np.uint64(vector + lane)] = backed_up(exits[np.uint64(at + lane)])
        while winning:
            lane, winning = lowest(winning), winning & (winning - 1)
            decide(side, vector + lane, backed_up(exits[np.uint64(at + lane)]), tally)


@kernel
def take_ends(
    blocks: Blocks, shape: TierShape, side: Side, by_column: Array, tally: Array, start: int, stop: int
) -> None:
    """Decide the open positions that have no step, and all that an ending covers."""
    for block in range(start // shape.stride, (stop - 1) // shape.stride + 1):
        for inside in range(popcount(blocks.inner[block]) + 1):
            skipped, rows = rows_within(blocks, shape, block, inside, start, stop)
            if rows:
                _take_stuck(blocks, shape, side, block, inside, skipped, rows, by_column, tally)
                _take_endings(blocks, shape, side, block, inside, skipped, rows, tally)


@step
def _take_endings(
    blocks: Blocks,
    shape: TierShape,
    side: Side,
    block: int,
    inside: int,
    skipped: int,
    rows: int,
    tally: Array,
) -> None:
    (offset, width), mover = matrix(blocks, shape, block, inside), HUNTERS if side.captures else PREY
    hunters, inner, outer = blocks.hunters[block], blocks.inner[block], blocks.outer[block]
    for ending in blocks.endings:
        if ending.side != mover or not ending.hunters & hunters or ending.need & hunters:
            continue
        for row in range(skipped, skipped + rows):
            if (
                deposit(closed_up(blocks, shape.prey - inside, row), outer) & ending.look
                != ending.need & outer
            ):
                continue
            for column in range(width):
                if deposit(closed_up(blocks, inside, column), inner) & ending.look == ending.need & inner:
                    decide(side, block * shape.stride + offset + row * width + column, ending.code, tally)


@step
def _take_stuck(
    blocks: Blocks,
    shape: TierShape,
    side: Side,
    block: int,
    inside: int,
    skipped: int,
    rows: int,
    by_column: Array,
    tally: Array,
) -> None:
    """Decide the open positions of a matrix that have no step.

    A step is legal if both the row and the column allow it, so few positions need a full check.
    """
    (offset, width), edges = matrix(blocks, shape, block, inside), side.steps
    inner, outer, has_columns = blocks.inner[block], blocks.outer[block], False
    by_any_column = equal(load(edges.look, edges.first[block]) & inner, 0)
    for row in range(skipped, skipped + rows):
        by_row = _allowed(edges, block, deposit(closed_up(blocks, shape.prey - inside, row), outer), outer)
        if by_row & by_any_column:
            continue
        for column in range(0 if has_columns else width):
            by_column[column] = _allowed(
                edges, block, deposit(closed_up(blocks, inside, column), inner), inner
            )
        has_columns = True
        for vector in range(0, width, LANES):
            found = equal(load(by_column, vector) & by_row, 0) & first_lanes(width - vector)
            while found:
                at = offset + row * width + vector + lowest(found)
                index, found = block * shape.stride + at, found & (found - 1)
                if is_open(side, index) and _is_stuck(
                    edges, block, prey_at(blocks, shape, block, inside, at)
                ):
                    lose(side, index, NO_MOVE, tally)


@step
def _allowed(edges: Edges, block: int, prey: int, half: int) -> int:
    """Of a block's first 64 edges, those that one half of the board does not rule out."""
    first, last = edges.first[block], edges.first[block + 1]
    return all_legal(edges, first, last, prey, half) if first < last else 0


@step
def _is_stuck(edges: Edges, block: int, prey: int) -> bool:
    found = 0
    for first in range(edges.first[block], edges.first[block + 1], LANES):
        found |= all_legal(edges, first, edges.first[block + 1], prey, WHOLE_BOARD)
    return found == 0
