"""A value and its remoteness as one `int32`, larger being better for the side to move.

-END + r       lost in r plies              END - r       won in r plies
-UNTIMED       lost, remoteness not known   UNTIMED       won, remoteness not known
0              drawn                        UNKNOWN       not proven

In a game with points, a score between -UNTIMED and UNTIMED is the margin.
"""

import numpy as np

from coupsur.games.compiling.jit import Array

END = 1 << 30
UNTIMED = 1 << 20
UNKNOWN = -(1 << 31)
VALUES = ("loss", "draw", "win")


def value_of(score: int) -> str | None:
    return None if score == UNKNOWN else VALUES[1 + (score > 0) - (score < 0)]


def remoteness_of(score: int) -> int | None:
    return END - abs(score) if score != UNKNOWN and abs(score) > UNTIMED else None


def margin_of(score: int) -> int | None:
    return score if abs(score) < UNTIMED else None


def are_settled(scores: Array, has_points: bool) -> bool:
    """Whether every value is proven, and in a game with points, every margin too."""
    return UNKNOWN not in scores and not (has_points and UNTIMED in np.abs(scores))


def backed_up(children: Array, alternating: bool) -> Array:
    """Turn the score of each child into the score of the move to it, for the side that plays it."""
    scores = -children if alternating else children
    scores = np.where(np.abs(scores) > UNTIMED, scores - np.sign(scores), scores)
    if not alternating:  # in a puzzle no opponent delays the end, so a loss has no remoteness
        scores = np.where(scores > 0, scores, -UNTIMED)
    return np.where(children == UNKNOWN, UNKNOWN, scores).astype(np.int32)
