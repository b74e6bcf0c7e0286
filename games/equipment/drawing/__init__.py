"""Read boards, figures and positions as people draw them. docs/drawings.md gives the grammar."""

from coupsur.games.equipment.drawing.cells import Spaces
from coupsur.games.equipment.drawing.marks import BLANK, FILLED, NO_CELL, SHEET_ERROR, UNFILLED
from coupsur.games.equipment.drawing.reader import MOST_CHARACTERS, Drawing, crop, grid, setting, shape

__all__ = [
    "BLANK",
    "FILLED",
    "MOST_CHARACTERS",
    "NO_CELL",
    "SHEET_ERROR",
    "UNFILLED",
    "Drawing",
    "Spaces",
    "crop",
    "grid",
    "setting",
    "shape",
]
