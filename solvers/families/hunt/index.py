"""The index: the mapping between positions and their places in a tier's array.

A tier has one block for each arrangement of the hunters, up to symmetry. The board is cut in two halves,
each a union of orbits, so that a symmetry keeps every cell in its half. In a block, the positions with the
same number of prey in the inner half form a matrix: the outer prey choose the row, and the inner the column.

    tier    | block 0 | block 1 | ...
    block   | no prey inside | one | two | ... | padding
    matrix  | row 0: columns 0, 1, ... | row 1 | ...

So a move, with the symmetry that follows it, sends rows to rows and columns to columns. Rows and columns are
numbered in the order of their *closed-up* masks: the masks of the prey with the hunters' cells squeezed out.
"""

from itertools import combinations, pairwise
from math import comb
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import deposit, extract, lowest, popcount, prefetch
from coupsur.games.compiling.jit import Array, Sized, kernel, step
from coupsur.games.equipment.board import mask_of
from coupsur.games.equipment.symmetry import TABLE_WORDS, permutation_tables, permute, permute_bytes
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.games.families.hunt.rules import Hunt
from coupsur.solvers.families.hunt.endings import endings

SEGMENT = 512  # blocks are padded to a multiple of this
MOST_HALF = 20  # cells
MASK_BYTES = 2 * MOST_HALF // 8  # enough for a mask of the whole board
MOST_ARRANGEMENTS = 1 << 17
_LOW_BITS, _COUNTS = 10, 12  # the bits in a mask's low part, and a bound on how many are set
_ROWS_AHEAD = 16
_SPAN = 32  # the width of the small tables below, which is more than any half


Span = tuple[int, int]  # the start and stop of a range of a tier's indexes


def cut(span: Span, size: int) -> list[Span]:
    return [(start, min(start + size, span[1])) for start in range(*span, size)]


class Blocks(NamedTuple):
    """The tables of the index that are the same for every tier."""

    hunters: Array  # the mask of the hunters in each block
    inner: Array  # each block's free cells in the inner half
    outer: Array
    masks: Array  # closed-up masks by number of bits, then by rank
    low_ranks: Array  # indexed by the low bits, the first of two terms that add up to a mask's rank
    high_ranks: Array  # the second term, indexed by the high bits and the count of the low ones
    first_mask: Array  # where each number of bits starts in `masks`
    choose: Array  # binomials, at n * _SPAN + k
    tables: Array  # the symmetries, as tables that permute a mask
    endings: Array  # see `endings.py`


class TierShape(NamedTuple):
    """The layout of one tier's array."""

    prey: int
    size: int  # the number of positions in a block
    stride: int  # the distance from one block to the next, padding included
    starts: Array  # the offset of each matrix in a block, at inner cells * _SPAN + inner prey

    def padded(self, stop: int) -> int:
        """The end of a span, with the padding that follows if it ends a block."""
        return stop + self.stride - self.size if stop % self.stride == self.size else stop


class Places(NamedTuple):
    """Arrangements of the hunters, numbered in the order of their masks."""

    ranks: Array  # what the n-th hunter adds to that number, on each cell
    blocks: Array
    symmetries: Array  # the symmetry that takes each arrangement to its block


def halves(rules: Hunt) -> tuple[int, int]:
    """Split the board in two: each orbit, the largest first, goes to the half that has fewer cells."""
    orbits = {mask_of(symmetry[cell] for symmetry in rules.symmetries) for cell in range(rules.board.size)}
    masks = [0, 0]
    for orbit in sorted(orbits, key=lambda orbit: (-orbit.bit_count(), orbit)):
        masks[masks[1].bit_count() < masks[0].bit_count()] |= orbit
    return masks[0], masks[1]


def can_index(rules: Hunt) -> bool:
    is_small = comb(rules.board.size, rules.chase.hunters) <= MOST_ARRANGEMENTS
    return is_small and max(half.bit_count() for half in halves(rules)) <= MOST_HALF


class Index:
    def __init__(self, rules: Hunt) -> None:
        self.rules, self._free = rules, rules.board.size - rules.chase.hunters
        self.permutations = np.array(rules.symmetries)
        self._arrangements = np.sort(
            [mask_of(c) for c in combinations(range(rules.board.size), rules.chase.hunters)]
        )
        images = self.images(self._arrangements)
        self._symmetry = np.argmin(images, axis=0)
        chosen = images[self._symmetry, np.arange(len(self._arrangements))]
        hunters, self._block, self.weights = np.unique(chosen, return_inverse=True, return_counts=True)
        ranks = [[comb(cell, n + 1) for cell in range(rules.board.size)] for n in range(rules.chase.hunters)]
        self.places = Places(np.array(ranks), self._block, self._symmetry)
        inner, outer = halves(rules)
        bits = np.bitwise_count(np.arange(1 << max(inner.bit_count(), outer.bit_count())))
        masks = np.argsort(bits, kind="stable").astype(np.uint32)
        first_mask, rank = np.searchsorted(bits[masks], np.arange(_SPAN)), np.empty(len(masks), np.uint32)
        rank[masks] = np.arange(len(masks)) - first_mask[bits[masks]]
        lows = np.arange(min(len(rank), 1 << _LOW_BITS))
        highs = np.arange(0, len(rank), len(lows))[:, None] | (1 << np.arange(_COUNTS).clip(0, _LOW_BITS)) - 1
        choose = np.array([comb(n, k) for n in range(_SPAN) for k in range(_SPAN)])
        tables = permutation_tables(rules.symmetries)
        self.blocks = Blocks(
            hunters,
            inner & ~hunters,
            outer & ~hunters,
            masks,
            rank[lows].astype(np.uint16),
            rank[highs & len(rank) - 1].ravel(),
            first_mask,
            choose,
            tables,
            endings(rules.chase),
        )

    def images(self, masks: Array) -> Array:
        """The image of each mask under each symmetry, indexed by symmetry and then by mask."""
        return (1 << self.permutations) @ (masks >> np.arange(self.rules.board.size)[:, None] & 1)

    def place(self, hunters: Array) -> tuple[Array, Array]:
        """The block of each arrangement, and the symmetry that takes it there."""
        found = np.searchsorted(self._arrangements, hunters)
        return self._block[found], self._symmetry[found]

    def shape(self, prey: int) -> TierShape:
        starts = np.zeros((_SPAN, _SPAN), np.int64)
        for cells in set(np.bitwise_count(self.blocks.inner).tolist()):
            sizes = [
                comb(cells, k) * comb(self._free - cells, prey - k) if k <= prey else 0
                for k in range(_SPAN - 1)
            ]
            starts[cells, 1:] = np.cumsum(sizes)
        size = comb(self._free, prey)
        return TierShape(prey, size, -(-size // SEGMENT) * SEGMENT, starts.ravel())

    def length(self, prey: int) -> int:
        """The length of a tier's array, padding included."""
        return len(self.weights) * (-(-comb(self._free, prey) // SEGMENT) * SEGMENT)

    def locate(self, shape: TierShape, positions: Array, rows: Array) -> Array:
        """The indexes of these rows of `positions`."""
        out = np.empty(len(rows), np.int64)
        _locate(self.blocks, shape, self.places, np.ascontiguousarray(positions), rows, out)
        return out

    def spans(self, shape: TierShape, size: int, together: int, blocks: range | None = None) -> list[Span]:
        """Spans of whole rows that cover a tier, or these blocks of it.

        A block of more than `size` positions is cut into several spans. Smaller blocks are joined into spans
        of up to `together` positions, which include the padding between them.
        """
        blocks, stride = blocks or range(len(self.weights)), shape.stride
        if shape.size <= size:
            step = max(together // stride, 1)
            return [
                (b * stride, (min(b + step, blocks.stop) - 1) * stride + shape.size) for b in blocks[::step]
            ]
        cuts = ([block * stride + cut for cut in self._cuts(shape, block, size)] for block in blocks)
        return [span for block in cuts for span in pairwise(block)]

    def _cuts(self, shape: TierShape, block: int, size: int) -> list[int]:
        """Offsets that cut a block between rows, about every `size` positions, with its two ends."""
        cells = int(self.blocks.inner[block]).bit_count()
        starts, wanted = shape.starts[cells * _SPAN :][:_SPAN], np.arange(0, shape.size, size)
        inside = np.searchsorted(starts, wanted, side="right") - 1
        columns = self.blocks.choose[cells * _SPAN + inside]
        return sorted({*(wanted - (wanted - starts[inside]) % columns).tolist(), shape.size})


@step
def matrix(blocks: Blocks, shape: TierShape, block: int, inside: int) -> tuple[int, int]:
    """Where the matrix with this many inner prey starts in its block, and its number of columns."""
    at = np.uint64(popcount(blocks.inner[np.uint64(block)]) * _SPAN + inside)
    return shape.starts[at], blocks.choose[at]


@step
def rows_in(blocks: Blocks, shape: TierShape, block: int, inside: int) -> int:
    """The number of rows of a matrix, which must not be empty."""
    return blocks.choose[np.uint64(popcount(blocks.outer[np.uint64(block)]) * _SPAN + shape.prey - inside)]


@step
def rows_within(
    blocks: Blocks, shape: TierShape, block: int, inside: int, start: int, stop: int
) -> tuple[int, int]:
    """The first row of a matrix that lies between two indexes of the tier, and how many do."""
    first, columns = matrix(blocks, shape, block, inside)
    base = block * shape.stride
    low, high = max(base + first, start), min(base + matrix(blocks, shape, block, inside + 1)[0], stop)
    return ((low - base - first) // columns, (high - low) // columns) if low < high else (0, 0)


@step
def rank_of(blocks: Blocks, mask: int) -> Sized:
    """The rank of a closed-up mask among the masks with the same number of bits."""
    low = mask & (1 << _LOW_BITS) - 1
    high = (mask >> _LOW_BITS) * _COUNTS + popcount(low)
    return np.int64(blocks.low_ranks[np.uint64(low)]) + np.int64(blocks.high_ranks[np.uint64(high)])


@step
def index_of(blocks: Blocks, shape: TierShape, block: int, prey: int) -> int:
    inner = extract(prey, blocks.inner[np.uint64(block)])
    outer = extract(prey, blocks.outer[np.uint64(block)])
    start, columns = matrix(blocks, shape, block, popcount(inner))
    return block * shape.stride + start + rank_of(blocks, outer) * columns + rank_of(blocks, inner)


@step
def closed_up(blocks: Blocks, bits: int, rank: int) -> Sized:
    return np.int64(blocks.masks[np.uint64(blocks.first_mask[np.uint64(bits)] + rank)])


@step
def matrix_at(blocks: Blocks, shape: TierShape, block: int, offset: int) -> int:
    """The number of inner prey at an offset in a block."""
    inside = 0
    while matrix(blocks, shape, block, inside + 1)[0] <= offset:
        inside += 1
    return inside


@step
def prey_at(blocks: Blocks, shape: TierShape, block: int, inside: int, offset: int) -> int:
    start, columns = matrix(blocks, shape, block, inside)
    row = np.int64(np.uint64(offset - start) // np.uint64(columns))
    inner, outer = (
        closed_up(blocks, inside, offset - start - row * columns),
        closed_up(blocks, shape.prey - inside, row),
    )
    return deposit(inner, blocks.inner[block]) | deposit(outer, blocks.outer[block])


@step
def turned(blocks: Blocks, symmetry: int, mask: int) -> int:
    return permute(blocks.tables, symmetry * TABLE_WORDS, mask) if symmetry else mask


@step
def rank_of_hunters(places: Places, hunters: int) -> int:
    rank = 0
    for member in range(len(places.ranks)):
        rank, hunters = rank + places.ranks[member, np.uint64(lowest(hunters))], hunters & (hunters - 1)
    return rank


@step
def index_at(blocks: Blocks, shape: TierShape, places: Places, prey: int, hunters: int) -> int:
    rank = rank_of_hunters(places, hunters)
    block, symmetry = places.blocks[np.uint64(rank)], places.symmetries[np.uint64(rank)]
    image = permute_bytes(blocks.tables, symmetry * TABLE_WORDS, prey, places.ranks.shape[1] + 7 >> 3)
    return index_of(blocks, shape, block, image)


@kernel
def _locate(
    blocks: Blocks, shape: TierShape, places: Places, positions: Array, rows: Array, out: Array
) -> None:
    for at in range(len(rows)):
        prefetch(positions[np.uint64(rows[min(at + _ROWS_AHEAD, len(rows) - 1)])], 0)
        position = positions[np.uint64(rows[at])]
        out[at] = index_at(blocks, shape, places, position[PREY], position[HUNTERS])


@kernel
def position_at(blocks: Blocks, shape: TierShape, index: int) -> tuple[int, int]:
    """The masks of the prey and of the hunters in the position at an index."""
    block, offset = index // shape.stride, index % shape.stride
    return prey_at(blocks, shape, block, matrix_at(blocks, shape, block, offset), offset), blocks.hunters[
        block
    ]
