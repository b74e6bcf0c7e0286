"""Draw a packing as SVG or PNG. The layers of a box stand side by side."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from coupsur.formats.extras import extra
from coupsur.formats.output import replacing
from coupsur.games.contract.errors import InputError
from coupsur.games.equipment.figures import Figure, Placed
from coupsur.games.equipment.polyominoes import regions
from coupsur.render import shapes
from coupsur.render.colours import INK, tile_fill

SUFFIXES = (".svg", ".png")

_CELL, _MARGIN, _STROKE, _FONT = 40, 10, 3, 18  # pixels
_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))
_PNG_SCALE, _MOST_PNG_PIXELS = 2, 30_000_000


class _Patch(NamedTuple):
    """The cells of a piece that touch within one layer, each as (x, y) on the page."""

    name: str
    cells: list[tuple[int, ...]]

    def outline(self) -> Iterator[tuple[int, int, int, int]]:
        for x, y in self.cells:
            for side in (0, 1):
                if (x + 2 * side - 1, y) not in self.cells:
                    yield x + side, y, x + side, y + 1
                if (x, y + 2 * side - 1) not in self.cells:
                    yield x, y + side, x + 1, y + side

    def label_at(self) -> tuple[float, float]:
        x, y = min(self.cells, key=lambda a: sum((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 for b in self.cells))
        return x + 0.5, y + 0.5


def _patches(figure: Figure, pieces: Sequence[Placed]) -> tuple[list[_Patch], int, int]:
    """The patches, and the width and height of the page in cells."""
    layers, height, width = (1, *figure.sides)[-3:]
    patches = []
    for name, points in pieces:
        cells = [(sum(layer) * (width + 1) + column, row) for *layer, row, column in points]
        patches += [_Patch(name, region) for region in regions(cells)]
    return patches, layers * (width + 1) - 1, height


def _spot(x: float, y: float) -> shapes.Spot:
    return _MARGIN + x * _CELL, _MARGIN + y * _CELL


def svg(figure: Figure, pieces: Sequence[Placed]) -> str:
    patches, width, height = _patches(figure, pieces)
    fills, walls, labels = [], [], []
    for patch in patches:
        squares = [[_spot(x + right, y + down) for right, down in _CORNERS] for x, y in patch.cells]
        fills.append(shapes.path(polygons=squares, fill=tile_fill(patch.name)))
        walls += [(_spot(left, top), _spot(right, bottom)) for left, top, right, bottom in patch.outline()]
        x, y = _spot(*patch.label_at())
        labels.append(shapes.text_line((x, y + _FONT / 3), patch.name, _FONT, fill=INK))
    outlines = shapes.path(walls, stroke=INK, stroke_width=_STROKE, stroke_linecap="square")
    across, down = width * _CELL + 2 * _MARGIN, height * _CELL + 2 * _MARGIN
    return shapes.Picture([*fills, outlines, *labels], across, down).svg() + "\n"


def _write_png(figure: Figure, pieces: Sequence[Placed], path: Path) -> None:
    patches, width, height = _patches(figure, pieces)
    across, down = width * _CELL + 2 * _MARGIN, height * _CELL + 2 * _MARGIN
    scale = min(_PNG_SCALE, (_MOST_PNG_PIXELS / (across * down)) ** 0.5)
    image = extra("PIL.Image", "plot").new("RGB", (round(across * scale), round(down * scale)), "white")
    pen = extra("PIL.ImageDraw", "plot").Draw(image)
    font = extra("PIL.ImageFont", "plot").load_default(max(_FONT * scale, 1))

    def pixels(*cells: float) -> list[int]:
        return [round((_MARGIN + at * _CELL) * scale) for at in cells]

    for patch in patches:
        for x, y in patch.cells:
            pen.rectangle(pixels(x, y, x + 1, y + 1), tile_fill(patch.name))
    half = _STROKE / _CELL / 2
    for patch in patches:
        for left, top, right, bottom in patch.outline():
            pen.rectangle(pixels(left - half, top - half, right + half, bottom + half), INK)
        pen.text(pixels(*patch.label_at()), patch.name, INK, font, anchor="mm")
    image.save(path, "PNG")


def check_path(path: str | os.PathLike[str]) -> str:
    """Return the kind of picture that the path asks for, if it can be drawn here."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"cannot save a packing as {path}: the name must end in {' or '.join(SUFFIXES)}")
    if suffix == ".png":
        extra("PIL", "plot")
    return suffix


def save(figure: Figure, pieces: Sequence[Placed], path: str | os.PathLike[str]) -> None:
    suffix = check_path(path)
    with replacing(path) as draft:
        if suffix == ".png":
            _write_png(figure, pieces, draft)
        else:
            draft.write_text(svg(figure, pieces), encoding="utf-8")
