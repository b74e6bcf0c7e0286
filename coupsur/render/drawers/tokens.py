"""Round pieces, which several drawers use."""

import cmath
from collections import defaultdict
from collections.abc import Iterable, Iterator

from coupsur.render.colours import INK, TOKENS
from coupsur.render.drawers.contract import spot_at
from coupsur.render.shapes import Markup, Spot, circle, lettering

_COUNTER = "#3b3b3b"


def token(spot: Spot, fill: str = _COUNTER) -> Markup:
    """A piece that fills a cell. By default it is a counter that belongs to nobody."""
    return circle(spot, 14, fill=fill, stroke=INK, stroke_width=1.5)


def seat_tokens(places: Iterable[tuple[complex, int]]) -> Iterator[Markup]:
    """A small numbered token for each (place, seat). Tokens that share a place are spread around it."""
    crowds = defaultdict(list)
    for place, seat in places:
        crowds[place].append(seat)
    for place, seats in crowds.items():
        for rank, seat in enumerate(seats):
            aside = cmath.rect(11, cmath.pi * (1 + 2 * rank / len(seats))) if len(seats) > 1 else 0
            fill, ink = TOKENS[seat]
            yield circle(spot_at(place + aside), 9, fill=fill, stroke=INK)
            yield lettering(spot_at(place + aside), str(seat + 1), 12, ink)
