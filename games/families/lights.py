"""A race at Lights Out. Each side has a board of its own, and a press turns a piece and its neighbours.

A position is one mask of the pieces face up on both boards, which are drawn side by side, then the side to
move, then whether that side has yet to choose the two pieces that it starts with.
"""

import re
from itertools import combinations
from math import comb

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, State, Tier, words
from coupsur.games.equipment.board import EMPTY, ORTHOGONAL, Board, cells_of, mask_of
from coupsur.games.equipment.drawing import NO_CELL
from coupsur.games.families.double_ends import have_ended_twice, refuse_double_end
from coupsur.games.families.grid.rules import OWN, GridRules

FACES, SIDE, CHOOSING = range(3)
MOST_CELLS = 30  # of one side
STAGES = ("play", "choose")

_BOARDS, _PRESSES = (
    0,
    2,
)  # the family's own words of `data`: each side's cells, then what each cell's press turns


def presses(board: Board) -> list[int]:
    """For each cell, the mask of those that a press on it turns."""
    return [
        mask_of(board.at[r + a, c + b] for a, b in ((0, 0), *ORTHOGONAL) if (r + a, c + b) in board.at)
        for r, c in board.points
    ]


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    own, side, count = data[data[OWN] :], position[SIDE], 0
    for cell in range(len(own) - _PRESSES):
        if not own[_BOARDS + side] >> cell & 1:
            continue
        partners = own[_BOARDS + side] & -(2 << cell) if position[CHOOSING] else 1
        while partners:
            turned = 1 << cell | partners & -partners if position[CHOOSING] else own[_PRESSES + cell]
            out[count, FACES], out[count, SIDE] = position[FACES] ^ turned, 1 - side
            out[count, CHOOSING] = position[CHOOSING] & (1 - side)
            partners, count = partners & (partners - 1), count + 1
    return count


@kernel
def _outcome(data: Array, position: Array) -> int:
    boards, side, down = data[data[OWN] + _BOARDS :], position[SIDE], ~position[FACES]
    return LOSS if not boards[1 - side] & down else WIN if not boards[side] & down else ONGOING


@kernel
def _evaluate(data: Array, position: Array) -> int:
    boards, side = data[data[OWN] + _BOARDS :], position[SIDE]
    return popcount(position[FACES] & boards[side]) - popcount(position[FACES] & boards[1 - side])


class Lights(GridRules):
    family = "lights"
    pieces = "o"
    tier_columns = ("stage", "to_move")

    moves = staticmethod(_moves)
    outcome = staticmethod(_outcome)
    evaluate = staticmethod(_evaluate)

    def arrange(self, rows: int, columns: int) -> None:
        """Set the game up. A board needs three pieces or more, so that no two presses turn the same ones."""
        self.own_board = Board.rectangle(rows, columns)
        board = Board([EMPTY * columns + NO_CELL + EMPTY * columns] * rows)
        first = mask_of(cell for (_, column), cell in board.at.items() if column < columns)
        self.boards, self._presses = (first, board.full ^ first), presses(board)
        self.lay_out(board, board.symmetries[:1], [*self.boards, *self._presses])
        self.start, self.width, self.max_moves = (0, 0, 1), 3, comb(rows * columns, 2)

    def links(self) -> list[tuple[int, int]]:
        return [(a, b) for a, turned in enumerate(self._presses) for b in cells_of(turned) if a < b]

    def read(self, text: str) -> State:
        text, is_choosing = re.subn(r"\s+choose[\s,;]*$", "", text, flags=re.IGNORECASE)
        drawing, side = self.split_side(text)
        (faces,) = self.masks(drawing)
        if is_choosing and (faces & self.boards[1] or faces.bit_count() != 2 * side):
            raise ImpossiblePosition(
                "impossible position: all the pieces start face down, and the first side chooses its two "
                "before the second does"
            )
        refuse_double_end(self, (faces, side, is_choosing), "each side has turned all its pieces up")
        return faces, side, is_choosing

    def suffix(self, state: State) -> str:
        return super().suffix(state) + " choose" * state[CHOOSING]

    def name_move(self, state: State, child: State) -> str:
        turned = state[FACES] ^ child[FACES]
        cells = cells_of(turned) if state[CHOOSING] else [self._presses.index(turned)]
        return "".join(self.board.names[cell] for cell in cells)

    def standard_move(self, text: str) -> str:
        cells = self.named_cells(text.replace(",", ""))
        return "".join(self.board.names[cell] for cell in sorted(cells)) if cells else text

    def why_illegal(self, state: State, move: str) -> str:
        if not (cells := self.named_cells(move)):
            return "a move names cells of the board. "
        if mask_of(cells) & ~self.boards[state[SIDE]]:
            return f"the {self.sides[state[SIDE]]} side plays on the {('left', 'right')[state[SIDE]]} board. "
        return "a side first chooses two pieces. " if state[CHOOSING] else "a move presses one piece. "

    def columns(self, positions: Array) -> dict[str, Array]:
        return {
            "stage": np.array(STAGES)[positions[:, CHOOSING]],
            "to_move": np.array(self.sides)[positions[:, SIDE]],
        }

    def tiers(self) -> list[Tier]:
        return [(stage, side) for stage in STAGES for side in self.sides]

    def _choices(self, side: int) -> list[int]:
        """The possible FACES when this side is about to choose its two pieces."""
        return list(map(mask_of, combinations(cells_of(self.boards[0]), 2 * side)))

    def tier_size(self, tier: Tier) -> int:
        return (
            1 << self.board.size if tier[0] == "play" else len(self._choices(self.sides.index(str(tier[1]))))
        )

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        side, choosing = self.sides.index(str(tier[1])), STAGES.index(str(tier[0]))
        faces = words(self._choices(side))[indexes] if choosing else np.asarray(indexes, np.int64)
        return np.stack(np.broadcast_arrays(faces, side, choosing), axis=1)

    def reach(self, state: State) -> int:
        return 2 << self.board.size

    def own_faces(self, positions: Array, side: int) -> Array:
        """One side's pieces, as masks of `own_board`."""
        cells = enumerate(cells_of(self.boards[side]))
        return sum(
            ((positions[:, FACES] >> cell & 1) << own for own, cell in cells),
            np.zeros(len(positions), np.int64),
        )


@have_ended_twice.register
def _are_all_up(rules: Lights, positions: Array) -> Array:
    return positions[:, FACES] == rules.board.full
