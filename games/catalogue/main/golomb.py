from coupsur.games.contract.options import Option, read_size
from coupsur.games.equipment.board import DRAWN_BOARD, chosen_board
from coupsur.games.families.grid.rules import MOST_CELLS
from coupsur.games.families.placement import LAST, PIECES, Placement


class Golomb(Placement):
    """The board starts empty, and the twelve pentominoes belong to both players. On your turn, choose a
    piece that has not been played, turn or flip it as you like, and lay it on empty cells. Whoever lays
    the last piece wins.

    A move names the piece and the cells that it covers, in any order: `N:c5d5d4e4f4`.
    """

    name = "golomb"
    options = (
        Option("size", "8x8", f"Rows by columns, up to {MOST_CELLS} cells.", read=read_size),
        PIECES,
        LAST,
        DRAWN_BOARD,
    )
    assumptions = ("The board is 8×8, as Golomb played it. The rule book gives no size.",)

    def setup(self) -> None:
        self.arrange(chosen_board(self.settings).limit(MOST_CELLS, self.name))
