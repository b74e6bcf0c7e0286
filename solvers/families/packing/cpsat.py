"""A packing problem as an exact cover for CP-SAT. It shares no search code with the bitboards."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.solvers.families.packing.problem import Problem
from coupsur.solvers.general.exact_cover import ExactCover
from coupsur.solvers.runtime.run import Run


def packings(problem: Problem, run: Run, every: bool) -> Iterator[Array]:
    """Yield one packing, or all of them including symmetric images, each as a batch of one.

    A limit raises an error, so a normal end proves that there are no more.
    """
    with closing(_PackingCover(problem, run).solutions(run, every=every)) as solutions:
        for packing in solutions:
            yield packing[None]


class _PackingCover(ExactCover):
    """The items are the empty cells and the kinds of piece, and the options are the placements."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self._run = run
        names = [piece.name for piece in problem.pieces]
        placements = [(kind, problem.cells_of(n)) for n, kind in enumerate(problem.kinds.tolist())]
        cells_once = dict.fromkeys(np.flatnonzero(problem.empty).tolist(), 1)
        stock = dict(zip(names, problem.stock.tolist(), strict=True))
        super().__init__(
            cells_once | stock, [(*cells, names[kind]) for kind, cells in placements], run.check_time
        )
        if problem.conditions.on_pairs:
            self._constrain_pairs(problem, placements)

    def _constrain_pairs(self, problem: Problem, placements: list[tuple[int, list[int]]]) -> None:
        # By cell and kind: for each placement that covers the cell, its Boolean and its cells.
        covering: list[list[list[tuple[Any, list[int]]]]] = [
            [[] for _ in problem.pieces] for _ in range(problem.size)
        ]
        fixed = [(piece, 1) for piece in problem.placed]
        for (kind, cells), chosen in [*zip(placements, self.chosen, strict=True), *fixed]:
            for cell in cells:
                covering[cell][kind].append((chosen, cells))

        def borders(one: int, other: int) -> Iterator[Any]:
            """For each two adjacent cells, a sum that is 2 if pieces of the two kinds meet there."""
            for here, there in problem.adjacent.tolist():
                self._run.check_time()
                near = [chosen for chosen, cells in covering[here][one] if there not in cells]
                far = [chosen for chosen, cells in covering[there][other] if here not in cells]
                if near and far:
                    yield sum(near + far)

        for pair in sorted(problem.conditions.apart):
            for sides in borders(*pair):
                self.model.add(sides <= 1)
        for pair in sorted(problem.conditions.touch):
            self.model.add_bool_or([self._both(sides) for sides in borders(*pair)])

    def _both(self, sides: Any) -> Any:
        """A Boolean that is true exactly when the sum is 2."""
        both = self.model.new_bool_var("")
        self.model.add_linear_constraint(sides - both, 0, 1)
        self.model.add(sides >= 2 * both)
        return both
