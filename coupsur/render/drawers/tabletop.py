"""Draw a table with its counters or its discs, from above. The first player sits at the bottom."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from coupsur.games.families.dexterity.aiming import AimingRules
from coupsur.games.families.dexterity.discs import BALL
from coupsur.games.families.dexterity.flicking import DIAMETER, MARKS, FlickRules
from coupsur.games.families.dexterity.targets import Zone
from coupsur.render.colours import FAINT, INK, TOKENS, WHITE
from coupsur.render.drawers.contract import Diagram, Drawer
from coupsur.render.shapes import Markup, Spot, circle, lettering, path, rectangle

MARGIN = 16
_LONGEST_SIDE = 380  # pixels
_DEGREES_A_CHORD = 6


class View(NamedTuple):
    """The part of a table that a picture shows, in mm."""

    left: float
    right: float
    near: float
    far: float

    @property
    def scale(self) -> float:
        return _LONGEST_SIDE / max(self.right - self.left, self.far - self.near)

    @property
    def size(self) -> tuple[float, float]:
        return self.scale * (self.right - self.left), self.scale * (self.far - self.near)

    def spot(self, x: float, y: float) -> Spot:
        return round(MARGIN + (x - self.left) * self.scale, 1), round(MARGIN + (self.far - y) * self.scale, 1)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.near <= y <= self.far

    def diagram(self, shapes: Sequence[Markup]) -> Diagram:
        table = rectangle((MARGIN, MARGIN), *self.size, fill=WHITE, stroke=FAINT)
        return Diagram([table, *shapes], {}, *(side + 2 * MARGIN for side in self.size))


def outlines(zones: Sequence[Zone], view: View, ink: str = INK) -> Markup:
    def arc(zone: Zone, radius: float) -> Iterator[Spot]:
        chords = math.ceil(zone.span / _DEGREES_A_CHORD)
        for angle in (math.radians(zone.start + zone.span * at / chords) for at in range(chords + 1)):
            yield view.spot(zone.x + radius * math.sin(angle), zone.y + radius * math.cos(angle))

    lines = []
    for zone in zones:
        outer, inner = list(arc(zone, zone.outer)), list(arc(zone, zone.inner))
        lines += [outer, inner] if zone.span == 360 else [[*outer, *inner[::-1], outer[0]]]
    return path(lines, fill="none", stroke=ink, stroke_width=0.6)


def token(spot: Spot, radius: float, seat: int, letter: str) -> list[Markup]:
    fill, ink = TOKENS[seat % len(TOKENS)]
    return [circle(spot, radius, fill=fill, stroke=INK), lettering(spot, letter, round(1.3 * radius), ink)]


class CountersDrawer(Drawer[AimingRules]):
    def draw(self, state: Any) -> Diagram:
        rules = self.rules
        bases = [] if rules.is_upright else [rules.base(seat) for seat in range(len(rules.sides))]
        if rules.hops_on:
            view = View(-rules.half[0], rules.half[0], -rules.half[1], rules.half[1])
        elif rules.zones:
            corners = [
                (zone.x + its, zone.y + its) for zone in rules.zones for its in (-zone.outer, zone.outer)
            ]
            xs, ys = zip(*corners, *bases, strict=True)
            view = View(min(xs), max(xs), min(ys), max(ys))
        else:
            view = View(-rules.half[0], rules.half[0], 0, 2 * rules.half[1])
        shapes = [outlines(rules.zones, view)] * bool(rules.zones)
        shapes += [circle(view.spot(*base), 4, fill=FAINT) for base in bases if view.holds(*base)]
        for seat, spots in enumerate(state.lying):
            shapes += [shape for spot in spots for shape in token(view.spot(*spot), 6, seat, str(seat + 1))]
        return view.diagram(shapes)

    def legend(self, state: Any) -> list[str]:
        return [f"{name}: {', '.join(map(str, getattr(state, name)))}" for name in self.rules.parts]


class DiscsDrawer(Drawer[FlickRules]):
    @property
    def view(self) -> View:
        return View(-self.rules.half[0], self.rules.half[0], -self.rules.half[1], self.rules.half[1])

    def draw(self, state: Any) -> Diagram:
        view = self.view
        radius = view.scale * DIAMETER / 2
        shapes = [circle(view.spot(*post), radius, fill=FAINT) for post in self.rules.posts]
        for disc in state.discs:
            shapes += token(view.spot(disc.x, disc.y), radius, disc.kind, MARKS[disc.kind])
        return view.diagram(shapes)

    def legend(self, state: Any) -> list[str]:
        is_football = state.discs[0].kind == BALL
        return [f"score: {state.goals[0]} to {state.goals[1]}, flicks left: {state.flicks}"] * is_football
