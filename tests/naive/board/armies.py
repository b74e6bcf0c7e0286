"""Pieces that travel in straight lines on a written board."""

from tests.naive.grids import cells, changed, name


def sides(position):
    """The board, the marks of the side to move and of the other, and what follows the board after a move."""
    board, side = position.split()[:2]
    other = {"w": "b", "b": "w", "r": "y", "y": "r"}[side]
    return board, side.upper(), other.upper(), f" {other}"


def line(marks, point, way):
    """The points beyond one, to the edge."""
    return [p for n in range(1, 9) if (p := (point[0] + n * way[0], point[1] + n * way[1])) in marks]


def open_line(marks, point, way):
    for beyond in line(marks, point, way):
        if marks[beyond] != ".":
            return
        yield beyond


def points_of(board, piece):
    return [point for point, mark in cells(board).items() if mark == piece]


def played(board, origin, target, taken):
    """The move's name, and the board after it."""
    after = changed(board, dict.fromkeys([origin, *taken], ".") | {target: cells(board)[origin]})
    return name(board, origin) + ("x" if taken else "-") + name(board, target), after
