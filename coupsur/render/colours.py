"""The colours that pictures share."""

from string import ascii_uppercase

from coupsur.games.equipment.polyominoes import PENTOMINOES

INK, WHITE, GROUND, FAINT = "#222222", "#ffffff", "#f7f1e1", "#a89f88"
# The fill of each side's pieces, and the ink of the letter on them.
TOKENS = ((WHITE, INK), ("#1d3f8f", WHITE), ("#f2c14e", INK), ("#14532d", WHITE))
SEAT_TINTS = ("#e7e5e4", "#c7d2fe", "#fde68a", "#bbf7d0")  # for the squares that belong to a seat

# Tiles use colours from the terminal's 256-colour palette, so that a tile looks the same everywhere.
_USUAL = (203, 75, 215, 114, 221, 141, 80, 211, 149, 180, 153, 250, 230)
_OTHERS = (167, 68, 172, 71, 184, 134, 37, 218, 194, 137, 189, 245, 223)
_TILES = dict(zip(dict.fromkeys(PENTOMINOES + "O" + ascii_uppercase), _USUAL + _OTHERS, strict=True))
_LEVELS = (0, 95, 135, 175, 215, 255)
_FIRST_GREY = 232


def terminal_colour(letter: str) -> int:
    """The number by which a terminal knows the colour of a tile."""
    return _TILES[letter]


def tile_fill(letter: str) -> str:
    """The colour of a tile, as `#rrggbb`."""
    code = _TILES[letter]
    if code >= _FIRST_GREY:
        return "#" + f"{8 + 10 * (code - _FIRST_GREY):02x}" * 3
    return "#" + "".join(f"{_LEVELS[(code - 16) // step % 6]:02x}" for step in (36, 6, 1))
