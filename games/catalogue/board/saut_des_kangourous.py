from coupsur.games.equipment.board import cells_of, mask_of
from coupsur.games.families.armies.bitboards import SLANTED
from coupsur.games.families.armies.rules import SIZE, drawn_start
from coupsur.games.families.armies.skirmish import Skirmish
from coupsur.games.families.armies.skirmish_kernels import LEAP


class SautDesKangourous(Skirmish):
    """Each side has eight men on the light cells. A man slides any distance along a diagonal, forwards or
    backwards, over empty cells. To capture, it runs up to an enemy, jumps it and lands on the cell just behind,
    which must be empty. It may then take the next enemy on that diagonal in the same way, but it never turns.

    Take every enemy to win. A side that cannot move loses.

    A position ends in `r` or `y`, for the side to move. Moves are `a2-d5`, and `a2xg8` when they capture.
    """

    name = "saut-des-kangourous"
    style, ways = LEAP, SLANTED
    options = (SIZE, drawn_start("RY"))
    assumptions = (
        "Each side fills the light cells of its first two ranks; on a board of fewer than six ranks, of its first.",
        "The cell a1 is dark, and red moves first.",
        "Capture is optional, and a man may stop after any jump. It may take three, where a diagonal allows.",
    )

    def opening_mark(self, rank: int, file: int, ranks: int, files: int) -> str:
        deep, is_light = 2 if ranks >= 6 else 1, (rank + file) % 2 == 1
        return self.mark_if(is_light and rank < deep, is_light and rank >= ranks - deep)

    def setup(self) -> None:
        armies = self.muster()
        colours = [sum(point) % 2 for point in self.board.points]
        light = colours[cells_of(armies[0])[0]]
        self.engage(armies, cells=mask_of(cell for cell, colour in enumerate(colours) if colour == light))
