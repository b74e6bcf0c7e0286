"""The stored bitmaps of a peg game: for each level, the positions reached, and which of those win.

Each level is stored as its own part, so an interrupted sweep resumes from the last one. Only two levels are
in memory at a time.
"""

from collections.abc import Callable
from copy import copy
from functools import partial
from itertools import accumulate

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.equipment.board import cells_of
from coupsur.games.families.pegs import Pegs
from coupsur.solvers.families.pegs import bitmap_kernels
from coupsur.solvers.families.pegs.layout import Layout
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.store import Part, Shelf

_CHUNK = 1 << 19  # words. The levels of one sweep must agree on it, so it is part of the stored format
_WORD_BYTES = 8
_LEVELS_IN_MEMORY = 4  # while solutions are counted: two bitmaps, each with an index of equal size
_LEVELS_ON_DISK = 4  # all the compressed levels of a sweep take about as much as this many raw ones


class Level:
    """A stored bitmap. Its positions are numbered in the order of their bits."""

    def __init__(self, part: Part) -> None:
        self._words, self._counts = part.array("words"), part.facts["counts"]
        self._firsts = [0, *accumulate(self._counts)]
        self.chunk_words, self.positions = self._words.chunk_rows, self._firsts[-1]

    def first_of(self, start: int) -> int:
        """How many positions come before the chunk that starts at this word."""
        return int(self._firsts[start // self.chunk_words])

    def read(self, bitmap: Array, start: int, stop: int) -> None:
        """Copy one chunk to its place."""
        number = start // self.chunk_words
        bitmap[start:stop] = self._words.decode(number) if self._counts[number] else 0

    def find(self, word: int, bit: int) -> int | None:
        """The number of the position with this bit, or None if the level lacks it."""
        chunk, at = self._words.chunk(word // self.chunk_words).view(np.uint64), word % self.chunk_words
        if not int(chunk[at]) >> bit & 1:
            return None
        before = int(np.bitwise_count(chunk[:at]).sum()) + (int(chunk[at]) % (1 << bit)).bit_count()
        return self.first_of(word) + before


class Bitmaps:
    def __init__(self, rules: Pegs, run: Run) -> None:
        self.rules, self.run, self.layout = rules, run, Layout(rules)
        self.memory = _LEVELS_IN_MEMORY * _WORD_BYTES * self.layout.words  # without the counts themselves
        self._top = rules.start[0].bit_count()

    def _name(self, kind: str, pegs: int) -> str:
        return f"{kind}-{self.layout.name}-{pegs}"

    def reached(self, fewest_pegs: int = 1) -> dict[int, Level]:
        """The reached positions, by number of pegs, from the start down to `fewest_pegs`.

        All finishes share these levels.
        """
        shelf, order = (
            self.run.store.shelf(_with_any_finish(self.rules)),
            range(self._top, fewest_pegs - 1, -1),
        )

        def fill(pegs: int, bitmap: Array, start: int, stop: int) -> None:
            bitmap[start:stop] = -1 if pegs < self._top else self._marked([self.rules.start[0]], start, stop)

        return self._sweep(shelf, "reached", order, fill)

    def winning(self, most_pegs: int) -> dict[int, Level]:
        """The reached positions that lead to the goal, from one peg up to this many."""
        reached, goals = self.reached(), [1 << hole for hole in cells_of(self.rules.finish)]

        def fill(pegs: int, bitmap: Array, start: int, stop: int) -> None:
            reached[pegs].read(bitmap, start, stop)
            if pegs == 1:
                bitmap[start:stop] &= self._marked(goals, start, stop)

        shelf, order = self.run.store.shelf(self.rules), range(1, most_pegs + 1)
        return self._sweep(shelf, "winning", order, fill)

    def is_reached(self, pegs: int) -> bool:
        place, count = self.layout.place(pegs), pegs.bit_count()
        return (
            place is not None and count <= self._top and self.reached(count)[count].find(*place) is not None
        )

    def _marked(self, positions: list[int], start: int, stop: int) -> Array:
        """Words `start` to `stop` of a bitmap of these positions.

        Any outside the start's position class are left out.
        """
        chunk = np.zeros(stop - start, np.uint64)
        for word, bit in filter(None, map(self.layout.place, positions)):
            if start <= word < stop:
                chunk[word - start] |= np.uint64(1 << bit)
        return chunk.view(np.int64)

    def _sweep(
        self, shelf: Shelf, kind: str, order: range, fill: Callable[[int, Array, int, int], None]
    ) -> dict[int, Level]:
        """Compute and store the levels that are missing.

        `fill` writes a level's candidates. In the first level, all are kept. In each later one, only those
        that are one jump from the level before are kept.
        """
        size, chunk = self.layout.words, min(_CHUNK, self.layout.words)
        levels = {pegs: Level(part) for pegs in order if (part := shelf.open(self._name(kind, pegs)))}
        if not (missing := [pegs for pegs in order if pegs not in levels]):
            return levels
        disk = _LEVELS_ON_DISK * _WORD_BYTES * size * len(missing) // self._top
        self.run.require("the sweep of every position, at a bit for each,", memory=self.memory, disk=disk)
        links = self.layout.to_children if order.step > 0 else self.layout.to_parents
        bitmap, last = np.empty(size, np.int64), np.empty(size, np.int64)

        def make(pegs: int, start: int, stop: int) -> int:
            fill(pegs, bitmap, start, stop)
            if pegs == order.start:
                count = int(np.bitwise_count(bitmap[start:stop].view(np.uint64)).sum())
            else:
                count = bitmap_kernels.keep_linked(links, pegs, last, bitmap, start, stop)
            stored.write(start, bitmap[start:stop])
            return count

        with self.run.progress.task(f"Sweeping the levels of {kind} positions", len(missing)) as task:
            for pegs in missing:
                if (previous := pegs - order.step) in levels and previous not in missing:
                    self.run.map_ranges(partial(levels[previous].read, last), size, chunk)
                with shelf.write(self._name(kind, pegs)) as part:
                    stored = part.create("words", (size,), np.int64, chunk)
                    part.facts["counts"] = self.run.map_ranges(partial(make, pegs), size, chunk)
                part = shelf.open(self._name(kind, pegs))
                assert part is not None
                levels[pegs], bitmap, last = Level(part), last, bitmap
                task.advance()
        return levels


def _with_any_finish(rules: Pegs) -> Pegs:
    """A copy of the rules with any finish, used only to name the shared table.

    A user's game is returned unchanged, since its options may mean anything.
    """
    if rules.source_digest or "finish" not in rules.settings:
        return rules
    shared = copy(rules)
    shared.settings = {**rules.settings, "finish": "any"}
    return shared
