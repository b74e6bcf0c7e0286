"""Retrograde analysis inside a tier where both sides step, and so play can cycle.

Level r takes the positions decided in r plies, and tells their parents. No move is counted. A parent is lost when a
look at all its children says so, and that look usually ends at the first.

Nearly every look misses the cache. So parents wait in a queue while their memory is fetched, and each pass over the
queue keeps some of them without a branch.
"""

import numpy as np

from games.bits import lowest, prefetch
from games.jit import Array, kernel, step
from games.lanes import LANES, below, equal, load
from solvers.hunt.codes import NO_MOVE, WON, backed_up
from solvers.hunt.edges import Edges
from solvers.hunt.index import SEGMENT, Blocks, Shape, index_of, matrix, matrix_at, prey_at, turned
from solvers.hunt.sides import (
    EDGES_AT_ONCE,
    Side,
    all_legal,
    decide,
    is_open,
    lanes_within,
    legal,
    lose,
)

_BATCH = 512
_SEGMENTS_AHEAD = 4
_PARENT = np.dtype([(name, np.int64) for name in ("index", "block", "prey", "edge", "untried", "child")])


def new_queue() -> Array:
    return np.empty(_BATCH + LANES, _PARENT)


@step
def _after(blocks: Blocks, edges: Edges, edge: int, prey: int) -> tuple[int, int]:
    at = np.uint64(edge)
    return edges.target[at], turned(blocks, edges.symmetry[at], prey ^ edges.flip[at])


@step
def _fetch(side: Side, index: int, is_code: bool) -> None:
    """Start loading a position's code, or else its bit."""
    if is_code:
        prefetch(side.codes, index)
    else:
        prefetch(side.open, index >> 6)


@step
def _may_win_sooner(side: Side, index: int, code: int) -> bool:
    return side.codes[np.uint64(index)] < code if side.captures else is_open(side, index) != 0


@step
def _has_won(side: Side, index: int, code: int) -> bool:
    """Whether a child of an open position is won as quickly as `code`, the level in hand.

    The prey's positions are decided in the order of their levels, and each level takes the prey first. So one that
    is not open is won by now, or else is lost and has told its parents.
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
    shape: Shape,
    parents: Side,
    children: Side,
    code: int,
    queue: Array,
    count: int,
    tally: Array,
) -> None:
    """Keep the parents that are open. Then look at one more child of each in every round, and keep those for which
    it is won."""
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
                target, child = _after(blocks, edges, parent.edge + lowest(parent.untried), parent.prey)
                parent.child = index_of(blocks, shape, target, child)
                _fetch(children, parent.child, children.captures)
                if not parent.untried & parent.untried - 1:  # the last child, so it may well be decided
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
def _tell(
    blocks: Blocks,
    shape: Shape,
    parents: Side,
    children: Side,
    code: int,
    queue: Array,
    count: int,
    tally: Array,
) -> None:
    if code < 0:
        _tell_of_loss(parents, code, queue, count, tally)
    else:
        _tell_of_win(blocks, shape, parents, children, code, queue, count, tally)


@step
def _fetch_next(codes: Array, marks: Array, word: int, segments: int, stop: int) -> tuple[int, int]:
    """Start loading the next marked segment. `segments` are those of `marks[word]` that are still to load."""
    while not segments and word + 1 < stop:
        word += 1
        segments = marks[word]
    if segments:
        for line in range(0, SEGMENT, LANES):
            prefetch(codes, (word * 64 + lowest(segments)) * SEGMENT + line)
    return word, segments & (segments - 1)


@step
def _first_step(edges: Edges, block: int, prey: int) -> int:
    """The first edge that applies, or else the block's last."""
    last = edges.first[np.uint64(block + 1)]
    for first in range(edges.first[np.uint64(block)], last, EDGES_AT_ONCE):
        found = legal(edges, first, last, prey)
        if found:
            return first + lowest(found)
    return last - 1


@kernel
def push(
    blocks: Blocks,
    shape: Shape,
    parents: Side,
    children: Side,
    marks: Array,
    code: int,
    queue: Array,
    tally: Array,
    start: int,
    stop: int,
) -> None:
    """Un-move from each child with this code, in the segments that `marks[start:stop]` name."""
    count, edges, theirs = 0, parents.unsteps, children.codes
    reads_codes, has_unreal = code < 0 and parents.captures, code < 0 and children.captures
    # A parent that is lost at the first level of wins has all its children in it, so only the first need tell it.
    # A step of the prey is not a parent's first if an earlier one, on other cells, is legal in the child.
    is_first_enough = code == WON and not parents.captures
    ahead, unfetched = start - 1, 0
    for _ in range(_SEGMENTS_AHEAD):
        ahead, unfetched = _fetch_next(theirs, marks, ahead, unfetched, stop)
    for word in range(start, stop):
        segments = marks[word]
        while segments:
            low = (word * 64 + lowest(segments)) * SEGMENT
            segments &= segments - 1
            ahead, unfetched = _fetch_next(theirs, marks, ahead, unfetched, stop)
            block = low // shape.stride
            base, last = block * shape.stride, edges.first[block + 1]
            inside = matrix_at(blocks, shape, block, low - base)
            for vector in range(low, low + SEGMENT, LANES):
                found = equal(load(theirs, vector), code)
                if has_unreal and found:
                    found &= ~children.open[np.uint64(vector >> 6)]
                while found:
                    offset = vector + lowest(found) - base
                    found &= found - 1
                    while matrix(blocks, shape, block, inside + 1)[0] <= offset:
                        inside += 1
                    prey = prey_at(blocks, shape, block, inside, offset)
                    earliest = _first_step(parents.steps, block, prey) if is_first_enough else last
                    for first in range(edges.first[block], last, LANES):
                        unmoves = all_legal(edges, first, last, prey)
                        if earliest < min(first + LANES, last):
                            apart = equal(load(edges.flip, first) & edges.look[np.uint64(earliest)], 0)
                            unmoves &= ~(apart & -1 << max(earliest - first, 0))
                        while unmoves:
                            target, before = _after(blocks, edges, first + lowest(unmoves), prey)
                            index = index_of(blocks, shape, target, before)
                            _fetch(parents, index, reads_codes)
                            parent = queue[np.uint64(count)]
                            parent.index, parent.block, parent.prey = index, target, before
                            count, unmoves = count + 1, unmoves & (unmoves - 1)
                        if count >= _BATCH:
                            _tell(blocks, shape, parents, children, code, queue, count, tally)
                            count = 0
    _tell(blocks, shape, parents, children, code, queue, count, tally)


@kernel
def adopt(parents: Side, least: Array, code: int, tally: Array, start: int) -> None:
    """Do what `push` does, from the least code among each parent's steps, which `least` has from index `start`."""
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
