"""The base of the solvers on a grid.

Each solves on a fine and a coarse grid, and reports the difference as its error.
"""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.families.dexterity.aiming import AimingRules, Throwing
from coupsur.games.families.dexterity.notation import Spot, written_spot
from coupsur.games.families.dexterity.targets import zone_at
from coupsur.solvers.families.aiming.grid import Surface
from coupsur.solvers.odds_contract import Outlook
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import Advice, HeatMap, SkillSolver, refuse_simulation

FINE, COARSE = 1, 2  # a grid's coarseness: how many times as wide as `step` its cells are
WINNING = "Chance to win, with a tie as half"
_LEAST_ERROR = 5e-4  # the least error that is reported, since two grids may agree by luck
_SETTLED = 1e-6  # if all aims win equally often to within this, the aim no longer matters


class GridSolver(SkillSolver):
    method = "grid"
    rules: AimingRules
    step: float
    scoring_goal = "the highest mean score"

    def __init__(self, rules: AimingRules, run: Run, method: str) -> None:
        super().__init__(rules, run)
        refuse_simulation(rules, method, "on a grid")
        if method == "exact":
            raise InputError(
                f"{rules.name} is worked out on a grid, which is not exact. For a finer one, give -r grid="
            )
        self._outlooks: dict[tuple[Throwing, int], Outlook] = {}

    @abstractmethod
    def work_out(self, state: Throwing, coarseness: int) -> Outlook: ...

    @abstractmethod
    def heat_maps(self, state: Throwing, coarseness: int) -> tuple[HeatMap, HeatMap]:
        """For the seat to move: what each aim scores on average, and how often it wins, with a tie as half."""

    def line(self, state: Throwing) -> list[Spot]:
        """The aims of the counter's hops, where it may take several."""
        return []

    def outlook(self, state: Any, coarseness: int = FINE) -> Outlook:
        if (state, coarseness) not in self._outlooks:
            self._outlooks[state, coarseness] = self.work_out(state, coarseness)
        return self._outlooks[state, coarseness]

    def grid_error(self, state: Any) -> float:
        return max(
            float(np.abs(self.outlook(state).ends - self.outlook(state, COARSE).ends).max()), _LEAST_ERROR
        )

    def facts(self, state: Any) -> dict[str, Any]:
        return {"grid": self.step, "grid_error": self.grid_error(state)}

    def advice(self, state: Any) -> Advice:
        score, win = maps = self.heat_maps(state, FINE)
        if np.nanmax(win.values) - np.nanmin(win.values) < _SETTLED:
            win = win._replace(best=score.best)
        best, rough = (its.worst_and_best[1] for its in (score, self.heat_maps(state, COARSE)[0]))
        error = max(abs(best - rough), _LEAST_ERROR * abs(best))
        rows: list[dict[str, Any]] = [
            {"move": written_spot(aim.best), "aims_for": purpose}
            | {its.name: _value_at(its, aim.best) for its in maps}
            | (
                {}
                if self.rules.is_upright
                else {"length": round(math.dist(self.rules.spot_of(state), aim.best), 1)}
            )
            for aim, purpose in ((win, "the win"), (score, f"the {score.name}"))
        ]
        sentences = [
            f"For {self.scoring_goal}, aim at {self._place(score.best)}: {best:.2f} {score.name}, give or take "
            f"{error:.1g} for the grid.",
            f"For the best chance to win, aim at {self._place(win.best)}.",
        ]
        facts: dict[str, Any] = {"best_aim": list(win.best), "scoring_aim": list(score.best)}
        facts |= {f"expected_{score.name}": best, "aim_error": error}
        if line := self.line(state):
            facts["plan"] = list(map(list, line))
        if len(line) > 1:
            hops = ", then ".join(map(written_spot, line))
            sentences.insert(1, f"If each hop lands where it is aimed, that plan goes to {hops}.")
        return Advice(rows[0]["move"], sentences, rows, facts, (score, win))

    def _place(self, spot: Spot) -> str:
        if zone := zone_at(self.rules.zones, *spot):
            return f"{written_spot(spot)}, on {zone.name or f'the zone worth {zone.points}'}"
        return written_spot(spot)


def heat_map(name: str, title: str, surface: Surface, values: Array, is_least_best: bool = False) -> HeatMap:
    best = np.nanargmin(values) if is_least_best else np.nanargmax(values)
    return HeatMap(name, title, surface.xs, surface.ys, values, surface.spot(int(best)))


def _value_at(heat: HeatMap, spot: Sequence[float]) -> float:
    return float(heat.values[np.abs(heat.ys - spot[1]).argmin(), np.abs(heat.xs - spot[0]).argmin()])
