"""Draw a take-away game, whose one mask may fill several words."""

import re
from collections.abc import Iterable

from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import mask_of
from coupsur.games.families.takeaway import TakeAway, mask_in
from coupsur.render.drawers.changes import ChangedCellsDrawer


class TakeAwayDrawer(ChangedCellsDrawer):
    rules: TakeAway

    def has_plain_marks(self) -> bool:
        return type(self.rules).marks is TakeAway.marks

    def bits_of(self, cells: Iterable[int], width: int) -> State:
        return self.rules.state_with(mask_of(cells))

    def move_cells(self, move: str) -> list[str]:
        """The cells that the move names. A column past `z` has two letters or more."""
        return [cell for cell in re.findall(r"[a-z]+\d+", move) if cell in self.rules.board.names]

    def edited(self, state: State, cell: str) -> State:
        return self.rules.state_with(mask_in(state) ^ 1 << self.bit_of(cell))

    def cleared(self, state: State) -> State:
        return self.rules.state_with(0)
