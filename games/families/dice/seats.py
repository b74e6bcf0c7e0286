"""What the dice and race games share: a few words for each seat, and their notation.

With n players, a seat's k-th word is `position[OWN + k * n + seat]`, and `data[PLAYERS]` is n.
"""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import CHOOSE, OWN, SEAT, SEATS, STAGE, THROW, TIED, WON, ChanceRules
from coupsur.games.contract.errors import ImpossiblePosition, InputError, excerpt
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import State

PLAYERS = 0
# Kernels loop up to this constant, so that LLVM unrolls the loop. A loop over the actual number of players
# would be vectorised, which is slower.
MOST_RACERS = 4

unsigned: Any = np.uint64  # cast an index with this, so that Numba skips its test for negative indexes

Own = tuple[int, ...]  # the words of one seat


def players(least: int, most: int) -> Option:
    allowed = f"from {least} to {most}" if least < most else f"always {most}"
    usual = str(max(least, 2))
    return Option("players", usual, f"The number of players, {allowed}.", read=whole_number(least, most))


def number(text: str, least: int, most: int, what: str) -> int:
    """Read a whole number from `least` to `most`. `what` names it in the error message."""
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise InputError(f"{excerpt(text)} is not {what}")
    if not least <= int(text) <= most:
        raise ImpossiblePosition(f"{what} is from {least} to {most} here, not {int(text)}")
    return int(text)


class Seats(ChanceRules):
    """By default a seat has one word, which counts up to `goal`, and whoever is there has won."""

    goal: int
    unit = "points"  # what a seat's first word counts

    def arrange(self, own: Own, *data: int) -> None:
        """Set the game up, with the same start for every seat. `data` follows the number of players."""
        self.players = int(self.settings["players"])
        self.sides = SEATS[: self.players]
        self.words_each = len(own)
        self.start = self.joined([own] * self.players)
        self.data = np.array([self.players, *data], np.int64)

    def joined(self, owns: Sequence[Own], seat: int = 0, stage: int = THROW) -> State:
        return (seat, stage, *chain.from_iterable(zip(*owns, strict=True)))

    def owns(self, state: State) -> list[Own]:
        mine = state[OWN : OWN + self.words_each * self.players]
        return [mine[seat :: self.players] for seat in range(self.players)]

    def alone(self, **changes: str) -> "Seats":
        """The same game for one player."""
        if "_alone" not in vars(self):
            self._alone = type(self)(self.settings | {"players": "1"} | changes)
        return self._alone

    def write_seat(self, own: Own) -> str:
        return str(own[0])

    def read_seat(self, text: str) -> Own:
        return (number(text, 0, self.goal, f"a number of {self.unit}"),)

    def show_seat(self, own: Own) -> str:
        return f"{self.unit}: {own[0]} of {self.goal}"

    def victors(self, owns: Sequence[Own]) -> list[int] | None:
        """The winning seats, or None while the game goes on. Anything but exactly one winner is a tie."""
        arrived = [seat for seat, own in enumerate(owns) if own[0] == self.goal]
        if len(arrived) > 1:
            raise ImpossiblePosition("the game ends when the first player reaches the goal")
        return arrived or None

    def check(self, owns: Sequence[Own], seat: int, stage: int) -> None:
        """Raise ImpossiblePosition if the rules exclude this unfinished position."""

    def write_own(self, state: State) -> list[str]:
        return [self.write_seat(own) for own in self.owns(state)]

    def read_own(self, texts: Sequence[str], seat: int, stage: int) -> State:
        if len(texts) != self.players:
            raise InputError(
                f"it needs an entry for each player (players={self.players}), then the side to move"
            )
        owns = [self.read_seat(text) for text in texts]
        if (winners := self.victors(owns)) is not None:
            ending = (winners[0], WON) if len(winners) == 1 else (0, TIED)
            if stage != THROW and (seat, stage) != ending:
                raise ImpossiblePosition("the game is over, with another result")
            return self.joined(owns, *ending)
        if stage >= WON:
            raise ImpossiblePosition("the game is not over")
        if stage == CHOOSE and not self.choices:
            raise ImpossiblePosition("nobody chooses under these rules")
        self.check(owns, seat, stage)
        return self.joined(owns, seat, stage)

    def show(self, state: State) -> str:
        mover = state[SEAT] if state[STAGE] < WON else None
        return "\n".join(
            f"{'>' if seat == mover else ' '} {self.sides[seat]:<7} {self.show_seat(own)}"
            for seat, own in enumerate(self.owns(state))
        )

    def columns(self, positions: Array) -> dict[str, Array]:
        return {f"{self.unit}_{side}": positions[:, OWN + seat] for seat, side in enumerate(self.sides)}

    def reach(self, state: State) -> int:
        return self.players * self.goal**self.players
