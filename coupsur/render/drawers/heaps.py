"""Draw heaps as rows of counters.

A counter is named as the move that takes it and all those to its right, so `b3` is the third from the right
in the second row.
"""

import re
from collections.abc import Iterable
from functools import partial
from string import digits

from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import letters
from coupsur.games.families.heaps import Heaps
from coupsur.render.drawers.contract import STEP, WHOLE_WORD, Diagram, DiagramLayer, Drawer
from coupsur.render.drawers.tokens import token
from coupsur.render.shapes import lettering

_LONGEST_DRAWN = 30  # a longer heap is written as a number
_NUMBER_WIDTH = 6  # in counters


class HeapsDrawer(Drawer[Heaps]):
    card_scale = 0.22

    keeps_cells = False  # a counter's name counts from the right of its row

    def draw(self, state: State) -> Diagram:
        rows = [self._row(row, state) for row in range(len(state))]
        shapes = [shape for row in rows for shape in row.shapes]
        spots = {cell: spot for row in rows for cell, spot in row.spots.items()}
        return Diagram(shapes, spots, max(row.width for row in rows), rows[-1].height)

    def layers(self, width: int) -> list[DiagramLayer]:
        masks = (tuple(WHOLE_WORD * (word == row) for word in range(width)) for row in range(width))
        return [DiagramLayer(mask, partial(self._row, row)) for row, mask in enumerate(masks)]

    def _row(self, row: int, state: State) -> Diagram:
        """Draw one heap. The row is at least as wide as at the start, so that the picture never shrinks."""
        heap, letter, y = state[row], letters(row), (row + 0.6) * STEP
        counters = range(heap if heap <= _LONGEST_DRAWN else 0)
        spots = {f"{letter}{heap - counter}": ((counter + 1.3) * STEP, y) for counter in counters}
        shapes = [lettering((16, y), letter, 18), *map(token, spots.values())]
        if heap > _LONGEST_DRAWN:
            shapes.append(lettering((3.5 * STEP, y), f"{heap:,}", 16))
        across = max(its if its <= _LONGEST_DRAWN else _NUMBER_WIDTH for its in (heap, *self.rules.start))
        return Diagram(shapes, spots, (across + 1) * STEP, (row + 1.2) * STEP)

    def move_cells(self, move: str) -> list[str]:
        return [move]

    def ringed_cells(self, state: State, move: str) -> list[str]:
        if not (taken := re.fullmatch(r"([a-z]+)(\d+)", move)):
            return [move]
        return [f"{taken[1]}{counter}" for counter in range(1, min(int(taken[2]), _LONGEST_DRAWN) + 1)]

    def touched_cells(self, state: State, move: str) -> list[str]:
        return [move]

    def cell_points(self, touched: Iterable[str]) -> dict[str, tuple[int, int]]:
        """One row for each heap, with its moves ordered by the number of counters that they take."""
        heap_of = {cell: cell.rstrip(digits) for cell in touched}
        rows = sorted(set(heap_of.values()), key=lambda heap: (len(heap), heap))
        return {cell: (rows.index(heap), int(cell[len(heap) :]) - 1) for cell, heap in heap_of.items()}
