"""The table of a hunt with goals, ambushes or posts, where the stored tiers do not cover every position."""

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import ONGOING, as_states, words
from coupsur.games.families.hunt.chase import HUNTERS
from coupsur.games.families.hunt.kernels import outcome
from coupsur.solvers.contract import Table
from coupsur.solvers.families.hunt.table import TierTable
from coupsur.solvers.scores import END, UNKNOWN, backed_up


@kernel
def _outcomes(data: Array, positions: Array, out: Array) -> None:
    for row in range(len(positions)):
        out[row] = outcome(data, positions[row])


class GoalTable(TierTable):
    stretches = Table.stretches  # the stored codes do not answer for every position

    def probe(self, positions: Array) -> Array:
        outcomes = np.empty(len(positions), np.int64)
        _outcomes(self.rules.data, np.ascontiguousarray(positions), outcomes)
        is_open, has_hunters = outcomes == ONGOING, positions[:, HUNTERS] != 0
        scores = np.where(is_open, -END, outcomes * END).astype(np.int32)
        if (is_held := is_open & has_hunters).any():
            scores[is_held] = super().probe(positions[is_held])
        for row in np.flatnonzero(is_open & ~has_hunters):
            if children := self.rules.children(as_states(positions[row : row + 1])[0]):
                choices = backed_up(self.probe(words(children)), alternating=True)
                scores[row] = UNKNOWN if UNKNOWN in choices else choices.max()
        return scores
