"""The interface of a solver of Grundy values.

A game has Grundy values if it is impartial, always ends, and is won by whoever moves last. The value of a
position is the least whole number that is not the value of any child (the mex). The side to move loses
exactly when the value is 0.
"""

from abc import ABC, abstractmethod

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.runtime.run import Run

# Marks a position in a column from which play can cycle, or can end in something other than a loss for the
# side to move.
UNDEFINED = -1


class NoGrundyValue(InputError):
    """The game or the position has no Grundy value."""


class Grundy(ABC):
    """A solver of Grundy values.

    Unless `is_asked` says that the user wants them, it gives only cheap ones.
    """

    always_defined = True  # whether the rules are known to give every position a value

    def __init__(self, rules: Rules, run: Run) -> None:
        self.rules, self.run = rules, run

    @abstractmethod
    def of(self, state: State, is_asked: bool) -> int | None:
        """The position's Grundy value, or None if it is costly and was not asked for.

        May raise NoGrundyValue or LimitError.
        """

    @abstractmethod
    def has_column(self, is_asked: bool) -> bool:
        """Whether the game's table gets a column of Grundy values."""

    @abstractmethod
    def column(self, positions: Array) -> Array:
        """The value of each row of the table. Several threads may call it at once."""
