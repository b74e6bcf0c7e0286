from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.options import Option, read_size, whole_number
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import EMPTY, Board, chosen_board, mask_of
from coupsur.games.equipment.drawing import FILLED, UNFILLED, Drawing, setting
from coupsur.games.families.hunt.chase import HUNTERS, MOST_CELLS, PREY, Chase, along_lines, travel
from coupsur.games.families.hunt.rules import Hunt

REPETITION = Option("repetition", "goats-lose", "The result of endless play.", ("goats-lose", "draw"))


def _read_board(text: str) -> str:
    """Read a drawn board: a start with its bears, or else a figure of the points alone."""
    drawing = Drawing.read(text, "B" + UNFILLED + FILLED, filled=FILLED)
    if drawing.used("b") or not drawing.used(FILLED):
        return setting(text, "B")
    return "/".join(drawing.figure()).replace("#", EMPTY)


class OursEtChevres(Hunt):
    """Four bears start in the corners, and the goats move first. They drop their twenty goats one a turn on
    empty points, and only then step along the lines. A bear steps along a line, or jumps one adjacent goat
    into the empty point beyond and captures it. Rows and columns are lines, and diagonals run through every
    second point, starting from the top left corner: on 5×5, through a5, c5, b4 and the like.

    The goats win when no bear can move. The bears win with five captures. A repeated position loses for the
    goats, so whatever they cannot force is a win for the bears, with no remoteness.

    A position ends in `g` or `b`, for the side to move, and the number of goats captured. Moves are `c1`,
    `a1-b2` and `a1xc3`. A value ignores the positions that came before.
    """

    name = shared_name = "ours-et-chevres"
    sides = ("goats", "bears")
    pieces = "GB"
    options: ClassVar[tuple[Option, ...]] = (
        Option("size", "5x5", "Rows by columns.", read=read_size),
        Option("goats", "20", "How many goats are dropped.", read=whole_number(1, MOST_CELLS)),
        Option("captures", "5", "The captures with which the bears win.", read=whole_number(1, MOST_CELLS)),
        Option(
            "board",
            None,
            "A file that draws the board: B for a bear, . for an empty point and _ for none.",
            read=_read_board,
            file=True,
        ),
        REPETITION,
    )
    assumptions: ClassVar[tuple[str, ...]] = ("The book's diagram is lost: the board is that of Bagh-Chal.",)

    def setup(self) -> None:
        self.board = board = chosen_board(self.settings).limit(MOST_CELLS, self.name)
        goats, captures = int(self.settings["goats"]), int(self.settings["captures"])
        bears = self._bears(board)
        if captures > goats:
            raise BadOption(
                f"the bears cannot capture {captures} of {goats} goats: lower the option 'captures'"
            )
        if goats > (room := board.size - bears.bit_count()):
            raise BadOption(f"this board has room for {room} goats, not {goats}: lower the option 'goats'")
        ways = travel(board, along_lines, along_lines)
        chase = Chase(
            hunters=bears.bit_count(), chains=False, drops=goats, captures=captures, survivors=0, **ways
        )
        self.arrange(board, chase, (0, bears, PREY, 0))
        self.endless_winner = HUNTERS if self.settings["repetition"] == "goats-lose" else None

    def repetition(self, history: Sequence[State]) -> tuple[int | None, str] | None:
        if self.endless_winner == HUNTERS and history.count(history[-1]) > 1:
            return HUNTERS, "the rule on repetition: the goats lose when a position comes again"
        return super().repetition(history)

    def _bears(self, board: Board) -> int:
        """The bears' start: as drawn, or else one in each corner."""
        if "b" in self.settings.get("board", ""):
            return self.masks(self.settings["board"])[HUNTERS]
        corners = [(row, column) for row in (0, board.height - 1) for column in (0, board.width - 1)]
        if not set(corners) <= set(board.points):
            raise BadOption("option 'board': this board lacks a corner, so draw where the bears start, as B")
        return mask_of(board.at[corner] for corner in corners)


class BaghChal(OursEtChevres):
    """Ours et Chèvres as it is played in Nepal, where endless play is a draw. The two share their tables.

    Four bears start in the corners, and the goats move first. They drop twenty goats one a turn, and only
    then step along the lines. A bear steps, or jumps one adjacent goat and captures it. The goats win when no
    bear can move, and the bears win with five captures. Rows and columns are lines, and diagonals run through
    every second point, starting from the top left corner. `coupsur rules ours-et-chevres` gives the notation.
    """

    name = "bagh-chal"
    options = (*OursEtChevres.options[:-1], replace(REPETITION, default="draw"))
    assumptions = ()
