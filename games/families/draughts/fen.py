"""The numbers of the squares, and FEN, after the PDN 3.0 standard of Wieger Wesselink."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import Board, cells_of
from coupsur.games.families.draughts.movement import KINGS

FEN = re.compile(r"""[\s"']*(?:FEN[\s:="]*)?(?P<fen>[WB?]\s*:.*)""", re.IGNORECASE | re.DOTALL)
NAME = re.compile(r"(?:\b|(?<=[0-9])|(?<=[0-9]x))[a-w][0-9]+")  # the name of a square, alone or in a move
_PIECE = re.compile(r"(K?)(?:0?([0-9]{1,3})(?:[-–]K?0?([0-9]{1,3}))?|([A-Z][0-9]{1,2}))")
_COUNTER = re.compile(r"[HF][0-9]+")  # the move counters that Lidraughts adds


@dataclass(frozen=True)
class Numbering:
    """How a record names our sides and squares. On our board, the side that moves first is at the bottom."""

    board: Board
    colours: str = "WB"  # the record's letters for our white and our black
    is_turned: bool = False  # whether the record numbers from the bottom, and not from the top

    def number(self, cell: int) -> int:
        return self.board.size - cell if self.is_turned else cell + 1

    def cell(self, number: int) -> int | None:
        if not 1 <= number <= self.board.size:
            return None
        return self.board.size - number if self.is_turned else number - 1

    def numbered(self, text: str) -> str:
        """The text with each square's name replaced by its number."""

        def number(name: re.Match[str]) -> str:
            return name[0] if (cell := self.board.cell(name[0])) is None else str(self.number(cell))

        return NAME.sub(number, text)

    def lacks(self, square: int | str) -> str:
        board = self.board
        hint = ". The 10x10 game is -r preset=international" if board.size == 32 else ""
        if isinstance(square, str):
            return f"{square} is no dark square of the {board.height}x{board.width} board"
        return (
            f"the squares go from 1 to {board.size}, and none is {square}{hint if 32 < square <= 50 else ''}"
        )

    def write(self, state: State, by_names: bool = False) -> str:
        def listed(side: int) -> str:
            cells = sorted(cells_of(state[side] | state[KINGS + side]), key=self.number)
            squares = (self.board.names[cell] if by_names else self.number(cell) for cell in cells)
            crowns = ("K" * (state[KINGS + side] >> cell & 1) for cell in cells)
            return ",".join(f"{crown}{square}" for crown, square in zip(crowns, squares, strict=True))

        white, black = map(self.colours.index, "WB")
        return f"{self.colours[state[-1]]}:W{listed(white)}:B{listed(black)}"

    def read(self, text: str) -> State:
        """Read a FEN, such as `B:W18,K10:B1-4` or `W:Wc3,Kd4:Bh8`."""

        def refusal(why: str) -> UnreadablePosition:
            return UnreadablePosition(f"cannot read the FEN {excerpt(text)}: {why}")

        mover, *armies = (part.strip() for part in text.upper().strip(" \t\r\n\"'.;,").split(":"))
        if mover not in ("W", "B"):
            raise refusal("it must open with the side to move, W or B")
        armies = [army for army in armies if army and not _COUNTER.fullmatch(army)]
        if {army[0] for army in armies} != {"W", "B"}:
            raise refusal("it must list the pieces of W and of B, as in W:W31,K32:B1-5")
        masks = [0] * 2 * KINGS
        for army in armies:
            for item in re.findall(r"[^\s,]+", re.sub(r"\s*([-–])\s*|(K)\s+", r"\1\2", army[1:])):
                if not (piece := _PIECE.fullmatch(item)):
                    raise refusal(
                        f"{excerpt(item)} is not a square, a range such as 1-5, or a king such as K7"
                    )
                if piece[2] and int(piece[3] or piece[2]) < int(piece[2]):
                    raise refusal(f"the range {item} runs backwards")
                squares: Sequence[int | str] = (
                    [piece[4].lower()] if piece[4] else range(int(piece[2]), int(piece[3] or piece[2]) + 1)
                )
                for square in squares:
                    cell = self.cell(square) if isinstance(square, int) else self.board.cell(square)
                    if cell is None:
                        raise refusal(self.lacks(square))
                    if sum(masks) >> cell & 1:
                        raise ImpossiblePosition(f"impossible position: square {square} is listed twice")
                    masks[self.colours.index(army[0]) + KINGS * bool(piece[1])] |= 1 << cell
        return (*masks, self.colours.index(mover))


def has_names(fen: str) -> bool:
    """Whether the FEN gives squares by names such as c3, and not by numbers."""
    lists = [part.strip()[1:] for part in fen.upper().split(":")[1:]]
    return any(re.search(r"[A-J][0-9]", pieces) for pieces in lists)
