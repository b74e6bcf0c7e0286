"""Draw packings. A box is drawn in three dimensions: whole, and beside that with its layers lifted apart.

Spots are complex numbers here, in cells: the real part runs rightwards and the imaginary part downwards.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import NamedTuple

from coupsur.games.equipment.figures import Figure, Placed
from coupsur.games.equipment.polyominoes import GAP, regions
from coupsur.render.colours import INK, WHITE, tile_fill
from coupsur.render.shapes import Markup, Picture, Spot, lettering, path, rectangle

_CELL, _MARGIN, _STROKE, _FONT = 40, 10, 3, 18  # pixels
_NEARER = -0.5 + 0.55j  # in a box, the step from one row to the next
_LAYER_GAP, _VIEW_GAP = 0.3, 0.8  # cells
_FRONT_SHADE, _SIDE_SHADE = 0.1, 0.25


class _Face(NamedTuple):
    """A flat grid of cells on the page."""

    pieces: Mapping[tuple[int, int], Placed]  # by column and row
    corner: complex = 0
    across: complex = 1
    down: complex = 1j
    shade: float = 0
    font: int = _FONT  # 0 for no letters

    def spot(self, column: float, row: float) -> Spot:
        at = (self.corner + column * self.across + row * self.down) * _CELL
        return round(_MARGIN + at.real, 1), round(_MARGIN + at.imag, 1)

    def strips(self, cells: Iterable[tuple[int, int]]) -> list[list[Spot]]:
        """The cells, with those that adjoin in a row as one polygon."""
        return [
            [self.spot(x, y) for x, y in ((left, row), (right, row), (right, row + 1), (left, row + 1))]
            for row, left, right in _runs((y, x) for x, y in cells)
        ]

    def walls(self) -> list[tuple[Spot, Spot]]:
        """The lines between two pieces, and around the face."""
        at = self.pieces.get
        level = {(y + n, x) for x, y in self.pieces for n in (0, 1) if at((x, y + n - 1)) != at((x, y + n))}
        upright = {(x + n, y) for x, y in self.pieces for n in (0, 1) if at((x + n - 1, y)) != at((x + n, y))}
        return [(self.spot(left, y), self.spot(right, y)) for y, left, right in _runs(level)] + [
            (self.spot(x, top), self.spot(x, bottom)) for x, top, bottom in _runs(upright)
        ]

    def shapes(self, stroke: float) -> Iterator[Markup]:
        held: dict[Placed, list[tuple[int, int]]] = {}
        for cell, piece in self.pieces.items():
            held.setdefault(piece, []).append(cell)
        for piece, cells in held.items():
            yield path(
                polygons=self.strips(cells), fill=WHITE if piece.name == GAP else tile_fill(piece.name)
            )
        if self.shade:
            yield path(polygons=self.strips(self.pieces), fill=INK, fill_opacity=self.shade)
        yield path(self.walls(), stroke=INK, stroke_width=stroke, stroke_linecap="round")
        for piece, cells in sorted(held.items()) if self.font else ():
            for x, y in map(_middle, regions(cells)):
                yield lettering(self.spot(x + 0.5, y + 0.5), piece.name, self.font)


def _runs(places: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int, int]]:
    """Merge consecutive (line, place) pairs into runs of (line, first place, last place + 1)."""
    for (line, _), run in groupby(enumerate(sorted(places)), lambda its: (its[1][0], its[1][1] - its[0])):
        along = [place for _, (_, place) in run]
        yield line, along[0], along[-1] + 1


def _middle(cells: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    return min(cells, key=lambda a: sum((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 for b in cells))


def packing_picture(figure: Figure, pieces: Sequence[Placed]) -> Picture:
    at = {point: piece for piece in pieces for point in piece.points}
    if len(figure.sides) == 2:
        flat = _Face({(column, row): piece for (row, column), piece in at.items()})
        return _page(list(flat.shapes(_STROKE)), complex(*figure.sides[::-1]))
    layers, rows, columns = figure.sides
    depth = rows * _NEARER
    width, pitch = columns - depth.real, depth.imag + 1 + _LAYER_GAP  # of a layer on the page
    height, left = layers * pitch - _LAYER_GAP, width + _VIEW_GAP
    faces = _block(at, figure, range(layers), complex(-depth.real, (height - layers - depth.imag) / 2))
    numbers = []
    for layer in range(layers):
        top, front, side = _block(at, figure, [layer], complex(left - depth.real, layer * pitch))
        faces += [top, front._replace(font=0), side]
        numbers.append(lettering(top.spot(columns + 0.4, 0), str(layer + 1), _FONT))
    shapes = [shape for face in faces for shape in face.shapes(_STROKE - 1)]
    return _page(shapes + numbers, complex(left + width + 0.6, height))


def _block(
    at: Mapping[tuple[int, ...], Placed], figure: Figure, layers: Sequence[int], corner: complex
) -> list[_Face]:
    """The top, the front and the right side of some layers of a box. The first layer is on top, with a1 in front."""
    rows, columns = figure.sides[1:]
    top = {(c, r): at[layers[0], r, c] for r, c in product(range(rows), range(columns))}
    front = {(c, n): at[layer, rows - 1, c] for n, layer in enumerate(layers) for c in range(columns)}
    side = {(r, n): at[layer, r, columns - 1] for n, layer in enumerate(layers) for r in range(rows)}
    return [
        _Face(top, corner, 1, _NEARER, font=14),
        _Face(front, corner + rows * _NEARER, shade=_FRONT_SHADE, font=14),
        _Face(side, corner + columns, _NEARER, shade=_SIDE_SHADE, font=0),
    ]


def _page(shapes: Sequence[Markup], size: complex) -> Picture:
    ground = rectangle((0, 0), "100%", "100%", fill=WHITE)
    return Picture([ground, *shapes], size.real * _CELL + 2 * _MARGIN, size.imag * _CELL + 2 * _MARGIN)
