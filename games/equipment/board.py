"""A board: cells on a grid, their names, the lines of travel between them and the symmetries of those.

Cells are numbered in reading order, and cell `n` is bit `n` of a mask:

    3  _ 0 _
    2  1 2 3        b3 is cell 0, a2 is cell 1
    1  _ 4 _
       a b c
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Self, TypeAlias

from coupsur.games.contract.errors import BadOption, InputError, UnreadablePosition, excerpt, suggest
from coupsur.games.contract.options import Option, rows_and_columns
from coupsur.games.equipment.drawing import BLANK, NO_CELL, Drawing, Spaces, shape

Point: TypeAlias = tuple[int, int]  # row from the top, column from the left
Permutation: TypeAlias = tuple[int, ...]

EMPTY = "."
ORTHOGONAL: tuple[Point, ...] = ((-1, 0), (0, -1), (0, 1), (1, 0))
DIAGONAL: tuple[Point, ...] = ((-1, -1), (-1, 1), (1, -1), (1, 1))
TRIANGULAR: tuple[Point, ...] = (*ORTHOGONAL, (-1, -1), (1, 1))  # a hexagonal lattice, sheared onto the grid

# Where each named symmetry sends one step down, and one step right.
SYMMETRIES: dict[str, tuple[Point, Point]] = {
    "left-right": ((1, 0), (0, -1)),
    "top-bottom": ((-1, 0), (0, 1)),
    "half-turn": ((-1, 0), (0, -1)),
    "quarter-turn": ((0, -1), (1, 0)),
    "diagonal": ((0, -1), (-1, 0)),  # the mirror through a1 and b2
    "anti-diagonal": ((0, 1), (1, 0)),
}

DRAWN_BOARD = Option(
    "board",
    None,
    "A file that draws the board in # and .",
    read=lambda text: "/".join(shape(text)),
    file=True,
)


def letters(index: int) -> str:
    """Name a column or a row as a spreadsheet does: a, b, ... z, aa, ab."""
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(ord("a") + index % 26)


def mask_of(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in set(cells))


def cells_of(mask: int) -> list[int]:
    return [cell for cell in range(mask.bit_length()) if mask >> cell & 1]


def permuted(mask: int, permutation: Permutation) -> int:
    return mask_of(permutation[cell] for cell in cells_of(mask))


@contextmanager
def reading_position(text: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise UnreadablePosition(f"cannot read the position {excerpt(text)}: {error}") from None


class Board:
    def __init__(self, rows: Sequence[str], directions: Sequence[Point] = ORTHOGONAL) -> None:
        """Every mark of `rows` but NO_CELL is a cell."""
        self.height, self.width = len(rows), len(rows[0])
        self.directions = tuple(directions)
        self.points = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != NO_CELL]
        self.at = {point: cell for cell, point in enumerate(self.points)}
        self.names = [f"{letters(c)}{self.rank_number(r)}" for r, c in self.points]
        self.size = len(self.points)
        self.full = (1 << self.size) - 1

    @classmethod
    def rectangle(cls, height: int, width: int) -> Self:
        return cls([EMPTY * width] * height)

    def rank_number(self, row: int) -> int:
        return self.height - row

    def limit(self, most: int, game: str) -> Self:
        if self.size > most:
            raise BadOption(f"{game} takes a board of at most {most} cells, and this one has {self.size}")
        return self

    def cell(self, name: str) -> int | None:
        name = name.strip().lower()
        return self.names.index(name) if name in self.names else None

    def ray(self, cell: int, direction: Point) -> Iterator[int]:
        """The cells from `cell` onwards in one direction, up to the first gap."""
        row, column = self.points[cell]
        while (row, column) in self.at:
            yield self.at[row, column]
            row, column = row + direction[0], column + direction[1]

    @cached_property
    def symmetries(self) -> list[Permutation]:
        """Where each turn or reflection that keeps the board and its directions sends the cells.

        The identity is first. A game keeps those that also keep its rules.
        """
        images = [self._symmetry(down, right) for down in self.directions for right in self.directions]
        return list(dict.fromkeys([tuple(range(self.size)), *filter(None, images)]))

    @cached_property
    def named_symmetries(self) -> dict[str, Permutation]:
        """Those of SYMMETRIES that this board has."""
        return {name: image for name, steps in SYMMETRIES.items() if (image := self._symmetry(*steps))}

    def symmetries_from(self, names: Iterable[str]) -> list[Permutation]:
        """The group that these symmetries make, alone and together, in the order of `symmetries`."""
        named, group = [], [self.symmetries[0]]
        for name in names:
            if name not in self.named_symmetries:
                hint = "" if name in SYMMETRIES else suggest(str(name), SYMMETRIES)
                raise InputError(
                    f"the board has no symmetry {excerpt(str(name))}.{hint} "
                    f"It has {', '.join(self.named_symmetries) or 'none'}."
                )
            named.append(self.named_symmetries[name])
        for member in group:
            group += {tuple(its[cell] for cell in member) for its in named}.difference(group)
        return [symmetry for symmetry in self.symmetries if symmetry in group]

    def _symmetry(self, down: Point, right: Point) -> Permutation | None:
        if set(_mapped(self.directions, down, right)) != set(self.directions):
            return None
        points = _mapped(self.points, down, right)
        (r0, c0), (r1, c1) = min(points), self.points[0]
        image = tuple(self.at.get((r - r0 + r1, c - c0 + c1), -1) for r, c in points)
        return None if -1 in image else image

    def write(self, marks: Sequence[str]) -> str:
        """One line, from a mark for each cell."""
        return "/".join(
            "".join(marks[self.at[r, c]] if (r, c) in self.at else NO_CELL for c in range(self.width))
            for r in range(self.height)
        )

    def read(self, text: str, symbols: str) -> str:
        """Return a lower-case mark for each cell. The `_` of a rank may be left out."""
        with reading_position(text):
            return self.marks_in(Drawing.read(text, symbols, Spaces.LAYOUT))

    def marks_in(self, drawing: Drawing) -> str:
        if len(rows := drawing.rows) != self.height:
            raise InputError(f"it has {len(rows)} ranks, and the board has {self.height}")
        return "".join(self._read_rank(r, row) for r, row in enumerate(rows))

    def _read_rank(self, r: int, row: str) -> str:
        columns = [c for c in range(self.width) if (r, c) in self.at]
        drawn = row.replace(BLANK, "")
        marks = drawn.replace(NO_CELL, "")
        rank = f"rank {self.rank_number(r)}"
        if len(marks) != len(columns):
            raise InputError(f"{rank} has {len(marks)} cells, and the board has {len(columns)} there")
        if NO_CELL in drawn and [c for c, mark in enumerate(drawn) if mark != NO_CELL] != columns:
            raise InputError(f"the gaps of {rank} are not where the board has them")
        return marks

    def show(self, marks: Sequence[str]) -> str:
        """Draw the board for people, with its coordinates."""
        pitch, margin = len(letters(self.width - 1)), len(str(self.height))
        lines = []
        for r, rank in enumerate(self.write(marks).split("/")):
            cells = (mark.replace(NO_CELL, BLANK).ljust(pitch) for mark in rank)
            lines.append(f"{self.rank_number(r):>{margin}}  " + " ".join(cells))
        lines.append(" " * (margin + 2) + " ".join(letters(c).ljust(pitch) for c in range(self.width)))
        return "\n".join(line.rstrip() for line in lines)


def chosen_board(settings: Mapping[str, str]) -> Board:
    """The board of a game that has the options `size` and DRAWN_BOARD."""
    if "board" in settings:
        return Board(settings["board"].split("/"))
    return Board.rectangle(*rows_and_columns(settings["size"]))


def _mapped(points: Iterable[Point], down: Point, right: Point) -> list[Point]:
    """Apply the linear map that sends one step down to `down`, and one step right to `right`."""
    return [(r * down[0] + c * right[0], r * down[1] + c * right[1]) for r, c in points]
