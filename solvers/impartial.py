"""Pick the solver of a game's Grundy values.

A family's solver module may define `grundy(rules, run)`, which returns None if these rules have no Grundy
values.
"""

from contextlib import suppress

from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.rules import Rules, State
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.grundy_contract import Grundy, NoGrundyValue
from coupsur.solvers.registry import load
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.selection import family_function


def grundy_for(rules: Rules, run: Run) -> Grundy | None:
    """The game's solver of Grundy values, or None if the rules alone show that it has none."""
    if len(rules.sides) != 2 or traits_of(rules).reads_turn:
        return None
    if provenance_of(rules):  # a user's game: the values rely on its symmetries, so check them
        with paused():
            load("admission").check_promises(rules)
    if own := family_function(rules, "grundy"):
        return own(rules, run)
    return load("general.grundy:GraphGrundy")(rules, run) if rules.side_to_move(rules.start) is None else None


def require_grundy(rules: Rules, solver: Grundy | None) -> Grundy:
    if solver is None:
        advice = " Try -r last=wins." if rules.settings.get("last") == "loses" else ""
        raise NoGrundyValue(
            f"{rules.name} has no Grundy values under these rules. They need a win for whoever moves last, and two "
            f"sides whose moves do not depend on whose turn it is.{advice}"
        )
    return solver


def cheap_grundy(solver: Grundy | None, state: State, is_lost: bool) -> dict[str, int | None]:
    """The `grundy` field of an answer.

    It is absent if the position has no value, and None if the value is costly.
    """
    if solver is None:
        return {}
    if is_lost and solver.always_defined:
        return {"grundy": 0}
    with suppress(NoGrundyValue):
        with suppress(LimitError):
            return {"grundy": solver.of(state, False)}
        return {"grundy": None}
    return {}
