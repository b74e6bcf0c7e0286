"""Games in which counters score points on a board, and the highest total wins.

A player's *menu* lists their candidate plans, with the chance of each outcome under each. Two players are
solved by backward induction over the throws that are left and the first player's lead: before each throw, a
player takes the plan that wins most often from there. With more players, each aims for the best mean lead
over the others, and the games are simulated.
"""

import math
from collections.abc import Hashable
from functools import cache, cached_property
from typing import Any

import numpy as np
from cachetools import LRUCache

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.families.dexterity.aiming import AimingRules, Throwing
from coupsur.games.families.dexterity.notation import Spot
from coupsur.solvers.families.aiming.grid import Box, Surface, outcomes_of, step_for
from coupsur.solvers.families.aiming.hops import table_grid
from coupsur.solvers.families.aiming.solver import FINE, WINNING, GridSolver, heat_map
from coupsur.solvers.families.aiming.throwers import ManyHops, OneThrow, Thrower
from coupsur.solvers.general.skill_simulation import SkillSimulation, winners
from coupsur.solvers.odds_contract import Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import HeatMap

# For single throws: the usual cells in all, and the fewest along the shorter side.
_USUAL_CELLS, _LEAST_CELLS = 140_000, 8
_CELLS_AN_ERROR = 24  # this many cells to a standard deviation of the error are fine enough
_MARGIN = 0.05  # the border around an upright board, as a share of its radius
_MARGINS = (25, 50, 100, 200)  # the borders for a flat board, in mm; few, so that menus can be reused
_MOST_PRODUCTS = 2e12  # the most multiplications in one backward induction: about a minute's work
_PRODUCTS_AT_ONCE = 1 << 22
_USUAL_GAMES, _GAMES_A_BATCH, _GAMES_FOR_ADVICE = 200_000, 20_000, 100_000
_TIE_BREAK = 1e-9  # the payoff of a point, so that a decided game is still played for points

# Menus are cached, because a search for a handicap meets the same players again and again.
_menus: LRUCache[Hashable, Array] = LRUCache(64 << 20, getsizeof=lambda menu: menu.nbytes)


class Scoring(GridSolver):
    def __init__(self, rules: AimingRules, run: Run, method: str, sampling: Sampling) -> None:
        super().__init__(rules, run, method)
        self._sampling, self._surfaces = sampling, dict[int, Surface]()
        # The targets that nobody owns are all one outcome.
        self._zones = [
            zone._replace(target=1, points=0)
            if rules.has_targets and zone.target > len(rules.sides)
            else zone
            for zone in rules.zones
        ]
        self._box, self.step = table_grid(rules) if rules.hops_on else self._board_grid()
        self._throwers: dict[tuple[int, int], Thrower] = {}
        self._after_throw = cache(self._induce)  # the odds and the advice both need it
        self.is_sampled = len(rules.sides) > 2
        self.method = "simulation" if self.is_sampled else "grid"

    def _board_grid(self) -> tuple[Box, float]:
        rules, zones = self.rules, self.rules.zones
        errors = [rules.error(seat, far) for seat, far in enumerate(rules.figures["distance"])]
        # A hop that is aimed short has less error, so the best aim may be off the board.
        margin = (
            _MARGIN * max(zone.outer for zone in zones)
            if rules.is_upright
            else next((its for its in _MARGINS if its >= max(errors)), _MARGINS[-1])
        )
        left, right, near, far = (
            sign * max(sign * getattr(zone, axis) + zone.outer + margin for zone in zones)
            for axis in "xy"
            for sign in (-1, 1)
        )
        box: Box = left, right, near, far
        widest, fine_enough = (
            min(right - left, far - near) / _LEAST_CELLS,
            min(min(errors) / _CELLS_AN_ERROR, 2),
        )
        return box, step_for(rules, box, _USUAL_CELLS, widest, fine_enough)

    def _thrower(self, seat: int, coarseness: int) -> Thrower:
        if (seat, coarseness) not in self._throwers:
            self._throwers[seat, coarseness] = self._new_thrower(seat, coarseness)
        return self._throwers[seat, coarseness]

    def _new_thrower(self, seat: int, coarseness: int) -> Thrower:
        if coarseness not in self._surfaces:
            sides = [(self._box[at + 1] - self._box[at]) / self.step / coarseness for at in (0, 2)]
            maps = 2 * len(outcomes_of(self._zones)) + (8 if self.rules.is_upright else 120)
            self.run.require(
                "this grid", memory=int(8 * maps * max(sides) ** 2), advice="Give a larger -r grid="
            )
            self._surfaces[coarseness] = Surface(self._zones, self._box, self.step * coarseness)
        if self.rules.hops_on:
            return ManyHops(self.rules, seat, self._surfaces[coarseness], coarseness, self.run)
        return OneThrow(self.rules, seat, self._surfaces[coarseness], coarseness)

    def _menu(self, seat: int, coarseness: int) -> Array:
        rules = self.rules
        player = rules.figures["skill"][seat], rules.base(seat), rules.longest_hop, rules.is_upright
        key = tuple(self._zones), self._box, self.step, coarseness, rules.hops_on, player
        if (menu := _menus.get(key)) is None:
            menu = self._thrower(seat, coarseness).menu
            if menu.nbytes <= _menus.maxsize:
                _menus[key] = menu
        return menu

    @cached_property
    def _gains(self) -> Array:
        """`[thrower, outcome, seat]`: the points that the seat gets."""
        seats, outcomes = len(self.rules.sides), outcomes_of(self._zones)
        gains = np.zeros((seats, len(outcomes) + 1, seats), np.int64)
        for thrower in range(seats):
            for outcome, (target, points) in enumerate(outcomes):
                gains[thrower, outcome, target - 1 if self.rules.has_targets else thrower] = points
        return gains

    def _leads(self, seat: int) -> Array:
        """What each outcome of a seat's throw adds to its lead over the mean of the others."""
        gains = self._gains[seat]
        return gains[:, seat] - (gains.sum(axis=1) - gains[:, seat]) / (gains.shape[1] - 1)

    def work_out(self, state: Throwing, coarseness: int) -> Outlook:
        if self.is_sampled:
            return self._simulated(state, coarseness)
        ends = self._after_throw(state, coarseness)
        payoffs = self._payoffs(state, ends[:, state.turn] + ends[:, 2] / 2)
        if state.lying[state.turn]:
            chances = self._thrower(state.turn, coarseness).aims(payoffs, self.rules.spot_of(state))[1]
        else:
            menu = self._menu(state.turn, coarseness)
            chances = menu[np.argmax(menu @ payoffs)]
        return Outlook(np.append(chances @ ends, 0).clip(0, 1), float(sum(state.left)))

    def _payoffs(self, state: Throwing, wins: Array) -> Array:
        return wins + _TIE_BREAK * self._leads(state.turn)

    def heat_maps(self, state: Throwing, coarseness: int) -> tuple[HeatMap, HeatMap]:
        seat, spot, thrower = state.turn, self.rules.spot_of(state), self._thrower(state.turn, coarseness)
        if self.is_sampled:
            chances = self._usual_chances(coarseness)
            totals = self._totals(
                state, _order_of_throws(state)[1:], chances, self._sampling.seed, _GAMES_FOR_ADVICE
            )
            firsts = (
                its == its.max(axis=1, keepdims=True) for its in (totals + gain for gain in self._gains[seat])
            )
            wins = np.array([np.mean(its[:, seat] / its.sum(axis=1)) for its in firsts])
        else:
            ends = self._after_throw(state, coarseness)
            wins = ends[:, seat] + ends[:, 2] / 2
        title = (
            "Mean points gained on the others" if self.rules.has_targets else "Mean points of this counter"
        )
        return (
            heat_map("points", title, thrower.surface, thrower.aims(self._leads(seat), spot)[0]),
            heat_map("chance", WINNING, thrower.surface, thrower.aims(self._payoffs(state, wins), spot)[0]),
        )

    def line(self, state: Throwing) -> list[Spot]:
        return self._thrower(state.turn, FINE).line(self.rules.spot_of(state))

    # Two players

    def _induce(self, state: Throwing, coarseness: int) -> Array:
        """For each outcome of the next throw, the chances that each seat wins, and of a tie."""
        moves = self._gains[:, :, 0] - self._gains[:, :, 1]
        unit, order = math.gcd(*moves.ravel().tolist()) or 1, _order_of_throws(state)
        moves = moves // unit
        lowest, widths = moves.min(axis=1), np.ptp(moves, axis=1)
        menus = {seat: self._menu(seat, coarseness) for seat in set(order[1:])}
        if sum(menus[seat].size for seat in order[1:]) * widths[order].sum() / 2 > _MOST_PRODUCTS:
            raise LimitError(
                "there are too many aims and scores to weigh. Give fewer counters, or a larger -r grid="
            )
        leads = (
            state.score[0]
            - state.score[1]
            + unit * (lowest[order].sum() + np.arange(widths[order].sum() + 1))
        )
        ends = np.column_stack([leads > 0, leads < 0, leads == 0]).astype(float)
        for seat in reversed(order[1:]):
            after = ends[np.arange(len(ends) - widths[seat])[:, None] + moves[seat] - lowest[seat]]
            wins = after[..., seat] + after[..., 2] / 2
            ends = np.einsum("lo,loe->le", menus[seat][self._best_plans(menus[seat], wins)], after)
        return ends[moves[state.turn] - lowest[state.turn]]

    def _best_plans(self, menu: Array, wins: Array) -> Array:
        """For each row of payoffs, the best plan of the menu."""
        best, open_rows = np.zeros(len(wins), np.int64), np.flatnonzero(np.ptp(wins, axis=1) > 1e-12)
        for rows in np.array_split(open_rows, len(open_rows) * len(menu) // _PRODUCTS_AT_ONCE + 1):
            self.run.check_time()
            best[rows] = (wins[rows] @ menu.T).argmax(axis=1)
        return best

    # More players

    def _usual_chances(self, coarseness: int) -> list[Array]:
        """For each seat, the chance of each outcome of the aim with the best mean lead."""
        menus = (self._menu(seat, coarseness) for seat in range(len(self.rules.sides)))
        return [menu[np.argmax(menu @ self._leads(seat))] for seat, menu in enumerate(menus)]

    def _totals(
        self, state: Throwing, order: list[int], chances: list[Array], seed: int, games: int
    ) -> Array:
        """Every seat's points in each simulated game.

        Both grids use the same seed, so only the grid makes them differ.
        """
        totals, luck = np.tile(state.score, (games, 1)), np.random.default_rng(seed)
        for seat in order:
            totals += self._gains[seat].take(
                chances[seat].cumsum()[:-1].searchsorted(luck.random(games)), axis=0
            )
        return totals

    def _simulated(self, state: Any, coarseness: int) -> Outlook:
        def loop(state: Throwing, luck: Array, how: Array, turns: Array) -> None:
            how[:], turns[:] = (
                winners(self._totals(state, order, chances, int(luck[0]), len(how))),
                len(order),
            )

        order, chances = _order_of_throws(state), self._usual_chances(coarseness)
        return SkillSimulation(
            self.rules, self.run, self._sampling, loop, _USUAL_GAMES, _GAMES_A_BATCH
        ).outlook(state)


def _order_of_throws(state: Throwing) -> list[int]:
    """Who throws each of the counters that are left."""
    seats = [(state.turn + later) % len(state.left) for later in range(len(state.left))]
    return [seat for done in range(max(state.left)) for seat in seats if done < state.left[seat]]


def odds_solver(rules: AimingRules, state: Throwing, run: Run, method: str, sampling: Sampling) -> Scoring:
    return Scoring(rules, run, "auto" if method == "simulate" and len(rules.sides) > 2 else method, sampling)
