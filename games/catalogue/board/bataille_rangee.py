from coupsur.games.contract.options import Option, whole_number
from coupsur.games.families.armies.bitboards import EVERY_WAY, STRAIGHT
from coupsur.games.families.armies.rules import SIZE, drawn_start
from coupsur.games.families.armies.skirmish import Skirmish
from coupsur.games.families.armies.skirmish_kernels import MARCH


class BatailleRangee(Skirmish):
    """Each side has twelve men. A man moves along its row or its column, by exactly as many cells as that line
    holds men of both colours, itself included. It may pass over friends but not over enemies. It ends on an
    empty cell, or on an enemy, which it takes.

    Take six enemies to win. A side that cannot move loses.

    A position ends in `r` or `y`, for the side to move. Moves are `b1-b3`, and `b3xe3` when they capture.
    """

    name = "bataille-rangee"
    style = MARCH
    options = (
        SIZE,
        Option(
            "captures",
            "6",
            "The captures that win; on another board, half the smaller army unless given. Taking all always wins.",
            read=whole_number(1, 64),
        ),
        Option(
            "diagonals", "no", "Whether men also move along diagonals, as in Lines of Action.", ("no", "yes")
        ),
        drawn_start("RY"),
    )
    assumptions = (
        "The start is that of Lines of Action: red on the first and last ranks, yellow on the outer files, and "
        "the corners empty.",
        "Red moves first.",
    )

    def opening_mark(self, rank: int, file: int, ranks: int, files: int) -> str:
        at_end, at_side = rank in (0, ranks - 1), file in (0, files - 1)
        return self.mark_if(at_end and not at_side, at_side and not at_end)

    def setup(self) -> None:
        armies = self.muster()
        if "captures" not in self.given:
            self.settings["captures"] = str((min(self.strengths) + 1) // 2)
        self.ways = EVERY_WAY if self.settings["diagonals"] == "yes" else STRAIGHT
        self.engage(armies, captures=int(self.settings["captures"]))
