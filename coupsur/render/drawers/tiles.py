"""Draw a board of squares that lettered tiles cover, with a wall wherever two letters meet."""

from collections.abc import Iterator, Sequence

from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import EMPTY, ORTHOGONAL, Point, mask_of
from coupsur.games.families.packing import Tiling
from coupsur.languages.language import Language
from coupsur.render.colours import FAINT, INK, WHITE, tile_fill
from coupsur.render.drawers.changes import ChangedCellsDrawer
from coupsur.render.drawers.contract import STEP, pieces_left
from coupsur.render.drawers.grid import Painter
from coupsur.render.shapes import Markup, lettering, path, square


class TilesDrawer(ChangedCellsDrawer):
    def painters(self) -> list[Painter]:
        return [self._square, self._walls]

    def seen_from(self, cell: int) -> list[int]:
        return [cell, *self._neighbours(cell).values()]

    def _neighbours(self, cell: int) -> dict[Point, int]:
        """The cell's orthogonal neighbours, keyed by direction."""
        board = self.rules.board
        row, column = board.points[cell]
        return {
            (a, b): board.at[row + a, column + b] for a, b in ORTHOGONAL if (row + a, column + b) in board.at
        }

    def _square(self, cell: int, marks: Sequence[str]) -> Iterator[Markup]:
        spot, mark = self.spots[cell], marks[cell]
        yield square(spot, STEP, fill=WHITE if mark == EMPTY else tile_fill(mark), stroke=FAINT)
        if mark != EMPTY:
            yield lettering(spot, mark, 16)

    def _walls(self, cell: int, marks: Sequence[str]) -> Iterator[Markup]:
        if marks[cell] == EMPTY:
            return
        (x, y), half = self.spots[cell], STEP / 2
        joined = [way for way, other in self._neighbours(cell).items() if marks[other] == marks[cell]]
        walls = [
            [(x + half * (right + end * down), y + half * (down + end * right)) for end in (-1, 1)]
            for down, right in ORTHOGONAL
            if (down, right) not in joined
        ]
        yield path(walls, stroke=INK, stroke_width=2.5, stroke_linecap="square")


class PiecesDrawer(TilesDrawer):
    """Draws games whose positions record each piece. They are set up one whole piece at a time."""

    def reserves(self, state: State, words: Language) -> list[str]:
        rules = self.rules
        left = [int(not mask) for mask in state]
        if isinstance(rules, Tiling):
            kinds = zip(rules.piece_set, state, strict=True)
            left = [piece.copies - mask.bit_count() // piece.size for piece, mask in kinds]
        return pieces_left("".join(letter * n for letter, n in zip(rules.pieces, left, strict=True)), words)

    def additions(self, state: State) -> list[State]:
        return self.rules.children(state)

    def edited(self, state: State, cell: str) -> State:
        """Take off the piece that covers the cell."""
        rules, board = self.rules, self.rules.board
        pieces = list(state)
        if isinstance(rules, Tiling):  # the copies of a piece share one mask
            pieces = [
                mask_of(board.at[row, column] for row, column in points)
                for _, points in rules.figure(state).placed
            ]
        bit = self.bit_of(cell)
        lifted = sum(piece for piece in pieces if piece >> bit & 1)
        return tuple(mask & ~lifted for mask in state)
