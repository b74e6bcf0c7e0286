"""What is known of the openings of a board, and of the *pairs*: the positions with two pieces.

Either piece of a pair may have been the opening. So a pair that is lost for the first player refutes both of
its openings, and an opening wins once all of its pairs are won.
"""

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.families.placement import Placement
from coupsur.solvers.families.placement.nodes import Key, Node, empty_board
from coupsur.solvers.families.placement.transpositions import LOST, OPEN, WON


class Pairs:
    """Openings are counted up to symmetry, and all values are for the first player.

    An *entry* is an opening with one of its replies. Several entries can lead to the same pair.
    """

    def __init__(self, rules: Placement) -> None:
        self.rules, self.board = rules, empty_board(rules)
        numbers: dict[Key, int] = {}
        self.opening_of = _numbered(self.board.child_keys(), numbers)  # the opening of each placement
        self.openings = np.unique(self.opening_of, return_index=True)[1]  # the first placement of each
        self.nodes = [self.board.after(move) for move in self.openings]

        self.numbers: dict[Key, int] = {}  # the number of each pair, by its key
        self.pair = np.concatenate([_numbered(node.child_keys(), self.numbers) for node in self.nodes])
        self.reply = np.concatenate([node.moves for node in self.nodes])
        self.moves_left = np.concatenate([node.replies() for node in self.nodes])
        replies = [len(node.moves) for node in self.nodes]
        self.opening = np.repeat(np.arange(len(replies)), replies)
        self._bounds = np.cumsum([0, *replies])
        self.values = np.full(len(self.numbers), OPEN, np.int8)  # the value of each pair

    def entries(self, opening: int) -> slice:
        return slice(self._bounds[opening], self._bounds[opening + 1])

    def node(self, entry: int) -> Node:
        return self.nodes[self.opening[entry]].after(self.reply[entry])

    def note(self, key: Key, won: bool) -> None:
        self._note(np.array([self.numbers[key]]), WON if won else LOST)

    def note_failures(self, opening: int, failed: Array | bool = True) -> None:
        """Record that these replies to an opening, or all of them, are proven to lose."""
        pairs = self.pair[self.entries(opening)]
        self._note(pairs[np.broadcast_to(failed, pairs.shape)], WON)

    def _note(self, pairs: Array, value: int) -> None:
        if (self.values[pairs] == WON + LOST - value).any():
            raise InputError("a position with two pieces is given as both won and lost")
        self.values[pairs] = value

    def failures(self, opening: int) -> Array:
        """For each reply, whether it is proven to lose."""
        return self.values[self.pair[self.entries(opening)]] == WON

    def refutation(self, opening: int) -> int | None:
        """A placement that is proven to beat the opening."""
        entries = self.entries(opening)
        return next(map(int, self.reply[entries][self.values[self.pair[entries]] == LOST]), None)

    def value(self, opening: int) -> int:
        values = self.values[self.pair[self.entries(opening)]]
        if not len(values):
            return WON if self.rules.last_wins else LOST
        return LOST if LOST in values else OPEN if OPEN in values else WON


def _numbered(keys: list[Key], numbers: dict[Key, int]) -> Array:
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
