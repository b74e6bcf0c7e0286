"""The interface of solvers that give odds, for games with chance or hidden information."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.contract import Basis
from coupsur.solvers.runtime.run import Run

EXACT = 1e-7  # the largest error bound with which a figure is called exact
LEAST_EXPLOITABILITY = 1e-12  # the smallest target allowed: below it, rounding errors dominate
CONFIDENCE = 0.95
RANDOM = "random"  # the policy that every game with choices has
MOST_GAMES = 10**10  # the most games in one simulation
LONGEST_GAME = 100_000  # a simulated game that reaches this many moves counts as endless

Interval = tuple[float, float]


class Sampling(NamedTuple):
    """The options for a simulation, should one be needed. Naming a policy forces a simulation."""

    games: int | None = None
    seed: int = 0
    policy: Sequence[str] = ()  # one for all seats, or one for each
    is_open: bool = False  # solve each deal with every card known, in place of playing it
    is_cap: bool = False  # the user did not set `games`, so a slow solver may play fewer
    exploitability: float | None = None  # the target for an equilibrium; setting it asks for one
    # Simulate a game with hidden information even if an equilibrium could be computed.
    simulates: bool = False


class Sample(NamedTuple):
    """The size and seed of a simulation, and the confidence intervals of its figures."""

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
    margins: Array | None = None  # each seat's mean margin, in a game with points; endless play counts as 0

    @property
    def basis(self) -> Basis:
        return "estimate" if self.error is None else "exact" if self.error <= EXACT else "search"

    @property
    def worths(self) -> Array:
        """Each seat's expected payoff: its margin in a game with points, and otherwise its `worth`."""
        return worth(self.ends) if self.margins is None else self.margins


class OddsSolver(ABC):
    method: str
    is_sampled = False
    policy: list[str] | None = None  # the name of each seat's policy, if the game has choices
    reason: str | None = None  # why the figures are not exact, if an exact answer was tried or expected
    games: int | None = None  # the number of games in each sample, if it is known beforehand
    advises = False  # whether to recommend the policy's move even though the figures are not exact
    adviser: str | None = None  # the policy that `choose` plays, if the figures come from a quicker policy

    def __init__(self, rules: Rules, run: Run) -> None:
        self.rules, self.run = rules, run

    @abstractmethod
    def outlook(self, state: State) -> Outlook: ...

    @abstractmethod
    def lengths(self, state: State) -> Array:
        """The chance that the game ends after 0, 1, 2... turns, counting the current turn.

        Empty if unknown.
        """

    def covers(self, state: State) -> bool:
        return True

    def advises_at(self, state: State) -> bool:
        """As `advises`, for one position."""
        return self.advises

    def recalling(self, history: Sequence[State]) -> "OddsSolver":
        """A solver for the last position of `history`, whose players remember the earlier ones."""
        return self

    def choose(self, state: State) -> int:
        """The index of the branch that the policy takes. The policy sees only what the seat to move sees."""
        raise NotImplementedError

    def mix(self, state: State) -> Array | None:
        """The chance of each of the position's branches, where the seat to move plays a mixed strategy."""
        return None

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        """The outlook after each of these moves, judged from what the seat that moves can see."""
        return list(map(self.outlook, children))

    def is_mistake(self, before: Outlook, after: Outlook, seat: int) -> bool:
        """Whether the seat's choice lowered its expected payoff.

        This is only ever claimed from exact odds.
        """
        is_exact = before.basis == after.basis == "exact"
        return bool(is_exact and before.worths[seat] - after.worths[seat] > EXACT)

    def second_look(self, state: State, child: State) -> tuple[Outlook, Outlook] | None:
        """Compare the recommended move with the move to `child` by sampling, from what the mover could see.

        Return the outlooks after the two moves in that order, or None if the solver cannot compare them.
        """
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
    """Each seat's expected payoff in a game without points.

    It is the seat's chance to win, plus an equal share of the games that nobody wins.
    """
    seats = ends.shape[-1] - 2
    return ends[..., :seats] + ends[..., seats:].sum(axis=-1, keepdims=True) * share(seats)


def share(seats: int) -> float:
    return 1 / seats if seats > 1 else 0.0
