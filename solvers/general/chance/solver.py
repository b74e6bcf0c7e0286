"""Solvers for games of chance: exact where the positions fit, else by simulation."""

from collections.abc import Sequence
from contextlib import suppress

from coupsur.games.contract.dice import ChanceRules
from coupsur.games.contract.errors import InputError, LimitError, TimeUp, excerpt
from coupsur.games.contract.rules import State
from coupsur.solvers.general.chance.outlook import Solver
from coupsur.solvers.general.chance.simulation import MOST_GAMES, Simulation
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run

METHODS = ("auto", "exact", "simulate")
# Positions times throws. Past this, an exact answer takes long enough that it must be asked for.
MOST_WORK_UNASKED = 15_000_000


def solver_for(
    rules: ChanceRules,
    state: State,
    run: Run,
    method: str = "auto",
    games: int | None = None,
    seed: int = 0,
    policy: Sequence[str] = (),
) -> tuple[Solver, str | None]:
    """A solver for the position and all that follow it, and why it is not exact, if that was hoped for."""
    method = "exact" if method == "exhaustive" else method
    if method not in METHODS:
        raise InputError(
            f"unknown method {excerpt(method)} for a game of chance: it is one of {', '.join(METHODS)}"
        )
    if seed < 0 or not (games is None or 1 <= games <= MOST_GAMES):
        raise InputError(f"a simulation has from 1 to {MOST_GAMES:,} games, and its seed is not negative")
    if policy and method == "exact":
        raise InputError("a policy is for simulation: the exact solver finds the best choices itself")
    reason = None
    if method != "simulate" and not policy:
        try:
            most = None if method == "exact" else MOST_WORK_UNASKED // max(len(rules.throws), 6)
            return _exact(rules, state, run, most), None
        except LimitError as error:
            if method == "exact" or isinstance(error, TimeUp):
                raise
            reason = str(error).split(". ")[0]
    return Simulation(rules, run, games, seed, policy), reason


def _exact(rules: ChanceRules, state: State, run: Run, most: int | None) -> Solver:
    with paused():
        from coupsur.solvers.general.chance.chain import Chain
        from coupsur.solvers.general.chance.combine import Combination

    if len(rules.sides) > 1 and rules.apart(state) is not None:
        with suppress(LimitError):  # the time limit, if that was it, stops the next solver at once
            combination = Combination(rules, run)
            combination.outlook(state)
            return combination
    return Chain(rules, [state], run, most)
