"""One player fills a board with a set of pieces. A position is, for each kind, the cells that it covers."""

import random

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import ONGOING, WIN, State
from coupsur.games.equipment.board import Board, Permutation, cells_of, mask_of, permuted
from coupsur.games.equipment.figures import Figure, Placed, split
from coupsur.games.equipment.polyominoes import Piece, placements
from coupsur.games.families.grid.rules import MOST_CELLS, OWN, GridRules, occupied_by

# The family's own words of `data`. First comes the number of cells to cover, or _NEVER if the pieces have the
# wrong area. Then each placement has its kind, the total area of that kind's copies, and its mask.
_GOAL, _PLACEMENTS = range(2)
_KIND, _QUOTA, _MASK, _PLACEMENT_WORDS = range(4)

_NEVER = MOST_CELLS + 1
_PLAYOUTS = 20


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    covered, count = occupied_by(position), 0
    for at in range(data[OWN] + _PLACEMENTS, len(data), _PLACEMENT_WORDS):
        kind, mask = data[at + _KIND], data[at + _MASK]
        if mask & covered == 0 and popcount(position[kind]) < data[at + _QUOTA]:
            for word in range(len(position)):
                out[count, word] = position[word]
            out[count, kind] |= mask
            count += 1
    return count


@kernel
def _outcome(data: Array, position: Array) -> int:
    return WIN if popcount(occupied_by(position)) == data[data[OWN] + _GOAL] else ONGOING


class Tiling(GridRules):
    family = "packing"
    can_cycle = False
    sides = ("player",)
    turns = False
    local_moves = True
    tier_columns = ("placed",)

    moves = staticmethod(_moves)
    outcome = staticmethod(_outcome)

    def arrange(self, board: Board, piece_set: list[Piece], flips: bool, gaps: bool = False) -> None:
        self.piece_set, self.flips, self.gaps = piece_set, flips, gaps
        self.pieces = "".join(piece.name for piece in piece_set)
        points = board.limit(MOST_CELLS, self.name).points
        masks = [{mask_of(cells) for cells in placements(piece.shape, points, flips)} for piece in piece_set]
        quotas = [piece.size * piece.copies for piece in piece_set]
        own = [sum(quotas) if gaps or sum(quotas) == board.size else _NEVER]
        for kind, quota in enumerate(quotas):
            own += [word for mask in sorted(masks[kind]) for word in (kind, quota, mask)]

        def keeps_pieces(symmetry: Permutation) -> bool:
            return flips or all(permuted(mask, symmetry) in kind for kind in masks for mask in kind)

        self.lay_out(board, list(filter(keeps_pieces, board.symmetries)), own)
        self.start = (0,) * len(piece_set)
        self.max_moves = max(1, sum(map(len, masks)))

    def figure(self, state: State) -> Figure:
        """The board, with the position's pieces placed. Its cells have the board's numbers."""
        board = self.board
        placed = [
            Placed(piece.name, points)
            for piece, mask in zip(self.piece_set, state, strict=True)
            for points in split(piece, [board.points[cell] for cell in cells_of(mask)], self.flips)
        ]
        return Figure(self.write(state), (board.height, board.width), tuple(board.points), tuple(placed))

    def check(self, state: State) -> None:
        self.figure(state)

    def name_move(self, state: State, child: State) -> str:
        kind = next(kind for kind, mask in enumerate(state) if mask != child[kind])
        return self._name(self.pieces[kind], cells_of(state[kind] ^ child[kind]))

    def _name(self, piece: str, cells: list[int]) -> str:
        return f"{piece}:" + "".join(self.board.names[cell] for cell in sorted(cells))

    def standard_move(self, text: str) -> str:
        piece, _, names = text.partition(":")
        cells = self.named_cells(names)
        return self._name(piece, cells) if cells else text

    def why_illegal(self, state: State, move: str) -> str:
        piece, _, names = move.partition(":")
        cells = self.named_cells(names)
        if not cells or len(piece) != 1 or piece.upper() not in self.pieces:
            return f"a move is one of the pieces {self.pieces}, a colon, and the cells that it covers. "
        if taken := cells_of(mask_of(cells) & sum(state)):
            return f"{self.board.names[taken[0]]} is covered. "
        kind = self.pieces.index(piece.upper())
        if state[kind].bit_count() == self.piece_set[kind].size * self.piece_set[kind].copies:
            return f"no {piece.upper()} is left. "
        return f"those cells do not have the shape of {piece.upper()}. "

    def columns(self, positions: Array) -> dict[str, Array]:
        covered = np.bitwise_count(positions.view(np.uint64)).astype(np.int64)
        return {"placed": (covered // [piece.size for piece in self.piece_set]).sum(axis=1)}

    def reach(self, state: State) -> int:
        """Estimate by random play: a position with `n` more pieces is reached in `n!` orders."""
        chance, total = random.Random(0), 0.0
        for _ in range(_PLAYOUTS):
            position, positions, placed = state, 1.0, 0
            while children := self.children(position):
                placed += 1
                positions *= len(children) / placed
                total += positions
                position = chance.choice(children)
        # Copies of a piece can cover the same cells in many ways, which the estimate counts separately, so
        # cap it.
        most = (len(self.pieces) + 1) ** (self.board.size - sum(state).bit_count())
        return 1 + min(int(total / _PLAYOUTS), most) // self.max_images
