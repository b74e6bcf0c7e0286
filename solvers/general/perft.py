"""Count the leaves of the move tree at a given depth: the usual check on a move generator."""

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import ONGOING, Rules, State, words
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


def perft(rules: Rules, state: State, depth: int, run: Run) -> list[tuple[State, int]]:
    """Each move, with the lines of exactly `depth` plies that it begins."""
    if depth > MOST_DEPTH:
        raise LimitError(f"perft looks at most {MOST_DEPTH:,} plies ahead")
    children, rules = rules.children(state), rules.fitted(state)
    if depth == 1:
        return [(child, 1) for child in children]
    game = bind(rules, "moves", "outcome")

    def count(child: State) -> tuple[State, int]:
        moves = np.empty((depth, *rules.move_buffer().shape), np.int64)
        moves[0, 0] = words(child)
        leaves = _leaves(game, depth - 1, moves, np.zeros(depth, np.int64), run.stop)
        task.advance()
        return child, leaves

    with run.progress.task("Counting lines", len(children)) as task:
        return run.map(count, children)
