"""What a drawer knows: how a family's positions look, and where on them its moves are played."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules, State
from coupsur.render.shapes import Markup, Spot

STEP = 40  # pixels from cell to cell

DrawnRules = TypeVar("DrawnRules", bound=Rules)


class Diagram(NamedTuple):
    """A position as it is drawn, before any move is marked on it."""

    shapes: Sequence[Markup]
    spots: Mapping[str, Spot]  # the centre of each cell, by name
    width: float
    height: float


def spot_at(point: complex) -> Spot:
    """Drawers reckon in complex numbers, since these turn by multiplication."""
    return round(point.real, 1), round(point.imag, 1)


class Drawer(ABC, Generic[DrawnRules]):
    """Only `draw` is required. The defaults suit a game whose moves are played on no cell."""

    is_editable = False  # whether `edited` can set a position up
    card_scale = 0.45  # how wide a card of a booklet is, as a part of the picture's own width

    def __init__(self, rules: DrawnRules) -> None:
        self.rules = rules

    @abstractmethod
    def draw(self, state: State) -> Diagram: ...

    def legend(self, state: State) -> list[str]:
        """Short lines under the diagram, for what it does not show."""
        return []

    # Moves, each given by its name

    def move_cells(self, move: str) -> list[str]:
        """The cells that are clicked to play the move."""
        return []

    def is_path(self, move: str) -> bool:
        """Whether the move carries a piece along its `move_cells`, so that their order matters."""
        return False

    def ringed_cells(self, state: State, move: str) -> list[str]:
        """The cells that a picture rings to show a move that is no path."""
        return self.move_cells(move)

    def touched_cells(self, state: State, move: str) -> list[str]:
        """Where the move is played: the cells that it fills or empties, or the one that its piece lands on."""
        return self.move_cells(move)[-1:] if self.is_path(move) else self.ringed_cells(state, move)

    # Cells

    def cell_points(self, touched: Iterable[str]) -> dict[str, tuple[int, int]]:
        """The row and column of each cell for a heat map of the touched cells. A board gives all of its own."""
        return {cell: (0, column) for column, cell in enumerate(touched)}

    def edited(self, state: State, cell: str) -> State:
        """The position after a click on a cell while it is being set up. The rules may not allow it."""
        raise InputError(f"a position of {self.rules.name} cannot be set up by clicking")
