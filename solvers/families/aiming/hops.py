"""The best plan for a counter that hops until it scores, by policy iteration over the cells of the table."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.families.dexterity.aiming import AimingRules
from coupsur.games.families.dexterity.notation import Spot
from coupsur.solvers.families.aiming.grid import Blur, Box, Surface, step_for
from coupsur.solvers.runtime.run import Run

USUAL_CELLS, MOST_CELLS = 8000, 130_000
_MOST_HOPS = 3000  # the most hops that a counter is followed for
_LEFT_OVER = 1e-6  # a counter is followed until its chance of still hopping falls below this
# The most rounds of improving the plan, and the sweeps that evaluate it in each.
_MOST_ROUNDS, _SWEEPS = 200, 8
_SETTLED = 0.02  # a plan is final once a round changes it by less than this share of the cost of a hop
_LEAST_CELLS = 6  # the fewest cells along the longest hop
_ROWS_A_TASK = 8


def table_grid(rules: AimingRules) -> tuple[Box, float]:
    box = (-rules.half[0], rules.half[0], -rules.half[1], rules.half[1])
    step = step_for(rules, box, USUAL_CELLS, min(rules.longest_hop, *rules.half) / _LEAST_CELLS)
    if (cells := 4 * rules.half[0] * rules.half[1] / step**2) > MOST_CELLS:
        raise LimitError(
            f"a grid of {step:g} mm has {cells:,.0f} cells, and hops are planned on at most {MOST_CELLS:,}"
        )
    return box, step


@kernel
def _best_hops(
    means: Array, hops: Array, weights: Array, best: Array, chosen: Array, first: int, end: int
) -> None:
    """Find the best hop from each cell of these rows.

    A hop is a row offset, a column offset and two levels of error.
    """
    rows, columns = best.shape
    for row in range(first, end):
        for hop in range(len(hops)):
            to_row, shift, weight = row + hops[hop, 0], hops[hop, 1], weights[hop]
            if not 0 <= to_row < rows:
                continue
            left, right = max(-shift, 0), min(columns - shift, columns)
            below = means[hops[hop, 2], to_row, left + shift : right + shift]
            above = means[hops[hop, 3], to_row, left + shift : right + shift]
            own, which = best[row, left:right], chosen[row, left:right]
            for cell in range(len(own)):
                worth = below[cell] + weight * (above[cell] - below[cell])
                which[cell] = hop if worth > own[cell] else which[cell]
                own[cell] = max(worth, own[cell])


class Aims(NamedTuple):
    """Aims, as indexes into the flattened means at two levels of error, with the upper's weight."""

    lower: Array
    upper: Array
    weight: Array

    def of(self, means: Array) -> Array:
        below = means.take(self.lower)
        return below + self.weight * (means.take(self.upper) - below)


class Plan(NamedTuple):
    worth: Array  # the value of a counter that lies in each cell
    means: Array  # the mean value of aiming at each cell, at each level of error
    aims: Aims  # the best aim from each cell


class Hopper:
    """Plans one player's hops.

    A counter that leaves the table starts again from `base`, or is lost if that is None.
    """

    def __init__(
        self,
        surface: Surface,
        error: Callable[[Array], Array],
        reach: float,
        base: Spot | None,
        coarseness: int,
        run: Run,
    ) -> None:
        self.surface, self._error, self._reach, self._base, self._run = surface, error, reach, base, run
        rows, columns = np.meshgrid(
            *(np.arange(1 - size, size) for size in surface.bare.shape), indexing="ij"
        )
        lengths = surface.step * np.hypot(rows, columns).ravel()
        order = np.argsort(lengths, kind="stable")[: np.count_nonzero(lengths <= reach + 1e-9)]
        least, most = error(np.array([0, min(reach, lengths.max())]))
        self._blur = Blur(surface, least, most, coarseness)
        lower, upper, self._weights = self._blur.levels(error(lengths[order]))
        self._hops = np.stack([rows.ravel()[order], columns.ravel()[order], lower, upper], axis=1)

    def means(self, scores: Array, worth: Array, off: float) -> Array:
        """The mean value of aiming at each cell, at each level of error.

        `scores` is the value of each outcome, `worth` that of lying on each bare cell, and `off` that of
        falling off the table.
        """
        landing = np.tensordot(scores - off, self.surface.shares, 1) + self.surface.bare * (worth - off)
        return self._blur(landing) + off

    def improved(self, means: Array) -> Plan:
        """The best hop from every cell."""
        best = np.full(self.surface.bare.shape, -np.inf)
        chosen = np.zeros(best.shape, np.int64)
        self._run.map_ranges(
            lambda first, end: _best_hops(means, self._hops, self._weights, best, chosen, first, end),
            len(best),
            _ROWS_A_TASK,
        )
        rows, columns, lower, upper = np.moveaxis(self._hops[chosen], -1, 0)
        cells = np.arange(best.size).reshape(best.shape) + rows * best.shape[1] + columns
        return Plan(
            best, means, Aims(lower * best.size + cells, upper * best.size + cells, self._weights[chosen])
        )

    def from_spot(self, means: Array, spot: Spot) -> Array:
        """The value of each aim from `spot`, which need not be the centre of a cell.

        Aims out of reach are NaN.
        """
        lengths = self.surface.lengths_from(spot)
        return np.where(lengths <= self._reach + 1e-9, self._blur.at(means, self._error(lengths)), np.nan)

    def _aim_from(self, means: Array, spot: Spot) -> Aims:
        cell, size = np.nanargmax(self.from_spot(means, spot), keepdims=True).ravel(), self.surface.bare.size
        lower, upper, weight = self._blur.levels(self._error(self.surface.lengths_from(spot).ravel()[cell]))
        return Aims(lower * size + cell, upper * size + cell, weight)

    def plan(self, scores: Array, off: float, cost: float) -> Plan:
        """The plan with the greatest expected value, when each hop costs `cost`."""
        plan: Plan | None = None
        worth, is_bare = np.full(self.surface.bare.shape, off), self.surface.bare > 0
        for _ in range(_MOST_ROUNDS):
            if plan is not None:
                restart = self._aim_from(plan.means, self._base) if self._base else None
                for _ in range(_SWEEPS):
                    means = self.means(scores, worth, off)
                    worth, off = (
                        plan.aims.of(means) - cost,
                        off if restart is None else restart.of(means)[0] - cost,
                    )
            plan = self.improved(self.means(scores, worth, off))
            change, worth = np.abs(plan.worth - cost - worth)[is_bare].max(), plan.worth - cost
            if change < min(_SETTLED * cost, 1e-4):
                return plan._replace(worth=worth)
        raise _hopeless()

    def line(self, plan: Plan, spot: Spot) -> list[Spot]:
        """The aims of the plan's hops, if each lands where it was aimed.

        A plan may hop on the spot until luck brings the counter nearer. The line then continues from the
        nearest cell at which the plan aims for a scoring zone.
        """
        surface, cells = self.surface, [int(np.nanargmax(self.from_spot(plan.means, spot)))]
        is_bare, onward = surface.bare.ravel() > 0.5, plan.aims.lower.ravel() % surface.bare.size
        shooting = np.flatnonzero(is_bare & ~is_bare[onward])
        while is_bare[cells[-1]] and len(shooting):
            lengths = surface.lengths_from(surface.spot(cells[-1])).ravel()
            is_stuck = onward[cells[-1]] in cells or lengths[onward[cells[-1]]] < 3 * surface.step
            if is_stuck and cells[-1] not in shooting:
                cells.append(int(shooting[lengths[shooting].argmin()]))
            cells.append(int(onward[cells[-1]]))
        return list(map(surface.spot, cells))

    def ends(self, plan: Plan, spot: Spot) -> Array:
        """For each hop from `spot`, the chance of ending there with each outcome, or on the floor."""
        size, shape = len(self._blur) * self.surface.bare.size, (len(self._blur), *self.surface.bare.shape)
        restart = self._aim_from(plan.means, self._base) if self._base else None
        flights, ends = [(self._aim_from(plan.means, spot), np.ones(1))], list[Array]()
        while (flying := sum(chances.sum() for _, chances in flights)) > _LEFT_OVER:
            if len(ends) == _MOST_HOPS:
                raise _hopeless()
            self._run.check_time()
            places = np.concatenate([its.ravel() for aims, _ in flights for its in (aims.lower, aims.upper)])
            parts = [
                (chances * its).ravel() for aims, chances in flights for its in (1 - aims.weight, aims.weight)
            ]
            landing = self._blur.spread(np.bincount(places, np.concatenate(parts), size).reshape(shape))
            scored, lying = np.tensordot(self.surface.shares, landing, 2), landing * self.surface.bare
            fallen = max(flying - scored.sum() - lying.sum(), 0.0)
            flights = [(plan.aims, lying), *([] if restart is None else [(restart, np.array([fallen]))])]
            ends.append(np.append(scored, fallen * (restart is None)))
        return np.array(ends) / np.sum(ends)


def _hopeless() -> LimitError:
    return LimitError("at this skill a counter would need hundreds of hops to land on so small a target")
