"""The table of every arrangement of counters on some cells of a take-away board."""

from math import comb
from typing import Self

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.compiling.vectors import LANES, aligned
from coupsur.games.contract.rules import words
from coupsur.games.equipment.board import cells_of, mask_of
from coupsur.games.families.takeaway import TakeAway
from coupsur.games.grouping import groups
from coupsur.solvers.contract import Count, Table
from coupsur.solvers.families.takeaway.kernels import (
    ALL,
    BLOCK,
    BLOCK_CELLS,
    LOST_BELOW,
    MARGIN,
    STRIDE,
    TAKE,
    WORD_CELLS,
    Pulls,
    TakePlan,
    solve_chunk,
)
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED
from coupsur.solvers.storage.store import Part

FEWEST_CELLS = WORD_CELLS + BLOCK_CELLS
_CHUNK_BYTES_LOG = 20
_STORED_SHARE = 0.6  # the stored size is at most this fraction of the size in memory


def table_bytes(cells: int, values_only: bool) -> int:
    return 1 << (cells - 3 if values_only else cells)


class DenseTable(Table):
    def __init__(self, rules: TakeAway, support: int, part: Part) -> None:
        super().__init__(rules)
        self.support, self._facts, self._entries = support, part.facts, part.array("entries")

    @classmethod
    def stored(cls, rules: TakeAway, support: int, run: Run) -> Self | None:
        """The stored table, or None. A values-only run also accepts a table with remoteness."""
        for values_only in (False, True)[: 1 + run.values_only]:
            if part := run.store.shelf(rules).open(_name(support, values_only)):
                return cls(rules, support, part)
        return None

    @classmethod
    def solve(cls, rules: TakeAway, support: int, run: Run) -> Self:
        cells, size = support.bit_count(), table_bytes(support.bit_count(), run.values_only)
        advice = "" if run.values_only else "With --values-only it takes an eighth of that."
        run.require(
            f"a table of 2^{cells} positions", memory=size, disk=int(size * _STORED_SHARE), advice=advice
        )
        with run.store.shelf(rules).write(_name(support, run.values_only)) as part:
            _fill(rules, support, part, run)
        table = cls.stored(rules, support, run)
        assert table is not None
        return table

    def probe(self, positions: Array) -> Array:
        masks = positions[:, 0]
        indexes = _squeezed(masks, self.support)
        if self._entries.dtype == np.uint8:
            byte = self._entries.take(indexes).astype(np.int32)
            scores = np.where(byte < LOST_BELOW, byte - END, END - (255 - byte))
        else:
            is_lost = self._entries.take(indexes >> WORD_CELLS) >> (indexes & 63) & 1
            scores = (1 - 2 * is_lost) * np.where(masks == 0, END, UNTIMED)
        return np.where(masks & ~self.support, UNKNOWN, scores).astype(np.int32)

    def census(self) -> list[Count]:
        cells, longest = self.support.bit_count(), self._facts["longest"]
        return [
            Count((counters,), comb(cells, counters) - lost, 0, lost, longest and longest[counters])
            for counters, lost in enumerate(self._facts["losses"])
        ]


def _name(support: int, values_only: bool) -> str:
    return f"{'values' if values_only else 'scores'}-{support:x}"


def _squeezed(masks: Array, support: int) -> Array:
    """Remove from each mask the bits outside `support`, and shift the rest together."""
    if support & (support + 1) == 0:
        return masks & support
    return np.sum([(masks >> cell & 1) << place for place, cell in enumerate(cells_of(support))], axis=0)


_WITHOUT = words([mask_of(p for p in range(64) if not p & take) for take in range(64)])


def _takes(masks: Array, word_cells: int) -> Array:
    """The part of each take's mask that lies inside a block, split into its entry bits and its word bits."""
    takes = np.zeros(len(masks), TAKE)
    takes["word"], takes["entry"] = masks & (1 << word_cells) - 1, masks >> word_cells & BLOCK - 1
    return takes


def _pulls(masks: Array, word_cells: int) -> Pulls:
    is_whole = masks & (BLOCK << word_cells) - 1 == 0
    whole, others = (
        np.pad(some, (0, -len(some) % LANES), constant_values=ALL)
        for some in (masks[is_whole], masks[~is_whole])
    )
    masks = np.concatenate([whole, others])
    takes = _takes(masks, word_cells)
    is_legal = np.arange(BLOCK) & takes["entry"][:, None] == takes["entry"][:, None]
    kept = np.where(is_legal, _WITHOUT[takes["word"], None], 0).astype(np.int64 if word_cells else np.uint8)
    return Pulls(masks >> word_cells + BLOCK_CELLS, len(whole), takes, kept)


def _plan(rules: TakeAway, support: int, word_cells: int, block_cells: int) -> TakePlan:
    masks = _squeezed(np.array([take for take in rules.takes if take & support == take]), support)
    ends = 1 << np.cumsum([word_cells, BLOCK_CELLS, block_cells])
    in_word, inner, near, far = (masks[np.digitize(masks, ends) == reach] for reach in range(4))
    inner = _takes(inner, word_cells)
    entries, legal = np.nonzero(np.arange(BLOCK)[:, None] & inner["entry"] == inner["entry"])
    in_word = in_word[np.argsort(np.bitwise_count(in_word))]
    return TakePlan(
        _pulls(far, word_cells),
        _pulls(near, word_cells),
        inner[legal],
        np.searchsorted(entries, np.arange(BLOCK + 1)),
        in_word,
        np.searchsorted(np.bitwise_count(in_word), np.arange(WORD_CELLS, -1, -1), side="right"),
        _WITHOUT,
        words([mask_of(p for p in range(64) if p.bit_count() == n) for n in range(WORD_CELLS + 1)]),
        np.argsort(np.bitwise_count(np.arange(1 << block_cells)), kind="stable"),
        rules.last_wins,
    )


def _fill(rules: TakeAway, support: int, part: Part, run: Run) -> None:
    cells = support.bit_count()
    dtype, word_cells, entry_log = (np.int64, WORD_CELLS, 3) if run.values_only else (np.uint8, 0, 0)
    chunk_cells = min(cells - word_cells, _CHUNK_BYTES_LOG - entry_log)
    plan = _plan(rules, support, word_cells, chunk_cells - BLOCK_CELLS)
    table = aligned(MARGIN + (1 << cells - word_cells), dtype)
    stored = part.create("entries", (len(table) - MARGIN,), dtype, 1 << chunk_cells)
    chunks = np.arange(1 << cells - word_cells - chunk_cells)
    losses, longest = np.zeros((2, len(chunks), cells + 1), np.int64)

    def work(chunk: int) -> None:
        tier, start = chunk.bit_count(), chunk << chunk_cells
        solve_chunk(
            table, plan, chunk, aligned(BLOCK * STRIDE, dtype), losses[chunk, tier:], longest[chunk, tier:]
        )
        stored.write(start, table[MARGIN + start :][: 1 << chunk_cells])
        task.advance()

    with run.progress.task(f"Solving 2^{cells} positions", len(chunks)) as task:
        for _, wave in groups(np.bitwise_count(chunks)):
            run.map(work, wave.tolist())
    part.facts["losses"] = losses.sum(axis=0).tolist()
    part.facts["longest"] = None if run.values_only else longest.max(axis=0).tolist()
