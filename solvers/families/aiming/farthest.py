"""The game in which the counters that lie farthest up the table score.

Each player keeps one aim for all their remaining counters: the one that gains most points against the others'
aims. The result depends only on the last counter that scores: where it lies, whose it is, and how many of
each player's counters lie beyond it. Each player's count beyond a line is binomial, so these cases can be
summed over strips of the table.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import comb, ndtr

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.families.dexterity.aiming import AimingRules, Throwing
from coupsur.solvers.families.aiming.grid import STEPS
from coupsur.solvers.families.aiming.solver import FINE, WINNING, GridSolver
from coupsur.solvers.odds_contract import Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import HeatMap

_STRIPS_AN_ERROR, _ERRORS_CUT, _MOST_STRIPS = 30, 8, 20_000
# How many aims along the table are tried, and how many are drawn in a heat map.
_TRIED_AIMS, _DRAWN_AIMS = 48, 80
# The most rounds of best replies, and the change in aim, as a share of a player's error, at which they stop.
_MOST_ROUNDS, _SETTLED = 200, 1e-4


class _Endings(NamedTuple):
    """The distribution of the ways in which the counters can finally lie, leaving out the next one."""

    places: Array  # where the last scoring counter may lie, measured from the near edge
    beyond: Array  # [way, seat]: the counters that lie beyond it
    chances: Array  # [owner of that counter, way, place]
    short: Array  # [way, seat]: the counters on the table, when fewer stay on it than could score
    short_chances: Array


class Farthest(GridSolver):
    def __init__(self, rules: AimingRules, run: Run, method: str) -> None:
        super().__init__(rules, run, method)
        self._length, self._scoring = 2 * rules.half[1], int(rules.settings["scoring"])
        self._errors = [rules.error(seat, far) for seat, far in enumerate(rules.figures["distance"])]
        usual = max(
            (step for step in STEPS if step <= min(self._errors) / _STRIPS_AN_ERROR), default=STEPS[0]
        )
        self.step = float(rules.settings.get("grid", usual))
        if self._length / self.step > _MOST_STRIPS:
            raise LimitError(f"the table is cut into at most {_MOST_STRIPS:,} strips. Give a larger -r grid=")
        ways = np.array(list(product(range(self._scoring), repeat=len(rules.sides))))
        self._short = ways[ways.sum(axis=1) < self._scoring]
        self._beyond = ways[ways.sum(axis=1) == self._scoring - 1]
        self._aims: dict[tuple[Throwing, int], Array] = {}

    def _past(self, seat: int, x: Array | float, y: Array | float, lines: Array) -> Array:
        """For each aim and each line across the table, the chance that a counter stays on the table beyond it."""
        half, x, y = self.rules.half[0], np.asarray(x)[..., None], np.asarray(y)[..., None]
        error = self.rules.error(seat, np.hypot(x, y - self.rules.base(seat)[1]))
        within = ndtr((half - x) / error) - ndtr((-half - x) / error)
        return within * (ndtr((self._length - y) / error) - ndtr((lines - y) / error))

    def _endings(self, state: Throwing, aims: Array, held: int, coarseness: int) -> _Endings:
        """The endings under these aims, leaving out one counter of the seat `held` (none, if that is -1)."""
        seats = range(len(aims))
        lying = sorted((y, -seat) for seat in seats for _, y in state.lying[seat])
        fixed, owners = np.array([y for y, _ in lying]), -np.array([seat for _, seat in lying], np.int64)
        # The table is cut into fine strips only where some counter may land.
        lines = np.arange(self._length, 0, -self.step * coarseness)
        errors = [self.rules.error(seat, abs(aims[seat] - self.rules.base(seat)[1])) for seat in seats]
        is_near = (np.abs(lines[:, None] - aims) < _ERRORS_CUT * np.array(errors)).any(axis=1)
        lines = np.union1d([0, self._length, *fixed], lines[is_near])
        middles = (lines[1:] + lines[:-1]) / 2
        places = np.concatenate([middles, fixed])
        # For each place, the index of the first counter already on the table that lies beyond it.
        firsts = np.concatenate([fixed.searchsorted(middles), np.arange(len(fixed)) + 1]).astype(np.int64)
        all_of, last_of, short = [], [], np.ones(len(self._short))
        for seat in seats:
            throws = state.left[seat] - (seat == held)
            lying_beyond = np.append(np.cumsum((owners == seat)[::-1])[::-1], 0)
            wanted = np.arange(self._scoring)[:, None] - lying_beyond[firsts]
            past, at_lines = (self._past(seat, 0.0, aims[seat], its) for its in (places, lines))
            all_of.append(_binomial(wanted, throws, past))
            in_strip = throws * -np.diff(at_lines) * _binomial(wanted, throws - 1, past)[:, : len(middles)]
            last_of.append(np.hstack([in_strip, all_of[-1][:, len(middles) :] * (owners == seat)]))
            short *= _binomial(self._short[:, seat] - lying_beyond[0], throws, at_lines[0])
        chances = np.array(
            [
                np.prod(
                    [(last_of if seat == last else all_of)[seat][self._beyond[:, seat]] for seat in seats],
                    axis=0,
                )
                for last in seats
            ]
        )
        total = chances.sum() + short.sum()
        return _Endings(places, self._beyond, chances / total, self._short, short / total)

    def _payoffs(
        self, endings: _Endings, seat: int, payoff: Callable[[Array], Array]
    ) -> tuple[Array, Array, Array]:
        """The mean payoff if the seat's next counter is lost, some lines, and the gain beyond each.

        The lines run across the table, and a gain is earned if the counter stays on the table beyond its
        line.
        """
        one = np.eye(endings.beyond.shape[1], dtype=np.int64)
        without = np.array([payoff(endings.beyond + its) for its in one])
        lost = np.einsum("lw,lwe->e", endings.chances.sum(axis=2), without) + endings.short_chances @ payoff(
            endings.short
        )
        gains = np.tensordot(endings.chances, payoff(endings.beyond + one[seat]) - without, ([0, 1], [0, 1]))
        anywhere = endings.short_chances @ (payoff(endings.short + one[seat]) - payoff(endings.short))
        matters = np.abs(gains).max(axis=1) > 1e-13
        return lost, np.append(endings.places[matters], 0), np.vstack([gains[matters], anywhere])

    def _best_aim(self, seat: int, lines: Array, gains: Array) -> float:
        """The best distance to aim at.

        The aim is on the centre line, where a hop is shortest and has the most room.
        """

        def loss(aim: Array | float) -> Array:
            return -self._past(seat, 0.0, aim, lines) @ gains

        near_edge = self._length - self._errors[seat] * np.linspace(0, 6, _TRIED_AIMS)
        tried = np.union1d(np.linspace(0, self._length, _TRIED_AIMS), near_edge.clip(0))
        best = int(loss(tried).argmin())
        bounds = tried[max(best - 1, 0)], tried[min(best + 1, len(tried) - 1)]
        return float(
            minimize_scalar(loss, bounds=bounds, options={"xatol": _SETTLED * self._errors[seat] / 10}).x
        )

    def _equilibrium(self, state: Throwing, coarseness: int) -> Array:
        """Find equilibrium aims by damped best replies.

        All players update at once, so equal players keep equal aims.
        """
        if (state, coarseness) in self._aims:
            return self._aims[state, coarseness]
        errors = np.array(self._errors)
        aims = (self._length - errors).clip(self._length / 2)
        for _ in range(_MOST_ROUNDS):
            self.run.check_time()
            replies = aims.copy()
            for seat in np.flatnonzero(state.left).tolist():
                _, lines, gains = self._payoffs(self._endings(state, aims, seat, coarseness), seat, _points)
                replies[seat] = (
                    self._best_aim(seat, lines, gains[:, seat]) if gains[:, seat].sum() > 1e-9 else aims[seat]
                )
            if np.all(np.abs(replies - aims) < _SETTLED * errors):
                break
            aims += 0.7 * (replies - aims)
        self._aims[state, coarseness] = aims
        return aims

    def work_out(self, state: Throwing, coarseness: int) -> Outlook:
        endings = self._endings(state, self._equilibrium(state, coarseness), -1, coarseness)
        return Outlook(np.append(self._payoffs(endings, 0, _ends)[0], 0).clip(0, 1), float(sum(state.left)))

    def heat_maps(self, state: Throwing, coarseness: int) -> tuple[HeatMap, HeatMap]:
        seat, half = state.turn, self.rules.half[0]
        endings = self._endings(state, self._equilibrium(state, coarseness), seat, coarseness)
        _, lines, gains = self._payoffs(endings, seat, _points)
        lost, win_lines, wins = self._payoffs(endings, seat, _shares)
        bests = [
            round(self._best_aim(seat, *its), 1)
            for its in ((lines, gains[:, seat]), (win_lines, wins[:, seat]))
        ]
        cell = max(self._length, 2 * half) / _DRAWN_AIMS
        xs = cell * np.arange(-(half // cell), half // cell + 1)
        ys = np.union1d(np.arange(0, self._length + 1e-9, cell), bests)

        def mapped(lines: Array, gains: Array) -> Array:
            return np.array([self._past(seat, xs, y, lines) @ gains[:, seat] for y in ys])

        return (
            HeatMap(
                "points", "Mean points that this counter adds", xs, ys, mapped(lines, gains), (0.0, bests[0])
            ),
            HeatMap("chance", WINNING, xs, ys, lost[seat] + mapped(win_lines, wins), (0.0, bests[1])),
        )

    def facts(self, state: Throwing) -> dict[str, object]:  # type: ignore[override]
        aims = self._equilibrium(state, FINE).round(1).tolist()
        return super().facts(state) | {
            "steady_aims": [aim if left else None for aim, left in zip(aims, state.left, strict=True)]
        }


def _binomial(wanted: Array, throws: int, chance: Array) -> Array:
    ways = comb(throws, np.arange(max(throws, 0) + 1))
    held = wanted.clip(0, max(throws, 0))
    return (held == wanted) * ways[held] * chance**held * (1 - chance) ** (max(throws, 0) - held)


def _points(counts: Array) -> Array:
    return counts


def _shares(counts: Array) -> Array:
    """Those who tie for first place share the win."""
    is_first = counts == counts.max(axis=1, keepdims=True)
    return is_first / is_first.sum(axis=1, keepdims=True)


def _ends(counts: Array) -> Array:
    wins = _shares(counts) == 1
    return np.column_stack([wins, ~wins.any(axis=1)]).astype(float)


def odds_solver(rules: AimingRules, state: Throwing, run: Run, method: str, sampling: Sampling) -> Farthest:
    return Farthest(rules, run, method)
