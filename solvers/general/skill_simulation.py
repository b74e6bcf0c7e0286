"""Simulate a game of skill (dexterity, speed or words), using a loop that its family supplies."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules
from coupsur.solvers.general.chance.playouts import Played, Playouts
from coupsur.solvers.general.chance.simulation import Simulation
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import SkillSolver

# (state, luck, how, turns): play a game for each cell of `how`, and fill in both arrays as `Played` has them.
Loop: TypeAlias = Callable[[Any, Array, Array, Array], None]


class _OwnPlayouts(Playouts):
    def __init__(self, loop: Loop, batch: int) -> None:
        self._loop, self.batch = loop, batch

    def play(self, state: Any, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        how, turns = np.zeros((2, games), np.int64)
        self._loop(state, np.array([seed], np.int64), how, turns)
        return Played(how, turns, int(turns.sum()))

    def branch_of(self, state: Any, picked: int) -> int:
        return picked


class SkillSimulation(Simulation, SkillSolver):
    def __init__(
        self, rules: Rules, run: Run, sampling: Sampling, loop: Loop, usual: int, batch: int
    ) -> None:
        """`usual` is the default number of games.

        `batch` is how many one call of `loop` plays, which should be quick.
        """
        super().__init__(rules, run, sampling, _OwnPlayouts(loop, batch))
        self._usual = usual

    def usual_games(self, state: Any) -> int:
        return self._usual

    @property
    def plays_best(self) -> Array:
        """For each seat, whether its policy is other than the random one."""
        return self._policies >= 0


def winners(totals: Array) -> Array:
    """For each row of the seats' points, the seat with the most, or the number of seats for a tie."""
    is_tie = (totals == totals.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return np.where(is_tie, totals.shape[1], totals.argmax(axis=1))
