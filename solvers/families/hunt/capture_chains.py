"""Chains of captures in games with several hunters, where only the hunter that has jumped may jump again.

The value of a position after a jump then depends on which hunter landed. So the LANDED array is kept once for
each hunter of a block, in the order of their cells.
"""

from coupsur.solvers.families.hunt.edges import Edges
from coupsur.solvers.families.hunt.halo import Solved
from coupsur.solvers.families.hunt.table import Stage
from coupsur.solvers.families.hunt.tier_solver import TierSolver


class RelaySolver(TierSolver):
    def _jumps_by_hunter(self, stage: Stage) -> list[list[tuple[Edges, Solved]]]:
        landed = self._captures(stage)
        return [list(zip(by_landing, landed, strict=True)) for by_landing in self._share.jumps_by_hunter]

    def _jumps(self, stage: Stage) -> list[tuple[Edges, Solved]]:
        return [jump for its in self._jumps_by_hunter(stage) for jump in its]

    def _landed(self, stage: Stage, prey: Solved) -> list[Solved]:
        landed = []
        for jumps in self._jumps_by_hunter(stage):
            codes = self._sweeps.new_codes(len(prey.codes))
            codes[:] = prey.codes
            self._sweeps.lower_all(prey.shape, self._halo.children(prey.shape, jumps), codes)
            landed.append(Solved(prey.shape, codes))
        return landed
