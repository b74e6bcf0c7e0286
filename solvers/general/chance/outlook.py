"""What every solver of a game of chance gives."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import ChanceRules
from coupsur.games.contract.rules import State
from coupsur.solvers.runtime.run import Run

EXACT = 1e-7  # the largest error bound with which a figure is called exact

Interval = tuple[float, float]


class Sample(NamedTuple):
    """How simulated figures were got, and their 95% confidence intervals."""

    games: int
    seed: int
    ends: list[Interval]
    turns: Interval | None


class Outlook(NamedTuple):
    ends: Array  # the chance that each seat wins, then of a tie, then that play never ends
    turns: float | None  # the mean, over the games that end
    error: float | None = None  # a bound on the error of each chance, unless they are simulated
    sample: Sample | None = None


class Solver(ABC):
    method: str
    policy: list[str] | None = None  # how each seat chooses, where any has a choice

    def __init__(self, rules: ChanceRules, run: Run) -> None:
        self.rules, self.run = rules, run

    @abstractmethod
    def outlook(self, state: State) -> Outlook: ...

    @abstractmethod
    def lengths(self, state: State) -> Array:
        """The chance that the game ends after 0, 1, 2... turns, counting the one in hand."""

    def covers(self, state: State) -> bool:
        return True

    def choose(self, state: State) -> int:
        """Which of the position's branches the policy takes."""
        raise NotImplementedError


def worth(ends: Array) -> Array:
    """What each seat plays for: its wins, and an equal share of the games that nobody wins."""
    seats = ends.shape[-1] - 2
    return ends[..., :seats] + ends[..., seats:].sum(axis=-1, keepdims=True) * share(seats)


def share(seats: int) -> float:
    return 1 / seats if seats > 1 else 0.0
