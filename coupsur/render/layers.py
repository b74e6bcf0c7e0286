"""Draw many positions at once, as layers of markup that their pictures share.

A picture is one choice from each layer. On a board, a layer is one cell, so Nimbi's 65,536 pictures take
two shapes for each of 16 cells.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, as_states
from coupsur.games.grouping import distinct_rows
from coupsur.languages.language import Language
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.positions import click_targets, footer, ground
from coupsur.render.shapes import Picture


class MarkupLayer(NamedTuple):
    choices: list[str]
    chosen: Array  # for each position


def layered(rules: Rules, positions: Array, words: Language) -> tuple[Picture, list[MarkupLayer]]:
    """A ground large enough for every position, and the layers that lie on it. The cells are clickable."""
    drawer, layers, width, height = drawer_for(rules), [], 0.0, 0.0
    for keys, draw in drawer.layers(positions):
        examples, chosen = distinct_rows(keys)
        parts = list(map(draw, as_states(positions[examples])))
        width = max(width, *(part.width for part in parts))
        height = max(height, *(part.height for part in parts))
        layers.append(MarkupLayer(["".join([*p.shapes, *click_targets(p.spots)]) for p in parts], chosen))

    legends: dict[tuple[str, ...], int] = {}
    numbers = [legends.setdefault(tuple(drawer.legend(s, words)), len(legends)) for s in as_states(positions)]
    footers = [footer(lines, width, height) for lines in legends]
    layers.append(MarkupLayer(["".join(one.shapes) for one in footers], np.array(numbers)))
    return Picture([ground()], max(one.width for one in footers), max(one.height for one in footers)), layers
