"""Races in which each player has a lane, and never meets another.

A game numbers the places where a player can stand, and says in plain Python where each throw leads. A seat's
words are its place and the races that it has won.
"""

from abc import abstractmethod

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.dice import NEW_TURN, NEXT, OWN, SEAT, WON, Race
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import State
from coupsur.games.families.dice.seats import PLAYERS, Own, Seats, number, unsigned

_GOAL, _RACES, _THROWS, _STARTERS = 1, 2, 3, 4  # in `data`; the table of places follows the starters

LENGTH = Option("length", "12", "The steps from the start to the finish.", read=whole_number(6, 200))
MATCH = (
    Option("races", "3", "The races that a player must win.", read=whole_number(1, 5)),
    Option(
        "restart",
        "next",
        "Who starts a new race: the player after the last winner, that winner, or the first player.",
        ("next", "winner", "first"),
    ),
)
MATCH_ASSUMPTIONS = (
    "The finish is 12 steps from the start: the book has lost its board.",
    "After a race everyone goes back to the start, and the player after its winner throws.",
)


@kernel
def after_throw(data: Array, position: Array, throw: int) -> int:
    players, seat = data[PLAYERS], position[SEAT]
    place = data[unsigned(_STARTERS + players + position[unsigned(OWN + seat)] * data[_THROWS] + throw)]
    position[unsigned(OWN + seat)] = place
    if place != data[_GOAL]:
        return NEXT
    position[OWN + players + seat] += 1
    if position[OWN + players + seat] == data[_RACES]:
        return WON
    for other in range(players):
        position[OWN + other] = 0
    position[SEAT] = data[_STARTERS + seat]
    return NEW_TURN


class Lanes(Seats):
    after_throw = staticmethod(after_throw)

    @abstractmethod
    def advance(self, place: int, throw: str) -> int:
        """The place to which a throw leads. Everyone starts at 0, and races to `goal`."""

    def lay_out(self, goal: int, places: int | None = None) -> None:
        """Build the table of moves. Places run from 0 to `goal`, unless `places` gives their number."""
        self.goal, self.races = goal, int(self.settings.get("races", 1))
        count, restart = int(self.settings["players"]), self.settings.get("restart", "next")
        self.starters = [{"next": (s + 1) % count, "winner": s, "first": 0}[restart] for s in range(count)]
        table = [self.advance(place, throw) for place in range(places or goal + 1) for throw in self.throws]
        self.places = len(set(table) | {0})
        self.arrange((0, 0), goal, self.races, len(self.throws), *self.starters, *table)

    def write_place(self, place: int) -> str:
        return str(place)

    def read_place(self, text: str) -> int:
        return super().read_seat(text)[0]

    def write_seat(self, own: Own) -> str:
        return self.write_place(own[0]) + (f":{own[1]}" if self.races > 1 else "")

    def read_seat(self, text: str) -> Own:
        if self.races == 1:
            return (place := self.read_place(text)), int(place == self.goal)
        where, _, won = text.partition(":")
        own = self.read_place(where), number(won or "0", 0, self.races, "a number of races won")
        if (own[0] == self.goal) != (own[1] == self.races):
            raise ImpossiblePosition("a player stays on the finish only after winning the last race")
        return own

    def show_seat(self, own: Own) -> str:
        won = f", races won: {own[1]} of {self.races}" if self.races > 1 else ""
        return f"{self.unit}: {self.write_place(own[0])} of {self.goal}{won}"

    def columns(self, positions: Array) -> dict[str, Array]:
        sides = enumerate(self.sides if self.races > 1 else ())
        won = {f"races_{side}": positions[:, OWN + self.players + seat] for seat, side in sides}
        return super().columns(positions) | won

    def reach(self, state: State) -> int:
        needed = [self.races - won for _, won in self.owns(state)]
        return self.players * self.places**self.players * int(np.prod(needed))

    def apart(self, state: State) -> Race:
        alone = self.alone(races="1") if self.races > 1 else self.alone()
        owns = self.owns(state)
        states = [alone.joined([(place, 0)]) for place, _ in owns]
        return Race(alone, states, [self.races - won for _, won in owns], self.starters)
