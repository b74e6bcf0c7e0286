"""Polyominoes: the named ones, a user's own, their orientations, and their placements on a set of points.

A point is (row, column), or (layer, row, column) in a box. A shape is a sorted tuple of points, shifted so
that the least coordinate on every axis is zero.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, permutations, product
from math import prod
from operator import add, sub
from string import ascii_uppercase
from typing import TypeAlias

from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.equipment.drawing import MOST_CHARACTERS, NO_CELL
from coupsur.games.equipment.drawing.pieces import drawn_shapes

Coordinates: TypeAlias = tuple[int, ...]
Shape: TypeAlias = tuple[Coordinates, ...]
Motion: TypeAlias = tuple[tuple[int, int], ...]  # for each axis: the axis that it is read from, and a sign

PENTOMINOES = "FILNPTUVWXYZ"
GAP = "."  # the name of the one-cell piece that stands for a cell left free
MOST_PIECES = 1000
MOST_PIECE_CELLS = 64

_DRAWINGS = {
    "F": "_##/##_/_#_",
    "I": "#####",
    "L": "#_/#_/#_/##",
    "N": "_#/_#/##/#_",
    "O": "##/##",
    "P": "##/##/#_",
    "T": "###/_#_/_#_",
    "U": "#_#/###",
    "V": "#__/#__/###",
    "W": "#__/##_/_##",
    "X": "_#_/###/_#_",
    "Y": "_#/##/_#/_#",
    "Z": "##_/_#_/_##",
}
_TERM = re.compile(r"([A-Z])(?:=([#._/]+))?(?:[*×]([0-9]{1,9}))?")
_LIST = re.compile(f"(?:{_TERM.pattern})+")
_BETWEEN_TERMS = re.compile(r'[\s,;"]')


@dataclass(frozen=True)
class Piece:
    name: str  # one capital letter
    shape: Shape
    copies: int = 1

    @property
    def size(self) -> int:
        return len(self.shape)


def normalised(points: Iterable[Coordinates]) -> Shape:
    ordered = sorted(points)
    corner = [min(axis) for axis in zip(*ordered, strict=True)]
    return tuple(tuple(map(sub, point, corner)) for point in ordered)


def _marked(rows: Sequence[str]) -> Shape:
    return normalised((r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#")


SHAPES = {name: _marked(drawing.split("/")) for name, drawing in _DRAWINGS.items()}


@cache
def motions(dimensions: int, mirrors: bool = True) -> tuple[Motion, ...]:
    """Every turn of the grid, the identity first, and with `mirrors` every reflection too."""
    found = []
    for axes in permutations(range(dimensions)):
        swaps = sum(a > b for a, b in combinations(axes, 2))
        for signs in product((1, -1), repeat=dimensions):
            if mirrors or prod(signs) == (-1) ** swaps:
                found.append(tuple(zip(axes, signs, strict=True)))
    return tuple(found)


def moved(points: Iterable[Coordinates], motion: Motion) -> list[Coordinates]:
    return [tuple([sign * point[axis] for axis, sign in motion]) for point in points]


@cache
def orientations(flat: Shape, flips: bool = True, dimensions: int = 2) -> tuple[Shape, ...]:
    """The distinct ways to lay a flat shape. In a box a turn can flip it, whatever `flips` says."""
    points = [(0,) * (dimensions - 2) + point for point in flat]
    return tuple(sorted({normalised(moved(points, motion)) for motion in motions(dimensions, flips)}))


def placements(flat: Shape, points: Sequence[Coordinates], flips: bool = True) -> list[tuple[int, ...]]:
    """Every way to lay a shape on `points`, each as ascending indexes into them."""
    index = {point: cell for cell, point in enumerate(points)}
    found = []
    for turned in orientations(flat, flips, len(points[0])) if points else ():
        steps = [tuple(map(sub, point, turned[0])) for point in turned]
        for anchor in points:
            cells = [index.get(tuple(map(add, anchor, step)), -1) for step in steps]
            if -1 not in cells:
                found.append(tuple(sorted(cells)))
    return found


def neighbours(point: Coordinates) -> Iterator[Coordinates]:
    """The points that share an edge with this one, or in a box a face."""
    for axis, way in product(range(len(point)), (-1, 1)):
        yield (*point[:axis], point[axis] + way, *point[axis + 1 :])


def regions(points: Iterable[Coordinates]) -> list[list[Coordinates]]:
    """Split points into connected groups, in reading order."""
    left, found = set(points), []
    for first in sorted(left):
        if first in left:
            left.remove(first)
            region = [first]
            for point in region:
                joined = left.intersection(neighbours(point))
                left -= joined
                region.extend(joined)
            found.append(sorted(region))
    return found


def read_pieces(text: str, flips: bool = True) -> list[Piece]:
    """Read a `pieces` option. Pieces of one shape become copies of the first of them."""
    kinds: dict[Shape, Piece] = {}
    for piece in _named_pieces(text):
        key = orientations(piece.shape, flips)[0]
        first = kinds.get(key)
        kinds[key] = replace(first, copies=first.copies + piece.copies) if first else piece
    return list(kinds.values())


def standard_pieces(text: str) -> str:
    """Respell a `pieces` option on one line, such as `FIL*2` or `A=##/#_ B=###*4`."""
    return write_pieces(_named_pieces(text))


def write_pieces(pieces: Sequence[Piece]) -> str:
    terms = [
        piece.name
        + ("" if SHAPES.get(piece.name) == piece.shape else f"={_drawing(piece.shape)}")
        + (f"*{piece.copies}" if piece.copies > 1 else "")
        for piece in pieces
    ]
    return (" " if any("=" in term for term in terms) else "").join(terms)


def _drawing(flat: Shape) -> str:
    height, width = (max(axis) + 1 for axis in zip(*flat, strict=True))
    return "/".join("".join("#" if (r, c) in flat else NO_CELL for c in range(width)) for r in range(height))


def _named_pieces(text: str) -> list[Piece]:
    """One piece for each letter, in alphabetical order."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"the pieces take at most {MOST_CHARACTERS:,} characters")
    listed = _BETWEEN_TERMS.sub("", text).upper()
    # A file may hold a list of letters too. If it has only letters and repeats one, it is a drawing.
    is_drawn = "\n" in text and listed.isalpha() and len(set(listed)) < len(listed)
    if _LIST.fullmatch(listed) and (not is_drawn or ("\n" not in text.strip() and len(set(listed)) > 1)):
        pieces = [_listed_piece(*term) for term in _TERM.findall(listed)]
    elif "\n" in text or "#" in text:
        pieces = _drawn_pieces(text)
    else:
        raise InputError(f"cannot read {excerpt(text)}: give letters such as FILN or Y*10, or a file")
    if sum(piece.copies for piece in pieces) > MOST_PIECES:
        raise InputError(f"there may be at most {MOST_PIECES:,} pieces")
    named: dict[str, Piece] = {}
    for piece in pieces:
        if piece.size > MOST_PIECE_CELLS:
            raise InputError(f"a piece has at most {MOST_PIECE_CELLS} cells, and one has {piece.size}")
        first = named.get(piece.name)
        if first and piece.shape not in orientations(first.shape, False):
            raise InputError(f"two different pieces are both called {piece.name}")
        named[piece.name] = replace(first, copies=first.copies + piece.copies) if first else piece
    return [named[name] for name in sorted(named)]


def _listed_piece(name: str, drawing: str, copies: str) -> Piece:
    if not drawing and name not in SHAPES:
        raise InputError(f"no piece is called {name}: the pentominoes are {PENTOMINOES}, and O is the square")
    flat = _marked(drawing.split("/")) if drawing else SHAPES[name]
    if len(regions(flat)) != 1:
        raise InputError(f"the cells of piece {name} must be joined edge to edge")
    if copies and not int(copies):
        raise InputError(f"piece {name} has no copies: leave it out")
    return Piece(name, flat, int(copies or 1))


def _drawn_pieces(text: str) -> list[Piece]:
    """Read drawn pieces.

    Each connected group of cells is a piece, named by the letter it is drawn in, if any.
    """
    drawn = [
        (letter, normalised(region))
        for letter, rows in drawn_shapes(text)
        for region in regions(_marked(rows))
    ]
    if not drawn:
        raise InputError("no piece is drawn: draw each in #, with an empty line between two")
    if {letter for letter, _ in drawn} in ({"X"}, {"O"}):  # a lone X or O just marks cells; it is not a name
        drawn = [("", flat) for _, flat in drawn]
    free = [name for name in ascii_uppercase if all(name != letter for letter, _ in drawn)]
    names: dict[Shape, str] = {}
    pieces = []
    for letter, flat in drawn:
        key = orientations(flat, False)[0]
        if not letter and key not in names:
            if not free:
                raise InputError(f"there may be at most {len(ascii_uppercase)} different pieces")
            usual = [name for name in free if name in SHAPES and flat in orientations(SHAPES[name])]
            names[key] = (usual or sorted(free, key=SHAPES.__contains__))[0]
            free.remove(names[key])
        pieces.append(Piece(letter or names[key], flat))
    return pieces
