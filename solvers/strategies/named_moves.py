"""Play the named move of each of many rows, without parsing every name.

Moves with the same name usually change a position's words by the same amounts. So one example of each name is
parsed, and its change is applied to the other rows. A result is kept only if it is a legal move with that
name. The rest are tried again with new examples, and finally parsed one by one.
"""

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import ONGOING, Rules, as_states, words
from coupsur.games.families.grid.bulk_writing import move_names
from coupsur.solvers.general.calls import Kernels, bind, compare

_ROUNDS = 4


@kernel
def _try(
    game: Kernels, positions: Array, changes: Array, codes: Array, moves: Array, out: Array, is_legal: Array
) -> None:
    for row in range(len(positions)):
        position, child, is_legal[row] = positions[row], out[row], False
        for word in range(len(position)):
            child[word] = position[word] + changes[codes[row], word]
        if judge(game.outcome, game.data, position) == ONGOING:
            for move in range(generate(game.moves, game.data, position, moves)):
                if compare(moves[move], child) == 0:
                    is_legal[row] = True
                    break


def after_moves(rules: Rules, positions: Array, texts: list[str], codes: Array) -> Array:
    """The position after each row's move, which is `texts[code]`. Raise IllegalMove if one cannot be played."""
    children, is_done = _guessed(rules, positions, texts, codes)
    for _ in range(_ROUNDS - 1):
        if len(left := np.flatnonzero(~is_done)):
            children[left], is_done[left] = _guessed(rules, positions[left], texts, codes[left])
    for row in np.flatnonzero(~is_done):
        children[row] = words(rules.read_move(as_states(positions[row : row + 1])[0], texts[codes[row]]))
    return children


def _guessed(rules: Rules, positions: Array, texts: list[str], codes: Array) -> tuple[Array, Array]:
    examples = np.full(len(texts), -1)
    examples[codes] = np.arange(len(codes))
    changes, meant = np.zeros((len(texts), rules.width), np.int64), np.full(len(texts), -1)
    numbers: dict[str, int] = {}
    used = np.flatnonzero(examples >= 0)
    for code, state in zip(used.tolist(), as_states(positions[examples[used]]), strict=True):
        child = rules.read_move(state, texts[code])
        changes[code] = words(child) - words(state)
        meant[code] = numbers.setdefault(rules.name_move(state, child), len(numbers))
    children, is_right = np.empty_like(positions), np.empty(len(positions), bool)
    game = bind(rules, "moves", "outcome")
    _try(game, positions, changes, codes.astype(np.int64), rules.move_buffer(), children, is_right)
    legal = slice(None) if is_right.all() else is_right.copy()
    names, groups = move_names(rules, positions[legal], children[legal])
    is_right[legal] = (
        np.array([numbers.get(name, -2) for name in names], np.int64)[groups] == meant[codes[legal]]
    )
    return children, is_right
