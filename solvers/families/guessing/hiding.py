"""Cache-cache puce as a matrix game: the hiders choose who keeps the counter, and the master whom to name.

Suppose that seat j holds the counter with probability x[j], and then gives itself away with probability t[j].
The master wins with probability sum(x t) + max(x (1 - t)). The hiders minimise this by mixing among the few
with the least t, so that x (1 - t) is equal for all of those.
"""

from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.skill import SkillRules
from coupsur.solvers.odds_contract import Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import Advice, SkillSolver, exactly, refuse_simulation


def equilibrium(tells: Array) -> tuple[float, Array, Array]:
    """Return the master's chance to win, the hiders' mix of holders, and the master's mix of guesses.

    The master guesses only when the holder has given no clue.
    """
    value, holds = 1.0, np.full(len(tells), 1 / len(tells))
    for worst in np.unique(tells[tells < 1]):
        weights = np.divide(tells <= worst, 1 - tells, out=np.zeros(len(tells)), where=tells < 1)
        if (chance := (1 + weights @ tells) / weights.sum()) < value:
            value, holds = float(chance), weights / weights.sum()
    named = np.divide((value - tells).clip(0), 1 - tells, out=np.zeros(len(tells)), where=tells < 1)
    return value, holds, named if named.any() else holds


class Hiding(SkillSolver):
    method = "closed-form"

    def __init__(self, rules: SkillRules, run: Run) -> None:
        super().__init__(rules, run)
        self._value, self._holds, self._named = equilibrium(np.array(rules.figures["skill"][1:]))

    def outlook(self, state: Any) -> Outlook:
        hiders = len(self._holds)
        return exactly([self._value, *[(1 - self._value) / hiders] * hiders])

    def facts(self, state: Any) -> dict[str, Any]:
        return {"lose": [1 - self._value, *[self._value] * len(self._holds)]}

    def advice(self, state: Any) -> Advice:
        seats = zip(self.rules.sides[1:], self._named.tolist(), self._holds.tolist(), strict=True)
        rows = [{"move": side, "mix": named, "holds": holds} for side, named, holds in seats]
        rows.sort(key=lambda row: -row["mix"])
        mix, holds = ({row["move"]: row[key] for row in rows} for key in ("mix", "holds"))
        said = [
            ", ".join(f"{side} {share:.0%}" for side, share in its.items() if share) for its in (mix, holds)
        ]
        sentences = [
            f"With no clue, the master should name a player at random: {said[0]}.",
            f"The others should leave the counter with one of them at random: {said[1]}.",
        ]
        return Advice(None, sentences, rows, {"mix": mix, "holds": holds})


def odds_solver(rules: SkillRules, state: Any, run: Run, method: str, sampling: Sampling) -> Hiding:
    refuse_simulation(rules, method, "in closed form")
    return Hiding(rules, run)
