from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.options import Option, read_size, rows_and_columns
from coupsur.games.families.lights import MOST_CELLS, Lights


class FrantzAhikeskoss(Lights):
    """Each side has twelve pieces of its own, face down in a rectangle of 4×3, and first turns up any two.
    Then the sides take turns to press one of their pieces, which turns it over along with its neighbours in
    its row and its column. The first to have all twelve face up wins.

    The first side's board is drawn on the left, and `o` is a piece face up. A position ends in `f` or `s`,
    for the side to move, and then in `choose` while that side has yet to turn its two pieces. The choice is
    `a4c1`, and a press is `b2`.
    """

    name = "frantz-ahikeskoss"
    options = (Option("size", "4x3", "Rows by columns, of one side's board.", read=read_size),)
    assumptions = (
        "The two pieces that a side chooses do not turn their neighbours.",
        "The first side chooses, then the second, and then the first side presses.",
    )

    def setup(self) -> None:
        rows, columns = rows_and_columns(self.settings["size"])
        if not 3 <= rows * columns <= MOST_CELLS:
            raise BadOption(
                f"{self.name} takes from 3 to {MOST_CELLS} pieces a side, and not {rows * columns}"
            )
        self.arrange(rows, columns)
