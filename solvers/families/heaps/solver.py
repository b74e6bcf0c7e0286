"""Heaps too large to enumerate, by Bouton's theory (1901).

With a cap on the take, a heap acts as its remainder modulo the cap plus one. When the last taker wins, the
mover loses exactly if the remainders' exclusive-or is 0. When the last taker loses, the same holds, except
that it is reversed once no remainder is above 1.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import xor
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

    def _loses(self, total: int, large: int) -> bool:
        """From the exclusive-or of the remainders, and how many of them are above 1."""
        return total == (0 if large or self.rules.last_wins else 1)

    def _summary(self, state: State) -> tuple[list[int], int, int]:
        remainders = [heap % (self.rules.most + 1) for heap in state]
        return remainders, reduce(xor, remainders), sum(remainder > 1 for remainder in remainders)

    def scores(self, states: Sequence[State]) -> Array:
        sizes = [UNTIMED if any(state) else END for state in states]
        signs = [-1 if self._loses(*self._summary(state)[1:]) else 1 for state in states]
        return np.array(sizes, np.int32) * np.array(signs, np.int32)

    def _winning_moves(self, state: State) -> Iterator[State]:
        remainders, total, large = self._summary(state)
        for heap, old in enumerate(remainders):
            for new in (total ^ old, total ^ old ^ 1):
                take = (old - new) % (self.rules.most + 1)
                is_legal = new <= self.rules.most and 1 <= take <= state[heap]
                if is_legal and self._loses(total ^ old ^ new, large - (old > 1) + (new > 1)):
                    yield _taking(state, heap, take)

    def verdict(self, state: State) -> Verdict:
        if best := min(self._winning_moves(state), key=sum, default=None):
            return Verdict(UNTIMED, best)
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
        children = list(self._winning_moves(state))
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
    moves = rules.reach(state) * rules.fitted(state).max_moves * len(state)
    is_large = moves > _MOST_ENUMERATED_MOVES or sum(state) > _MOST_ENUMERATED_PLIES
    if method != "auto":
        return None
    return Theory(rules, run) if is_large else Exhaustive(rules, run)
