"""The analyst for each kind of answer."""

from coupsur.answers.contract import Analyst
from coupsur.answers.odds_analyst import OddsAnalyst
from coupsur.answers.skill_analyst import SkillAnalyst
from coupsur.answers.value_analyst import ValueAnalyst
from coupsur.model.game import Position
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.registry import Kind, kind_of
from coupsur.solvers.runtime.run import Run

ANALYSTS: dict[Kind, type[Analyst]] = {"value": ValueAnalyst, "odds": OddsAnalyst, "skill": SkillAnalyst}


def analyst_for(
    root: Position,
    run: Run,
    method: str = "auto",
    sampling: Sampling | None = None,
    *,
    as_played: bool = False,
) -> Analyst:
    """The analyst for a position.

    A fully known deal is solved face up, unless `as_played` keeps it hidden.
    """
    kind = kind_of(root.game.definition, None if as_played else root.state)
    return ANALYSTS[kind](root, run, method, sampling or Sampling())
