"""Exact cover with OR-Tools CP-SAT: choose options so that each item is covered just as often as it needs.

CP-SAT searches in a thread of its own. The caller's thread stays in Python, where it sees Ctrl-C and the clock.
"""

import threading
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from queue import Empty, Full, Queue
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.solvers.runtime.run import Run

_POLL_SECONDS = 0.02
_QUEUED_SOLUTIONS = 256
_BYTES_A_TERM = 500  # for each of CP-SAT's workers, which has its own copy of the model


class ExactCover:
    """An exact cover problem: `needs` says how often to cover each item, and an option lists items.

    A caller may add constraints to `model`, in which `chosen` has a Boolean for each option. Any variable
    that the caller adds must be determined by `chosen`, or a solution is listed once for each value of that
    variable. `check` is called often while the model is built, and may raise to stop it.
    """

    def __init__(
        self,
        needs: Mapping[Any, int],
        options: Sequence[Iterable[Hashable]],
        check: Callable[[], None] = lambda: None,
    ) -> None:
        self.model = cp_model.CpModel()
        self.chosen: list[cp_model.IntVar] = []
        covering: dict[Hashable, list[cp_model.IntVar]] = {item: [] for item in needs}
        for items in options:
            check()
            self.chosen.append(chosen := self.model.new_bool_var(""))
            for item in items:
                covering[item].append(chosen)
        self._terms = sum(map(len, covering.values()))
        for item, times in needs.items():
            check()
            if times == 1:
                self.model.add_exactly_one(covering[item])
            else:
                self.model.add(cp_model.LinearExpr.sum(covering[item]) == times)

    def solutions(self, run: Run, *, every: bool) -> Generator[Array, None, None]:
        """Yield one solution or every one, each as the numbers of its options.

        A limit raises, so an end without a solution proves that there is none.
        """
        solver, relay = _solver(run, every, self._terms), _Relay(len(self.chosen))
        statuses = []

        def search() -> None:
            try:
                statuses.append(solver.solve(self.model, relay))
            finally:
                relay.send(None)

        worker = threading.Thread(target=search, name="cp-sat", daemon=True)
        run.check_time()
        try:
            worker.start()
            while (solution := relay.receive(run)) is not None:
                yield from run.lending([solution])
                run.check_time()
        finally:
            relay.is_closed = True
            while worker.is_alive():  # repeat, since CP-SAT ignores a stop sent before its search begins
                solver.stop_search()
                worker.join(_POLL_SECONDS)
        if statuses not in ([cp_model.OPTIMAL], [cp_model.INFEASIBLE]):
            raise LimitError("CP-SAT stopped before it had an answer, perhaps for lack of memory")


class _Relay(cp_model.CpSolverSolutionCallback):
    """Pass solutions from CP-SAT's thread to the caller's. None marks the end."""

    def __init__(self, options: int) -> None:
        super().__init__()
        self.is_closed = False
        self._queue: Queue[Array | None] = Queue(_QUEUED_SOLUTIONS)
        self._options = options

    def on_solution_callback(self) -> None:
        self.send(np.flatnonzero(list(self.response_proto.solution)[: self._options]))

    def send(self, solution: Array | None) -> None:
        while not self.is_closed:
            with suppress(Full):
                return self._queue.put(solution, timeout=_POLL_SECONDS)

    def receive(self, run: Run) -> Array | None:
        while True:
            with suppress(Empty):
                return self._queue.get(timeout=_POLL_SECONDS)
            run.check_time()


def _solver(run: Run, every: bool, terms: int) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    parameters = solver.parameters
    parameters.catch_sigint_signal = False  # or it would swallow Ctrl-C, and remove Python's handler
    parameters.enumerate_all_solutions = every
    workers = max(min(run.threads, run.room // (_BYTES_A_TERM * terms + 1)), 1)
    parameters.num_workers = 1 if every else workers  # with several workers, enumeration misses solutions
    parameters.max_memory_in_mb = max(run.memory >> 20, 1)
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    if every:
        parameters.linearization_level = 0
    return solver
