"""Each side drops its men one a turn, then steps them along the lines. The first to make a line of three wins.

A position is the first side's men, the second's, and the side to move.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import comb

import numpy as np

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import BadOption, ImpossiblePosition
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, State, Tier
from coupsur.games.equipment.board import Board, Permutation, mask_of, permuted
from coupsur.games.equipment.drawing import shape
from coupsur.games.equipment.lined_board import show_with_lines
from coupsur.games.equipment.subsets import spread_over, unrank_subsets
from coupsur.games.families.double_ends import have_ended_twice, refuse_double_end
from coupsur.games.families.grid.rules import OWN, GridRules

SIDE = 2
MOST_CELLS = 40
BOARDS = {
    "3x3": "###/###/###",
    "4x4": "####/####/####/####",
    "two-squares": "#_#_#/_###_/##_##/_###_/#_#_#",
    "three-squares": "#__#__#/_#_#_#_/__###__/###_###/__###__/_#_#_#_/#__#__#",
}

_BOARD, _MEN, _STEPS = range(3)  # offsets in the family's part of `data`; the lines come last
_LINES = _STEPS + MOST_CELLS
_CERTAIN = 10_000


def alignment_options(board: str, men: int) -> tuple[Option, ...]:
    return (
        Option(
            "board",
            board,
            "A board by name, or a file that draws the points in #. Points that follow in a row or a column are "
            "joined, except across the centre.",
            tuple(BOARDS),
            lambda text: "/".join(shape(text)),
            file=True,
        ),
        Option("men", str(men), "How many men each side has.", read=whole_number(3, MOST_CELLS // 2)),
        Option("diagonals", "no", "Whether the board's two diagonals are lines too.", ("no", "yes")),
        Option(
            "lines", "all", "The lines that win: all, or none that points at the centre.", ("all", "sides")
        ),
    )


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    own, side, count = data[data[OWN] :], position[SIDE], 0
    empty, is_drop = own[_BOARD] & ~(position[0] | position[1]), popcount(position[side]) < own[_MEN]
    movers = 1 if is_drop else position[side]
    while movers:
        mover = 0 if is_drop else movers & -movers
        targets = empty if is_drop else empty & own[_STEPS + lowest(mover)]
        while targets:
            out[count, side] = position[side] ^ mover ^ targets & -targets
            out[count, 1 - side], out[count, SIDE] = position[1 - side], 1 - side
            targets, count = targets & (targets - 1), count + 1
        movers &= movers - 1
    return count


@step
def _has_line(lines: Array, men: int) -> bool:
    found = False
    for line in range(len(lines)):
        found |= men & lines[line] == lines[line]
    return found


@kernel
def _outcome(data: Array, position: Array) -> int:
    lines, side = data[data[OWN] + _LINES :], position[SIDE]
    return (
        LOSS if _has_line(lines, position[1 - side]) else WIN if _has_line(lines, position[side]) else ONGOING
    )


@step
def _winning_points(own: Array, men: int, others: int) -> int:
    """The points where these men could make a line with their next move."""
    lines, gaps = own[_LINES:], 0
    for line in range(len(lines)):
        gap = lines[line] & ~men
        gaps |= gap if gap & (gap - 1) == 0 else 0
    gaps &= ~others
    if not gaps or popcount(men) < own[_MEN]:
        return gaps
    points = 0
    for cells in lines:
        gap = cells & ~men
        if gap & gaps and popcount(gap) == 1 and own[_STEPS + lowest(gap)] & men & ~cells:
            points |= gap
    return points


@kernel
def _evaluate(data: Array, position: Array) -> int:
    """Score only the threats. A finer scale would cost the search most of its cut-offs."""
    own, mine, theirs = data[data[OWN] :], position[position[SIDE]], position[1 - position[SIDE]]
    if _winning_points(own, mine, theirs):
        return _CERTAIN
    threats = popcount(_winning_points(own, theirs, mine))
    return -_CERTAIN if threats > 1 else -threats


def _tracks(board: Board, diagonals: bool) -> Iterator[tuple[list[int], bool]]:
    """The cells of each straight run, and whether it points at the centre. A hollow centre cuts a run in two."""
    spots = _from_centre(board)
    is_hollow = board.height % 2 == board.width % 2 == 1 and (0, 0) not in spots
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))[: 4 if diagonals else 2]:
        runs: dict[tuple[int, bool], list[int]] = {}
        for cell, (r, c) in enumerate(spots):
            offset = r * right - c * down
            is_beyond = offset == 0 and is_hollow and (r, c) > (0, 0)
            if offset == 0 or not (down and right):
                runs.setdefault((offset, is_beyond), []).append(cell)
        yield from ((cells, offset == 0) for (offset, _), cells in runs.items())


def _from_centre(board: Board) -> list[tuple[int, int]]:
    """Each cell's offset from the centre of the board, in half steps."""
    return [(2 * r - board.height + 1, 2 * c - board.width + 1) for r, c in board.points]


def _inside_out(board: Board) -> list[Permutation]:
    """On a board of concentric squares, the symmetry that swaps the inner squares with the outer."""
    spots = _from_centre(board)
    radius = [max(abs(r), abs(c)) or 1 for r, c in spots]
    swap = dict(zip(sorted(set(radius)), sorted(set(radius), reverse=True), strict=True))
    images = [(r * swap[k] / k, c * swap[k] / k) for (r, c), k in zip(spots, radius, strict=True)]
    at: dict[tuple[float, float], int] = {spot: cell for cell, spot in enumerate(spots)}
    return [tuple(map(at.__getitem__, images))] if set(images) == set(at) else []


class Alignment(GridRules):
    pieces = "WB"
    sides = ("white", "blue")
    local_moves = checks_counts_only = True
    tier_columns = ("placed", "to_move")

    moves = staticmethod(_moves)
    outcome = staticmethod(_outcome)
    evaluate = staticmethod(_evaluate)

    def setup(self) -> None:
        settings = self.settings
        board = Board(BOARDS.get(settings["board"], settings["board"]).split("/")).limit(
            MOST_CELLS, self.name
        )
        self.men = int(settings["men"])
        if 2 * self.men >= board.size:
            raise BadOption(
                f"{board.size} points leave no room to move for {self.men} men each: lower the option 'men'"
            )
        tracks = list(_tracks(board, settings["diagonals"] == "yes"))
        self._links = [link for cells, _ in tracks for link in pairwise(cells)]
        counted = [cells for cells, is_radial in tracks if settings["lines"] == "all" or not is_radial]
        lines = [mask_of(cells[at : at + 3]) for cells in counted for at in range(len(cells) - 2)]
        if not lines:
            raise BadOption("option 'board': it has no line of three points")
        joined = [mask_of(link) for link in self._links]
        self._steps = [sum(link ^ 1 << c for link in joined if link >> c & 1) for c in range(MOST_CELLS)]
        self.lay_out(
            board, self._keeping(board, {*joined, *lines}), [board.full, self.men, *self._steps, *lines]
        )
        self.start, self.max_moves = (0, 0, 0), max(board.size, len(joined))

    @staticmethod
    def _keeping(board: Board, figures: set[int]) -> Sequence[Permutation]:
        turns = board.symmetries
        swapped = [tuple(turn[cell] for cell in swap) for swap in _inside_out(board) for turn in turns]
        return [s for s in dict.fromkeys(turns + swapped) if {permuted(f, s) for f in figures} == figures]

    def links(self) -> list[tuple[int, int]]:
        return self._links

    def show(self, state: State) -> str:
        return "\n".join([show_with_lines(self.board, self.marks(state), self._links), *self.legend(state)])

    def check(self, state: State) -> None:
        white, blue = state[0].bit_count(), state[1].bit_count()
        if max(white, blue) > self.men:
            raise ImpossiblePosition(
                f"impossible position: it has {white} W and {blue} B, and a side has {self.men}"
            )
        if white - blue != state[SIDE] and not white == blue == self.men:
            raise ImpossiblePosition(
                f"impossible position: white drops first and the sides take turns, so {self.sides[state[SIDE]]} "
                f"cannot be to move with {white} W and {blue} B"
            )
        refuse_double_end(self, state, "white has a line and so has blue")

    def why_illegal(self, state: State, move: str) -> str:
        cells, names, men = self.named_cells(move), self.board.names, state[state[SIDE]]
        if not cells:
            return "a move names points of the board. "
        if len(cells) != (1 if men.bit_count() < self.men else 2):
            return f"a side drops its {self.men} men, one point a move, and only then steps from point to point. "
        if (state[0] | state[1]) >> cells[-1] & 1:
            return f"{names[cells[-1]]} is not empty. "
        if len(cells) == 2 and not men >> cells[0] & 1:
            return f"{names[cells[0]]} holds no {self.pieces[state[SIDE]]}. "
        return f"no line joins {names[cells[0]]} directly to {names[cells[-1]]}. "

    def standard_move(self, text: str) -> str:
        cells = self.named_cells(text)
        return "-".join(self.board.names[cell] for cell in cells) if cells else text

    def columns(self, positions: Array) -> dict[str, Array]:
        placed = np.bitwise_count(positions[:, 0] | positions[:, 1]).astype(np.int64)
        return {"placed": placed, "to_move": np.array(self.sides)[positions[:, SIDE]]}

    def tiers(self) -> list[Tier]:
        every = 2 * self.men
        return [
            (every, self.sides[1]),
            *((placed, self.sides[placed % 2]) for placed in range(every, -1, -1)),
        ]

    def tier_size(self, tier: Tier) -> int:
        return comb(self.board.size, int(tier[0])) * comb(int(tier[0]), int(tier[0]) // 2)

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        placed, cells = int(tier[0]), self.board.size
        points, colours = np.divmod(indexes, comb(placed, placed // 2))
        filled = unrank_subsets(cells, placed, points)
        blue = spread_over(unrank_subsets(placed, placed // 2, colours), filled, cells)
        return np.stack(np.broadcast_arrays(filled ^ blue, blue, self.sides.index(str(tier[1]))), axis=1)

    def reach(self, state: State) -> int:
        placed = (state[0] | state[1]).bit_count()
        return sum(self.tier_size(tier) for tier in self.tiers() if int(tier[0]) >= placed) // self.max_images


@have_ended_twice.register
def _have_two_lines(rules: Alignment, positions: Array) -> Array:
    lines = rules.data[rules.data[OWN] + _LINES :]
    return (positions[:, :SIDE, None] & lines == lines).any(axis=2).all(axis=1)
