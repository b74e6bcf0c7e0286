"""The value of a deal face up: the margin that a seat can force, by null-window tests that close in on it."""

import queue
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import TimeUp
from coupsur.games.contract.payoffs import winner_of
from coupsur.games.contract.rules import ONGOING, State, as_states, margins_of, words
from coupsur.games.contract.traits import traits_of
from coupsur.games.families.hands.kernels.layout import SEAT
from coupsur.games.families.hands.rules import HandRules
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.families.hands.calls import bind
from coupsur.solvers.families.hands.search import (
    BEST_ACTION,
    CUT_OFF,
    DEEPEST,
    ENTRY_BYTES,
    MOST_VISITS,
    PROVEN,
    STATUS,
    VISITS,
    WIDEST,
    Search,
    new_search,
    test,
)
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED

# The limit for one question, if a proof may be out of reach and no time limit is given.
USUAL_VISITS = 100_000_000
ANY_VISITS = 1 << 62
_MOST_ENTRIES = 1 << 24
_DIVE, _FIRST_LIMIT = 500_000, 16  # the visits of the first, unlimited dive, and then the first depth limit
_MOST_KEPT = 100_000  # results


@dataclass
class Bounds:
    """Proven bounds on the margin that a hero can force.

    `reaching` and `holding` are the root's best actions in the tests that gave the lower and the upper bound.
    """

    lower: int = -WIDEST
    upper: int = WIDEST
    reaching: int | None = None
    holding: int | None = None


def _are_closed(bounds: Bounds) -> bool:
    return bounds.lower == bounds.upper


def _name_the_winner(bounds: Bounds) -> bool:
    return _are_closed(bounds) or not bounds.lower <= 0 <= bounds.upper


def is_limited(rules: HandRules) -> bool:
    """Whether a deal may be too hard to solve, so that the search stops by itself."""
    return len(rules.sides) > 2


class FaceUp(Engine):
    """With more than two seats, all the others play together against the one whose margin is asked for."""

    method = "double-dummy"
    rules: HandRules

    def __init__(self, rules: HandRules, run: Run) -> None:
        super().__init__(rules, run)
        self._game, self._has_points = bind(rules), traits_of(rules).points
        self._idle: queue.LifoQueue[Search] = queue.LifoQueue()
        self._bounds: dict[tuple[State, int], Bounds] = {}
        share = max(run.room // (2 * run.threads * ENTRY_BYTES), 1 << 10)
        self._entries = min(1 << share.bit_length() - 1, _MOST_ENTRIES)

    # The search

    def narrow(
        self, state: State, hero: int, visits: int, is_enough: Callable[[Bounds], bool] = _are_closed
    ) -> Bounds:
        """Narrow the bounds until `is_enough` accepts them or `visits` run out.

        The winner is settled first.
        """
        bounds, limit = self._bounds.setdefault((state, hero), Bounds()), DEEPEST
        try:
            search = self._idle.get_nowait()
        except queue.Empty:
            search = new_search(self.rules.data, self._entries, self.run.stop)
        report, target = search.report, 1
        # If play can cycle, first dive along the greedy line to any depth. If that proves nothing, fall back
        # on iterative deepening.
        report[VISITS], report[MOST_VISITS] = 0, min(visits, _DIVE) if self.rules.can_cycle else visits
        while not is_enough(bounds):
            target = min(max(target, bounds.lower + 1), bounds.upper)
            value = test(self._game, search, words(state), hero, target, limit)
            if report[STATUS] != PROVEN and report[MOST_VISITS] < visits:
                limit, report[MOST_VISITS] = _FIRST_LIMIT, visits
            elif report[STATUS] == CUT_OFF and limit < DEEPEST:
                limit = min(2 * limit, DEEPEST)
            elif report[STATUS] != PROVEN:
                break
            elif value >= target:
                bounds.lower, bounds.reaching = value, int(report[BEST_ACTION])
            else:
                bounds.upper, bounds.holding = value, int(report[BEST_ACTION])
            if report[STATUS] == PROVEN and not bounds.lower <= 0 <= bounds.upper:
                target = self._next_target(bounds)
        self._idle.put(search)
        return bounds

    def _next_target(self, bounds: Bounds) -> int:
        """Step outwards from the bound nearer to 0, in proportion to it, but not past the middle."""
        middle = (bounds.lower + bounds.upper + 1) // 2
        if bounds.lower > 0:
            return min(bounds.lower + 1 + bounds.lower // 2, middle)
        return max(bounds.upper + bounds.upper // 2 + 1, middle)

    def _score(self, state: State, hero: int) -> int:
        rules = self.rules
        if rules.result(state) != ONGOING:
            if self._has_points:
                return margins_of(rules, state)[hero]
            return {None: 0, hero: END}.get(winner_of(rules, state, state[SEAT]), -END)
        bounds = self._bounds.get((state, hero), Bounds())
        if bounds.lower == bounds.upper and (self._has_points or not bounds.lower):
            return bounds.lower
        return UNTIMED if bounds.lower > 0 else -UNTIMED if bounds.upper < 0 else UNKNOWN

    def _solve(self, asked: Sequence[tuple[State, int]], shares: int = 1) -> Array:
        """Settle every winner before any margin, so that a limit leaves only margins open."""
        if len(self._bounds) > _MOST_KEPT:
            self._bounds.clear()
        is_bounded = self.run.seconds is None and is_limited(self.rules)
        visits = USUAL_VISITS // shares if is_bounded else ANY_VISITS
        unfinished = [its for its in dict.fromkeys(asked) if self.rules.result(its[0]) == ONGOING]
        with suppress(TimeUp):
            self.run.map(lambda its: self.narrow(*its, visits // 2, _name_the_winner), unfinished)
            decided = [its for its in unfinished if self._score(*its) != UNKNOWN]
            self.run.map(lambda its: self.narrow(*its, visits // 2), decided if self._has_points else [])
        return np.array([self._score(*its) for its in asked], np.int32)

    # The contract

    def scores(self, states: Sequence[State]) -> Array:
        return self._solve([(state, state[SEAT]) for state in states])

    def scores_for(self, side: int, states: Sequence[State]) -> Array:
        return self._solve([(state, side) for state in states], max(len(states) // self.run.threads, 1))

    def prepare(self, states: Sequence[State]) -> None:
        if not is_limited(self.rules):
            self.scores(states)

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        children = self.rules.children(state)
        scores = self.scores_for(state[SEAT], children)
        return children, np.where(np.abs(scores) == END, np.sign(scores) * (END - 1), scores).astype(np.int32)

    def solve(self, state: State) -> Verdict:
        return self._verdict(state, state[SEAT])

    def _verdict(self, state: State, hero: int) -> Verdict:
        """The score is the hero's, and the move is the best for whichever party is to move."""
        score = int(self.scores_for(hero, [state])[0])
        if self.rules.result(state) != ONGOING:
            return Verdict(score)
        bounds, children = self._bounds.get((state, hero), Bounds()), self.rules.leads_to(state)
        own, other = bounds.reaching, bounds.holding
        own, other = (own, other) if state[SEAT] == hero else (other, own)
        action = other if own is None else own
        return Verdict(score, None if action is None else children[action])

    def line(self, state: State, verdict: Verdict) -> list[State]:
        """A best line, with the same hero throughout.

        It stops where the margin would take long to prove again.
        """
        hero, score, line = state[SEAT], verdict.score, list[State]()
        is_whole = score != UNKNOWN and not (self._has_points and abs(score) == UNTIMED)
        while (
            verdict.best is not None
            and verdict.score == score != UNKNOWN
            and verdict.best not in (state, *line)
        ):
            line.append(verdict.best)
            verdict = (
                self._verdict(verdict.best, hero) if is_whole and not self.run.is_overdue() else Verdict()
            )
        return line

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        hero, bounds, notes = self.rules.sides[state[SEAT]], self._bounds.get((state, state[SEAT])), []
        if len(self.rules.sides) > 2 and bounds:
            notes.append(
                f"A value is what {hero} can force when all the others play together against {hero}."
            )
        is_open = verdict.score == UNKNOWN or (self._has_points and abs(verdict.score) == UNTIMED)
        if is_open and bounds and self._has_points and verdict.score != UNKNOWN:
            reach = f"at least {bounds.lower}" if verdict.score > 0 else f"at most {bounds.upper}"
            notes.append(f"The margin is {reach}, and a limit left it open.")
        if is_open and self.run.seconds is None:
            notes.append(
                f"The search stops by itself after {USUAL_VISITS:,} positions. --time sets another limit."
            )
        return {"note": " ".join(notes)} if notes else {}

    def bulk_scores(self, positions: Array) -> Array:
        return self.scores(as_states(positions))

    def held_bytes(self) -> int:
        return self._idle.qsize() * self._entries * ENTRY_BYTES
