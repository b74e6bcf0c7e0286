"""What a counter is aimed at: scoring zones, each a ring or a sector of one. Lengths are in mm."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.options import Option
from coupsur.games.equipment.number_tables import DEGREES, MILLIMETRES, Column, NumberTable

MOST_ZONES, MOST_POINTS, MOST_LENGTH, MOST_TARGETS = 200, 1000, 5000, 6
LEAST_RADIUS = 2
DARTBOARD = "dartboard"

_COLUMNS = (
    Column("outer radius outer_radius rayon", MILLIMETRES),
    Column("points score value valeur"),
    Column("inner inner_radius", MILLIMETRES),
    Column("x", MILLIMETRES),
    Column("y", MILLIMETRES),
    Column("from start", DEGREES),
    Column("to end", DEGREES),
    Column("target cible"),
)
_DART_NUMBERS = (
    20,
    1,
    18,
    4,
    13,
    6,
    10,
    15,
    2,
    17,
    3,
    19,
    7,
    16,
    8,
    11,
    14,
    9,
    12,
    5,
)  # clockwise from the top
_BULL, _OUTER_BULL, _TREBLES, _DOUBLES = 6.35, 15.9, (99, 107), (162, 170)


class Zone(NamedTuple):
    """A scoring zone.

    Angles are in degrees, clockwise from the far side. Where zones overlap, the smaller counts.
    """

    outer: float
    points: int
    inner: float = 0
    x: float = 0
    y: float = 0
    start: float = 0
    end: float = 360
    target: int = 1  # if each seat has its own target: the seat, from 1, that scores here
    name: str = ""

    @property
    def span(self) -> float:
        return (self.end - self.start) % 360 or 360

    @property
    def area(self) -> float:
        return math.pi * (self.outer**2 - self.inner**2) * self.span / 360

    def holds(self, x: float, y: float) -> bool:
        angle = math.degrees(math.atan2(x - self.x, y - self.y))
        return (
            self.inner <= math.dist((x, y), (self.x, self.y)) < self.outer
            and (angle - self.start) % 360 <= self.span
        )


def dartboard() -> Iterator[Zone]:
    yield Zone(_BULL, 50, name="the bull")
    yield Zone(_OUTER_BULL, 25, _BULL, name="the outer bull")
    rings = ((_OUTER_BULL, _TREBLES[0], 1), (*_TREBLES, 3), (_TREBLES[1], _DOUBLES[0], 1), (*_DOUBLES, 2))
    for place, number in enumerate(_DART_NUMBERS):
        for inner, outer, times in rings:
            name = f"the {('single', 'double', 'treble')[times - 1]} {number}"
            yield Zone(outer, times * number, inner, start=18 * place - 9, end=18 * place + 9, name=name)


def zone_at(zones: Sequence[Zone], x: float, y: float) -> Zone | None:
    holding = (zone for zone in zones if zone.holds(x, y))
    return min(holding, key=lambda zone: zone.area, default=None)


def board_option(default: str, meaning: str, choices: tuple[str, ...]) -> Option:
    said = f"{meaning} A file has a row for each zone, with its `outer` radius in mm and its `points`."
    return Option("board", default, said, choices, read=_standard, file=True)


def read_zones(text: str) -> list[Zone]:
    """Read zones from a table, whose rows are separated by line breaks or by slashes."""
    table = NumberTable(text if "\n" in text else text.replace("/", "\n"), _COLUMNS, "outer,points")
    if len(table.lines) > MOST_ZONES:
        raise LimitError(f"a board has at most {MOST_ZONES} zones, and this one has {len(table.lines):,}")
    usual = (None, None, 0, 0, 0, math.nan, math.nan, 1)
    columns = [table.numbers(column.name, default) for column, default in zip(_COLUMNS, usual, strict=True)]
    zones: dict[tuple[float, ...], Zone] = {}
    for line, outer, points, inner, x, y, start, end, target in zip(table.lines, *columns, strict=True):
        if not (
            0 <= inner < outer and LEAST_RADIUS <= outer <= MOST_LENGTH and max(abs(x), abs(y)) <= MOST_LENGTH
        ):
            raise InputError(
                f"line {line}: `outer` is more than `inner` and at least {LEAST_RADIUS} mm, "
                f"and no length is over {MOST_LENGTH:,} mm"
            )
        if points not in range(MOST_POINTS + 1) or target not in range(1, MOST_TARGETS + 1):
            raise InputError(
                f"line {line}: `points` is a whole number up to {MOST_POINTS:,}, "
                f"and `target` one from 1 to {MOST_TARGETS}"
            )
        if math.isnan(start) != math.isnan(end):
            raise InputError(f"line {line}: a sector needs both `from` and `to`")
        start, end = (0, 360) if math.isnan(end) else (start, end)
        zone = Zone(outer, int(points), inner, x, y, start, end, int(target))
        if zones.setdefault((outer, inner, x, y, zone.start, zone.end), zone) != zone:
            raise InputError(f"line {line} gives a zone again, with other points or another target")
    return list(zones.values())


def _standard(text: str) -> str:
    """The table of zones on one line, without the columns that hold only defaults."""
    zones, plain = sorted(read_zones(text)), Zone(-1, -1)
    needed = {at for at in range(len(_COLUMNS)) if any(zone[at] != plain[at] for zone in zones)}
    angles = {Zone._fields.index("start"), Zone._fields.index("end")}
    kept = sorted(needed | angles if needed & angles else needed)
    rows = [[_COLUMNS[at].name for at in kept], *([f"{zone[at]:.10g}" for at in kept] for zone in zones)]
    return "/".join(map(",".join, rows))
