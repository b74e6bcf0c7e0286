"""Prove that one side, the attacker, can never force a win: find a set of positions it cannot leave.

A depth-first pass assumes that a position it meets again is safe, that is, not won for the attacker. The
assumption is recorded only in this pass's marks, and no win depends on it. If no position assumed safe turns
out to be won, the safe positions form a closed set and the proof stands. Otherwise the pass runs again with
the wins it has found.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, Rules, State, words
from coupsur.solvers.general.alphabeta.endgame import EndgameTable, look_up
from coupsur.solvers.general.calls import Kernels, allied, canonical
from coupsur.solvers.general.position_set import PositionSet, locate, position_set
from coupsur.solvers.scores import UNKNOWN

SAFE, WON, UNFINISHED = range(3)
_AGAIN = 3
_WON_MARK = -1  # otherwise a mark is 2 * pass once visited, and 2 * pass + 1 once assumed safe
_CHILDREN_A_NODE = 8


class _Walk(NamedTuple):
    """The buffers of the depth-first pass.

    A node is twice a position's number, plus one if the attacker is to move.
    """

    marks: Array
    path: Array  # each frame's node, and the start and end in `children` of the moves still to try
    children: Array
    moves: Array
    images: Array


def bytes_a_position(rules: Rules) -> int:
    return 8 * rules.width + 8 + 8 + 2 * 24 + 8 * _CHILDREN_A_NODE


def attack(
    rules: Rules,
    game: Kernels,
    endgame: EndgameTable,
    state: State,
    attacker_moves: bool,
    capacity: int,
    stop: Array,
) -> int:
    """Return WON if the attacker can force a win, and SAFE if it cannot.

    Return UNFINISHED if the search is stopped or needs more than `capacity` positions.
    """
    known = position_set(capacity, rules.width)
    walk = _Walk(
        np.zeros(2 * capacity, np.int32),
        np.empty((2 * capacity + 1, 3), np.int64),
        np.empty(_CHILDREN_A_NODE * capacity, np.int64),
        rules.move_buffer(),
        np.empty((rules.max_images, rules.width), np.int64),
    )
    found, number = _AGAIN, 0
    while found == _AGAIN:
        number += 1
        found = _pass(
            game, endgame, known, walk, words(state), attacker_moves, len(rules.sides) > 1, 2 * number, stop
        )
    return found


@step
def _node(game: Kernels, known: PositionSet, walk: _Walk, position: Array, attacks: int) -> int:
    return 2 * locate(known, walk.images[canonical(game, -1, position, walk.images)[0]], True) + attacks


@kernel
def _pass(
    game: Kernels,
    endgame: EndgameTable,
    known: PositionSet,
    walk: _Walk,
    root: Array,
    attacker_moves: bool,
    alternating: bool,
    visited: int,
    stop: Array,
) -> int:
    node, depth, was_misled = _node(game, known, walk, root, int(attacker_moves)), 0, False
    walk.path[0, 2] = 0
    while not atomic_load(stop, 0):
        attacks, mark = node & 1, walk.marks[node]
        is_won, is_open = mark == _WON_MARK, False
        if mark >= visited:
            walk.marks[node] = visited + 1
        elif not is_won:
            position, first = known.keys[node >> 1], walk.path[depth, 2]
            outcome = judge(game.outcome, game.data, position)
            score = look_up(game, endgame, position, walk.images)
            if outcome == ONGOING and score != UNKNOWN:
                outcome = np.sign(score)
            count = generate(game.moves, game.data, position, walk.moves) if outcome == ONGOING else 0
            if known.size[0] + count >= len(known.keys) or first + count > len(walk.children):
                return UNFINISHED
            for move in range(count):
                flips = alternating and not allied(game, position, walk.moves[move])
                walk.children[first + move] = _node(game, known, walk, walk.moves[move], attacks ^ flips)
            is_open = count > 0
            is_won = not is_open and (LOSS if outcome == ONGOING else outcome) == (WIN if attacks else LOSS)
            walk.marks[node] = _WON_MARK if is_won else visited
            if is_open:
                depth += 1
                walk.path[depth, 0], walk.path[depth, 1], walk.path[depth, 2] = node, first, first + count
        # A frame is finished after its last move, or at the first move that gives its mover the result it
        # wants.
        while not is_open and depth > 0:
            parent = walk.path[depth, 0]
            is_open = is_won != parent & 1 and walk.path[depth, 1] < walk.path[depth, 2]
            if not is_open:
                depth -= 1
                if is_won:
                    was_misled |= walk.marks[parent] > visited
                    walk.marks[parent] = _WON_MARK
        if not is_open:
            return WON if is_won else _AGAIN if was_misled else SAFE
        node = walk.children[walk.path[depth, 1]]
        walk.path[depth, 1] += 1
    return UNFINISHED
