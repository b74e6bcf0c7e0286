from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.options import Option, rows_and_columns, whole_number
from coupsur.games.families.armies.halma import Halma
from coupsur.games.families.armies.rules import SIZE, drawn_start

TRIANGLES = {"10": 4, "6": 3, "3": 2, "1": 1}  # the side of the triangular camp, by the number of men


class EnAvant(Halma):
    """Each side has ten men in a corner, its camp. A man steps to an adjacent empty cell in any of the eight
    directions, or jumps an adjacent man of either colour into the empty cell beyond. It may jump on in the same
    move, turning as it likes, and may stop after any jump. Nothing is captured.

    The first to fill the other's camp wins. A side loses if it has a man in its own camp after its thirtieth
    move, or after any later one.

    A position ends in `r` or `y`, for the side to move, then the number of moves that this side has made, which
    stops at 30. A move names its ends, `a1-c5`; the whole chain, `a1-c3-c5`, is read too.
    """

    name = "en-avant"
    options = (
        SIZE,
        Option("men", "10", "Each side's men; on a smaller board, fewer unless given.", tuple(TRIANGLES)),
        Option(
            "deadline", "30", "The move by which a side must leave its camp.", ("none",), whole_number(1, 100)
        ),
        drawn_start("RY"),
    )
    assumptions = (
        "The camps are triangles of ten, red's at a1 and yellow's at h8, and red moves first.",
        "The thirtieth move is each player's own.",
        "A chain of jumps may pass through a camp, since only its end counts. It may not end where it began.",
    )

    def opening_mark(self, rank: int, file: int, ranks: int, files: int) -> str:
        side = TRIANGLES[self.settings["men"]]
        return self.mark_if(rank + file < side, ranks + files - 2 - rank - file < side)

    def setup(self) -> None:
        settings = self.settings
        if "board" in settings:
            if "men" in self.given:
                raise BadOption("a drawn board places its own men, so it takes no option 'men'")
            del settings["men"]
        else:
            self._choose_men(*rows_and_columns(settings["size"]))
        self.encamp(self.muster(), 0 if settings["deadline"] == "none" else int(settings["deadline"]))

    def _choose_men(self, ranks: int, files: int) -> None:
        if "men" not in self.given:
            self.settings["men"] = next(
                men for men, side in TRIANGLES.items() if side <= min(ranks, files) // 2
            )
        side = TRIANGLES[self.settings["men"]]
        if side > min(ranks, files) or 2 * side >= ranks + files - 1:
            raise BadOption(f"two camps of {self.settings['men']} men do not fit apart on {ranks}x{files}")
