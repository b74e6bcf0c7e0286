"""Chains of captures where there are several hunters, of whom only the one that has jumped may jump on.

What a landing is worth then depends on who landed. So that array comes once for each hunter of a block, end
to end, in the order of their cells.
"""

from coupsur.games.compiling.jit import Array
from coupsur.solvers.families.hunt.sweeps import Children
from coupsur.solvers.families.hunt.table import Stage
from coupsur.solvers.families.hunt.tier_solver import TierSolver


class RelaySolver(TierSolver):
    def _exits_by_hunter(self, stage: Stage) -> list[list[Children]]:
        shape, landed = self._captures(stage)
        length = len(self._sweeps.index.weights) * shape.stride
        return [
            [Children(edges, shape, landed[lander * length :]) for lander, edges in enumerate(by_landing)]
            for by_landing in self._sweeps.moves.jumps_by_hunter
        ]

    def _exits(self, stage: Stage) -> list[Children]:
        return [children for its in self._exits_by_hunter(stage) for children in its]

    def _landed(self, stage: Stage, prey: Array) -> Array:
        landed = self._sweeps.new_codes(self._chase.hunters * len(prey))
        for codes, children in zip(landed.reshape(-1, len(prey)), self._exits_by_hunter(stage), strict=True):
            codes[:] = prey
            self._lower(stage, children, codes)
        return landed
