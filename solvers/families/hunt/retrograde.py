"""Retrograde analysis inside a tier where both sides step, and so play can cycle.

Level r takes the positions decided in r plies, and updates their parents. There is no counter of remaining
moves. A parent is lost when a scan of its children finds them all won, and that scan usually stops at the
first child.

Nearly every read misses the cache. So parents wait in a queue while their memory is prefetched, and each pass
filters the queue without branching.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest, prefetch
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.vectors import LANES, below, equal, load
from coupsur.games.equipment.symmetry import TABLE_WORDS, permute_bytes
from coupsur.solvers.families.hunt.codes import NO_MOVE, WON, backed_up
from coupsur.solvers.families.hunt.edges import Edges
from coupsur.solvers.families.hunt.index import (
    MASK_BYTES,
    SEGMENT,
    Blocks,
    TierShape,
    index_of,
    matrix,
    matrix_at,
    prey_at,
)
from coupsur.solvers.families.hunt.side_state import (
    EDGES_AT_ONCE,
    WHOLE_BOARD,
    Side,
    all_legal,
    decide,
    is_open,
    lanes_within,
    legal,
    lose,
)

_BATCH = 512
_SEGMENTS_AHEAD = 6
_CHILD = np.dtype([(name, np.int64) for name in ("block", "offset", "inside", "prey")])
_PARENT = np.dtype([(name, np.int64) for name in ("index", "block", "prey", "edge", "untried", "child")])


class Queues(NamedTuple):
    children: Array
    parents: Array


def new_queues(most_edges: int) -> Queues:
    return Queues(np.empty(_BATCH + SEGMENT, _CHILD), np.empty(_BATCH + most_edges, _PARENT))


@step
def _after(blocks: Blocks, side: Side, edges: Edges, edge: int, prey: int) -> tuple[int, int]:
    """The block and the prey that an edge of this side leads to. Only a hunter's move applies a symmetry."""
    at = np.uint64(edge)
    prey ^= edges.flip[at]
    if side.captures:
        prey = permute_bytes(blocks.tables, edges.symmetry[at] * TABLE_WORDS, prey, MASK_BYTES)
    return edges.target[at], prey


@step
def _fetch(side: Side, index: int, is_code: bool) -> None:
    """Prefetch a position's code if `is_code`, and otherwise its open bit."""
    if is_code:
        prefetch(side.codes, index)
    else:
        prefetch(side.open, index >> 6)


@step
def _may_win_sooner(side: Side, index: int, code: int) -> bool:
    return side.codes[np.uint64(index)] < code if side.captures else is_open(side, index) != 0


@step
def _has_won(side: Side, index: int, code: int) -> bool:
    """Whether a child of an open position is won at least as quickly as `code`, the current level.

    For the prey, the open bit is enough. Their positions are decided in the order of their levels, and each
    level takes the prey first. So a child that is not open is either won by now, or lost, in which case its
    parents have been decided and are not open.
    """
    return side.codes[np.uint64(index)] >= code if side.captures else is_open(side, index) == 0


@step
def _tell_of_loss(parents: Side, code: int, queue: Array, count: int, tally: Array) -> None:
    win, kept = backed_up(code), 0
    for row in range(count):
        index = queue[np.uint64(kept)].index = queue[np.uint64(row)].index
        kept += _may_win_sooner(parents, index, win)
    for row in range(kept):
        prefetch(parents.codes, queue[np.uint64(row)].index)
    for row in range(kept):
        decide(parents, queue[np.uint64(row)].index, win, tally)


@step
def _tell_of_win(
    blocks: Blocks,
    shape: TierShape,
    parents: Side,
    children: Side,
    code: int,
    queue: Array,
    count: int,
    tally: Array,
) -> None:
    """Decide the queued parents whose children are all won.

    Parents that are not open are dropped. Each round then reads one more child of every parent, and keeps the
    parent only if that child is won. A parent that runs out of children is lost.
    """
    edges, kept = parents.steps, 0
    for row in range(count):
        parent, place = queue[np.uint64(row)], queue[np.uint64(kept)]
        place.index, place.block, place.prey = parent.index, parent.block, parent.prey
        kept += is_open(parents, parent.index)
    for row in range(kept):
        parent = queue[np.uint64(row)]
        parent.edge, parent.untried = edges.first[np.uint64(parent.block)] - EDGES_AT_ONCE, 0
    while kept:
        for row in range(kept):
            parent = queue[np.uint64(row)]
            last = edges.first[np.uint64(parent.block + 1)]
            while not parent.untried and parent.edge + EDGES_AT_ONCE < last:
                parent.edge += EDGES_AT_ONCE
                parent.untried = legal(edges, parent.edge, last, parent.prey)
            if parent.untried:
                target, child = _after(
                    blocks, parents, edges, parent.edge + lowest(parent.untried), parent.prey
                )
                parent.child = index_of(blocks, shape, target, child)
                _fetch(children, parent.child, children.captures)
                if not parent.untried & parent.untried - 1:  # its last child, so the parent may well be lost
                    prefetch(parents.codes, parent.index)
            else:
                lose(parents, parent.index, code, tally)
        count, kept = kept, 0
        for row in range(count):
            parent = queue[np.uint64(row)]
            is_kept = parent.untried != 0 and _has_won(children, parent.child, code)
            parent.untried &= parent.untried - 1
            queue[np.uint64(kept)] = parent
            kept += is_kept


@step
def _fetch_next(side: Side, code: int, marks: Array, word: int, segments: int, stop: int) -> tuple[int, int]:
    """Prefetch the next marked segment. `segments` has the bits of `marks[word]` that are still to fetch."""
    while not segments and word + 1 < stop:
        word += 1
        segments = marks[word]
    if segments:
        low = (word * 64 + lowest(segments)) * SEGMENT
        for line in range(0, SEGMENT, LANES):
            prefetch(side.codes, low + line)
        if code < 0 and side.captures:
            prefetch(side.open, low >> 6)
    return word, segments & (segments - 1)


@step
def _find(blocks: Blocks, shape: TierShape, side: Side, code: int, low: int, queue: Array, count: int) -> int:
    """Append the positions with this code in the segment that starts at `low`."""
    block = np.int64(np.uint64(low) // np.uint64(shape.stride))
    base = block * shape.stride
    inside = matrix_at(blocks, shape, block, low - base)
    for vector in range(low, low + SEGMENT, LANES):
        found = equal(load(side.codes, vector), code)
        if code < 0 and side.captures:
            found &= ~side.open[np.uint64(vector >> 6)]
        while found:
            child, offset = queue[np.uint64(count)], vector + lowest(found) - base
            while matrix(blocks, shape, block, inside + 1)[0] <= offset:
                inside += 1
            child.block, child.offset, child.inside = block, offset, inside
            count, found = count + 1, found & (found - 1)
    return count


@step
def _first_step(edges: Edges, block: int, prey: int) -> int:
    """The first edge that is legal for these prey, or the end of the block's edges if none is."""
    last = edges.first[np.uint64(block + 1)]
    for first in range(edges.first[np.uint64(block)], last, EDGES_AT_ONCE):
        found = legal(edges, first, last, prey)
        if found:
            return first + lowest(found)
    return last


@step
def _undoing_first_steps(side: Side, block: int, prey: int, first: int, unmoves: int) -> int:
    """Of the prey's un-moves from edge `first`, those that undo the first legal step of their parent."""
    edges, kept = side.steps, 0
    earliest = _first_step(edges, block, prey)
    # The child's own first step is legal in the parent too, unless the two steps share a cell.
    if earliest < first + LANES:
        apart = equal(load(edges.flip, first) & edges.look[np.uint64(earliest)], 0)
        unmoves &= ~(apart & -1 << max(earliest - first, 0))
    while unmoves:
        edge = first + lowest(unmoves)
        kept |= (_first_step(edges, block, prey ^ edges.flip[np.uint64(edge)]) == edge) << edge - first
        unmoves &= unmoves - 1
    return kept


@step
def _unmove(
    blocks: Blocks,
    shape: TierShape,
    parents: Side,
    code: int,
    block: int,
    prey: int,
    queue: Array,
    count: int,
) -> int:
    """Append the parents of one child.

    A parent that is lost at the first level of wins has all its children in that level. So the prey's parent
    is queued only by the child that its first legal step leads to.
    """
    edges, reads_codes = parents.unsteps, code < 0 and parents.captures
    last = edges.first[np.uint64(block + 1)]
    for first in range(edges.first[np.uint64(block)], last, LANES):
        unmoves = all_legal(edges, first, last, prey, WHOLE_BOARD)
        if code == WON and not parents.captures:
            unmoves = _undoing_first_steps(parents, block, prey, first, unmoves)
        while unmoves:
            target, before = _after(blocks, parents, edges, first + lowest(unmoves), prey)
            parent, index = queue[np.uint64(count)], index_of(blocks, shape, target, before)
            _fetch(parents, index, reads_codes)
            parent.index, parent.block, parent.prey = index, target, before
            count, unmoves = count + 1, unmoves & (unmoves - 1)
    return count


@step
def _tell(
    blocks: Blocks,
    shape: TierShape,
    parents: Side,
    children: Side,
    code: int,
    queues: Queues,
    found: int,
    tally: Array,
) -> None:
    """Update the parents of the first `found` children in the queue."""
    for child in queues.children[:found]:
        child.prey = prey_at(blocks, shape, child.block, child.inside, child.offset)
    row = 0
    while row < found:
        count = 0
        while row < found and count < _BATCH:
            child, row = queues.children[np.uint64(row)], row + 1
            count = _unmove(blocks, shape, parents, code, child.block, child.prey, queues.parents, count)
        if code < 0:
            _tell_of_loss(parents, code, queues.parents, count, tally)
        else:
            _tell_of_win(blocks, shape, parents, children, code, queues.parents, count, tally)


@kernel
def push(
    blocks: Blocks,
    shape: TierShape,
    parents: Side,
    children: Side,
    marks: Array,
    code: int,
    queues: Queues,
    tally: Array,
    start: int,
    stop: int,
) -> None:
    """Un-move from each child with this code, in the segments that `marks[start:stop]` flag."""
    ahead, unfetched = start - 1, 0
    for _ in range(_SEGMENTS_AHEAD):
        ahead, unfetched = _fetch_next(children, code, marks, ahead, unfetched, stop)
    word, segments = start, marks[start]
    while word < stop:
        found = 0
        while word < stop and found < _BATCH:
            if segments:
                ahead, unfetched = _fetch_next(children, code, marks, ahead, unfetched, stop)
                low, segments = (word * 64 + lowest(segments)) * SEGMENT, segments & (segments - 1)
                found = _find(blocks, shape, children, code, low, queues.children, found)
            else:
                word += 1
                segments = marks[word] if word < stop else 0
        _tell(blocks, shape, parents, children, code, queues, found, tally)


@kernel
def list_level(side: Side, marks: Array, code: int, out: Array, word: int, stop: int) -> tuple[int, int]:
    """List the prey's positions with this code, in the segments that `marks[word:stop]` flag.

    Stop when `out` is full. Return the next word, and how many positions were listed.
    """
    ahead, unfetched, count = word - 1, 0, 0
    for _ in range(_SEGMENTS_AHEAD):
        ahead, unfetched = _fetch_next(side, code, marks, ahead, unfetched, stop)
    while word < stop and count + 64 * SEGMENT <= len(out):
        segments = marks[word]
        while segments:
            ahead, unfetched = _fetch_next(side, code, marks, ahead, unfetched, stop)
            low, segments = (word * 64 + lowest(segments)) * SEGMENT, segments & (segments - 1)
            for vector in range(low, low + SEGMENT, LANES):
                found = equal(load(side.codes, vector), code)
                while found:
                    out[np.uint64(count)] = vector + lowest(found)
                    count, found = count + 1, found & (found - 1)
        word += 1
    return word, count


@kernel
def push_listed(
    blocks: Blocks,
    shape: TierShape,
    parents: Side,
    children: Side,
    indexes: Array,
    code: int,
    queues: Queues,
    tally: Array,
) -> None:
    """Do what `push` does, for the children at these indexes."""
    block, inside, offset = 0, 0, 0
    for first in range(0, len(indexes), _BATCH):
        found = min(_BATCH, len(indexes) - first)
        for row in range(found):
            index = indexes[first + row]
            if not block * shape.stride + offset <= index < (block + 1) * shape.stride:
                block, inside = index // shape.stride, 0
            child, offset = queues.children[row], index - block * shape.stride
            while matrix(blocks, shape, block, inside + 1)[0] <= offset:
                inside += 1
            child.block, child.offset, child.inside = block, offset, inside
        _tell(blocks, shape, parents, children, code, queues, found, tally)


@kernel
def adopt(parents: Side, least: Array, code: int, tally: Array, start: int) -> None:
    """Do what `push` does, by a sweep.

    `least` has the least code among each parent's steps, from `start` on.
    """
    stop = start + len(least)
    for vector in range(start & -LANES, stop, LANES):
        lanes, within = load(least, vector - start), lanes_within(vector, start, stop)
        if code < 0:
            found = equal(lanes, code) & within
        else:
            found = below(lanes - code, NO_MOVE - code + 1) & within & parents.open[np.uint64(vector >> 6)]
        while found:
            index, found = vector + lowest(found), found & (found - 1)
            if code > 0:
                lose(parents, index, code, tally)
            elif _may_win_sooner(parents, index, backed_up(code)):
                decide(parents, index, backed_up(code), tally)
