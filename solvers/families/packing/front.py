"""The kernel of the bitboard search, which advances many partial packings across the figure at once.

Cells are numbered through the figure's bounding box, the narrowest axis fastest, and the first empty cell is
always the one to fill. A node sees only a *window* of 64 cells from that one on, which is as far as a piece
can reach:

    # # # # # #
    # # 0 1 # 3        bit 0 of `empty` is the first empty cell
    4 5 6 7 8 9

The orientations that fit there are a bit set, the AND of a few look-ups, so no placement is ever tried in
vain. Level `d` holds a block of nodes with `d` pieces placed. Each step below is a short loop over a batch,
with few branches that depend on the data. Nodes that have the same empty cells and the same pieces left are
merged, and their weights added. When a level is full, the search descends from it and comes back for the rest
later, so memory is bounded.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from coupsur.games.compiling.bits import lowest, plus, popcount, shift_right, times
from coupsur.games.compiling.jit import Array, kernel, step

# `choices` is one word of the set of orientations, so a partial packing has a node for each word that is
# not empty. A node with no choices is void.
# `weight` counts the ways to reach the node; while listing, it is the move that led to it.
NODE = np.dtype([("empty", "i8"), ("tag", "i8"), ("weight", "i8"), ("choices", "i8")], align=True)
# A tag holds, from the lowest bit: the first empty cell, the word of orientations, and the pieces left.
CELL_BITS, WORD_BITS = 16, 4
STOCK_SHIFT = CELL_BITS + WORD_BITS
# A move holds an orientation, and above it the node that it is played from.
TURN_BITS = WORD_BITS + 6

# Indexed by cell. `open` is the mask of the figure's cells in the window that starts here, and `ahead` that
# of the next 64. `across` and `down` mask the cells that are not last on each of the two fast axes. `next` is
# the first of the figure's cells from here on.
CELL = np.dtype([(name, "i8") for name in ("open", "ahead", "across", "down", "next")], align=True)
TURN = np.dtype([("shape", "i8"), ("cost", "i8")], align=True)
# A level's nodes before `cursor` have been expanded. Those from `begun` to `cursor` made the next level's
# block.
LEVEL = np.dtype([("size", "i8"), ("cursor", "i8"), ("begun", "i8")], align=True)

CHUNK_BITS = 12  # the bits of the key in one look-up
BATCH = 512
BATCH_ROOM = BATCH + 64 + 8  # the last node of a batch may add a word of moves, written eight at a time

# The words of `state`.
DEPTH, SPLIT_DEPTH, SHARE, SHARES, BLOCK, TOTAL, OVERFLOW, LISTED = range(8)
UNSPLIT = 1 << 30

_CELL_MASK, _WORD_MASK = (1 << CELL_BITS) - 1, (1 << WORD_BITS) - 1 << CELL_BITS
_TURN_MASK, _CHUNK_MASK = (1 << TURN_BITS) - 1, (1 << CHUNK_BITS) - 1
_NODES_A_SHARE, _RUNS_A_SHARE = 256, 16
_FACTOR_BITS = 6  # a cube has 48 symmetries
_MIXERS = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D


class Tables(NamedTuple):
    cells: Array
    turns: Array
    allowed: Array  # [word, cell]: the orientations that the figure and the conditions let start there
    fitting: Array  # [word, chunk, pattern]: those that need no filled cell of this chunk of `empty`
    in_stock: Array  # [word, chunk, pattern]: those whose piece this chunk of the stock does not lack
    factors: Array  # [cell, orientation]: what a move multiplies the weight by. Empty if always 1
    row: int  # the step from a cell to the next on the second axis
    layer: int  # and on the third
    watched: int  # the bits of `empty` that are checked for an isolated cell, which is a dead end


@step
def _at(array: Array, index: int) -> Any:
    """Index with an unsigned number, so that Numba skips its test for a negative index."""
    return array[uint64(index)]


@step
def _first_turn(tag: int) -> int:
    """The orientation that bit 0 of a node's choices stands for."""
    return (tag & _WORD_MASK) >> CELL_BITS << 6


@step
def _list_moves(nodes: Array, level: Any, moves: Array) -> int:
    count, cursor, size = 0, level.cursor, level.size
    while count < BATCH and cursor < size:
        node = _at(nodes, cursor)
        choices = node.choices
        base = cursor << TURN_BITS | _first_turn(node.tag)
        slot = count
        count += popcount(choices)
        while True:  # writing too many is cheaper than a loop whose length varies
            for ahead in range(8):
                moves[uint64(slot + ahead)] = base + lowest(choices)
                choices &= choices - 1
            slot += 8
            if not choices:
                break
        cursor += 1
    level.cursor = cursor
    return count


@step
def _has_lone_cell(tables: Tables, cell: Any, empty: int) -> bool:
    across = empty & shift_right(empty, 1) & cell.across
    down = empty & shift_right(empty, tables.row) & cell.down
    deep = empty & shift_right(empty, tables.layer)
    joined = across | across << 1 | down | down << tables.row | deep | deep << tables.layer
    return empty & tables.watched & ~joined != 0


@step
def _place(tables: Tables, nodes: Array, moves: Array, count: int, children: Array) -> None:
    """Play each move, and slide the window up to the next empty cell.

    A dead end gets an `empty` of 0, so nothing fits.
    """
    for index in range(count):
        move = _at(moves, index)
        node, turn = _at(nodes, move >> TURN_BITS), tables.turns[move & _TURN_MASK]
        tag = (node.tag & ~_WORD_MASK) - turn.cost
        cell = tables.cells[tag & _CELL_MASK]
        empty = node.empty ^ turn.shape
        room = _has_lone_cell(tables, cell, empty) - 1
        if empty:
            slide = lowest(empty)
            empty = shift_right(empty, slide) | cell.ahead << 64 - slide
        else:
            slide = tables.cells[(tag & _CELL_MASK) + 64].next - (tag & _CELL_MASK)
            empty = tables.cells[(tag & _CELL_MASK) + slide].open
        child = _at(children, index)
        child.empty, child.tag, child.weight = empty & room, tag + slide, node.weight


@step
def _weigh(tables: Tables, nodes: Array, moves: Array, count: int, children: Array) -> bool:
    """Multiply each child's weight by the number of symmetric moves that its move stands for.

    Return True if a weight may overflow.
    """
    weights = 0
    for index in range(count):
        move, child = _at(moves, index), _at(children, index)
        weights |= child.weight
        child.weight *= tables.factors[_at(nodes, move >> TURN_BITS).tag & _CELL_MASK, move & _TURN_MASK]
    return shift_right(weights, 63 - _FACTOR_BITS) != 0


@step
def _look_up(table: Array, key: int, chunk: int) -> int:
    return table[chunk, shift_right(key, chunk * CHUNK_BITS) & _CHUNK_MASK]


@step
def _find_choices(tables: Tables, word: int, children: Array, count: int) -> None:
    """Note which orientations of one word fit each child."""
    allowed, fitting, in_stock = tables.allowed[word], tables.fitting[word], tables.in_stock[word]
    for index in range(count):
        child = _at(children, index)
        near = shift_right(child.empty, 1)
        choices = allowed[child.tag & _CELL_MASK] & _look_up(in_stock, child.tag >> STOCK_SHIFT, 0)
        child.choices = choices & _look_up(fitting, near, 0) & _look_up(fitting, near, 1)
    for chunk in range(2, len(fitting)):
        for index in range(count):
            child = _at(children, index)
            child.choices &= _look_up(fitting, shift_right(child.empty, 1), chunk)
    for chunk in range(1, len(in_stock)):
        for index in range(count):
            child = _at(children, index)
            child.choices &= _look_up(in_stock, child.tag >> STOCK_SHIFT, chunk)


@step
def _append_live(word: int, children: Array, count: int, nodes: Array, size: int) -> int:
    for first in range(0, count, 64):
        live = 0
        for index in range(min(first + 64, count) - 1, first - 1, -1):
            live += live + (_at(children, index).choices != 0)
        while live:
            child, node = _at(children, first + lowest(live)), _at(nodes, size)
            node.empty, node.tag = child.empty, child.tag | word << CELL_BITS
            node.weight, node.choices = child.weight, child.choices
            size += 1
            live &= live - 1
    return size


@step
def _merge(nodes: Array, first: int, end: int, seen: Array, bits: int, twins: Array) -> bool:
    """Merge each node from `first` to `end` with any equal earlier one. True if a weight overflows.

    The later node takes both weights, and the earlier becomes void. `seen` holds the last node with each
    hash. It is never cleared, since a match is checked against the node itself.
    """
    for index in range(end - first):
        node = _at(nodes, first + index)
        twins[index] = shift_right(
            times(plus(times(node.empty, _MIXERS[0]), node.tag), _MIXERS[1]), 64 - bits
        )
    for index in range(end - first):
        slot = uint64(twins[index])
        twins[index], seen[slot] = seen[slot], first + index
    sums = 0
    for start in range(first, end, 64):
        equal = 0
        for index in range(min(start + 64, end) - 1, start - 1, -1):
            node, twin = _at(nodes, index), _at(nodes, _at(twins, index - first))
            same = node.empty ^ twin.empty | node.tag ^ twin.tag == 0
            equal += equal + (same & (_at(twins, index - first) < index))
        while equal:
            index = start + lowest(equal)
            node, twin = _at(nodes, index), _at(nodes, _at(twins, index - first))
            node.weight += twin.weight
            twin.choices = 0
            sums |= node.weight
            equal &= equal - 1
    return sums < 0


@step
def _trace(nodes: Array, last: int, index: int, packing: Array) -> None:
    """Write the root, then each cell and orientation on the way to a node of the last level."""
    node = nodes[last, index]
    turn = _first_turn(node.tag) | lowest(node.choices)
    for depth in range(last, -1, -1):
        packing[depth + 1] = (node.tag & _CELL_MASK) << TURN_BITS | turn
        if depth:
            turn = node.weight & _TURN_MASK
            node = nodes[depth - 1, node.weight >> TURN_BITS]
    packing[0] = node.weight


@step
def _collect(factors: Array, nodes: Array, level: Any, state: Array, packings: Array) -> None:
    """Count or list the packings of the last level.

    If the last piece fits, the packing is complete, since the areas agree.
    """
    # The search was never split, so every share sees these nodes, and only share 0 counts them.
    if state[SPLIT_DEPTH] == UNSPLIT and state[SHARE]:
        level.cursor = level.size
    while level.cursor < level.size and not 0 < len(packings) == state[LISTED]:
        node = nodes[state[DEPTH], level.cursor]
        if node.choices and len(packings):
            _trace(nodes, state[DEPTH], level.cursor, packings[state[LISTED]])
            state[LISTED] += 1
        elif node.choices:
            weight = node.weight
            if len(factors):
                state[OVERFLOW] |= shift_right(weight, 63 - _FACTOR_BITS) != 0
                weight *= factors[node.tag & _CELL_MASK, _first_turn(node.tag) + lowest(node.choices)]
            state[TOTAL] += weight
            state[OVERFLOW] |= state[TOTAL] < 0
        level.cursor += 1


@step
def _descend(block: Array, level: Any, size: int, state: Array) -> None:
    """Move down to a new block.

    All shares build the same blocks until one is large enough to split among them.
    """
    state[DEPTH] += 1
    level.begun, level.cursor, level.size = 0, 0, size
    if state[SPLIT_DEPTH] == UNSPLIT and size >= min(_NODES_A_SHARE * state[SHARES], state[BLOCK]):
        state[SPLIT_DEPTH] = state[DEPTH]
        # Deal the nodes out in runs, since neighbours have the most descendants in common.
        for index in range(size):
            if index * _RUNS_A_SHARE * state[SHARES] // size % state[SHARES] != state[SHARE]:
                block[index].choices = 0


@kernel
def advance(
    tables: Tables,
    state: Array,
    levels: Array,
    nodes: Array,
    seen: Array,
    children: Array,
    scratch: Array,
    packings: Array,
    budget: int,
) -> int:
    """Search until about `budget` pieces are placed, `packings` is full, or the depth is -1 (the end).

    If `packings` has no rows, the search only counts. Return what is left of the budget.
    """
    listing, moves, twins = len(packings) > 0, scratch[0], scratch[1]
    while state[DEPTH] >= 0 and budget > 0 and not 0 < len(packings) == state[LISTED]:
        depth = state[DEPTH]
        level = levels[depth]
        if level.cursor == level.size:
            if state[SPLIT_DEPTH] == depth:
                state[SPLIT_DEPTH] = UNSPLIT
            state[DEPTH] -= 1
        elif depth == len(levels) - 1:
            _collect(tables.factors, nodes, level, state, packings)
        else:
            parents, block, size = nodes[depth], nodes[depth + 1], 0
            level.begun = level.cursor
            bits = 6
            while 1 << bits < min(len(seen), 8 * (level.size - level.cursor)):
                bits += 1
            while level.cursor < level.size and size < state[BLOCK]:
                count = _list_moves(parents, level, moves)
                budget -= count
                _place(tables, parents, moves, count, children)
                if len(tables.factors):
                    state[OVERFLOW] |= _weigh(tables, parents, moves, count, children)
                for index in range(count if listing else 0):
                    children[index].weight = moves[index]
                for word in range(len(tables.allowed)):
                    _find_choices(tables, word, children, count)
                    first, size = size, _append_live(word, children, count, block, size)
                    if not listing:
                        state[OVERFLOW] |= _merge(block, first, size, seen, bits, twins)
            _descend(block, levels[depth + 1], size, state)
    return budget
