from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.dice import NEXT, OWN, SEAT, WON
from coupsur.games.families.dice.lanes import LENGTH
from coupsur.games.families.dice.seats import PLAYERS, Seats, players

_LENGTH = 1


@kernel
def after_throw(data: Array, position: Array, lane: int) -> int:
    if lane >= data[PLAYERS]:
        return NEXT
    position[OWN + lane] = min(position[OWN + lane] + (2 if lane == position[SEAT] else 1), data[_LENGTH])
    if position[OWN + lane] < data[_LENGTH]:
        return NEXT
    position[SEAT] = lane
    return WON


class CoursPetitCheval(Seats):
    """Each player has a lane, numbered from 1. Throw one die. If it shows your own lane, move two squares; if
    it shows a rival's, that rival moves one. The first to the end wins, whoever threw.

    A position gives the squares that each player has covered, then the side to move: `4 7 second`.
    """

    name = "cours-petit-cheval"
    family = "race"
    unit = "square"
    options = (players(2, 4), LENGTH)
    assumptions = (
        "The finish is 12 steps from the start: the book has lost its board.",
        "The finish needs no exact throw. A 5, a 6 or an empty lane moves nobody, and the die passes on.",
    )
    after_throw = staticmethod(after_throw)

    def setup(self) -> None:
        self.goal = int(self.settings["length"])
        self.arrange((0,), self.goal)
