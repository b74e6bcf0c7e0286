"""Exact cover with OR-Tools CP-SAT: one Boolean for each placement. It shares no search code."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Full, Queue
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.solvers.families.packing.problem import Problem
from coupsur.solvers.runtime.run import Run

_POLL_SECONDS = 0.02
_QUEUED_PACKINGS = 256


class _Cover:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.model = cp_model.CpModel()
        self.chosen = [self.model.new_bool_var("") for _ in problem.kinds]
        # By cell and kind: whether each piece that could cover the cell does, and the cells of that piece.
        self._covering: list[list[list[tuple[Any, list[int]]]]] = [
            [[] for _ in problem.pieces] for _ in range(problem.size)
        ]
        pieces = [
            (kind, problem.cells_of(n), self.chosen[n]) for n, kind in enumerate(problem.kinds.tolist())
        ]
        for kind, cells, chosen in [*pieces, *((kind, cells, 1) for kind, cells in problem.placed)]:
            for cell in cells:
                self._covering[cell][kind].append((chosen, cells))
        for cell in np.flatnonzero(problem.empty).tolist():
            self.model.add_exactly_one(chosen for kind in self._covering[cell] for chosen, _ in kind)
        for kind, copies in enumerate(problem.stock.tolist()):
            self.model.add(sum(self.chosen[n] for n in np.flatnonzero(problem.kinds == kind)) == copies)
        for pair in sorted(problem.conditions.apart):
            for sides in self._borders(*pair):
                self.model.add(sides <= 1)
        for pair in sorted(problem.conditions.touch):
            self.model.add_bool_or([self._both(sides) for sides in self._borders(*pair)])

    def _borders(self, one: int, other: int) -> Iterator[Any]:
        """For each two cells that touch, a sum that is 2 if a piece of each kind ends there, one a side."""
        for here, there in self.problem.adjacent.tolist():
            near = [chosen for chosen, cells in self._covering[here][one] if there not in cells]
            far = [chosen for chosen, cells in self._covering[there][other] if here not in cells]
            if near and far:
                yield sum(near + far)

    def _both(self, sides: Any) -> Any:
        """The placements settle this Boolean, or a packing would be listed once for each of its values."""
        both = self.model.new_bool_var("")
        self.model.add_linear_constraint(sides - both, 0, 1)
        self.model.add(sides >= 2 * both)
        return both


class _Relay(cp_model.CpSolverSolutionCallback):
    """Pass packings from the solver's thread to the caller's."""

    def __init__(self, placements: int) -> None:
        super().__init__()
        self.queue: Queue[Array] = Queue(_QUEUED_PACKINGS)
        self.closed = False
        self._placements = placements

    def on_solution_callback(self) -> None:
        packing = np.flatnonzero(list(self.response_proto.solution)[: self._placements])
        while not self.closed:
            with suppress(Full):
                return self.queue.put(packing, timeout=_POLL_SECONDS)


def packings(problem: Problem, run: Run, every: bool) -> Iterator[Array]:
    """Yield one packing, or every one with images apart. A limit raises, so an end is a proof."""
    cover = _Cover(problem)
    solver, relay = cp_model.CpSolver(), _Relay(len(cover.chosen))
    _configure(solver.parameters, run, every)
    statuses = []
    worker = threading.Thread(target=lambda: statuses.append(solver.solve(cover.model, relay)), daemon=True)
    run.check_time()
    worker.start()
    try:
        while worker.is_alive() or not relay.queue.empty():
            with suppress(Empty):
                yield relay.queue.get(timeout=_POLL_SECONDS)[None]
            run.check_time()
    finally:
        relay.closed = True
        while worker.is_alive():  # a stop that comes before the search has begun is lost
            solver.stop_search()
            worker.join(_POLL_SECONDS)
    if statuses not in ([cp_model.OPTIMAL], [cp_model.INFEASIBLE]):
        raise LimitError("CP-SAT stopped before it had an answer, perhaps for lack of memory")


def _configure(parameters: Any, run: Run, every: bool) -> None:
    parameters.catch_sigint_signal = False  # else it swallows Ctrl-C, and removes Python's handler
    parameters.enumerate_all_solutions = every
    parameters.num_workers = 1 if every else run.threads  # several workers lose solutions
    parameters.max_memory_in_mb = max(run.memory >> 20, 1)
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    if every:
        parameters.linearization_level = 0
