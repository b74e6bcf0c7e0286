from collections.abc import Sequence

from coupsur.games.contract.errors import BadOption, ImpossiblePosition, excerpt
from coupsur.games.contract.options import Option, read_size
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import DIAGONAL, Point, mask_of
from coupsur.games.equipment.chequerboard import Chequerboard
from coupsur.games.families.hunt.chase import MOST_CELLS, PREY, Chase, ambushes, travel
from coupsur.games.families.hunt.rules import Hunt


def _downwards(_: Point) -> Sequence[Point]:
    return [(down, right) for down, right in DIAGONAL if down > 0]


class EssaieDeMAttraper(Hunt):
    """Fox and hounds, on the dark squares of a chequerboard. Four hounds start on the top rank, and step
    diagonally downwards. The fox starts on the bottom rank, moves first, and steps along any diagonal. A
    hound may also capture the fox, by jumping it downwards into the empty square beyond.

    The fox wins on reaching the top rank, or when no hound can move. The hounds win by capturing the fox, or
    when it cannot move. The book's fox is the red piece, and its hounds are the yellow ones.

    A position ends in `f` or `h`, for the side to move. Moves are `e1-d2` and `d4xf2`.
    """

    name = shared_name = "essaie-de-m-attraper"
    sides = ("hounds", "fox")
    pieces = "HF"
    prey_column = "hounds"
    can_cycle = False
    options = (
        Option("size", "8x8", "Rows by columns. The hounds fill the top rank.", read=read_size),
        Option("capture", "yes", "Whether a hound may jump the fox. The classic game has no.", ("yes", "no")),
        Option(
            "fox",
            None,
            "Its first square, if not the middle of rank 1.",
            read=lambda text: text.strip().lower(),
        ),
        Option("first", "fox", "Who moves first.", sides),
    )
    assumptions = (
        "The fox starts on e1, and moves first.",
        "A hound jumps only forwards, and need not jump.",
    )

    def setup(self) -> None:
        board = Chequerboard(self.settings["size"], MOST_CELLS, self.name)
        top, bottom = board.rank(board.height), board.rank(1)
        fox = board.cell(self.settings.get("fox", board.names[bottom[board.width // 4]]))
        if fox is None or fox in top:
            raise BadOption(
                f"option 'fox': {excerpt(self.settings['fox'])} is no dark square below the top rank"
            )
        ways = travel(board, _downwards, lambda _: DIAGONAL)
        ways["jumps"] = [[] for _ in board.points]
        if self.settings["capture"] == "yes":
            ways["ambushes"] = ambushes(board, _downwards)
        chase = Chase(
            hunters=1, chains=False, drops=0, captures=0, survivors=len(top) - 1, refuge=mask_of(top), **ways
        )
        self.arrange(board, chase, (mask_of(top), 1 << fox, self.sides.index(self.settings["first"]), 0))

    def check(self, state: State) -> None:
        super().check(state)
        if (hounds := state[PREY].bit_count()) != (pack := self.chase.survivors + 1):
            raise ImpossiblePosition(f"impossible position: it has {hounds} H, and the game has {pack}")
