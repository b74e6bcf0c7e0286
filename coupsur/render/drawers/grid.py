"""Draw pieces on the points of a board. This serves every `GridRules` whose family has no drawer."""

import re
from collections.abc import Iterable, Iterator, Sequence

from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import EMPTY, letters
from coupsur.games.families.grid.rules import GridRules
from coupsur.render.colours import FAINT, GROUND, INK, TOKENS, WHITE
from coupsur.render.drawers.contract import STEP, Diagram, Drawer
from coupsur.render.drawers.tokens import token
from coupsur.render.shapes import Markup, Spot, circle, lettering, path

_MARGIN, _RULER = 0.7 * STEP, 12
_TRIANGLE_HEIGHT = 0.87  # for a side of 1
# Where a game has red or yellow pieces, these marks are drawn in the colours that they stand for.
_BY_INITIAL = {"R": ("#b91c1c", WHITE), "Y": ("#f2c14e", INK), "X": ("#3b3b3b", WHITE)}


class GridDrawer(Drawer[GridRules]):
    is_editable = True

    @property
    def _is_sheared(self) -> bool:
        """A board of triangles is stored sheared. It is drawn straight, with names in place of the rulers."""
        return len(self.rules.board.directions) == 6

    def draw(self, state: State) -> Diagram:
        board, spots = self.rules.board, self._spots()
        width, height = max(x for x, _ in spots) + _MARGIN, max(y for _, y in spots) + _MARGIN + _RULER
        shapes = [] if self._is_sheared else list(self._rulers(height))
        shapes += self.draw_cells(spots, self.rules.marks(state))
        return Diagram(shapes, dict(zip(board.names, spots, strict=True)), width, height)

    def _spots(self) -> list[Spot]:
        shear, rise = (0.5, _TRIANGLE_HEIGHT) if self._is_sheared else (0, 1)
        raw = [((column - shear * row) * STEP, row * STEP * rise) for row, column in self.rules.board.points]
        left = min(x for x, _ in raw)
        return [(round(x - left + _MARGIN + _RULER, 1), round(y + _MARGIN, 1)) for x, y in raw]

    def _rulers(self, height: float) -> Iterator[Markup]:
        board = self.rules.board
        for column in range(board.width):
            yield lettering((_MARGIN + _RULER + column * STEP, height - 10), letters(column), 11)
        for row in range(board.height):
            yield lettering((10, _MARGIN + row * STEP), str(board.height - row), 11)

    def draw_cells(self, spots: Sequence[Spot], marks: Sequence[str]) -> Iterator[Markup]:
        """The board within its rulers, given the centre and the mark of each cell."""
        rules, is_sheared = self.rules, self._is_sheared
        yield path([(spots[a], spots[b]) for a, b in rules.links()], stroke=FAINT, stroke_width=1.5)
        for spot, mark, name in zip(spots, marks, rules.board.names, strict=True):
            if mark == EMPTY and is_sheared:
                yield lettering(spot, name, 10)
            elif mark == EMPTY:
                yield circle(spot, 4, fill=GROUND, stroke=FAINT, stroke_width=2)
            elif colours := self._colours(mark):
                yield token(spot, colours[0])
                yield lettering(spot, mark, 15, colours[1])
            else:
                yield token(spot)
                if is_sheared:
                    yield lettering(spot, name, 10, WHITE)

    def _colours(self, mark: str) -> tuple[str, str] | None:
        """The fill of a piece and the ink of its letter, or None where all pieces are plain counters."""
        pieces = self.rules.pieces
        if mark in _BY_INITIAL and ("R" in pieces or "Y" in pieces):
            return _BY_INITIAL[mark]
        return TOKENS[pieces.index(mark) % len(TOKENS)] if len(pieces) > 1 else None

    def legend(self, state: State) -> list[str]:
        return self.rules.legend(state)

    def move_cells(self, move: str) -> list[str]:
        return [cell for cell in re.findall(r"[a-z]\d+", move) if cell in self.rules.board.names]

    def is_path(self, move: str) -> bool:
        return len(self.move_cells(move)) > 1

    def cell_points(self, touched: Iterable[str]) -> dict[str, tuple[int, int]]:
        return dict(zip(self.rules.board.names, self.rules.board.points, strict=True))

    def edited(self, state: State, cell: str) -> State:
        """Turn the cell into the next kind of piece, or empty it after the last kind."""
        if (bit := self.rules.board.cell(cell)) is None:
            raise InputError(f"{cell} is no cell")
        masks, kinds = list(state), len(self.rules.pieces)
        held = next((kind for kind in range(kinds) if masks[kind] >> bit & 1), -1)
        for kind in (held, held + 1):
            if 0 <= kind < kinds:
                masks[kind] ^= 1 << bit
        return tuple(masks)
