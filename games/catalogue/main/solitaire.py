import re
from collections.abc import Mapping, Sequence

from coupsur.games.contract.errors import BadOption, InputError, excerpt
from coupsur.games.contract.options import Option
from coupsur.games.equipment.board import EMPTY, ORTHOGONAL, TRIANGULAR, Board, Point, mask_of
from coupsur.games.equipment.drawing import NO_CELL, crop, grid, shape
from coupsur.games.families.pegs import Pegs, hexagon

MOST_HOLES = 63


BOARDS: dict[str, tuple[str, Sequence[Point]]] = {
    "cross": ("__###__/__###__/#######/#######/#######/__###__/__###__", ORTHOGONAL),
    "french": ("__###__/_#####_/#######/#######/#######/_#####_/__###__", ORTHOGONAL),
    "triangle": ("#____/##___/###__/####_/#####", TRIANGULAR),
    "hexagon37": (hexagon(4), TRIANGULAR),
    "hexagon61": (hexagon(5), TRIANGULAR),
}
LATTICES = {"square": ORTHOGONAL, "triangular": TRIANGULAR}


def _read_board(text: str) -> str:
    """A start, drawn in `o` and `.`, or else only the holes, drawn in `#`."""
    try:
        rows = crop(grid(text, "o" + EMPTY))
    except InputError:
        return "/".join(shape(text))
    drawing = "/".join(rows)
    if NO_CELL not in drawing and drawing.count(EMPTY) > 3 and rows[0][0] == rows[-1][-1] == EMPTY:
        raise InputError("dots fill the corners: draw the holes as #, or draw what is no hole as _")
    return drawing


def _read_hole(text: str) -> str:
    if not re.fullmatch(r"[a-z]{1,2}[0-9]{1,2}", name := text.strip().lower()):
        raise InputError(f"{excerpt(text)} is not the name of a hole, such as d4")
    return name


def _holes(settings: Mapping[str, str]) -> list[str]:
    drawing = BOARDS[settings["board"]][0] if settings["board"] in BOARDS else settings["board"]
    return Board(drawing.split("/")).names


class Solitaire(Pegs):
    """Pegs fill every hole but one. A peg jumps over its neighbour, along a row or a column, into the empty
    hole just beyond, and the peg jumped is removed. You win by leaving one peg, in the centre.

    A move is one jump: `d2xd4`. The triangle and the hexagons are sheared onto the grid, so that their third
    direction is the diagonal that falls to the right.
    """

    name = "solitaire"
    options = (
        Option(
            "board",
            "cross",
            "The 33-hole cross, the 37-hole French board, another by name, or a file that draws the holes in #, "
            "or a start in o and .",
            tuple(BOARDS),
            _read_board,
            file=True,
        ),
        Option(
            "vacancy",
            None,
            "The hole that starts empty: the centre, or else the first hole.",
            read=_read_hole,
            listed=_holes,
        ),
        Option(
            "finish",
            None,
            "Where the last peg must stand: the centre, or else any.",
            ("any",),
            _read_hole,
            listed=_holes,
        ),
        Option(
            "lattice", None, "The directions of jumps on a drawn board: square unless said.", tuple(LATTICES)
        ),
    )

    def setup(self) -> None:
        settings = self.settings
        if settings["board"] in BOARDS and "lattice" in settings:
            raise BadOption("option 'lattice' is for a drawn board; a named board has its own")
        drawing, ways = BOARDS.get(settings["board"]) or (
            settings["board"],
            LATTICES[settings.get("lattice", "square")],
        )
        board = Board(drawing.split("/"), ways).limit(MOST_HOLES, self.name)
        centre = board.at.get(((board.height - 1) // 2, (board.width - 1) // 2))
        if centre is not None and any(symmetry[centre] != centre for symmetry in board.symmetries):
            centre = None
        marks = drawing.replace("/", "").replace(NO_CELL, "")
        start = mask_of(cell for cell, mark in enumerate(marks) if mark != EMPTY)
        if start == board.full or "vacancy" in settings:
            settings.setdefault("vacancy", board.names[centre or 0])
            start = board.full ^ self._hole(board, "vacancy")
        if not start:
            raise BadOption("the board has no peg to start with")
        settings.setdefault("finish", "any" if centre is None else board.names[centre])
        self.arrange(board, start, board.full if settings["finish"] == "any" else self._hole(board, "finish"))

    def _hole(self, board: Board, option: str) -> int:
        if (cell := board.cell(self.settings[option])) is None:
            holes = " ".join(sorted(board.names))
            raise BadOption(f"option '{option}': {self.settings[option]} is no hole. The holes are {holes}")
        return 1 << cell
