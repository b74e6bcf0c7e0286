"""Counters on a board, and moves that each take a run of them from a row or a column.

A position is the mask of the counters that are left, in as many words as it needs.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import comb

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, Rules, State, Tier, only_itself
from coupsur.games.equipment.board import Board
from coupsur.games.equipment.islands import Islands
from coupsur.games.equipment.subsets import unrank_subsets
from coupsur.games.families import takeaway_wide
from coupsur.games.families.grid.plainness import BoardMethod, is_plain
from coupsur.games.families.grid.rules import OWN, GridRules

LAST = Option("last", "loses", "What happens to whoever takes the last counter.", ("loses", "wins"))

TABLE_CELLS = 36  # the cells of the largest board that is solved with a table
RIGHT, DOWN = (0, 1), (1, 0)

_EMPTY_OUTCOME, _TAKES = range(2)  # the family's own words of `data`
_WORD = (1 << 64) - 1
_VAST = 100  # `reach` counts at most this many counters, so that it fits in a float


def runs(board: Board, most: int, mask: int) -> Iterator[int]:
    """Each run of at most `most` counters in `mask`, once."""
    while mask:
        first = (mask & -mask).bit_length() - 1
        yield 1 << first
        for way in (RIGHT, DOWN):
            run = 0
            for length, cell in enumerate(board.ray(first, way), start=1):
                if length > most or not mask >> cell & 1:
                    break
                run |= 1 << cell
                if length > 1:
                    yield run
        mask &= mask - 1


def mask_in(state: Sequence[int]) -> int:
    """The counters of a position, as one number."""
    return sum(word << 64 * index for index, word in enumerate(state))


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
    """The number of counters. It does not predict the winner, but makes a search try large takes first."""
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

    def arrange(self, board: Board, most: int) -> None:
        """Set the game up. `most` is the longest run that a move may take."""
        self.board, self.most, self.has_table = board, most, board.size <= TABLE_CELLS
        self.last_wins = self.settings["last"] == "wins"
        empty = LOSS if self.last_wins else WIN
        if self.has_table:
            self.takes = sorted(runs(board, most, board.full))
            self.lay_out(board, board.symmetries, [empty & _WORD, *self.takes])
            self.max_moves = len(self.takes)
        else:
            self._lay_out_wide(empty)
        self.start = self.state_with(board.full)

    def _lay_out_wide(self, empty: int) -> None:
        """Set up a board that is too large for a table. It is solved island by island, without symmetries."""
        board, wide, ways = self.board, takeaway_wide, (RIGHT, DOWN)
        following = [board.at.get((r + dr, c + dc), wide.EDGE) for r, c in board.points for dr, dc in ways]
        self.data = np.array([empty, self.most, board.size, *following], np.int64)
        self.width, self.symmetries = -(-board.size // 64), [tuple(range(board.size))]
        self.moves, self.outcome, self.evaluate = wide.moves, wide.outcome, wide.evaluate
        self.unmoves = None  # type: ignore[assignment]
        self.images, self.checks_counts_only = only_itself, False
        lengths = (len(list(board.ray(cell, way))) for cell in range(board.size) for way in ways)
        self.max_moves = sum(min(length, self.most) for length in lengths) - board.size

    @cached_property
    def islands(self) -> Islands:
        """Splits a position into islands: parts that no single move can touch two of."""
        return Islands(self.board, are_joined=self.most > 1)

    def state_with(self, mask: int) -> State:
        return tuple(mask >> 64 * word & _WORD for word in range(self.width))

    def masks(self, text: str) -> State:
        return self.state_with(*super().masks(text))

    def marks(self, state: State) -> list[str]:
        return super().marks((mask_in(state),))

    def write_many(self, positions: Array) -> Array:
        return (
            super().write_many(positions)
            if self.width == 1
            else np.array(Rules.write_many(self, positions), str)
        )

    def result(self, state: State) -> int:
        return ONGOING if any(state) else LOSS if self.last_wins else WIN

    def columns(self, positions: Array) -> dict[str, Array]:
        return {"counters": np.bitwise_count(positions.view(np.uint64)).sum(axis=1, dtype=np.int64)}

    def tiers(self) -> list[Tier]:
        if not self.has_table:
            raise LimitError(
                f"a table of {self.name} takes at most {TABLE_CELLS} cells, and this board has {self.board.size}"
            )
        return [(counters,) for counters in range(self.board.size + 1)]

    def tier_size(self, tier: Tier) -> int:
        return comb(self.board.size, int(tier[0]))

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        return unrank_subsets(self.board.size, int(tier[0]), indexes)[:, None]

    def reach(self, state: State) -> int:
        return (1 << min(mask_in(state).bit_count(), _VAST)) // self.max_images


@is_plain.register
def _(rules: TakeAway, method: BoardMethod) -> bool:
    """The family's methods match those of `GridRules` when the board fits in one word."""
    return rules.width == 1 and getattr(type(rules), method) is getattr(TakeAway, method)
