"""The outcomes that a player can get with one counter on a scoring board, in one throw or many hops."""

from abc import ABC, abstractmethod
from functools import cached_property, partial

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.families.dexterity.aiming import AimingRules
from coupsur.games.families.dexterity.notation import Spot
from coupsur.solvers.families.aiming.grid import Blur, Surface, outcomes_of
from coupsur.solvers.families.aiming.hops import Hopper, Plan
from coupsur.solvers.runtime.run import Run

HOP_COST = 1 / 500  # the cost of a hop, as a share of the range of the payoffs
_MOST_GOALS = 6  # the most plans in a menu that play for a minimum number of points
_AIMS_AN_ERROR = 6  # aims in a menu for each standard deviation of the error


class Thrower(ABC):
    """One player's ways to play a counter. In an array over outcomes, the last item is for no score."""

    surface: Surface

    @abstractmethod
    def aims(self, payoffs: Array, spot: Spot) -> tuple[Array, Array]:
        """The mean payoff of every aim from a place, and the chance of each outcome under the best."""

    def line(self, spot: Spot) -> list[Spot]:
        """The aims of the plan for the most points, where it may take several hops."""
        return []

    @property
    @abstractmethod
    def menu(self) -> Array:
        """The chance of each outcome under each candidate plan for a fresh counter."""


class OneThrow(Thrower):
    def __init__(self, rules: AimingRules, seat: int, surface: Surface, coarseness: int) -> None:
        self.surface, self._errors = surface, rules.error(seat, surface.lengths_from(rules.base(seat)))
        self._blur = Blur(surface, self._errors.min(), self._errors.max(), coarseness)
        self._stride = max(int(coarseness * self._errors.min() / _AIMS_AN_ERROR / surface.step), 1)

    def aims(self, payoffs: Array, spot: Spot) -> tuple[Array, Array]:
        landing = np.tensordot(payoffs[:-1] - payoffs[-1], self.surface.shares, 1)
        means = self._blur.at(self._blur(landing), self._errors) + payoffs[-1]
        aim = np.zeros((len(self._blur), means.size))
        lower, upper, weight = self._blur.levels(self._errors.ravel()[best := np.argmax(means)])
        aim[lower, best] += 1 - weight
        aim[upper, best] += weight
        chances = np.tensordot(self.surface.shares, self._blur.spread(aim.reshape(-1, *means.shape)), 2)
        return means, np.append(chances, max(1 - chances.sum(), 0))

    @cached_property
    def menu(self) -> Array:
        errors = self._errors[:: self._stride, :: self._stride]
        chances = np.array(
            [
                self._blur.at(its, errors).ravel()
                for its in self._blur.sparsely(self.surface.shares, self._stride)
            ]
        )
        return np.column_stack([chances.T, (1 - chances.sum(axis=0)).clip(0)])


class ManyHops(Thrower):
    def __init__(self, rules: AimingRules, seat: int, surface: Surface, coarseness: int, run: Run) -> None:
        self.surface, self._base = surface, rules.base(seat)
        self._points = np.array([points for _, points in outcomes_of(rules.zones)] + [0.0])
        self._hopper = Hopper(surface, partial(rules.error, seat), rules.longest_hop, None, coarseness, run)
        self._plans: dict[bytes, Plan] = {}

    def _plan(self, payoffs: Array) -> Plan:
        """The best plan for these payoffs, once scaled so that no score is 0 and their range is 1."""
        scaled = (payoffs[:-1] - payoffs[-1]) / (np.ptp(payoffs) or 1)
        if (key := scaled.tobytes()) not in self._plans:
            self._plans[key] = self._hopper.plan(scaled, 0.0, HOP_COST)
        return self._plans[key]

    def line(self, spot: Spot) -> list[Spot]:
        return self._hopper.line(self._plan(self._points), spot)

    def aims(self, payoffs: Array, spot: Spot) -> tuple[Array, Array]:
        plan = self._plan(payoffs)
        means = self._hopper.from_spot(plan.means, spot) * np.ptp(payoffs) + payoffs[-1]
        chances = self._hopper.ends(plan, spot).sum(axis=0)
        # Add back the hop costs of the best plan, which are not real points.
        return means + (chances @ payoffs - np.nanmax(means)), chances

    @cached_property
    def menu(self) -> Array:
        """The plan for the most points, and for a few thresholds, the plan likeliest to reach each."""
        goals = np.unique(self._points)[1:]
        goals = (
            goals[np.unique(np.linspace(0, len(goals) - 1, _MOST_GOALS).round().astype(int))]
            if len(goals)
            else goals
        )
        plans = [
            self._plan(payoffs)
            for payoffs in (self._points, *((self._points >= goal) * 1.0 for goal in goals))
        ]
        return np.array([self._hopper.ends(plan, self._base).sum(axis=0) for plan in plans])
