"""Fill a figure by exact cover with CP-SAT. Solutions are few, so all are listed, and they settle every position."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np
from ortools.sat.python import cp_model

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules, State
from coupsur.games.families.tangram.geometry import in_corner, turnings
from coupsur.games.families.tangram.rules import Dissection, Placement
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNTIMED

Cover = frozenset[Placement]


def engine(rules: Rules, state: State, run: Run, method: str) -> Engine | None:
    return ExactCover(rules, run) if method == "auto" else None


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, chosen: dict[Placement, Any]) -> None:
        super().__init__()
        self.covers: list[Cover] = []
        self._chosen = chosen

    def on_solution_callback(self) -> None:
        self.covers.append(frozenset(p for p, is_laid in self._chosen.items() if self.boolean_value(is_laid)))


class ExactCover(Engine):
    method = "cp-sat"
    extras = ("count",)

    @property
    def _puzzle(self) -> Dissection:
        return cast(Dissection, self.rules)

    @cached_property
    def _covers(self) -> list[Cover]:
        puzzle, model = self._puzzle, cp_model.CpModel()
        chosen = {placement: model.new_bool_var("") for placement in puzzle.placements}
        for quarter in range(puzzle.area):
            model.add_exactly_one(is_laid for p, is_laid in chosen.items() if p.mask >> quarter & 1)
        for letter in dict.fromkeys(puzzle.letters):
            copies = [is_laid for p, is_laid in chosen.items() if p.letter == letter]
            model.add(cp_model.LinearExpr.sum(copies) == puzzle.letters.count(letter))
        solver, collector = cp_model.CpSolver(), _Collector(chosen)
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1  # several lose solutions
        solver.parameters.catch_sigint_signal = False  # else it removes Python's handler
        solver.parameters.linearization_level = 0
        self.run.check_time()
        if solver.solve(model, collector) not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise LimitError("CP-SAT stopped before it had an answer, perhaps for lack of memory")
        return sorted(collector.covers, key=sorted)

    def _finishes(self, state: State) -> list[Cover]:
        laid = set(self._puzzle.laid(state))
        return [cover for cover in self._covers if laid <= cover]

    def scores(self, states: Sequence[State]) -> Array:
        return np.array([END - s.count(0) if self._finishes(s) else -UNTIMED for s in states], np.int32)

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        puzzle, covers = self._puzzle, self._finishes(state)
        facts: dict[str, Any] = {}
        if covers:
            facts["line"] = line = self.line(state, verdict)
            facts["drawing"] = puzzle.show([state, *line][-1])
        else:
            facts["reason"] = self._obstacle()
        if "count" in extras:
            facts["solutions"], facts["oriented"] = len(set(map(self._pattern, covers))), len(covers)
        return facts

    def line(self, state: State, verdict: Verdict) -> list[State]:
        """A solution. Where there is none, no piece is worth laying, but a move is owed."""
        return super().line(state, verdict) if verdict.score > 0 or verdict.best is None else [verdict.best]

    def _obstacle(self) -> str:
        puzzle = self._puzzle
        if len(puzzle.figure) != puzzle.area:
            return (
                f"The figure covers {len(puzzle.figure) / 4:g} squares and the pieces {puzzle.area / 4:g}, and "
                "at no other scale do its corners lie on the grid of the pieces."
            )
        if homeless := sorted(set(puzzle.letters) - {placement.letter for placement in puzzle.placements}):
            return f"The figure has no place for the piece {homeless[0]}."
        if self._covers:
            return "The figure has a solution, but none with the pieces laid so far."
        return "No way of laying the pieces on their grid covers the figure."

    def _pattern(self, cover: Cover) -> tuple[Any, ...]:
        """The same for solutions that are turns or reflections of each other."""

        def pieces(image: Sequence[Any]) -> tuple[Any, ...]:
            return tuple(
                sorted(tuple(sorted(q for n, q in enumerate(image) if p.mask >> n & 1)) for p in cover)
            )

        return min(pieces(in_corner(image)) for image in turnings(self._puzzle.quarters))
