r"""Draw a board in text, with the lines that join its cells.

2  B - . - .
   | \ | / |
1  . - G - .
   a   b   c
"""

from collections.abc import Iterable, Sequence

from coupsur.games.equipment.board import Board, letters

_PITCH = 4
_STROKES = {(0, 1): "-", (1, 0): "|", (1, 1): "\\", (1, -1): "/"}  # by step down and right


def show_with_lines(board: Board, marks: Sequence[str], links: Iterable[tuple[int, int]]) -> str:
    """Each link joins two cells that touch by a side or a corner. Two diagonals that cross are an X."""
    canvas = [[" "] * (_PITCH * board.width) for _ in range(2 * board.height - 1)]
    for (r, c), mark in zip(board.points, marks, strict=True):
        canvas[2 * r][_PITCH * c] = mark
    for link in {tuple(sorted(link)) for link in links}:
        (r0, c0), (r1, c1) = (board.points[cell] for cell in link)
        if stroke := _STROKES.get((r1 - r0, c1 - c0)):
            line, at = canvas[r0 + r1], _PITCH * (c0 + c1) // 2
            line[at] = stroke if line[at] == " " else "X"
    margin = len(str(board.height))
    labels = ["" if at % 2 else str(board.height - at // 2) for at in range(len(canvas))]
    lines = [f"{label:>{margin}}  {''.join(line)}" for label, line in zip(labels, canvas, strict=True)]
    lines.append(" " * (margin + 2) + "".join(letters(c).ljust(_PITCH) for c in range(board.width)))
    return "\n".join(line.rstrip() for line in lines)
