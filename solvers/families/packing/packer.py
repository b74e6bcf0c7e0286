"""Find, list or count the packings of a figure, each with the engine that suits the task."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import islice

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.equipment.figures import Figure
from coupsur.games.equipment.polyominoes import GAP, Piece
from coupsur.solvers.families.packing.bitboard import Bitboard
from coupsur.solvers.families.packing.problem import Conditions, Problem
from coupsur.solvers.families.packing.symmetry import Pivot, Symmetries
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run

AUTO, CP_SAT, BITBOARD = ENGINES = "auto", "cp-sat", "bitboard"

# When looking for one packing of at most this many pieces, the bitboard search is always quicker than CP-SAT.
# With more pieces, it gets a few slices of work, and then CP-SAT's clause learning and counting arguments
# take over.
_FEW_PIECES = 14
_TRIAL_SLICES = 40
_BATCH_CELLS = 1 << 18


class Packer:
    """A packing is a row of `problem`'s placements.

    A limit raises an error, so an answer of "none" is always proven.
    """

    def __init__(
        self,
        figure: Figure,
        pieces: Sequence[Piece],
        flips: bool,
        conditions: Conditions,
        run: Run,
        engine: str = AUTO,
        gaps: bool = False,
    ) -> None:
        """With `gaps`, each cell that the pieces leave free is filled by a piece called GAP."""
        self.run = run
        self.engine = CP_SAT if engine == CP_SAT else BITBOARD  # the one that gave the last answer
        self._may_switch = engine == AUTO
        self.obstacle: str | None  # why there is no packing, where that needs no search
        area = sum(piece.size * piece.copies for piece in pieces)
        self.gaps = max(figure.area - area, 0) * gaps
        if area + self.gaps != figure.area:
            self.obstacle = f"the figure has {figure.area:,} cells, and the pieces cover {area:,}"
            self.obstacle += ". To leave cells free, give the option gaps=yes" * (area < figure.area)
        else:
            pieces = [*pieces, Piece(GAP, ((0, 0),), self.gaps)] if self.gaps else pieces
            self.problem = Problem(figure, pieces, flips, conditions)
            self.obstacle = self.problem.obstacle

    @cached_property
    def _symmetries(self) -> Symmetries:
        return Symmetries(self.problem)

    @cached_property
    def _bitboard(self) -> Bitboard:
        return Bitboard(self.problem, self.run)

    @property
    def _by_bitboard(self) -> bool:
        return self.engine == BITBOARD and not self.obstacle and self.problem.depth > 0

    def _pivot(self) -> Pivot | None:
        return self._bitboard.pivot(self._symmetries) if self._by_bitboard else None

    def first(self) -> Array | None:
        on_trial = self._may_switch and self._by_bitboard and self.problem.depth > _FEW_PIECES
        slices = 0
        with self.run.progress.task("Looking for a packing"):
            with closing(self._batches(self._pivot(), every=False)) as batches:
                for batch in islice(batches, _TRIAL_SLICES * self.run.threads if on_trial else None):
                    if len(batch):
                        return batch[0]
                    slices += 1
            if not on_trial or slices < _TRIAL_SLICES * self.run.threads:
                return None
            self.engine = CP_SAT
            return self.first()

    def packings(self, oriented: bool) -> Iterator[Array]:
        """Yield batches of packings, some empty: all if `oriented`, or else one per symmetry class."""
        if oriented:
            return self._batches(None, every=True)
        return (packings for packings, _ in self._representatives())

    def count_oriented(self) -> int:
        if self._by_bitboard and not self.problem.conditions.on_pairs:
            return self._bitboard.count(self._symmetries)
        return self.count()[1]

    def count(self) -> tuple[int, int]:
        """The number of packings up to symmetry, and the number with symmetric images counted separately."""
        if self._by_bitboard and not self.problem.conditions.on_pairs:
            # Burnside's lemma: the number of classes is the mean number of packings that a symmetry leaves
            # unchanged.
            oriented, symmetries = self.count_oriented(), self._symmetries
            others = range(1, symmetries.order if oriented else 1)
            kept = oriented + sum(self._bitboard.count_kept(symmetries, other) for other in others)
            return kept // symmetries.order, oriented
        solutions = oriented = 0
        with self.run.progress.task("Counting packings") as task:
            for packings, images in self._representatives():
                solutions, oriented = solutions + len(packings), oriented + int(images.sum())
                task.advance(len(packings))
        return solutions, oriented

    def _representatives(self) -> Iterator[tuple[Array, Array]]:
        pivot = self._pivot()
        for batch in self._batches(pivot, every=True):
            if len(batch):
                yield self._symmetries.representatives(batch, pivot)

    def _batches(self, pivot: Pivot | None, every: bool) -> Generator[Array, None, None]:
        if self.obstacle:
            return
        problem = self.problem
        if not problem.depth:
            yield problem.meeting_pairs(np.zeros((1, 0), np.int64))
        elif self.engine == BITBOARD:
            many = every or problem.conditions.on_pairs
            yield from self._bitboard.packings(pivot, _BATCH_CELLS // problem.size if many else 1)
        else:
            with paused():
                from coupsur.solvers.families.packing import cpsat
            yield from cpsat.packings(problem, self.run, every)
