"""Iterative deepening on all threads, until the value is proven or the time is up.

Deepening has an estimate ready at any moment, and it triggers the attempts to prove a draw by endless play.
It takes turns with the prover in `proving/`, whose null-window searches find wins far sooner. In a game that
always ends, the prover gets nearly all the work.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from coupsur.games.compiling.dispatchers import is_loaded
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError, TimeUp
from coupsur.games.contract.rules import ONGOING, Rules, State, as_states, words
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.general.alphabeta.draws import DEEP, seek_draw
from coupsur.solvers.general.alphabeta.efforts import Effort
from coupsur.solvers.general.alphabeta.endgame import EndgameKeeper, EndgameTable, no_endgame
from coupsur.solvers.general.alphabeta.playouts import best_by_playouts
from coupsur.solvers.general.alphabeta.racing import race
from coupsur.solvers.general.alphabeta.search import (
    FINISHED,
    MOST_DEPTH,
    NODES,
    PLY,
    SearchPlan,
    Stack,
    begin,
    new_stack,
    search,
)
from coupsur.solvers.general.alphabeta.transpositions import new_table
from coupsur.solvers.general.alphabeta.turns import ProverTurns
from coupsur.solvers.general.calls import bind
from coupsur.solvers.general.sizes import DEFAULT_SECONDS, HOPELESS, is_too_large
from coupsur.solvers.runtime.clock import paused, stopped
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED, remoteness_of

Item = TypeVar("Item")

_FIRST_SLOTS = 1 << 16
_MOST_TABLE_BYTES = 2 << 30
# Table slots allowed for each second of the time limit: a larger table costs more to touch than it saves.
_SLOTS_A_SECOND = 500_000
_NODES_WORTH_SHARING, _POSITIONS_WORTH_SHARING = 20_000, 4000
# These are searched even when time is up, so that positions the tables already know are settled.
_FREE_NODES = 1000
_WORK_A_SECOND, _LEAST_WORK, _MOST_WORK = 5e5, 1 << 12, 1 << 16  # work between clock checks
_LEVELLED_GROWTH = 2.5
_PLAYOUT_SECONDS = 0.1


class AlphaBeta(Engine):
    method = "alpha-beta"

    def __init__(self, rules: Rules, run: Run) -> None:
        super().__init__(rules, run)
        self._table = np.zeros(0, np.int64)
        self._width = self._slots = self._nodes = 0
        self._stacks: dict[int, tuple[Rules, Stack]] = {}  # by thread
        self._endgames = EndgameKeeper(rules, run)
        self._default_seconds = math.inf  # becomes finite once a position is too large to prove
        self._proven: dict[State, Verdict] = {}
        # For positions on a best line: the depth up to which searches can be skipped.
        self._plies: dict[State, int] = {}
        self._turns = ProverTurns(rules, run)

    def scores(self, states: Sequence[State]) -> Array:
        return np.array([verdict.score for verdict in self._values(states)], np.int32)

    def verdict(self, state: State) -> Verdict:
        (found,) = self._values([state])
        if found.score != 0:
            return found
        children = [found.best, *self.rules.children(state)]
        for child in self._in_time(children):  # a draw's best move must be proven too
            if child is not None and self.scores([child])[0] == 0:
                return Verdict(0, child)
        return Verdict(0)

    def choose(self, state: State, history: Sequence[State] = (), depth: int | None = None) -> State:
        if depth is None:
            with stopped():  # only the first call of a game reads anything
                self._endgames.read_stored(state, in_haste=False)
        self.run.begin()
        children, seen, effort = self.rules.children(state), set(history), self._effort(state)
        effort.next_depth, effort.repeats = 1, np.array([child in seen for child in children])
        most = min(depth or 2 * DEEP, MOST_DEPTH) if len(children) > 1 else 0
        self._turns.hold_back(effort, has_depth=depth is not None)
        while not effort.final and not effort.is_cut_short and effort.depth < most:
            if effort.depth and self._turns.take(effort, self._nodes, self._endgames.table):
                continue
            effort.next_depth = min(effort.next_depth, most)
            self._search(effort)
            if depth is None:
                self._solve_endgame(effort)
        cannot_win = effort.score <= -UNTIMED or (effort.final and effort.score <= 0)
        if cannot_win and depth is None and self.alternating and not effort.rules.can_cycle:
            return self._likeliest_to_win(effort, children)
        return children[effort.move]

    def _likeliest_to_win(self, effort: Effort, children: list[State]) -> State:
        """Among the moves that keep the value, pick the one most likely to win against imperfect play.

        This is not used where play can cycle. There the longest resistance is better, since a rule on
        repetition may reward it.
        """
        best = children[effort.move]
        if effort.score == 0:
            scores = self.move_scores(effort.state)[1]
            children = [child for child, score in zip(children, scores, strict=True) if score == 0]
        deadline = self.run.elapsed() + min(effort.time_left(self.run), _PLAYOUT_SECONDS)
        choices = [best, *(child for child in children if child != best)]
        return best_by_playouts(effort.rules, effort.state, choices, self.run, deadline)

    def prepare(self, states: Sequence[State]) -> None:
        for state in states[:1]:
            self._endgames.read_stored(state, in_haste=False)
            self._endgames.solve(state)

    def held_bytes(self) -> int:
        return self._table.nbytes + (self._turns.prover.held_bytes() if self._turns.prover else 0)

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        was_stopped = self.run.seconds is None and self.run.elapsed() > self._default_seconds
        facts = {"default_time": DEFAULT_SECONDS * was_stopped, "endgame_positions": self._endgames.positions}
        return {name: fact for name, fact in facts.items() if fact}

    def _effort(self, state: State) -> Effort:
        """Plan the search of a position.

        In a very large game, symmetries are used only if the position is itself symmetric, since elsewhere
        they cost more than they save.
        """
        rules = self.rules.fitted(state)
        reach, depth = rules.reach(state), self._plies.get(state, 0) + 1
        if too_large := is_too_large(rules, state):
            self._default_seconds = DEFAULT_SECONDS
        symmetric = rules.max_images > 1 and (
            (reach or 0) <= HOPELESS or rules.images_of(state).count(state) > 1
        )
        deadline = self.run.seconds or self._default_seconds
        effort = Effort(rules, state, deadline, too_large, symmetric, depth)
        if deadline == math.inf and not rules.can_cycle and reach is not None and reach <= _FIRST_SLOTS // 4:
            # The table holds the whole game, so shallower searches would teach nothing.
            effort.next_depth = max(depth, DEEP)
            effort.is_shared = reach > _POSITIONS_WORTH_SHARING and state not in self._plies
        else:
            self._turns.admit(effort)
        return effort

    def _values(self, states: Sequence[State]) -> list[Verdict]:
        """Deepen the positions in rotation, so that a hard one cannot use up the time of the easy ones."""
        ended: dict[State, Verdict] = {}
        efforts: list[Effort] = []
        for state in self._in_time([state for state in dict.fromkeys(states) if state not in self._proven]):
            if (result := self._result(state)) == ONGOING:
                efforts.append(self._effort(state))
            else:
                ended[state] = Verdict(result * END)
        waiting = efforts
        for effort in efforts[:1]:
            self._endgames.read_stored(effort.state, in_haste=True)
        with self.run.progress.task("Searching") as task:
            while waiting := [effort for effort in waiting if not effort.final and not effort.is_cut_short]:
                for effort in self._in_time(waiting):
                    if not self._turns.take(effort, self._nodes, self._endgames.table, task):
                        task.label = f"Searching {effort.next_depth} plies ahead, nodes"
                        self._deepen(effort, task)
                if self.run.is_overdue():
                    break
        found = ended | {effort.state: self._conclude(effort) for effort in efforts}
        return [self._proven.get(state) or found.get(state, Verdict()) for state in states]

    def _in_time(self, items: Sequence[Item]) -> Iterator[Item]:
        """Yield the first item, and then the others for as long as time remains."""
        for number, item in enumerate(items):
            if number and self.run.is_overdue():
                return
            yield item

    def _result(self, state: State) -> int:
        """A quicker `Rules.result`, which does not build a tuple for every move just to find one."""
        rules, position = self.rules.fitted(state), words(state)
        is_open = rules.outcome(rules.data, position) == ONGOING
        has_own_result = type(rules).result is not Rules.result
        if is_open and not has_own_result and rules.moves(rules.data, position, rules.move_buffer()):
            return ONGOING
        return self.rules.result(state)

    def _deepen(self, effort: Effort, task: Task) -> None:
        if effort.depth == MOST_DEPTH:
            if effort.deadline == math.inf:
                raise LimitError(
                    f"alpha-beta looks at most {MOST_DEPTH:,} plies ahead. Try --method exhaustive."
                )
            effort.is_cut_short = True
            return
        self._search(effort, task)
        self._solve_endgame(effort)
        if effort.rules.can_cycle and not (effort.final or effort.is_cut_short or effort.is_decisive):
            with suppress(TimeUp):
                seek_draw(effort, self._endgame_for(effort), self.run, self.run.room - self.held_bytes())

    def _conclude(self, effort: Effort) -> Verdict:
        if effort.depth == 0:
            return Verdict()
        best = self._child(effort)
        if effort.final:
            self._proven[effort.state] = Verdict(effort.score, best)
            if not self._turns.pass_on(effort, best) and (plies := remoteness_of(effort.score)):
                self._plies[best] = min(plies - 1, effort.depth - 1)
            return self._proven[effort.state]
        if abs(effort.score) >= UNTIMED:  # the winner is proven, though not the quickest win
            return Verdict(UNTIMED if effort.score > 0 else -UNTIMED, best)
        nodes = effort.nodes + self._turns.nodes(effort)
        return Verdict(UNKNOWN, best, {"score": effort.score, "depth": effort.depth, "nodes": nodes})

    def _child(self, effort: Effort) -> State:
        """The position after the best move.

        Only this child is converted: listing all the children of many positions would overrun the time limit.
        """
        rules = effort.rules
        count = rules.moves(rules.data, words(effort.state), out := rules.move_buffer())
        return as_states(out[:count][[effort.move]])[0]

    def _search(self, effort: Effort, task: Task | None = None) -> None:
        """Run one iteration.

        Every thread searches the whole tree, and the first to finish stops the others.
        """
        game, done = bind(effort.rules, "moves", "outcome", "images", "evaluate"), np.zeros(1, np.int64)
        table, endgame, depth = self._table_for(effort), self._endgame_for(effort), effort.next_depth
        threads = self.run.threads if effort.is_shared or effort.nodes > _NODES_WORTH_SHARING else 1
        stacks = [self._stack_for(effort, thread) for thread in range(threads)]
        work = int(min(max(effort.deadline * _WORK_A_SECOND, _LEAST_WORK), _MOST_WORK))

        def serve(thread: int) -> None:
            plan = SearchPlan(
                depth, effort.move, effort.repeats, self.alternating, effort.symmetric, thread, done
            )
            progress = stacks[thread].progress
            if not is_loaded(search):
                # A call with no work lets Numba type the arguments and load the code, off the clock.
                with paused():
                    search(game, endgame, table, plan, stacks[thread], 0)
            while progress[PLY] != FINISHED and not (done[0] or self.run.stop[0]):
                is_late = effort.time_left(self.run) < 0
                if is_late and depth > 1 and effort.nodes + progress[NODES] > _FREE_NODES:
                    break
                before = int(progress[NODES])
                search(game, endgame, table, plan, stacks[thread], _LEAST_WORK if is_late else work)
                if task and thread == 0:
                    task.done += int(progress[NODES]) - before
                if threads == 1:
                    self.run.progress.refresh()
            done[0] = 1

        race(self.run, serve, threads)
        self._learn(effort, min(stacks, key=lambda stack: stack.progress[PLY] != FINISHED))
        self._turns.adopt(effort)

    def _learn(self, effort: Effort, stack: Stack) -> None:
        root, nodes = stack.frames[0], int(stack.progress[NODES])
        score, move = int(root["best"]), int(root["best_move"])
        effort.nodes += nodes
        self._nodes += nodes
        # The search was cut short, but it tried the previous best move first, so a new best move has beaten
        # that one.
        if stack.progress[PLY] != FINISHED:
            effort.is_cut_short = True
            if move >= 0 and (score > UNTIMED or max(-score, abs(effort.score)) < UNTIMED):
                effort.score, effort.move, effort.depth = score, move, max(effort.depth, 1)
            return
        effort.depth, effort.score, effort.move, effort.final = (
            effort.next_depth,
            score,
            move,
            bool(root["final"]),
        )
        effort.is_decisive |= abs(score) > UNTIMED
        # Once an extra ply costs little more than the last, the table holds most of the game, so the depth
        # can double instead of growing by one.
        has_levelled = nodes > _NODES_WORTH_SHARING // 4 and nodes < effort.last_nodes * _LEVELLED_GROWTH
        is_leap = (
            has_levelled
            and effort.deadline == math.inf
            and not (effort.is_direct and self._turns.serves(effort))
        )
        effort.next_depth = min(2 * effort.depth if is_leap else effort.depth + 1, MOST_DEPTH)
        effort.last_nodes = nodes

    def _stack_for(self, effort: Effort, thread: int) -> Stack:
        rules, stack = self._stacks.get(thread, (None, None))
        if stack is None or rules is not effort.rules or len(stack.frames) <= effort.next_depth:
            stack = new_stack(effort.rules, effort.next_depth + 8)
            self._stacks[thread] = effort.rules, stack
        begin(stack, effort.state)
        return stack

    def _table_for(self, effort: Effort) -> Array:
        """The transposition table.

        It starts small, and is replaced by a larger one when the search outgrows it.
        """
        width = effort.rules.width
        fitting = min(self.run.room // (4 if self._turns.prover else 2), _MOST_TABLE_BYTES) // (8 + 8 * width)
        wanted = 4 * self._nodes if self._nodes > 4 * self._slots else self._slots
        wanted = max(_FIRST_SLOTS, int(min(wanted, effort.deadline * _SLOTS_A_SECOND)), self._slots)
        slots = 1 << (max(min(wanted, fitting), 2).bit_length() - 1)
        if (slots, width) != (self._slots, self._width):
            self._table, self._slots, self._width = new_table(slots, width), slots, width
        return self._table

    def _endgame_for(self, effort: Effort) -> EndgameTable:
        return self._endgames.table if effort.rules is self.rules else no_endgame(effort.rules)

    def _solve_endgame(self, effort: Effort) -> None:
        """Solve an endgame table if it would help now.

        The time this takes counts against the user's limit, but not against the default limit.
        """
        if not effort.final and not effort.is_cut_short:
            started = self.run.elapsed()
            self._endgames.solve_if_near(effort.state, effort.depth, effort.nodes)
            effort.deadline += 0 if self.run.seconds else self.run.elapsed() - started
