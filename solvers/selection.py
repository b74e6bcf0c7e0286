"""Pick the solver for a game: its family's, where it has one, else a general one."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from coupsur.games.compiling.compiler import finish_imports
from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.contract.rules import Rules, State, Tier
from coupsur.solvers.contract import Engine, Table
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run

METHODS = ("auto", "exhaustive", "alpha-beta")

# A family's module may define `engine` and `table`, with the arguments of the two functions below.
# Either returns None to leave the work to the general solvers.
FAMILIES = {
    "heaps": "coupsur.solvers.families.heaps.solver",
    "take-away": "coupsur.solvers.families.takeaway.solver",
    "pegs": "coupsur.solvers.families.pegs.solver",
    "hunt": "coupsur.solvers.families.hunt.solver",
    "placement": "coupsur.solvers.families.placement.solver",
    "packing": "coupsur.solvers.families.packing.solver",
    "lights": "coupsur.solvers.families.lights.solver",
    "towers": "coupsur.solvers.families.towers.solver",
    "tangram": "coupsur.solvers.families.tangram.solver",
}


def engine_for(rules: Rules, state: State, run: Run, method: str) -> Engine:
    """An engine for any position of the game, chosen to suit this one."""
    if method not in METHODS:
        raise InputError(f"unknown method {excerpt(method)}: it is one of {', '.join(METHODS)}")
    _admit(rules, run, lambda: method == "exhaustive" or (method == "auto" and _fits(rules, state, run)))
    return _ask(FAMILIES.get(rules.family or ""), "engine", rules, state, run, method) or _ask(
        "coupsur.solvers.general.solver", "engine", rules, state, run, method
    )


def table_for(rules: Rules, tiers: Sequence[Tier] | None, run: Run) -> Table:
    """A table that holds at least these tiers, or all of them: stored if it can be, else solved now."""
    _admit(rules, run, lambda: True)
    return _ask(FAMILIES.get(rules.family or ""), "table", rules, tiers, run) or _ask(
        "coupsur.solvers.general.solver", "table", rules, tiers, run
    )


def _admit(rules: Rules, run: Run, is_solved_whole: Callable[[], bool]) -> None:
    """Every solver is chosen here, so no game of a user's reaches one unchecked."""
    if rules._provenance:
        with paused():
            from coupsur.solvers.admission import check_promises, check_stored

            check_promises(rules, needs_unmoves=is_solved_whole)
            check_stored(rules, run)


def _fits(rules: Rules, state: State, run: Run) -> bool:
    return bool(_ask("coupsur.solvers.general.solver", "fits", rules, state, run))


def _ask(module: str | None, name: str, *arguments: Any) -> Any:
    with paused():
        finish_imports()
        choose = module and getattr(import_module(module), name, None)
    return choose and choose(*arguments)
