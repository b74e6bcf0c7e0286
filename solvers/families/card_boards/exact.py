"""Exact odds of a small spiral.

Where every face-down card is unknown, the position is what each player sees, so nothing is hidden but the future.
The general solver for games of chance then finds the best choices.
"""

import copy

import numpy as np

from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import State, observation
from coupsur.games.contract.traits import Traits
from coupsur.games.families.cards.spiral import DOUBLED, STAGE, THROW
from coupsur.games.families.cards.spiral_rules import Spiral
from coupsur.solvers.general.chance.chain import Chain
from coupsur.solvers.runtime.run import Run


class SpiralChain(Chain):
    def __init__(self, rules: Spiral, state: State, run: Run) -> None:
        if observation(rules, state, 0) != state:
            raise InputError("exact odds are for what the players know, so give each face-down card as ??")
        plain = copy.copy(rules)
        plain.traits = Traits(chance=True)
        super().__init__(plain, [state], run)

    def _solve(self) -> None:
        """Count a turn for each throw, as the simulation does."""
        self.graph.ends_turn = self.graph.by_edge(np.isin(self.graph.positions[:, STAGE], (THROW, DOUBLED)))
        super()._solve()
