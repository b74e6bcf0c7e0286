"""Regions of the 45° grid, as sets of quarters.

The two diagonals cut each square of the grid into four triangles, its quarters. A quarter is known by a point
inside it, at four times the scale, so that turns and shifts act on whole numbers. For the square at the origin:

    (0,4) . . . (4,4)
      .   (2,3)   .
    (1,2)       (3,2)
      .   (2,1)   .
    (0,0) . . . (4,0)
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import floor
from typing import TypeAlias

PlanePoint: TypeAlias = tuple[int, int]  # rightwards, upwards
Polygon: TypeAlias = tuple[PlanePoint, ...]
Region: TypeAlias = frozenset[PlanePoint]

SCALE = 4
SOUTH, EAST, NORTH, WEST = QUARTERS = (2, 1), (3, 2), (2, 3), (1, 2)
_SECTORS = (
    (2, 1),
    (1, 2),
    (-1, 2),
    (-2, 1),
    (-2, -1),
    (-1, -2),
    (1, -2),
    (2, -1),
)  # round a point of the grid


def quarters_of(x: int, y: int, which: Sequence[PlanePoint] = QUARTERS) -> list[PlanePoint]:
    """The quarters `which` of the square whose lower left corner is (x, y)."""
    return [(SCALE * x + right, SCALE * y + up) for right, up in which]


def quarter_at(x: float, y: float) -> PlanePoint:
    right, up = x % 1 - 0.5, y % 1 - 0.5
    which = (EAST if right > 0 else WEST) if abs(right) > abs(up) else NORTH if up > 0 else SOUTH
    return quarters_of(floor(x), floor(y), [which])[0]


def spanned(points: Iterable[PlanePoint]) -> list[PlanePoint]:
    """Every quarter of the rectangle that holds these points of the grid."""
    xs, ys = zip(*points, strict=True)
    return [
        q for x, y in product(range(min(xs), max(xs)), range(min(ys), max(ys))) for q in quarters_of(x, y)
    ]


def filled(polygon: Polygon) -> Region:
    """The inside of a convex polygon, whose corners go round it either way."""
    sides = list(pairwise((*polygon, polygon[0])))

    def hands(x: int, y: int) -> set[bool]:
        return {(c - a) * (y - SCALE * b) > (d - b) * (x - SCALE * a) for (a, b), (c, d) in sides}

    return frozenset(quarter for quarter in spanned(polygon) if len(hands(*quarter)) == 1)


def turnings(points: Iterable[PlanePoint]) -> Iterator[list[PlanePoint]]:
    """The images of these points, in order, under the eight turns and reflections about the origin."""
    turned = list(points)
    for _ in range(4):
        yield turned
        yield [(y, x) for x, y in turned]
        turned = [(-y, x) for x, y in turned]


def in_corner(quarters: Sequence[PlanePoint]) -> list[PlanePoint]:
    """Shift a region by whole squares, so that it touches both axes."""
    left, bottom = (min(axis) // SCALE * SCALE for axis in zip(*quarters, strict=True))
    return [(x - left, y - bottom) for x, y in quarters]


def shape_of(region: Region) -> list[PlanePoint]:
    """The canonical form: equal for regions that are shifts, turns or reflections of one another."""
    return min(sorted(in_corner(image)) for image in turnings(region))


def corners(region: Region) -> list[PlanePoint]:
    """The points of the grid at which the outline bends or touches itself, from left to right."""
    near = {(x // SCALE + right, y // SCALE + up) for x, y in region for right in (0, 1) for up in (0, 1)}
    return [point for point in sorted(near) if _is_corner(region, *point)]


def _is_corner(region: Region, x: int, y: int) -> bool:
    inside = [quarter in region for quarter in quarters_of(x, y, _SECTORS)]
    edges = [sector for sector in range(8) if inside[sector] != inside[sector - 1]]
    return bool(edges) and edges != [edges[0], edges[0] + 4]


def layings(polygon: Polygon, region: Region) -> dict[Polygon, Region]:
    """Every way to lay a convex polygon inside a region, turned or flipped: its corners, and what it covers."""
    found: dict[Region, Polygon] = {}
    for turned in turnings(polygon):
        inside = sorted(filled(tuple(turned)))
        for x, y in sorted(region):
            (right, off_x), (up, off_y) = divmod(x - inside[0][0], SCALE), divmod(y - inside[0][1], SCALE)
            if not off_x and not off_y and (covered := frozenset(quarters_of(right, up, inside))) <= region:
                found.setdefault(covered, tuple((a + right, b + up) for a, b in turned))
    return {laid: covered for covered, laid in found.items()}
