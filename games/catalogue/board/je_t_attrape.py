from coupsur.games.families.armies.bitboards import STRAIGHT
from coupsur.games.families.armies.rules import SIZE, drawn_start
from coupsur.games.families.armies.skirmish import Skirmish
from coupsur.games.families.armies.skirmish_kernels import FLANK


class JeTAttrape(Skirmish):
    """Each side has sixteen counters. A counter slides any distance along a row or a column, and never over
    another. Where it stops, it captures in two ways: it takes both of two enemies that stand on either side of
    it, and it takes a single enemy that stands between it and a friend. The three cells must be adjacent, in a
    row or in a column.

    Take every enemy to win. A side that cannot move loses.

    A position ends in `w` or `b`, for the side to move. Moves are `a3-a5`, and `d3xd5` when they capture.
    """

    name = "je-t-attrape"
    sides = ("white", "blue")
    pieces = "WB"
    style, ways = FLANK, STRAIGHT
    options = (SIZE, drawn_start(pieces))
    assumptions = (
        "Each side fills its own first and third ranks; on a board of fewer than six ranks, only its first.",
        "White moves first.",
        "A move makes every capture that it can, in its row and its column at once, and only with the counter moved.",
    )

    def opening_mark(self, rank: int, file: int, ranks: int, files: int) -> str:
        filled = (0, 2) if ranks >= 6 else (0,)
        return self.mark_if(rank in filled, ranks - 1 - rank in filled)

    def setup(self) -> None:
        self.engage(self.muster())
