"""Heaps too large to enumerate, by Bouton's theory (1901).

With a cap on the take, a heap acts as its remainder modulo the cap plus one. When the last taker wins, the
mover loses exactly if the remainders' exclusive-or is 0. When the last taker loses, the same holds, except
that it is reversed once no remainder is above 1.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, words
from coupsur.games.families.heaps import Heaps
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.general.solver import Exhaustive
from coupsur.solvers.grundy_contract import Grundy
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNTIMED

_MOST_ENUMERATED_MOVES = 50_000_000
_MOST_ENUMERATED_PLIES = 10_000
_MOST_LISTED_WORDS = 100_000


class Theory(Engine):
    method = "theory"
    rules: Heaps

    def _loses(self, total: Any, large: Any) -> Array:
        """Whether the side to move loses, given the exclusive-or of the remainders and how many exceed 1.

        Takes arrays too.
        """
        return total == np.where((large > 0) | self.rules.last_wins, 0, 1)

    def _summary(self, heaps: Array) -> tuple[Array, int, int]:
        remainders = heaps % (self.rules.most + 1)
        return remainders, int(np.bitwise_xor.reduce(remainders)), int((remainders > 1).sum())

    def scores(self, states: Sequence[State]) -> Array:
        sizes = [UNTIMED if any(state) else END for state in states]
        signs = [-1 if self._loses(*self._summary(words(state))[1:]) else 1 for state in states]
        return np.array(sizes, np.int32) * np.array(signs, np.int32)

    def _winning_moves(self, state: State) -> tuple[Array, Array]:
        """The heap and the number to take, for each winning move."""
        remainders, total, large = self._summary(heaps := words(state))
        old = remainders[:, None]
        new = total ^ old ^ np.arange(2)
        take = (old - new) % (self.rules.most + 1)
        is_legal = (new <= self.rules.most) & (take >= 1) & (take <= heaps[:, None])
        wins = is_legal & self._loses(total ^ old ^ new, large - (old > 1) + (new > 1))
        return np.nonzero(wins)[0], take[wins]

    def verdict(self, state: State) -> Verdict:
        heaps, takes = self._winning_moves(state)
        if len(takes):
            best = np.argmax(takes)
            return Verdict(UNTIMED, _taking(state, int(heaps[best]), int(takes[best])))
        heap = state.index(max(state))
        return Verdict(-UNTIMED, _taking(state, heap, min(state[heap], self.rules.most)))

    def resist(self, state: State) -> Verdict:
        verdict = self.solve(state)
        return (
            Verdict(-UNTIMED, _taking(state, state.index(max(state)), 1))
            if verdict.score == -UNTIMED
            else verdict
        )

    def _lists_all(self, state: State) -> bool:
        return self.rules.fitted(state).max_moves * len(state) <= _MOST_LISTED_WORDS

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        if self._lists_all(state):
            return super().move_scores(state)
        heaps, takes = (its.tolist() for its in self._winning_moves(state))
        children = [_taking(state, heap, take) for heap, take in zip(heaps, takes, strict=True)]
        return children, np.full(len(children), UNTIMED, np.int32)

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        if self._lists_all(state):
            return {}
        return {"note": "There are too many moves to list, so an analysis lists only those that win."}


def _taking(state: State, heap: int, take: int) -> State:
    return (*state[:heap], state[heap] - take, *state[heap + 1 :])


class NimSum(Grundy):
    rules: Heaps

    def of(self, state: State, is_asked: bool) -> int:
        return int(self.column(words([state]))[0])

    def has_column(self, is_asked: bool) -> bool:
        return True

    def column(self, positions: Array) -> Array:
        return np.bitwise_xor.reduce(positions % (self.rules.most + 1), axis=1)


def grundy(rules: Heaps, run: Run) -> Grundy | None:
    return NimSum(rules, run) if rules.last_wins else None


def engine(rules: Heaps, state: State, run: Run, method: str) -> Engine | None:
    if method != "auto":
        return None
    is_large = (
        sum(state) > _MOST_ENUMERATED_PLIES
        or rules.reach(state) * rules.fitted(state).max_moves * len(state) > _MOST_ENUMERATED_MOVES
    )
    return Theory(rules, run) if is_large else Exhaustive(rules, run)
