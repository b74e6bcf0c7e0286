"""The hunt family: its kernels, its tiers and their dense index."""

from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, Tier
from coupsur.games.equipment.board import Board, cells_of
from coupsur.games.equipment.lined_board import show_with_lines
from coupsur.games.equipment.subsets import spread_over, unrank_subsets
from coupsur.games.families.hunt import kernels
from coupsur.games.families.hunt.chase import CAPTURED, HUNTERS, PREY, SIDE, Chase
from coupsur.games.families.hunt.notation import HuntNotation


class Hunt(HuntNotation):
    family = "hunt"
    shared_name: str  # the name of the tables, which games with one `Chase` share
    prey_column = "prey"

    moves = staticmethod(kernels.moves)
    outcome = staticmethod(kernels.outcome)
    evaluate = staticmethod(kernels.evaluate)

    def arrange(self, board: Board, chase: Chase, start: State) -> None:
        self.chase, self.start, self.local_moves = chase, start, not chase.chains
        self.lay_out(board, list(filter(chase.is_kept_by, board.symmetries)), kernels.own_words(chase))
        self.max_moves = kernels.most_moves(chase)
        self.width = len(start)
        counts = ("placed", "captured") if chase.drops else (self.prey_column,)
        self._hunters_vary = bool(chase.posts or chase.ambushes)  # positions with no hunter are in no tier
        self.tier_columns = (*counts, *[self.sides[HUNTERS]] * self._hunters_vary, "to_move")

    def links(self) -> list[tuple[int, int]]:
        return [(a, b) for a, steps in enumerate(self.chase.hunter_steps) for b in cells_of(steps) if a < b]

    def show(self, state: State) -> str:
        return "\n".join([show_with_lines(self.board, self.marks(state), self.links()), *self.legend(state)])

    def identity(self) -> dict[str, Any]:
        """Tables depend only on the board and the `Chase`, not on the start or on who wins endless play."""
        optional = ("fold", "refuge", "posts", "ambushes", "passes")
        unused = [name for name in optional if not getattr(self.chase, name)]
        chase = {name: value for name, value in vars(self.chase).items() if name not in unused}
        return {"game": self.shared_name, "points": self.board.points, **chase}

    def columns(self, positions: Array) -> dict[str, Array]:
        prey, captured = np.bitwise_count(positions[:, PREY]).astype(np.int64), positions[:, CAPTURED]
        counts = (prey + captured, captured) if self.chase.drops else (prey,)
        if self._hunters_vary:
            counts = (prey, np.bitwise_count(positions[:, HUNTERS]).astype(np.int64))
        return dict(zip(self.tier_columns, (*counts, np.array(self.sides)[positions[:, SIDE]]), strict=True))

    def tiers(self) -> list[Tier]:
        chase = self.chase
        counts: list[Tier] = [
            (prey,) for prey in range(chase.survivors + 1, self.start[PREY].bit_count() + 1)
        ]
        if chase.drops:
            counts = [
                (p, c) for p in range(chase.drops, -1, -1) for c in range(min(p, chase.captures - 1), -1, -1)
            ]
        return [
            (*count, *[chase.hunters] * self._hunters_vary, side) for count in counts for side in self.sides
        ]

    def material(self, tier: Tier) -> tuple[int, int]:
        """The prey on the board in a tier, and those counted as captured."""
        captured = int(tier[1]) if self.chase.drops else 0
        return int(tier[0]) - captured, captured

    def tier_size(self, tier: Tier) -> int:
        cells, hunters = self.board.size, self.chase.hunters
        return comb(cells, hunters) * comb(cells - hunters, self.material(tier)[0])

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        (prey, captured), cells = self.material(tier), self.board.size
        arrangement, rest = np.divmod(indexes, comb(cells - self.chase.hunters, prey))
        hunters = unrank_subsets(cells, self.chase.hunters, arrangement)
        masks = spread_over(unrank_subsets(cells - self.chase.hunters, prey, rest), ~hunters, cells)
        return np.stack(
            np.broadcast_arrays(masks, hunters, self.sides.index(str(tier[-1])), captured), axis=1
        )

    def reach(self, state: State) -> int:
        chase, prey, free = self.chase, state[PREY].bit_count(), self.board.size - self.chase.hunters
        sizes: Sequence[int] = range(chase.survivors, prey + 1)
        if chase.drops:
            placed, captured = (
                range(prey + state[CAPTURED], chase.drops + 1),
                range(state[CAPTURED], chase.captures),
            )
            sizes = [p - c for p in placed for c in captured if c <= p]
        return (
            2
            * comb(self.board.size, chase.hunters)
            * sum(comb(free, size) for size in sizes)
            // self.max_images
        )
