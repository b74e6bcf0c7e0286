"""The model of reaction times, which are log-normal. `players` has a column for each seat."""

import math
from statistics import NormalDist

import numpy as np

from coupsur.games.compiling.jit import Array, step
from coupsur.games.equipment.noise import normal, uniform
from coupsur.games.families.dexterity.reflexes import ReflexRules

LOG_MEDIAN, SPREAD, SLIP = range(3)  # the rows of `players`
USUAL_GAMES, GAMES_A_BATCH = 200_000, 1000


def players_of(rules: ReflexRules) -> Array:
    return np.array([np.log(rules.figures["skill"]), rules.figures["spread"], rules.figures["slip"]])


def first_is_faster(players: Array) -> float:
    """The chance that the first of two seats reacts first. The difference of their log-times is normal."""
    return NormalDist().cdf((players[LOG_MEDIAN, 1] - players[LOG_MEDIAN, 0]) / math.hypot(*players[SPREAD]))


@step
def reaction(players: Array, seat: int, luck: Array) -> float:
    """The logarithm of a reaction time."""
    return players[LOG_MEDIAN, seat] + players[SPREAD, seat] * normal(luck)


@step
def slips(players: Array, seat: int, luck: Array) -> bool:
    return bool(uniform(luck) < players[SLIP, seat])


@step
def leader(amounts: Array) -> int:
    """The seat with the most, or the number of seats for a tie."""
    best, is_tie = 0, False
    for seat in range(1, len(amounts)):
        if amounts[seat] >= amounts[best]:
            best, is_tie = seat, amounts[seat] == amounts[best]
    return len(amounts) if is_tie else best
