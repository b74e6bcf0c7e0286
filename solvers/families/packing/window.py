"""Lay a problem out for the kernel in `front`, and drive it."""

from functools import cached_property

import numpy as np
import numpy.ma  # NumPy would import it at the first `unique`, while the clock runs
from numpy.lib.stride_tricks import sliding_window_view

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.solvers.families.packing import front
from coupsur.solvers.families.packing.front import (
    BATCH_ROOM,
    CELL_BITS,
    CHUNK_BITS,
    NODE,
    STOCK_SHIFT,
    TURN_BITS,
)
from coupsur.solvers.families.packing.problem import Problem
from coupsur.solvers.families.packing.search import SLICE, SlicedSearch
from coupsur.solvers.families.packing.symmetry import Pivot

_WINDOW = 64
_STOCK_BITS = (63 - STOCK_SHIFT) // CHUNK_BITS * CHUNK_BITS


class WindowLayout:
    """The problem's cells, indexed by their place in the bounding box.

    The kernel can use it only if `usable`.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        points = problem.points[:, problem.scan_axes]
        points = points - points[problem.empty].min(axis=0)
        self.sides = (1, *(points[problem.empty].max(axis=0) + 1).tolist())[-3:]
        self.strides = (self.sides[1] * self.sides[2], self.sides[2], 1)
        self.length = self.sides[0] * self.strides[0]
        self.places = points @ self.strides[-points.shape[1] :]
        padding = problem.cells == problem.size
        self.covered = self.places[np.where(padding, problem.cells[:, :1], problem.cells)]
        self.anchors = self.covered.min(axis=1)
        _, examples, turns = np.unique(problem.turns, return_index=True, return_inverse=True)
        self.turns, self.turn_kinds = turns, problem.kinds[examples]
        self.offsets = self.covered[examples] - self.anchors[examples, None]
        self.fields = _stock_fields(problem.stock.tolist())
        self.usable = (
            self.offsets.max() < _WINDOW
            and self.length < 1 << CELL_BITS
            and self.fields[-1] <= _STOCK_BITS
            and len(examples) <= 1 << TURN_BITS
        )

    def can_start_with(self, pivot: Pivot) -> bool:
        """Whether every placement of the pivot lies within the first window, as a root requires."""
        return bool(self.covered[pivot.placements].max() < self.places[self.problem.empty].min() + _WINDOW)

    @cached_property
    def tables(self) -> front.Tables:
        words = -(-len(self.offsets) // 64)
        turns = np.zeros(words * 64, front.TURN)
        turns["shape"][: len(self.offsets)] = np.bitwise_or.reduce(1 << self.offsets, axis=1)
        turns["cost"][: len(self.offsets)] = 1 << STOCK_SHIFT + self.fields[self.turn_kinds]
        allowed = np.zeros((words, self.length), np.int64)
        np.bitwise_or.at(allowed, (self.turns // 64, self.anchors), 1 << self.turns % 64)
        # If an axis's stride exceeds the window, no piece extends along it, so its neighbours are ignored.
        layer, row = (stride if stride < _WINDOW else 0 for stride in self.strides[:2])
        layer = layer if self.sides[0] > 1 else row
        has_monomino = any(piece.size == 1 for piece in self.problem.pieces)
        watched = 0 if has_monomino or not layer else (1 << _WINDOW - max(layer, row)) - 1
        fitting = self._fitting(turns["shape"].reshape(words, 64))
        in_stock, factors = self._in_stock(words), np.ones((0, 0), np.int8)
        return front.Tables(self._cells(), turns, allowed, fitting, in_stock, factors, row, layer, watched)

    def tables_after(self, pivot: Pivot) -> front.Tables:
        """The tables with a copy of the cells for each group of the pivot's placements, and its factors."""
        tables, groups = self.tables, len(pivot.factors)
        cells = np.tile(tables.cells, groups)
        cells["next"] += np.arange(groups).repeat(len(tables.cells)) * len(tables.cells)
        factors = np.zeros((groups, len(tables.cells), len(tables.turns)), np.int8)
        factors[:, self.anchors, self.turns] = pivot.factors
        allowed = np.ascontiguousarray(_packed(factors.reshape(len(cells), -1, 64)).T)
        return tables._replace(cells=cells, allowed=allowed, factors=factors.reshape(len(cells), -1))

    def _cells(self) -> Array:
        count = self.length + _WINDOW
        places = np.arange(count + 2 * _WINDOW)
        is_open = np.zeros(len(places), bool)
        is_open[self.places[self.problem.empty]] = True
        cells = np.zeros(count, front.CELL)
        windows = _windows(is_open)
        cells["open"], cells["ahead"] = windows[:count], windows[_WINDOW : _WINDOW + count]
        _, height, width = self.sides
        cells["across"] = _windows(places % width < width - 1)[:count]
        cells["down"] = _windows(places // width % height < height - 1)[:count]
        cells["next"] = np.minimum.accumulate(np.where(is_open, places, self.length)[::-1])[::-1][:count]
        return cells

    def _fitting(self, shapes: Array) -> Array:
        """Build `Tables.fitting` bit by bit: a filled cell rules out the orientations that need it."""
        chunks = max(2, -(-int(self.offsets.max()) // CHUNK_BITS))
        needs = (
            shapes.view(np.uint64)[:, None, :] >> np.arange(1, 1 + chunks * CHUNK_BITS, dtype="u8")[:, None]
        )
        spared = ~_packed(needs & 1).reshape(len(shapes), chunks, CHUNK_BITS)
        table = np.full((len(shapes), chunks, 1 << CHUNK_BITS), -1)
        for bit in range(CHUNK_BITS):
            table[:, :, 1 << bit : 2 << bit] = table[:, :, : 1 << bit]
            table[:, :, : 1 << bit] &= spared[:, :, bit, None]
        return table

    def _in_stock(self, words: int) -> Array:
        kinds = np.full(words * 64, -1)
        kinds[: len(self.turn_kinds)] = self.turn_kinds
        table = np.full((words, -(-self.fields[-1] // CHUNK_BITS), 1 << CHUNK_BITS), -1)
        owned = _packed(kinds.reshape(words, 64) == np.arange(len(self.problem.stock))[:, None, None])
        for kind in np.flatnonzero(self.problem.stock):
            chunk, shift = divmod(self.fields[kind], CHUNK_BITS)
            values = 1 << int(self.problem.stock[kind]).bit_length()
            by_copies = table[:, chunk].reshape(words, -1, values, 1 << shift)
            by_copies[:, :, 0] &= ~owned[kind, :, None, None]
        return table


def _stock_fields(stock: list[int]) -> Array:
    """The bit where each kind's count starts, then the end. No count lies across two chunks."""
    starts, bit = [], 0
    for copies in stock:
        if bit % CHUNK_BITS + copies.bit_length() > CHUNK_BITS:
            bit += -bit % CHUNK_BITS
        starts.append(bit)
        bit += copies.bit_length()
    return np.array([*starts, bit])


def _packed(bits: Array) -> Array:
    """Make a word of the 64 truth values on the last axis."""
    return np.packbits(bits.astype(bool), axis=-1, bitorder="little").view("<i8")[..., 0]


def _windows(bits: Array) -> Array:
    return _packed(sliding_window_view(bits, _WINDOW))


class WindowPlan:
    """The tables and the first level, which all shares of one search read."""

    def __init__(self, layout: WindowLayout, pivot: Pivot | None, batch_size: int, block: int) -> None:
        self.layout, self.pivot, self.batch_size, self.block = layout, pivot, batch_size, block
        self.tables = layout.tables
        # Where each root's copy of the cells starts.
        self._origins = np.zeros(len(pivot.placements) if pivot else 1, np.int64)
        span = len(layout.tables.cells)
        if (
            pivot
            and not batch_size
            and pivot.factors.max() > 1
            and len(pivot.factors) * span <= 1 << CELL_BITS
        ):
            self.tables, self._origins = layout.tables_after(pivot), pivot.groups * span
        self.depth = layout.problem.depth - (pivot is not None)
        self.roots = self._roots()
        self.capacity = max(block + BATCH_ROOM * len(self.tables.allowed), len(self.roots))
        # Buffers of finished shares, reused since their pages are already mapped.
        self.spare: list[tuple[Array, Array]] = []
        self._codes = layout.anchors << TURN_BITS | layout.turns
        self._by_code = np.argsort(self._codes) if batch_size else self._codes

    def _roots(self) -> Array:
        layout, pivot, cells = self.layout, self.pivot, self.tables.cells
        first = int(cells["next"][0])
        figure = sum(1 << place for place in (layout.places[layout.problem.empty] - first).tolist())
        stock = int((layout.problem.stock << layout.fields[:-1]).sum())
        starts = [(figure, 1)]
        if pivot:
            stock -= 1 << int(layout.fields[pivot.kind])
            masks = [
                sum({1 << place for place in row})
                for row in (layout.covered[pivot.placements] - first).tolist()
            ]
            starts = [
                (figure ^ mask, weight) for mask, weight in zip(masks, pivot.weights.tolist(), strict=True)
            ]
        roots = []
        for number, (empty, weight) in enumerate(starts):
            slide = (empty & -empty).bit_length() - 1
            window, cell = empty >> slide & (1 << _WINDOW) - 1, int(self._origins[number]) + first + slide
            for word in range(len(self.tables.allowed)):
                choices = int(self.tables.allowed[word, cell])
                for table, key in ((self.tables.fitting, window >> 1), (self.tables.in_stock, stock)):
                    for chunk, entries in enumerate(table[word]):
                        choices &= int(entries[key >> chunk * CHUNK_BITS & len(entries) - 1])
                tag = stock << STOCK_SHIFT | word << CELL_BITS | cell
                if choices:
                    roots.append((window, tag, number if self.batch_size else weight, choices % (1 << 64)))
        return np.array(roots, np.uint64).reshape(-1).view(NODE)

    def packings(self, trails: Array) -> Array:
        found = self._by_code[np.searchsorted(self._codes, trails[:, 1:], sorter=self._by_code)]
        return np.column_stack([self.pivot.placements[trails[:, 0]], found]) if self.pivot else found


class WindowSearch(SlicedSearch):
    def __init__(self, plan: WindowPlan, share: int, shares: int) -> None:
        self._plan = plan
        try:
            self._nodes, self._seen = plan.spare.pop()
        except IndexError:
            self._nodes = np.empty((plan.depth, plan.capacity), NODE)
            self._seen = np.zeros(2 << (plan.block - 1).bit_length(), np.int32)
        self._nodes[0, : len(plan.roots)] = plan.roots
        self._levels = np.zeros(plan.depth, front.LEVEL)
        self._levels["size"][0] = len(plan.roots)
        self._state = np.zeros(front.LISTED + 1, np.int64)
        self._state[front.SPLIT_DEPTH : front.BLOCK + 1] = front.UNSPLIT, share, shares, plan.block
        self._batch = np.empty(BATCH_ROOM, NODE), np.empty((2, BATCH_ROOM), np.int64)
        self._trails = np.empty((plan.batch_size, plan.depth + 1), np.int64)

    def advance(self) -> Array:
        plan, state = self._plan, self._state
        state[front.LISTED] = 0
        buffers = self._levels, self._nodes, self._seen, *self._batch, self._trails
        front.advance(plan.tables, state, *buffers, SLICE)
        if state[front.OVERFLOW]:
            raise LimitError("the count passes 2^63, the most that the counter holds")
        self.total, self.finished = int(state[front.TOTAL]), bool(state[front.DEPTH] < 0)
        self.done = 1.0
        for size, cursor, begun in self._levels[: state[front.DEPTH] + 1].tolist()[::-1]:
            self.done = (begun + (cursor - begun) * self.done) / size if size else 1.0
        if self.finished:
            plan.spare.append((self._nodes, self._seen))
        return plan.packings(self._trails[: state[front.LISTED]]) if plan.batch_size else self._trails
