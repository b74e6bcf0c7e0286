from coupsur.games.contract.options import Option, whole_number
from coupsur.games.families.armies.amazons import Amazons
from coupsur.games.families.armies.rules import SIZE, drawn_start


class QuatreCavaliers(Amazons):
    """Each side has four knights and twenty arrows. A knight moves any distance along a row, a column or a
    diagonal, then shoots an arrow from there in the same way. The arrow stays where it lands. Neither a knight
    nor an arrow may pass over or land on a knight or an arrow, and nothing is captured.

    A side whose knights are all blocked loses. When the arrows are spent, the side with fewer knights blocked
    wins, and equal numbers are a draw.

    A position draws arrows as X, and ends in `r` or `y`, for the side to move. In the move `a3-a5/c5`, the arrow
    lands on c5.
    """

    name = "quatre-cavaliers"
    options = (
        SIZE,
        Option(
            "arrows",
            "20",
            "Each side's arrows. With 32 they never run out, as in Amazons.",
            read=whole_number(1, 32),
        ),
        drawn_start("RYX"),
    )
    assumptions = (
        "Red starts on a3, c1, f1 and h3, yellow on a6, c8, f8 and h6, and red moves first.",
        "Smaller boards have that start to scale; with a side of three cells, one knight each in opposite corners.",
        "Each side has 20 arrows, so the count comes after the 40th.",
        "While arrows remain, a side that is blocked loses only when its turn comes.",
    )

    def opening_mark(self, rank: int, file: int, ranks: int, files: int) -> str:
        if min(ranks, files) < 4:
            return self.mark_if((rank, file) == (0, 0), (rank, file) == (ranks - 1, files - 1))
        posts, inwards = {(0, (files - 1) // 3), ((ranks - 1) // 3, 0)}, min(file, files - 1 - file)
        return self.mark_if((rank, inwards) in posts, (ranks - 1 - rank, inwards) in posts)

    def setup(self) -> None:
        self.arm(self.muster(), int(self.settings["arrows"]))
