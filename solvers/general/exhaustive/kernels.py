"""Explore a game forwards, then back up results from its ends, one remoteness at a time.

A node is a class of symmetric positions. Moves are counted between the classes' members, not between
classes, so that forward and backward counts agree with no search for duplicates.
"""

from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.bits import atomic_add, atomic_load, compare_and_swap
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING
from coupsur.solvers.general.calls import Kernels, allied, canonical, copy
from coupsur.solvers.general.position_set import PositionSet, locate
from coupsur.solvers.scores import END


class Nodes(NamedTuple):
    scores: Array  # 0 until decided
    open_moves: Array  # moves of all the class's members that are not known to lose; 0 in a finished game
    members: Array
    links: Array  # for a game without un-moves: the number of a node's parents, then where their list starts


class Scratch(NamedTuple):
    moves: Array
    images: Array


@step
def _node(game: Kernels, group: int, known: PositionSet, position: Array, images: Array, add: Any) -> int:
    """`add` is a `np.bool_`: Numba would compile this once for each literal."""
    return locate(known, images[canonical(game, group, position, images)[0]], add)


@kernel
def explore(
    game: Kernels,
    group: int,
    known: PositionSet,
    nodes: Nodes,
    scratch: Scratch,
    room: int,
    start: int,
    stop: int,
) -> int:
    """Expand these nodes. Stop when the set outgrows `room`, and return the first node not expanded."""
    for node in range(start, stop):
        if atomic_load(known.size, 0) > room:
            return node
        position = known.keys[node]
        nodes.members[node] = canonical(game, group, position, scratch.images)[1]
        outcome = judge(game.outcome, game.data, position)
        count = generate(game.moves, game.data, position, scratch.moves) if outcome == ONGOING else 0
        if count == 0:
            nodes.scores[node] = END * (LOSS if outcome == ONGOING else outcome)
        nodes.open_moves[node] = count * nodes.members[node]
        for move in range(count):
            child = _node(game, group, known, scratch.moves[move], scratch.images, np.bool_(True))
            if not game.unmoves:
                atomic_add(nodes.links, child, 1)
    return stop


@kernel
def link(
    game: Kernels,
    group: int,
    known: PositionSet,
    nodes: Nodes,
    scratch: Scratch,
    parents: Array,
    start: int,
    stop: int,
) -> None:
    """List each node's parents. `links` enters as the end of each list, and leaves as its start."""
    for node in range(start, stop):
        if nodes.open_moves[node]:
            for move in range(generate(game.moves, game.data, known.keys[node], scratch.moves)):
                child = _node(game, group, known, scratch.moves[move], scratch.images, np.bool_(False))
                parents[atomic_add(nodes.links, child, -1) - 1] = node


@kernel
def back_up(
    game: Kernels,
    group: int,
    known: PositionSet,
    nodes: Nodes,
    scratch: Scratch,
    parents: Array,
    alternating: bool,
    decided: Array,
    tail: Array,
    start: int,
    stop: int,
) -> None:
    """Tell the parents of `decided[start:stop]`, and append those that this decides."""
    for node in decided[start:stop]:
        kept = nodes.scores[node] + (-1 if nodes.scores[node] > 0 else 1)
        if kept < 0 and not alternating:
            continue
        if game.unmoves:
            count = generate(game.unmoves, game.data, known.keys[node], scratch.moves)
        else:
            count = nodes.links[node + 1] - nodes.links[node]
        for move in range(count):
            if game.unmoves:
                parent = _node(game, group, known, scratch.moves[move], scratch.images, np.bool_(False))
                moves = nodes.members[node]
            else:
                parent = parents[nodes.links[node] + move]
                moves = nodes.members[parent]
            if parent < 0 or nodes.scores[parent] != 0 or nodes.open_moves[parent] == 0:
                continue
            score = -kept if alternating and not allied(game, known.keys[parent], known.keys[node]) else kept
            is_settled = score > 0 or atomic_add(nodes.open_moves, parent, -moves) == moves
            if is_settled and compare_and_swap(nodes.scores, parent, 0, score):
                decided[atomic_add(tail, 0, 1)] = parent


@kernel
def least_images(game: Kernels, group: int, positions: Array, images: Array, out: Array) -> None:
    for row in range(len(positions)):
        copy(images[canonical(game, group, positions[row], images)[0]], out[row])


@kernel
def all_images(game: Kernels, positions: Array, out: Array) -> None:
    for row in range(len(positions)):
        generate(game.images, game.data, positions[row], out[row])
