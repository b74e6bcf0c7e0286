"""A depth-first search for a win, which restarts from the root every so often, in another move order.

An early mistake can hide a win behind millions of positions, and a restart gets round it. No work is lost:
only the nodes on the abandoned line are unmarked, so that the next descent can reach them again. A descent
that ends by itself has therefore met every position that could win.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import atomic_load, mix
from coupsur.games.compiling.jit import Array, scalar_kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN
from coupsur.solvers.families.patience.klondike.blocking import prospects
from coupsur.solvers.families.patience.klondike.moves import INDEX, MOST_MOVES, child_of, list_moves
from coupsur.solvers.families.patience.klondike.nodes import NODE_WORDS, PACK, read_node, write_node
from coupsur.solvers.families.patience.klondike.outline import Outlines, is_full, known_result, outline_result
from coupsur.solvers.families.patience.klondike.visits import forget, is_spent, visit

# 49 cards under the columns, 24 in the stock and 14 new passes, and between any two, the four orders of the twin suits.
LONGEST_TRAIL = 4 * (49 + 24 + 14 + 1)
NODES_A_DESCENT = 1000
_WORTH_AN_OUTLINE = 50  # the outline of a position is searched once this many nodes have been spent below it
# The words of a frame that follow its node.
_FIRST_MOVE, _MOVES, _TRIED, _BORN, _PLAYED = range(NODE_WORDS, NODE_WORDS + 5)
NODES, DESCENTS, SLOTS = range(3)  # the words of `tally`


class Stacks(NamedTuple):
    frames: Array
    moves: Array
    repairs: Array
    tally: Array


def new_stacks(repairs: Array) -> Stacks:
    frames = np.zeros((LONGEST_TRAIL, _PLAYED + 1), np.int64)
    return Stacks(frames, np.zeros((LONGEST_TRAIL * MOST_MOVES, 2), np.int64), repairs, np.zeros(3, np.int64))


@step
def _next_move(stacks: Stacks, depth: int) -> int:
    """The row of the frame's next move, or -1. After the first descent, a random half of the moves come first."""
    frame, descents = stacks.frames[depth], stacks.tally[DESCENTS]
    early = mix(frame[_BORN]) if descents else -1
    while frame[_TRIED] < 2 * frame[_MOVES]:
        is_early = frame[_TRIED] < frame[_MOVES]
        row = frame[_FIRST_MOVE] + frame[_TRIED] - (0 if is_early else frame[_MOVES])
        frame[_TRIED] += 1
        if (early >> (stacks.moves[row, 0] & INDEX) & 1 == 1) == is_early:
            return row
    return -1


@step
def _descend(
    deal: Array, root: Array, stacks: Stacks, visits: Array, outlines: Outlines, stop: Array
) -> tuple[int, int]:
    """Return the result, and the depth of the last frame."""
    frames, moves, tally = stacks.frames, stacks.moves, stacks.tally
    node, code, shifted, last_node = read_node(root), -1, 0, tally[NODES] + NODES_A_DESCENT
    depth, outlined = -1, 0  # the frames before `outlined` are known wins in the easier game
    while tally[NODES] < last_node:
        tally[NODES] += 1
        node = child_of(deal, node, code, shifted)
        if node.founded == deal[PACK]:
            return WIN, depth
        node, filled = visit(visits, node)
        tally[SLOTS] += filled
        if (
            not is_spent(node)
            and known_result(outlines, node) != LOSS
            and not prospects(deal, node, True).is_blocked
        ):
            start = frames[depth, _FIRST_MOVE] + frames[depth, _MOVES] if depth >= 0 else 0
            depth += 1
            outlined, frame = min(outlined, depth), frames[depth]
            write_node(frame, node)
            frame[_FIRST_MOVE], frame[_TRIED], frame[_BORN] = start, 0, tally[NODES]
            frame[_MOVES] = list_moves(deal, stacks.repairs, node, moves, start) - start
        while outlined <= depth and tally[NODES] - frames[outlined, _BORN] >= _WORTH_AN_OUTLINE:
            result = outline_result(deal, stacks.repairs, outlines, read_node(frames[outlined]), stop)
            if result == ONGOING:
                return ONGOING, depth
            depth, outlined = (outlined - 1, outlined) if result == LOSS else (depth, outlined + 1)
        row = -1
        while depth >= 0 and row < 0:
            row = _next_move(stacks, depth)
            depth -= row < 0
        if depth < 0:
            return LOSS, depth
        frames[depth, _PLAYED] = row
        node, code, shifted = read_node(frames[depth]), moves[row, 0], moves[row, 1]
    return ONGOING, depth


@step
def is_crowded(visits: Array, tally: Array) -> bool:
    """Whether one more descent could fill over half of the slots."""
    return tally[SLOTS] + 2 * NODES_A_DESCENT > len(visits) // 2


@scalar_kernel
def search(
    deal: Array,
    root: Array,
    stacks: Stacks,
    visits: Array,
    outlines: Outlines,
    effort: int,
    stop: Array,
    trail: Array,
) -> int:
    """Return WIN or LOSS, or ONGOING if a table is full, the effort is spent or `stop` is set.

    After ONGOING, it may be called again to resume. After a win, the first row of `trail` holds the number of
    moves, and the next rows hold the moves.
    """
    tally = stacks.tally
    while not (is_crowded(visits, tally) or is_full(outlines) or atomic_load(stop, 0)):
        if tally[NODES] + outlines.entries[0] >= effort:
            break
        result, depth = _descend(deal, root, stacks, visits, outlines, stop)
        for above in range(depth + 1):
            if result == WIN:
                row = stacks.frames[above, _PLAYED]
                trail[above + 1, 0], trail[above + 1, 1] = stacks.moves[row, 0], stacks.moves[row, 1]
            else:
                forget(visits, read_node(stacks.frames[above]))
        if result != ONGOING:
            trail[0, 0] = depth + 1
            return result
        tally[DESCENTS] += 1
    return ONGOING
