from coupsur.games.contract.options import Option, read_size
from coupsur.games.equipment.board import DRAWN_BOARD, chosen_board
from coupsur.games.families.grid.rules import MOST_CELLS
from coupsur.games.families.towers import Towers, read_tiles


class GratteCiel(Towers):
    """Each side has ten tiles of its own: one of five cells, two of four, three of three and four of two. On
    your turn, lay any one of yours on empty cells. Whoever cannot lay a tile loses.

    A position draws covered cells as X. Then come `f` or `s` for the side to move, the first side's tiles and
    the second's, each tile written as its length, and `-` for none. A move names the ends of its tile, `a1-a5`.
    """

    name = "gratte-ciel"
    options = (
        Option("size", "8x8", f"Rows by columns, up to {MOST_CELLS} cells.", read=read_size),
        Option(
            "tiles",
            "5443332222",
            "Each side's tiles: the lengths of straight ones, or any shapes, given as pieces are for pentaminos.",
            read=read_tiles,
            file=True,
        ),
        DRAWN_BOARD,
    )
    assumptions = (
        "The tiles are straight, and lie along a row or a column.",
        "The board is 8×8. The box has two boards, which the book does not show: draw them with board=FILE.",
    )

    def setup(self) -> None:
        self.deal(chosen_board(self.settings).limit(MOST_CELLS, self.name), self.settings["tiles"])
