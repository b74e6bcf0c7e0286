"""One player lays polygons on a figure.

A position has a word for each piece: the mask of the figure's quarters that it covers, or 0 while it is in
hand. Copies of a piece have adjacent words, kept in descending order.
"""

import re
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.rules import ONGOING, WIN, Rules, State, words
from coupsur.games.equipment.board import letters, mask_of
from coupsur.games.families.tangram.figures import to_area
from coupsur.games.families.tangram.geometry import SCALE, Polygon, Region, filled, layings, quarter_at

NOTHING_LAID = "empty"
_MASK, _FIRST_WORD, _LAST_WORD, _PLACEMENT_WORDS = range(4)  # `data` is a list of placements
_COLUMNS, _LINES = 4, 2  # the characters that show one square
_POINT = re.compile(r"([a-z]{1,2})([0-9]{1,3})")


class Tan(NamedTuple):
    """A kind of piece."""

    polygon: Polygon
    copies: int = 1


class TanPlacement(NamedTuple):
    name: str
    letter: str
    mask: int
    polygon: Polygon


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    covered, count = 0, 0
    for mask in position:
        covered |= mask
    for at in range(0, len(data), _PLACEMENT_WORDS):
        mask, word = data[at + _MASK], data[at + _LAST_WORD]
        if mask & covered or position[word]:
            continue
        for other in range(len(position)):
            out[count, other] = position[other]
        while word > data[at + _FIRST_WORD] and position[word - 1] < mask:
            out[count, word] = position[word - 1]
            word -= 1
        out[count, word] = mask
        count += 1
    return count


@kernel
def _outcome(data: Array, position: Array) -> int:
    for mask in position:
        if not mask:
            return ONGOING
    return WIN


class Dissection(Rules):
    family = "tangram"
    sides = ("player",)
    can_cycle = False
    tier_columns = ("placed",)

    moves = staticmethod(_moves)
    outcome = staticmethod(_outcome)

    def arrange(self, figure: Region, tans: Mapping[str, Tan]) -> None:
        """Set the game up, scaling the figure to the pieces' area.

        If it then leaves the grid, no piece fits.
        """
        self.letters = "".join(letter * tan.copies for letter, tan in tans.items())
        self.area = sum(len(filled(tan.polygon)) * tan.copies for tan in tans.values())  # in quarters
        self.figure = to_area(figure, self.area) or figure
        self.quarters = sorted(self.figure)
        self.columns_across, self.rows_up = (
            max(axis) // SCALE + 1 for axis in zip(*self.quarters, strict=True)
        )
        self.placements = [
            TanPlacement(_name(letter, polygon), letter, mask_of(map(self.quarters.index, covered)), polygon)
            for letter, tan in (tans.items() if len(self.figure) == self.area else ())
            for polygon, covered in layings(tan.polygon, self.figure).items()
        ]
        self._named = {placement.name.lower(): placement for placement in self.placements}
        self._covering = {(placement.letter, placement.mask): placement for placement in self.placements}
        rows = [
            (p.mask, self.letters.index(p.letter), self.letters.rindex(p.letter)) for p in self.placements
        ]
        self.data = words(rows).ravel()
        self.width, self.max_moves = len(self.letters), max(len(self.placements), 1)
        self.start = (0,) * self.width

    def laid(self, state: State) -> list[TanPlacement]:
        return sorted(self._covering[piece] for piece in zip(self.letters, state, strict=True) if piece[1])

    def after(self, state: State, placement: TanPlacement) -> State:
        first, last = self.letters.index(placement.letter), self.letters.rindex(placement.letter)
        copies = sorted([*state[first:last], placement.mask], reverse=True)
        return (*state[:first], *copies, *state[last + 1 :])

    def read(self, text: str) -> State:
        state, moves = self.start, re.split(r"[\s,;]+", text.lower().strip(" \t\r\n,;"))
        for move in [] if moves == [NOTHING_LAID] else moves:
            if not re.fullmatch(f"[a-z]:(?:{_POINT.pattern})+", move):
                raise UnreadablePosition(
                    f"cannot read the position {excerpt(text)}: it is '{NOTHING_LAID}', or the pieces laid, such "
                    "as L:a3c3c5 Q:b2b3c2c3. A figure is given by the option 'board'"
                )
            if fault := self._fault(state, move := self.standard_move(move)):
                raise ImpossiblePosition(f"impossible position: {excerpt(move.capitalize())}: {fault}")
            state = self.after(state, self._named[move])
        return state

    def write(self, state: State) -> str:
        return " ".join(placement.name for placement in self.laid(state)) or NOTHING_LAID

    def name_move(self, state: State, child: State) -> str:
        return (set(self.laid(child)) - set(self.laid(state))).pop().name

    def standard_move(self, text: str) -> str:
        """Normalise a move. Its corners may be typed in any order."""
        letter, _, names = text.partition(":")
        points = sorted(_POINT.findall(names), key=lambda point: (len(point[0]), point[0], int(point[1])))
        return text if _POINT.sub("", names).strip(",-") else f"{letter}:" + "".join(map("".join, points))

    def why_illegal(self, state: State, move: str) -> str:
        return f"{self._fault(state, move)}. "

    def _fault(self, state: State, move: str) -> str | None:
        letter = move.partition(":")[0].upper()
        if letter not in set(self.letters):
            return f"a move is one of the pieces {self.letters}, a colon, and its corners"
        if state[self.letters.rindex(letter)]:
            return f"no {letter} is left"
        if move not in self._named:
            return f"those are not the corners of a piece {letter} inside the figure"
        under = [placement.name for placement in self.laid(state) if placement.mask & self._named[move].mask]
        return f"it overlaps {under[0]}" if under else None

    def show(self, state: State) -> str:
        """Draw the figure.

        Coordinates name a square's lower left corner, and a piece's second copy is in lower case.
        """
        marks = dict.fromkeys(self.quarters, ".")
        for (word, mask), (bit, quarter) in product(enumerate(state), enumerate(self.quarters[: self.area])):
            if mask >> bit & 1:
                letter = self.letters[word]
                marks[quarter] = letter if word == self.letters.index(letter) else letter.lower()
        lines = [f"{self.rows_up + 1:>2}"]
        for line in reversed(range(_LINES * self.rows_up)):
            spots = (
                ((x + 0.5) / _COLUMNS, (line + 0.5) / _LINES) for x in range(_COLUMNS * self.columns_across)
            )
            rank = "" if line % _LINES else line // _LINES + 1
            lines.append(f"{rank:>2}  " + "".join(marks.get(quarter_at(*spot), " ") for spot in spots))
        lines.append("    " + "".join(letters(x).ljust(_COLUMNS) for x in range(self.columns_across + 1)))
        return "\n".join(line.rstrip() for line in lines)

    def columns(self, positions: Array) -> dict[str, Array]:
        return {"placed": np.count_nonzero(positions, axis=1).astype(np.int64)}


def _name(letter: str, polygon: Polygon) -> str:
    return f"{letter}:" + "".join(f"{letters(x)}{y + 1}" for x, y in sorted(polygon))
