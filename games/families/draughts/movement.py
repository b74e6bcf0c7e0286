"""How the pieces of a draughts game move.

A position is the men of each side, then the kings of each side in a game that has kings, then the side to
move. So `side` is the word of a side's men, and `KINGS + side` that of its kings: a piece's word is its kind.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from coupsur.games.equipment.board import DIAGONAL, Board, Permutation, Point, mask_of, permuted

KINGS = 2
MOST_CELLS = 63


@dataclass(frozen=True)
class Gait:
    """The steps and jumps of one kind of piece."""

    steps: list[int]  # for each cell, the mask of those one step away
    jumps: list[list[tuple[int, int]]]  # for each cell: the cell jumped, and the landing

    def is_kept_by(self, symmetry: Permutation) -> bool:
        return all(
            permuted(self.steps[cell], symmetry) == self.steps[image]
            and {(symmetry[a], symmetry[b]) for a, b in self.jumps[cell]} == set(self.jumps[image])
            for cell, image in enumerate(symmetry)
        )


@dataclass(frozen=True)
class Ways:
    gaits: Sequence[Gait]  # by kind
    crowns: tuple[int, int] = (0, 0)  # by side, the cells where a man becomes a king
    compulsory: bool = False  # whether a capture must be made, and its chain finished
    men_take_kings: bool = True
    crowning_stops: bool = True  # whether a chain ends when a man lands on a crowning cell
    bare_wins: bool = False  # whether a side with no piece has won
    blocked_wins: bool = False  # whether a side with pieces but no move has won
    # For each cell, the cells along each direction of DIAGONAL, nearest first. If given, the international
    # rules apply: kings fly along these, the longest capture is compulsory, and captured pieces stay on the
    # board until it ends.
    flights: Sequence[Sequence[Sequence[int]]] = ()

    def is_kept_by(self, symmetry: Permutation) -> bool:
        keeps_crowns = all(permuted(crown, symmetry) == crown for crown in self.crowns)
        return keeps_crowns and all(gait.is_kept_by(symmetry) for gait in self.gaits)


def in_directions(board: Board, steps: Sequence[Point], jumps: Sequence[Point]) -> Gait:
    def rays(cell: int, directions: Sequence[Point]) -> list[list[int]]:
        return [list(islice(board.ray(cell, direction), 1, 3)) for direction in directions]

    return Gait(
        [mask_of(ray[0] for ray in rays(cell, steps) if ray) for cell in range(board.size)],
        [[(ray[0], ray[1]) for ray in rays(cell, jumps) if len(ray) == 2] for cell in range(board.size)],
    )


def diagonal_flights(board: Board) -> list[list[list[int]]]:
    return [[list(board.ray(cell, way))[1:] for way in DIAGONAL] for cell in range(board.size)]


def along(board: Board, lines: Iterable[Sequence[int]]) -> Gait:
    """A gait that steps and jumps in both directions along these lines of cells."""
    gait = Gait([0] * board.size, [[] for _ in board.points])
    for line in (way for cells in lines for way in (cells, cells[::-1])):
        for at, cell in enumerate(line[:-1]):
            gait.steps[cell] |= 1 << line[at + 1]
            if at + 2 < len(line):
                gait.jumps[cell].append((line[at + 1], line[at + 2]))
    return gait
