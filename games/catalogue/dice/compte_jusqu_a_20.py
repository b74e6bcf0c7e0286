from collections.abc import Sequence

import numpy as np

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.dice import CHOOSE, NEW_TURN, OWN, SEAT, THROW, TIED, WON
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import State
from coupsur.games.families.dice.seats import PLAYERS, Own, Seats, number, players

OUT = 1000  # stands for the total of a player who is bust or beaten; 0 is one yet to throw
_GOAL, _GOAL_WINS = 1, 2
_STOP, _THROW = 0, 1


@step
def best_total(position: Array, seats: int) -> int:
    best = 0
    for seat in range(seats):
        if position[OWN + seat] != OUT:
            best = max(best, position[OWN + seat])
    return best


@step
def end_turn(data: Array, position: Array) -> int:
    best, leaders, leader = best_total(position, data[PLAYERS]), 0, 0
    goal_wins = data[_GOAL_WINS] and best == data[_GOAL]
    for seat in range(data[PLAYERS] - 1, -1, -1):
        if position[OWN + seat] < best and (position[OWN + seat] or goal_wins):
            position[OWN + seat] = OUT
        if position[OWN + seat] == best:
            leaders, leader = leaders + 1, seat
    for seat in range(data[PLAYERS]):
        if position[OWN + seat] == 0:
            position[SEAT] = seat
            return NEW_TURN
    position[SEAT] = leader
    if leaders < 2:
        return WON if leaders else TIED
    for seat in range(data[PLAYERS]):  # the leaders play again
        if position[OWN + seat] == best:
            position[OWN + seat] = 0
    return NEW_TURN


@kernel
def after_throw(data: Array, position: Array, throw: int) -> int:
    total = position[OWN + position[SEAT]] + throw + 1
    position[OWN + position[SEAT]] = total if total <= data[_GOAL] else OUT
    return CHOOSE if total < data[_GOAL] else end_turn(data, position)


@kernel
def after_choice(data: Array, position: Array, choice: int) -> int:
    return THROW if choice == _THROW else end_turn(data, position)


@kernel
def pick(data: Array, position: Array, policy: int) -> int:
    total = position[OWN + position[SEAT]]
    return _THROW if total < max(best_total(position, position[SEAT]), data[_GOAL] - 2) else _STOP


class CompteJusquA20(Seats):
    """Each player in turn throws one die as often as they like, adding up the throws. Past 20, they are out.
    When all have played, the highest total wins. Players who share it play again among themselves.

    A position gives each player's total, then the side to move: `18 15 second chooses`. A player who has yet to
    throw has 0, and one who is out or beaten has `x`. A move is a throw, or the choice `throw` or `stop`.
    """

    name = "compte-jusqu-a-20"
    unit = "total"
    options = (
        players(2, 6),
        Option("goal", "20", "The total that must not be passed.", read=whole_number(6, 100)),
        Option("exact", "ties", "Reaching the goal can be equalled, or wins at once.", ("ties", "wins")),
    )
    assumptions = (
        "Later players may still equal a total of 20. Tied players play again in the same order.",
        "Everyone throws at least once. If all go past 20, nobody wins.",
    )
    choices = ("stop", "throw")
    policies = {"steady": "stop within two of the goal, unless behind"}  # noqa: RUF012
    after_throw = staticmethod(after_throw)
    after_choice = staticmethod(after_choice)
    pick = staticmethod(pick)

    def setup(self) -> None:
        self.goal = int(self.settings["goal"])
        self.arrange((0,), self.goal, self.settings["exact"] == "wins")

    def write_seat(self, own: Own) -> str:
        return "x" if own[0] == OUT else str(own[0])

    def read_seat(self, text: str) -> Own:
        return (OUT if text == "x" else number(text, 0, self.goal, "a total"),)

    def show_seat(self, own: Own) -> str:
        return "out" if own[0] == OUT else super().show_seat(own)

    def read_own(self, texts: Sequence[str], seat: int, stage: int) -> State:
        """Read the totals. Earlier players' totals are accepted, though only the best of them matters."""
        if len(texts) != self.players:
            return super().read_own(texts, seat, stage)
        totals = [self.read_seat(text)[0] for text in texts]
        left = [other for other, total in enumerate(totals) if total != OUT]
        if stage >= WON:
            if left != ([seat] if stage == WON else []) or 0 in totals:
                raise ImpossiblePosition("the game ends when one total is left, or none")
            return (seat if left else 0, stage, *totals)
        if totals[seat] >= self.goal or (stage == CHOOSE and not totals[seat]):
            raise ImpossiblePosition(
                f"the side to move has less than {self.goal}, and throws before choosing"
            )
        if 0 in totals[:seat] or set(totals[seat + 1 :]) - {0, OUT}:
            raise ImpossiblePosition("those before the side to move have played, and those after it have not")
        best = max((totals[other] for other in left if other < seat), default=0)
        if best == self.goal and self.settings["exact"] == "wins":
            raise ImpossiblePosition(f"a total of {best} has won already")
        return (seat, stage, *(OUT if other < seat and t < best else t for other, t in enumerate(totals)))

    def columns(self, positions: Array) -> dict[str, Array]:
        return {
            name: np.where(totals == OUT, -1, totals) for name, totals in super().columns(positions).items()
        }

    def reach(self, state: State) -> int:
        return self.players * 2**self.players * self.goal**2
