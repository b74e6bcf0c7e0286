"""Counters on a board, and moves that each take a fixed set of them. A position is the mask of those left."""

from collections.abc import Sequence
from math import comb

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, State, Tier
from coupsur.games.equipment.board import Board
from coupsur.games.equipment.subsets import unrank_subsets
from coupsur.games.families.grid.rules import OWN, GridRules

LAST = Option("last", "loses", "What happens to whoever takes the last counter.", ("loses", "wins"))

_EMPTY_OUTCOME, _TAKES = range(2)  # the family's own words of `data`


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    count = 0
    for take in data[data[OWN] + _TAKES :]:
        if position[0] & take == take:
            out[count, 0] = position[0] ^ take
            count += 1
    return count


@kernel
def _unmoves(data: Array, position: Array, out: Array) -> int:
    count = 0
    for take in data[data[OWN] + _TAKES :]:
        if position[0] & take == 0:
            out[count, 0] = position[0] ^ take
            count += 1
    return count


@kernel
def _outcome(data: Array, position: Array) -> int:
    return ONGOING if position[0] else data[data[OWN] + _EMPTY_OUTCOME]


@kernel
def _evaluate(data: Array, position: Array) -> int:
    """Counters say nothing of the winner, but this has the search try large takes first."""
    return popcount(position[0])


class TakeAway(GridRules):
    family = "take-away"
    can_cycle = False
    pieces = "o"
    turns = False
    local_moves = checks_counts_only = True
    tier_columns = ("counters",)

    moves = staticmethod(_moves)
    unmoves = staticmethod(_unmoves)
    outcome = staticmethod(_outcome)
    evaluate = staticmethod(_evaluate)

    def arrange(self, board: Board, takes: Sequence[int]) -> None:
        """`takes` holds every single cell, and is kept by the board's symmetries."""
        self.takes = list(takes)
        self.last_wins = self.settings["last"] == "wins"
        self.lay_out(board, board.symmetries, [(LOSS if self.last_wins else WIN) % (1 << 64), *takes])
        self.start = (board.full,)
        self.max_moves = len(takes)

    def columns(self, positions: Array) -> dict[str, Array]:
        return {"counters": np.bitwise_count(positions[:, 0]).astype(np.int64)}

    def tiers(self) -> list[Tier]:
        return [(counters,) for counters in range(self.board.size + 1)]

    def tier_size(self, tier: Tier) -> int:
        return comb(self.board.size, int(tier[0]))

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        return unrank_subsets(self.board.size, int(tier[0]), indexes)[:, None]

    def reach(self, state: State) -> int:
        return (1 << state[0].bit_count()) // self.max_images
