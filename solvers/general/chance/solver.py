"""Choose how to find the odds: exactly where the positions fit and nothing is hidden, else by simulation."""

from contextlib import suppress

from coupsur.games.contract.dice import ChanceRules
from coupsur.games.contract.errors import InputError, LimitError, TimeUp
from coupsur.games.contract.rules import Rules, State
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.general.chance.simulation import Simulation
from coupsur.solvers.odds_contract import OddsSolver, Sampling
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run

# A limit on positions times throws. A larger game takes so long that it is solved exactly only on request.
MOST_WORK_UNASKED = 15_000_000


def solver_for(rules: Rules, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    if sampling.is_open:
        raise InputError(f"--open solves deals with every card known, and has no meaning for {rules.name}")
    policy, reason = sampling.policy, None
    if method == "auto" and traits_of(rules).hidden:
        reason = None if policy else "the players do not see the whole position"
    elif method != "simulate" and not policy:
        try:
            return _exact(rules, state, run, None if method == "exact" else _most_unasked(rules))
        except LimitError as error:
            if method == "exact" or isinstance(error, TimeUp):
                raise
            reason = str(error).split(". ")[0]
    simulation = Simulation(rules, run, sampling)
    simulation.reason = reason
    return simulation


def _most_unasked(rules: Rules) -> int:
    """The most positions that `auto` solves exactly."""
    return MOST_WORK_UNASKED // max(len(rules.throws) if isinstance(rules, ChanceRules) else 0, 6)


def _exact(rules: Rules, state: State, run: Run, most: int | None) -> OddsSolver:
    with paused():  # SciPy is slow to import, and a simulation does without it
        from coupsur.solvers.general.chance.chain import Chain
        from coupsur.solvers.general.chance.combine import Combination

    if isinstance(rules, ChanceRules) and len(rules.sides) > 1 and rules.apart(state) is not None:
        with suppress(LimitError):  # after a TimeUp, the next solver raises it again at once
            combination = Combination(rules, run)
            combination.outlook(state)
            return combination
    return Chain(rules, [state], run, most)
