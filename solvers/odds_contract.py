"""What every solver offers for a game with chance or hidden information, whose positions have odds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.contract import Basis
from coupsur.solvers.runtime.run import Run

EXACT = 1e-7  # the largest error bound with which a figure is called exact
CONFIDENCE = 0.95
RANDOM = "random"  # the policy that every game with choices has
LONGEST_GAME = 100_000  # moves, after which a game that is played out is counted as endless

Interval = tuple[float, float]


class Sampling(NamedTuple):
    """How to simulate, if it comes to that. Naming a policy asks for a simulation."""

    games: int | None = None
    seed: int = 0
    policy: Sequence[str] = ()  # one for all seats, or one for each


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

    def __init__(self, rules: Rules, run: Run) -> None:
        self.rules, self.run = rules, run

    @abstractmethod
    def outlook(self, state: State) -> Outlook: ...

    @abstractmethod
    def lengths(self, state: State) -> Array:
        """The chance that the game ends after 0, 1, 2... turns, counting the one in hand."""

    def covers(self, state: State) -> bool:
        return True

    def choose(self, state: State) -> int:
        """Which of the position's branches the policy takes. It sees only what the seat to move does."""
        raise NotImplementedError


def worth(ends: Array) -> Array:
    """What each seat plays for in a game without points: its wins, and an equal share of the games that nobody wins."""
    seats = ends.shape[-1] - 2
    return ends[..., :seats] + ends[..., seats:].sum(axis=-1, keepdims=True) * share(seats)


def share(seats: int) -> float:
    return 1 / seats if seats > 1 else 0.0
