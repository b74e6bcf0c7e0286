"""Draw a board of squares that lettered tiles cover, with a wall wherever two letters meet."""

from collections.abc import Iterator, Sequence

from coupsur.games.equipment.board import EMPTY
from coupsur.render.colours import FAINT, INK, WHITE, tile_fill
from coupsur.render.drawers.changes import ChangedCellsDrawer
from coupsur.render.drawers.contract import STEP
from coupsur.render.shapes import Markup, Spot, lettering, path, square


class TilesDrawer(ChangedCellsDrawer):
    def draw_cells(self, spots: Sequence[Spot], marks: Sequence[str]) -> Iterator[Markup]:
        mark_at, half, walls = dict(zip(spots, marks, strict=True)), STEP / 2, []
        for (x, y), mark in mark_at.items():
            yield square((x, y), STEP, fill=WHITE if mark == EMPTY else tile_fill(mark), stroke=FAINT)
            if mark == EMPTY:
                continue
            yield lettering((x, y), mark, 16)
            for side in (-half, half):
                if mark_at.get((x + 2 * side, y)) != mark:
                    walls.append(((x + side, y - half), (x + side, y + half)))
                if mark_at.get((x, y + 2 * side)) != mark:
                    walls.append(((x - half, y + side), (x + half, y + side)))
        yield path(walls, stroke=INK, stroke_width=2.5, stroke_linecap="square")
