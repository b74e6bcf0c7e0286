from coupsur.games.contract.options import Option
from coupsur.games.families.dice.lanes import LENGTH, MATCH, MATCH_ASSUMPTIONS, Lanes
from coupsur.games.families.dice.seats import players


class CibleLArrivee(Lanes):
    """Throw one die and move on by that much. A race is won by landing exactly on the finish, and a throw that
    is too large is lost, except that a 3 may pass the finish. The first to win three races wins the game.

    A position gives each player's square and races won, then the side to move: `5:2 9:0 second`.
    """

    name = "cible-l-arrivee"
    family = "race"
    unit = "square"
    options = (
        players(1, 4),
        LENGTH,
        *MATCH,
        Option("three", "near", "A 3 wins from near the finish, or from anywhere.", ("near", "anywhere")),
    )
    assumptions = (*MATCH_ASSUMPTIONS, "A 3 wins only if it reaches or passes the finish.")

    def setup(self) -> None:
        self.lay_out(int(self.settings["length"]))

    def advance(self, place: int, throw: str) -> int:
        reached = place + int(throw)
        if throw == "3":
            return self.goal if self.settings["three"] == "anywhere" else min(reached, self.goal)
        return reached if reached <= self.goal else place
