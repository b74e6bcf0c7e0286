"""Hunts whose prey advance up the board and never come back, against hunters who follow the lines."""

from collections.abc import Mapping
from math import comb
from typing import Any

import numpy as np

from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import Board, cells_of
from coupsur.games.equipment.drawing import setting
from coupsur.games.families.hunt.chase import MOST_CELLS, PREY, along_lines, never_down, travel
from coupsur.games.families.hunt.rules import Hunt


def board_option(starts: Mapping[str, str], pieces: str, marks: str) -> Option:
    text = f"A board by name, or a file that draws the start: {marks}, . for an empty point and _ for none."
    return Option("board", "cross", text, tuple(starts), lambda drawing: setting(drawing, pieces), file=True)


class Siege(Hunt):
    def set_out(self, starts: Mapping[str, str]) -> tuple[State, dict[str, Any]]:
        """Set the chosen board. Return the pieces drawn on it, and the steps and jumps of its `Chase`."""
        drawing = starts.get(self.settings["board"], self.settings["board"])
        self.board = Board(drawing.split("/")).limit(MOST_CELLS, self.name)
        return self.masks(drawing), travel(self.board, never_down, along_lines)

    def reach(self, state: State) -> int:
        """Count the arrangements whose lowest ranks hold no more prey than now: prey never go back."""
        board, chase = self.board, self.chase
        rows, prey = [row for row, _ in board.points], cells_of(state[PREY])
        ways = np.ones(1, object)  # the ways to place each number of prey on the ranks so far
        for row in reversed(range(board.height)):
            here = np.array([comb(rows.count(row), k) for k in range(rows.count(row) + 1)], object)
            ways = np.convolve(ways, here)[: 1 + sum(rows[cell] >= row for cell in prey)]
        sizes = range(chase.survivors, len(ways))
        return (
            2 * sum(ways[size] * comb(board.size - size, chase.hunters) for size in sizes) // self.max_images
        )
