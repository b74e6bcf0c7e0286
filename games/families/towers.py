"""Two players lay tiles from their own hands, and whoever cannot lay one loses.

A position is the mask of the covered cells, the side to move, and each side's hand. A hand has four bits for
each kind of tile, which count its copies.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import comb

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import ImpossiblePosition, InputError, UnreadablePosition, excerpt
from coupsur.games.contract.rules import State, Tier, words
from coupsur.games.equipment.arrangements import Arrangements
from coupsur.games.equipment.board import Board, cells_of, mask_of
from coupsur.games.equipment.polyominoes import Piece, placements, read_pieces, standard_pieces
from coupsur.games.families.endgame_ladder import EndgameLadder
from coupsur.games.families.grid.rules import OWN

COVERED, SIDE, HANDS = range(3)
_BITS, MOST_COPIES, MOST_KINDS = 4, 15, 15
_NO_TILES = "-"
_MOST_INDEXED_HANDS = 512

# The family's own words of `data`: the number of kinds, where each kind's placements begin and where the last
# kind's end, then the placements. Kinds run from the largest tile to the smallest.
_KINDS, _BOUNDS = range(2)


def read_tiles(text: str) -> str:
    """Respell a set of tiles: the lengths of straight ones, or pieces by letter."""
    lengths = re.sub(r"[\s,;]", "", text)
    standard = (
        "".join(sorted(lengths, reverse=True)) if re.fullmatch("[1-9]+", lengths) else standard_pieces(text)
    )
    tiles = _tiles(standard)
    if len(tiles) > MOST_KINDS or max(tile.copies for tile in tiles) > MOST_COPIES:
        raise InputError(f"a hand holds at most {MOST_KINDS} shapes, and {MOST_COPIES} tiles of each")
    return standard


def _tiles(text: str) -> list[Piece]:
    if text.isdigit():
        return [Piece(n, tuple((0, c) for c in range(int(n))), copies) for n, copies in Counter(text).items()]
    return sorted(read_pieces(text), key=lambda tile: -tile.size)


@step
def _held(position: Array, side: int, kind: int) -> int:
    return position[HANDS + side] >> _BITS * kind & MOST_COPIES


@step
def _placements(own: Array, kind: int) -> slice:
    return slice(own[_BOUNDS + kind], own[_BOUNDS + kind + 1])


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    own, side, count = data[data[OWN] :], position[SIDE], 0
    for kind in range(own[_KINDS]):
        if not _held(position, side, kind):
            continue
        for cells in own[_placements(own, kind)]:
            if not cells & position[COVERED]:
                out[count, COVERED], out[count, SIDE] = position[COVERED] | cells, 1 - side
                out[count, HANDS + side] = position[HANDS + side] - (1 << _BITS * kind)
                out[count, HANDS + 1 - side] = position[HANDS + 1 - side]
                count += 1
    return count


@kernel
def _evaluate(data: Array, position: Array) -> int:
    """Value each tile in hand by the room left for its kind.

    This favours keeping small tiles over large ones.
    """
    own, side, lead = data[data[OWN] :], position[SIDE], 0
    for kind in range(own[_KINDS]):
        mine, theirs, room = _held(position, side, kind), _held(position, 1 - side, kind), 0
        if mine == theirs:
            continue
        places = own[_placements(own, kind)]
        for place in range(len(places)):
            room |= 0 if places[place] & position[COVERED] else places[place]
        if room:
            size = popcount(places[0])
            fitting = popcount(room) // size
            lead += (
                (min(mine, fitting) - min(theirs, fitting)) * (64 + 512 * fitting // size) // (fitting + 4)
            )
    return lead


class Towers(EndgameLadder):
    family = "towers"
    pieces = "X"
    can_cycle = False
    tier_columns = ("empty", "to_move")

    moves = staticmethod(_moves)
    evaluate = staticmethod(_evaluate)

    def deal(self, board: Board, tiles: str) -> None:
        """Give both sides these tiles, which may be turned and flipped."""
        self.tiles = _tiles(tiles)
        self.places = [sorted(map(mask_of, placements(tile.shape, board.points))) for tile in self.tiles]
        every = [cells for places in self.places for cells in places]
        bounds = np.cumsum([_BOUNDS + len(self.tiles) + 1, *map(len, self.places)]).tolist()
        self.lay_out(board, board.symmetries, [len(self.tiles), *bounds, *every])
        hand = _packed([tile.copies for tile in self.tiles])
        self.start, self.width, self.max_moves = (0, 0, hand, hand), HANDS + 2, max(len(every), 1)

    def hand(self, state: State, side: int) -> list[int]:
        """How many tiles of each kind a side holds."""
        return [state[HANDS + side] >> _BITS * kind & MOST_COPIES for kind in range(len(self.tiles))]

    # Notation

    def read(self, text: str) -> State:
        parts = re.fullmatch(
            r"(.*\s[^\s,;]+)[\s,;]+([\w-]+)[\s,;]+([\w-]+)[\s,;]*", text, re.DOTALL | re.IGNORECASE
        )
        if not parts:
            raise UnreadablePosition(
                f"cannot read the position {excerpt(text)}: the board must be followed by the side to move and "
                f"each side's tiles, as in{self.suffix(self.start)}"
            )
        drawing, side = self.split_side(parts[1])
        return (*self.masks(drawing), side, self._read_hand(parts[2]), self._read_hand(parts[3]))

    def _read_hand(self, text: str) -> int:
        held = Counter("" if text == _NO_TILES else text.upper())
        if held - Counter({tile.name: tile.copies for tile in self.tiles}):
            raise ImpossiblePosition(
                f"impossible position: a side's tiles are {self._write_hand(self.start, 0)}, "
                f"and {excerpt(text)} is not a part of those"
            )
        return _packed([held[tile.name] for tile in self.tiles])

    def _write_hand(self, state: State, side: int) -> str:
        return (
            "".join(t.name * n for t, n in zip(self.tiles, self.hand(state, side), strict=True)) or _NO_TILES
        )

    def suffix(self, state: State) -> str:
        return f"{super().suffix(state)} {self._write_hand(state, 0)} {self._write_hand(state, 1)}"

    def legend(self, state: State) -> list[str]:
        return [f"{name} holds {self._write_hand(state, side)}" for side, name in enumerate(self.sides)]

    def name_move(self, state: State, child: State) -> str:
        return self._name(cells_of(state[COVERED] ^ child[COVERED]))

    def _name(self, cells: list[int]) -> str:
        """Name a straight tile by its two ends, and any other tile by all its cells."""
        names = [self.board.names[cell] for cell in sorted(cells, key=self._by_file)]
        is_straight = len(cells) > 1 and self._line(min(cells), max(cells)) == sorted(cells)
        return f"{names[0]}-{names[-1]}" if is_straight else "".join(names)

    def _by_file(self, cell: int) -> tuple[int, int]:
        return self.board.points[cell][1], -cell

    def _line(self, first: int, last: int) -> list[int]:
        """The cells from `first` to a later cell in its row or column. Empty if they are not in line."""
        for way in ((0, 1), (1, 0)):
            if last in (cells := list(self.board.ray(first, way))):
                return cells[: cells.index(last) + 1]
        return []

    def _covered_by(self, move: str) -> list[int]:
        cells = self.named_cells(move) or []
        return self._line(*sorted(cells)) or cells if len(cells) == 2 else cells

    def standard_move(self, text: str) -> str:
        return self._name(cells) if (cells := self._covered_by(text)) else text

    def why_illegal(self, state: State, move: str) -> str:
        if not (cells := self._covered_by(move)):
            return "a move names the two ends of a straight tile, or every cell of a tile. "
        if taken := cells_of(mask_of(cells) & state[COVERED]):
            return f"{self.board.names[taken[0]]} is covered. "
        for tile, places in zip(self.tiles, self.places, strict=True):
            if mask_of(cells) in places:
                return f"{self.sides[state[SIDE]]} has no tile {tile.name} left. "
        return "no tile has the shape of those cells. "

    # Tiers

    def columns(self, positions: Array) -> dict[str, Array]:
        covered = np.bitwise_count(positions.view(np.uint64)[:, COVERED]).astype(np.int64)
        return {"empty": self.board.size - covered, "to_move": np.array(self.sides)[positions[:, SIDE]]}

    @cached_property
    def _hands(self) -> dict[Tier, list[tuple[int, int]]]:
        """For each tier, the pairs of hands that can remain once the sides have covered that area."""
        copies = [range(tile.copies + 1) for tile in self.tiles]
        if np.prod(list(map(len, copies)), dtype=float) > _MOST_INDEXED_HANDS:
            return {}
        laid = [
            (
                sum(used),
                sum(n * t.size for n, t in zip(used, self.tiles, strict=True)),
                self.start[HANDS] - _packed(used),
            )
            for used in product(*copies)
        ]
        hands: dict[Tier, list[tuple[int, int]]] = {}
        for (moves, area, hand), (replies, other_area, other_hand) in product(laid, laid):
            if moves - replies in (0, 1) and (empty := self.board.size - area - other_area) >= 0:
                hands.setdefault((empty, self.sides[moves - replies]), []).append((hand, other_hand))
        return hands

    def tiers(self) -> list[Tier]:
        return sorted(self._hands)

    def tier_size(self, tier: Tier) -> int | None:
        return len(self._hands[tier]) * comb(self.board.size, int(tier[0])) if tier in self._hands else None

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        boards, hands = np.divmod(indexes, len(self._hands[tier]))
        covered = Arrangements([self.board.full], [self.board.size - int(tier[0])]).unrank(boards)
        side = np.full((len(indexes), 1), self.sides.index(str(tier[1])))
        return np.hstack([covered, side, words(self._hands[tier])[hands]])

    def reach(self, state: State) -> int:
        """Every way for the tiles in hand to be laid in turn, as if their cells could lie anywhere in the room left."""
        open_places = [[cells for cells in places if not cells & state[COVERED]] for places in self.places]
        room = len({cell for places in open_places for cells in places for cell in cells_of(cells)})
        mover, waiter = (
            self._ways_to_lay(state, side, open_places) for side in (state[SIDE], 1 - state[SIDE])
        )
        positions = sum(
            mover[moves, area] * waiter[replies, other_area] * comb(room, area + other_area)
            for (moves, area), (replies, other_area) in product(mover, waiter)
            if moves - replies in (0, 1)
        )
        return 1 + positions // (1 if state[COVERED] else self.max_images)

    def _ways_to_lay(self, state: State, side: int, open_places: list[list[int]]) -> Counter[tuple[int, int]]:
        """Count the subsets of a hand, by their number of tiles and their area."""
        ways = Counter({(0, 0): 1})
        for tile, held, places in zip(self.tiles, self.hand(state, side), open_places, strict=True):
            for ((tiles, area), count), more in product(
                list(ways.items()), range(1, min(held, len(places)) + 1)
            ):
                if area + more * tile.size <= self.board.size:
                    ways[tiles + more, area + more * tile.size] += count
        return ways


def _packed(copies: Sequence[int]) -> int:
    return sum(count << _BITS * kind for kind, count in enumerate(copies))
