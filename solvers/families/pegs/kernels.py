"""Jumps on masks, up to symmetry. A *level* is a sorted array of canonical positions with equal pegs.

A jump is an exclusive-or, and so is its image. So a position's images are found once, and each child's are
one vector operation away.

Most children can be reached by many orders of the same jumps, and `expand` skips most of those. Jumps are
ranked, with the same rank for all images of a jump. A position carries a *tag* in its low bits, which names a
jump that led to it, or is 0. It then skips each jump that ranks above that one and shares no cell with it,
because the two can be played in the other order, which ends on the lower rank. So each child is still listed
by the lowest jump that leads to it, provided that no position has been dropped from a level.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.vectors import aligned, least_signed, loader, store
from coupsur.games.contract.rules import words
from coupsur.games.equipment.board import Permutation, mask_of
from coupsur.games.equipment.symmetry import TABLE_WORDS, permutation_tables
from coupsur.games.families.pegs import Pegs

_VECTOR = 8  # images are padded to a multiple of this, with repeats
_load = loader(_VECTOR)
_JUMP_BITS = 32
SPARE = 4  # places after the last child, which `expand` may write
LIMB_BITS, LIMBS = 52, 8  # a count of solutions passes 64 bits on large boards


class Geometry(NamedTuple):
    tables: Array  # [byte of the mask, its value, symmetry]: the image of that byte
    # [batch of 64 jumps, byte of the mask, its value]: the jumps that it allows.
    allowed: Array
    before: Array  # for each jump, the pegs that it needs
    cells: Array  # for each jump, the three cells that it flips
    cell_images: Array  # by jump and symmetry
    origins: Array  # for each jump, the mask of its first cell


def geometry(rules: Pegs, symmetries: Sequence[Permutation]) -> Geometry:
    padded = _padded(symmetries)
    before, cells = (
        words([jump.before for jump in rules.jumps]),
        words([mask_of(jump) for jump in rules.jumps]),
    )
    images = words([[mask_of(s[cell] for cell in jump) for s in padded] for jump in rules.jumps])
    shifts = np.arange(0, rules.board.size, 8)[:, None, None]
    tables = permutation_tables(padded).reshape(-1, TABLE_WORDS // 256, 256)[:, : len(shifts)]
    allowed = bit_sets(np.arange(256)[:, None] & cells >> shifts == before >> shifts & 255)
    return Geometry(
        _aligned_copy(tables.transpose(1, 2, 0)),
        _aligned_copy(allowed.transpose(2, 0, 1)),
        before,
        cells,
        _aligned_copy(images.reshape(-1, len(padded))),
        words([1 << jump.origin for jump in rules.jumps]),
    )


class Tags(NamedTuple):
    bits: int  # 0 where the board leaves no room for a tag
    flips: Array  # by jump and symmetry: the image of its cells, tagged with the image of the jump
    wanted: Array  # by tag, a bit for each jump that is not skipped


def tags_for(rules: Pegs, symmetries: Sequence[Permutation], shape: Geometry) -> Tags:
    bits, cells = len(rules.jumps).bit_length(), shape.cells
    images = [[tuple(s[cell] for cell in jump) for s in _padded(symmetries)] for jump in rules.jumps]
    ranks = np.unique([min(its) for its in images], axis=0, return_inverse=True)[1].ravel()
    order = np.argsort(ranks, kind="stable")
    is_kept = (ranks <= ranks[order, None]) | (cells & cells[order, None] != 0)
    wanted = bit_sets(np.vstack([np.ones(len(order), bool), is_kept]))
    if rules.board.size + bits >= 64:
        return Tags(0, shape.cell_images, wanted)
    tag_of = {tuple(rules.jumps[jump]): tag for tag, jump in enumerate(order, start=1)}
    tags = np.array([[tag_of[image] for image in its] for its in images], np.int64)
    return Tags(
        bits, _aligned_copy(shape.cell_images << bits | tags.reshape(shape.cell_images.shape)), wanted
    )


def bit_sets(flags: Array) -> Array:
    """Pack the last axis into words."""
    padding = [(0, 0)] * (flags.ndim - 1) + [(0, -flags.shape[-1] % 64)]
    return np.packbits(np.pad(flags, padding), axis=-1, bitorder="little").view("<i8")


def _padded(symmetries: Sequence[Permutation]) -> list[Permutation]:
    return [*symmetries, *[symmetries[0]] * (-len(symmetries) % _VECTOR)]


def _aligned_copy(array: Array) -> Array:
    (copy := aligned(array.size).reshape(array.shape))[...] = array
    return copy


def image_buffer(shape: Geometry) -> Array:
    return image_buffers(shape, 1)[0]


def image_buffers(shape: Geometry, count: int) -> Array:
    return aligned(count * shape.cell_images.shape[1]).reshape(count, -1)


@step
def _find_images(shape: Geometry, pegs: int, shift: int, images: Array) -> None:
    for first in range(0, len(images), _VECTOR):
        found = _load(shape.tables[0, np.uint64(pegs & 255)], first)
        for byte in range(1, len(shape.tables)):
            found = found | _load(shape.tables[byte, np.uint64(pegs >> 8 * byte & 255)], first)
        store(images, first, found << shift)


@step
def _least_after(images: Array, flips: Array) -> int:
    least = least_signed(_load(images, 0) ^ _load(flips, 0))
    for first in range(_VECTOR, len(images), _VECTOR):
        least = min(least, least_signed(_load(images, first) ^ _load(flips, first)))
    return least


@step
def _open_jumps(allowed: Array, pegs: int) -> int:
    """Of 64 jumps, those that can be played."""
    found = -1
    for byte in range(len(allowed)):
        found &= allowed[byte, np.uint64(pegs >> 8 * byte & 255)]
    return found


@kernel
def least_images(shape: Geometry, positions: Array, images: Array, out: Array) -> None:
    for row in range(len(positions)):
        _find_images(shape, positions[row], 0, images)
        out[row] = images[0]
        for image in images:
            out[row] = min(out[row], image)


@step
def _list_bits(bits: int, base: int, out: Array, count: int) -> int:
    """Append `base` plus the index of each bit.

    It writes SPARE items at a time, so that its loop is well predicted.
    """
    end = count + popcount(bits)
    while True:
        for _ in range(SPARE):
            out[np.uint64(count)], bits, count = base + lowest(bits), bits & (bits - 1), count + 1
        if count >= end:
            return end


@kernel
def expand(shape: Geometry, tags: Tags, level: Array, flip: int, images: Array, out: Array) -> int:
    """List the tagged children of tagged positions, duplicates included, and return their number.

    With the full board as `flip`, it lists the parents of positions whose tag is 0, since undoing a jump is
    playing it with pegs and holes exchanged. `images` has a row for each position of a batch. The batch's
    moves are listed first, and then played.
    """
    count, listed = 0, 0
    for first in range(0, len(level), len(images)):
        for row in range(min(len(images), len(level) - first)):
            item = level[np.uint64(first + row)]
            pegs, wanted = item >> tags.bits, tags.wanted[np.uint64(item & (1 << tags.bits) - 1)]
            _find_images(shape, pegs, tags.bits, images[row])
            for word in range(len(wanted)):
                jumps = _open_jumps(shape.allowed[word], pegs ^ flip) & wanted[word]
                listed = _list_bits(jumps, row << _JUMP_BITS | 64 * word, out, listed)
        for child in range(count, listed):
            move = out[np.uint64(child)]
            flips = tags.flips[np.uint64(move & (1 << _JUMP_BITS) - 1)]
            out[np.uint64(child)] = _least_after(images[np.uint64(move >> _JUMP_BITS)], flips)
        count = listed
    return count


@kernel
def drop_repeats(ascending: Array, tag_bits: int) -> int:
    """Move the distinct positions to the front, each with its least tag, and count them."""
    count, last = 0, -1
    for item in ascending:
        ascending[np.uint64(count)] = item
        count += item >> tag_bits != last
        last = item >> tag_bits
    return count


@kernel
def keep_members(level: Array, masks: Array) -> int:
    """Move to the front the masks that are in the level, and count them. Both arrays must be sorted."""
    count, row, at = 0, 0, 0
    while row < len(masks) and at < len(level):
        mask, held = masks[np.uint64(row)], level[np.uint64(at)]
        masks[np.uint64(count)] = mask
        count, row, at = count + (mask == held), row + (mask <= held), at + (mask >= held)
    return count


@kernel
def spread(level: Array, planes: Array, out: Array) -> None:
    """Sum a weight over each position's pegs.

    `planes[b]` is the mask of the cells whose weight has bit `b` set.
    """
    for row in range(len(level)):
        total = 0
        for bit in range(len(planes)):
            total += popcount(level[row] & planes[bit]) << bit
        out[row] = total


@step
def _place(level: Array, pegs: int) -> int:
    low, high = 0, len(level)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if level[middle] <= pegs else (low, middle)
    return low if high and level[low] == pegs else -1


class Paths(NamedTuple):
    """The solutions of the winning positions of one level. Each array has an item for each position."""

    positions: Array
    solutions: Array  # how many, as a big integer in limbs
    fewest: Array  # the fewest moves, where a run of jumps by one peg is one move
    openers: Array  # the pegs that can begin a solution of that many moves


@kernel
def trace(shape: Geometry, upper: Paths, lower: Paths, images: Array, start: int, stop: int) -> None:
    """Fill in these positions of a level from the level below."""
    for row in range(start, stop):
        pegs, solutions, fewest, openers = upper.positions[row], upper.solutions[row], 1 << 30, 0
        _find_images(shape, pegs, 0, images)
        for jump in range(len(shape.cells)):
            if pegs & shape.cells[jump] != shape.before[jump]:
                continue
            least = _least_after(images, shape.cell_images[jump])
            child = _place(lower.positions, least)
            if child < 0:
                continue
            for limb in range(LIMBS):
                solutions[limb] += lower.solutions[child, limb]
            symmetry = 0
            while images[symmetry] ^ shape.cell_images[jump, symmetry] != least:
                symmetry += 1
            landing = least & shape.cell_images[jump, symmetry]
            moves = lower.fewest[child] + (landing & lower.openers[child] == 0)
            if moves <= fewest:
                fewest, openers = moves, shape.origins[jump] | (openers if moves == fewest else 0)
        for limb in range(LIMBS - 1):
            solutions[limb + 1] += solutions[limb] >> LIMB_BITS
            solutions[limb] &= (1 << LIMB_BITS) - 1
        upper.fewest[row], upper.openers[row] = fewest, openers
