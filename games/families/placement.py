"""Two players lay shared pieces on a board until none fits. A position is a mask for each piece."""

import random
from collections.abc import Sequence

import numpy as np

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import ImpossiblePosition, InputError
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, State, words
from coupsur.games.equipment.board import Board, cells_of, mask_of
from coupsur.games.equipment.polyominoes import PENTOMINOES, placements, read_pieces, standard_pieces
from coupsur.games.families.grid.rules import OWN, GridRules, occupied_by

MOST_PIECES = 16
_SAMPLED_GAMES = 64

# The family's own words of `data`: the outcome for a side that cannot move, then where each piece's
# placements begin and where the last piece's end, then the placements.
_STUCK_OUTCOME, _BOUNDS = range(2)


def _read_set(text: str) -> str:
    standard = standard_pieces(text)
    pieces = read_pieces(standard)
    if repeated := [piece.name for piece in pieces if piece.copies > 1]:
        raise InputError(
            f"this game takes one piece of each shape, and the shape of {repeated[0]} is repeated"
        )
    if len(pieces) > MOST_PIECES:
        raise InputError(f"this game takes at most {MOST_PIECES} pieces, not {len(pieces)}")
    return standard


PIECES = Option(
    "pieces",
    PENTOMINOES,
    f"Up to {MOST_PIECES} different pieces: letters, with O for the square of four, or a file of your own.",
    read=_read_set,
    file=True,
)
LAST = Option("last", "wins", "What happens to whoever lays the last piece.", ("wins", "loses"))


@step
def _open_placements(data: Array, position: Array, piece: int) -> slice:
    """The part of `data` that lists a piece's placements, or none of it once the piece is played."""
    bound = data[OWN] + _BOUNDS + piece
    return slice(data[OWN] + data[bound], data[OWN] + data[bound if position[piece] else bound + 1])


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    count, occupied = 0, occupied_by(position)
    for piece in range(len(position)):
        for cells in data[_open_placements(data, position, piece)]:
            if cells & occupied == 0:
                for word in range(len(position)):
                    out[count, word] = position[word]
                out[count, piece] = cells
                count += 1
    return count


@kernel
def _mobility(data: Array, position: Array) -> int:
    """The number of moves.

    It does not predict the winner, but makes a search try the most cramping move first.
    """
    count, occupied = 0, occupied_by(position)
    for piece in range(len(position)):
        for cells in data[_open_placements(data, position, piece)]:
            count += cells & occupied == 0
    return count


@kernel
def _outcome(data: Array, position: Array) -> int:
    occupied = occupied_by(position)
    for piece in range(len(position)):
        for cells in data[_open_placements(data, position, piece)]:
            if cells & occupied == 0:
                return ONGOING
    return data[data[OWN] + _STUCK_OUTCOME]


class Placement(GridRules):
    """Placements are numbered by piece, then by mask. `cells` and `kinds` give each one's mask and piece."""

    family = "placement"
    can_cycle = False
    turns = False
    local_moves = True
    tier_columns = ("placed",)

    moves = staticmethod(_moves)
    outcome = staticmethod(_outcome)
    evaluate = staticmethod(_mobility)

    def arrange(self, board: Board) -> None:
        """Set the game up from the options PIECES and LAST. Pieces may be turned and flipped."""
        pieces = read_pieces(self.settings["pieces"])
        self.pieces = "".join(piece.name for piece in pieces)
        self.last_wins = self.settings["last"] == "wins"
        self._masks = [sorted(map(mask_of, placements(piece.shape, board.points))) for piece in pieces]
        every = [mask for masks in self._masks for mask in masks]
        sizes = [len(masks) for masks in self._masks]
        self.cells, self.kinds = words(every), np.repeat(np.arange(len(pieces)), sizes)
        bounds = np.cumsum([_BOUNDS + len(pieces) + 1, *sizes]).tolist()
        stuck = LOSS if self.last_wins else WIN
        self.lay_out(board, board.symmetries, [stuck % (1 << 64), *bounds, *every])
        self.start = (0,) * len(pieces)
        self.max_moves = max(len(every), 1)

    def legal(self, state: State) -> Array:
        """The numbers of the placements that can be played, in the order of `children`."""
        position = words(state)
        return np.flatnonzero(
            (self.cells & np.bitwise_or.reduce(position) == 0) & (position[self.kinds] == 0)
        )

    def compatible(self, numbers: Array, played: int) -> Array:
        """The placements among `numbers` that can still be played after the placement `played`."""
        return numbers[
            (self.cells[numbers] & self.cells[played] == 0) & (self.kinds[numbers] != self.kinds[played])
        ]

    def after(self, state: State, number: int) -> State:
        piece = self.kinds[number]
        return (*state[:piece], int(self.cells[number]) % (1 << 64), *state[piece + 1 :])

    def check(self, state: State) -> None:
        for name, mask, masks in zip(self.pieces, state, self._masks, strict=True):
            if mask and mask not in masks:
                cells = " ".join(self.board.names[cell] for cell in cells_of(mask))
                raise ImpossiblePosition(f"the cells marked {name} ({cells}) are not one {name} piece")

    def side_to_move(self, state: State) -> int:
        return sum(mask != 0 for mask in state) % 2

    def name_move(self, state: State, child: State) -> str:
        piece = next(piece for piece, mask in enumerate(child) if mask != state[piece])
        return self._name(self.pieces[piece], cells_of(child[piece]))

    def _name(self, letter: str, cells: Sequence[int]) -> str:
        return f"{letter}:" + "".join(self.board.names[cell] for cell in sorted(cells))

    def _parse(self, move: str) -> tuple[str, list[int] | None]:
        letter, _, cells = move.partition(":")
        return letter.upper(), self.named_cells(cells.replace(",", ""))

    def standard_move(self, text: str) -> str:
        letter, cells = self._parse(text)
        return self._name(letter, cells).lower() if cells else text

    def why_illegal(self, state: State, move: str) -> str:
        letter, cells = self._parse(move)
        if not cells:
            return "a move is a piece's letter, a colon, and the cells of the board that it covers. "
        if letter not in list(self.pieces):
            return f"the pieces are {self.pieces}. "
        if state[self.pieces.index(letter)]:
            return f"{letter} is already on the board. "
        if taken := cells_of(mask_of(cells) & sum(state)):
            return f"{self.board.names[taken[0]]} is covered. "
        return f"those cells do not have the shape of {letter}. "

    def columns(self, positions: Array) -> dict[str, Array]:
        return {"placed": np.count_nonzero(positions, axis=1).astype(np.int64)}

    def reach(self, state: State) -> int:
        """Knuth's estimate from random games. A position with k more pieces arises in k! orders."""
        chance, total = random.Random(0), 0.0
        for _ in range(_SAMPLED_GAMES):
            numbers, positions, plies = self.legal(state), 1.0, 0
            while len(numbers):
                plies += 1
                positions *= len(numbers) / plies
                total += positions
                numbers = self.compatible(numbers, numbers[chance.randrange(len(numbers))])
        return 1 + int(total / _SAMPLED_GAMES / (1 if any(state) else self.max_images))
