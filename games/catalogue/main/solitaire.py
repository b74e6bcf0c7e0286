import re
from collections.abc import Mapping, Sequence

from coupsur.games.contract.errors import BadOption, InputError, excerpt
from coupsur.games.contract.options import Option
from coupsur.games.equipment.board import EMPTY, ORTHOGONAL, TRIANGULAR, Board, Point, mask_of
from coupsur.games.equipment.drawing import NO_CELL, crop
from coupsur.games.equipment.drawing.pegs import peg_board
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
ALIASES = {
    **dict.fromkeys(("english", "anglais", "croix"), "cross"),
    **dict.fromkeys(("european", "européen", "europeen", "français", "francais"), "french"),
    "triangular": "triangle",
}


class _FromApex(Board):
    def rank_number(self, row: int) -> int:
        return row + 1


def _read_board(text: str) -> str:
    """A start, drawn in `o` and `.`, or else only the holes, drawn in `#`."""
    if name := ALIASES.get(text.strip().lower()):
        return name
    return _one_line(peg_board(text))


def _one_line(rows: list[str]) -> str:
    """Join the rows. A margin is added if dots in the corners could be misread as lying outside the board."""
    drawing = "/".join(rows)
    needs_margin = NO_CELL not in drawing and drawing.count(EMPTY) > 3 and drawing[0] == drawing[-1] == EMPTY
    return "/".join(row + NO_CELL * needs_margin for row in rows)


def _sheared(rows: list[str]) -> list[str] | None:
    """The rows of a triangular lattice, if they are drawn staggered, with a hole at every second column."""
    holes = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != NO_CELL}
    is_staggered = len({(r + c) % 2 for r, c in holes}) == 1 < len({c % 2 for _, c in holes})
    if not is_staggered or not any((r, c + 2) in holes for r, c in holes):
        return None
    at = {(r, (r + c) // 2): mark for (r, c), mark in holes.items()}
    columns = range(len(rows) + len(rows[0]))
    return crop(["".join(at.get((r, c), NO_CELL) for c in columns) for r in range(len(rows))])


def _laid_out(settings: dict[str, str]) -> tuple[Board, str]:
    """The board, and the mark on each hole. A staggered drawing is respelled in `settings`."""
    if settings["board"] in BOARDS:
        if "lattice" in settings:
            raise BadOption("option 'lattice' is for a drawn board; a named board has its own")
        drawing, ways = BOARDS[settings["board"]]
        rows = drawing.split("/")
    else:
        rows = crop(settings["board"].split("/"))
        if sheared := _sheared(rows):
            if settings.setdefault("lattice", "triangular") != "triangular":
                raise BadOption("option 'lattice': the rows are staggered, so the board is triangular")
            rows, settings["board"] = sheared, _one_line(sheared)
        ways = LATTICES[settings.get("lattice", "square")]
    from_apex = settings.get("names") == "apex"
    if from_apex and ways != TRIANGULAR:
        raise BadOption("option 'names': only a board on the triangular lattice is named from its apex")
    return (_FromApex if from_apex else Board)(rows, ways), "".join(rows).replace(NO_CELL, "")


def _read_hole(text: str) -> str:
    if not re.fullmatch(r"[a-z]{1,2}[0-9]{1,2}", name := text.strip().lower()):
        raise InputError(f"{excerpt(text)} is not the name of a hole, such as d4")
    return name


def _holes(settings: Mapping[str, str]) -> list[str]:
    return _laid_out(dict(settings))[0].names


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
            "The 33-hole cross (english), the 37-hole French board (european), another by name, or a file that "
            "draws the holes in #, or a start in o and .",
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
            "lattice",
            None,
            "The directions of jumps on a drawn board: square, unless its rows are staggered.",
            tuple(LATTICES),
        ),
        Option(
            "names",
            None,
            "Where a1 is: at the lower left as in chess, or at the apex of a triangle.",
            ("chess", "apex"),
        ),
    )

    def setup(self) -> None:
        settings = self.settings
        board, marks = _laid_out(settings)
        board.limit(MOST_HOLES, self.name)
        centre = board.at.get(((board.height - 1) // 2, (board.width - 1) // 2))
        if centre is not None and any(symmetry[centre] != centre for symmetry in board.symmetries):
            centre = None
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
