from coupsur.games.contract.options import Option, read_size
from coupsur.games.equipment.board import DRAWN_BOARD, chosen_board
from coupsur.games.equipment.polyominoes import PENTOMINOES, read_pieces, standard_pieces
from coupsur.games.families.grid.rules import MOST_CELLS
from coupsur.games.families.packing import Tiling


class Pentaminos(Tiling):
    """A puzzle for one. The twelve pentominoes are the shapes that five squares can make, edge to edge, and
    each is named after the letter that it resembles. Lay them down one at a time, turned or flipped as you
    like, without overlap. You win when every piece is used and the figure is covered.

    A move names a piece and its cells, `I:a1a2a3a4a5`. `coupsur pack` counts and draws the packings, and
    also takes boxes and larger figures.
    """

    name = "pentaminos"
    options = (
        Option("size", "6x10", f"Rows by columns, up to {MOST_CELLS} cells.", read=read_size),
        DRAWN_BOARD,
        Option(
            "pieces",
            PENTOMINOES,
            "Letters, with O for the square of four and Y*10 for ten copies, or a file of drawn pieces.",
            read=standard_pieces,
            file=True,
        ),
        Option("flips", "yes", "Whether a piece may be turned over.", ("yes", "no")),
        Option(
            "gaps", None, "Whether the pieces may leave cells free. They may not, unless said.", ("yes", "no")
        ),
    )

    def setup(self) -> None:
        flips, gaps = self.settings["flips"] == "yes", self.settings.get("gaps") == "yes"
        self.arrange(chosen_board(self.settings), read_pieces(self.settings["pieces"], flips), flips, gaps)
