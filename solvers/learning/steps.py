"""The steps of a rule. Each step describes positions to leave to the opponent, without knowing their values.

The player takes the first step that offers a move, and may play any of the moves that it offers.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, Rules
from coupsur.games.equipment.board import Permutation, mask_of
from coupsur.games.equipment.symmetry import permutation_tables
from coupsur.games.families.grid.rules import MOST_CELLS, GridRules
from coupsur.games.families.heaps import Heaps
from coupsur.solvers.general.best_moves import moves_of
from coupsur.solvers.general.calls import Kernels, bind
from coupsur.solvers.storage.sorted_rows import sort_key

MIRRORS = ("half-turn", "left-right", "top-bottom", "diagonal", "anti-diagonal")
# A quarter-turn of the board swaps the two mirrors of each pair, so a rule that is to hold for every image of
# a position must accept either.
_EITHER = (("left-right", "top-bottom"), ("diagonal", "anti-diagonal"))


class Step(ABC):
    name: str

    @abstractmethod
    def offers(self, positions: Array) -> Array:
        """A priority for each position: 0 if the step would not leave it.

        Only moves of the highest priority are played.
        """


class CostlyStep(Step):
    """A step that is slow to evaluate, so it looks at each distinct position only once."""

    def offers(self, positions: Array) -> Array:
        _, examples, numbers = np.unique(sort_key(positions), return_index=True, return_inverse=True)
        return self.offers_of_distinct(positions[examples])[numbers]

    @abstractmethod
    def offers_of_distinct(self, positions: Array) -> Array: ...


@kernel
def _judge_all(game: Kernels, positions: Array, moves: Array, out: Array) -> None:
    for row in range(len(positions)):
        out[row] = judge(game.outcome, game.data, positions[row])
        if out[row] == ONGOING and generate(game.moves, game.data, positions[row], moves) == 0:
            out[row] = LOSS


def results_of(rules: Rules, positions: Array) -> Array:
    """The result of each position for its side to move, or ONGOING."""
    out = np.empty(len(positions), np.int8)
    _judge_all(bind(rules, "moves", "outcome"), np.ascontiguousarray(positions), rules.move_buffer(), out)
    return out


class WinAtOnce(Step):
    name = "win"

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def offers(self, positions: Array) -> Array:
        return results_of(self._rules, positions) == LOSS


class Guard(CostlyStep):
    """Leave any position in which the opponent has not won, and cannot win in one move."""

    name = "guard"

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def offers_of_distinct(self, positions: Array) -> Array:
        is_safe = results_of(self._rules, positions) != WIN
        for parents, replies in moves_of(self._rules, positions):
            is_safe[parents[results_of(self._rules, replies) == LOSS]] = False
        return is_safe


class NimSumRule(Step):
    """Bouton's rule: leave a nim-sum of 0.

    In misère play, once no heap exceeds 1, leave an odd number of heaps.
    """

    name = "nim-sum"

    def __init__(self, rules: Heaps) -> None:
        self.most, self.last_wins = rules.most, rules.last_wins

    def offers(self, positions: Array) -> Array:
        sizes = positions % (self.most + 1)
        is_ending = (sizes.max(axis=1) <= 1) & (not self.last_wins)
        return np.where(is_ending, sizes.sum(axis=1) % 2 == 1, np.bitwise_xor.reduce(sizes, axis=1) == 0)


class Diagrams(CostlyStep):
    """Leave a position that a diagram shows.

    `keys_of` turns positions into keys to compare with the diagrams. If the diagrams are ranked, the earliest
    that can be reached is played.
    """

    name = "diagrams"

    def __init__(
        self, keys: Sequence[Hashable], keys_of: Callable[[Array], Sequence[Hashable]], are_ranked: bool
    ) -> None:
        self.keys, self.keys_of, self.are_ranked = list(keys), keys_of, are_ranked
        self._offers = {key: len(keys) - place if are_ranked else 1 for place, key in enumerate(keys)}

    def offers_of_distinct(self, positions: Array) -> Array:
        return np.array([self._offers.get(key, 0) for key in self.keys_of(positions)], np.int64)


def _permuted(masks: Array, permutation: Permutation) -> Array:
    tables = permutation_tables([permutation]).reshape(-1, 256)[: -(-len(permutation) // 8)]
    return reduce(or_, (table[masks >> 8 * byte & 255] for byte, table in enumerate(tables)))


class MirrorRule(Step):
    """Leave a board that is symmetric under one of `symmetries`.

    If `swaps` is set, each side's pieces must mirror the other's. Otherwise only the pattern of empty cells
    must be symmetric.
    """

    name = "mirror"

    def __init__(self, rules: GridRules, symmetries: Sequence[str]) -> None:
        self._rules, self.symmetries = rules, tuple(symmetries)
        self.swaps = rules.pieces if _has_armies(rules) else ""

    def offers(self, positions: Array) -> Array:
        filled = np.bitwise_or.reduce(positions[:, : len(self._rules.pieces)], axis=1)
        one, other = (positions[:, 0], positions[:, 1]) if self.swaps else (filled, filled)
        named = self._rules.board.named_symmetries
        return reduce(or_, (_permuted(one, named[name]) == other for name in self.symmetries))


class PairingRule(Step):
    """A pairing strategy: wherever the opponent holds one cell of a pair, the player holds the other."""

    name = "pairing"

    def __init__(self, rules: GridRules, side: int, partners: Permutation) -> None:
        self.own, self.theirs, self._side, self._partners = (
            rules.pieces[side],
            rules.pieces[1 - side],
            side,
            partners,
        )
        names = rules.board.names
        self.pairs = [
            (names[cell], names[partner]) for cell, partner in enumerate(partners) if cell < partner
        ]
        self._paired = np.uint64(mask_of(c for c, partner in enumerate(partners) if c != partner)).view(
            np.int64
        )

    def offers(self, positions: Array) -> Array:
        wanted = _permuted(positions[:, 1 - self._side] & self._paired, self._partners)
        return wanted & ~positions[:, self._side] == 0


class Copycat(NamedTuple):
    """Answer each move with its mirror image.

    This is proven by argument and not by replay, so it is not a `Step`.
    """

    symmetry: str
    opening: str | None  # the move with which the player begins
    name: str = "copycat"


def _has_armies(rules: GridRules) -> bool:
    return rules.turns and len(rules.pieces) == 2


def _reflections(rules: Rules) -> dict[str, Permutation]:
    """The mirrors that the board has, by name, without duplicates."""
    if not isinstance(rules, GridRules) or rules.board.size > MOST_CELLS:
        return {}
    named, identity = rules.board.named_symmetries, rules.board.symmetries[0]
    distinct = {named[name]: name for name in reversed(MIRRORS) if named.get(name, identity) != identity}
    return {name: named[name] for name in MIRRORS if name in distinct.values()}


def mirrors(rules: Rules) -> Iterator[MirrorRule]:
    allowed = _reflections(rules)
    for names in (*((name,) for name in allowed), *_EITHER):
        if isinstance(rules, GridRules) and set(names) <= set(allowed):
            yield MirrorRule(rules, names)


def pairings(rules: Rules, side: int) -> Iterator[PairingRule]:
    """Candidate pairings: each cell with its mirror image, or with its neighbour in a row or in a column."""
    if not isinstance(rules, GridRules) or not _has_armies(rules):
        return
    points, at = rules.board.points, rules.board.at
    beside = [
        tuple(at.get((r ^ down, c ^ right), cell) for cell, (r, c) in enumerate(points))
        for down, right in ((0, 1), (1, 0))
    ]
    for partners in dict.fromkeys([*_reflections(rules).values(), *beside]):
        if partners != rules.board.symmetries[0]:
            yield PairingRule(rules, side, partners)
