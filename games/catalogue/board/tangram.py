from coupsur.games.contract.options import Option
from coupsur.games.families.tangram.figures import convex_figures, drawn, read_drawing
from coupsur.games.families.tangram.rules import Dissection, Tan

TANS = {
    "L": Tan(((0, 0), (2, 0), (0, 2)), copies=2),
    "M": Tan(((0, 0), (2, 0), (1, 1))),
    "P": Tan(((0, 0), (1, 0), (2, 1), (1, 1))),
    "Q": Tan(((0, 0), (1, 0), (1, 1), (0, 1))),
    "S": Tan(((0, 0), (1, 0), (0, 1)), copies=2),
}
CONVEX = convex_figures(area=8)


class Tangram(Dissection):
    """A puzzle for one. A square is cut into seven pieces: two large triangles (L), a medium one (M), two small
    ones (S), a parallelogram (P) and a little square (Q). Cover a figure with all seven, turned or flipped as you
    like, without overlap.

    Points are named as cells are in chess, a1 at the lower left. A move names a piece and its corners in any
    order, `L:a3c3c5`. A position lists the pieces laid, or is `empty`.

    To draw a figure, use # for a whole square, . for none, and b d p q (or ◣ ◢ ◤ ◥) for the half at the lower
    left, lower right, upper left and upper right. Any scale will do.
    """

    name = "tangram"
    options = (
        Option(
            "board",
            "square",
            "The figure: a convex one by name, or a file that draws it.",
            tuple(CONVEX),
            read=read_drawing,
            file=True,
        ),
    )
    assumptions = (
        "The corners of the figure and of the pieces lie on a grid whose squares are the size of the piece Q. "
        "A proof that there is no solution is a proof for that grid.",
        "The parallelogram may be flipped.",
    )

    def setup(self) -> None:
        board = self.settings["board"]
        self.arrange(CONVEX.get(board) or drawn(board), TANS)
