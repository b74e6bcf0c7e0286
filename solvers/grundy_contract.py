"""What a solver of Grundy values offers.

A game has them if it is impartial, always ends, and is won by whoever moves last. The value of a position is the
least whole number that is the value of none of its children. The side to move loses exactly if it is 0.
"""

from abc import ABC, abstractmethod

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.runtime.run import Run

UNDEFINED = (
    -1
)  # in a column: play from the position can cycle, or can end otherwise than with the mover's loss


class NoGrundyValue(InputError):
    """The game, or the position, is not of the kind that has one."""


class Grundy(ABC):
    """Unless it `is_asked` for them, a solver gives only the values that cost next to nothing."""

    always_defined = True  # whether the rules are known to give every position a value

    def __init__(self, rules: Rules, run: Run) -> None:
        self.rules, self.run = rules, run

    @abstractmethod
    def of(self, state: State, is_asked: bool) -> int | None:
        """None only if it is not asked. Raise NoGrundyValue, or LimitError."""

    @abstractmethod
    def has_column(self, is_asked: bool) -> bool:
        """Whether the game's table has the column."""

    @abstractmethod
    def column(self, positions: Array) -> Array:
        """The value of each row of the table. Several threads may call it at once."""
