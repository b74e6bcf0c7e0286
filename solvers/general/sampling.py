"""Monte Carlo tree search, to choose a move in a game of more than two sides. It never decides a value.

Alpha-beta assumes that all the others play together against the hero, who then nearly always seems lost. Here
the others play at random. A *playout* runs to the end of the game, and its result rewards each node on its
path. The hero plays by the PUCT rule inside the tree, and by the game's evaluation beyond it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import address_of, generate, judge
from coupsur.games.compiling.bits import mix, shift_right
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.signatures import SIGNATURES
from coupsur.games.contract.rules import ONGOING, Rules, State, words
from coupsur.solvers.general.calls import copy
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END

MOST_SECONDS, _MOST_PLAYOUTS = 0.5, 100_000
_NODES = 1 << 17  # a full tree stops growing, and the playouts go on
_MOST_PLIES = 1024  # a longer playout has no reward
_SLICE = 1 << 13  # moves listed between two looks at the clock
_VISITS_TO_EXPAND = 2
_SHARED_FIRST = 0.1  # the reward for a first place that is shared. A win has 1
_MOST_DEVIATION = 0.5  # the largest standard deviation that a reward from 0 to 1 can have
_EXPLORATION = 3.0
_FAVOUR = 0.25  # the share of the exploration that goes to the favourite move

_ROOT, _OUTSIDE = 0, -1  # node numbers; a playout is at _OUTSIDE once it has left the tree


class _Game(NamedTuple):
    data: Array
    moves: int
    outcome: int
    winners: int
    evaluate: int
    turn_word: int
    hero: int


class _Tree(NamedTuple):
    """A node's children lie side by side, in the order of the game's moves."""

    first_child: Array  # 0 until the node is expanded
    visits: Array
    rewards: Array
    size: Array
    root_moves: Array  # the positions of the root's children, the favourite first
    path: Array  # working space: the nodes of the current playout, its position and its moves
    position: Array
    moves: Array


@step
def _reward(game: _Game, end: Array) -> float:
    """The hero's reward for a finished game. If nobody wins, all sides count as sharing first place."""
    winners, hero = judge(game.winners, game.data, end), 1 << game.hero
    return 1.0 if winners == hero else _SHARED_FIRST if winners & hero or not winners else 0.0


@step
def _favourite(game: _Game, moves: Array, count: int, start: int) -> int:
    """The hero's best move by the evaluation.

    Ties go to the first move found, scanning round from `start`.
    """
    best, most = start, -2.0 * END
    for offset in range(count):
        move = start + offset - count * (start + offset >= count)
        child = moves[move]
        if judge(game.outcome, game.data, child) != ONGOING:
            reward = _reward(game, child)
            guess = 0.0 if reward == _SHARED_FIRST else (2 * reward - 1) * END
        else:  # `evaluate` is for the side to move, so give the hero the move for the call
            mover, child[game.turn_word] = child[game.turn_word], game.hero
            guess = judge(game.evaluate, game.data, child)
            child[game.turn_word] = mover
        if guess > most:
            best, most = move, guess
    return best


@step
def _select(tree: _Tree, first: int, count: int, favourite: int) -> int:
    """Pick a child by PUCT: its mean reward, plus a bonus that shrinks with its visits.

    An unvisited child counts as average.
    """
    visits, rewards = tree.visits[first : first + count], tree.rewards[first : first + count]
    total, earned = 1.0, 0.5
    for move in range(count):
        total, earned = total + visits[move], earned + rewards[move]
    bonus, best, most = _EXPLORATION * math.sqrt(total), favourite, -1.0
    for move in range(count):
        share = (1 - _FAVOUR) / count + _FAVOUR * (move == favourite)
        bound = (rewards[move] + earned / total + bonus * share) / (visits[move] + 1)
        if bound > most:
            best, most = move, bound
    return best


@step
def _first_child(tree: _Tree, node: int, count: int) -> int:
    """The node's first child, or 0 if it has none. The node is expanded first if it has had enough visits."""
    if node == _OUTSIDE:
        return 0
    is_due = not tree.first_child[node] and tree.visits[node] >= _VISITS_TO_EXPAND
    if is_due and tree.size[0] + count <= len(tree.visits):
        tree.first_child[node] = tree.size[0]
        tree.size[0] += count
    return tree.first_child[node]


@step
def _playout(game: _Game, tree: _Tree) -> int:
    """Run one playout and back up its reward. Return the number of moves listed, as a measure of work."""
    position, moves, path = tree.position, tree.moves, tree.path
    move = _select(tree, _ROOT + 1, len(tree.root_moves), 0)
    node = _ROOT + 1 + move
    path[0], path[1] = _ROOT, node
    copy(tree.root_moves[move], position)
    depth, listed, reward, random_bits = 2, 1, 0.0, tree.visits[_ROOT] * _MOST_PLIES
    for ply in range(_MOST_PLIES):
        if judge(game.outcome, game.data, position) != ONGOING:
            reward = _reward(game, position)
            break
        count = generate(game.moves, game.data, position, moves)
        if not count:
            break
        listed += count
        first = _first_child(tree, node, count)
        move = shift_right(mix(random_bits + ply + 1), 1) % count
        if position[game.turn_word] == game.hero:
            move = _favourite(game, moves, count, move)
            if first:
                move = _select(tree, first, count, move)
        node = _OUTSIDE
        if first:
            node = path[depth] = first + move
            depth += 1
        copy(moves[move], position)
    for visited in path[:depth]:
        tree.visits[visited] += 1
        tree.rewards[visited] += reward
    return listed


@kernel
def _grow(game: _Game, tree: _Tree, work: int) -> None:
    while work > 0:
        work -= _playout(game, tree)


def best_by_sampling(rules: Rules, state: State, children: Sequence[State], run: Run) -> State:
    """The child with the best mean reward, less its standard error. The first is the favourite, and wins ties."""
    if len(children) == 1:
        return children[0]
    names = ("moves", "outcome", "winners", "evaluate")
    kernels = {name: address_of(getattr(rules, name), SIGNATURES[name]) for name in names}
    game = _Game(rules.data, **kernels, turn_word=rules.turn_word, hero=state[rules.turn_word])
    nodes = _NODES + len(children)
    tree = _Tree(
        np.zeros(nodes, np.int64),
        np.zeros(nodes, np.int64),
        np.zeros(nodes),
        np.array([1 + len(children)]),
        words(children),
        np.zeros(_MOST_PLIES + 2, np.int64),
        words(state),
        rules.move_buffer(),
    )
    with paused():  # a call with no work lets Numba load the code, off the clock
        _grow(game, tree, 0)
    end = run.elapsed() + min(run.time_left(), MOST_SECONDS)
    while run.elapsed() < end and tree.visits[_ROOT] < _MOST_PLAYOUTS:
        _grow(game, tree, _SLICE)
    moves = slice(_ROOT + 1, _ROOT + 1 + len(children))
    visits = tree.visits[moves] + 1
    return children[int(np.argmax(tree.rewards[moves] / visits - _MOST_DEVIATION / np.sqrt(visits)))]
