"""Draw horses on a ring. A stair climbs from the end of each lap to the centre, and a stable stands beside it."""

import cmath

from coupsur.games.catalogue.dice.petits_chevaux import PetitsChevaux
from coupsur.games.contract.dice import CHOOSE, OWN, STAGE
from coupsur.games.contract.rules import State
from coupsur.render.colours import FAINT, SEAT_TINTS, WHITE
from coupsur.render.drawers.contract import Diagram, Drawer, spot_at
from coupsur.render.drawers.links import link
from coupsur.render.drawers.tokens import seat_tokens
from coupsur.render.shapes import Markup, circle, lettering

_RING, _SQUARE = 196, 10.5  # radii, in pixels
_MIDDLE = 226 * (1 + 1j)


class HorsesDrawer(Drawer[PetitsChevaux]):
    def draw(self, state: State) -> Diagram:
        rules, horses = self.rules, []
        tints = dict(zip(rules.starts, SEAT_TINTS, strict=False))
        shapes = [
            _disc(self._at(square), _SQUARE, tints.get(square, WHITE)) for square in range(rules.length)
        ]
        shapes.append(_disc(_MIDDLE, 26, WHITE))
        for seat, (start, own) in enumerate(zip(rules.starts, rules.owns(state), strict=True)):
            places = [self._at(start + square) for square in range(rules.length)]
            for step in range(1, len(rules.places) - rules.length + 1):
                places.append(place := self._at(start - 1, inwards=24 * step))
                shapes += [_disc(place, _SQUARE, tints[start]), lettering(spot_at(place), str(step), 10)]
            beside_stair = start - 1 + rules.length / 12
            stable = self._at(beside_stair, inwards=55)
            shapes += [_disc(stable, 25, tints[start]), *link(places[0], places[1], leads_forwards=True)]
            horses += [(stable, seat)] * own[1] + [(places[bit], seat) for bit in rules.in_play(own)]
            if home := rules.horses - own[1] - state[OWN + seat].bit_count():
                shapes.append(lettering(spot_at(self._at(beside_stair, inwards=105)), f"{home} home", 11))
        if state[STAGE] == CHOOSE:
            shapes.append(lettering(spot_at(_MIDDLE), f"die: {state[-1]}", 13))
        return Diagram([*shapes, *seat_tokens(horses)], {}, *spot_at(2 * _MIDDLE))

    def _at(self, square: float, inwards: float = 0) -> complex:
        """The position of a square of the ring, moved `inwards` pixels towards the centre."""
        return _MIDDLE + cmath.rect(
            _RING - inwards, cmath.tau * (square + 1) / self.rules.length + cmath.pi / 2
        )


def _disc(centre: complex, radius: float, fill: str) -> Markup:
    return circle(spot_at(centre), radius, fill=fill, stroke=FAINT)
