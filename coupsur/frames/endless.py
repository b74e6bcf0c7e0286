"""Apply `endless_winner` to scores: solvers call endless play a draw, but some rules give it to one side."""

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules
from coupsur.solvers.scores import UNTIMED


def under_rules(rules: Rules, side: int, score: int) -> int:
    """This side's score under the rules: a draw becomes a win or a loss if `endless_winner` is set."""
    if score != 0 or rules.endless_winner is None:
        return score
    return UNTIMED if side == rules.endless_winner else -UNTIMED


def all_under_rules(rules: Rules, positions: Array, scores: Array) -> Array:
    """Like `under_rules`, for the side to move in each position."""
    if rules.endless_winner is None:
        return scores
    is_favoured = rules.columns(positions)["to_move"] == rules.sides[rules.endless_winner]
    return np.where(scores == 0, np.where(is_favoured, UNTIMED, -UNTIMED), scores).astype(np.int32)
