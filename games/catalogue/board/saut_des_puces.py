import re

from coupsur.games.contract.errors import BadOption, excerpt
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import Board
from coupsur.games.equipment.drawing import setting
from coupsur.games.equipment.lined_board import show_with_lines
from coupsur.games.families.draughts.movement import MOST_CELLS, Ways, along
from coupsur.games.families.draughts.rules import Draughts

FELLI = "W_W_W/_WWW_/__.__/_BBB_/B_B_B"
FELLI_LINES = "a5-c5-e5,b4-c4-d4,b2-c2-d2,a1-c1-e1,a5-b4-c3-d2-e1,e5-d4-c3-b2-a1,c5-c4-c3-c2-c1"
_MOST_LINES_THROUGH_A_POINT = 4


class SautDesPuces(Draughts):
    """Six counters a side fill two triangles, which meet at one empty point. A counter steps to the next
    point along a line, in any direction, or jumps an adjacent enemy into the empty point beyond and removes
    it. It may jump on in the same move, turning if it likes, and may stop after any jump.

    A side with no counter, or no move, has lost.

    A position ends in `w` or `b`, for the side to move. Moves are `c4-c3` and `c2xc4`.
    """

    name = "saut-des-puces"
    sides = ("white", "blue")
    pieces = "WB"
    options = (
        Option(
            "board",
            "felli",
            "A file that draws the start: W, B, . for an empty point and _ for none.",
            ("felli",),
            lambda text: setting(text, "WB"),
            file=True,
        ),
        Option(
            "lines",
            None,
            "The board's lines, as a1-c1-e1,a1-b2-c3. A drawn board has by default its rows and columns.",
            read=lambda text: ",".join(re.split(r"[\s,;]+", text.strip().lower())),
        ),
        Option(
            "capture", "optional", "A compulsory chain must also be finished.", ("optional", "compulsory")
        ),
    )
    assumptions = (
        "The book's diagram is lost: the board is that of Felli, 13 points in two triangles joined at the apex.",
        "White moves first, and no capture is compulsory.",
    )

    def setup(self) -> None:
        drawing = FELLI if self.settings["board"] == "felli" else self.settings["board"]
        self.board = Board(drawing.split("/")).limit(MOST_CELLS, self.name)
        if not all(armies := self.masks(drawing)):
            raise BadOption("option 'board': draw the start, with some W and some B")
        gait = along(self.board, self._lines())
        if any(
            len(set(jumps)) < len(jumps) or len(jumps) > 2 * _MOST_LINES_THROUGH_A_POINT
            for jumps in gait.jumps
        ):
            raise BadOption("option 'lines': name each line once, and at most four through any point")
        ways = Ways([gait, gait], compulsory=self.settings["capture"] == "compulsory")
        self.arrange(self.board, ways, (*armies, 0))

    def show(self, state: State) -> str:
        return show_with_lines(self.board, self.marks(state), self.links())

    def _lines(self) -> list[list[int]]:
        board = self.board
        if "lines" not in self.settings and self.settings["board"] != "felli":
            ends = [(cell, r, c, way) for (r, c), cell in board.at.items() for way in ((0, 1), (1, 0))]
            return [
                list(board.ray(cell, way))
                for cell, r, c, way in ends
                if (r - way[0], c - way[1]) not in board.at
            ]
        lines = [line.split("-") for line in self.settings.get("lines", FELLI_LINES).split(",")]
        for names in lines:
            if not 2 <= len(set(names) & set(board.names)) == len(names):
                raise BadOption(
                    f"option 'lines': {excerpt('-'.join(names))} is not a line of distinct points"
                )
        return [list(map(board.names.index, names)) for names in lines]
