"""Shapes and pictures in SVG. This is the one module that calls drawsvg.

A shape is kept as its finished markup. The cards of a booklet repeat the same few hundred shapes, and
drawsvg takes some twenty microseconds to write one, so each is written once and then cached.

Keyword arguments are SVG attributes, with an underscore for each hyphen.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from html import escape
from io import StringIO
from itertools import chain
from typing import Any, NamedTuple, NewType, TypeAlias

import drawsvg
from drawsvg.types import LocalContext

from coupsur.render.colours import INK

Markup = NewType("Markup", str)
Spot: TypeAlias = tuple[float, float]  # pixels rightwards and downwards
Attribute: TypeAlias = str | float

_CACHED_SHAPES = 8192
_BASELINE = 0.35  # how far a line of text lies below the middle of its capitals, for a font of size 1


class Picture(NamedTuple):
    """Shapes on a page of known size. The title is what a screen reader says."""

    shapes: Sequence[Markup]
    width: float
    height: float
    title: str = ""

    def svg(self, scale: float = 1) -> str:
        """The picture as a document, which can also stand inside HTML."""
        return self._document(self.width * scale, self.height * scale)

    def inset(self, corner: Spot, width: float, height: float) -> Markup:
        """The picture as a shape of a larger one, scaled to fit a rectangle."""
        return Markup(self._document(width, height, x=corner[0], y=corner[1]))

    def _document(self, width: float, height: float, **attributes: Attribute) -> str:
        attributes |= {"font_family": "sans-serif", "text_anchor": "middle"}
        if self.title:
            attributes["role"] = "img"
        drawing = drawsvg.Drawing(_number(self.width), _number(self.height), **_written(attributes))
        drawing.set_render_size(_number(width), _number(height))
        if self.title:
            drawing.append(drawsvg.Title(self.title))
        drawing.append(drawsvg.Raw("".join(self.shapes)))
        return drawing.as_svg(header="")


def circle(centre: Spot, radius: float, **style: Attribute) -> Markup:
    return _markup(drawsvg.Circle, cx=centre[0], cy=centre[1], r=radius, **style)


def rectangle(corner: Spot, width: Attribute, height: Attribute, **style: Attribute) -> Markup:
    return _markup(drawsvg.Rectangle, x=corner[0], y=corner[1], width=width, height=height, **style)


def square(centre: Spot, side: float, **style: Attribute) -> Markup:
    return rectangle((centre[0] - side / 2, centre[1] - side / 2), side, side, **style)


def path(
    lines: Iterable[Iterable[Spot]] = (), polygons: Iterable[Iterable[Spot]] = (), **style: Attribute
) -> Markup:
    """Open lines and closed polygons as one shape, so that no seam shows where they meet."""
    parts = [_path_data(tuple(line), False) for line in lines]
    parts += [_path_data(tuple(polygon), True) for polygon in polygons]
    return _markup(drawsvg.Path, d=" ".join(parts), **style)


def text_line(start: Spot, text: str, size: int, **style: Attribute) -> Markup:
    """One line of text, with its baseline through `start`."""
    return _markup(drawsvg.Text, text.replace("\n", " "), font_size=size, x=start[0], y=start[1], **style)


def lettering(centre: Spot, text: str, size: int, ink: str = INK) -> Markup:
    """One line of text, centred on a spot."""
    return text_line((centre[0], centre[1] + size * _BASELINE), text, size, fill=ink)


@lru_cache(_CACHED_SHAPES)
def _markup(kind: Callable[..., Any], *content: str, **attributes: Attribute) -> Markup:
    element, written = kind(*content, **_written(attributes)), StringIO()
    context = LocalContext(drawsvg.Context(), element, None)
    element.write_svg_element({}, lambda _: False, written, context, dry_run=False)
    return Markup(written.getvalue())


@lru_cache(_CACHED_SHAPES)
def _path_data(spots: tuple[Spot, ...], is_closed: bool) -> str:
    return drawsvg.Lines(*map(_number, chain(*spots)), close=is_closed).args["d"]


def _written(attributes: Mapping[str, Attribute]) -> dict[str, Attribute]:
    """Escape the attributes. drawsvg escapes an element's content, but not its attributes."""
    return {
        name: escape(value) if isinstance(value, str) else _number(value)
        for name, value in attributes.items()
    }


def _number(value: float) -> float:
    """Round away the noise of floating point, and write a whole number without its `.0`."""
    rounded = round(float(value), 3)
    return int(rounded) if rounded.is_integer() else rounded
