"""A table cut into square cells, and the expected value of aiming at each cell with a normal error."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.rules import Rules
from coupsur.games.families.dexterity.notation import Spot
from coupsur.games.families.dexterity.targets import Zone

Box: TypeAlias = tuple[float, float, float, float]  # left, right, near and far, in mm

STEPS = (
    0.25,
    0.5,
    1,
    1.5,
    2,
    2.5,
    3,
    4,
    5,
    6,
    7.5,
    10,
    12.5,
    15,
    20,
    25,
    30,
    50,
    75,
)  # the cell sizes to choose from, in mm
# The ratio between neighbouring levels of error; means for errors in between are interpolated.
_LEVEL_RATIO = 1.08
# Sample points along a cell's side, to measure how much of the cell each zone covers: their spacing and their
# limits.
_POINT_MM, _LEAST_POINTS, _MOST_POINTS = 0.2, 2, 32
_X, _Y, _INNER, _OUTER, _START_X, _START_Y, _END_X, _END_Y, _SPAN, _OUTCOME = range(10)


def outcomes_of(zones: Sequence[Zone]) -> list[tuple[int, int]]:
    """The target and the points of each distinct way to score.

    Arrays over outcomes have an extra item for no score.
    """
    return sorted({(zone.target, zone.points) for zone in zones})


def step_for(rules: Rules, box: Box, most_cells: int, widest: float, fine_enough: float = 0) -> float:
    """The side of a cell: the option `grid` if it is given, or else the smallest that makes few enough cells.

    It never exceeds `widest`.
    """
    if "grid" in rules.settings:
        if (given := float(rules.settings["grid"])) > widest:
            raise BadOption(
                f"option 'grid': a cell is at most {widest:.3g} mm wide for this board and these hops"
            )
        return given
    least = math.sqrt((box[1] - box[0]) * (box[3] - box[2]) / most_cells)
    steps = [step for step in STEPS if step <= widest]
    return float(next((step for step in steps if step >= max(least, fine_enough)), steps[-1]))


@kernel
def _cover(zones: Array, xs: Array, ys: Array, offsets: Array, near: Array, shares: Array) -> None:
    """Fill `shares` by sampling points in each cell.

    A point counts for the first zone that contains it. `near` is working space for the zones that a cell may
    touch.
    """
    weight, reach = 1 / len(offsets) ** 2, 1.5 * offsets[-1]
    for row in range(len(ys)):
        for column in range(len(xs)):
            count = 0
            for at in range(len(zones)):
                away = math.sqrt((xs[column] - zones[at, _X]) ** 2 + (ys[row] - zones[at, _Y]) ** 2)
                near[count] = at
                count += zones[at, _INNER] - reach <= away <= zones[at, _OUTER] + reach
            for point in range(len(offsets) ** 2 if count else 0):
                for at in near[:count]:
                    x = xs[column] + offsets[point % len(offsets)] - zones[at, _X]
                    y = ys[row] + offsets[point // len(offsets)] - zones[at, _Y]
                    if not zones[at, _INNER] ** 2 <= x * x + y * y < zones[at, _OUTER] ** 2:
                        continue
                    is_after = x * zones[at, _START_Y] - y * zones[at, _START_X] >= 0
                    is_before = x * zones[at, _END_Y] - y * zones[at, _END_X] < 0
                    span = zones[at, _SPAN]
                    if span == 360 or (is_after and is_before) or (span > 180 and (is_after or is_before)):
                        shares[int(zones[at, _OUTCOME]), row, column] += weight
                        break


class Surface:
    """The zones on a grid.

    `shares[o]` is the fraction of each cell that scores outcome `o`, and `bare` is the fraction that is table
    and does not score.
    """

    def __init__(self, zones: Sequence[Zone], box: Box, step: float) -> None:
        self.step, outcomes = step, outcomes_of(zones)
        (self.xs, across), (self.ys, along) = _axis(*box[:2], step), _axis(*box[2:], step)
        rows = [
            (*_geometry(zone), outcomes.index((zone.target, zone.points)))
            for zone in sorted(zones, key=lambda zone: zone.area)
        ]
        points = min(max(round(step / _POINT_MM), _LEAST_POINTS), _MOST_POINTS)
        self.shares = np.zeros((len(outcomes), len(self.ys), len(self.xs)))
        offsets = step * ((np.arange(points) + 0.5) / points - 0.5)
        _cover(np.array(rows, float), self.xs, self.ys, offsets, np.zeros(len(rows), np.int64), self.shares)
        self.bare = (np.outer(along, across) - self.shares.sum(axis=0)).clip(0)

    def lengths_from(self, spot: Spot) -> Array:
        return np.hypot(self.xs - spot[0], self.ys[:, None] - spot[1])

    def spot(self, cell: int) -> Spot:
        row, column = divmod(cell, len(self.xs))
        return float(self.xs[column]), float(self.ys[row])


def _axis(low: float, high: float, step: float) -> tuple[Array, Array]:
    """The cell centres on one axis, at multiples of `step`, and each cell's fraction within the bounds."""
    centres = step * np.arange(math.floor(low / step + 0.5), math.ceil(high / step - 0.5) + 1)
    return centres, (np.minimum(centres + step / 2, high) - np.maximum(centres - step / 2, low)) / step


def _geometry(zone: Zone) -> tuple[float, ...]:
    return zone.x, zone.y, zone.inner, zone.outer, *_way(zone.start), *_way(zone.end), zone.span


def _way(degrees: float) -> tuple[float, float]:
    return math.sin(math.radians(degrees)), math.cos(math.radians(degrees))


class Blur:
    """The convolution of a map with a normal error, at each of several levels of error.

    A round normal error is the product of one along each axis, so a convolution is two matrix products.
    """

    def __init__(self, surface: Surface, least: float, most: float, coarseness: int) -> None:
        levels = math.ceil(math.log(most / least) / math.log(_LEVEL_RATIO) / coarseness) + 1
        self._errors = np.geomspace(least, most, levels)
        self._along, self._across = (
            self._matrices(len(its), surface.step) for its in (surface.ys, surface.xs)
        )

    def _matrices(self, size: int, step: float) -> Array:
        # Sheppard's correction: a map holds cell averages, which already add a variance of 1/12 of a cell.
        variances = np.maximum((self._errors / step) ** 2 - 1 / 12, 1e-3)[:, None]
        weights = np.exp(-(np.arange(size) ** 2) / (2 * variances))
        near = np.exp(-(np.arange(-12, 13) ** 2) / (2 * variances)).sum(axis=1, keepdims=True)
        weights /= np.where(variances < 2, near, np.sqrt(2 * np.pi * variances))
        weights[weights < 1e-14] = 0  # products that underflow are slow
        return weights.take(np.abs(np.arange(size) - np.arange(size)[:, None]), axis=1)

    def __len__(self) -> int:
        return len(self._errors)

    def __call__(self, values: Array) -> Array:
        """For each level of error, the mean value of aiming at each cell. Outside the map, the value is 0."""
        return self._along @ values @ self._across

    def sparsely(self, maps: Array, stride: int) -> Iterator[Array]:
        """Blur each of several maps, but only at every `stride`-th cell along each axis."""
        along, across = self._along[:, ::stride].copy(), self._across[:, :, ::stride].copy()
        return (along @ values @ across for values in maps)

    def spread(self, aims: Array) -> Array:
        """Where counters land, given the chance of aiming at each cell with each level of error."""
        return (self._along @ aims @ self._across).sum(axis=0)

    def levels(self, errors: Array) -> tuple[Array, Array, Array]:
        """For each error: the levels just below and above it, and the upper's interpolation weight."""
        place = np.interp(np.log(errors), np.log(self._errors), np.arange(len(self)))
        lower = place.astype(np.int64)
        return lower, np.minimum(lower + 1, len(self) - 1), place - lower

    def at(self, means: Array, errors: Array) -> Array:
        """The mean value of aiming at each cell, interpolated to that cell's own error."""
        lower, upper, weight = self.levels(errors)
        below, above = (np.take_along_axis(means, level[None], 0)[0] for level in (lower, upper))
        return below + weight * (above - below)
