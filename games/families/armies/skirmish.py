"""Two armies that capture each other. A tier is the number of pieces on each side."""

from itertools import pairwise, product
from math import comb

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.rules import State, Tier
from coupsur.games.equipment.arrangements import Arrangements
from coupsur.games.equipment.board import cells_of
from coupsur.games.families.armies import skirmish_kernels as kernels
from coupsur.games.families.armies.rules import Armies
from coupsur.games.families.armies.skirmish_kernels import FLANK, LEAP, MARCH, SIDE


class Skirmish(Armies):
    style: int  # FLANK, LEAP or MARCH

    moves = staticmethod(kernels.moves)
    outcome = staticmethod(kernels.outcome)
    evaluate = staticmethod(kernels.evaluate)

    def engage(self, armies: State, captures: int | None = None, cells: int | None = None) -> None:
        """Set the game up. A side wins by making `captures` captures, or by default by taking every piece.

        Pieces are confined to `cells`, which is by default the whole board.
        """
        self.cells = cells or self.board.full
        self.beaten_at = [max(strength - (captures or strength), 0) for strength in self.strengths]
        self.tier_columns = (*(f"{side}s" for side in self.sides), "to_move")
        self.checks_counts_only = self.cells == self.board.full
        longest_move = 1 if self.style == MARCH else max(self.board.height, self.board.width)
        self.max_moves = (
            max(self.strengths) * len(self.ways) * longest_move // (1 if self.style == MARCH else 2)
        )
        self.deploy((*armies, 0), kernels.rule_words(self.style, self.ways, self.beaten_at), [self.cells])

    def check(self, state: State) -> None:
        super().check(state)
        if strays := cells_of((state[0] | state[1]) & ~self.cells):
            raise ImpossiblePosition(
                f"impossible position: pieces keep to one colour, and {self.board.names[strays[0]]} has the other"
            )
        if all(mask.bit_count() <= least for mask, least in zip(state, self.beaten_at, strict=False)):
            raise ImpossiblePosition("impossible position: both sides have lost")

    def links(self) -> list[tuple[int, int]]:
        return [(a, b) for a in cells_of(self.cells) for b in self.neighbours(a, self.ways) if a < b]

    def objection(self, state: State, path: list[int]) -> str | None:
        if self.style == LEAP:
            return self._leap_objection(state, path)
        if len(path) > 2:
            return "a move names two cells"
        if self.style == FLANK:
            return self.slide_objection(state[0] | state[1], *path)
        return self._march_objection(state, *path)

    def _leap_objection(self, state: State, path: list[int]) -> str | None:
        friends, enemies, names = state[state[SIDE]], state[1 - state[SIDE]], self.board.names
        if fault := self.slide_objection(friends | enemies & 1 << path[-1], path[0], path[-1]):
            return fault
        cells = [path[0], *(self.crossed(path[0], path[-1]) or []), path[-1]]
        landings = [cell for before, cell in pairwise(cells) if enemies >> before & 1]
        if crowded := [cell for cell in landings if enemies >> cell & 1]:
            return f"a jump lands just behind one enemy, and {names[crowded[0]]} is not empty"
        if landings and landings[-1] != path[-1]:
            return f"a capture ends just behind the enemy, on {names[landings[-1]]}"
        if path[1:-1] not in ([], landings[:-1]):
            return "a move keeps to one diagonal, and stops only behind each enemy"
        return None

    def _march_objection(self, state: State, origin: int, target: int) -> str | None:
        friends, enemies, names = state[state[SIDE]], state[1 - state[SIDE]], self.board.names
        if (crossed := self.crossed(origin, target)) is None:
            return self.slide_objection(0, origin, target)
        (row, column), (to_row, to_column) = self.board.points[origin], self.board.points[target]
        pieces = sum(
            (r - row) * (to_column - column) == (c - column) * (to_row - row)
            for r, c in map(self.board.points.__getitem__, cells_of(friends | enemies))
        )
        if pieces != len(crossed) + 1:
            return f"the pieces on that line set the length of the move at {pieces}"
        if barring := [cell for cell in crossed if enemies >> cell & 1]:
            return f"a piece cannot pass over the enemy on {names[barring[0]]}"
        return f"{names[target]} holds a friend" if friends >> target & 1 else None

    def columns(self, positions: Array) -> dict[str, Array]:
        counts = np.bitwise_count(positions.view(np.uint64)).astype(np.int64)
        return dict(zip(self.tier_columns, (counts[:, 0], counts[:, 1], self.movers(positions)), strict=True))

    def tiers(self) -> list[Tier]:
        counts = (
            range(least + 1, most + 1) for least, most in zip(self.beaten_at, self.strengths, strict=True)
        )
        return [(*pair, side) for pair in sorted(product(*counts), key=sum) for side in self.sides]

    def arrangements(self, tier: Tier) -> Arrangements:
        return Arrangements([self.cells] * 2, [int(tier[0]), int(tier[1])])

    def reach(self, state: State) -> int:
        cells = self.cells.bit_count()
        counts = (range(self.beaten_at[side], state[side].bit_count() + 1) for side in (0, 1))
        return (
            1 + 2 * sum(comb(cells, a) * comb(cells - a, b) for a, b in product(*counts)) // self.max_images
        )
