import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import BadOption, excerpt
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import cells_of, mask_of
from coupsur.games.families.double_ends import have_ended_twice, refuse_double_end
from coupsur.games.families.hunt.chase import MOST_CELLS, PREY, Chase
from coupsur.games.families.hunt.siege import Siege, board_option

STARTS = {
    "cross": "__...__/__...__/..W.W../SSSSSSS/SSSSSSS/__SSS__/__SSS__",
    "medium": "_..._/_W.W_/SSSSS/SSSSS/_SSS_",
    "small": "_.W._/SSSSS/_SSS_",
}


class LoupsEtBrebis(Siege):
    """Twenty sheep make for the fold, the upper nine points, which two wolves guard. A sheep steps up or
    sideways, never down and never diagonally. A wolf steps along any line, or jumps an adjacent sheep into
    the empty point beyond and removes it. It may jump on in the same move, and may stop after any jump. Rows
    and columns are lines, and diagonals run through every second point, starting from the top left of the
    drawing. On the cross, those are c7, d4 and the like.

    The sheep win by filling the fold, and the wolves with eleven captures. A side that cannot move loses.

    A position ends in `s` or `w`, for the side to move. Moves are `d4-d5` and `c5xc3xe3`.
    """

    name = shared_name = "loups-et-brebis"
    sides = ("sheep", "wolves")
    pieces = "SW"
    prey_column = "sheep"
    options = (
        board_option(STARTS, pieces, "S for a sheep, W for a wolf"),
        Option(
            "captures",
            "11",
            "The captures with which the wolves win. On other boards: those that leave too few to fill the fold.",
            read=whole_number(1, MOST_CELLS),
        ),
        Option("first", "sheep", "Who moves first.", sides),
        Option(
            "fold",
            None,
            "Its points, as c7,d7,e7. By default, the files of the top rank, down to the lowest wolf.",
            read=lambda text: ",".join(text.lower().replace(",", " ").split()),
        ),
    )
    assumptions = (
        "The board is the 33-point cross, with diagonals through every second point.",
        "The fold is the upper nine points, and the wolves start on its two lower corners.",
        "The sheep fill the lower four ranks, and move first.",
        "The book ends the game at 11 captures, and also below nine sheep, which takes 12. We follow the first.",
        "A wolf need not capture.",
    )

    def setup(self) -> None:
        (sheep, wolves), ways = self.set_out(STARTS)
        if not sheep or not wolves:
            raise BadOption("option 'board': draw the start, with some S and some W")
        fold, flock = self._fold(wolves), sheep.bit_count()
        if not 0 < fold.bit_count() <= flock:
            raise BadOption(f"{flock} sheep cannot fill a fold of {fold.bit_count()}: set the option 'fold'")
        if self.settings["board"] != "cross" and "captures" not in self.given:
            self.settings["captures"] = str(flock - fold.bit_count() + 1)
        if (survivors := flock - int(self.settings["captures"])) < 0:
            raise BadOption(f"there are only {flock} sheep: lower the option 'captures'")
        chase = Chase(
            hunters=wolves.bit_count(),
            chains=True,
            drops=0,
            captures=0,
            survivors=survivors,
            fold=fold,
            **ways,
        )
        self.arrange(self.board, chase, (sheep, wolves, self.sides.index(self.settings["first"]), 0))

    def check(self, state: State) -> None:
        super().check(state)
        refuse_double_end(self, state, "the sheep fill the fold and the wolves have all their captures")

    def _fold(self, wolves: int) -> int:
        board = self.board
        if "fold" not in self.settings:
            lowest = board.points[cells_of(wolves)[-1]][0]
            return mask_of(cell for (r, c), cell in board.at.items() if r <= lowest and (0, c) in board.at)
        names = self.settings["fold"].split(",")
        if unknown := [name for name in names if name not in board.names]:
            raise BadOption(f"option 'fold': {excerpt(unknown[0])} is not a point of the board")
        return mask_of(map(board.names.index, names))


@have_ended_twice.register
def _have_both_won(rules: LoupsEtBrebis, positions: Array) -> Array:
    sheep, chase = positions[:, PREY], rules.chase
    return (sheep & chase.fold == chase.fold) & (np.bitwise_count(sheep) <= chase.survivors)
