"""Estimates of a player's skill, each with its confidence interval."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.optimize import brentq, minimize_scalar

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.solvers.odds_contract import CONFIDENCE

_TAIL = (1 - CONFIDENCE) / 2
_SLOWEST, _FASTEST = 1e-9, 1e4  # the range in which `rate` searches


class Estimate(NamedTuple):
    figure: float
    low: float
    high: float


def spread(errors: Array, freedom: int) -> Estimate:
    """Estimate the standard deviation of normal errors that have `freedom` degrees of freedom.

    The interval is exact, from the chi-squared distribution.
    """
    if freedom < 1:
        raise InputError("one record shows no spread: give two or more")
    squares = float(np.sum(np.square(errors)))
    return Estimate(
        *(math.sqrt(squares / its) for its in (freedom, *special.chdtri(freedom, [_TAIL, 1 - _TAIL])))
    )


def log_normal(times: Array) -> tuple[Estimate, Estimate]:
    """Fit a log-normal law.

    Return its median, with Student's t interval, and the deviation of the logarithm.
    """
    logs = np.log(times)
    deviation = spread(logs - logs.mean(), len(logs) - 1)
    half = special.stdtrit(len(logs) - 1, 1 - _TAIL) * deviation.figure / math.sqrt(len(logs))
    return Estimate(*(math.exp(logs.mean() + its) for its in (0, -half, half))), deviation


def chance(hits: int, tries: int) -> Estimate:
    """Estimate the probability of a hit, with the Clopper-Pearson interval."""
    if not tries:
        raise InputError("the records have no try")
    low = special.betaincinv(hits, tries - hits + 1, _TAIL) if hits else 0
    high = special.betaincinv(hits + 1, tries - hits, 1 - _TAIL) if hits < tries else 1
    return Estimate(hits / tries, float(low), float(high))


def rate(counts: Array, spans: Array, is_capped: Array) -> Estimate:
    """Estimate the rate of a Poisson process, with a likelihood-ratio interval.

    A capped count is censored: the true count may have been higher.
    """
    if is_capped.all():
        raise InputError(
            "every card got all its words, so the records show only that the player is fast. "
            "Count the words of a whole minute, with no card, in the columns `words` and `seconds`"
        )

    def surprise(log_rate: float) -> float:
        means = math.exp(log_rate) * spans
        whole = special.xlogy(counts, means) - means
        return -float(np.where(is_capped, np.log(special.gammainc(counts, means).clip(1e-300)), whole).sum())

    least, most = math.log(_SLOWEST), math.log(_FASTEST)
    best = minimize_scalar(surprise, bounds=(least, most)).x if counts.any() else least
    edge = surprise(best) + special.chdtri(1, 1 - CONFIDENCE) / 2
    ends = (
        brentq(lambda its: surprise(its) - edge, best, end) if surprise(end) > edge else end
        for end in (least, most)
    )
    return Estimate(*(round(math.exp(its), 8) for its in (best, *ends)))
