"""What every solver offers for a game with chance or hidden information, whose positions have odds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.contract import Basis
from coupsur.solvers.runtime.run import Run

EXACT = 1e-7  # the largest error bound with which a figure is called exact
LEAST_EXPLOITABILITY = 1e-12  # that can be asked for: below it, rounding decides
CONFIDENCE = 0.95
RANDOM = "random"  # the policy that every game with choices has
MOST_GAMES = 10**10  # of one simulation
LONGEST_GAME = 100_000  # moves, after which a game that is played out is counted as endless

Interval = tuple[float, float]


class Sampling(NamedTuple):
    """How to simulate, if it comes to that. Naming a policy asks for a simulation."""

    games: int | None = None
    seed: int = 0
    policy: Sequence[str] = ()  # one for all seats, or one for each
    is_open: bool = False  # solve each deal with every card known, in place of playing it
    is_cap: bool = False  # the user did not ask for `games`, so a solver whose games are slow may play fewer
    exploitability: float | None = None  # at which to stop looking for an equilibrium; it asks for one
    simulates: bool = False  # play hidden information out under the policies, though an equilibrium may fit


class Sample(NamedTuple):
    """How simulated figures were got, and their confidence intervals."""

    games: int
    seed: int
    ends: list[Interval]
    turns: Interval | None
    margins: list[Interval] | None = None


class Outlook(NamedTuple):
    ends: Array  # the chance that each seat wins, then of a tie, then that play never ends
    turns: float | None  # the mean, over the games that end
    error: float | None = None  # a bound on the error of each chance and margin, unless they are simulated
    sample: Sample | None = None
    margins: Array | None = None  # each seat's mean, in a game with points; endless play counts as 0

    @property
    def basis(self) -> Basis:
        return "estimate" if self.error is None else "exact" if self.error <= EXACT else "search"

    @property
    def worths(self) -> Array:
        """What each seat plays for."""
        return worth(self.ends) if self.margins is None else self.margins


class OddsSolver(ABC):
    method: str
    is_sampled = False
    policy: list[str] | None = None  # how each seat chooses, where any has a choice
    reason: str | None = None  # why the figures are not exact, if that was hoped for
    games: int | None = None  # of each sample, where that is known beforehand
    advises = False  # whether its policy's choice is worth giving though the figures are not exact
    adviser: str | None = None  # the policy that `choose` plays, where the figures are for a quicker one

    def __init__(self, rules: Rules, run: Run) -> None:
        self.rules, self.run = rules, run

    @abstractmethod
    def outlook(self, state: State) -> Outlook: ...

    @abstractmethod
    def lengths(self, state: State) -> Array:
        """The chance that the game ends after 0, 1, 2... turns, counting the one in hand. Empty if unknown."""

    def covers(self, state: State) -> bool:
        return True

    def advises_at(self, state: State) -> bool:
        """As `advises`, for one position."""
        return self.advises

    def recalling(self, history: Sequence[State]) -> "OddsSolver":
        """A solver for the last of these positions, whose players remember what they saw of the others."""
        return self

    def choose(self, state: State) -> int:
        """Which of the position's branches the policy takes. It sees only what the seat to move does."""
        raise NotImplementedError

    def mix(self, state: State) -> Array | None:
        """The chance of each of the position's branches, where the seat to move plays a mixed strategy."""
        return None

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        """The outlook after each of these moves, as the seat that makes it can judge."""
        return list(map(self.outlook, children))

    def is_mistake(self, before: Outlook, after: Outlook, seat: int) -> bool:
        """Whether the seat's choice has cost it something. Only exact odds can say so."""
        is_exact = before.basis == after.basis == "exact"
        return bool(is_exact and before.worths[seat] - after.worths[seat] > EXACT)

    def second_look(self, state: State, child: State) -> tuple[Outlook, Outlook] | None:
        """Where a sample can judge a choice from what the mover saw: the outlooks after the advice and after it."""
        return None

    def is_blocked(self, state: State) -> bool:
        """Whether the players can see that no play will end the game."""
        return False

    def facts(self, state: State) -> dict[str, Any]:
        """Further JSON fields of the answer. `note` is a sentence for people."""
        return {}

    def strategy_columns(self, seat: int) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The columns and the facts of the seat's whole strategy, where the solver holds one."""
        return None


def worth(ends: Array) -> Array:
    """What each seat plays for in a game without points: its wins, and an equal share of the games that nobody wins."""
    seats = ends.shape[-1] - 2
    return ends[..., :seats] + ends[..., seats:].sum(axis=-1, keepdims=True) * share(seats)


def share(seats: int) -> float:
    return 1 / seats if seats > 1 else 0.0
