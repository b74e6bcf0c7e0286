"""A packing, as users hold it."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from coupsur.formats.pictures import save_picture
from coupsur.games.equipment.figures import Figure, Placed
from coupsur.games.equipment.polyominoes import GAP
from coupsur.render.colours import terminal_colour

if TYPE_CHECKING:
    from coupsur.render.shapes import Picture

_LAYER_GAP = "   "


@dataclass(frozen=True, repr=False)
class Packing:
    """A figure filled with pieces, which draws itself in Jupyter.

    `str` writes it on one line: ranks joined by `/`, and the layers of a box by `|`. A cell left free is `.`.
    """

    _figure: Figure = field(compare=False)
    _pieces: tuple[Placed, ...]

    @property
    def placements(self) -> list[str]:
        """Each piece and its cells, such as `I:a5a4a3a2a1`. Unlike the letters, these tell copies apart."""
        return [self._figure.name_placed(piece) for piece in self._pieces if piece.name != GAP]

    def _layers(self) -> list[list[str]]:
        return self._figure.layers({point: name for name, points in self._pieces for point in points})

    def show(self, *, colour: bool = False) -> str:
        """Draw it in letters, the layers of a box side by side. `colour` adds a terminal's escape codes."""
        rows = zip(*self._layers(), strict=True)
        return "\n".join(_LAYER_GAP.join(_row(row, colour) for row in layers).rstrip() for layers in rows)

    def svg(self) -> str:
        """A picture of the packing. A box is drawn in three dimensions, whole and with its layers apart."""
        return picture_of(self).svg()

    _repr_svg_ = svg

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a `.svg`, `.png` or `.pdf` file."""
        save_picture(self.svg(), path)

    def __str__(self) -> str:
        return "|".join("/".join(rows) for rows in self._layers())

    def __repr__(self) -> str:
        return f"<packing {self}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(self.show())


def picture_of(packing: Packing) -> "Picture":
    from coupsur.render.packings import packing_picture  # drawsvg is slow to import

    return packing_picture(packing._figure, packing._pieces)  # noqa: SLF001


def _row(row: str, colour: bool) -> str:
    return "".join(_cell(mark, colour) for mark in row)


def _cell(mark: str, colour: bool) -> str:
    if not mark.isalpha():
        return f"{GAP} " if mark == GAP else "  "
    return f"\x1b[38;5;16;48;5;{terminal_colour(mark)}m{mark} \x1b[0m" if colour else f"{mark} "
