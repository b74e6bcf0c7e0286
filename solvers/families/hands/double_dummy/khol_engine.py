"""The engine for face-up deals of Khol.

A whole deal may take minutes, so it keeps the proven bounds on each margin.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import TimeUp
from coupsur.games.contract.rules import ONGOING, State, as_states, margins_of
from coupsur.games.families.hands.kernels.fishing import FEATURES, LAST, MUST_TAKE
from coupsur.games.families.hands.kernels.layout import SEAT
from coupsur.games.families.hands.rules import HandRules
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.families.hands.double_dummy.khol import Deal, KholSolver
from coupsur.solvers.families.hands.double_dummy.khol_scores import WIDEST_MARGIN
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN, UNTIMED

USUAL_VISITS = 1_000_000_000  # the limit for one question, if no time limit is given
_ANY_VISITS = 1 << 62
_FIRST_VISITS, _GROWTH = 1, 16  # the first allowance in `_keeping`, and its growth from round to round
_MOST_KEPT = 100_000  # positions
_OPEN = -WIDEST_MARGIN, WIDEST_MARGIN


def _are_closed(lower: int, upper: int) -> bool:
    return lower == upper


def _name_the_winner(lower: int, upper: int) -> bool:
    return lower == upper or not lower <= 0 <= upper


class KholFaceUp(Engine):
    """One solver answers all the questions, since the positions of a deal share most of their proofs."""

    method = "double-dummy"
    rules: HandRules

    def __init__(self, rules: HandRules, run: Run) -> None:
        super().__init__(rules, run)
        self._solver = self._new_solver(1)
        self._bounds: dict[State, tuple[int, int]] = {}  # bounds on the mover's margin

    # The search

    def _new_solver(self, at_once: int) -> KholSolver:
        room = self.run.room // (2 * at_once)
        return KholSolver(self.run.stop, room, bool(self.rules.data[FEATURES] & MUST_TAKE))

    def _deal(self, state: State) -> Deal:
        spread = self.rules.spread(state)
        seats, taker = spread.from_mover(), int(spread.words[LAST]) - 1
        hand, other = (spread.hands[seat].cards for seat in seats)
        won, other_won = (spread.piles[seat].cards for seat in seats)
        last = 0 if taker < 0 else 1 if taker == spread.seat else -1
        return Deal(hand, other, spread.table.cards, won, other_won, spread.stock, last)

    def _known(self, state: State) -> tuple[int, int]:
        if self.rules.result(state) == ONGOING:
            return self._bounds.get(state, _OPEN)
        margin = margins_of(self.rules, state)[state[SEAT]]
        return margin, margin

    def _test(self, solver: KholSolver, state: State, target: int, visits: int) -> bool | None:
        """Whether the side to move reaches the target. None if a limit leaves that open."""
        lower, upper = self._known(state)
        if lower < target <= upper:
            least, most = solver.test(self._deal(state), target, visits)
            lower, upper = self._bounds[state] = max(lower, least), min(upper, most)
        return None if lower < target <= upper else lower >= target

    def _narrow(
        self, solver: KholSolver, state: State, until: int, is_enough: Callable[[int, int], bool]
    ) -> None:
        """Close in on the margin from 0, as MTD(f) does, until the solver's count of visits comes to `until`."""
        while not is_enough(*(bounds := self._known(state))):
            target = min(max(0, bounds[0] + 1), bounds[1])
            if self._test(solver, state, target, until - solver.visits) is None:
                return

    def _score(self, state: State) -> int:
        lower, upper = self._known(state)
        return lower if lower == upper else UNTIMED if lower > 0 else -UNTIMED if upper < 0 else UNKNOWN

    def _usual_visits(self) -> int:
        return USUAL_VISITS if self.run.seconds is None else _ANY_VISITS

    def _watched(self, work: Callable[[int], None]) -> None:
        """Run `work(until)` on another thread, so this one can show progress and notice a stop."""
        with suppress(TimeUp), self.run.progress.task("Solving the deal"):
            self.run.map(work, [self._solver.visits + self._usual_visits()])

    def _keeping(self, state: State, margin: int) -> State | None:
        """A move that keeps the margin, or None if a limit comes first.

        The moves are tried in rounds with a growing allowance, so a move that the table already proves is
        found before any other is refuted at length. The last move left needs no search, since some move must
        keep the margin.
        """
        left = self.rules.children(state)

        def sift(until: int) -> None:
            for visits in (_FIRST_VISITS * _GROWTH**power for power in count()):
                for child in list(left):
                    if len(left) == 1 or self.run.stop[0] or self._solver.visits >= until:
                        return
                    fails = self._test(
                        self._solver, child, 1 - margin, min(visits, until - self._solver.visits)
                    )
                    if fails is not None:
                        left[:] = [its for its in left if its != child] if fails else [child]

        self._watched(sift)
        return left[0] if len(left) == 1 else None

    def solve_apart(self, states: Sequence[State], visits: int) -> Array:
        """The scores of positions from different deals, solved in parallel within `visits` each."""
        self._forget_if_full()

        def solve(state: State) -> None:
            self._narrow(self._new_solver(min(self.run.threads, len(states))), state, visits, _are_closed)
            task.advance()

        with suppress(TimeUp), self.run.progress.task("Solving deals", len(set(states))) as task:
            self.run.map(solve, dict.fromkeys(states))
        return np.array([self._score(state) for state in states], np.int32)

    def _forget_if_full(self) -> None:
        if len(self._bounds) > _MOST_KEPT:
            self._bounds.clear()

    # The contract

    def scores(self, states: Sequence[State]) -> Array:
        """Settle every winner before any margin, so that a limit leaves only margins open."""
        self._forget_if_full()

        def solve(until: int) -> None:
            for is_enough in (_name_the_winner, _are_closed):
                for state in states:
                    self._narrow(self._solver, state, until, is_enough)

        self._watched(solve)
        return np.array([self._score(state) for state in states], np.int32)

    def bulk_scores(self, positions: Array) -> Array:
        return self.solve_apart(as_states(positions), self._usual_visits())

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        """No move scores more than the position itself.

        Passing that bound to the children saves a test for each best move.
        """
        children, most = self.rules.children(state), self._known(state)[1]
        for child in children:
            lower, upper = self._known(child)
            self._bounds[child] = max(lower, -most), upper
        return children, self.scores_for(state[SEAT], children)

    def solve(self, state: State) -> Verdict:
        (score,), (lower, upper) = self.scores([state]).tolist(), self._known(state)
        if self.rules.result(state) != ONGOING or not (lower == upper or lower > 0):
            return Verdict(score)
        best = self._keeping(state, lower)
        if best is not None and lower == upper:
            self._bounds[best] = -score, -score
        return Verdict(score, best)

    def line(self, state: State, verdict: Verdict) -> list[State]:
        line = []
        while verdict.best is not None:
            line.append(verdict.best)
            verdict = Verdict() if abs(verdict.score) == UNTIMED else self.solve(verdict.best)
        return line

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        (lower, upper), notes = self._known(state), []
        if lower < upper and (lower, upper) != _OPEN:
            reach = f"at least {lower}" if lower > -WIDEST_MARGIN else f"at most {upper}"
            notes.append(f"The margin is {reach}, and a limit left it open.")
        if lower < upper and self.run.seconds is None:
            notes.append(
                f"The search stops by itself after {USUAL_VISITS:,} positions. --time sets another limit."
            )
        return {"note": " ".join(notes)} if notes else {}

    def held_bytes(self) -> int:
        return self._solver.table_bytes
