"""Figures to pack: rectangles, boxes, named figures and drawings, with any pieces already placed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from coupsur.games.contract.errors import ImpossiblePosition, InputError, excerpt
from coupsur.games.contract.options import dimensions
from coupsur.games.equipment.board import EMPTY, letters
from coupsur.games.equipment.drawing import BLANK, NO_CELL, Drawing, crop
from coupsur.games.equipment.polyominoes import (
    Coordinates,
    Piece,
    normalised,
    orientations,
    placements,
    regions,
)

# The 8x8 squares with four holes. Each entry gives one hole; quarter turns give the other three.
HOLES = {"8x8-corners": (0, 0), "8x8-diagonals": (1, 1), "8x8-ring": (2, 2), "8x8-centre": (3, 3)}

_TO_FILL, _OUTSIDE = "#1*@■█●", "0-·□"
_TICKS = "xo"  # marks of a cell to fill, unless they draw the piece of that name
_MOST_SPLITS = 100_000


class Placed(NamedTuple):
    name: str
    points: tuple[Coordinates, ...]  # in reading order


@dataclass(frozen=True)
class Figure:
    name: str
    sides: tuple[int, ...]  # rows and columns, or layers, rows and columns
    drawn: tuple[Coordinates, ...] | None = None  # None for every point of the box
    placed: tuple[Placed, ...] = ()

    @property
    def area(self) -> int:
        return prod(self.sides) if self.drawn is None else len(self.drawn)

    @cached_property
    def points(self) -> tuple[Coordinates, ...]:
        return tuple(product(*map(range, self.sides))) if self.drawn is None else self.drawn

    def name_point(self, point: Coordinates) -> str:
        """The name of a point, such as `c4`, or `c4.2` in the second layer of a box."""
        *layer, row, column = point
        return f"{letters(column)}{self.sides[-2] - row}" + (f".{layer[0] + 1}" if layer else "")

    def name_placed(self, placed: Placed) -> str:
        return f"{placed.name}:" + "".join(map(self.name_point, placed.points))

    def layers(self, marks: Mapping[Coordinates, str]) -> list[list[str]]:
        """The rows of each layer, with NO_CELL wherever there is no mark."""
        *depth, height, width = self.sides
        return [
            ["".join(marks.get((*layer, r, c), NO_CELL) for c in range(width)) for r in range(height)]
            for layer in product(*map(range, depth))
        ]

    def with_placed(self, move: str, pieces: Sequence[Piece], flips: bool) -> "Figure":
        """Place one more piece, written as `N:c5d5d4e4f4`."""
        name, _, cells = "".join(move.split()).lower().partition(":")
        names = re.findall(r"[a-z]+[0-9]+(?:\.[0-9]+)?", cells)
        if not names or "".join(names) != re.sub("[,-]", "", cells):
            example = "I:a1.1a2.1a3.1a4.1a5.1" if len(self.sides) == 3 else "I:a1a2a3a4a5"
            raise InputError(f"cannot read the placement {excerpt(move)}: write it as {example}")
        piece = piece_named(name, pieces)
        known = {self.name_point(point): point for point in self.points}
        taken = {point for placed in self.placed for point in placed.points}
        for cell in names:
            if cell not in known or known[cell] in taken:
                fault = "is already covered" if cell in known else "is not a cell of the figure"
                raise ImpossiblePosition(f"cannot place {excerpt(move)}: {cell} {fault}")
        points = tuple(sorted(known[cell] for cell in names))
        if normalised(points) not in orientations(piece.shape, flips, len(self.sides)):
            raise ImpossiblePosition(f"cannot place {excerpt(move)}: {_misshapen(piece, flips)}")
        _check_copies(piece, 1 + sum(placed.name == piece.name for placed in self.placed))
        return replace(self, placed=(*self.placed, Placed(piece.name, points)))


def piece_named(name: str, pieces: Sequence[Piece]) -> Piece:
    for piece in pieces:
        if piece.name == name.upper():
            return piece
    raise InputError(f"no piece is called {excerpt(name)}: they are {''.join(p.name for p in pieces)}")


def known_figure(text: str) -> Figure | None:
    """A rectangle, a box or a named figure. None if the text is something else."""
    if sides := dimensions(text):
        if len(sides) > 3 or 0 in sides:
            raise InputError(f"{excerpt(text)} is not two or three sides of at least 1, as in 6x10 or 3x4x5")
        name = "x".join(map(str, sides))
        if len(sides) == 3 and 1 in sides:
            sides.remove(1)
        return Figure(name, tuple(sides))
    name = "-".join(text.lower().replace("×", "x").replace("center", "centre").split())
    if name not in HOLES:
        return None
    r, c = HOLES[name]
    holes = {(r, c), (c, 7 - r), (7 - r, 7 - c), (7 - c, r)}
    return Figure(name, (8, 8), tuple(p for p in product(range(8), repeat=2) if p not in holes))


def drawn_figure(text: str, pieces: Sequence[Piece], flips: bool) -> Figure:
    """Read a drawn figure, in which letters are pieces already placed.

    Either `#` is a cell to fill and `.` is outside, or, as in a position, `.` is to fill and `_` is outside.
    """
    names = "".join(piece.name.lower() for piece in pieces)
    symbols = "".join(dict.fromkeys("#." + names + _TICKS + _TO_FILL + _OUTSIDE))
    drawing = Drawing.read(text, symbols, filled=_TO_FILL + "".join(set(_TICKS).difference(names)))
    rows = drawing.rows
    marks = "".join(rows)
    to_fill = set(marks) & set(_TO_FILL)
    to_fill |= {tick for tick in _TICKS if tick in marks and not to_fill and _is_tick(tick, rows, pieces)}
    is_finished = sum(mark in names for mark in marks) == sum(p.size * p.copies for p in pieces)
    if not to_fill and not is_finished:
        to_fill = {EMPTY}
    drawing.refuse_mixed(_TO_FILL + "".join(set(_TICKS).difference(names)), "a cell to fill")
    drawing.refuse_mixed(NO_CELL + _OUTSIDE + EMPTY * (EMPTY not in to_fill and not is_finished), "a gap")
    respelled = {ord(mark): NO_CELL for mark in _OUTSIDE + EMPTY + BLANK} | {ord(m): "#" for m in to_fill}
    rows = crop([row.translate(respelled).upper() for row in rows])
    placed = [
        Placed(name, points)
        for name in sorted(set(filter(str.isalpha, "".join(rows))))
        for points in split(piece_named(name, pieces), _points(rows, name), flips)
    ]
    drawn = tuple((r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != NO_CELL)
    return Figure("/".join(rows), (len(rows), len(rows[0])), drawn, tuple(placed))


def _points(rows: Sequence[str], wanted: str) -> list[Coordinates]:
    return [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == wanted]


def _is_tick(tick: str, rows: Sequence[str], pieces: Sequence[Piece]) -> bool:
    """Whether `tick` (`x` or `o`) marks the cells to fill, rather than the piece of that name.

    It does if it is the only letter drawn, unless it could show copies of that piece in a larger set.
    """
    if set(filter(str.isalpha, "".join(rows))) != {tick}:
        return False
    points = _points(rows, tick)
    for piece in pieces:
        if piece.name.lower() == tick and len(points) <= piece.size * piece.copies:
            return len(points) == sum(p.size * p.copies for p in pieces)
    return True


def split(piece: Piece, points: Iterable[Coordinates], flips: bool) -> list[tuple[Coordinates, ...]]:
    """Cut the points that are drawn in a piece's letter into copies of the piece."""
    groups = regions(points)
    _check_copies(piece, sum(map(len, groups)) // piece.size)
    copies = []
    for group in groups:
        cut = _cut(piece, group, flips) if len(group) % piece.size == 0 else None
        if cut is None:
            raise ImpossiblePosition(f"in the drawing, {_misshapen(piece, flips)}")
        copies += [tuple(group[cell] for cell in cells) for cells in cut]
    return copies


def _cut(piece: Piece, points: Sequence[Coordinates], flips: bool) -> tuple[tuple[int, ...], ...] | None:
    starting: dict[int, list[tuple[int, tuple[int, ...]]]] = {}
    for cells in placements(piece.shape, points, flips):
        starting.setdefault(1 << cells[0], []).append((sum(1 << cell for cell in cells), cells))
    stack: list[tuple[int, tuple[tuple[int, ...], ...]]] = [((1 << len(points)) - 1, ())]
    seen: set[int] = set()
    while stack:
        left, cut = stack.pop()
        if not left:
            return cut
        if len(seen) > _MOST_SPLITS:
            raise InputError(f"cannot tell how the copies of {piece.name} lie: place them one by one")
        if left not in seen:
            seen.add(left)
            fitting = [(mask, cells) for mask, cells in starting.get(left & -left, ()) if left & mask == mask]
            stack += [(left ^ mask, (*cut, cells)) for mask, cells in fitting]
    return None


def _misshapen(piece: Piece, flips: bool) -> str:
    return f"the cells of {piece.name} do not have its shape" + (
        "" if flips else ", which may not be flipped"
    )


def _check_copies(piece: Piece, used: int) -> None:
    if used > piece.copies:
        raise ImpossiblePosition(f"{piece.name} is placed {used} times, and the set has {piece.copies}")
