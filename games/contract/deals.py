"""Games that begin with a shuffle. A position has odds, and also an exact value once all cards are known."""

from abc import abstractmethod

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State, as_states, words


class DealtRules(Rules):
    """Rules whose start stands for any deal.

    They declare `chance`, which picks each card when it is needed.
    """

    @abstractmethod
    def are_fixed(self, positions: Array) -> Array:
        """For each position, whether no luck is left: all cards are known, and none will be shuffled."""

    @abstractmethod
    def completions(self, state: State, seeds: Array) -> Array:
        """For each seed, the position with its unknown cards filled in by a shuffle."""


def is_fixed(rules: Rules, state: State) -> bool:
    return isinstance(rules, DealtRules) and bool(rules.are_fixed(words([state]))[0])


def completed(rules: Rules, state: State, seed: int) -> State:
    """The position with its unknown cards filled in.

    From the start, this is the deal of the option `seed`.
    """
    if not isinstance(rules, DealtRules):
        return state
    return as_states(rules.completions(state, np.array([seed], np.int64)))[0]
