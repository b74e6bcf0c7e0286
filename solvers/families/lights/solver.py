"""A race at Lights Out, solved by linear algebra over GF(2).

Presses commute and undo themselves, so a solution is a set of presses, and two solutions differ by a *quiet*
set: one that changes nothing. Neither side can hinder the other. So whoever needs fewer presses wins, a tie
goes to the side to move, and the game is drawn if neither board can be solved.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, Tier, words
from coupsur.games.equipment.board import mask_of
from coupsur.games.families.lights import CHOOSING, SIDE, Lights, presses
from coupsur.solvers.contract import Count, Engine, Table, Verdict
from coupsur.solvers.general.exhaustive.table import longest
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, backed_up

NEVER = 127  # the number of presses given for a board that has no solution
_BATCH = 1 << 18


def eliminate(turned: Sequence[int]) -> tuple[list[tuple[int, int]], list[int]]:
    """Gaussian elimination on the pattern that each press turns over.

    Return the patterns of an echelon form, highest bit first, each with the presses that make it, and a basis
    of the quiet sets.
    """
    patterns: dict[int, tuple[int, int]] = {}
    quiet = []
    for cell, pattern in enumerate(turned):
        pressed = 1 << cell
        while known := patterns.get(pattern.bit_length()):
            pattern, pressed = pattern ^ known[0], pressed ^ known[1]
        if pattern:
            patterns[pattern.bit_length()] = pattern, pressed
        else:
            quiet.append(pressed)
    return sorted(patterns.values(), reverse=True), quiet


def _race(mine: Array, theirs: Array) -> Array:
    """The score, given the number of presses that the side to move and the other side each need."""
    mine, theirs = mine.astype(np.int32), theirs.astype(np.int32)
    cases = [np.minimum(mine, theirs) == NEVER, (mine <= theirs) & (theirs > 0)]
    return np.select(cases, [0, END - np.maximum(2 * mine - 1, 0)], 2 * theirs - END).astype(np.int32)


class RaceTable(Table):
    method = "theory"
    rules: Lights

    def __init__(self, rules: Lights, run: Run) -> None:
        super().__init__(rules)
        self._run, self._board = run, rules.own_board
        self._patterns, basis = eliminate(presses(self._board))
        self._quiet = [0]
        for pressed in basis:
            self._quiet += [pressed ^ other for other in self._quiet]

    def fewest(self, faces: Array) -> Array:
        """The fewest presses that turn every piece face up, or NEVER."""
        down, solution = faces ^ self._board.full, np.zeros_like(faces)
        for pattern, pressed in self._patterns:
            is_needed = down >> pattern.bit_length() - 1 & 1
            down, solution = down ^ is_needed * pattern, solution ^ is_needed * pressed
        least = np.min([np.bitwise_count(solution ^ quiet) for quiet in self._quiet], axis=0)
        return np.where(down == 0, least, NEVER)

    @cached_property
    def best_choice(self) -> Array:
        """The fewest presses needed after the best choice of two starting pieces."""
        pairs = words(list(map(mask_of, combinations(range(self._board.size), 2))))
        return self.fewest(pairs).min(keepdims=True)

    def probe(self, positions: Array) -> Array:
        first, second = (self.fewest(self.rules.own_faces(positions, side)) for side in (0, 1))
        is_second, is_choosing = positions[:, SIDE] == 1, positions[:, CHOOSING] == 1
        scores = np.where(is_second, _race(second, first), _race(first, second))
        if is_choosing.any():
            chosen = np.where(is_second, first, self.best_choice)
            replied = backed_up(_race(chosen, self.best_choice), alternating=True)
            scores[is_choosing] = np.where(is_second, replied, backed_up(replied, alternating=True))[
                is_choosing
            ]
        return scores

    @cached_property
    def _boards_by_presses(self) -> Array:
        def count(start: int, stop: int) -> Array:
            return np.bincount(self.fewest(np.arange(start, stop)), minlength=NEVER + 1)

        with self._run.progress.task("Solving boards", 1 << self._board.size) as task:
            return np.sum(self._run.map_ranges(task.counting(count), 1 << self._board.size, _BATCH), axis=0)

    def _count(self, tier: Tier) -> Count:
        if tier[0] == "choose":
            scores = self.probe(self.rules.unrank(tier, np.arange(self.rules.tier_size(tier))))
            weights = np.ones_like(scores)
        else:
            needed = np.flatnonzero(boards := self._boards_by_presses)
            scores, weights = _race(needed[:, None], needed), np.outer(boards[needed], boards[needed])
        win, draw, loss = (int(weights[np.sign(scores) == value].sum()) for value in (1, 0, -1))
        return Count(tier, win, draw, loss, longest(scores))

    def census(self) -> list[Count]:
        return list(map(self._count, self.rules.tiers()))


class RaceEngine(Engine):
    method = "theory"
    ranks_draws = True
    rules: Lights

    def __init__(self, rules: Lights, run: Run) -> None:
        super().__init__(rules, run)
        self._table = RaceTable(rules, run)

    def scores(self, states: Sequence[State]) -> Array:
        return self._table.probe(words(states))

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        """`presses` has the fewest that each side needs, after its best choice if it has yet to choose."""
        table, needs = self._table, {}
        for side, name in enumerate(self.rules.sides):
            is_choosing = state[CHOOSING] and side >= state[SIDE]
            (needed,) = (
                table.best_choice if is_choosing else table.fewest(self.rules.own_faces(words([state]), side))
            )
            needs[name] = None if needed == NEVER else int(needed)
        said = ", ".join(f"{name} {'has no solution' if n is None else n}" for name, n in needs.items())
        return {"presses": needs, "note": f"Fewest presses to finish: {said}."}


def engine(rules: Lights, state: State, run: Run, method: str) -> Engine | None:
    return RaceEngine(rules, run) if method == "auto" else None


def table(rules: Lights, tiers: Sequence[Tier] | None, run: Run) -> Table:
    return RaceTable(rules, run)
