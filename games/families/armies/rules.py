"""What games of two armies share: a drawn start, moves named by their cells, and tiers by arrangement."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import BadOption, ImpossiblePosition, InputError
from coupsur.games.contract.options import Option, read_size, rows_and_columns
from coupsur.games.contract.rules import State, Tier
from coupsur.games.equipment.arrangements import Arrangements
from coupsur.games.equipment.board import EMPTY, Board, cells_of, permuted
from coupsur.games.equipment.drawing import NO_CELL, Spaces, setting
from coupsur.games.families.armies.bitboards import EVERY_WAY, LONGEST_SIDE, STRAIGHT, WAYS, field_words
from coupsur.games.families.endgame_ladder import EndgameLadder

SHORTEST_SIDE = 3


def _read_size(text: str) -> str:
    size = read_size(text)
    if not all(SHORTEST_SIDE <= side <= LONGEST_SIDE for side in rows_and_columns(size)):
        raise InputError(f"each side is from {SHORTEST_SIDE} to {LONGEST_SIDE} cells, and {size} is not")
    return size


SIZE = Option(
    "size", "8x8", f"Rows by columns, each from {SHORTEST_SIDE} to {LONGEST_SIDE}.", read=_read_size
)


def drawn_start(pieces: str) -> Option:
    def read(text: str) -> str:
        rows = setting(text, pieces, Spaces.RAGGED).upper().split("/")
        if NO_CELL in "".join(rows) or max(len(rows), len(rows[0])) > LONGEST_SIDE:
            raise InputError(f"draw a whole rectangle, of at most {LONGEST_SIDE} cells a side")
        if missing := [piece for piece in pieces[:2] if piece not in "".join(rows)]:
            raise InputError(f"draw both armies: there is no {missing[0]}")
        return "/".join(rows)

    marks = ", ".join(pieces)
    return Option(
        "board", None, f"A file that draws the start: {marks}, and . for an empty cell.", read=read, file=True
    )


class Armies(EndgameLadder):
    """The first two masks of a position are the armies, in the order of `sides`."""

    sides = ("red", "yellow")
    pieces = "RY"
    local_moves = True
    ways = EVERY_WAY

    @abstractmethod
    def opening_mark(self, rank: int, file: int, ranks: int, files: int) -> str:
        """What stands on a cell at the start, unless the user draws it. a1 is rank 0 and file 0."""

    @abstractmethod
    def objection(self, state: State, path: list[int]) -> str | None:
        """Why the piece on the first of these cells cannot move along them, or None if it can."""

    @abstractmethod
    def arrangements(self, tier: Tier) -> Arrangements: ...

    def muster(self) -> State:
        """Set the board that the options give, and return the masks of the start."""
        drawing = self.settings.get("board") or self._opening(self.settings)
        self.board = Board(drawing.split("/"))
        masks = self.masks(drawing)
        self.strengths = [mask.bit_count() for mask in masks[:2]]
        return masks

    def _opening(self, settings: Mapping[str, str]) -> str:
        ranks, files = rows_and_columns(settings["size"])
        return "/".join(
            "".join(self.opening_mark(rank, file, ranks, files) for file in range(files))
            for rank in reversed(range(ranks))
        )

    def deploy(self, start: State, rules: Sequence[int], landmarks: Sequence[int] = ()) -> None:
        """Set the start and `data`.

        `rules` follows the board's tables; symmetries must preserve each of `landmarks`.
        """
        symmetries = [s for s in self.board.symmetries if all(permuted(m, s) == m for m in landmarks)]
        self.lay_out(self.board, symmetries, [*field_words(self.board), *rules])
        self.start, self.width = start, len(start)
        try:
            self.check(start)
        except ImpossiblePosition as error:
            raise BadOption(f"option 'board' draws an {error}") from None

    def check(self, state: State) -> None:
        for piece, mask, most in zip(self.pieces, state, self.strengths, strict=False):
            if mask.bit_count() > most:
                raise ImpossiblePosition(
                    f"impossible position: it has {mask.bit_count()} {piece}, and the game has {most}"
                )

    def links(self) -> list[tuple[int, int]]:
        return [
            (cell, to)
            for cell in range(self.board.size)
            for to in self.neighbours(cell, STRAIGHT)
            if cell < to
        ]

    def neighbours(self, cell: int, ways: range) -> list[int]:
        return [to for way in ways for to in islice(self.board.ray(cell, WAYS[way]), 1, 2)]

    def crossed(self, origin: int, target: int) -> list[int] | None:
        """The cells between two cells that lie in one of the game's directions. None if they do not."""
        for way in self.ways:
            if target in (cells := list(self.board.ray(origin, WAYS[way]))[1:]):
                return cells[: cells.index(target)]
        return None

    def slide_objection(self, occupied: int, origin: int, target: int) -> str | None:
        names, crossed = self.board.names, self.crossed(origin, target)
        if crossed is None:
            return f"no line of travel leads from {names[origin]} to {names[target]}"
        taken = [cell for cell in (*crossed, target) if occupied >> cell & 1]
        return f"{names[taken[0]]} is not empty" if taken else None

    def route(self, state: State, child: State) -> list[int]:
        """The cells that name a move."""
        side = state[len(self.pieces)]
        return cells_of(state[side] & ~child[side]) + cells_of(child[side] & ~state[side])

    def read_move(self, state: State, text: str) -> State:
        """Read a move by its cells alone, whatever the separators.

        A chain of jumps may list every landing.
        """
        path = self._path("".join(text.split()).lower())
        if path and not self._fault(state, path):
            for child in self.children(state):
                if self.route(state, child) in (path, [path[0], path[-1]]):
                    return child
        return super().read_move(state, text)

    def why_illegal(self, state: State, move: str) -> str:
        return f"{self._fault(state, self._path(move)) or 'the rules do not allow it'}. "

    def _path(self, move: str) -> list[int]:
        return self.named_cells(re.sub(r"[/(]", "-", move).removesuffix(")")) or []

    def _fault(self, state: State, path: list[int]) -> str | None:
        side = state[len(self.pieces)]
        if len(path) < 2:
            return "a move names the cell of the board that a piece leaves, then the one that it reaches"
        if not state[side] >> path[0] & 1:
            return f"{self.board.names[path[0]]} holds no {self.sides[side]} piece"
        return self.objection(state, path)

    def movers(self, positions: Array) -> Array:
        """The column `to_move` for these positions."""
        return np.array(self.sides)[positions[:, len(self.pieces)]]

    def tier_size(self, tier: Tier) -> int:
        return self.arrangements(tier).size

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        positions = np.zeros((len(indexes), self.width), np.int64)
        positions[:, : len(self.pieces)] = self.arrangements(tier).unrank(indexes)
        positions[:, len(self.pieces)] = self.sides.index(str(tier[-1]))
        return positions

    def mark_if(self, is_first: bool, is_second: bool) -> str:
        return self.pieces[0] if is_first else self.pieces[1] if is_second else EMPTY
