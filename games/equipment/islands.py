"""Split a set of cells into islands: groups that are connected along rows and columns.

An island's shape is a canonical form: it does not change when the island is moved, turned or reflected.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from coupsur.games.equipment.board import EMPTY, ORTHOGONAL, Board, mask_of
from coupsur.games.equipment.polyominoes import Coordinates, Shape, motions, moved, neighbours, normalised

_CACHED = 1 << 17


class Islands:
    """Finds the islands on one board. Masks are Python integers, so the board may have any size."""

    def __init__(self, board: Board, are_joined: bool = True) -> None:
        """If `are_joined` is false, every cell is an island of its own."""
        self._points = board.points
        self._beside = [
            mask_of(board.at[near] for dr, dc in ORTHOGONAL if (near := (r + dr, c + dc)) in board.at)
            * are_joined
            for r, c in board.points
        ]
        self._shapes: dict[int, Shape] = {}

    def split(self, mask: int) -> list[int]:
        """The mask of each island."""
        found, beside = [], self._beside
        while mask:
            before, fresh = mask, mask & -mask
            mask ^= fresh
            while fresh:
                cell = fresh.bit_length() - 1
                reached = beside[cell] & mask
                mask, fresh = mask ^ reached, fresh ^ reached ^ 1 << cell
            found.append(before ^ mask)
        return found

    def laid_out(self, island: int) -> tuple[Shape, list[int]]:
        """The island's shape, and the board cell that corresponds to each point of the shape."""
        cells = list(_cells(island))
        shape, order = _canonical(normalised(self._points[cell] for cell in cells))
        return shape, [cells[index] for index in order]

    def shape(self, island: int) -> Shape:
        if island not in self._shapes:
            if len(self._shapes) >= _CACHED:
                self._shapes.clear()
            self._shapes[island] = self.laid_out(island)[0]
        return self._shapes[island]

    def shapes(self, mask: int) -> tuple[Shape, ...]:
        """The shape of each island, the largest first."""
        return in_order(map(self.shape, self.split(mask)))


def _cells(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


@lru_cache(_CACHED)
def _canonical(points: Shape) -> tuple[Shape, tuple[int, ...]]:
    """The canonical shape, and for each of its points the index of the matching one in `points`.

    The canonical shape is the least of the orientations that are no taller than they are wide.
    """
    images = [moved(points, motion) for motion in motions(2)]
    _, shape, image = min((extent(its := normalised(image)), its, image) for image in images)
    return shape, tuple(sorted(range(len(points)), key=image.__getitem__))


def shape_of(points: Iterable[Coordinates]) -> Shape:
    return _canonical(normalised(points))[0]


def in_order(shapes: Iterable[Shape]) -> tuple[Shape, ...]:
    return tuple(sorted(shapes, key=lambda shape: (-len(shape), shape)))


def extent(shape: Shape) -> tuple[int, int]:
    """The number of rows and of columns that the shape spans."""
    return shape[-1][0] + 1, max(column for _, column in shape) + 1


def is_straight(shape: Shape) -> bool:
    """Whether a canonical shape is a straight line. `shape_of` lays such a shape along a row."""
    return shape[-1][0] == 0


def drawn(shapes: Sequence[Shape], mark: str = "o") -> list[str]:
    """The rows of a drawing of the shapes, side by side with an empty column between two."""
    sized = [(set(shape), *extent(shape)) for shape in shapes]
    return [
        EMPTY.join(
            "".join(mark if (row, column) in points else EMPTY for column in range(width))
            for points, _, width in sized
        )
        for row in range(max((height for _, height, _ in sized), default=0))
    ]


def board_of(shape: Shape) -> Board:
    """The board whose cells are the shape's points, in their order."""
    return Board([row.replace(EMPTY, "_") for row in drawn([shape])])


def every_shape(most: int) -> Iterator[Shape]:
    """Every shape of up to `most` cells, the smallest first."""
    shapes: list[Shape] = [((0, 0),)]
    yield from shapes
    for _ in range(most - 1):
        grown = {
            normalised((*shape, near))
            for shape in shapes
            for point in shape
            for near in neighbours(point)
            if near not in shape
        }
        shapes = sorted(set(map(shape_of, grown)), key=lambda shape: (extent(shape), shape))
        yield from shapes
