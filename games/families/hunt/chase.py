"""A few hunters, who step or capture by jumping, against many prey, who try to block them.

A position is the mask of the prey, the mask of the hunters, the side to move, and the number of prey
captured. The last is counted only in games where the prey are dropped on the board one by one, and is 0 in
the others. With no hunter on the board, either they have yet to take their posts or the only one was captured.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from coupsur.games.equipment.board import DIAGONAL, ORTHOGONAL, Board, Permutation, Point, mask_of, permuted

PREY, HUNTERS, SIDE, CAPTURED = range(4)  # the words of a position; the first two are also the sides
MOST_CELLS = 63
_AXES = ((0, 1), (1, 0))

Directions = Callable[[Point], Sequence[Point]]


def orthogonally(_: Point) -> Sequence[Point]:
    return ORTHOGONAL


def never_down(_: Point) -> Sequence[Point]:
    return [(down, right) for down, right in ORTHOGONAL if down <= 0]


def every_way(_: Point) -> Sequence[Point]:
    return (*ORTHOGONAL, *DIAGONAL)


def along_lines(point: Point) -> Sequence[Point]:
    """The directions at a point of a lined board.

    Diagonals meet every second point, starting at the top left.
    """
    return orthogonally(point) if sum(point) % 2 else every_way(point)


@dataclass(frozen=True)
class Chase:
    """The rules of a hunt: everything that its values depend on."""

    hunters: int
    prey_steps: list[int]  # for each cell, the mask of those one step away
    hunter_steps: list[int]
    jumps: list[list[tuple[int, int]]]  # for each cell: the cell jumped, and the landing
    chains: bool  # whether a hunter may jump on in the same move
    drops: int  # the prey to drop before any may step; 0 if they start on the board
    captures: int  # with drops, the hunters win on this many captures
    survivors: int  # without drops, they win when only this many prey are left
    fold: int = 0  # the prey win by filling these cells
    refuge: int = 0  # a hunter wins by reaching one of these
    posts: int = 0  # the hunters' first move puts them all on these
    # For games in which the prey may capture a lone hunter, and so win: for each cell, the origin and the
    # landing of each jump over it.
    ambushes: list[list[tuple[int, int]]] = field(default_factory=list)
    passes: int = 0  # a lone hunter that is blocked on one of these cells passes, and has not lost

    @property
    def has_goals(self) -> bool:
        """Whether the game has goals other than capturing the prey and blocking the hunters."""
        return bool(self.fold or self.refuge or self.posts or self.ambushes)

    @property
    def has_relays(self) -> bool:
        """Whether it matters which hunter has just jumped, since only that one may jump again."""
        return self.chains and self.hunters > 1

    def is_kept_by(self, symmetry: Permutation) -> bool:
        zones = (self.fold, self.refuge, self.posts, self.passes)
        return all(permuted(mask, symmetry) == mask for mask in zones) and all(
            permuted(self.prey_steps[cell], symmetry) == self.prey_steps[image]
            and permuted(self.hunter_steps[cell], symmetry) == self.hunter_steps[image]
            and all(
                {(symmetry[a], symmetry[b]) for a, b in pairs[cell]} == set(pairs[image])
                for pairs in filter(None, (self.jumps, self.ambushes))
            )
            for cell, image in enumerate(symmetry)
        )


def travel(board: Board, prey: Directions, hunters: Directions) -> dict[str, Any]:
    """The steps and jumps of a `Chase`, from each side's directions at each point."""

    def rays(ways: Directions) -> list[list[list[int]]]:
        return [
            [list(islice(board.ray(c, way), 1, 3)) for way in ways(point)]
            for c, point in enumerate(board.points)
        ]

    def steps(ways: Directions) -> list[int]:
        return [mask_of(ray[0] for ray in cell if ray) for cell in rays(ways)]

    jumps = [[(ray[0], ray[1]) for ray in cell if len(ray) == 2] for cell in rays(hunters)]
    return {"prey_steps": steps(prey), "hunter_steps": steps(hunters), "jumps": jumps}


def corners(board: Board) -> int:
    """The cells at an end of both their row and their column. A gap ends a row as the edge does."""
    return mask_of(
        cell
        for cell, (r, c) in enumerate(board.points)
        if not any({(r - down, c - right), (r + down, c + right)} <= board.at.keys() for down, right in _AXES)
    )


def ambushes(board: Board, prey: Directions) -> list[list[tuple[int, int]]]:
    """The `ambushes` of a `Chase` whose prey jump in these directions."""
    jumps = travel(board, prey, prey)["jumps"]
    return [
        [(origin, landing) for origin, own in enumerate(jumps) for over, landing in own if over == cell]
        for cell in range(board.size)
    ]
