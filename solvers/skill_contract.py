"""The interface of solvers for games of skill, whose answers depend on a model of the players."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules
from coupsur.solvers.odds_contract import OddsSolver, Outlook, Sampling

ROUNDING = 1e-12  # the error bound of a closed form, or of a short sum


class HeatMap(NamedTuple):
    """The value of aiming at each point of a grid. Coordinates are in mm."""

    name: str  # the name of the values' column in a table
    title: str
    xs: Array
    ys: Array
    values: Array  # a row for each of `ys`, with NaN where the aim is out of reach
    best: tuple[float, float]

    @property
    def worst_and_best(self) -> tuple[float, float]:
        least, most = float(np.nanmin(self.values)), float(np.nanmax(self.values))
        return (most, least) if self.name == "hops" else (least, most)

    def written(self, figure: float) -> str:
        return f"{round(figure, 3) + 0:.1%}" if self.name == "chance" else f"{round(figure, 2) + 0:.2f}"


class Advice(NamedTuple):
    """What the seat to move should do."""

    best_move: str | None = None
    sentences: Sequence[str] = ()
    rows: Sequence[dict[str, Any]] = ()  # the choices, best first
    facts: Mapping[str, Any] = {}  # further JSON fields
    maps: Sequence[HeatMap] = ()


class SkillSolver(OddsSolver):
    def lengths(self, state: Any) -> Array:
        return np.zeros(0)

    def advice(self, state: Any) -> Advice:
        return Advice()

    def grid_error(self, state: Any) -> float:
        """The discretisation error of the chances, if they were computed on a grid."""
        return 0.0


def exactly(win: Sequence[float] | Array, turns: float | None = None, error: float = ROUNDING) -> Outlook:
    """An exact outlook from each seat's chance to win. The probability that is left over is a tie."""
    tie = 1 - float(np.sum(win))
    return Outlook(np.array([*win, tie if tie > error else 0.0, 0.0]).clip(0, 1), turns, error)


def wants_exact(rules: Rules, method: str, sampling: Sampling, obstacle: str | None) -> bool:
    """Whether to solve exactly rather than simulate.

    `obstacle` says why the game has no exact odds, if it has none.
    """
    if obstacle and method == "exact":
        raise InputError(f"{rules.name} has no exact odds {obstacle}. Leave out --method to simulate it")
    return not (obstacle or method == "simulate" or sampling.policy)


def refuse_simulation(rules: Rules, method: str, how: str) -> None:
    if method == "simulate":
        raise InputError(f"{rules.name} is worked out {how}, and not simulated. Leave out --method")
