import re
from collections.abc import Sequence

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.dice import NEW_TURN, OWN, SEAT, WON
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.families.dice.seats import Own, Seats, players

_PIECES, _EQUAL = 1, 2


@kernel
def after_throw(data: Array, position: Array, higher: int) -> int:
    if higher == _EQUAL:
        return NEW_TURN
    position[OWN + higher] += 1
    if position[OWN + higher] < data[_PIECES]:
        return NEW_TURN
    position[SEAT] = higher
    return WON


class DeContreDe(Seats):
    """Both players throw a die at once, and the higher throw wins a piece. The first to win twelve wins the game.

    A position gives the pieces that each has won: `7 9`. A turn is one throw by both, written as the two dice,
    such as `5-3`, or by its result: `first`, `second` or `equal`.
    """

    name = "de-contre-de"
    unit = "pieces"
    options = (players(2, 2), Option("pieces", "12", "The pieces that win.", read=whole_number(1, 200)))
    assumptions = ("Equal throws win nothing, and count as a turn.",)
    after_throw = staticmethod(after_throw)

    def setup(self) -> None:
        self.throws = {"first": 15, "second": 15, "equal": 6}
        self.goal = int(self.settings["pieces"])
        self.arrange((0,), self.goal)

    def standard_move(self, text: str) -> str:
        if not (pair := re.fullmatch(r"([1-6])[+-]([1-6])", text)):
            return text
        return "equal" if pair[1] == pair[2] else "first" if pair[1] > pair[2] else "second"

    def check(self, owns: Sequence[Own], seat: int, stage: int) -> None:
        if seat:
            raise ImpossiblePosition("both throw at once, so leave out the side to move")
