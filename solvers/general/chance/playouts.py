"""What the loops that play games out have in common: their results, and their random numbers."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from coupsur.games.compiling.bits import shift_right
from coupsur.games.compiling.jit import Array, step
from coupsur.games.contract.rules import Rules, State

# SplitMix64. NumPy's generators would cost as much as the rest of a throw.
_INCREMENT, _FIRST, _SECOND = (
    n - (1 << 64) for n in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)
_RANDOM_BITS = 40


class Played(NamedTuple):
    how: Array  # each game's end, numbered as in `Outlook.ends`
    turns: Array
    steps: int  # the moves of all the games
    margins: Array | None = None  # for each game and each seat


class Playouts(ABC):
    def __init__(self, rules: Rules, policies: Array) -> None:
        """`policies` has a number for each seat, which is negative for random play."""
        self.rules, self.policies = rules, policies

    @abstractmethod
    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        """Play one batch. A long run can repay compiling a faster loop, which plays the same games."""

    @abstractmethod
    def branch_of(self, state: State, picked: int) -> int:
        """Which of the position's branches `pick` means by this number."""


@step
def below(counter: int, bound: int) -> int:
    """A random number from 0 to `bound - 1`."""
    word = counter * _INCREMENT  # a product may wrap round, where Numba assumes that a sum does not
    word = (word ^ shift_right(word, 30)) * _FIRST
    word = (word ^ shift_right(word, 27)) * _SECOND
    return shift_right(word ^ shift_right(word, 31), 64 - _RANDOM_BITS) * bound >> _RANDOM_BITS
