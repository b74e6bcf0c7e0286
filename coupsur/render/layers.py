"""Draw many positions at once, as layers of markup that their pictures share.

A picture is one choice from each layer. On a board, a layer is one cell, so Nimbi's 65,536 pictures take
two shapes for each of 16 cells.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State, as_states, words
from coupsur.games.grouping import distinct_rows
from coupsur.languages.language import Language
from coupsur.render.drawers.contract import WHOLE_WORD
from coupsur.render.drawers.registry import drawer_for
from coupsur.render.positions import click_targets, footer, ground
from coupsur.render.shapes import Picture


class MarkupLayer(NamedTuple):
    mask: State
    keys: Array  # each pattern that positions have under the mask
    choices: list[str]  # the markup for each


class LayeredPictures(NamedTuple):
    ground: Picture  # large enough for every position
    layers: list[MarkupLayer]
    legends: list[str]  # the markup under the board, for each position


def is_drawn_whole(rules: Rules) -> bool:
    """Whether each position has a picture of its own, which shares nothing with the others."""
    return all(
        all(word == WHOLE_WORD for word in layer.mask) for layer in drawer_for(rules).layers(rules.width)
    )


def layered(
    rules: Rules, positions: Array, images: Callable[[Array], Array], speech: Language
) -> LayeredPictures:
    """Clickable pictures of the positions, and of their symmetric images as given by `images`."""
    drawer, layers, width, height = drawer_for(rules), [], 0.0, 0.0
    drawn = list(drawer.layers(positions.shape[1]))
    # A symmetry maps one layer's cells to another's, so the images of these examples cover every pattern.
    masks = {layer.mask for layer in drawn}
    examples = images(positions[np.unique(np.concatenate([_examples(positions, mask) for mask in masks]))])
    for mask, draw in drawn:
        shown = examples[_examples(examples, mask)]
        parts = list(map(draw, as_states(shown)))
        width = max(width, *(part.width for part in parts))
        height = max(height, *(part.height for part in parts))
        choices = ["".join([*part.shapes, *click_targets(part.spots)]) for part in parts]
        layers.append(MarkupLayer(mask, shown & words(mask), choices))

    legends = [(*drawer.legend(state), *drawer.reserves(state, speech)) for state in as_states(positions)]
    footers = {lines: footer(lines, width, height) for lines in set(legends)}
    markups = {lines: "".join(picture.shapes) for lines, picture in footers.items()}
    size = max(one.width for one in footers.values()), max(one.height for one in footers.values())
    return LayeredPictures(Picture([ground()], *size), layers, [markups[lines] for lines in legends])


def _examples(positions: Array, mask: State) -> Array:
    """The row of one position for each distinct pattern under the mask.

    The patterns are shifted down first, since `distinct_rows` can handle small numbers without sorting.
    """
    used = [word for word, bits in enumerate(mask) if bits]
    shifts = np.array([(mask[word] & -mask[word]).bit_length() - 1 for word in used], np.int64)
    return distinct_rows((positions[:, used] & words(mask)[used]) >> shifts)[0]
