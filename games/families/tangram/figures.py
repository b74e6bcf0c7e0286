"""Figures to fill: those that users draw, at any scale, and the convex ones of a given area."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product
from math import dist, isqrt

from coupsur.games.contract.errors import InputError
from coupsur.games.equipment.drawing import NO_CELL, Spaces, crop, grid
from coupsur.games.families.tangram.geometry import (
    EAST,
    NORTH,
    QUARTERS,
    SCALE,
    SOUTH,
    WEST,
    PlanePoint,
    Polygon,
    Region,
    corners,
    filled,
    in_corner,
    quarter_at,
    quarters_of,
    shape_of,
    spanned,
)

LONGEST_SIDE = 64

# The letters b, d, p and q stand for half squares: the stem and the bowl lie along the triangle's two legs.
MARKS: dict[str, tuple[PlanePoint, ...]] = {
    "#": QUARTERS,
    "b": (SOUTH, WEST),
    "d": (SOUTH, EAST),
    "p": (NORTH, WEST),
    "q": (NORTH, EAST),
    ".": (),
}
_RESPELLED = {"◣": "b", "◢": "d", "◤": "p", "◥": "q", "■": "#", "█": "#", "x": "#"}
_KINDS = {3: "triangle", 5: "pentagon", 6: "hexagon", 7: "heptagon", 8: "octagon"}


def read_drawing(text: str) -> str:
    """Respell a drawing on one line, without its margins."""
    marks = "".join([*MARKS, *_RESPELLED])
    rows = grid(text, marks, Spaces.GAPS, filled=marks)
    rows = crop([row.translate(str.maketrans(_RESPELLED | {".": NO_CELL})) for row in rows])
    if max(len(rows), len(rows[0])) > LONGEST_SIDE:
        raise InputError(f"a drawing is at most {LONGEST_SIDE} squares a side")
    return "/".join(rows).replace(NO_CELL, ".")


def drawn(drawing: str) -> Region:
    rows = enumerate(reversed(drawing.split("/")))
    return frozenset(
        q for y, row in rows for x, mark in enumerate(row) for q in quarters_of(x, y, MARKS[mark])
    )


def to_area(region: Region, quarters: int) -> Region | None:
    """Scale a figure to this area, in quarters, turning it by 45° if need be.

    None if that leaves the grid.
    """
    points = corners(region)
    offsets = [(x - points[0][0], y - points[0][1]) for x, y in points]
    for lean in (0, 1):  # multiplying by 1 + i turns a figure by 45°, and doubles its area
        ratio = Fraction(quarters, len(region) * (1 + lean))
        factor = Fraction(isqrt(ratio.numerator), isqrt(ratio.denominator))
        moved = [(factor * (x - lean * y), factor * (y + lean * x)) for x, y in offsets]
        if factor**2 == ratio and all(value.denominator == 1 for point in moved for value in point):
            box = spanned((int(x), int(y)) for x, y in moved)
            sources = (
                complex(*q) / SCALE / complex(1, lean) / float(factor) + complex(*points[0]) for q in box
            )
            kept = [q for q, at in zip(box, sources, strict=True) if quarter_at(at.real, at.imag) in region]
            return frozenset(in_corner(kept))
    return None


def convex_figures(area: int) -> dict[str, Region]:
    """Every convex figure of this area, by name.

    Within a kind, the most compact is first and has no number.
    """
    shapes = {tuple(shape_of(filled(polygon))): polygon for polygon in _cut_rectangles(area)}
    counts: Counter[str] = Counter()
    named = {}
    for polygon in sorted(shapes.values(), key=lambda p: (len(p), _kind(p), round(sum(_lengths(p)), 6), p)):
        counts[kind := _kind(polygon)] += 1
        named[kind if counts[kind] == 1 else f"{kind}-{counts[kind]}"] = filled(polygon)
    return named


def _cut_rectangles(area: int) -> Iterator[Polygon]:
    """Yield the convex figures of this area. Each is a rectangle with a right triangle cut from each corner.

    The width is at most `area + 1`: each column holds at least one square of area, or half in the outer two.
    """
    for width in range(1, area + 2):
        for height in range(1, width + 1):
            for a, b, c in product(range(height + 1), repeat=3):
                rest = 2 * (width * height - area) - a * a - b * b - c * c
                d = isqrt(max(rest, 0))
                if d * d == rest and max(a + b, c + d) <= width and max(b + c, d + a) <= height:
                    upper = [(0, a), (a, 0), (width - b, 0), (width, b)]
                    lower = [(width, height - c), (width - c, height), (d, height), (0, height - d)]
                    yield tuple(dict.fromkeys((x, height - y) for x, y in upper + lower))


def _lengths(polygon: Polygon) -> list[float]:
    return [dist(*side) for side in pairwise((*polygon, polygon[0]))]


def _kind(polygon: Polygon) -> str:
    if len(polygon) != 4:
        return _KINDS[len(polygon)]
    a, b, c, d = (complex(*point) for point in polygon)
    if a + c != b + d:
        return "trapezium"
    return (
        "parallelogram" if abs(a - c) != abs(b - d) else "square" if abs(a - b) == abs(b - c) else "rectangle"
    )
