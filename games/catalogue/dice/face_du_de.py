from math import comb

from coupsur.games.contract.options import Option, whole_number
from coupsur.games.families.dice.lanes import Lanes
from coupsur.games.families.dice.seats import players

COUNTERS = 6


class FaceDuDe(Lanes):
    """Throw a die together with six counters. You score a point if the die shows the number of counters that
    fall face up. The first to five points wins.

    A position gives each player's points, then the side to move: `3 1 second`. A move is `match` or `miss`.
    """

    name = "face-du-de"
    options = (players(1, 6), Option("goal", "5", "The points that win.", read=whole_number(1, 100)))
    assumptions = ("A counter falls face up half the time.",)

    def setup(self) -> None:
        matches = sum(comb(COUNTERS, die) for die in range(1, 7))
        self.throws = {"match": matches, "miss": 6 * 2**COUNTERS - matches}
        self.lay_out(int(self.settings["goal"]))

    def advance(self, place: int, throw: str) -> int:
        return min(place + (throw == "match"), self.goal)
