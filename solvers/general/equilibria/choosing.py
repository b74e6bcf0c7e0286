"""Solve for the equilibrium from the start if the game tree fits.

Otherwise simulate, and record the reason.
"""

from typing import Any

from coupsur.games.contract.errors import InputError, LimitError, TimeUp
from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.general.chance.simulation import Simulation
from coupsur.solvers.general.equilibria.solver import Equilibrium
from coupsur.solvers.odds_contract import OddsSolver, Sampling
from coupsur.solvers.runtime.run import Run

MOST_NODES_UNASKED = 2_000_000  # a larger tree is solved only on request, because it takes long
_MOST_NODES_LISTED = 10_000_000
_SHARE_OF_TIME = 0.5  # the share of the time for building the tree, so that a simulation can still follow
_UNREACHED = "no play leads to this position from the start, where the equilibrium begins"


def solver_for(rules: Rules, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    if method == "exact" or sampling.exploitability is not None:
        if not (equilibrium := Equilibrium(rules, rules.start, run, sampling)).covers(state):
            raise InputError(f"{_UNREACHED}. `coupsur odds` simulates it")
        return equilibrium
    try:
        with run.sharing(_SHARE_OF_TIME):
            equilibrium = Equilibrium(rules, rules.start, run, sampling, most_nodes=MOST_NODES_UNASKED)
        if equilibrium.covers(state):
            return equilibrium
        reason = _UNREACHED
    except TimeUp:
        reason = "the time limit is too short to build the game tree"
    except LimitError as error:
        reason = str(error).split(". ")[0].rstrip(".")
    simulation = Simulation(rules, run, sampling)
    simulation.reason = reason
    return simulation


def strategy_columns(
    rules: Rules, state: State, seat: int, run: Run, sampling: Sampling
) -> tuple[dict[str, Any], dict[str, Any]]:
    if state != rules.start:
        raise InputError("with hidden information, a strategy is listed from the start: give no position")
    return Equilibrium(rules, state, run, sampling, most_nodes=_MOST_NODES_LISTED).strategy_columns(seat)
