"""Check a rule by playing it against every defence, using only the game's moves and the rule's steps."""

import math
from collections.abc import Callable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN, Rules, State, as_states, words
from coupsur.solvers.general.best_moves import moves_of
from coupsur.solvers.general.calls import IDENTITY
from coupsur.solvers.general.exhaustive.retrograde import least_images
from coupsur.solvers.learning.steps import Step, results_of
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.sorted_rows import distinct

_SAMPLED = 256  # positions sampled in each ply, to estimate its moves and to refute a bad rule early


class ReplayTooLong(LimitError):
    """A rule allows more moves than may be replayed."""


class Assignment(NamedTuple):
    """What a rule must do."""

    rules: Rules
    root: State
    moves_first: bool
    must_win: bool  # if False, the rule only has to avoid losing, and play may go on for ever
    # Marks the positions that are unsafe to leave, if values are known. It only cuts short a replay that
    # would fail.
    is_unsafe: Callable[[Array], Array] | None = None


class Replay(NamedTuple):
    fault: str | None = None  # how the rule fails, if it does
    positions: int = 0  # how many positions had the player to move
    left: Sequence[Sequence[State]] = ()  # for each step, the positions that it left to the opponent


def replay(
    task: Assignment, steps: Sequence[Step], run: Run, group: int = IDENTITY, most_moves: float = math.inf
) -> Replay:
    """Follow every move that the rule allows, and every reply.

    Positions are merged under the symmetries in `group`, which every step must respect.
    """
    return _Replayer(task, steps, run, group, most_moves).play()


class _Fault(Exception):
    pass


class _Replayer:
    def __init__(
        self, task: Assignment, steps: Sequence[Step], run: Run, group: int, most_moves: float
    ) -> None:
        self._task, self._rules, self._steps, self._run, self._group = task, task.rules, steps, run, group
        self._met: dict[bool, set[State]] = {True: set(), False: set()}  # by whether the player is to move
        self._left: list[set[State]] = [set() for _ in steps]
        self._lines: TopologicalSorter[tuple[bool, State]] = TopologicalSorter()
        self._moves, self._most_moves = 0, most_moves

    def play(self) -> Replay:
        positions, is_own = self._classes(words([self._task.root])), self._task.moves_first
        try:
            while len(positions := self._unfinished(positions, is_own)):
                positions, is_own = self._ply(positions, is_own), not is_own
            self._lines.prepare()
        except _Fault as fault:
            return Replay(str(fault))
        except CycleError:
            return Replay("play can go round in circles")
        return Replay(None, len(self._met[True]), [sorted(its) for its in self._left])

    def _classes(self, positions: Array) -> Array:
        if self._group == IDENTITY:
            return positions
        return least_images(self._rules, self._group, np.ascontiguousarray(positions))

    def _unfinished(self, positions: Array, is_own: bool) -> Array:
        """Keep the positions that are new and unfinished. A finished one with the wrong result is a fault."""
        fresh = list(set(as_states(positions)) - self._met[is_own])
        self._met[is_own].update(fresh)
        positions = words(fresh).reshape(-1, self._rules.width)
        results = results_of(self._rules, positions)
        is_bad = (results == (LOSS if is_own else WIN)) | (results == DRAW) & self._task.must_win
        self._refuse(positions[is_bad], "the game ends badly")
        return positions[results == ONGOING]

    def _refuse(self, positions: Array, problem: str) -> None:
        if len(positions):
            raise _Fault(f"{problem} in {self._rules.write(as_states(positions[:1])[0])}")

    def _ply(self, positions: Array, is_own: bool) -> Array:
        sample = positions[:: len(positions) // _SAMPLED + 1]
        if self._task.is_unsafe and not is_own:
            self._refuse(sample[self._task.is_unsafe(sample)], "the opponent has a way out")
        self._moves += (
            len(positions) * sum(len(its) for its, _ in moves_of(self._rules, sample)) // len(sample)
        )
        if self._moves > self._most_moves:
            raise ReplayTooLong(f"replaying this rule takes more than {self._most_moves:,} moves")
        reached = [positions[:0]]
        for parents, children in moves_of(self._rules, positions):
            self._run.check_time()
            children = self._classes(children)
            if is_own:
                allowed = self._allowed(positions, parents, children)
                parents, children = parents[allowed], children[allowed]
            if self._task.must_win and self._rules.can_cycle:
                for parent, child in zip(as_states(positions[parents]), as_states(children), strict=True):
                    self._lines.add((not is_own, child), (is_own, parent))
            reached.append(distinct(children))
        return np.concatenate(reached)

    def _allowed(self, positions: Array, parents: Array, children: Array) -> Array:
        """Which moves the rule allows: those of the first step that offers any."""
        allowed, undecided = np.zeros(len(parents), bool), np.arange(len(parents))
        for step, left in zip(self._steps, self._left, strict=True):
            if not len(undecided):
                break
            offers = step.offers(children[undecided]).astype(np.int64)
            best = np.zeros(len(positions), np.int64)
            np.maximum.at(best, parents[undecided], offers)
            greatest = best[parents[undecided]]
            is_played = (offers > 0) & (offers == greatest)
            allowed[undecided[is_played]] = True
            left.update(as_states(distinct(children[undecided[is_played]])))
            undecided = undecided[greatest == 0]
        self._refuse(positions[parents[undecided[:1]]], "the rule gives no move")
        return allowed
