"""`solve` and `analyse` for a packing puzzle: a position is won if the pieces left can finish it."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, cast

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import TimeUp
from coupsur.games.contract.rules import State
from coupsur.games.families.packing import Tiling
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.families.packing.packer import BITBOARD, Packer
from coupsur.solvers.families.packing.problem import Conditions
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED

_SURVEY_BATCHES = 200  # batches of packings to list, before each undecided move gets a search of its own


class PackingEngine(Engine):
    method = BITBOARD
    extras = ("count",)

    def _packer(self, state: State) -> Packer:
        rules = cast(Tiling, self.rules)
        return Packer(
            rules.figure(state), rules.piece_set, rules.flips, Conditions(), self.run, gaps=rules.gaps
        )

    def _of_pieces(self, packer: Packer, placements: Array) -> list[int]:
        """Keep the placements of real pieces, and drop those of gaps."""
        return placements[packer.problem.kinds[placements] < self.rules.width].tolist()

    def _after(self, state: State, packer: Packer, placement: int) -> State:
        problem, masks = packer.problem, list(state)
        masks[problem.kinds[placement]] |= sum(1 << cell for cell in problem.cells_of(placement))
        return tuple(masks)

    def _finish(self, state: State) -> list[State] | None:
        """The positions on the way to a full board, or None if the board cannot be filled."""
        packer = self._packer(state)
        packing = packer.first()
        if packing is None:
            return None
        line = [state]
        for placement in self._of_pieces(packer, packing):
            line.append(self._after(line[-1], packer, placement))
        return line[1:]

    def scores(self, states: Sequence[State]) -> Array:
        lines = map(self._finish, states)
        return np.array([-UNTIMED if line is None else END - len(line) for line in lines], np.int32)

    def verdict(self, state: State) -> Verdict:
        line = self._finish(state)
        return Verdict(END - len(line), line[0]) if line else Verdict(-UNTIMED, self.rules.children(state)[0])

    def line(self, state: State, verdict: Verdict) -> list[State]:
        if verdict.best is None:
            return []
        return [verdict.best, *(self._finish(verdict.best) or [])] if verdict.score > 0 else [verdict.best]

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        """A move wins if some packing contains its placement, so one listing scores all the moves."""
        children, packer = self.rules.children(state), self._packer(state)
        if not children or packer.obstacle:
            return children, np.full(len(children), -UNTIMED, np.int32)
        won, scores = END - packer.problem.depth + packer.gaps, np.full(len(children), UNKNOWN, np.int32)
        numbers = {child: number for number, child in enumerate(children)}
        try:
            batches = packer.packings(oriented=True)
            for batch in islice(batches, _SURVEY_BATCHES):
                used = self._of_pieces(packer, np.unique(batch))
                scores[[numbers[self._after(state, packer, its)] for its in used]] = won
            surveyed = next(batches, None) is None
            for number in np.flatnonzero(scores == UNKNOWN):
                scores[number] = -UNTIMED if surveyed or self._finish(children[number]) is None else won
        except TimeUp:
            pass
        return children, scores

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        packer = self._packer(state)
        facts: dict[str, Any] = {}
        if packer.obstacle:
            facts["reason"] = f"{packer.obstacle[0].upper()}{packer.obstacle[1:]}."
        if "count" in extras:
            facts["solutions"], facts["oriented"] = packer.count()
        return facts
