"""The race to get every counter into the plate.

Each player follows the plan with the fewest hops on average. A player's *clock*, the number of hops to
finish, is then a sum of independent counts, whose distribution is a convolution. The advice goes further for
the current counter: it plans each of its hops against the others' clocks, by backward induction.
"""

from functools import partial, reduce

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.families.dexterity.aiming import AimingRules, Throwing
from coupsur.games.families.dexterity.notation import Spot
from coupsur.solvers.families.aiming.grid import Surface
from coupsur.solvers.families.aiming.hops import Hopper, Plan, table_grid
from coupsur.solvers.families.aiming.solver import FINE, WINNING, GridSolver, heat_map
from coupsur.solvers.odds_contract import Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import HeatMap

_MOST_PLANNED = 24  # hops planned for the current counter; after these it is assumed to need its mean number


class Plate(GridSolver):
    scoring_goal = "the fewest hops"

    def __init__(self, rules: AimingRules, run: Run, method: str) -> None:
        super().__init__(rules, run, method)
        self._box, self.step = table_grid(rules)
        self._plans: dict[tuple[float, Spot, int], tuple[Hopper, Plan]] = {}

    def _plan(self, seat: int, coarseness: int) -> tuple[Hopper, Plan]:
        rules = self.rules
        if (key := (rules.figures["skill"][seat], rules.base(seat), coarseness)) not in self._plans:
            surface = Surface(rules.zones, self._box, self.step * coarseness)
            hopper = Hopper(
                surface, partial(rules.error, seat), rules.longest_hop, rules.base(seat), coarseness, self.run
            )
            self._plans[key] = hopper, hopper.plan(np.zeros(len(surface.shares)), 0.0, cost=1.0)
        return self._plans[key]

    def _clock(self, state: Throwing, seat: int, coarseness: int, skipped: int = 0) -> Array:
        """The chance that the seat needs 0, 1, 2... hops for all its counters but the first `skipped`."""
        hopper, plan = self._plan(seat, coarseness)
        spots = [*state.lying[seat], *[self.rules.base(seat)] * (state.left[seat] - len(state.lying[seat]))][
            skipped:
        ]
        hops = {spot: np.append(0, hopper.ends(plan, spot).sum(axis=1)) for spot in set(spots)}
        return reduce(np.convolve, map(hops.__getitem__, spots), np.ones(1))

    def _unbeaten(self, state: Throwing, clocks: list[Array], seat: int, size: int) -> Array:
        """For each number of hops that the seat may need, the chance that no other seat finishes first."""
        chances, seats = np.ones(size), len(clocks)
        for other, clock in enumerate(clocks):
            if other != seat:
                is_later = (other - state.turn) % seats > (seat - state.turn) % seats
                done = np.pad(clock, (int(is_later), size)).cumsum()[:size]
                chances *= (1 - done).clip(0)
        return chances

    def work_out(self, state: Throwing, coarseness: int) -> Outlook:
        seats = len(state.left)
        clocks = [self._clock(state, seat, coarseness) for seat in range(seats)]
        wins = [clock * self._unbeaten(state, clocks, seat, len(clock)) for seat, clock in enumerate(clocks)]
        turns = sum(
            its @ (seats * (np.arange(len(its)) - 1) + (seat - state.turn) % seats + 1)
            for seat, its in enumerate(wins)
        )
        return Outlook(np.array([*map(np.sum, wins), 0, 0]).clip(0, 1), float(turns))

    def line(self, state: Throwing) -> list[Spot]:
        hopper, plan = self._plan(state.turn, FINE)
        return hopper.line(plan, self.rules.spot_of(state))

    def heat_maps(self, state: Throwing, coarseness: int) -> tuple[HeatMap, HeatMap]:
        seat, spot, base = state.turn, self.rules.spot_of(state), self.rules.base(state.turn)
        hopper, plan = self._plan(seat, coarseness)
        rest, planned = (
            self._clock(state, seat, coarseness, skipped=1),
            min(len(hopper.ends(plan, spot)), _MOST_PLANNED),
        )
        clocks = [self._clock(state, other, coarseness) for other in range(len(state.left))]
        unbeaten = self._unbeaten(state, clocks, seat, len(rest) + max(map(len, clocks)) + planned)
        if_in_at = np.correlate(unbeaten, rest)  # the chance to win if this counter goes in at each hop

        def late(hops_to_go: Array) -> Array:
            return np.interp(planned + hops_to_go, np.arange(len(if_in_at)), if_in_at)

        worth, off = late(-plan.worth), float(late(1 - np.nanmax(hopper.from_spot(plan.means, base))))
        for hop in range(planned, 0, -1):
            means = hopper.means(np.full(len(hopper.surface.shares), if_in_at[hop]), worth, off)
            worth, off = hopper.improved(means).worth, np.nanmax(hopper.from_spot(means, base))
        hops = 1 - hopper.from_spot(plan.means, spot)
        return (
            heat_map("hops", "Mean hops of this counter", hopper.surface, hops, is_least_best=True),
            heat_map("chance", WINNING, hopper.surface, hopper.from_spot(means, spot)),
        )


def odds_solver(rules: AimingRules, state: Throwing, run: Run, method: str, sampling: Sampling) -> Plate:
    return Plate(rules, run, method)
