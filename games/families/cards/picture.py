"""What a card game tells its drawer: where the cards lie, and which of them are clicked to play a move."""

from abc import abstractmethod
from typing import NamedTuple

from coupsur.games.contract.deals import DealtRules
from coupsur.games.contract.rules import State


class Place(NamedTuple):
    """Something that is drawn, and where. The units are a card's width and its height, with their margins."""

    x: float
    y: float
    word: int | None = None  # a card, which covers those before it; GAP is an empty outline
    label: str = ""  # text, where there is no card
    cell: str = ""  # the name of its clickable cell


class LaidCards(DealtRules):
    @abstractmethod
    def places(self, state: State) -> list[Place]: ...

    def move_cells(self, move: str) -> list[str]:
        """The cells of `places` that are clicked to play a move."""
        return []

    def carries(self, move: str) -> bool:
        """Whether a card goes from the first of `move_cells` to the last. The picture then shows an arrow."""
        return False

    def clicked_cells(self, state: State, move: str) -> list[str]:
        """The cells to click in this position: `move_cells`, unless other cells cover them."""
        return self.move_cells(move)
