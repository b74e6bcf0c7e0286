"""The positions that a goal or an ambush decides, whatever their steps and captures lead to.

No code means "won in 0 plies". So a position whose side to move has already met its goal is stored as won in
1. That affects no other position, since only a finished game has a move to it. `GoalTable` corrects it on
reading.
"""

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.families.hunt.chase import HUNTERS, PREY, Chase
from coupsur.solvers.families.hunt.codes import LOST, WON

# A row gives its `code` to each position that has `side` to move, a hunter on a cell of `hunters`, and prey
# on exactly the cells `need` among the cells `look`.
_ENDING = np.dtype([(name, np.int64) for name in ("side", "hunters", "look", "need", "code")])
_ANYWHERE = -1


def endings(chase: Chase) -> Array:
    """The game's endings, as rows of `_ENDING`. A later row overrules an earlier one."""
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
