"""Draw pieces on the points of a board. This serves every `GridRules` whose family has no drawer."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial

from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import EMPTY, letters, mask_of
from coupsur.games.families.grid.plainness import is_plain
from coupsur.games.families.grid.rules import GridRules
from coupsur.render.colours import FAINT, GROUND, INK, TOKENS, WHITE
from coupsur.render.drawers.contract import STEP, Diagram, DiagramLayer, Dial, Drawer, MoveClicks
from coupsur.render.drawers.tokens import token
from coupsur.render.shapes import Markup, Spot, circle, lettering, path

_MARGIN, _RULER = 0.7 * STEP, 12
_TRIANGLE_HEIGHT = 0.87  # for a side of 1
# Where a game has red or yellow pieces, these marks are drawn in the colours that they stand for.
_BY_INITIAL = {"R": ("#b91c1c", WHITE), "Y": ("#f2c14e", INK), "X": ("#3b3b3b", WHITE)}

Painter = Callable[[int, Sequence[str]], Iterable[Markup]]  # draws a cell, given the mark on every cell


class GridDrawer(Drawer[GridRules]):
    is_editable = True

    @property
    def _is_sheared(self) -> bool:
        """Whether the board is a triangular lattice.

        It is stored sheared, but drawn straight, with cell names instead of rulers.
        """
        return len(self.rules.board.directions) == 6

    def draw(self, state: State) -> Diagram:
        marks, cells = self.rules.marks(state), range(self.rules.board.size)
        painted = [shape for paint in self.painters() for cell in cells for shape in paint(cell, marks)]
        spots = dict(zip(self.rules.board.names, self.spots, strict=True))
        return self._bare._replace(shapes=[*self._bare.shapes, *painted], spots=spots)

    def layers(self, width: int) -> Iterator[DiagramLayer]:
        rules = self.rules
        if not self.has_plain_marks():
            yield from super().layers(width)
            return
        spots = dict(zip(rules.board.names, self.spots, strict=True))
        yield DiagramLayer((0,) * width, lambda _: self._bare._replace(spots=spots))

        def drawn(paint: Painter, cell: int, state: State) -> Diagram:
            return self._bare._replace(shapes=list(paint(cell, rules.marks(state))))

        for paint in self.painters():
            for cell in range(rules.board.size):
                yield DiagramLayer(self.bits_of(self.seen_from(cell), width), partial(drawn, paint, cell))

    def has_plain_marks(self) -> bool:
        """Whether a cell's mark depends only on that cell's bits. A game's own `marks` may read anything."""
        return is_plain(self.rules, "marks")

    def bits_of(self, cells: Iterable[int], width: int) -> State:
        """The mask of the bits of a position that say what stands on these cells."""
        kinds = len(self.rules.pieces)
        return (mask_of(cells),) * kinds + (0,) * (width - kinds)

    @cached_property
    def _bare(self) -> Diagram:
        """The empty board, with its lines and rulers."""
        spots = self.spots
        width, height = max(x for x, _ in spots) + _MARGIN, max(y for _, y in spots) + _MARGIN + _RULER
        rulers = () if self._is_sheared else self._rulers(height)
        lines = path([(spots[a], spots[b]) for a, b in self.rules.links()], stroke=FAINT, stroke_width=1.5)
        return Diagram([*rulers, lines], {}, width, height)

    @cached_property
    def spots(self) -> list[Spot]:
        """The centre of each cell."""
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

    def painters(self) -> list[Painter]:
        """The painters, in order. Each one paints every cell, on top of what the previous ones drew."""
        return [self._piece]

    def seen_from(self, cell: int) -> list[int]:
        """The cells whose marks a painter reads to paint this one."""
        return [cell]

    def _piece(self, cell: int, marks: Sequence[str]) -> Iterator[Markup]:
        spot, mark, name = self.spots[cell], marks[cell], self.rules.board.names[cell]
        if mark == EMPTY and self._is_sheared:
            yield lettering(spot, name, 10)
        elif mark == EMPTY:
            yield circle(spot, 4, fill=GROUND, stroke=FAINT, stroke_width=2)
        elif colours := self._colours(mark):
            yield token(spot, colours[0])
            yield lettering(spot, mark, 15, colours[1])
        else:
            yield token(spot)
            if self._is_sheared:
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
        if move[:1].isdigit() and (numbered := self.rules.named_cells(move)):
            return [self.rules.board.names[cell] for cell in numbered]
        return [cell for cell in re.findall(r"[a-z]\d+", move) if cell in self.rules.board.names]

    def is_path(self, move: str) -> bool:
        return len(self.move_cells(move)) > 1

    def clicks(self, state: State, child: State, move: str) -> MoveClicks:
        """The cells to click.

        If the name only lists cells, as `a1c2` does, they may be clicked in any order.
        """
        cells = self.move_cells(move)
        return MoveClicks(cells, len(cells) > 1 and "".join(cells) != move)

    def cell_points(self, touched: Iterable[str]) -> dict[str, tuple[int, int]]:
        return dict(zip(self.rules.board.names, self.rules.board.points, strict=True))

    def bit_of(self, cell: str) -> int:
        if (bit := self.rules.board.cell(cell)) is None:
            raise InputError(f"{cell} is no cell")
        return bit

    def edited(self, state: State, cell: str) -> State:
        """Turn the cell into the next kind of piece, or empty it after the last kind."""
        bit, masks, kinds = self.bit_of(cell), list(state), len(self.rules.pieces)
        held = next((kind for kind in range(kinds) if masks[kind] >> bit & 1), -1)
        for kind in (held, held + 1):
            if 0 <= kind < kinds:
                masks[kind] ^= 1 << bit
        return tuple(masks)

    def cleared(self, state: State) -> State:
        kinds = len(self.rules.pieces)
        return (0,) * kinds + state[kinds:]

    def dials(self) -> list[Dial]:
        rules = self.rules
        return [Dial("To move", rules.sides, len(rules.pieces))] * (rules.turns and len(rules.sides) > 1)
