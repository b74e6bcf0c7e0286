"""The positions that a goal or an ambush decides, whatever their steps and captures lead to.

A code cannot say "won in no plies". A side that is to move with its goal already met is stored as winning in
one, which misleads no other position: only a finished game has a move to it. `GoalTable` reads it right.
"""

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.families.hunt.chase import HUNTERS, PREY, Chase
from coupsur.solvers.families.hunt.codes import LOST, WON

# With `side` to move, a hunter among `hunters`, and exactly `need` among the prey under `look`: `code`.
_ENDING = np.dtype([(name, np.int64) for name in ("side", "hunters", "look", "need", "code")])
_ANYWHERE = -1


def endings(chase: Chase) -> Array:
    """A later row overrules an earlier one."""
    rows = [
        (PREY, 1 << cell, 1 << origin | 1 << landing, 1 << origin, WON)
        for cell, jumps in enumerate(chase.ambushes)
        for origin, landing in jumps
    ]
    if fold := chase.fold:
        rows += [(PREY, _ANYWHERE, fold, fold, WON), (HUNTERS, _ANYWHERE, fold, fold, LOST)]
    if chase.refuge:
        rows += [(PREY, chase.refuge, 0, 0, LOST), (HUNTERS, chase.refuge, 0, 0, WON)]
    return np.array(rows, _ENDING)
