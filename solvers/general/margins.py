"""The margin of a game with points, from yes-or-no questions that the general solvers answer.

A side wins by at least k exactly when it wins `duel(rules, k)`. So the margin is the largest k for which that duel is
not drawn, and a search that doubles k and then halves the gap finds it. Endless play draws every duel, which gives it
the margin 0. The score of a position is then its margin, and it has no remoteness.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import BrokenPromise, TimeUp
from coupsur.games.contract.rules import ONGOING, Rules, State, Tier, margins_of
from coupsur.games.contract.traits import MOST_MARGIN
from coupsur.solvers.contract import Count, Engine, Table, Verdict
from coupsur.solvers.general.duels import duel
from coupsur.solvers.general.exhaustive.table import GraphTable
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED

_PLY_BITS = 14  # the bits that an `int32` has to spare below the widest margin
_MOST_PLIES = (1 << _PLY_BITS) - 1
_SHARE_KEPT = 0.25


def find_margins(scores_in: Callable[[int, Array], Array], count: int) -> Array:
    """Find the margins of `count` positions. `scores_in(least, rows)` scores some rows in one duel.

    If a position's winner is proven but a limit left its margin open, it gets UNTIMED with the winner's sign.
    """
    plain = scores_in(1, np.arange(count))
    signs = np.where(plain == UNKNOWN, 0, np.sign(plain))
    reached, missed = np.abs(signs), np.where(signs == 0, 1, 0)  # `missed` is 0 until some k is out of reach
    is_open = np.zeros(count, bool)
    while len(rows := np.flatnonzero((missed != reached + 1) & ~is_open)):
        tried = np.where(missed[rows] == 0, 2 * reached[rows], (reached[rows] + missed[rows]) // 2)
        tried = np.minimum(tried, MOST_MARGIN + 1)
        if reached[rows].max() > MOST_MARGIN:
            raise BrokenPromise(
                f"a side wins by more than {MOST_MARGIN:,} points, the limit. Or else a side is left with no move "
                "while `outcome` says that the game goes on."
            )
        for least in np.unique(tried).tolist():
            asked = rows[tried == least]
            scores = scores_in(least, asked)
            is_open[asked] = scores == UNKNOWN
            reached[asked[(scores != 0) & (scores != UNKNOWN)]], missed[asked[scores == 0]] = least, least
    return np.where(plain == UNKNOWN, UNKNOWN, signs * np.where(is_open, UNTIMED, reached)).astype(np.int32)


class MarginEngine(Engine):
    def __init__(self, rules: Rules, run: Run, solver: type[Engine]) -> None:
        super().__init__(rules, run)
        self.method = solver.method
        self._solver, self._duels = solver, dict[int, Engine]()

    def _duel(self, least: int) -> Engine:
        """The engine of one duel.

        Those of other duels are cached within a share of the memory, and the least recently used are dropped
        first.
        """
        engine = self._duels.pop(least, None) or self._solver(duel(self.rules, least), self.run)
        while sum(its.held_bytes() for its in self._duels.values()) > self.run.room * _SHARE_KEPT:
            del self._duels[next(iter(self._duels))]
        self._duels[least] = engine
        return engine

    def scores(self, states: Sequence[State]) -> Array:
        def scores_in(least: int, rows: Array) -> Array:
            try:
                return self._duel(least).scores([states[row] for row in rows])
            except TimeUp:
                if least == 1:
                    raise
                return np.full(len(rows), UNKNOWN, np.int32)

        return find_margins(scores_in, len(states))

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        children, side = self.rules.children(state), state[self.rules.turn_word]
        return children, self.scores_for(side, children) if children else np.zeros(0, np.int32)

    def solve(self, state: State) -> Verdict:
        if self.rules.result(state) != ONGOING:
            return Verdict(margins_of(self.rules, state)[state[self.rules.turn_word]])
        if (plain := self._duel(1).solve(state)).score == UNKNOWN:
            return plain
        margin = int(self.scores([state])[0])
        with suppress(TimeUp):
            if abs(margin) < UNTIMED:
                # A winner plays to win the duel at its margin. Any other side plays to draw the duel one
                # point beyond the margin.
                verdict = self._duel(margin if margin > 0 else 1 - margin).solve(state)
                if verdict.score != UNKNOWN:
                    return Verdict(margin, verdict.best)
        return Verdict(int(np.sign(margin)) * UNTIMED, plain.best)

    def resist(self, state: State) -> Verdict:
        return self.solve(state)

    def choose(self, state: State, history: Sequence[State] = (), depth: int | None = None) -> State:
        """Choose a move. A search limited to a depth plays only to win, and ignores the margin."""
        if depth is None:
            self.run.begin()
            if best := self.solve(state).best:
                return best
        return self._duel(1).choose(state, history, depth)

    def prepare(self, states: Sequence[State]) -> None:
        self._duel(1).prepare(states)

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        facts = self._duel(1).facts(state, verdict, extras)
        is_open = abs(verdict.score) == UNTIMED
        return facts | {"stopped": "the time limit came before the margin was proven"} if is_open else facts


class MarginTable(Table):
    """A table of margins.

    All are computed at the first probe: each duel is solved once, read, and then freed.
    """

    def __init__(self, rules: Rules, plain: GraphTable, solve: Callable[[int], GraphTable]) -> None:
        super().__init__(rules)
        self._plain, self._solve, self.counting = plain, solve, plain.counting

    @cached_property
    def _ranked(self) -> GraphTable:
        """A table with each margin in the high bits of the score, and the plies to win by it below."""
        keys, plain = self._plain.contents()
        plies = np.zeros(len(keys), np.int32)

        def scores_in(least: int, rows: Array) -> Array:
            scores = plain if least == 1 else self._solve(least).probe(keys[rows])
            plies[rows[scores != 0]] = END - np.abs(scores[scores != 0])
            return scores

        margins = find_margins(scores_in, len(keys))
        return self._plain.with_scores(margins << _PLY_BITS | np.minimum(plies, _MOST_PLIES))

    def probe(self, positions: Array) -> Array:
        ranked = self._ranked.probe(positions)
        return np.where(ranked == UNKNOWN, UNKNOWN, ranked >> _PLY_BITS)

    def move_scores(self, positions: Array, children: Array) -> Array:
        """Ranks of the moves, with the sign of the margin.

        Among wins by the same margin the quickest ranks highest, so that play makes progress.
        """
        turn, ranked = self.rules.turn_word, self._ranked.probe(children)
        margins = np.where(positions[:, turn] == children[:, turn], 1, -1) * (ranked >> _PLY_BITS)
        ranks = (margins << _PLY_BITS) - (ranked & _MOST_PLIES) * (margins > 0)
        return np.where(ranked == UNKNOWN, UNKNOWN, ranks).astype(np.int32)

    def census(self) -> list[Count]:
        return [count._replace(longest=None, longest_at=None) for count in self._plain.census()]

    def rows(self, tier: Tier, indexes: Array) -> Array:
        return self._plain.rows(tier, indexes)
