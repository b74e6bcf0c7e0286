"""Solve peg positions by position classes, the stored census, and a beam search that keeps widening."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import State, words
from coupsur.games.families.pegs import Pegs
from coupsur.games.grouping import groups
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.families.pegs.bitmap_paths import BitmapSolutions
from coupsur.solvers.families.pegs.bitmaps import Bitmaps
from coupsur.solvers.families.pegs.census import BYTES_A_POSITION, Census, expected_positions, is_stuck
from coupsur.solvers.families.pegs.paths import Solutions
from coupsur.solvers.families.pegs.position_classes import last_holes, refutation
from coupsur.solvers.families.pegs.sweep import Sweep, members
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED

_FIRST_WIDTH, _WIDENING = 64, 4
_SMALL_BOARD = 33  # up to this many holes, the fewest pegs are always proven
_QUICK_WIDTH = 1 << 12  # the widest beam on larger boards, unless the user insists
_MOST_LISTED = 1 << 26  # up to this many positions, sorted lists take only seconds
# Sorted lists handle about this many positions in the time that bitmaps take for one word of every level.
_LISTED_FOR_A_WORD = 16


class PegSearch(Engine):
    extras = ("count", "shortest", "fewest_pegs")
    rules: Pegs

    def __init__(self, rules: Pegs, run: Run, exhaustive: bool) -> None:
        super().__init__(rules, run)
        self._is_exhaustive = exhaustive
        self._sweep = Sweep(rules, rules.symmetries, run)
        self._census = Census.stored(rules, run)
        self._won: dict[int, Array] = {}  # least images, by pegs
        self._lost: set[int] = set()
        self.method = "search"

    def scores(self, states: Sequence[State]) -> Array:
        positions = words(states)
        if self._is_exhaustive and self._census is None and self.rules.start in states:
            self._census = Census.solve(self.rules, self.run)
        scores = self._census.probe(positions) if self._census else np.full(len(states), UNKNOWN, np.int32)
        masks, missing = self._sweep.least(positions[:, 0]), np.flatnonzero(scores == UNKNOWN)
        lost = np.where(is_stuck(self._sweep, masks), -END, -UNTIMED)
        for pegs, group in groups(np.bitwise_count(masks[missing])):
            held = missing[group]
            scores[held] = np.where(self._decide(masks[held], pegs), END - (pegs - 1), lost[held])
        return scores

    def _decide(self, masks: Array, pegs: int) -> Array:
        """Which of these canonical positions win.

        Any beam can prove a win, but only an uncut sweep proves a loss.
        """
        width = None if self._is_exhaustive else _FIRST_WIDTH
        hopeful = [
            m for m in set(masks.tolist()) - self._lost if last_holes(self.rules, m) & self.rules.finish
        ]
        roots = words(hopeful)
        with self.run.progress.task("Searching, positions") as task:
            while len(roots := roots[~self._is_won(roots, pegs)]):
                levels = list(task.tallying(self._sweep.descend(roots, width and max(width, len(roots)))))
                winners = self._sweep.winners(levels)
                for depth, won in enumerate(winners):
                    self._won[pegs - depth] = np.union1d(self._won.get(pegs - depth, won), won)
                if not self._sweep.was_cut:
                    self._lost.update(roots[~self._is_won(roots, pegs)].tolist())
                    break
                if width and not len(winners[0]):
                    width *= _WIDENING
        return self._is_won(masks, pegs)

    def _is_won(self, masks: Array, pegs: int) -> Array:
        return members(self._won.get(pegs, masks[:0]), masks)

    def verdict(self, state: State) -> Verdict:
        """Any winning move is as good as another, so one that is already known will do."""
        score, children = int(self.scores([state])[0]), self.rules.children(state)
        if score < 0:
            return Verdict(score, children[0])
        known = self._is_won(self._sweep.least(words(children)[:, 0]), state[0].bit_count() - 1)
        return Verdict(score, children[int(np.argmax(known if known.any() else self.scores(children)))])

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        facts: dict[str, Any] = {}
        is_won, reason = verdict.score > 0, refutation(self.rules, state[0])
        solutions = None
        if extras.keys() & {"count", "shortest"}:
            solutions = self._solutions(state) if is_won else None
            if "count" in extras:
                facts["solutions"] = solutions.count(state[0]) if solutions else 0
            if "shortest" in extras:
                facts["fewest_moves"] = solutions and solutions.fewest_moves(state[0])
                facts["line"] = solutions and solutions.shortest(state)
        if not is_won:
            facts |= self._fewest_pegs(state, insist="fewest_pegs" in extras)
        elif "fewest_pegs" in extras or self.rules.is_scored:
            facts["fewest_pegs"] = 1
        is_read = self._census is not None and self._census.probe(words([state]))[0] != UNKNOWN
        is_read |= isinstance(solutions, BitmapSolutions)
        self.method = "exhaustive" if is_read or self._is_exhaustive else "theory" if reason else "search"
        return facts | {"reason": reason} if reason else facts

    def _solutions(self, state: State) -> Solutions | BitmapSolutions:
        if self._census is None and (bitmaps := self._bitmaps_for(state)) and bitmaps.is_reached(state[0]):
            return BitmapSolutions(bitmaps, state[0].bit_count())
        if self._census is None and state == self.rules.start:
            self._census = Census.solve(self.rules, self.run)
        if self._census and self._census.probe(words([state]))[0] != UNKNOWN:
            return Solutions(self._census.sweep, self._census.winners(state[0].bit_count()))
        with self.run.progress.task("Sweeping, positions") as task:
            levels = list(task.tallying(self._sweep.descend(words(state))))
        return Solutions(self._sweep, self._sweep.winners(levels))

    def _bitmaps_for(self, state: State) -> Bitmaps | None:
        """The bitmaps, if they are worth using.

        Their cost is the same for any position, so they are used only where sorted lists would be slower or
        too large.
        """
        expected = expected_positions(self.rules, state[0])
        lists_fit = expected * BYTES_A_POSITION <= self.run.memory
        if not self.rules.storable or (lists_fit and expected <= _MOST_LISTED):
            return None
        bitmaps = Bitmaps(self.rules, self.run)
        is_faster = expected > _LISTED_FOR_A_WORD * bitmaps.layout.words
        return bitmaps if is_faster or (not lists_fit and bitmaps.memory <= self.run.memory) else None

    def _fewest_pegs(self, state: State, insist: bool) -> dict[str, Any]:
        """The fewest pegs that a lost position can be reduced to.

        The number is proven if a sweep was not cut, or if it meets the bound from the position classes.
        """
        elsewhere = last_holes(self.rules, state[0]) & ~self.rules.finish
        bound, width = 1 if elsewhere else min(2, state[0].bit_count()), _FIRST_WIDTH
        sweep, best = Sweep(self.rules, self.rules.board.symmetries, self.run), [words(state)]
        is_settled = False
        with (
            suppress(*[LimitError] * (not insist)),
            self.run.progress.task("Seeking fewest pegs, positions") as task,
        ):
            while not is_settled and (
                insist or self.rules.board.size <= _SMALL_BOARD or width <= _QUICK_WIDTH
            ):
                best = max(best, list(task.tallying(sweep.descend(words(state), width))), key=len)
                is_settled = not sweep.was_cut or state[0].bit_count() - len(best) + 1 == bound
                width *= _WIDENING
        fewest = state[0].bit_count() - len(best) + 1
        found = {"fewest_pegs": fewest} if is_settled else {"fewest_pegs": None, "fewest_pegs_found": fewest}
        return found | {"line": self._line_through(sweep, state, best)}

    def _line_through(self, sweep: Sweep, state: State, levels: list[Array]) -> list[State]:
        line = [state]
        for level in sweep.leading_to(levels[-1][:1], levels)[1:]:
            children = self.rules.children(line[-1])
            line.append(children[int(np.argmax(members(level, sweep.least(words(children)[:, 0]))))])
        return line[1:]
