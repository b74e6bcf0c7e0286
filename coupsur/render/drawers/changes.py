"""Draw a board on which a move fills or empties several cells at once, and carries nothing between them."""

from coupsur.games.contract.rules import State
from coupsur.render.drawers.grid import GridDrawer


class ChangedCellsDrawer(GridDrawer):
    """A move's name may give only some of its cells, so they are found by playing it."""

    def is_path(self, move: str) -> bool:
        return False

    def ringed_cells(self, state: State, move: str) -> list[str]:
        rules = self.rules
        marks = zip(
            rules.board.names, rules.marks(state), rules.marks(rules.read_move(state, move)), strict=True
        )
        return [name for name, old, new in marks if old != new]
