"""Prove a game of laying tiles by a pairing strategy, with no search.

Take a reflection or a half-turn of the board that leaves the covered cells unchanged. Suppose that no tile
which the side to move can lay overlaps its own image, and that the other side holds at least as many of each
kind that fits. The other side can then answer each tile with its image, which restores these conditions, so
it is never the first to run out of moves.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import ONGOING, Rules, State
from coupsur.games.equipment.board import Permutation, permuted
from coupsur.games.families.towers import COVERED, SIDE, Towers
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.general import solver as general
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNTIMED

_SOLVED_WHOLE = 1_000_000  # up to this many positions, a table is as quick, and gives remoteness too


def engine(rules: Rules, state: State, run: Run, method: str) -> Engine | None:
    if method != "auto" or (rules.reach(state) or 0) <= _SOLVED_WHOLE:
        return None
    pairing = Pairing(rules, run)
    return pairing if pairing.argue(state) else None


def copycat(rules: Rules, run: Run) -> Callable[[State], Permutation | None]:
    return Pairing(rules, run).mirror_of


class Pairing(Engine):
    """Positions that the argument does not settle go to a general solver."""

    method = "pairing"

    @cached_property
    def _mirrors(self) -> list[tuple[tuple[int, ...], list[list[int]]]]:
        """Each symmetry that is its own inverse, with each kind's placements that overlap their images."""
        rules = cast(Towers, self.rules)
        return [
            (
                mirror,
                [[cells for cells in places if cells & permuted(cells, mirror)] for places in rules.places],
            )
            for mirror in rules.symmetries[1:]
            if all(mirror[image] == cell for cell, image in enumerate(mirror))
        ]

    def mirror_of(self, state: State) -> Permutation | None:
        """A symmetry under which every move of the side to move can be mirrored to the end, or None."""
        rules, covered = cast(Towers, self.rules), state[COVERED]
        held, answers = rules.hand(state, state[SIDE]), rules.hand(state, 1 - state[SIDE])
        sound = (
            mirror
            for mirror, clashing in self._mirrors
            if permuted(covered, mirror) == covered
            and all(
                cells & covered
                for kind, places in enumerate(rules.places)
                for cells in (places if held[kind] > answers[kind] else clashing[kind] if held[kind] else ())
            )
        )
        return next(sound, None)

    def argue(self, state: State) -> Verdict | None:
        """A loss if the mover can be mirrored, a win if a move leaves such a position, or else None."""
        if not (children := self.rules.children(state)):
            return Verdict(-END)
        if self.mirror_of(state):
            return Verdict(-UNTIMED, children[0])
        return next((Verdict(UNTIMED, child) for child in children if self.mirror_of(child)), None)

    def _general(self, state: State) -> Engine:
        return general.engine(self.rules, state, self.run, "auto")

    def scores(self, states: Sequence[State]) -> Array:
        verdicts = [self.argue(state) for state in states]
        scores = np.array([verdict.score if verdict else 0 for verdict in verdicts], np.int32)
        if unsettled := [n for n, verdict in enumerate(verdicts) if not verdict]:
            scores[unsettled] = self._general(states[unsettled[0]]).scores([states[n] for n in unsettled])
        return scores

    def verdict(self, state: State) -> Verdict:
        return self.argue(state) or self._general(state).verdict(state)

    def choose(self, state: State, history: Sequence[State] = (), depth: int | None = None) -> State:
        if self.argue(state):
            return super().choose(state, history, depth)
        return self._general(state).choose(state, history, depth)

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        if self.rules.result(state) != ONGOING or not self.argue(state):
            return {}
        return {
            "reason": "The winner keeps the board symmetric, and answers each tile with its mirror image."
        }
