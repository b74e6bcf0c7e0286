"""Fill a figure by exact cover with CP-SAT.

There are few solutions, so all are listed, and the list decides every position.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State
from coupsur.games.equipment.board import cells_of
from coupsur.games.families.tangram.geometry import in_corner, turnings
from coupsur.games.families.tangram.rules import Dissection, TanPlacement
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.general.exact_cover import ExactCover
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNTIMED

Cover = frozenset[TanPlacement]


def engine(rules: Rules, state: State, run: Run, method: str) -> Engine | None:
    return TangramEngine(rules, run) if method == "auto" else None


class TangramEngine(Engine):
    method = "cp-sat"
    extras = ("count",)

    @property
    def _puzzle(self) -> Dissection:
        return cast(Dissection, self.rules)

    @cached_property
    def _covers(self) -> list[Cover]:
        """The items to cover are the figure's quarters, by number, and the pieces, by letter."""
        puzzle, placements = self._puzzle, self._puzzle.placements
        needs = Counter([*range(puzzle.area), *puzzle.letters])
        options = [(*cells_of(placement.mask), placement.letter) for placement in placements]
        solutions = ExactCover(needs, options).solutions(self.run, every=True)
        return sorted((frozenset(placements[n] for n in solution) for solution in solutions), key=sorted)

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
        """A solution. If there is none, the line is just one arbitrary move, since a line must have one."""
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
        """A canonical form: equal for solutions that are turns or reflections of one another."""

        def pieces(image: Sequence[Any]) -> tuple[Any, ...]:
            return tuple(
                sorted(tuple(sorted(q for n, q in enumerate(image) if p.mask >> n & 1)) for p in cover)
            )

        return min(pieces(in_corner(image)) for image in turnings(self._puzzle.quarters))
