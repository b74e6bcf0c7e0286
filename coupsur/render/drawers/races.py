"""Draw the race games. A piece carries the number of its seat, so nothing rests on colour alone."""

import cmath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from coupsur.games.catalogue.dice.petits_chevaux import PetitsChevaux
from coupsur.games.contract.dice import CHOOSE, OWN, STAGE
from coupsur.games.contract.rules import State, words
from coupsur.games.families.dice.seats import Seats
from coupsur.games.families.dice.track import Track
from coupsur.render.positions import FAINT, INK, TOKENS, Spot, lettering

_SQUARE, _MARGIN = 44, 10
_UP, _DOWN = "#166534", "#b91c1c"
_TINTS = ("#e7e5e4", "#c7d2fe", "#fde68a", "#bbf7d0")  # by seat
_EFFECTS = {"again": ("again", "#dcfce7"), "miss": ("miss {}", "#fef3c7"), "prison": ("prison", "#fecaca")}

Drawing = tuple[list[str], dict[str, Spot], Spot]


def draw(rules: Any, state: State) -> Drawing:
    if isinstance(rules, Track):
        return _track(rules, state)
    return _ring(rules, state) if isinstance(rules, PetitsChevaux) else _lanes(rules, state)


def _spot(point: complex) -> Spot:
    return round(point.real, 1), round(point.imag, 1)


def _box(centre: complex, size: float, fill: str) -> str:
    x, y = _spot(centre - size * (1 + 1j) / 2)
    return f'<rect x="{x:g}" y="{y:g}" width="{size}" height="{size}" fill="{fill}" stroke="{FAINT}"/>'


def _disc(centre: complex, radius: float, fill: str, stroke: str = FAINT) -> str:
    x, y = _spot(centre)
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius}" fill="{fill}" stroke="{stroke}"/>'


def _pieces(places: Iterable[tuple[complex, int]]) -> list[str]:
    """Each seat's piece at its place. Those that share one stand round it."""
    crowds, shapes = defaultdict(list), []
    for place, seat in places:
        crowds[place].append(seat)
    for place, seats in crowds.items():
        for rank, seat in enumerate(seats):
            centre = place + cmath.rect(11, cmath.pi * (1 + 2 * rank / len(seats))) * (len(seats) > 1)
            fill, ink = TOKENS[seat]
            shapes += [_disc(centre, 9, fill, INK), lettering(_spot(centre), str(seat + 1), 12, ink)]
    return shapes


def _link(start: complex, end: complex, goes_up: bool) -> str:
    way = (end - start) / abs(end - start)
    tip = end - 8 * way
    points: Sequence[complex] = [start + 5 * way, tip, tip - way * (8 + 5j), tip, tip - way * (8 - 5j)]
    line, head = (
        "M" + "L".join("{:g} {:g}".format(*_spot(p)) for p in part) for part in (points[:2], points[2:])
    )
    style = f'fill="none" stroke="{_UP if goes_up else _DOWN}" stroke-width="2.5" opacity="0.75"'
    dashes = "" if goes_up else ' stroke-dasharray="6 3"'
    return f'<path d="{line}" {style}{dashes}/><path d="{head}" {style}/>'


def _track(rules: Track, state: State) -> Drawing:
    """The track winds up from the lower left. Square 0, off the board, lies below it."""
    across = (
        9 if rules.goal % 9 == 0 and rules.goal < 90 else max(min(rules.goal, 10), round(rules.goal**0.5))
    )
    rows, centres = -(-rules.goal // across), {}
    for square in range(rules.first, rules.goal + 1):
        row, column = divmod(square - 1, across)
        column = across - 1 - column if row % 2 else column
        centres[square] = _MARGIN * (1 + 1j) + _SQUARE * complex(column + 0.5, rows - row - 0.5)
    shapes = []
    for square, centre in centres.items():
        kind, turns = rules.layout.effects.get(square, ("", 0))
        label, fill = _EFFECTS.get(kind, ("", "#ffffff"))
        shapes += [_box(centre, _SQUARE, fill), lettering(_spot(centre - 9 - 14j), str(square), 10)]
        shapes += [lettering(_spot(centre + 15j), label.format(turns), 10)] if label else []
    for square, end in rules.layout.links.items():
        if square != (end := max(end, rules.first)):
            shapes.append(_link(centres[square], centres[end], end > square))
    shapes += _pieces((centres[own[0]], seat) for seat, own in enumerate(rules.owns(state)))
    return shapes, {}, (across * _SQUARE + 2 * _MARGIN, (rows + 1 - rules.first) * _SQUARE + 2 * _MARGIN)


def _lanes(rules: Seats, state: State) -> Drawing:
    size, columns, shapes = 28, rules.columns(words([state])), []
    left, width = 70, 70 + size * (rules.goal + 1)
    has_races = f"races_{rules.sides[0]}" in columns
    for seat, side in enumerate(rules.sides):
        centres = [complex(left + size * square, 40 + size * seat) for square in range(rules.goal + 1)]
        shapes += [lettering((28, centres[0].imag), side, 12)]
        shapes += [
            _box(c, size, _TINTS[seat] if c in (centres[0], centres[-1]) else "#ffffff") for c in centres
        ]
        shapes += _pieces([(centres[columns[f"square_{side}"][0]], seat)])
        if has_races:
            shapes.append(lettering((width + 15, centres[0].imag), f"{columns[f'races_{side}'][0]} won", 12))
    shapes += [lettering((left + size * square, 15), str(square), 10) for square in range(rules.goal + 1)]
    return shapes, {}, (width + 45 * has_races, 36 + size * rules.players)


def _ring(rules: PetitsChevaux, state: State) -> Drawing:
    """Each stair climbs from the end of its player's lap to the centre, and the stable stands by the start."""
    radius, middle = 196, 226 * (1 + 1j)

    def at(square: float, distance: float) -> complex:
        return middle + cmath.rect(distance, cmath.tau * (square + 1) / rules.length + cmath.pi / 2)

    tints = dict(zip(rules.starts, _TINTS, strict=False))
    shapes = [_disc(at(square, radius), 10.5, tints.get(square, "#ffffff")) for square in range(rules.length)]
    shapes.append(_disc(middle, 26, "#ffffff"))
    pieces = []
    for seat, (start, own) in enumerate(zip(rules.starts, rules.owns(state), strict=True)):
        places = [at(start + square, radius) for square in range(rules.length)]
        for step in range(len(rules.places) - rules.length):
            places.append(at(start - 1, radius - 24 * (step + 1)))
            shapes += [_disc(places[-1], 10.5, _TINTS[seat]), lettering(_spot(places[-1]), str(step + 1), 10)]
        stable = at(start - 1 + rules.length / 12, radius - 55)
        shapes += [_disc(stable, 25, _TINTS[seat]), _link(places[0], places[1], True)]
        pieces += [(stable, seat)] * own[1] + [(places[bit], seat) for bit in rules.in_play(own)]
        if home := rules.horses - own[1] - state[OWN + seat].bit_count():
            shapes.append(
                lettering(_spot(at(start - 1 + rules.length / 12, radius - 105)), f"{home} home", 11)
            )
    if state[STAGE] == CHOOSE:
        shapes.append(lettering(_spot(middle), f"die: {state[-1]}", 13))
    return shapes + _pieces(pieces), {}, _spot(2 * middle)
