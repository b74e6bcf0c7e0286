"""What a maker may write of an answer. The method and the basis always come from the answer itself."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

import coupsur

Row = dict[str, Any]

START_COLUMNS = ("value", "winner", "remoteness", "method")
NOT_PROVEN = "not proven"  # the method of a start whose search came to no proof
SEARCH_SECONDS = 3


class Unfounded(coupsur.CoupsurError):
    """A result would claim more than what was computed or checked."""


def proven(solution: coupsur.Solution) -> coupsur.Solution:
    """The same solution, once it is known to be a proof."""
    if solution.basis != "proof":
        raise Unfounded(f"{solution.game.name} is not proven under the rules {solution.game.rules}")
    return solution


def proven_rows(sweep: pd.DataFrame) -> pd.DataFrame:
    """The same sweep, once every row is known to be a proof. An open row has no winner, and would read as a draw."""
    if unproven := len(sweep) - int((sweep["basis"] == "proof").sum()):
        raise Unfounded(f"{unproven} of the {len(sweep)} rows of a sweep are not proven")
    return sweep


def simulated(odds: coupsur.Odds) -> coupsur.Odds:
    """The same odds, once they are known to come from a sample, as a file with no `method` column says they do."""
    if odds.basis != "estimate" or not odds.games:
        raise Unfounded(f"the odds of {odds.game.name} were not simulated: their method is {odds.method}")
    return odds


def proven_start(solution: coupsur.Solution) -> Row:
    """The columns of a start that must be proven."""
    return start_columns(proven(solution).to_dict(), solution.game.name)


def searched_start(name: str) -> Row:
    """The columns of a large game's start, after a short search. If that proves nothing, its guess is left out."""
    solution = coupsur.solve(name, time=SEARCH_SECONDS)
    return proven_start(solution) if solution.basis == "proof" else {"method": NOT_PROVEN}


def start_columns(row: Mapping[str, Any], source: str) -> Row:
    """The columns of a proven start, from a row that must have a value and name its method."""
    for column in ("value", "method"):
        if pd.isna(row.get(column)) or not row[column]:
            raise Unfounded(f"{source} gives no {column} for its start")
    return {column: row[column] for column in START_COLUMNS}
