"""A set of a hunt's positions, all with one side to move, as one bit for each place in the tiers' index.

The stages are laid end to end, and a position's key is the number of its bit. When a symmetry leaves the
hunters in place, the index holds a position's images separately. The key is then that of the image with the
least mask of prey.
"""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.bits import (
    atomic_and,
    atomic_load,
    atomic_or,
    compare_and_swap,
    lowest,
    popcount,
    prefetch,
)
from coupsur.games.compiling.jit import Array, Sized, kernel, step
from coupsur.games.compiling.vectors import aligned, least, loader
from coupsur.games.contract.rules import State
from coupsur.games.equipment.symmetry import TABLE_WORDS
from coupsur.games.families.hunt.chase import CAPTURED, HUNTERS, PREY, SIDE
from coupsur.games.families.hunt.rules import Hunt
from coupsur.solvers.families.hunt.index import (
    SEGMENT,
    Blocks,
    Index,
    Places,
    TierShape,
    can_index,
    index_of,
    matrix,
    matrix_at,
    prey_at,
    rank_of_hunters,
)
from coupsur.solvers.families.hunt.table import Stage, TierTable
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.strategies.contract import Marks

OVER = -1  # the key of a position in none of the stages, as when its captures have ended the game
_BATCH = 1 << 13  # positions; their replies stay in the processor's cache
_SPAN = 1 << 18  # words of bits, which one thread sweeps
_AHEAD = 24
_LANES = 8  # the most symmetries that a board has
_load = loader(_LANES)
_LINE = SEGMENT // 64  # the words that share one entry in the running count of set bits


class Layout(NamedTuple):
    blocks: Blocks
    places: Places
    # For each byte of a mask and each value of it, its image under every symmetry, side by side.
    images: Array
    barred: Array  # by block and symmetry, all ones in each lane whose symmetry misses the block
    offsets: Array  # the first key of each stage, by prey and captured; OVER where there is none
    strides: Array  # the `stride` and `starts` of each `TierShape`, by number of prey
    starts: Array


class Keys:
    """Maps positions to keys, for the stages that can follow a root, in the order that play reaches them.

    It uses the table's index, and reads none of its values.
    """

    def __init__(self, table: TierTable, root: State) -> None:
        rules, index = table.rules, table.index
        self.table, stages = table, _stages_from(table, Stage(root[PREY].bit_count(), root[CAPTURED]))
        self.spans: dict[Stage, range] = {}
        offsets, self.size = np.full((rules.board.size + 1, rules.chase.captures + 1), OVER), 0
        for stage in sorted(stages, key=table.solving_order, reverse=True):
            self.spans[stage] = range(self.size, self.size + index.length(stage.prey))
            offsets[stage], self.size = self.size, self.spans[stage].stop
        shapes = [table.shape(prey) for prey in range(max(stages).prey + 1)]
        strides, starts = np.array([s.stride for s in shapes]), np.array([s.starts for s in shapes])
        self.layout = Layout(index.blocks, index.places, *_lanes(index), offsets, strides, starts)

    def of(self, positions: Array, side: int) -> Array:
        keys = np.empty(len(positions), np.int64)
        _keys(self.layout, side, np.ascontiguousarray(positions), keys)
        return keys


def _lanes(index: Index) -> tuple[Array, Array]:
    """The `images` and `barred` of a layout. A board with fewer symmetries repeats them."""
    lanes, cells = np.arange(_LANES) % len(index.permutations), index.permutations.shape[1]
    images = aligned(TABLE_WORDS * _LANES)
    images[:] = index.blocks.tables.reshape(-1, TABLE_WORDS)[lanes].T.ravel()
    undone = np.argsort(index.permutations, axis=1)
    stands = index.blocks.hunters[:, None] >> np.arange(cells) & 1
    # Take the arrangement that a symmetry maps to a block, and apply each lane's symmetry to it. The result
    # is indexed by block, symmetry and lane.
    turned = np.einsum("bc,slc->bsl", stands, 1 << index.permutations[lanes][:, undone].swapaxes(0, 1))
    barred = np.full((len(stands), _LANES, _LANES), -1)
    barred[:, : len(undone)] = np.where(turned == index.blocks.hunters[:, None, None], 0, -1)
    return images, barred.ravel()


def _stages_from(table: TierTable, first: Stage) -> list[Stage]:
    stages = [first]
    for stage in stages:
        following = [table.after_drop(stage)] * table.drops(stage)
        following += [table.after_capture(stage)] * table.plays_on_after_capture(stage)
        stages += [its for its in following if its not in stages]
    return stages


def marks(rules: Hunt, root: State, side: int, run: Run) -> Marks | None:
    """An empty set for positions that can follow the root, with this side to move."""
    if rules.chase.has_goals or not can_index(rules):
        return None
    return TierMarks(Keys(TierTable(rules, run), root), side, run, False)


@step
def block_of(layout: Layout, hunters: int) -> Sized:
    return layout.places.blocks[np.uint64(rank_of_hunters(layout.places, hunters))]


@step
def _byte(layout: Layout, mask: int, byte: int) -> Any:
    return _load(layout.images, (byte * 256 + (mask >> 8 * byte & 255)) * _LANES)


@step
def _key(layout: Layout, rank: int, position: Array) -> int:
    """`rank` is the rank of the hunters' arrangement. A board has at most 40 cells, which is five bytes."""
    mask, prey = position[PREY], np.uint64(popcount(position[PREY]))
    offset, block = layout.offsets[prey, np.uint64(position[CAPTURED])], layout.places.blocks[np.uint64(rank)]
    if offset == OVER:
        return OVER
    images = _load(layout.barred, (block * _LANES + layout.places.symmetries[np.uint64(rank)]) * _LANES)
    images = images | _byte(layout, mask, 0) | _byte(layout, mask, 1) | _byte(layout, mask, 2)
    images = images | _byte(layout, mask, 3) | _byte(layout, mask, 4)
    shape = TierShape(0, 0, layout.strides[prey], layout.starts[prey])
    return offset + index_of(layout.blocks, shape, block, least(images))


@step
def key_of(layout: Layout, position: Array) -> int:
    return _key(layout, rank_of_hunters(layout.places, position[HUNTERS]), position)


@kernel
def _keys(layout: Layout, side: int, positions: Array, keys: Array) -> None:
    hunters, rank = 0, 0
    for row in range(len(positions)):
        position = positions[row]
        if position[HUNTERS] != hunters:
            hunters = position[HUNTERS]
            rank = rank_of_hunters(layout.places, hunters)
        keys[row] = _key(layout, rank, position) if position[SIDE] == side else OVER


@step
def _claim(bits: Array, word: int, bit: int) -> bool:
    """Set a bit, and say whether this thread was the first to."""
    while True:
        held = atomic_load(bits, word)
        if held & bit:
            return False
        if compare_and_swap(bits, word, held, held | bit):
            return True


@kernel
def _set(bits: Array, waiting: Array, keys: Array, is_new: Array) -> None:
    """Set the bit of each key. A key that is new is also set in `waiting`, unless that array is empty."""
    for row in range(len(keys)):
        prefetch(bits, keys[min(row + _AHEAD, len(keys) - 1)] >> 6)
        word, bit, is_new[row] = keys[row] >> 6, 1 << (keys[row] & 63), False
        if keys[row] != OVER and _claim(bits, word, bit):
            is_new[row] = True
            if len(waiting):
                atomic_or(waiting, word, bit)


@kernel
def _test(bits: Array, keys: Array, is_held: Array) -> None:
    for row in range(len(keys)):
        prefetch(bits, keys[min(row + _AHEAD, len(keys) - 1)] >> 6)
        is_held[row] = keys[row] != OVER and bits[keys[row] >> 6] >> (keys[row] & 63) & 1


@kernel
def _number(bits: Array, before: Array, keys: Array) -> None:
    """Replace each key by how many smaller ones are set, or by -1 if it is not set itself."""
    for row in range(len(keys)):
        ahead = keys[min(row + _AHEAD, len(keys) - 1)] >> 6
        prefetch(bits, ahead)
        prefetch(before, ahead // _LINE)
        word, bit = keys[row] >> 6, 1 << (keys[row] & 63)
        if keys[row] == OVER or not bits[word] & bit:
            keys[row] = -1
            continue
        keys[row] = before[word // _LINE] + popcount(bits[word] & bit - 1)
        for earlier in range(word - word % _LINE, word):
            keys[row] += popcount(bits[earlier])


@kernel
def _count_lines(bits: Array, counts: Array) -> None:
    for line in range(len(counts)):
        count = 0
        for word in range(_LINE):
            count += popcount(bits[line * _LINE + word])
        counts[line] = count


@kernel
def _read(
    blocks: Blocks, shape: TierShape, bits: Array, word: int, stop: int, clear: bool, out: Array
) -> tuple[int, int]:
    """Write the positions of one stage's set bits while `out` has room.

    Return the next word and the count.
    """
    count = 0
    while word < stop and count + 64 <= len(out):
        held = bits[word]
        if held:
            if clear:
                atomic_and(bits, word, ~held)
            block, first = divmod(word << 6, shape.stride)
            inside = matrix_at(blocks, shape, block, first)
            while held:
                offset, held = first + lowest(held), held & held - 1
                while matrix(blocks, shape, block, inside + 1)[0] <= offset:
                    inside += 1
                out[count, PREY] = prey_at(blocks, shape, block, inside, offset)
                out[count, HUNTERS], count = blocks.hunters[block], count + 1
        word += 1
    return word, count


class TierMarks(Marks):
    """A bit set that yields its positions in key order, each as the image that its key stands for.

    It never holds a position of a stage where the game is over.
    """

    def __init__(self, keys: Keys, side: int, run: Run, is_drained: bool) -> None:
        self._keys, self._side, self._run = keys, side, run
        run.require("a set of this strategy's positions", memory=keys.size // 8 * (1 + is_drained))
        self._bits = np.zeros(keys.size // 64, np.int64)
        self._waiting = np.zeros(keys.size // 64 * is_drained, np.int64)
        self._before: Array | None = None
        self._size, self._lock = 0, threading.Lock()

    def __len__(self) -> int:
        return self._size

    def add(self, positions: Array) -> Array:
        is_new = np.empty(len(positions), bool)
        _set(self._bits, self._waiting, self._keys.of(positions, self._side), is_new)
        with self._lock:
            self._size += int(np.count_nonzero(is_new))
        return is_new

    def drain(self, work: Callable[[Array], None]) -> None:
        """Call `work` on the waiting positions until none is left.

        No move returns to an earlier stage, so each stage is swept until a sweep finds nothing waiting.
        """

        def sweep(stage: Stage, start: int) -> bool:
            found = False
            for positions in self._positions(self._waiting, stage, start, start + _SPAN):
                work(positions)
                found = True
            return found

        for stage, span in self._keys.spans.items():
            while any(self._run.map(partial(sweep, stage), range(0, len(span) // 64, _SPAN))):
                pass
        self._waiting = self._waiting[:0].copy()

    def holds(self, positions: Array) -> Array:
        is_held = np.empty(len(positions), bool)
        _test(self._bits, self._keys.of(positions, self._side), is_held)
        return is_held

    def numbers(self, positions: Array) -> Array:
        _number(self._bits, self._counts_before(), numbers := self._keys.of(positions, self._side))
        return numbers

    def batches(self, size: int) -> list[Callable[[], Array]]:
        """Functions that each return a batch of about `size` positions."""
        before, batches = self._counts_before(), list[Callable[[], Array]]()
        for stage, span in self._keys.spans.items():
            counts = before[span.start // SEGMENT : span.stop // SEGMENT + 1]
            lines = np.searchsorted(counts, np.arange(counts[0], counts[-1], size), side="right") - 1
            cuts = [*np.unique(lines * _LINE).tolist(), len(span) // 64]
            batches += [partial(self._between, stage, *ends) for ends in pairwise(cuts)]
        return batches

    def _between(self, stage: Stage, start: int, stop: int) -> Array:
        none = np.zeros((0, self._keys.table.rules.width), np.int64)
        return np.concatenate([none, *self._positions(self._bits, stage, start, stop)])

    def _counts_before(self) -> Array:
        with self._lock:
            if self._before is None:
                before = np.zeros(len(self._bits) // _LINE + 1, np.int64)
                _count_lines(self._bits, before[1:])
                self._before = np.cumsum(before, out=before)
            return self._before

    def _positions(self, bits: Array, stage: Stage, start: int, stop: int) -> Iterator[Array]:
        """Yield the positions in a range of a stage's words. Reading from `_waiting` also clears its bits."""
        span, table, clear = self._keys.spans[stage], self._keys.table, bits is self._waiting
        bits, stop = bits[span.start // 64 : span.stop // 64], min(stop, len(span) // 64)
        while start < stop and not self._run.stop[0]:
            out = np.empty((_BATCH, table.rules.width), np.int64)
            start, count = _read(table.index.blocks, table.shape(stage.prey), bits, start, stop, clear, out)
            if count:
                out[:count, SIDE], out[:count, CAPTURED] = self._side, stage.captured
                yield out[:count]
