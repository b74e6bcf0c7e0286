"""The dark squares of a chequerboard. `a1` is dark, and the light squares are not cells."""

from coupsur.games.contract.errors import BadOption, InputError
from coupsur.games.contract.options import rows_and_columns
from coupsur.games.equipment.board import EMPTY, Board
from coupsur.games.equipment.drawing import NO_CELL, Drawing


class Chequerboard(Board):
    def __init__(self, size: str, most: int, game: str) -> None:
        height, width = rows_and_columns(size)
        if min(height, width) < 3 or (height * width + 1) // 2 > most:
            raise BadOption(f"{game} takes a board from 3x3 up to {most} dark squares, and not {size}")
        marks = NO_CELL + EMPTY
        super().__init__(["".join(marks[(height - r + c) % 2] for c in range(width)) for r in range(height)])

    def rank(self, number: int) -> list[int]:
        """The cells of a rank, 1 being the lowest."""
        return [cell for (row, _), cell in self.at.items() if row == self.height - number]

    def marks_in(self, drawing: Drawing) -> str:
        drawing.refuse_mixed_case("A capital does not make a king: draw each kind in its own letter", True)
        return super().marks_in(drawing)

    def _read_rank(self, r: int, row: str) -> str:
        """Also accept a rank in which the light squares are drawn as empty cells."""
        if len(row) != self.width or set(row) & {NO_CELL, " "}:
            return super()._read_rank(r, row)
        if any(mark != EMPTY for c, mark in enumerate(row) if (r, c) not in self.at):
            raise InputError(f"rank {self.height - r} has a piece on a light square, where a1 is dark")
        return "".join(mark for c, mark in enumerate(row) if (r, c) in self.at)
