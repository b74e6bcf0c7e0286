from coupsur.games.contract.options import Option
from coupsur.games.equipment.board import TRIANGULAR, Board, mask_of
from coupsur.games.families.marbles.rules import SEED, shaken
from coupsur.games.families.pegs import Pegs, hexagon

_MARBLES = 48
_EMPTY_AT_FIRST = "e5 d5 f5 e4 e6 d6 f4 a9 e9 a5 i5 e1 i1"


class MarbleSolitaire(Pegs):
    """You play alone, with 48 marbles in the 61 holes of a hexagon. A marble jumps a neighbour into the free
    hole just beyond, and the marble jumped is removed. The fewer are left, the better. One is the goal, in any
    hole.

    A move is one jump: `e8xe6`. The hexagon is sheared onto the grid, so that its third direction is the
    diagonal that falls to the right.
    """

    name = "pile-ou-face-8"
    is_scored = True
    options = (Option("seed", None, "Shake the marbles into a random start.", read=SEED),)
    assumptions = ("Unless shaken, the seven central holes and the six corners start empty.",)

    def setup(self) -> None:
        board = Board(hexagon(5).split("/"), TRIANGULAR)
        start = board.full ^ mask_of(map(board.names.index, _EMPTY_AT_FIRST.split()))
        if "seed" in self.settings:
            start = mask_of(next(shaken(board.size, int(self.settings["seed"])))[:_MARBLES])
        self.arrange(board, start, board.full)
