"""Draw a board on which a move fills or empties several cells at once, without moving a piece."""

from coupsur.games.contract.rules import State
from coupsur.render.drawers.contract import MoveClicks
from coupsur.render.drawers.grid import GridDrawer


class ChangedCellsDrawer(GridDrawer):
    """Finds a move's cells by playing it, since its name may give only some of them."""

    def is_path(self, move: str) -> bool:
        return False

    def ringed_cells(self, state: State, move: str) -> list[str]:
        return self._changed(state, self.rules.read_move(state, move))

    def clicks(self, state: State, child: State, move: str) -> MoveClicks:
        cells, named = self._changed(state, child), self.move_cells(move)
        return MoveClicks(cells, ends=named if len(named) < len(cells) else ())

    def _changed(self, state: State, child: State) -> list[str]:
        marks = zip(self.rules.board.names, self.rules.marks(state), self.rules.marks(child), strict=True)
        return [name for name, old, new in marks if old != new]
