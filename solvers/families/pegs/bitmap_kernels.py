"""Jumps on the bitmaps of levels, a word at a time. layout.py says where each position has its bit.

A *level* is the set of positions with a given number of pegs. Each kernel fills in some words of one level,
and only reads the adjacent level, so threads need no locks.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import deposit, extract, lowest, popcount
from coupsur.games.compiling.jit import Array, Sized, kernel, step
from coupsur.solvers.families.pegs.layout import Links

_MOVES_SHIFT = 56  # the bits below are a mask of holes; a board with more holes would not fit in any memory
_UNSOLVED = 127 << _MOVES_SHIFT


@step
def _halves(links: Links, number: int) -> tuple[Sized, Sized]:
    return np.uint64(number & (1 << links.half_bits) - 1), np.uint64(number >> links.half_bits)


@step
def _group(links: Links, number: int, pegs: int) -> int:
    """The group of this word of a level. It is out of range if no position of the level has the word."""
    low, high = _halves(links, number)
    return (pegs - popcount(number)) << links.parity_bits | links.parities[0, low] ^ links.parities[1, high]


@step
def _open_jumps(links: Links, number: int, group: Sized, batch: int) -> int:
    """Of one batch of 64 jumps, those that some position of the word allows."""
    low, high = _halves(links, number)
    return links.allowed[0, low, batch] & links.allowed[1, high, batch] & links.useful[group, batch]


@kernel
def keep_linked(links: Links, pegs: int, other: Array, level: Array, start: int, stop: int) -> int:
    """In these words of a level, keep only the positions that are one jump from a position of `other`.

    Count them.
    """
    count = 0
    for number in range(start, stop):
        candidates, linked = level[np.uint64(number)], 0
        if not candidates:
            continue
        group = _group(links, number, pegs)
        if 0 <= group < len(links.masks):
            masks = links.masks[np.uint64(group)]
            for batch in range(links.useful.shape[1]):
                jumps = _open_jumps(links, number, np.uint64(group), batch)
                while jumps:
                    jump, jumps = np.uint64(64 * batch + lowest(jumps)), jumps & (jumps - 1)
                    there = other[np.uint64(number ^ links.flips[jump])]
                    linked |= deposit(extract(there, masks[jump, 1]), masks[jump, 0])
        level[np.uint64(number)] = candidates & linked
        count += popcount(candidates & linked)
    return count


class Tally(NamedTuple):
    """The winning positions of a level. Each has a row, in the order of their bits."""

    bitmap: Array
    firsts: Array  # for each word that is not 0, the row of its first position
    # Word 0 is the fewest moves, above a mask of the pegs that can begin them; then the count of solutions,
    # in limbs.
    rows: Array
    fewest: Array  # a copy of the fewest moves in bytes, kept after the rest is freed


@step
def _add_child(row: Array, child: Array, origin: int, landing: int) -> None:
    """Add a winning child to a position's row.

    The jump costs no extra move if the peg that lands can begin one of the child's shortest solutions.
    """
    moves, best = (child[0] >> _MOVES_SHIFT) + (child[0] & landing == 0), row[0] >> _MOVES_SHIFT
    kept = moves << _MOVES_SHIFT if moves < best else row[0]
    row[0] = kept | origin * (moves <= best)
    for limb in range(1, len(child)):
        row[limb] += child[limb]


@step
def _pairs(links: Links, group: Sized, jump: Sized, word: int, other: int) -> int:
    """Of the arrangements that allow a jump, those set in `word` whose child is set in `other`."""
    return extract(word, links.masks[group, jump, 0]) & extract(other, links.masks[group, jump, 1])


@step
def _winning_jumps(links: Links, number: int, group: Sized, batch: int, word: int, below: Array) -> int:
    """Of one batch of 64 jumps, those that win for some position of the word.

    It has no branch on the data, so the reads of `below` can overlap.
    """
    jumps, found = _open_jumps(links, number, group, batch), 0
    while jumps:
        jump = np.uint64(64 * batch + lowest(jumps))
        other = below[np.uint64(number ^ links.flips[jump])]
        found |= (_pairs(links, group, jump, word, other) != 0) << lowest(jumps)
        jumps &= jumps - 1
    return found


@step
def _add_jump(links: Links, group: Sized, jump: Sized, number: int, upper: Tally, lower: Tally) -> None:
    """Add to each position of a word the winning child that this jump gives it."""
    target = np.uint64(number ^ links.flips[jump])
    word, other = upper.bitmap[np.uint64(number)], lower.bitmap[target]
    pairs = _pairs(links, group, jump, word, other)
    parents = extract(deposit(pairs, links.masks[group, jump, 0]), word)  # a bit for each row of the word
    children = extract(deposit(pairs, links.masks[group, jump, 1]), other)
    first, first_child = upper.firsts[np.uint64(number)], lower.firsts[target]
    origin, landing = links.origins[jump], links.landings[jump]
    while parents:
        row, child = np.uint64(first + lowest(parents)), np.uint64(first_child + lowest(children))
        _add_child(upper.rows[row], lower.rows[child], origin, landing)
        parents &= parents - 1
        children &= children - 1


@step
def _carry(row: Array, limb_bits: int) -> None:
    for limb in range(1, len(row) - 1):
        row[limb + 1] += row[limb] >> limb_bits
        row[limb] &= (1 << limb_bits) - 1


@kernel
def tally(
    links: Links, pegs: int, upper: Tally, lower: Tally, limb_bits: int, start: int, stop: int, first: int
) -> int:
    """Fill in the rows of these words, which start at row `first` and must be zero.

    Return the largest top limb.
    """
    largest = 0
    for number in range(start, stop):
        word = upper.bitmap[np.uint64(number)]
        if not word:
            continue
        count = popcount(word)
        upper.firsts[np.uint64(number)], group = first, np.uint64(_group(links, number, pegs))
        for row in range(first, first + count):
            upper.rows[np.uint64(row), 0] = _UNSOLVED
        for batch in range(links.useful.shape[1]):
            jumps = _winning_jumps(links, number, group, batch, word, lower.bitmap)
            while jumps:
                _add_jump(links, group, np.uint64(64 * batch + lowest(jumps)), number, upper, lower)
                jumps &= jumps - 1
        for row in range(first, first + count):
            filled = upper.rows[np.uint64(row)]
            _carry(filled, limb_bits)
            upper.fewest[np.uint64(row)], largest = filled[0] >> _MOVES_SHIFT, max(largest, filled[-1])
        first += count
    return largest
