"""Choose among moves that cannot force a win, by how often each wins against opponents who play at random.

Playouts never decide a value. They only rank moves that the search has shown to be equally good.
"""

from collections.abc import Sequence

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.bits import mix, shift_right
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, Rules, State, words
from coupsur.solvers.general.calls import Kernels, allied, bind, copy
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END

_MOST_PLIES = 64  # a longer playout counts as no win
_AT_ONCE = 8  # playouts of one move in each kernel call


@step
def _best_by_evaluation(game: Kernels, position: Array, moves: Array, count: int) -> int:
    best, most = 0, -END - 1
    for move in range(count):
        outcome = judge(game.outcome, game.data, moves[move])
        guess = judge(game.evaluate, game.data, moves[move]) if outcome == ONGOING else outcome * END
        guess = guess if allied(game, position, moves[move]) else -guess
        if guess > most:
            best, most = move, guess
    return best


@kernel
def _wins(game: Kernels, root: Array, child: Array, position: Array, moves: Array, seed: int) -> int:
    """Count the playouts from `child` that the mover of `root` wins.

    That side plays the move with the best evaluation, and the others play at random.
    """
    wins = 0
    for playout in range(seed, seed + _AT_ONCE):
        copy(child, position)
        is_mine, random_bits = allied(game, root, child), playout
        for _ in range(_MOST_PLIES):
            outcome = judge(game.outcome, game.data, position)
            count = generate(game.moves, game.data, position, moves) if outcome == ONGOING else 0
            if count == 0:
                wins += (LOSS if outcome == ONGOING else outcome) == (WIN if is_mine else LOSS)
                break
            random_bits = mix(random_bits + 1)
            move = (
                _best_by_evaluation(game, position, moves, count)
                if is_mine
                else shift_right(random_bits, 1) % count
            )
            is_mine = is_mine == allied(game, position, moves[move])
            copy(moves[move], position)
    return wins


def best_by_playouts(
    rules: Rules, state: State, children: Sequence[State], run: Run, deadline: float
) -> State:
    """Pick a child by successive halving: each round of playouts drops the worse half.

    The rounds end by `deadline` on the run's clock. Ties go to the earlier child.
    """
    game, root, rows = bind(rules, "moves", "outcome", "evaluate"), words(state), words(children)
    position, moves = root.copy(), rules.move_buffer()
    left, wins, seed = np.arange(len(children)), np.zeros(len(children), np.int64), 0
    while len(left) > 1:
        end = run.elapsed() + (deadline - run.elapsed()) / (len(left) - 1).bit_length()
        while run.elapsed() < end:
            wins[left] += [_wins(game, root, rows[move], position, moves, seed) for move in left]
            seed += _AT_ONCE
        left = left[np.lexsort((left, -wins[left]))[: (len(left) + 1) // 2]]
    return children[left[0]]
