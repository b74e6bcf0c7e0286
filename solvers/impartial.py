"""Pick the solver of a game's Grundy values: its family's, where it has one, else the general one."""

from contextlib import suppress

from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules, State
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.grundy_contract import Grundy, NoGrundyValue
from coupsur.solvers.registry import family_of, load
from coupsur.solvers.runtime.run import Run


def grundy_for(rules: Rules, run: Run) -> Grundy | None:
    """None for a game that is known beforehand to have no Grundy values."""
    if len(rules.sides) != 2 or traits_of(rules).reads_turn:
        return None
    if rules.family == "placement":  # its positions tell whose turn it is, but both sides have the same moves
        return load("general.grundy").GraphGrundy(rules, run) if rules.settings["last"] == "wins" else None
    if rules.side_to_move(rules.start) is not None:
        return None
    solver = family_of(rules).solver
    own = solver and getattr(load(solver), "grundy", None)
    return own(rules, run) if own else load("general.grundy").GraphGrundy(rules, run)


def require_grundy(rules: Rules, solver: Grundy | None) -> Grundy:
    if solver is None:
        advice = " Try -r last=wins." if rules.settings.get("last") == "loses" else ""
        raise NoGrundyValue(
            f"{rules.name} has no Grundy values under these rules: they need two sides with the same moves, "
            f"and a win for whoever moves last.{advice}"
        )
    return solver


def grundy_fact(solver: Grundy | None, state: State, is_asked: bool) -> dict[str, int | None]:
    """The field of an answer: absent where there is no such value, and None where it was not worked out."""
    if solver is None:
        return {}
    if is_asked:
        return {"grundy": solver.of(state, True)}
    with suppress(NoGrundyValue):
        with suppress(LimitError):
            return {"grundy": solver.of(state, False)}
        return {"grundy": None}
    return {}
