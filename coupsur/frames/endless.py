"""Solvers call endless play a draw. Some rules give it to one side."""

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules
from coupsur.solvers.scores import UNTIMED


def under_rules(rules: Rules, side: int, score: int) -> int:
    """A score for this side."""
    if score != 0 or rules.endless_winner is None:
        return score
    return UNTIMED if side == rules.endless_winner else -UNTIMED


def all_under_rules(rules: Rules, positions: Array, scores: Array) -> Array:
    """Scores for the side to move in each position."""
    if rules.endless_winner is None:
        return scores
    is_favoured = rules.columns(positions)["to_move"] == rules.sides[rules.endless_winner]
    return np.where(scores == 0, np.where(is_favoured, UNTIMED, -UNTIMED), scores).astype(np.int32)
