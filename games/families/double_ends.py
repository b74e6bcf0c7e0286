"""Positions in which the game has ended for both sides, as when each has a line.

Play stops at the first ending, so these positions never arise and have no value. A dense index still includes
them.
"""

from functools import singledispatch

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.rules import Rules, State, words


@singledispatch
def have_ended_twice(rules: Rules, positions: Array) -> Array:
    """For each position, whether both sides have ended the game.

    A family in which that can be drawn overrides this.
    """
    return np.zeros(len(positions), bool)


def may_end_twice(rules: Rules) -> bool:
    return have_ended_twice.dispatch(type(rules)) is not have_ended_twice.dispatch(object)


def refuse_double_end(rules: Rules, state: State, what: str) -> None:
    if have_ended_twice(rules, words([state]))[0]:
        raise ImpossiblePosition(f"impossible position: {what}, and the game ends at the first of those")
