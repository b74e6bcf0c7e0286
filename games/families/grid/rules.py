"""Rules for pieces on a board. This supplies notation and symmetry, so a game need only give its moves.

A position is one mask for each kind of piece, then the index of the side to move if `turns` is set.
`data` opens with the header below and the symmetry tables. The game's own words start at `data[OWN]`.
"""

import re
from collections.abc import Iterable, Sequence
from functools import singledispatch

import numpy as np

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import UnreadablePosition, excerpt
from coupsur.games.contract.rules import Lines, Rules, State, as_states, words
from coupsur.games.contract.sides import split_off_side
from coupsur.games.contract.traits import CHANCE, traits_of
from coupsur.games.equipment.board import EMPTY, Board, Permutation, cells_of, mask_of
from coupsur.games.equipment.drawing import crop, grid
from coupsur.games.equipment.symmetry import TABLE_WORDS, permutation_tables, permute
from coupsur.games.grouping import distinct_rows

KINDS, SYMMETRIES, OWN, TABLES = range(4)
MOST_CELLS = 64


@kernel
def grid_images(data: Array, position: Array, out: Array) -> int:
    for symmetry in range(data[SYMMETRIES]):
        for word in range(len(position)):
            moved = symmetry > 0 and word < data[KINDS]
            table = TABLES + symmetry * TABLE_WORDS
            out[symmetry, word] = permute(data, table, position[word]) if moved else position[word]
    return data[SYMMETRIES]


@step
def occupied_by(masks: Array) -> int:
    cells = 0
    for mask in masks:
        cells |= mask
    return cells


class GridRules(Rules):
    """A game of pieces on a board. It supplies the notation, the symmetries and the picture."""

    pieces: str  # the mark of each kind of piece
    drawing: str  # the start position, for a game that does not override `setup`
    # True if every turn and reflection of the board preserves the rules, or else the names of those that do.
    symmetric: bool | str | Sequence[str] = False
    turns = True  # whether a position records the side to move
    checks_counts_only = False  # whether `read` cares only how many pieces there are, not where
    local_moves = False  # whether a move's name follows from the cells that change

    board: Board
    images = staticmethod(grid_images)

    def setup(self) -> None:
        board = Board(crop(grid(self.drawing, self.pieces + EMPTY)))
        named = self.symmetric or ()
        if isinstance(named, str):
            named = True if named.lower() in ("all", "true", "yes") else (named,)
        self.lay_out(board, board.symmetries_from(named) if isinstance(named, Iterable) else board.symmetries)
        self.start = (*self.masks(self.drawing), *[0] * self.turns)

    def lay_out(self, board: Board, symmetries: Sequence[Permutation], own: Sequence[int] = ()) -> None:
        """Set the board, the symmetries that preserve the rules, and the game's own words of `data`."""
        self.board = board.limit(MOST_CELLS, self.name)
        self.symmetries = list(symmetries)
        self.width = len(self.pieces) + self.turns
        self.turn_word = len(self.pieces)
        self.max_images = len(symmetries)
        tables = permutation_tables(symmetries)
        header = [len(self.pieces), len(symmetries), TABLES + len(tables)]
        self.data = np.concatenate([words(header), tables, words(own)])

    def masks(self, text: str) -> State:
        """The mask of each kind of piece in a drawn board."""
        marks = self.board.read(text, self.pieces + EMPTY)
        return tuple(mask_of(c for c, mark in enumerate(marks) if mark == p) for p in self.pieces.lower())

    def marks(self, state: State) -> list[str]:
        """The mark on each cell, in reading order."""
        marks = [EMPTY] * self.board.size
        for piece, mask in zip(self.pieces, state, strict=False):
            for cell in cells_of(mask):
                marks[cell] = piece
        return marks

    def links(self) -> list[tuple[int, int]]:
        """The lines that a picture draws between cells, for a game that is played along them."""
        return []

    def check(self, state: State) -> None:
        """Raise ImpossiblePosition if the rules exclude this position."""

    def read(self, text: str) -> State:
        if self.turns:
            drawing, side = self.split_side(text)
            state = (*self.masks(drawing), side)
        else:
            state = self.masks(text)
        self.check(state)
        return state

    def split_side(self, text: str) -> tuple[str, int]:
        """Split a position into its board and the side to move, given by its initial or any name."""
        *drawing, word = text.rsplit(maxsplit=1) or [""]
        if drawing and word.lower() == "chance" and traits_of(self).chance:
            return drawing[0], CHANCE
        for side, spellings in enumerate(zip(self.sides, self.side_marks(), strict=True)):
            if drawing and word.strip(",;").lower() in [spelling.lower() for spelling in spellings]:
                return drawing[0], side
        if found := split_off_side(self.sides, text):
            return found
        raise UnreadablePosition(
            f"cannot read the position {excerpt(text)}: the board must be followed by the side to move, "
            + " or ".join(self.side_marks())
        )

    def side_marks(self) -> list[str]:
        """How each side is written after the board: its initial, unless two sides share one."""
        initials = [side[0] for side in self.sides]
        return initials if len(set(initials)) == len(initials) else list(self.sides)

    def suffix(self, state: State) -> str:
        """What follows the board in a written position. It depends only on the words after the masks."""
        if not self.turns:
            return ""
        return " chance" if (side := state[len(self.pieces)]) == CHANCE else f" {self.side_marks()[side]}"

    def write(self, state: State) -> str:
        return self.board.write(self.marks(state)) + self.suffix(state)

    def show(self, state: State) -> str:
        return "\n".join([self.board.show(self.marks(state)), *self.legend(state)])

    def side_to_move(self, state: State) -> int | None:
        return state[len(self.pieces)] if self.turns else None

    def name_move(self, state: State, child: State) -> str:
        """`c3` for a drop, `a1-b2` for a step and `a1xc3` for a capture."""
        names, pairs = self.board.names, list(zip(state, child, strict=True))[: len(self.pieces)]
        arrived = [cell for old, new in pairs for cell in cells_of(new & ~old)]
        left = [cell for old, new in pairs for cell in cells_of(old & ~new)]
        origins = [cell for old, new in pairs if new & ~old for cell in cells_of(old & ~new)]
        if len(origins) == len(arrived) == 1:
            return names[origins[0]] + ("x" if len(left) > 1 else "-") + names[arrived[0]]
        return "".join(names[cell] for cell in arrived or left) or "pass"

    def named_cells(self, move: str) -> list[int] | None:
        """The cells that a typed move names, in order. None if any part of it is not a cell of this board."""
        found = [self.board.cell(name) for name in re.split(r"(?<=\d)[-x×:–]?(?=[a-z])", move)]
        cells = [cell for cell in found if cell is not None]
        return cells if len(cells) == len(found) else None

    def read_many(self, lines: Lines) -> tuple[Array, Array]:
        # Importing the vector kernels at the top would slow the start of every command.
        from coupsur.games.families.grid.bulk_reading import read_boards

        positions, is_read = super().read_many(lines)
        if self.checks_counts_only:
            is_read = read_boards(self, self.board, self.pieces, lines, positions)
        return positions, is_read

    def legend(self, state: State) -> list[str]:
        """Short lines under the board, for what the board does not show."""
        return []

    def passed(self, positions: Array) -> Array:
        flipped = positions.copy()
        flipped[:, len(self.pieces) : len(self.pieces) + self.turns] ^= 1
        return flipped

    def write_many(self, positions: Array) -> Array:
        board, kinds = self.board, len(self.pieces)
        template = np.array([ord(mark) for mark in board.write(EMPTY * board.size)], np.uint32)
        marks = np.tile(template, (len(positions), 1))
        for cell, (row, column) in enumerate(board.points):
            for kind, piece in enumerate(self.pieces):
                marks[positions[:, kind] >> cell & 1 == 1, row * (board.width + 1) + column] = ord(piece)
        boards = marks.view(f"U{len(template)}").ravel()
        if self.width == kinds:
            return boards
        examples, groups = distinct_rows(positions[:, kinds:])
        suffixes = np.array([self.suffix(state) for state in as_states(positions[examples])], str)
        return np.char.add(boards, suffixes[groups])

    def name_moves(self, positions: Array, children: Array) -> Sequence[str] | Array:
        if not self.local_moves:
            return super().name_moves(positions, children)
        examples, groups = distinct_rows(np.hstack([positions & ~children, children & ~positions]))
        return np.array(super().name_moves(positions[examples], children[examples]), object)[groups]


@singledispatch
def are_local(rules: Rules, positions: Array, children: Array) -> Array:
    """For each move, whether its name follows from the cells that change."""
    return np.full(len(positions), isinstance(rules, GridRules) and rules.local_moves)
