"""Pegs that jump a neighbour into a hole, and remove it. A position is the mask of the pegs."""

import re
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.rules import ONGOING, WIN, State, Tier
from coupsur.games.equipment.board import Board, Permutation, cells_of, mask_of, permuted, reading_position
from coupsur.games.equipment.drawing import BLANK, NO_CELL, Spaces
from coupsur.games.equipment.drawing.pegs import PEG, key_in, peg_roles, read_pegs
from coupsur.games.families.grid.rules import OWN, GridRules

_FINISH, _JUMPS = range(2)  # offsets in `data`; a jump is its mask of pegs before, then after


class Jump(NamedTuple):
    origin: int
    over: int
    landing: int

    @property
    def before(self) -> int:
        return 1 << self.origin | 1 << self.over

    @property
    def after(self) -> int:
        return 1 << self.landing


@step
def _apply(data: Array, pegs: int, backwards: int, out: Array) -> int:
    count = 0
    for jump in range(data[OWN] + _JUMPS, len(data), 2):
        cells = data[jump] | data[jump + 1]
        if pegs & cells == data[jump + backwards]:
            out[count, 0] = pegs ^ cells
            count += 1
    return count


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    return _apply(data, position[0], 0, out)


@kernel
def _unmoves(data: Array, position: Array, out: Array) -> int:
    return _apply(data, position[0], 1, out)


@kernel
def _outcome(data: Array, position: Array) -> int:
    return WIN if popcount(position[0]) == 1 and position[0] & data[data[OWN] + _FINISH] else ONGOING


class Pegs(GridRules):
    family = "pegs"
    can_cycle = False
    sides = ("first",)
    pieces = "o"
    turns = False
    local_moves = checks_counts_only = True
    tier_columns = ("pegs",)
    is_scored = False  # whether the pegs left are a score, to be given even when the goal is reached

    moves = staticmethod(_moves)
    unmoves = staticmethod(_unmoves)
    outcome = staticmethod(_outcome)

    def arrange(self, board: Board, start: int, finish: int) -> None:
        """Set the game up. `finish` is the mask of the holes where the last peg may stand."""
        rays = (
            list(islice(board.ray(cell, way), 3)) for cell in range(board.size) for way in board.directions
        )
        self.jumps = [Jump(*ray) for ray in rays if len(ray) == 3]
        self.start, self.finish, self.max_moves = (start,), finish, max(len(self.jumps), 1)
        own = [finish, *(mask for jump in self.jumps for mask in (jump.before, jump.after))]
        self.lay_out(board, keeping(board.symmetries, finish), own)

    def masks(self, text: str) -> State:
        """Read a drawn board.

        Pegs may be drawn in many marks, and another mark may pad the board to a square.
        """
        with reading_position(text):
            drawing = read_pegs(text, Spaces.LAYOUT)
            marks = self.board.marks_in(drawing._replace(typed=_without_filler(self.board, drawing.rows)))
            roles = peg_roles(
                drawing, sorted(set(marks), key=lambda its: (-marks.count(its), its)), key_in(text)
            )
        return (mask_of(cell for cell, mark in enumerate(marks) if roles[mark] == PEG),)

    def check(self, state: State) -> None:
        if not state[0]:
            raise ImpossiblePosition("impossible position: it has no peg, and a jump always leaves one")

    def jump_between(self, state: State, child: State) -> Jump:
        changed = state[0] ^ child[0]
        return next(j for j in self.jumps if j.before | j.after == changed and j.after & child[0])

    def name_move(self, state: State, child: State) -> str:
        jump = self.jump_between(state, child)
        return f"{self.board.names[jump.origin]}x{self.board.names[jump.landing]}"

    def named_cells(self, move: str) -> list[int] | None:
        """The holes of a move.

        They may also be given by row and column, `46*44`, or on a triangle by number, `4-1`.
        """
        if not re.fullmatch(r"[0-9]{1,2}(?:(?:[-x×*:–>→]|->)[0-9]{1,2})+", move):
            return super().named_cells(re.sub(r"->|[*>→]", "x", move))
        numbers, board = list(map(int, re.findall("[0-9]+", move))), self.board
        paths = [[board.at.get((number // 10 - 1, number % 10 - 1), -1) for number in numbers]]
        if len(board.directions) == 6 and 2 * board.size == board.height * (board.height + 1):
            paths.append([number - 1 if number <= board.size else -1 for number in numbers])
        paths = [path for path in paths if -1 not in path]
        ends = {(jump.origin, jump.landing) for jump in self.jumps}
        jumps = [path for path in paths if ends.issuperset(pairwise(path))] or paths[:1]
        return jumps[0] if len(jumps) == 1 else None

    def standard_move(self, text: str) -> str:
        return "x".join(self.board.names[cell] for cell in self.named_cells(text) or ()) or text

    def split_move(self, text: str) -> list[str]:
        """Split a run of jumps such as d2xd4xf4, which players write as one move, into single jumps."""
        names = [self.board.names[cell] for cell in self.named_cells(text.strip().lower()) or ()]
        return [f"{origin}x{landing}" for origin, landing in pairwise(names)] or [text]

    def why_illegal(self, state: State, move: str) -> str:
        ends, names = self.named_cells(move), self.board.names
        jump = next((jump for jump in self.jumps if [jump.origin, jump.landing] == ends), None)
        if jump is None:
            return (
                "a move is one jump over a neighbour, in a straight line, written as d2xd4, "
                "or as 64*44 by row from the top and column. "
            )
        if missing := cells_of(jump.before & ~state[0]):
            return f"{names[missing[0]]} has no peg. "
        return f"{names[jump.landing]} is not empty. "

    def columns(self, positions: Array) -> dict[str, Array]:
        return {"pegs": np.bitwise_count(positions[:, 0]).astype(np.int64)}

    def tiers(self) -> list[Tier]:
        return [(pegs,) for pegs in range(self.start[0].bit_count(), 0, -1)]

    @cached_property
    def colourings(self) -> list[tuple[str, list[int]]]:
        """The three-colourings of the diagonals in which every jump touches all three colours."""
        found = []
        for name, slope in (("rise", 1), ("fall", -1)):
            colour = [(row + slope * column) % 3 for row, column in self.board.points]
            if all(len({colour[cell] for cell in jump}) == 3 for jump in self.jumps):
                found.append(
                    (name, [mask_of(c for c, its in enumerate(colour) if its == k) for k in range(3)])
                )
        return found


def _without_filler(board: Board, rows: list[str]) -> list[str]:
    """Put NO_CELL for the mark, if there is just one, that pads the rows where the board has no hole."""
    holes = [[c for row, c in board.points if row == r] for r in range(len(rows))]
    padded = [r for r, row in enumerate(rows) if len(row.replace(BLANK, "")) > len(holes[r])]
    fillers = {mark for r in padded for c, mark in enumerate(rows[r].rstrip()) if c not in holes[r]}
    if len(fillers) != 1 or fillers <= {PEG, "1", "●"}:
        return rows
    return [
        "".join(mark if c in holes[r] else NO_CELL for c, mark in enumerate(row)) if r in padded else row
        for r, row in enumerate(rows)
    ]


def hexagon(side: int) -> str:
    """The drawing of a hexagon, sheared onto the grid."""
    span = range(2 * side - 1)
    return "/".join("".join("#" if abs(row - column) < side else NO_CELL for column in span) for row in span)


def keeping(symmetries: list[Permutation], mask: int) -> list[Permutation]:
    return [symmetry for symmetry in symmetries if permuted(mask, symmetry) == mask]
