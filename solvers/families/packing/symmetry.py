"""The symmetries of a packing problem, and what they do to placements and to packings.

A symmetry keeps the figure, the pieces already placed, the set of pieces and the conditions. Where pieces
may not be flipped, a reflection counts only if the set holds the mirror image of each.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.equipment.polyominoes import GAP, Motion, motions, moved, normalised, orientations
from coupsur.solvers.families.packing.problem import Problem


class Pivot(NamedTuple):
    """A piece that is placed first to break symmetry: it takes one placement from each symmetry class."""

    kind: int
    placements: Array
    weights: Array  # how many placements each stands for
    # A symmetry that leaves the first piece in place can still restrict a second piece. `groups` sorts the
    # first placements by the symmetries that fix them. For each group, `factors` says how many placements
    # each later placement stands for, with 0 for one that is left out.
    groups: Array
    factors: Array


class Symmetries:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        found = {cells.tobytes(): (cells, kinds) for cells, kinds in self._find()}
        # Where each symmetry sends the cells, padding included, and the kinds. The identity is first.
        self.cell_maps = [cells for cells, _ in found.values()]
        self.kind_maps = np.array([kinds for _, kinds in found.values()])
        self.order = len(found)

    def _find(self) -> Iterator[tuple[Array, list[int]]]:
        problem = self.problem
        sides, points = problem.figure.sides, problem.points
        grid = np.full(sides, -1)
        grid[tuple(points.T)] = np.arange(problem.size)
        placed = {frozenset(cells) for _, cells in problem.placed}
        for motion in motions(len(sides)):
            if tuple(sides[axis] for axis, _ in motion) != sides:
                continue
            image = [points[:, axis] if sign > 0 else -1 - points[:, axis] for axis, sign in motion]
            cells = np.append(grid[tuple(image)], problem.size)
            if cells.min() < 0 or {frozenset(cells[list(piece)].tolist()) for piece in placed} != placed:
                continue
            kinds = self._kind_map(motion)
            if kinds is not None and problem.conditions.renamed(kinds) == problem.conditions:
                yield cells, kinds

    def _kind_map(self, motion: Motion) -> list[int] | None:
        pieces = self.problem.pieces
        if self.problem.flips:
            return list(range(len(pieces)))
        kinds = {
            (orientations(p.shape, False), p.copies, p.name == GAP): kind for kind, p in enumerate(pieces)
        }
        images = [
            (orientations(normalised(moved(p.shape, motion)), False), p.copies, p.name == GAP) for p in pieces
        ]
        return [kinds[image] for image in images] if set(images) == set(kinds) else None

    def _images(self, cells: Array) -> Array:
        """The row to which each symmetry sends each row, for placements closed under the symmetries."""
        order = np.lexsort(cells.T)
        images = np.empty((self.order, len(cells)), np.int64)
        for image, cell_map in zip(images, self.cell_maps, strict=True):
            image[np.lexsort(np.sort(cell_map[cells]).T)] = order
        return images

    @cached_property
    def placement_maps(self) -> Array:
        return self._images(self.problem.cells)

    @cached_property
    def pivot(self) -> Pivot | None:
        """The pivot: of the pieces with one copy, that with the fewest placements.

        From each symmetry class it takes the placement that comes earliest in the order of filling.
        """
        problem = self.problem
        singles = (problem.stock == 1) & (self.kind_maps == self.kind_maps[0]).all(axis=0)
        if self.order == 1 or problem.depth == 1 or not singles.any():
            return None
        counts = np.bincount(problem.kinds, minlength=len(singles))
        kind, *others = sorted(np.flatnonzero(singles).tolist(), key=counts.__getitem__)
        own, images = self._in_scan_order(kind)
        earliest, weights = np.unique(images.min(axis=0), return_counts=True)
        groups, factors = np.zeros(len(earliest), np.int64), np.ones((1, len(problem.kinds)), np.int8)
        if others and weights.min() < self.order:
            keepers, groups = np.unique(
                earliest[:, None] == images[:, earliest].T, axis=0, return_inverse=True
            )
            second, images = self._in_scan_order(others[-1])
            factors = factors.repeat(len(keepers), axis=0)
            # Keep the latest image, since forbidding early placements prunes the most.
            for row, keeping in zip(factors, keepers, strict=True):
                row[second] = np.bincount(images[keeping].max(axis=0), minlength=len(second))
        return Pivot(kind, own[earliest], weights, groups.ravel(), factors)

    def _in_scan_order(self, kind: int) -> tuple[Array, Array]:
        """A kind's placements in the order of filling, and their `_images`."""
        problem = self.problem
        own = np.flatnonzero(problem.kinds == kind)
        own = own[np.argsort(problem.scan_ranks[problem.cells[own]].sum(axis=1), kind="stable")]
        return own, self._images(problem.cells[own])

    def orbits(self, symmetry: int) -> list[list[int]] | None:
        """The orbits of placements from which any packing that has this symmetry is built.

        None if it is clear that there is no such packing.
        """
        problem = self.problem
        kept = (np.sort(self.cell_maps[symmetry][problem.cells]) == problem.cells).all(axis=1)
        alone = (problem.stock == 1) & (self.kind_maps[symmetry] == self.kind_maps[0])
        if (alone & (np.bincount(problem.kinds[kept], minlength=len(alone)) == 0)).any():
            return None
        image, orbits = self.placement_maps[symmetry].tolist(), []
        for first in np.flatnonzero(kept | ~alone[problem.kinds]).tolist():
            orbit = [first]
            while image[orbit[-1]] != first:
                orbit.append(image[orbit[-1]])
            cells = [cell for placement in orbit for cell in problem.cells_of(placement)]
            if first == min(orbit) and len(set(cells)) == len(cells):
                orbits.append(orbit)
        return orbits

    def representatives(self, packings: Array, pivot: Pivot | None = None) -> tuple[Array, Array]:
        """Return each packing that is the least of its images, and how many distinct images it has.

        With `pivot`, the packings come from a search that began with it. That search never finds the images
        that move the pivot, so they are left out of the comparison.
        """
        if not self.problem.depth:
            return packings, np.ones(len(packings), np.int64)
        packings, rows = np.sort(packings), np.arange(len(packings))
        least, keepers = np.ones(len(packings), bool), np.ones(len(packings), np.int64)
        for placement_map in self.placement_maps[1:]:
            images = np.sort(placement_map[packings])
            change = images - packings
            first_change = change[rows, (change != 0).argmax(axis=1)]
            rival = (
                True if pivot is None else ~change[self.problem.kinds[packings] == pivot.kind].astype(bool)
            )
            least &= ~(rival & (first_change < 0))
            keepers += first_change == 0
        return packings[least], self.order // keepers[least]
