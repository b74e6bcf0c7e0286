"""Continuous random numbers inside kernels.

`luck[0]` is the state: a seed that goes up by one at each draw.
"""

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
    """A uniform random number strictly between 0 and 1."""
    return (one_of(luck, _STEPS) + 0.5) / _STEPS


@step
def normal(luck: Array) -> float:
    """A standard normal random number, by the Box-Muller transform."""
    return math.sqrt(-2 * math.log(uniform(luck))) * math.cos(2 * math.pi * uniform(luck))
