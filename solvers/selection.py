"""Pick the solver for a position: its family's, where it has one, else a general one."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from coupsur.games.contract.deals import DealtRules
from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.rules import Rules, State, Tier
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.contract import Engine, Table
from coupsur.solvers.odds_contract import LEAST_EXPLOITABILITY, MOST_GAMES, OddsSolver, Sampling
from coupsur.solvers.registry import family_of, load, require_kind
from coupsur.solvers.runtime.run import Run

METHODS = ("auto", "exhaustive", "alpha-beta")
ODDS_METHODS = ("auto", "exact", "simulate")
_GENERAL = "general.solver"


def engine_for(rules: Rules, state: State, run: Run, method: str) -> Engine:
    """An engine that can answer any position of the game. The method is chosen to suit `state`."""
    require_kind(rules, "value", state)
    if method not in METHODS:
        raise InputError(f"unknown method {excerpt(method)}: it is one of {', '.join(METHODS)}")

    def is_solved_whole() -> bool:
        return method == "exhaustive" or (method == "auto" and load(_GENERAL).fits(rules, state, run))

    _admit(rules, run, is_solved_whole)
    return _ask("engine", rules, state, run, method)


def search_for(rules: Rules, state: State, run: Run) -> Engine:
    """The general alpha-beta search. It is the only engine that can stop at a given depth."""
    return load(_GENERAL).engine(rules, state, run, "alpha-beta")


def table_for(rules: Rules, tiers: Sequence[Tier] | None, run: Run) -> Table:
    """A table that holds at least these tiers (all, if None).

    It is read from the store, or else solved now.
    """
    _admit(require_kind(rules, "value"), run, lambda: True)
    return _ask("table", rules, tiers, run)


def odds_solver_for(rules: Rules, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    """A solver for the position and all that can follow it: exact if it can be, else a simulation."""
    method = "exact" if method == "exhaustive" else method
    _check_sampling(method, sampling)
    arguments = admit_odds(rules, run), state, run, method, sampling
    own = family_function(rules, "odds_solver")
    general = "equilibria.choosing" if _seeks_equilibrium(rules, method, sampling) else "chance.solver"
    solver = (own and own(*arguments)) or load(f"general.{general}").solver_for(*arguments)
    if solver.is_sampled and isinstance(rules, DealtRules) and not rules.children(state):
        return load("general.chance.finished:Finished")(rules, run)
    return solver


def has_equilibrium(rules: Rules) -> bool:
    """Whether the general equilibrium solver applies.

    The game must have two sides and hidden information, and its family must have no solver of its own.
    """
    is_listed = rules.moves is not None and family_of(rules).solver is None
    return is_listed and len(rules.sides) == 2 and traits_of(rules).hidden


def _seeks_equilibrium(rules: Rules, method: str, sampling: Sampling) -> bool:
    is_simulated = method == "simulate" or sampling.simulates or sampling.policy or sampling.is_open
    return has_equilibrium(rules) and not is_simulated


def check_exploitability(rules: Rules, method: str, target: float | None) -> None:
    """Refuse an exploitability target that is out of range, or that does not apply to this game or method."""
    if target is None:
        return
    if len(rules.sides) != 2 or not traits_of(rules).hidden:
        raise InputError(
            f"--exploitability is for two sides with hidden information, and not for {rules.name}"
        )
    if method == "simulate":
        raise InputError("--exploitability asks for an equilibrium, so it does not go with --method simulate")
    if not (isinstance(target, int | float) and LEAST_EXPLOITABILITY <= target < math.inf):
        raise InputError(
            f"the exploitability is a number from {LEAST_EXPLOITABILITY:g} up, and not {target!r}"
        )


def _check_sampling(method: str, sampling: Sampling) -> None:
    if method not in ODDS_METHODS:
        raise InputError(
            f"unknown method {excerpt(method)} for a game of chance: it is one of {', '.join(ODDS_METHODS)}"
        )
    if sampling.seed < 0 or not (sampling.games is None or 1 <= sampling.games <= MOST_GAMES):
        raise InputError(f"a simulation has from 1 to {MOST_GAMES:,} games, and its seed is not negative")
    if sampling.policy and method == "exact":
        raise InputError("a policy is for simulation: the exact solver finds the best choices itself")
    if sampling.policy and sampling.is_open:
        raise InputError("a policy plays with cards hidden, so give either --policy or --open, not both")


def admit_odds(rules: Rules, run: Run) -> Rules:
    require_kind(rules, "odds")
    if rules.moves is not None:  # the solvers for dice check each result of a kernel as they go
        _admit(rules, run, lambda: False)
    return rules


def admit_tree(rules: Rules, run: Run) -> None:
    """Check a user's game before its move tree is walked, whether the game has values or odds."""
    _admit(rules, run, lambda: False)


def _admit(rules: Rules, run: Run, is_solved_whole: Callable[[], bool]) -> None:
    """Check a user's game.

    Every choice of solver passes through here, so no such game is solved unchecked.
    """
    if provenance_of(rules):
        load("admission").admit(rules, run, is_solved_whole)


def family_function(rules: Rules, name: str) -> Any:
    """The function of this name in the solver of the game's family, or None."""
    solver = family_of(rules).solver
    return getattr(load(solver), name, None) if solver else None


def _ask(name: str, rules: Rules, *arguments: Any) -> Any:
    own = family_function(rules, name)
    return (own and own(rules, *arguments)) or getattr(load(_GENERAL), name)(rules, *arguments)
