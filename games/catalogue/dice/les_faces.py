from math import comb

from coupsur.games.contract.options import Option, whole_number
from coupsur.games.families.dice.lanes import Lanes
from coupsur.games.families.dice.seats import players

POINTS = (0, 0, 0, 1, 1, 2, 3)  # by the number of counters face up


class LesFaces(Lanes):
    """Toss six counters. Three or four face up score a point, five score two, and all six score three. The
    first to 15 points wins.

    A position gives each player's points, then the side to move: `9 12 second`. A move is the number face up.
    """

    name = "les-faces"
    options = (players(1, 2), Option("goal", "15", "The points that win.", read=whole_number(1, 200)))
    assumptions = ("A counter falls face up half the time, and none misses the lid.",)

    def setup(self) -> None:
        self.throws = {str(faces): comb(6, faces) for faces in range(7)}
        self.lay_out(int(self.settings["goal"]))

    def advance(self, place: int, throw: str) -> int:
        return min(place + POINTS[int(throw)], self.goal)
