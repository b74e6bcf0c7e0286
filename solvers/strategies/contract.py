"""The types of complete strategies: the chosen moves, and the sets of positions met on the way."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.solvers.general.walk import Walk

# A strategy with at most this many positions, counting both sides' turns, plays a best move in each and
# continues to the end of the game.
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
    """A strategy that has been walked and counted.

    Its rows may be produced lazily, as each batch is called.
    """

    rows: int
    batches: Sequence[Callable[[], Choices]]  # threads may call several at once
    is_settled: bool = True  # whether every margin is proven
    only_draws: bool = False  # whether it only secures a draw, and so may miss a win
    # For a strategy that stops early: which children it continues from.
    is_followed: Callable[[Array], Array] | None = None


class Marks(ABC):
    """A set of positions up to symmetry: each member stands for all its turns and reflections."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def add(self, positions: Array) -> Array:
        """Add the positions, and return a mask of those that are new. Threads may call this concurrently."""

    @abstractmethod
    def drain(self, work: Callable[[Array], None]) -> None:
        """Hand each position to `work` once, in batches, including those that `work` adds."""

    @abstractmethod
    def holds(self, positions: Array) -> Array: ...

    @abstractmethod
    def numbers(self, positions: Array) -> Array:
        """Each position's number, from 0 to below the size of the set, or -1 if absent.

        Nothing may be added afterwards.
        """
