from collections.abc import Mapping, Sequence
from typing import ClassVar

from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.options import Option, read_size, whole_number
from coupsur.games.equipment.board import DIAGONAL, Point, mask_of
from coupsur.games.equipment.chequerboard import Chequerboard
from coupsur.games.families.draughts.movement import MOST_CELLS, Ways, diagonal_flights, in_directions
from coupsur.games.families.draughts.pdn import BRAZILIAN, ENGLISH, INTERNATIONAL, NumberedDraughts

UP_LEFT, UP_RIGHT, DOWN_LEFT, DOWN_RIGHT = DIAGONAL
FORWARDS = ((UP_LEFT, UP_RIGHT), (DOWN_LEFT, DOWN_RIGHT))  # by side
TOWARDS_THE_CORNER = ((UP_LEFT, UP_RIGHT, DOWN_LEFT), (DOWN_RIGHT, UP_RIGHT, DOWN_LEFT))
PRESETS = {
    "book": {"backwards": "yes", "kings": "safe"},
    "english": {"backwards": "no", "kings": "exposed"},
    "international": {"backwards": "yes", "kings": "exposed"},
}
INTERNATIONAL_DEFAULTS = {"size": "10x10", "promotion": "passes"}


class Dames(NumberedDraughts):
    """Twelve men a side stand on the dark squares of the three nearest ranks. A man steps one square
    diagonally forwards. On the far rank he becomes a king, which steps one square along any diagonal.

    A piece captures by jumping an adjacent enemy into the empty square beyond, forwards or backwards, and
    jumps on while it can. A man never captures a king. A side that can capture must, but may choose any
    chain. A side with no piece, or no move, has lost.

    `preset=english` gives English draughts. `preset=international` gives the 10x10 game: men capture kings too,
    a king flies any distance, the capture that takes the most pieces is compulsory, its victims leave the board
    only when it ends, and a man is crowned only if he ends his move on the far rank. No rule that draws a game
    after so many moves is applied.

    W and B are the white and black men, and Q and K the white and black kings. A position ends in `w` or `b`,
    for the side to move. Moves are `c3-d4` and `c3xe5xc7`. FEN, PDN and the numbers of the squares are read too.
    """

    name = "dames"
    sides = ("white", "black")
    pieces = "WBQK"
    options: ClassVar[tuple[Option, ...]] = (
        Option("size", "8x8", "Rows by columns.", read=read_size),
        Option("rows", None, "The rows of men a side, if fewer than fit.", read=whole_number(1, MOST_CELLS)),
        Option(
            "preset",
            "book",
            "Whose rules give backwards and kings. The international ones also bring flying kings, the longest "
            "capture, size=10x10 and promotion=passes.",
            tuple(PRESETS),
        ),
        Option("backwards", None, "Whether a man may capture backwards.", ("yes", "no")),
        Option("kings", None, "Whether kings are safe from men.", ("safe", "exposed")),
        Option(
            "promotion",
            "stops",
            "Whether the far rank stops a man's chain, or he jumps on and is crowned only if he ends there.",
            ("stops", "passes"),
        ),
        Option(
            "squares",
            None,
            "Whether moves are written as c3-d4 or as 22-18. Unless it is given, only PDN and FEN have numbers.",
            ("names", "numbers"),
        ),
    )
    assumptions: ClassVar[tuple[str, ...]] = (
        "Promotion ends the move.",
        "A capture cannot be declined, so the book's forfeit of a piece that fails to capture never arises.",
        "White starts at the bottom and moves first. The book's red and yellow draw lots.",
        "Play is on the colour of a1, which we call dark. The book calls its squares light.",
    )
    bare_wins = False

    def setup(self) -> None:
        if is_international := self.settings["preset"] == "international":
            self.settings |= {
                key: its for key, its in INTERNATIONAL_DEFAULTS.items() if key not in self.given
            }
        board = Chequerboard(self.settings["size"], MOST_CELLS, self.name)
        rules = PRESETS[self.settings["preset"]] | self.settings
        steps, crowns = self._goals(board)
        men = [in_directions(board, way, DIAGONAL if rules["backwards"] == "yes" else way) for way in steps]
        ways = Ways(
            [*men, *[in_directions(board, DIAGONAL, DIAGONAL)] * 2],
            crowns,
            compulsory=True,
            men_take_kings=rules["kings"] == "exposed",
            crowning_stops=rules["promotion"] == "stops",
            bare_wins=self.bare_wins,
            blocked_wins=rules.get("blocked") == "wins",
            flights=diagonal_flights(board) if is_international else (),
        )
        rows = self._rows(board)
        if (wanted := int(rules.get("rows", len(rows)))) > len(rows):
            raise BadOption(f"option 'rows': this board takes at most {len(rows)}")
        white, black = (sum(masks) for masks in zip(*rows[:wanted], strict=True))
        self.arrange(board, ways, (white, black, 0, 0, 0))
        self.number(self._game_type(rules) if wanted == len(rows) else None, rules["preset"] == "english")

    def _game_type(self, rules: Mapping[str, str]) -> int | None:
        """PDN's number for these rules, if it has one."""
        captures = {key: rules[key] for key in ("backwards", "kings")}
        if self.name != Dames.name:
            return None
        if not self.ways.flights:
            return ENGLISH if captures == PRESETS["english"] and rules["size"] == "8x8" else None
        if captures != PRESETS["international"] or self.ways.crowning_stops:
            return None
        return {"10x10": INTERNATIONAL, "8x8": BRAZILIAN}.get(rules["size"])

    def _goals(self, board: Chequerboard) -> tuple[Sequence[Sequence[Point]], tuple[int, int]]:
        """By side, the directions in which a man steps, and where he is crowned."""
        return FORWARDS, (mask_of(board.rank(board.height)), mask_of(board.rank(1)))

    def _rows(self, board: Chequerboard) -> list[tuple[int, int]]:
        """The masks of each side's starting rows, from the back. A rank or two is left between the armies."""
        numbers = range((board.height - 1) // 2)
        return [(mask_of(board.rank(1 + n)), mask_of(board.rank(board.height - n))) for n in numbers]


class DamesAPerdre(Dames):
    """Draughts with the aim reversed: the first side to have no piece, or no move, wins.

    All else is as in `coupsur rules dames`. Men step forwards, and capture in any direction, but never a
    king. Kings step one square. A side that can capture must, and must finish the chain that it chooses.

    W and B are the white and black men, and Q and K the white and black kings. A position ends in `w` or `b`,
    for the side to move. Moves are `c3-d4` and `c3xe5xc7`.
    """

    name = "dames-a-perdre"
    options = (
        *Dames.options,
        Option("blocked", "wins", "A side with pieces but no move.", ("wins", "loses")),
    )
    assumptions = (*Dames.assumptions, "The aim is the opposite of draughts, so a side that is blocked wins.")
    bare_wins = True


class DamesDiagonal(Dames):
    """Draughts from corner to corner. The long diagonal starts empty, with white's twelve men below it and
    black's above. A man steps towards the enemy's corner or across that direction, never back. He is
    crowned on either of the two squares beside that corner.

    All else is as in `coupsur rules dames`. Men capture in any direction, but never a king. Kings step one
    square. A side that can capture must, and must finish its chain. A side with no piece, or no move, has lost.

    W and B are the white and black men, and Q and K the white and black kings. A position ends in `w` or `b`,
    for the side to move. Moves are `e3-d4` and `e3xc5xa3`.
    """

    name = "dames-diagonal"
    options = (
        *Dames.options,
        Option(
            "facing",
            "corner",
            "Whether men make for the far corner, or for the far rank as in dames.",
            ("corner", "rank"),
        ),
    )
    assumptions = (
        "The book's diagram is lost: the armies start in opposite corners, on each side of the long diagonal.",
        "The book's squares A and B are the two beside the far corner: a7 and b8 for white, g1 and h2 for black.",
        "A man may also step across the direction of play, without which most could never be crowned.",
        *Dames.assumptions,
    )

    def _goals(self, board: Chequerboard) -> tuple[Sequence[Sequence[Point]], tuple[int, int]]:
        if self.settings["facing"] == "rank":
            return super()._goals(board)
        white, black = self._rows(board)[0]
        return TOWARDS_THE_CORNER, (black, white)

    def _rows(self, board: Chequerboard) -> list[tuple[int, int]]:
        if board.height != board.width:
            raise BadOption(f"{self.name} takes a square board, and not {self.settings['size']}")

        def diagonal(offset: int) -> int:
            return mask_of(cell for (r, c), cell in board.at.items() if r + c == board.height - 1 + offset)

        return [(diagonal(offset), diagonal(-offset)) for offset in reversed(range(2, board.height, 2))]
