"""Draw the advice for a game of dexterity: a heat map of the aims, or the paths of a flick."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.families.dexterity.flicking import DIAMETER
from coupsur.render.colours import INK, WHITE
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.drawers.tabletop import MARGIN, DiscsDrawer, View, outlines, token
from coupsur.render.positions import footer, ground
from coupsur.render.shapes import Markup, Picture, circle, lettering, path, rectangle
from coupsur.solvers.skill_contract import Advice, HeatMap

_PATH = "#c2410c"
_PALEST, _MIDDLE, _DARKEST = (255, 252, 235), (245, 150, 60), (110, 15, 60)  # the darker, the better
_SHADES, _CELLS_ACROSS = 20, 130
_LETTERS = " .:-=+*#%"  # the shades of a terminal
_COLUMNS_TYPED, _MOST_ROWS_TYPED = 61, 25


def advice_picture(rules: Any, state: Any, advice: Advice, lines: Sequence[str]) -> Picture:
    if advice.maps:
        panels = [_panel(heat, rules, state) for heat in advice.maps]
        width, height = panels[0].width, panels[0].height
        is_stacked = width > 1.5 * height
        corners = [(0, at * height) if is_stacked else (at * width, 0) for at in range(len(panels))]
        shapes = [panel.inset(corner, width, height) for panel, corner in zip(panels, corners, strict=True)]
        width, height = corners[-1][0] + width, corners[-1][1] + height
    else:
        drawer = drawer_for(rules)
        board, _, width, height = drawer.draw(state)
        shapes, lines = list(board), [*drawer.legend(state), *lines]
        if isinstance(drawer, DiscsDrawer) and "flick" in advice.facts:
            shapes += _paths(advice.facts["flick"]["paths"], drawer.view)
    below = footer(lines, width, height)
    return Picture([ground(), *shapes, *below.shapes], below.width, below.height, rules.write(state))


def _paths(paths: Sequence[Sequence[Sequence[float]]], view: View) -> Iterator[Markup]:
    """Draw the paths: solid for the flicked disc and dashed for the others, with a ring at each end."""
    for number, corners in enumerate(paths):
        spots = [view.spot(*corner) for corner in corners]
        yield path(
            [spots], fill="none", stroke=_PATH, stroke_width=2, stroke_dasharray="5 3" if number else "none"
        )
        yield circle(spots[-1], view.scale * DIAMETER / 2, fill="none", stroke=_PATH, stroke_width=1.5)


def _view(heat: HeatMap) -> View:
    """The smallest view that holds every aim within reach."""
    rows, columns = np.nonzero(~np.isnan(heat.values))
    return View(
        *heat.xs[[columns.min(), columns.max()]].tolist(), *heat.ys[[rows.min(), rows.max()]].tolist()
    )


def _shades(heat: HeatMap, view: View, columns: int, rows: int, count: int) -> Array:
    """A grid of shades, far side first: 0 for the worst aims, `count - 1` for the best, -1 out of reach."""
    xs = view.left + (np.arange(columns) + 0.5) * (view.right - view.left) / columns
    ys = view.far - (np.arange(rows) + 0.5) * (view.far - view.near) / rows
    values = heat.values[
        np.ix_(*(np.abs(its[:, None] - own).argmin(axis=1) for its, own in ((ys, heat.ys), (xs, heat.xs))))
    ]
    worst, best = heat.worst_and_best
    shares = (values - worst) / (best - worst) if abs(best - worst) > 1e-6 else 0 * values
    return np.nan_to_num((shares * count).clip(0, count - 1), nan=-1).astype(int)


def _colour(shade: int) -> str:
    channels = zip(_PALEST, _MIDDLE, _DARKEST, strict=True)
    return "#" + "".join(
        f"{round(np.interp(shade / (_SHADES - 1), (0, 0.55, 1), its)):02x}" for its in channels
    )


def _panel(heat: HeatMap, rules: Any, state: Any) -> Picture:
    view = _view(heat)
    (width, height), cell = view.size, max(view.size) / _CELLS_ACROSS
    shades = _shades(heat, view, max(round(width / cell), 1), max(round(height / cell), 1), _SHADES)
    across, down = width / shades.shape[1], height / shades.shape[0]
    runs: dict[int, list[Any]] = {}
    for row, cells in enumerate(shades.tolist()):
        y, column = round(MARGIN + (row + 0.5) * down, 1), 0
        for shade, run in groupby(cells):
            start, column = column, column + len(list(run))
            runs.setdefault(shade, []).append(
                [(round(MARGIN + its * across, 1), y) for its in (start, column)]
            )
    style: dict[str, Any] = {"stroke_width": down + 0.4, "shape_rendering": "crispEdges"}
    shapes = [path(lines, stroke=_colour(shade), **style) for shade, lines in runs.items() if shade >= 0]
    if rules.zones:  # the inset clips the zones that are out of reach
        wires = Picture([outlines(rules.zones, view)], width + 2 * MARGIN, height + MARGIN + 2)
        shapes.append(wires.inset((0, 0), wires.width, wires.height))
    for seat, spots in enumerate(state.lying):
        shapes += [
            its
            for spot in spots
            if view.holds(*spot)
            for its in token(view.spot(*spot), 5, seat, str(seat + 1))
        ]
    x, y = view.spot(*heat.best)
    cross = [[(x - 6, y - 6), (x + 6, y + 6)], [(x - 6, y + 6), (x + 6, y - 6)]]
    shapes += [path(cross, stroke=ink, stroke_width=thickness) for ink, thickness in ((INK, 4), (WHITE, 2))]
    width, top = max(width + 2 * MARGIN, 300), MARGIN + height
    left = width / 2 - 5 * _SHADES
    shapes += [
        rectangle((left + 10 * shade, top + 26), 10.4, 8, fill=_colour(shade)) for shade in range(_SHADES)
    ]
    for place, figure in zip((left - 22, width - left + 22), heat.worst_and_best, strict=True):
        shapes.append(lettering((place, top + 30), heat.written(figure), 11))
    shapes.append(lettering((width / 2, top + 14), f"{heat.title}; × is the best aim", 12))
    return Picture(shapes, width, top + 48)


def typed_heat_map(heat: HeatMap) -> str:
    """The heat map as text for a terminal, whose characters are twice as high as they are wide."""
    view = _view(heat)
    width, height = view.size
    cell = max(width / _COLUMNS_TYPED, height / _MOST_ROWS_TYPED / 2)
    columns, rows = max(round(width / cell), 1) | 1, max(round(height / cell / 2), 1) | 1
    cells = [
        [_LETTERS[max(shade, 0)] for shade in row]
        for row in _shades(heat, view, columns, rows, len(_LETTERS))
    ]
    x, y = view.spot(*heat.best)
    cells[min(int((y - MARGIN) / height * rows), rows - 1)][
        min(int((x - MARGIN) / width * columns), columns - 1)
    ] = "X"
    worst, best = map(heat.written, heat.worst_and_best)
    rim = f"+{'-' * columns}+"
    key = f"{heat.title}, from {worst} (blank) to {best} ({_LETTERS[-1]}). X is the best aim."
    span = f"x runs from {view.left:g} to {view.right:g} mm, and y from {view.near:g} at the bottom to {view.far:g}."
    return "\n".join([rim, *(f"|{''.join(row)}|" for row in cells), rim, key, span])
