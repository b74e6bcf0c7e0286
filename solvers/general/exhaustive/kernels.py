"""Retrograde analysis: explore a game forwards, then back up results from its ends, one remoteness at a time.

A node is a class of symmetric positions. Moves are counted between the members of classes, not between
classes, so that the forward and backward counts agree without removing duplicates.

A *level* is the set of nodes first met after a given number of moves. If every move leads to the next level,
as in most games of placing pieces, a single pass from the last level to the first replaces the backing up.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.bits import atomic_add, atomic_load, compare_and_swap
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING
from coupsur.solvers.general.calls import Kernels, allied, canonical, copy
from coupsur.solvers.general.position_set import (
    PositionSet,
    digest,
    fetch_key,
    fetch_slot,
    locate,
    locate_from,
)
from coupsur.solvers.scores import END, UNTIMED

BATCH = 64  # the number of children whose slots in the position set are prefetched together


class Nodes(NamedTuple):
    scores: Array  # 0 until decided
    open_moves: Array  # moves of all the class's members that are not known to lose; 0 in a finished game
    members: Array
    links: Array  # for a game without un-moves: the number of a node's parents, then where their list starts


class Scratch(NamedTuple):
    moves: Array
    images: Array
    hashes: Array


@step
def _node(game: Kernels, group: int, known: PositionSet, position: Array, images: Array) -> int:
    return locate(known, images[canonical(game, group, position, images)[0]], np.bool_(False))


@kernel
def explore(
    game: Kernels,
    group: int,
    known: PositionSet,
    nodes: Nodes,
    scratch: Scratch,
    children: Array,
    room: int,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """Expand these nodes, and list their children end to end. Stop when the set outgrows `room`.

    Return the first node not expanded, and the length of the list.
    """
    node, listed, moves = start, 0, scratch.moves
    while node < stop and atomic_load(known.size, 0) <= room:
        waiting = 0
        while node < stop and waiting < BATCH:
            position = known.keys[node]
            members = canonical(game, group, position, scratch.images)[1] if game.max_images > 1 else 1
            outcome = judge(game.outcome, game.data, position)
            out = moves[waiting : waiting + game.max_moves]
            count = generate(game.moves, game.data, position, out) if outcome == ONGOING else 0
            if count == 0:
                nodes.scores[node] = END * (LOSS if outcome == ONGOING else outcome)
            nodes.members[node], nodes.open_moves[node] = members, count * members
            node, waiting = node + 1, waiting + count
        for move in range(waiting):
            if game.max_images > 1:
                copy(scratch.images[canonical(game, group, moves[move], scratch.images)[0]], moves[move])
            scratch.hashes[move] = digest(moves[move])
            fetch_slot(known, scratch.hashes[move])
        for move in range(waiting):
            fetch_key(known, scratch.hashes[move])
        for move in range(waiting):
            children[listed + move] = locate_from(known, scratch.hashes[move], moves[move], np.bool_(True))
        listed += waiting
    return node, listed


@kernel
def count_parents(links: Array, children: Array) -> None:
    for child in children:
        atomic_add(links, child, 1)


@kernel
def settle(
    game: Kernels, keys: Array, nodes: Nodes, alternating: bool, children: Array, start: int, stop: int
) -> None:
    """Score these nodes from the list that `explore` made of their children, which are all scored."""
    listed = 0
    for node in range(start, stop):
        count, best = nodes.open_moves[node] // nodes.members[node], -END
        for child in children[listed : listed + count]:
            score = nodes.scores[child] - np.sign(nodes.scores[child])
            best = max(best, -score if alternating and not allied(game, keys[node], keys[child]) else score)
        if count:
            nodes.scores[node] = best if alternating or best > 0 else -UNTIMED
        listed += count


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
                child = _node(game, group, known, scratch.moves[move], scratch.images)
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
    """Pass the scores of `decided[start:stop]` to their parents. Append those that become decided."""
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
                parent = _node(game, group, known, scratch.moves[move], scratch.images)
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
