"""Positions near the root, as the prover holds them: the moves still possible, and a key up to symmetry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import State, words
from coupsur.games.families.placement import MOST_PIECES, Placement

Key: TypeAlias = tuple[int, int]  # the least image of the covered cells, and a bit for each piece played

_WORD_BITS = 64
_BITS = 1 << np.arange(_WORD_BITS)


@kernel
def _count_replies(cells: Array, kinds: Array, out: Array) -> None:
    for move in range(len(cells)):
        replies = 0
        for reply in range(len(cells)):
            replies += (cells[move] & cells[reply] == 0) & (kinds[move] != kinds[reply])
        out[move] = replies


@kernel
def _least_images(images: Array, move_images: Array, moves: Array, out: Array) -> None:
    for row in range(len(moves)):
        added = move_images[moves[row]]
        out[row] = images[0] | added[0]
        for symmetry in range(1, len(images)):
            out[row] = min(out[row], images[symmetry] | added[symmetry])


@dataclass(frozen=True)
class Node:
    rules: Placement
    move_images: Array  # the cells of every placement, under each symmetry
    images: Array  # the covered cells, under each symmetry
    played: int
    find_moves: Callable[[], Array]

    @cached_property
    def moves(self) -> Array:
        """The numbers of the legal placements, ascending. Lazy, since most nodes are never searched."""
        return self.find_moves()

    @property
    def key(self) -> Key:
        return int(self.images.min()), self.played

    @property
    def depth(self) -> int:
        return self.played.bit_count()

    def at(self, state: State) -> "Node":
        """The node for another position of the same game."""
        played = [piece for piece, mask in enumerate(state) if mask]
        images = _images(self.rules, words([sum(state)]))[0]
        return Node(
            self.rules,
            self.move_images,
            images,
            sum(1 << p for p in played),
            partial(self.rules.legal, state),
        )

    def after(self, move: int) -> "Node":
        images, played = self.images | self.move_images[move], self.played | 1 << int(self.rules.kinds[move])
        return Node(
            self.rules, self.move_images, images, played, partial(self.rules.compatible, self.moves, move)
        )

    def children(self) -> tuple[Array, Array]:
        """The keys after each move, as two arrays: the covered cells and the pieces played."""
        covered = np.empty(len(self.moves), np.uint64)
        _least_images(self.images, self.move_images, self.moves, covered)
        return covered, self.played | 1 << self.rules.kinds[self.moves]

    def child_keys(self) -> list[Key]:
        return list(zip(*(part.tolist() for part in self.children()), strict=True))

    def replies(self) -> Array:
        """How many replies each move leaves."""
        replies = np.empty(len(self.moves), np.int64)
        _count_replies(self.rules.cells[self.moves], self.rules.kinds[self.moves], replies)
        return replies

    def _appearances(self, positions: Sequence[Key]) -> Array:
        """In how many of these positions each move, or an image of it, seems to have been played."""
        covered, played = np.array(positions, np.uint64).reshape(-1, 2).T
        inside = (self.move_images[self.moves, :, None] & ~covered == 0).any(axis=1)
        return (inside & (played.view(np.int64) >> self.rules.kinds[self.moves, None] & 1 == 1)).sum(axis=1)

    def distinct_moves(self, lost: Sequence[Key]) -> list[int]:
        """One move from each class of symmetric moves, in the order to try them.

        Moves that appear in the positions `lost` come first, since they often win again. Ties go to the move
        that leaves fewest replies.
        """
        keys, moves = self.child_keys(), self.moves.tolist()
        distinct: dict[Key, int] = {}
        for index in np.lexsort((self.replies(), -self._appearances(lost))).tolist():
            distinct.setdefault(keys[index], moves[index])
        return list(distinct.values())

    def fits_a_word(self) -> bool:
        """Whether the free cells and the unplayed pieces can have a bit each."""
        free = self.rules.board.size - int(self.images[0]).bit_count()
        return free + len(self.rules.pieces) - self.depth <= _WORD_BITS

    def packed(self) -> tuple[Array, Array]:
        """A word for each move and a bit for each piece, as the search takes them."""
        piece_bits = _piece_bits(
            int(self.images[0]) | ~self.rules.board.full, self.played, len(self.rules.pieces)
        )
        return self.rules.cells[self.moves] | piece_bits[self.rules.kinds[self.moves]], piece_bits


def _piece_bits(spare: int, played: int, pieces: int) -> Array:
    bits = [0] * MOST_PIECES
    for piece in range(pieces):
        if not played >> piece & 1:
            bits[piece] = spare & -spare
            spare ^= bits[piece]
    return words(bits)


def empty_board(rules: Placement) -> Node:
    images = _images(rules, rules.cells)
    return Node(rules, images, np.zeros(rules.max_images, np.uint64), 0, partial(rules.legal, rules.start))


def _images(rules: Placement, masks: Array) -> Array:
    covered = masks[:, None] >> np.arange(rules.board.size) & 1
    return (covered @ _BITS[np.array(rules.symmetries)].T).view(np.uint64)
