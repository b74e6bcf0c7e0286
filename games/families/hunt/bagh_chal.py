"""Bagh-Chal as other programs write it: the FEN and PGN of the `baghchal` package, and OBX 2.0.

Both count the rows from the top. PGN names a point by its row and column, and OBX by a letter and its row.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from coupsur.games.contract.errors import IllegalMove, ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.exchange import TAG, Exchange, rules_tag
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import EMPTY, cells_of, letters, mask_of
from coupsur.games.families.grid.rules import GridRules
from coupsur.games.families.hunt.chase import CAPTURED, HUNTERS, PREY, SIDE, Chase

_FEN = re.compile(r"(?:FEN:? ?)?(?P<board>(?=\S*[1-9])[BG1-9]+(?:/[BG1-9]+)+)(?P<rest> .*)?")
_OBX = re.compile(r"(?:OBX:? ?)?(?P<board>(?=\S*T)(?=\S*X)[TGX]+(?:/[TGX]+)+)(?P<rest> .*)?")
_FEN_REST = re.compile(r" (?P<side>[GB]) (?P<moves>[0-9]{1,9})")
_OBX_REST = re.compile(
    r" (?P<side>[GT])(?: @(?P<left>[0-9]{1,9}))? C(?P<captured>[0-9]{1,9})(?: -| M\S+)?(?: -| #.*)?"
)
_PGN_MOVE = re.compile(r"(?P<side>[gb])(?P<takes>x?)(?P<points>(?:[0-9]{2}){1,2})")
_OBX_MOVE = re.compile(r"m(?P<points>(?:[a-z][0-9]){1,2})(?:\((?P<taken>[a-z][0-9])\))?")
_STANDARD = (
    5,
    5,
    20,
    5,
    mask_of((0, 4, 20, 24)),
)  # rows, columns, goats, captures, and where the tigers start


def has_notations(rules: GridRules, chase: Chase) -> bool:
    """Whether these notations fit: a full rectangle up to 9x9, dropped prey, and always an empty point."""
    board = rules.board
    is_rectangle = board.size == board.height * board.width and 1 < board.height <= 9 >= board.width
    return is_rectangle and chase.drops > 0 and chase.drops + chase.hunters < board.size


class BaghChalExchange(Exchange):
    record = "pgn"
    listings = ("obx",)
    is_annotated = False
    rules: GridRules

    def __init__(self, rules: GridRules, chase: Chase) -> None:
        super().__init__(rules)
        self._chase, self._board = chase, rules.board

    def read(self, text: str) -> State | None:
        """Read a position in FEN or OBX. Return None if the text is neither."""
        tag = TAG.fullmatch(text.strip())
        bare = tag["value"] if tag and tag["name"].lower() == "fen" else text
        bare = " ".join(bare.upper().split()).strip("\"'")
        if found := _FEN.fullmatch(bare):
            state = self._from_fen(text, found["board"], _FEN_REST.fullmatch(found["rest"] or ""))
        elif found := _OBX.fullmatch(bare):
            state = self._from_obx(text, found["board"], _OBX_REST.fullmatch(found["rest"] or ""))
        else:
            return None
        self.rules.check(state)
        return state

    def _from_fen(self, text: str, board: str, rest: re.Match[str] | None) -> State:
        if not rest:
            raise UnreadablePosition(
                f"cannot read the FEN {excerpt(text)}: the board must be followed by G or B, and by the number "
                f"of the goats' moves, as in {self.fen([self.rules.start])}"
            )
        goats, tigers = self._masks(text, re.sub("[1-9]", lambda run: EMPTY * int(run[0]), board), "GB")
        placed = min(int(rest["moves"]), self._chase.drops)
        if placed < goats.bit_count():
            raise ImpossiblePosition(
                f"impossible position: a FEN ends in the number of the goats' moves, and {rest['moves']} cannot "
                f"place the {goats.bit_count()} on this board"
            )
        return goats, tigers, "GB".index(rest["side"]), placed - goats.bit_count()

    def _from_obx(self, text: str, board: str, rest: re.Match[str] | None) -> State:
        if not rest:
            raise UnreadablePosition(
                f"cannot read the OBX {excerpt(text)}: the board must be followed by g or t, the goats left and "
                f"those captured, as in {self.listing([self.rules.start])[0]}"
            )
        state = (*self._masks(text, board, "GT"), "GT".index(rest["side"]), int(rest["captured"]))
        if rest["left"] and int(rest["left"]) + _placed(state) != self._chase.drops:
            raise ImpossiblePosition(
                f"impossible position: {state[PREY].bit_count()} goats on the board, {state[CAPTURED]} captured "
                f"and {rest['left']} left to drop do not make {self._chase.drops}"
            )
        return state

    def _masks(self, text: str, board: str, pieces: str) -> list[int]:
        rows, height, width = board.split("/"), self._board.height, self._board.width
        faults = [f"it has {len(rows)} rows, and the board has {height}"] * (len(rows) != height)
        faults += [
            f"row {number} has {len(row)} points, and the board has {width}"
            for number, row in enumerate(rows, start=1)
            if len(row) != width
        ]
        if faults:
            raise UnreadablePosition(f"cannot read the position {excerpt(text)}: {faults[0]}")
        return [mask_of(c for c, mark in enumerate("".join(rows)) if mark == piece) for piece in pieces]

    def read_move(self, state: State, text: str) -> State | None:
        """Read a move in PGN (`Bx1113`) or OBX (`mA1C1(B1)`). Return None if the text is neither."""
        move = "".join(text.split()).lower()
        if not (found := _PGN_MOVE.fullmatch(move) or _OBX_MOVE.fullmatch(move)):
            return None
        said, name_of = found.groupdict(), self._pgn_point if "side" in found.groupdict() else self._obx_point
        cells = {name_of(cell).lower(): cell for cell in range(self._board.size)}

        def refusal(why: str) -> IllegalMove:
            return IllegalMove(f"illegal move {excerpt(text)} in {self.rules.write(state)}: {why}")

        if not set(points := re.findall("..", found["points"])) <= cells.keys():
            raise refusal("a move names points of the board")
        if "side" in said and "gb".index(said["side"]) != state[SIDE]:
            raise refusal(f"it is the turn of the {self.rules.sides[state[SIDE]]}")
        ours = "-".join(self._board.names[cells[point]] for point in points)
        try:
            child = self.rules.read_move(state, ours)
        except IllegalMove as error:
            raise IllegalMove(str(error).replace(excerpt(ours), f"{excerpt(text)} ({ours})", 1)) from None
        taken = [name_of(cell).lower() for cell in self._taken(state, child)]
        if (said.get("takes") and not taken) or said.get("taken") not in (None, *taken):
            raise refusal("it does not capture what it says")
        return child

    def fen(self, history: Sequence[State]) -> str:
        state = history[-1]
        board = re.sub(r"\.+", lambda run: str(len(run[0])), self._board.write(self.rules.marks(state)))
        return f"{board} {'GB'[state[SIDE]]} {_goats_moves(history)}"

    def move(self, state: State, child: State) -> str:
        points = "".join(map(self._pgn_point, _path(state, child)))
        return "GB"[state[SIDE]] + "x" * len(self._taken(state, child)) + points

    def result(self, winner: int | None) -> str:
        return "1/2-1/2" if winner is None else "1-0" if winner == PREY else "0-1"

    def heading(self, start: State, result: str) -> dict[str, str]:
        """Tags only for non-standard rules or starts. The `baghchal` package writes none, and ignores any."""
        rules, chase, board = self.rules, self._chase, self._board
        is_standard = (
            board.height,
            board.width,
            chase.drops,
            chase.captures,
            rules.start[HUNTERS],
        ) == _STANDARD
        tags = {} if is_standard else {"Rules": rules_tag(rules)}
        return tags | ({} if start == rules.start else {"FEN": self.fen([start])})

    def ending(self, result: str) -> str:
        return "" if result == "*" else f"# {result}"

    def listing(self, history: Sequence[State]) -> list[str]:
        number, lasts = _placed(history[0]), ["- #"]
        for state, child in pairwise(history):
            number += state[SIDE] == PREY
            points = "".join(map(self._obx_point, _path(state, child)))
            taken = "".join(f"({self._obx_point(cell)})" for cell in self._taken(state, child))
            lasts.append(f"m{points}{taken} #{'gt'[state[SIDE]]}{number}")
        return [f"{self._obx(state)} {last}" for state, last in zip(history, lasts, strict=True)]

    def is_listed(self, line: str) -> bool:
        return bool(_OBX.fullmatch(" ".join(line.upper().split()).strip("\"'")))

    def _obx(self, state: State) -> str:
        board = self._board.write(self.rules.marks(state)).replace("B", "T").replace(EMPTY, "X")
        return f"{board} {'gt'[state[SIDE]]} @{self._chase.drops - _placed(state)} c{state[CAPTURED]}"

    def _pgn_point(self, cell: int) -> str:
        row, column = self._board.points[cell]
        return f"{row + 1}{column + 1}"

    def _obx_point(self, cell: int) -> str:
        row, column = self._board.points[cell]
        return f"{letters(column).upper()}{row + 1}"

    def _taken(self, state: State, child: State) -> list[int]:
        return cells_of(state[PREY] & ~child[PREY]) if state[SIDE] == HUNTERS else []


def _placed(state: State) -> int:
    return state[PREY].bit_count() + state[CAPTURED]


def _goats_moves(history: Sequence[State]) -> int:
    """The number of goat moves so far. Steps after the last drop count only if they are in `history`."""
    return _placed(history[0]) + sum(state[SIDE] == PREY for state in history[:-1])


def _path(state: State, child: State) -> list[int]:
    before, after = state[state[SIDE]], child[state[SIDE]]
    return cells_of(before & ~after) + cells_of(after & ~before)
