"""The interface of a drawer: how a family's positions look, and on which cells its moves are played."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules, State
from coupsur.languages.language import Language
from coupsur.render.shapes import Markup, Spot

STEP = 40  # pixels from cell to cell
WHOLE_WORD = (1 << 64) - 1

DrawnRules = TypeVar("DrawnRules", bound=Rules)


class Diagram(NamedTuple):
    """A position as it is drawn, before any move is marked on it."""

    shapes: Sequence[Markup]
    spots: Mapping[str, Spot]  # the centre of each cell, by name
    width: float
    height: float


class DiagramLayer(NamedTuple):
    """One part of a diagram. It looks the same in all positions that agree on the bits of its mask."""

    mask: State
    draw: Callable[[State], Diagram]


class MoveClicks(NamedTuple):
    """How a move is played on the board."""

    cells: Sequence[str]
    ordered: bool = False  # whether they must be clicked in this order
    ends: Sequence[str] = ()  # a shorter way to click it, such as the two ends of a run


class Dial(NamedTuple):
    """A number in a position that no cell shows, such as the side to move. It is a bit field of one word."""

    label: str
    choices: Sequence[str]  # the name of each value, from 0
    word: int
    shift: int = 0
    bits: int = 8

    def read(self, state: State) -> int:
        return state[self.word] >> self.shift & (1 << self.bits) - 1

    def turned(self, state: State, value: int) -> State:
        word = state[self.word] ^ (self.read(state) ^ value) << self.shift
        return (*state[: self.word], word, *state[self.word + 1 :])


def counts_to(most: int) -> list[str]:
    """The choices of a dial that counts."""
    return list(map(str, range(most + 1)))


def left_to_drop(rules: Rules, side: int, count: int, words: Language) -> list[str]:
    name = words.side(rules, rules.sides[side])
    return [words.say("{side}: {count} left to drop", side=name, count=count)] if count > 0 else []


def pieces_left(letters: str, words: Language) -> list[str]:
    return [words.say("pieces left: {letters}", letters=" ".join(letters))] if letters else []


def spot_at(point: complex) -> Spot:
    """The pixel position of a point. Drawers use complex numbers, which rotate by multiplication."""
    return round(point.real, 1), round(point.imag, 1)


class Drawer(ABC, Generic[DrawnRules]):
    """Draws one family's positions. Only `draw` is required; the defaults suit moves that involve no cell."""

    is_editable = False  # whether `edited` can set a position up
    keeps_cells = True  # whether a cell's name means the same place in every position
    card_scale = 0.45  # the width of a booklet's card, as a fraction of the picture's width

    def __init__(self, rules: DrawnRules) -> None:
        self.rules = rules

    @abstractmethod
    def draw(self, state: State) -> Diagram: ...

    def layers(self, width: int) -> Iterable[DiagramLayer]:
        """The diagram split into layers, bottom first, that positions of `width` words can share."""
        return [DiagramLayer((WHOLE_WORD,) * width, self.draw)]

    def legend(self, state: State) -> list[str]:
        """Short lines under the diagram, for what it does not show."""
        return []

    def reserves(self, state: State, words: Language) -> list[str]:
        """Extra legend lines for an interactive board, such as the number of pieces in hand."""
        return []

    # Moves, each given by its name

    def move_cells(self, move: str) -> list[str]:
        """The cells that the move's name gives."""
        return []

    def is_path(self, move: str) -> bool:
        """Whether the move carries a piece along its `move_cells`, so that their order matters."""
        return False

    def ringed_cells(self, state: State, move: str) -> list[str]:
        """The cells that a picture circles to show a move that is not a path."""
        return self.move_cells(move)

    def touched_cells(self, state: State, move: str) -> list[str]:
        """Where the move is played: the cells that it fills or empties, or the one that its piece lands on."""
        return self.move_cells(move)[-1:] if self.is_path(move) else self.ringed_cells(state, move)

    def clicks(self, state: State, child: State, move: str) -> MoveClicks:
        """The cells that are clicked to play the move. They are the same wherever a move has this name."""
        return MoveClicks(self.move_cells(move), self.is_path(move))

    # Cells

    def cell_points(self, touched: Iterable[str]) -> dict[str, tuple[int, int]]:
        """The row and column of each cell, for a heat map of the `touched` cells.

        A board lists all its cells.
        """
        return {cell: (0, column) for column, cell in enumerate(touched)}

    # Setting up a position. These methods may return positions that the rules do not allow.

    def cleared(self, state: State) -> State:
        """The position with no piece on the board."""
        return state

    def additions(self, state: State) -> list[State]:
        """The positions with one more piece, where a piece is put down by clicking all the cells that it covers."""
        return []

    def dials(self) -> list[Dial]:
        return []

    def edited(self, state: State, cell: str) -> State:
        """The position after a click on a cell."""
        raise InputError(f"a position of {self.rules.name} cannot be set up by clicking")
