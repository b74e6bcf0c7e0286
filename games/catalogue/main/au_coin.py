from collections.abc import Sequence
from itertools import pairwise

from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import Board
from coupsur.games.equipment.drawing import setting
from coupsur.games.families.hunt.chase import (
    HUNTERS,
    MOST_CELLS,
    PREY,
    SIDE,
    Chase,
    along_lines,
    corners,
    every_way,
    orthogonally,
    travel,
)
from coupsur.games.families.hunt.rules import Hunt

STARTS = {
    "15": "__...__/__...__/......./W..B..W/WWWWWWW/__WWW__/__WWW__",
    "13": "__...__/__...__/......./...B.../WWWWWWW/__WWW__/__WWW__",
    "17": "__...__/__...__/W.....W/W..B..W/WWWWWWW/__WWW__/__WWW__",
}
SURVIVORS = 3
ROUND_TRIPS = 2


class AuCoin(Hunt):
    """Fifteen white counters try to trap one blue counter. A white steps to the next cell along a row or a
    column, backwards too. Blue steps in any of the eight directions, or jumps an adjacent white into the
    empty cell beyond and removes it. Blue may jump on in the same move, and may stop after any jump.

    White wins when blue cannot move. Blue wins when three whites or fewer are left. With `blocked=corner`,
    white wins only by blocking blue in a corner. A blue that is blocked elsewhere plays `pass`, and white
    must move again.

    A position ends in `w` or `b`, for the side to move. Moves are `c3-c4` and `d4xd2xf4`. The book also
    forbids moving a counter to and fro more than twice running. A value ignores the moves that came before.
    """

    name = shared_name = "au-coin"
    sides = ("white", "blue")
    pieces = "WB"
    prey_column = "whites"
    options = (
        Option("whites", "15", "How many whites start.", tuple(STARTS)),
        Option("first", "white", "Who moves first.", sides),
        Option(
            "diagonals",
            "all",
            "Blue's diagonals: all, or only through every second cell, starting from the top left of the "
            "drawing. On the cross, those are c7, d4 and the like.",
            ("all", "lines"),
        ),
        Option("endless", "draw", "The result of endless play.", ("draw", "white-loses", "blue-loses")),
        Option("blocked", "anywhere", "Where a blue that cannot move has lost.", ("anywhere", "corner")),
        Option(
            "board",
            None,
            "A file that draws the start: W, B, . for an empty cell and _ for none.",
            read=lambda text: setting(text, "WB"),
            file=True,
        ),
    )
    assumptions = (
        "The board is the 33-cell cross, and blue starts in its centre.",
        "The whites fill the lower three ranks, plus a4 and g4; 13 leave those two out, and 17 add a5 and g5.",
        "Blue has a diagonal wherever both cells exist, and loses when blocked anywhere, not only in a corner.",
        "With blocked=corner, a corner is a cell at an end of both its row and its column. The cross has eight: "
        "c7, e7, a5, g5, a3, g3, c1 and e1.",
        "The book has each side move at every turn, and does not say what a blue does when it is blocked "
        "elsewhere. With blocked=corner, it passes, and white moves again.",
        "The book's rule against stalling names no side, so endless play is a draw.",
        "To and fro is a move and its return, so the fifth move between the same two cells is refused.",
    )

    def forbids(self, history: Sequence[State], child: State) -> str | None:
        positions, side = [*history, child], history[-1][SIDE]
        own = list(pairwise(positions))[::-2][: 2 * ROUND_TRIPS + 1]
        paths = {
            before[side] ^ after[side] if before[1 - side] == after[1 - side] else 0 for before, after in own
        }
        if len(own) > 2 * ROUND_TRIPS and len(paths) == 1 and 0 not in paths:
            return (
                "the rule against shuttling: a counter may go to and fro between two cells only twice running"
            )
        return None

    def why_illegal(self, state: State, move: str) -> str:
        if move == "pass" and self.chase.passes:
            return "only a blue that cannot move may pass. "
        return super().why_illegal(state, move)

    def setup(self) -> None:
        settings = self.settings
        if "board" in settings and "whites" in self.given:
            raise BadOption("a drawn board places its own whites, so it takes no option 'whites'")
        drawing = settings.get("board") or STARTS[settings["whites"]]
        if "board" in settings:
            del settings["whites"]
        self.board = Board(drawing.split("/")).limit(MOST_CELLS, self.name)
        whites, blue = self.masks(drawing)
        if blue.bit_count() != 1 or whites.bit_count() <= SURVIVORS:
            raise BadOption(f"option 'board': draw the start, with one B and more than {SURVIVORS} W")
        ways = travel(self.board, orthogonally, every_way if settings["diagonals"] == "all" else along_lines)
        passes = self.board.full & ~corners(self.board) if settings["blocked"] == "corner" else 0
        chase = Chase(hunters=1, chains=True, drops=0, captures=0, survivors=SURVIVORS, passes=passes, **ways)
        self.arrange(self.board, chase, (whites, blue, self.sides.index(settings["first"]), 0))
        self.endless_winner = {"white-loses": HUNTERS, "blue-loses": PREY}.get(settings["endless"])
