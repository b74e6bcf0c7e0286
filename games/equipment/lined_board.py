r"""Draw a board in text, with the lines that join its cells.

2  B - . - .
   | \ | / |
1  . - G - .
   a   b   c
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from coupsur.games.equipment.board import Board, Point, letters

_PITCH = 4
_STROKES = {(0, 1): "-", (1, 0): "|", (1, 1): "\\", (1, -1): "/"}  # the stroke for each step (down, right)


def show_with_lines(board: Board, marks: Sequence[str], links: Iterable[tuple[int, int]]) -> str:
    """Draw the board with its links. Two diagonals that cross are an X.

    If any link cannot be drawn, none is, because a partial drawing would suggest that the link is absent.
    """
    courses = [_course(board, *sorted(link)) for link in links]
    if not all(courses):
        return board.show(marks)
    canvas = [[" "] * (_PITCH * board.width) for _ in range(2 * board.height - 1)]
    for (r0, c0), (r1, c1) in {step for course in courses for step in pairwise(course)}:
        line, at, stroke = canvas[r0 + r1], _PITCH * (c0 + c1) // 2, _STROKES[r1 - r0, c1 - c0]
        line[at] = stroke if line[at] == " " else "X"
        if r0 == r1:
            line[_PITCH * c1] = stroke
    for (r, c), mark in zip(board.points, marks, strict=True):
        canvas[2 * r][_PITCH * c] = mark
    margin = len(str(board.height))
    labels = ["" if at % 2 else str(board.height - at // 2) for at in range(len(canvas))]
    lines = [f"{label:>{margin}}  {''.join(line)}" for label, line in zip(labels, canvas, strict=True)]
    lines.append(" " * (margin + 2) + "".join(letters(c).ljust(_PITCH) for c in range(board.width)))
    return "\n".join(line.rstrip() for line in lines)


def _course(board: Board, first: int, last: int) -> list[Point]:
    """The grid points along a link.

    Empty if it passes over a cell, or is not on a row, column or diagonal.
    """
    (r0, c0), (r1, c1) = board.points[first], board.points[last]
    length = max(r1 - r0, abs(c1 - c0))
    course = [(r0 + (r1 - r0) * n // length, c0 + (c1 - c0) * n // length) for n in range(length + 1)]
    is_straight = {r1 - r0, abs(c1 - c0)} <= {0, length}
    return course if is_straight and board.at.keys().isdisjoint(course[1:-1]) else []
