"""Lay out many pictures of one size, each in a frame with its number: in one picture, or on A4 pages."""

from collections.abc import Iterator, Sequence
from math import ceil, sqrt

from coupsur.render.colours import WHITE
from coupsur.render.shapes import Markup, Picture, Spot, lettering, rectangle

_SCALE, _PAGE_SCALE = 0.5, 0.4
_GAP, _NUMBER_HEIGHT, _NUMBER_FONT = 6, 14, 10
_FRAME = "#c8c8c8"
_A4, _PAGE_MARGIN = (595.28, 841.89), 30  # points


def tile_size(picture: Picture, scale: float = _SCALE) -> tuple[float, float]:
    """The room that each picture takes."""
    return picture.width * scale + _GAP, picture.height * scale + _NUMBER_HEIGHT + _GAP


def numbered_grid(pictures: Sequence[Picture]) -> Picture:
    """All the pictures in one numbered grid, which is roughly square."""
    width, height = tile_size(pictures[0])
    across = max(1, min(len(pictures), round(sqrt(len(pictures) * height / width))))
    shapes = _tiles(pictures, 1, across, _SCALE, (0, 0))
    return Picture(list(shapes), across * width, ceil(len(pictures) / across) * height)


def numbered_pages(pictures: Sequence[Picture]) -> Iterator[Picture]:
    """The numbered pictures on A4 pages. A picture that is too large for a page is shrunk to fit."""
    first, (wide, tall) = pictures[0], (side - 2 * _PAGE_MARGIN for side in _A4)
    scale = min(_PAGE_SCALE, (wide - _GAP) / first.width, (tall - _GAP - _NUMBER_HEIGHT) / first.height)
    width, height = tile_size(first, scale)
    across, down = max(1, int(wide / width)), max(1, int(tall / height))
    corner = (_A4[0] - across * width) / 2, _PAGE_MARGIN
    for start in range(0, len(pictures), across * down):
        shapes = _tiles(pictures[start : start + across * down], start + 1, across, scale, corner)
        yield Picture(list(shapes), *_A4)


def _tiles(
    pictures: Sequence[Picture], first: int, across: int, scale: float, corner: Spot
) -> Iterator[Markup]:
    width, height = tile_size(pictures[0], scale)
    yield rectangle((0, 0), "100%", "100%", fill=WHITE)
    for index, picture in enumerate(pictures):
        x, y = corner[0] + index % across * width + _GAP / 2, corner[1] + index // across * height + _GAP / 2
        yield picture.inset((x, y), picture.width * scale, picture.height * scale)
        yield rectangle((x, y), width - _GAP, height - _GAP, fill="none", stroke=_FRAME, stroke_width=0.5)
        middle = x + (width - _GAP) / 2, y + picture.height * scale + _NUMBER_FONT / 2
        yield lettering(middle, str(first + index), _NUMBER_FONT)
