"""Continuous random numbers inside kernels. `luck[0]` counts those that were drawn, from a seed."""

import math

from coupsur.games.compiling.jit import Array, step
from coupsur.games.equipment.luck import below

_STEPS = 1 << 22  # `below` multiplies 40 random bits by this


@step
def one_of(luck: Array, count: int) -> int:
    luck[0] += 1
    return below(luck[0], count)


@step
def uniform(luck: Array) -> float:
    """Strictly between 0 and 1."""
    return (one_of(luck, _STEPS) + 0.5) / _STEPS


@step
def normal(luck: Array) -> float:
    """By the method of Box and Muller."""
    return math.sqrt(-2 * math.log(uniform(luck))) * math.cos(2 * math.pi * uniform(luck))
