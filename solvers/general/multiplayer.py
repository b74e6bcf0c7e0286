"""Games of more than two sides. A value is what one side, the *hero*, can force against the rest.

Each side thus has its own *contest* between two *parties*: the hero, and the coalition of the others. Inside
a contest, outcomes and scores are for the party to move, which may move several times in a row. Outside, a
score is for the side to move, in the contest where that side is the hero.
"""

import copy
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from coupsur.games.compiling.addresses import address_of, judge
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.compiling.signatures import SIGNATURES
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN, Rules, State, Tier
from coupsur.games.grouping import groups
from coupsur.solvers.contract import Count, Engine, Table, Verdict
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, backed_up

_OUTCOME, _WINNERS, _EVALUATE, _HERO, _TURN_WORD = range(-5, 0)  # added to the end of `data`
_SIFTING_SHARE = 0.25  # the share of the time left after the search that goes to finding the losing moves


@kernel
def _outcome(data: Array, position: Array) -> int:
    """The outcome for the party to move. If the hero shares first place, it is a draw."""
    if judge(data[_OUTCOME], data, position) == ONGOING:
        return ONGOING
    winners, hero = judge(data[_WINNERS], data, position), 1 << data[_HERO]
    outcome = WIN if winners == hero else DRAW if winners & hero or not winners else LOSS
    return outcome if position[data[_TURN_WORD]] == data[_HERO] else -outcome


@kernel
def _evaluate(data: Array, position: Array) -> int:
    """The game's `evaluate` is for the side to move, so call it with the hero temporarily given the move."""
    mover = position[data[_TURN_WORD]]
    position[data[_TURN_WORD]] = data[_HERO]
    guess = judge(data[_EVALUATE], data, position)
    position[data[_TURN_WORD]] = mover
    return guess if mover == data[_HERO] else -guess


def contest(rules: Rules, hero: int) -> Rules:
    kernels = [
        address_of(getattr(rules, name), SIGNATURES[name]) for name in ("outcome", "winners", "evaluate")
    ]
    parties = copy.copy(rules)
    parties.data = np.append(rules.data, [*kernels, hero, rules.turn_word])
    parties.hero, parties.outcome, parties.evaluate = hero, _outcome, _evaluate
    return parties


class SeveralSides(Engine):
    def __init__(self, rules: Rules, run: Run, solver_for: Callable[[State], type[Engine]]) -> None:
        super().__init__(rules, run)
        self._solver_for = solver_for
        self._engines: dict[tuple[type[Engine], int], Engine] = {}
        self.method = solver_for(rules.start).method

    def _engine(self, state: State, hero: int | None = None) -> Engine:
        solver, hero = self._solver_for(state), state[self.rules.turn_word] if hero is None else hero
        if (solver, hero) not in self._engines:
            self._engines[solver, hero] = solver(contest(self.rules, hero), self.run)
        return self._engines[solver, hero]

    def _shared_out(self, engines: Sequence[Engine]) -> list[tuple[Engine, list[int]]]:
        return [
            (one, [row for row, its in enumerate(engines) if its is one]) for one in dict.fromkeys(engines)
        ]

    def _asked(self, engines: Sequence[Engine], states: Sequence[State]) -> Array:
        scores = np.empty(len(states), np.int32)
        for engine, rows in self._shared_out(engines):
            scores[rows] = engine.scores([states[row] for row in rows])
        return scores

    def scores(self, states: Sequence[State]) -> Array:
        return self._asked([self._engine(state) for state in states], states)

    def scores_for(self, side: int, states: Sequence[State]) -> Array:
        return self._turned_to(side, states, self._asked([self._engine(s, side) for s in states], states))

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        return self._engine(state).move_scores(state)

    def solve(self, state: State) -> Verdict:
        engine = self._engine(state)
        self.method = engine.method
        return engine.solve(state)

    def choose(self, state: State, history: Sequence[State] = (), depth: int | None = None) -> State:
        """A win that the search proves is played, and a proven draw is kept. Sampling chooses among the rest.

        Where play can cycle, random games seldom end, so samples would say nothing.
        """
        engine = self._engine(state)
        if depth is not None or self.rules.can_cycle or engine.method == "exhaustive":
            return engine.choose(state, history, depth)
        with paused():
            from coupsur.solvers.general.sampling import MOST_SECONDS, best_by_sampling
        self.run.begin()
        children = self.rules.children(state)
        if len(children) == 1:
            return children[0]
        with self.run.allowing(self.run.time_left() - min(self.run.time_left() / 2, MOST_SECONDS)):
            verdict = engine.solve(state)
        if verdict.score > 0 and verdict.best is not None:
            return verdict.best
        if verdict.score in (0, UNKNOWN):
            with self.run.sharing(_SIFTING_SHARE):
                children = self._sifted(verdict, *engine.move_scores(state))
        children.sort(key=lambda child: child != verdict.best)
        return best_by_sampling(self.rules.fitted(state), state, children, self.run)

    def _sifted(self, verdict: Verdict, children: list[State], scores: Array) -> list[State]:
        """The moves that win, else those that keep a proven draw, else those that do not lose within a round.

        A slower loss needs all the other sides to cooperate, and avoiding it costs more wins than it saves.
        """
        if scores.max() > 0:
            is_kept = scores == scores.max()
        elif verdict.score == 0:
            is_kept = (scores == 0) | [child == verdict.best for child in children]
        else:
            is_kept = (scores == UNKNOWN) | (scores > len(self.rules.sides) - END)
        return list(compress(children, is_kept)) or children

    def prepare(self, states: Sequence[State]) -> None:
        for engine, its in self._shared_out([self._engine(state) for state in states]):
            engine.prepare([states[row] for row in its])

    def line(self, state: State, verdict: Verdict) -> list[State]:
        return self._engine(state).line(state, verdict)

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        hero = self.rules.sides[state[self.rules.turn_word]]
        note = f"A value is what {hero} can force when all the others play together against {hero}."
        facts = self._engine(state).facts(state, verdict, extras)
        return facts | {"note": note} if self.rules.result(state) == ONGOING else facts


class SidedTable(Table):
    """One table for each side's contest. A position is looked up in the table of its side to move."""

    def __init__(self, rules: Rules, tables: Sequence[Table]) -> None:
        super().__init__(rules)
        self._tables, self.counting = tables, tables[0].counting

    def _scores_for(self, heroes: Array, positions: Array) -> Array:
        scores = np.empty(len(positions), np.int32)
        for hero, rows in groups(heroes):
            scores[rows] = self._tables[hero].probe(positions[rows])
        return np.where(positions[:, self.rules.turn_word] == heroes, scores, -scores)

    def probe(self, positions: Array) -> Array:
        return self._scores_for(positions[:, self.rules.turn_word], positions)

    def move_scores(self, positions: Array, children: Array) -> Array:
        return backed_up(-self._scores_for(positions[:, self.rules.turn_word], children), True)

    def _side(self, tier: Tier) -> int:
        return self.rules.sides.index(str(tier[self.rules.tier_columns.index("to_move")]))

    def census(self) -> list[Count]:
        by_tier = zip(*(table.census() for table in self._tables), strict=True)
        return [counts[self._side(counts[0].tier)] for counts in by_tier]

    def rows(self, tier: Tier, indexes: Array) -> Array:
        return self._tables[self._side(tier)].rows(tier, indexes)
