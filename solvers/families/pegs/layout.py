"""The layout of a level's bitmap: which word and which bit stand for each position.

A few holes are *inner*, and the others *outer*. The pegs on the outer holes, read as a number, give the
position's word. The level then fixes how many inner holes have a peg, and the start's position class fixes
their parities. The arrangements of the inner holes with one count and one set of parities are a *group*, and
have a bit each, in ascending order. There are as many inner holes as possible while every group still fits in
a word.

A jump adds a constant to each arrangement that allows it, so it keeps their order. It can therefore be played
on a whole word at once: extract the bits that allow it, and deposit them on the bits that they become.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import words
from coupsur.games.equipment.board import mask_of
from coupsur.games.families.pegs import Pegs
from coupsur.solvers.families.pegs.kernels import bit_sets

_WORD_BITS = 64


class Links(NamedTuple):
    """The jumps that join each word of a level to words of the level below, or to words of the level above."""

    half_bits: int  # a word's number is looked up in two halves of so many bits
    parity_bits: int
    parities: Array  # [half, its value]: the two halves' exclusive-or is the inner holes' parities
    allowed: Array  # [half, its value, batch of 64 jumps]: the jumps that this half allows
    useful: Array  # [group, batch of 64 jumps]: the jumps that some arrangement of the group allows
    flips: Array  # for each jump, the bits of the word's number that it changes
    masks: Array  # by group and jump: the bits of this word that allow it, and those of the other word
    origins: Array  # for each jump, the mask of its first hole
    landings: Array


class Layout:
    def __init__(self, rules: Pegs) -> None:
        self._rules = rules
        # A jump flips one hole of each colour, so it keeps the parity of the pegs on any two colours.
        self._checks = [colours[0] | other for _, colours in rules.colourings for other in colours[1:]]
        self._start_parities = self._parities(rules.start[0])
        self._inner, self._groups = self._choose_inner()
        self._outer = [hole for hole in range(rules.board.size) if hole not in self._inner]
        self.name = f"{mask_of(self._inner):x}"
        self.words = 1 << len(self._outer)  # the words in each level's bitmap

    def _parities(self, pegs: int) -> int:
        return sum((pegs & check).bit_count() % 2 << bit for bit, check in enumerate(self._checks))

    def _choose_inner(self) -> tuple[list[int], Array]:
        """Choose the inner holes, and return them with the group of each arrangement.

        Holes that few jumps use are preferred, since they leave the least work for each word.
        """
        jumps, holes = self._rules.jumps, range(self._rules.board.size)
        uses = [sum(hole in jump for jump in jumps) for hole in holes]

        def with_hole(groups: Array, hole: int) -> Array:
            return np.concatenate([groups, groups + (1 << len(self._checks)) ^ self._parities(1 << hole)])

        inner: list[int] = []
        groups = np.zeros(1, np.int64)
        while True:
            largest = {h: np.bincount(with_hole(groups, h)).max() for h in holes if h not in inner}
            fitting = [(uses[hole], size, hole) for hole, size in largest.items() if size <= _WORD_BITS]
            if not fitting:
                return inner, groups
            inner.append(min(fitting)[2])
            groups = with_hole(groups, inner[-1])

    @cached_property
    def _bits(self) -> Array:
        """For each arrangement of the inner holes, how many of its group come before it."""
        bits = np.empty_like(self._groups)
        for group in np.unique(self._groups):
            members = np.flatnonzero(self._groups == group)
            bits[members] = np.arange(len(members))
        return bits

    def place(self, pegs: int) -> tuple[int, int] | None:
        """The word and the bit of a position, or None if it is not in the start's class."""
        if self._parities(pegs) != self._start_parities:
            return None
        return _packed(pegs, self._outer), int(self._bits[_packed(pegs, self._inner)])

    @cached_property
    def to_children(self) -> Links:
        return self._links([jump.before for jump in self._rules.jumps])

    @cached_property
    def to_parents(self) -> Links:
        return self._links([jump.after for jump in self._rules.jumps])

    def _links(self, patterns: list[int]) -> Links:
        """`patterns` has, for each jump, the pegs that a position must have on its three holes."""
        jumps, arrangements = self._rules.jumps, np.arange(len(self._groups))
        masks = np.zeros((len(self._inner) + 1 << len(self._checks), len(jumps), 2), np.int64)
        for number, (jump, pattern) in enumerate(zip(jumps, patterns, strict=True)):
            holes = _packed(mask_of(jump), self._inner)
            here = arrangements[arrangements & holes == _packed(pattern, self._inner)]
            for side, members in enumerate((here, here ^ holes)):
                np.bitwise_or.at(masks[:, number, side], self._groups[here], 1 << self._bits[members])
        flips = words([_packed(mask_of(jump), self._outer) for jump in jumps])
        needed = words([_packed(pattern, self._outer) for pattern in patterns])
        half_bits = (len(self._outer) + 1) // 2
        values, shifts = np.arange(1 << half_bits), np.array([0, half_bits])[:, None]
        parities = np.zeros((2, len(values)), np.int64)
        parities[0] = self._start_parities
        for bit, check in enumerate(self._checks):
            parities ^= np.bitwise_count(values << shifts & _packed(check, self._outer)) % 2 << bit
        is_allowed = values[:, None] & (flips >> shifts)[:, None] == (needed >> shifts & values[-1])[:, None]
        return Links(
            half_bits,
            len(self._checks),
            parities,
            bit_sets(is_allowed),
            bit_sets(masks[:, :, 0] != 0),
            flips,
            masks,
            words([1 << jump.origin for jump in jumps]),
            words([jump.after for jump in jumps]),
        )


def _packed(pegs: int, holes: list[int]) -> int:
    """The pegs on these holes, as a number with a bit for each."""
    return sum((pegs >> hole & 1) << bit for bit, hole in enumerate(holes))
