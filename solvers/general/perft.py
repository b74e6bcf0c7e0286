"""Count the leaves of the move tree at a given depth: the usual check on a move generator."""

from collections import defaultdict

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.moves import branches
from coupsur.games.contract.rules import ONGOING, Move, Rules, State, words
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.general.calls import Kernels, bind
from coupsur.solvers.runtime.run import Run

MOST_DEPTH = 1000


@kernel
def _leaves(game: Kernels, depth: int, moves: Array, left: Array, stop: Array) -> int:
    """`moves[ply, : left[ply]]` are the positions still to visit at each ply. The root is `moves[0, 0]`."""
    ply, leaves, left[0] = 0, 0, 1
    while ply >= 0 and not atomic_load(stop, 0):
        if left[ply] == 0:
            ply -= 1
            continue
        left[ply] -= 1
        position = moves[ply, left[ply]]
        if judge(game.outcome, game.data, position) == ONGOING:
            count = generate(game.moves, game.data, position, moves[ply + 1])
            if ply + 1 == depth:
                leaves += count
            else:
                ply += 1
                left[ply] = count
    return leaves


def perft(rules: Rules, state: State, depth: int, run: Run) -> list[tuple[Move, int]]:
    """Each move, with the number of lines of exactly `depth` plies that start with it.

    In a game with chance, each distinct result of a chance event counts as one move.
    """
    if depth > MOST_DEPTH:
        raise LimitError(f"perft looks at most {MOST_DEPTH:,} plies ahead")
    moves, rules = branches(rules, state), rules.fitted(state)
    if depth == 1:
        return [(move, 1) for move in moves]
    children = [move.child for move in moves]
    count = _count_merged if traits_of(rules).chance else _count_leaves
    return list(zip(moves, count(rules, children, depth - 1, run), strict=True))


def _count_leaves(rules: Rules, roots: list[State], depth: int, run: Run) -> list[int]:
    game = bind(rules, "moves", "outcome")

    def count(root: State) -> int:
        moves = np.empty((depth + 1, *rules.move_buffer().shape), np.int64)
        moves[0, 0] = words(root)
        leaves = _leaves(game, depth, moves, np.zeros(depth + 1, np.int64), run.stop)
        task.advance()
        return leaves

    with run.progress.task("Counting lines", len(roots)) as task:
        return run.map(count, roots)


def _count_merged(rules: Rules, roots: list[State], depth: int, run: Run) -> list[int]:
    """Count lines in a game with chance.

    They transpose often, so each ply expands a position only once, and carries the number of lines that reach
    it.
    """
    frontier: dict[State, Array] = defaultdict(lambda: np.zeros(len(roots), object))
    for number, root in enumerate(roots):
        frontier[root][number] += 1
    with run.progress.task("Counting lines, plies", depth) as task:
        for _ in range(depth):
            reached = frontier.copy()
            frontier.clear()
            for state, lines in reached.items():
                run.check_time()
                run.require("this count", memory=(len(reached) + len(frontier)) * _bytes_each(rules, roots))
                for move in branches(rules, state):
                    frontier[move.child] += lines
            task.advance()
    return sum(frontier.values(), np.zeros(len(roots), object)).tolist()


def _bytes_each(rules: Rules, roots: list[State]) -> int:
    """The approximate size of one position and its counts as Python objects."""
    return 300 + 40 * (rules.width + len(roots))
