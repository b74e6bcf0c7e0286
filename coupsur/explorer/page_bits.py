"""Encode a position for a page's script: one integer, with the words side by side and the first highest."""

from typing import Any

import numpy as np

from coupsur.explorer.page_graph import is_plain_board, merges_images
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, as_states
from coupsur.games.equipment.board import EMPTY
from coupsur.games.families.grid.rules import GridRules
from coupsur.games.grouping import distinct_rows
from coupsur.solvers.general.exhaustive.retrograde import all_images


class PositionBits:
    def __init__(self, rules: Rules, positions: Array) -> None:
        """Each word is given just enough bits for these positions and their symmetric images."""
        self._rules = rules
        self._board_rules = rules if isinstance(rules, GridRules) and is_plain_board(rules) else None
        self._widths = [int(word).bit_length() for word in np.bitwise_or.reduce(positions.view(np.uint64))]
        if board_rules := self._board_rules:
            self._widths[: len(board_rules.pieces)] = [board_rules.board.size] * len(board_rules.pieces)
        self._shifts = [sum(self._widths[word + 1 :]) for word in range(len(self._widths))]

    def numbers(self, positions: Array) -> list[int]:
        packed = np.zeros(len(positions), object)
        for column, width in zip(positions.view(np.uint64).T, self._widths, strict=True):
            packed = packed << width | (column & np.uint64((1 << width) - 1)).astype(object)
        return packed.tolist()

    def hexes(self, positions: Array) -> list[str]:
        return [f"{number:x}" for number in self.numbers(positions)]

    def images(self, positions: Array) -> Array:
        """Every symmetric image of the positions, with the images of each position in adjacent rows."""
        rules = self._rules
        return all_images(rules, positions).reshape(-1, rules.width) if merges_images(rules) else positions

    def symmetries(self) -> list[list[int]]:
        """For each symmetry but the identity, the source of each bit of the image."""
        if not (rules := self._board_rules) or not merges_images(rules):
            return []
        shifts = self._shifts[: len(rules.pieces)][::-1]
        sources = [np.argsort(turn).tolist() for turn in rules.symmetries[1:]]
        return [[*range(shifts[0]), *(shift + cell for shift in shifts for cell in back)] for back in sources]

    def writing(self, positions: Array) -> tuple[dict[str, Any], list[str]]:
        """The template that turns bits into a board's text, and the rest of each position's text."""
        if not (rules := self._board_rules):
            return {"empty": "", "marks": []}, list(map(self._rules.write, as_states(positions)))
        board = rules.board
        marks = [
            (shift + cell, row * (board.width + 1) + column, piece)
            for piece, shift in zip(rules.pieces, self._shifts, strict=False)
            for cell, (row, column) in enumerate(board.points)
        ]
        examples, groups = distinct_rows(positions[:, len(rules.pieces) :])
        suffixes = list(map(rules.suffix, as_states(positions[examples])))
        return {"empty": board.write(EMPTY * board.size), "marks": marks}, [
            suffixes[n] for n in groups.tolist()
        ]
