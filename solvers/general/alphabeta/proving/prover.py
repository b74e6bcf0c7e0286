"""Narrow a position's score by null-window searches on all threads: first who wins, and then how soon."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from coupsur.games.compiling.dispatchers import is_loaded
from coupsur.games.compiling.inlining import inlined
from coupsur.games.compiling.jit import Kernel
from coupsur.games.contract.errors import TimeUp
from coupsur.games.contract.rules import Rules, State, words
from coupsur.solvers.general.alphabeta.endgame import EndgameTable
from coupsur.solvers.general.alphabeta.proving import bounds
from coupsur.solvers.general.alphabeta.proving.goals import Goal
from coupsur.solvers.general.alphabeta.proving.ordering import Judgement, new_judgement, teach
from coupsur.solvers.general.alphabeta.proving.search import (
    FINISHED,
    MOST_PLIES,
    NODES,
    OVERFLOWED,
    PLY,
    STORED,
    Stack,
    Team,
    begin,
    new_stack,
    prove,
)
from coupsur.solvers.general.alphabeta.racing import race
from coupsur.solvers.general.calls import bind
from coupsur.solvers.general.survey import survey_of
from coupsur.solvers.runtime.clock import now, paused
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN

_KERNELS = ("moves", "outcome", "images", "evaluate")
_FIRST_ALLOWANCE = 5000  # nodes allowed for the first attempt at a test, which runs on one thread
_GROWTH = 1.5  # the factor by which the allowance grows from one attempt to the next
_HEAVY_NODES = 20  # a ply is heavy if its positions take more nodes than this on average
_SECONDS_BEFORE_INLINING = 2  # compiling the search with the game's kernels inlined takes about a second
# The table grows after this many stores for each bucket; most overwritten entries are cheap to prove again.
_STORED_A_BUCKET = 6
# Table bytes allowed for each second left: a larger table costs more to touch than it saves.
_BYTES_A_SECOND = 100 << 20
_NODES_AN_ATTEMPT = 500
_WORK = 1 << 16  # moves listed between two looks at the clock
_FIRST_BUCKETS, _MOST_TABLE_BYTES = 1 << 14, 6 << 30
_SHARE_OF_ROOM = 3 / 8  # while the table grows, the old one is held too, and is at most a third as large


class Prover:
    def __init__(self, rules: Rules, run: Run, values_only: bool) -> None:
        self._rules, self._run, self._values_only = rules, run, values_only
        self._game = bind(rules, *_KERNELS)
        self._search: Kernel = partial(prove, self._game)
        self._is_inlined = False
        self._table = bounds.new_table(_FIRST_BUCKETS, rules.width)
        self._stacks: list[Stack] = []
        self._minds: list[Judgement] = []
        self._nodes = self._stored = 0
        self._seconds = 0.0
        self.has_overflowed = False  # a line was too long for the stack, so the game probably cycles

    def held_bytes(self) -> int:
        return self._table.nbytes

    def goal(self, state: State, symmetric: bool, is_direct: bool) -> Goal:
        hero, seat = self._rules.hero, self._rules.side_to_move(state) or 0
        return Goal(
            state, seat & 1 if hero is None else int(seat != hero), symmetric, self._values_only, is_direct
        )

    def advance(
        self, goal: Goal, endgame: EndgameTable, time_left: Callable[[], float], task: Task | None
    ) -> None:
        """Make one attempt at the goal's next test.

        An attempt that runs out of nodes is restarted by a later call with a larger allowance. The table
        keeps what was proven, and the moves near the root are then ordered with everything learnt since.
        """
        need, threads = goal.next_need(), self._run.threads if goal.attempts else 1
        allowance = _FIRST_ALLOWANCE * _GROWTH**goal.attempts
        self._make_ready(threads, allowance, endgame, time_left())
        if task:
            task.label = (
                f"Searching for {'the winner' if goal.score == UNKNOWN else 'the quickest win'}, nodes"
            )
        stacks, started = self._stacks[:threads], now()
        paths, done = np.zeros(threads * MOST_PLIES, np.int64), np.zeros(1, np.int64)
        team = Team(0, self._heavy_plies(), goal.symmetric, paths, done)
        for stack in stacks:
            begin(stack, words(goal.state), goal.side, need)

        def serve(thread: int) -> None:
            progress, its_team = stacks[thread].progress, team._replace(thread=thread)
            while progress[PLY] >= 0 and progress[NODES] * threads < allowance:
                before = int(progress[NODES])
                self._search(endgame, self._table, self._minds[thread], its_team, stacks[thread], _WORK)
                if task:
                    task.done += int(progress[NODES]) - before
                if done[0] or self._run.stop[0] or time_left() < 0:
                    break
                if threads == 1:
                    self._run.progress.refresh()
            done[0] = 1

        race(self._run, serve, threads)
        self._seconds += now() - started
        self._conclude(goal, need, stacks)

    def _conclude(self, goal: Goal, need: int, stacks: list[Stack]) -> None:
        totals = np.sum([stack.progress for stack in stacks], axis=0).tolist()
        goal.nodes += totals[NODES]
        goal.cost += totals[NODES] + _NODES_AN_ATTEMPT
        self._nodes += totals[NODES]
        self._stored += totals[STORED]
        goal.attempts += 1
        for stack in stacks:
            self.has_overflowed |= stack.progress[PLY] == OVERFLOWED
            if stack.progress[PLY] == FINISHED:
                root = stack.frames[0]
                goal.narrow(need, int(root["best"]), int(root["best_move"] - root["first"]))
                return

    def _heavy_plies(self) -> int:
        """The number of heavy plies: all down to the last whose positions take many nodes each.

        Until some ply is known to be heavy, all count as heavy.
        """
        counts, nodes = self._stacks[0].costs.T
        heavy = np.flatnonzero(nodes > _HEAVY_NODES * counts)
        return int(heavy[-1]) + 1 if len(heavy) else MOST_PLIES

    def _make_ready(self, threads: int, allowance: float, endgame: EndgameTable, seconds: float) -> None:
        while len(self._stacks) < threads:
            self._stacks.append(new_stack(self._rules))
            self._minds.append(new_judgement(survey_of(self._rules)))
        for mind in self._minds[1:threads]:  # threads that order moves alike meet the same positions
            teach(self._minds[0], mind)
        self._grow(allowance, seconds)
        wants_inlining = not self._is_inlined and min(self._seconds, seconds / 4) >= _SECONDS_BEFORE_INLINING
        if wants_inlining or not is_loaded(prove):
            team = Team(0, 0, False, np.zeros(1, np.int64), np.ones(1, np.int64))
            idle = (endgame, self._table, self._minds[0], team, self._stacks[0], 0)
            # A call with no work lets Numba type the arguments and make the code, off the clock.
            with paused():
                prove(self._game, *idle)
                if wants_inlining:
                    kernels = {name: getattr(self._rules, name) for name in _KERNELS}
                    self._search, self._is_inlined = inlined(prove, self._game, kernels), True
                    self._search(*idle)

    def _grow(self, allowance: float, seconds: float) -> None:
        """Replace the table with a larger one if the next attempt is likely to crowd it."""
        width, held = self._rules.width, int(self._table[-1])
        room = int(min(self._run.room * _SHARE_OF_ROOM, _MOST_TABLE_BYTES))
        most = room // (8 * bounds.bucket_words(width))
        rate = self._nodes / self._seconds if self._seconds else math.inf
        wanted = self._stored * (1 + min(allowance, max(rate * seconds, 0)) / max(self._nodes, 1))
        if wanted > _STORED_A_BUCKET * held and 3 * held <= most:
            buckets = 4 * held if 12 * held <= most else most
            if 8 * buckets * bounds.bucket_words(width) > seconds * _BYTES_A_SECOND:
                return
            old, self._table = self._table, bounds.new_table(buckets, width)
            with suppress(TimeUp):
                self._run.map_ranges(partial(bounds.carry_over, old, self._table, width), held, 1 << 15)
