"""The interface of the loops that simulate games."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State


class Played(NamedTuple):
    how: Array  # each game's end, numbered as in `Outlook.ends`
    turns: Array
    steps: int  # the moves of all the games
    margins: Array | None = None  # for each game and each seat


class Playouts(ABC):
    batch = 4096  # the number of games in one call of `play`

    def __init__(self, rules: Rules, policies: Array) -> None:
        """`policies` has a number for each seat, which is negative for random play."""
        self.rules, self.policies = rules, policies

    @abstractmethod
    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        """Play one batch.

        With `is_long_run`, it may compile a faster loop, which must play exactly the same games.
        """

    @abstractmethod
    def branch_of(self, state: State, picked: int) -> int:
        """Convert a number returned by the game's `pick` to an index into the position's branches."""
