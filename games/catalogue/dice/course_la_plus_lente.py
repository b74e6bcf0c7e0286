import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import SEAT
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import State
from coupsur.games.families.dice.lanes import LENGTH, MATCH, MATCH_ASSUMPTIONS, Lanes
from coupsur.games.families.dice.seats import players


class CourseLaPlusLente(Lanes):
    """Throw one die. An even number moves you forwards by that much, and an odd number backwards. Falling back
    to the start costs a turn. A race is won by landing exactly on the finish; a throw that is too large
    bounces back from it. The first to win three races wins the game.

    A position gives each player's square and races won, then the side to move: `5:2 0+1:0 second`, where `0+1`
    is on the start with a turn to miss. A move is the throw, or `pass` for a missed turn.
    """

    name = "course-la-plus-lente"
    family = "race"
    unit = "square"
    options = (
        players(1, 4),
        LENGTH,
        *MATCH,
        Option(
            "stuck", "free", "An odd throw on the start is free, or also misses a turn.", ("free", "miss")
        ),
    )
    assumptions = (
        *MATCH_ASSUMPTIONS,
        "A piece goes back no further than the start. An odd throw made on the start costs no turn.",
    )

    def setup(self) -> None:
        length = int(self.settings["length"])
        self.waiting = length + 1  # the place of a piece on the start that must miss a turn
        self.lay_out(length, places=length + 2)

    def advance(self, place: int, throw: str) -> int:
        die = int(throw)
        if place == self.waiting:
            return 0
        if die % 2 == 0:
            return self.goal - abs(self.goal - place - die)
        if place > die:
            return place - die
        return self.waiting if place or self.settings["stuck"] == "miss" else 0

    def misses_turn(self, state: State) -> bool:
        return self.owns(state)[state[SEAT]][0] == self.waiting

    def write_place(self, place: int) -> str:
        return "0+1" if place == self.waiting else str(place)

    def read_place(self, text: str) -> int:
        return self.waiting if text == "0+1" else super().read_place(text)

    def columns(self, positions: Array) -> dict[str, Array]:
        return {
            name: np.where(column == self.waiting, 0, column)
            for name, column in super().columns(positions).items()
        }
