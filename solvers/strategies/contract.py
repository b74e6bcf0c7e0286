"""What whole strategies are made of: the moves chosen, and the sets of positions met on the way."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.solvers.general.walk import Walk

# A strategy of up to so many positions, with either side to move, has a best move in each and goes to the end.
PLAIN_POSITIONS = 2_000_000


class Room(NamedTuple):
    """How many rows the caller can take."""

    rows: int
    why: str

    def require(self, rows: int) -> None:
        if rows > self.rows:
            raise LimitError(f"the strategy has more than {self.rows:,} rows, {self.why}")


ANY_ROOM = Room(sys.maxsize, "")


class Brief(NamedTuple):
    """Which strategy is wanted."""

    walk: Walk
    side: int
    images: bool
    smallest: bool
    room: Room


class Choices(NamedTuple):
    """Some rows of a strategy: each position, the one that its move leads to, and its score."""

    positions: Array
    children: Array
    scores: Array


Chooser: TypeAlias = Callable[[Array], Choices]  # it leaves out the positions in which the game is over


class Playbook(NamedTuple):
    """A strategy that has been walked and counted. Its rows may be made only as each batch is called."""

    rows: int
    batches: Sequence[Callable[[], Choices]]  # threads may call several at once
    is_settled: bool = True  # whether every margin is proven
    only_draws: bool = False  # whether its moves may let a win go
    is_followed: Callable[[Array], Array] | None = (
        None  # if it stops early: the children that it goes on from
    )


class Marks(ABC):
    """A set of positions, in which each stands for all its turns and reflections."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def add(self, positions: Array) -> Array:
        """Return which of them are new. Threads may add at once."""

    @abstractmethod
    def drain(self, work: Callable[[Array], None]) -> None:
        """Hand each position to `work` once, in batches, including those that `work` adds."""

    @abstractmethod
    def holds(self, positions: Array) -> Array: ...

    @abstractmethod
    def numbers(self, positions: Array) -> Array:
        """From 0 to the size of the set, or -1 for a position that it lacks. Nothing may be added afterwards."""
