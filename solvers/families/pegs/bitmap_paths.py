"""Count a position's solutions, and find one with the fewest moves, from the stored winning bitmaps."""

from functools import partial
from itertools import pairwise

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import mask_of
from coupsur.solvers.families.pegs import bitmap_kernels
from coupsur.solvers.families.pegs.bitmap_kernels import Tally
from coupsur.solvers.families.pegs.bitmaps import Bitmaps
from coupsur.solvers.families.pegs.kernels import LIMB_BITS
from coupsur.solvers.families.pegs.paths import shortest_line


class BitmapSolutions:
    """Keeps the fewest moves of every level (a byte a position), and the counts of the top level."""

    def __init__(self, bitmaps: Bitmaps, most_pegs: int) -> None:
        self._bitmaps, self._levels = bitmaps, bitmaps.winning(most_pegs)
        self._fewest: dict[int, Array] = {}
        self._counts = self._tally_levels()

    def _tally_levels(self) -> Array:
        run, size, jumps = self._bitmaps.run, self._bitmaps.layout.words, len(self._bitmaps.rules.jumps)
        sizes = [self._levels[pegs].positions for pegs in sorted(self._levels)]
        what = f"counting the solutions, through {sum(sizes):,} winning positions,"
        held = self._bitmaps.memory + sum(sizes)
        run.require(what, memory=held + _row_bytes(1) * max(map(sum, pairwise([0, *sizes]))))
        buffers = [(np.empty(size, np.int64), np.empty(size, np.int64)) for _ in range(2)]
        lower, most = None, 1  # `most` bounds the solutions of any position of the next level
        with run.progress.task("Counting solutions, positions", sum(sizes)) as task:
            for pegs, level in sorted(self._levels.items()):
                limbs = -(-most.bit_length() // LIMB_BITS)
                below = lower.rows.nbytes if lower else 0
                run.require(what, memory=held + below + _row_bytes(limbs) * level.positions)
                rows = np.zeros((level.positions, 1 + limbs), np.int64)
                upper = Tally(*buffers[pegs % 2], rows, np.zeros(level.positions, np.uint8))
                largest = run.map_ranges(partial(self._tally, pegs, upper, lower), size, level.chunk_words)
                most = ((max(largest) + 1) << LIMB_BITS * (limbs - 1)) * jumps
                lower, self._fewest[pegs] = upper, upper.fewest
                task.advance(level.positions)
        return rows[:, 1:]

    def _tally(self, pegs: int, upper: Tally, lower: Tally | None, start: int, stop: int) -> int:
        level, links = self._levels[pegs], self._bitmaps.layout.to_children
        level.read(upper.bitmap, start, stop)
        first = level.first_of(start)
        if lower:
            return int(bitmap_kernels.tally(links, pegs, upper, lower, LIMB_BITS, start, stop, first))
        for number in start + np.flatnonzero(upper.bitmap[start:stop]):  # the goals, each with one solution
            count = int(upper.bitmap.view(np.uint64)[number]).bit_count()
            upper.firsts[number], upper.rows[first : first + count, 1] = first, 1
            first += count
        return 1

    def _find(self, pegs: int) -> int | None:
        place = self._bitmaps.layout.place(pegs)
        return None if place is None else self._levels[pegs.bit_count()].find(*place)

    def count(self, pegs: int) -> int:
        """The number of solutions of a position of the top level."""
        row = self._find(pegs)
        limbs = [] if row is None else self._counts[row].tolist()
        return sum(limb << LIMB_BITS * place for place, limb in enumerate(limbs))

    def fewest_moves(self, pegs: int, moving: int = 0) -> int | None:
        """The fewest moves to win, or None if lost.

        The peg in the mask `moving` has just jumped, and may continue its move.
        """
        if (row := self._find(pegs)) is None:
            return None
        onwards = (
            self.fewest_moves(pegs ^ mask_of(jump), jump.after)
            for jump in self._bitmaps.rules.jumps
            if 1 << jump.origin == moving and pegs & mask_of(jump) == jump.before
        )
        return min([int(self._fewest[pegs.bit_count()][row]), *(m for m in onwards if m is not None)])

    def shortest(self, state: State) -> list[State]:
        return shortest_line(self._bitmaps.rules, state, self.fewest_moves)


def _row_bytes(limbs: int) -> int:
    return 8 * (1 + limbs)
