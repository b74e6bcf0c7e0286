"""What each patience implements: a prover that knows every card, and a player that sees only some."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State
from coupsur.games.families.cards.patience import Patience

ANY_EFFORT = 1 << 62


class Searched(NamedTuple):
    results: Array  # WIN, LOSS, or ONGOING where the effort or the memory ran out, or `stop` was set
    trails: Array  # for each win, a row from which `Prover.line` makes the moves


class Prover(ABC):
    """One thread's search. It takes at most `room` bytes, and returns soon after `stop[0]` is set."""

    batch: ClassVar[int] = 1  # the positions in one call, which should last about a millisecond
    usual_deals: ClassVar[int] = 1000  # the default for `odds --open`, which should take a few seconds

    def __init__(self, rules: Patience, room: int, stop: Array) -> None:
        self.rules, self.room, self.stop = rules, room, stop

    @abstractmethod
    def search(self, positions: Array, effort: int) -> Searched:
        """Decide each position within about `effort` nodes.

        Every card is named, and the game may already be over.
        """

    @abstractmethod
    def line(self, position: Array, trail: Array) -> Array:
        """The position after each move of a win, by the game's own moves."""


class Player(ABC):
    """One thread's player. Its choices must never depend on a card that lies face down."""

    # For each policy, `random` too: how many games take a few seconds.
    usual_games: ClassVar[Mapping[str, int]]
    # The batches in which those are played; a time limit lets the current one finish.
    batches: ClassVar[int] = 50

    def __init__(self, rules: Patience, policy: str, stop: Array) -> None:
        self.rules, self.policy, self.stop = rules, policy, stop

    @abstractmethod
    def plan(self, seen: State) -> list[State]:
        """The position after each next move, up to one that turns an unknown card or ends the game.

        A shorter plan is allowed if following such plans cannot cycle. The plan is empty only if the game can
        no longer be won, whatever the unknown cards are.
        """

    @abstractmethod
    def play(self, positions: Array, seed: int) -> tuple[Array, Array]:
        """Play out positions whose cards are all named. Return whether each was won, and its number of moves."""
