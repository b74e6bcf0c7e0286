"""The fast solver of peg games."""

from collections.abc import Sequence

from coupsur.games.contract.rules import State, Tier
from coupsur.games.families.pegs import Pegs
from coupsur.solvers.contract import Engine, Table
from coupsur.solvers.families.pegs.census import Census
from coupsur.solvers.families.pegs.search import PegSearch
from coupsur.solvers.runtime.run import Run


def engine(rules: Pegs, state: State, run: Run, method: str) -> Engine | None:
    return None if method == "alpha-beta" else PegSearch(rules, run, exhaustive=method == "exhaustive")


def table(rules: Pegs, tiers: Sequence[Tier] | None, run: Run) -> Table:
    """Every level is needed: those above say what is reached, and those below say what wins."""
    return Census.stored(rules, run) or Census.solve(rules, run)
