from coupsur.games.contract.options import Option, whole_number
from coupsur.games.families.dice.lanes import Lanes
from coupsur.games.families.dice.seats import players

POINTS = {"1+1": 5, "2+2": 5, "4+4": 5, "5+5": 5, "6+6": 25, "other": 0}


class PeurDu3(Lanes):
    """Throw two dice. A double six scores 25, and a double one, two, four or five scores 5. A double three
    takes away all your points. The first to reach 50 wins.

    A position gives each player's points, then the side to move: `10 25 second`. A move is a double, such as
    `6+6`, or `other`.
    """

    name = "peur-du-3"
    options = (players(1, 6), Option("goal", "50", "The points that win.", read=whole_number(5, 250)))

    def setup(self) -> None:
        self.throws = {f"{n}+{n}": 1 for n in range(1, 7)} | {"other": 30}
        self.lay_out(int(self.settings["goal"]))
        self.places = self.goal // 5 + 1

    def advance(self, place: int, throw: str) -> int:
        return 0 if throw == "3+3" else min(place + POINTS[throw], self.goal)
