"""Solve every position of a take-away game, in a table indexed by the position's mask.

In a values-only table, an entry is a word of 64 positions, with a bit set for each that is lost. Otherwise it
is one position's byte: r if lost in r plies, 255 - r if won in r. From the top, the rest of the mask splits
into

    chunk | block | entry

A chunk fits the cache, and is solved by one thread once the chunks with fewer counters are done. Moves
that leave a block are pulled into the whole block at once. Moves inside a block depend on each other, so
blocks with equally many counters are laid side by side, as lanes, and solved together in vectors.

Before an entry is settled it holds the best that its moves offer so far: the won positions, or the
largest 255 - byte.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.vectors import (
    LANES,
    below,
    count_bits,
    equal,
    greatest,
    load,
    loader,
    maximum,
    minimum,
    store,
    where,
)

WORD_CELLS = 6
BLOCK_CELLS = 6
BLOCK = 1 << BLOCK_CELLS
ALL = -1
STRIDE = LANES + 8  # padded, so that a column of the lanes does not crowd a few cache sets
LOST_BELOW = 128
MARGIN = BLOCK  # entries before the table, which a pull may read and ignore
TAKE = np.dtype([(part, np.int64) for part in ("entry", "word")])

_WORDS = 16  # this many words are settled at once, so that their vectors stay in registers
_load_words = loader(_WORDS)


class Pulls(NamedTuple):
    """The takes (moves) that leave a block. Those that remove no counter inside the block come first."""

    blocks: Array  # each take's chunk and block, padded to whole vectors with takes that are never legal
    whole: int  # how many are of that first kind, a multiple of LANES
    takes: Array
    kept: Array  # for each take, a block that is all ones where the take leads to a position


class TakePlan(NamedTuple):
    far: Pulls  # takes that leave the chunk
    near: Pulls  # those that leave only the block
    inner: Array  # those that leave only the entry: the legal ones of each entry in turn
    first_inner: Array  # where each entry's takes start in `inner`
    in_word: Array  # those inside a word, as plain masks, the smallest first
    fitting: Array  # for each number of counters in a word, how many of these can be added to it
    without: Array  # for each take inside a word, the positions that hold none of its counters
    layers: Array  # the positions inside a word, by their number of counters
    waves: Array  # a chunk's blocks, by their number of counters
    empty_is_lost: bool


@step
def _pull(table: Array, pulls: Pulls, block: int) -> None:
    """Update a block from the children that these takes lead to. Subtracting a take's mask plays it.

    `block` is numbered within the whole table.
    """
    mine, is_words = load(table, MARGIN + block * BLOCK), table.itemsize == 8
    for first in range(0, len(pulls.blocks), LANES):
        legal = equal(load(pulls.blocks, first) & ~block, 0)
        while legal and first < pulls.whole:
            theirs = load(table, MARGIN + (block - pulls.blocks[np.uint64(first + lowest(legal))]) * BLOCK)
            mine = mine | theirs if is_words else maximum(mine, theirs ^ ALL)
            legal &= legal - 1
        while legal:
            number = np.uint64(first + lowest(legal))
            take, kept = pulls.takes[number], load(pulls.kept[number], 0)
            theirs = load(table, MARGIN + (block - pulls.blocks[number]) * BLOCK - take.entry)
            mine = mine | (theirs & kept) << take.word if is_words else maximum(mine, (theirs ^ ALL) & kept)
            legal &= legal - 1
    store(table, MARGIN + block * BLOCK, mine)


@step
def _settle_words(plan: TakePlan, lanes: Array, entry: int, count: int, losses: Array) -> None:
    """Settle an entry's words, in order of the number of counters inside the word.

    A position that is not won by then is lost, and every position that has a take to it is won.
    """
    for first in range(0, count, _WORDS):
        won = _load_words(lanes, entry * STRIDE + first)
        for take in plan.inner[plan.first_inner[entry] : plan.first_inner[entry + 1]]:
            theirs = _load_words(lanes, (entry - take.entry) * STRIDE + first)
            won = won | (theirs & plan.without[np.uint64(take.word)]) << take.word
        for layer in range(WORD_CELLS + 1):
            lost = (won ^ ALL) & plan.layers[layer]
            losses[layer] += count_bits(lost)
            for word in plan.in_word[: plan.fitting[layer]]:
                won = won | (lost & plan.without[np.uint64(word)]) << word
        store(lanes, entry * STRIDE + first, won ^ ALL)


@step
def _settle_bytes(
    plan: TakePlan, lanes: Array, entry: int, has_empty: bool, losses: Array, longest: Array
) -> None:
    mine = load(lanes, entry * STRIDE)
    for take in plan.inner[plan.first_inner[entry] : plan.first_inner[entry + 1]]:
        mine = maximum(mine, load(lanes, (entry - take.entry) * STRIDE) ^ ALL)
    mine = where(below(mine, LOST_BELOW), mine + 1, mine - 1)
    if has_empty:
        mine = where(int(plan.empty_is_lost), 0, mine | ALL)
    losses[0] += popcount(below(mine, LOST_BELOW))
    longest[0] = max(longest[0], greatest(minimum(mine, mine ^ ALL)))
    store(lanes, entry * STRIDE, mine)


@step
def _settle(
    table: Array, plan: TakePlan, base: int, blocks: Array, lanes: Array, losses: Array, longest: Array
) -> None:
    """Solve up to LANES blocks. Spare lanes are filled with wins, so they add no loss."""
    for lane in range(len(blocks)):
        block = table[base + blocks[lane] * BLOCK :]
        for entry in range(BLOCK):
            lanes[np.uint64(entry * STRIDE + lane)] = block[entry]
    for entry in range(BLOCK):
        lanes[entry * STRIDE + len(blocks) : entry * STRIDE + LANES] = ALL
        tier, has_empty = popcount(blocks[0]) + popcount(entry), base == MARGIN and blocks[0] + entry == 0
        if table.itemsize == 8:
            lanes[0] |= has_empty and not plan.empty_is_lost
            _settle_words(plan, lanes, entry, len(blocks), losses[tier:])
        else:
            _settle_bytes(plan, lanes, entry, has_empty, losses[tier:], longest[tier:])
    for lane in range(len(blocks)):
        block = table[base + blocks[lane] * BLOCK :]
        for entry in range(BLOCK):
            block[entry] = lanes[np.uint64(entry * STRIDE + lane)]


@kernel
def solve_chunk(
    table: Array, plan: TakePlan, chunk: int, lanes: Array, losses: Array, longest: Array
) -> None:
    """Solve a chunk that holds zeros. `losses` and `longest` are indexed by the counters inside the chunk."""
    blocks = len(plan.waves)
    for block in range(blocks):  # in order, since these takes read memory that is not in the cache
        _pull(table, plan.far, chunk * blocks + block)
    start = 0
    while start < blocks:
        stop = start
        while stop < min(start + LANES, blocks) and popcount(plan.waves[stop]) == popcount(plan.waves[start]):
            _pull(table, plan.near, chunk * blocks + plan.waves[stop])
            stop += 1
        _settle(table, plan, MARGIN + chunk * blocks * BLOCK, plan.waves[start:stop], lanes, losses, longest)
        start = stop
