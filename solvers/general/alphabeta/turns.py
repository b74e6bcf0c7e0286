"""Share the work between iterative deepening and the prover, and pass the prover's results back."""

import math
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.general.alphabeta.efforts import Effort
from coupsur.solvers.general.alphabeta.endgame import EndgameTable
from coupsur.solvers.general.duels import needs_remoteness
from coupsur.solvers.general.sizes import suits_direct_proof
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN

if TYPE_CHECKING:
    from coupsur.solvers.general.alphabeta.proving.goals import Goal
    from coupsur.solvers.general.alphabeta.proving.prover import Prover

# How many nodes deepening searches before the prover starts, and how many the prover then gets for each node
# of deepening.
_NODES_BEFORE_PROVING, _PROVED_A_NODE = 10_000, 40
_NODES_IN_DOUBT, _PROVED_IN_DOUBT = 300_000, 2  # the same, where a direct proof is unlikely
_LEAST_NODES = 1000  # deepening counts as having searched at least this many nodes


class ProverTurns:
    def __init__(self, rules: Rules, run: Run) -> None:
        self._rules, self._run = rules, run
        self.prover: Prover | None = None
        self._goals: WeakKeyDictionary[Effort, Goal] = WeakKeyDictionary()
        self._expected: dict[State, int] = {}  # the scores of positions on a best line

    def admit(self, effort: Effort) -> None:
        if effort.rules is self._rules and len(self._rules.sides) > 1:
            effort.is_direct = suits_direct_proof(effort.rules, effort.state)
            effort.proved_a_node = _PROVED_A_NODE if effort.is_direct else _PROVED_IN_DOUBT

    def hold_back(self, effort: Effort, has_depth: bool) -> None:
        """Cut the prover's share when choosing a move to play.

        A move is needed whether or not a proof is found, so deepening keeps all of the time or a good part of
        it.
        """
        if has_depth or effort.repeats.any() or effort.is_too_large or not effort.is_direct:
            effort.proved_a_node = 0
        elif effort.deadline < math.inf:
            effort.proved_a_node = _PROVED_IN_DOUBT

    def serves(self, effort: Effort) -> bool:
        return effort.proved_a_node > 0 and not (self.prover and self.prover.has_overflowed)

    def take(self, effort: Effort, deepened: int, endgame: EndgameTable, task: Task | None = None) -> bool:
        """Run the prover once if its turn is due, and return whether it ran.

        `deepened` is the number of nodes that deepening has searched over all positions.
        """
        is_early = deepened < (_NODES_BEFORE_PROVING if effort.is_direct else _NODES_IN_DOUBT)
        if is_early or not self.serves(effort) or effort.time_left(self._run) < 0:
            return False
        prover = self.prover = self.prover or self._new_prover()
        if effort not in self._goals:
            self._goals[effort] = prover.goal(effort.state, effort.symmetric, effort.is_direct)
            self._goals[effort].expect(self._expected.get(effort.state, UNKNOWN), guess=effort.score)
        if self._goals[effort].cost > effort.proved_a_node * max(effort.nodes, _LEAST_NODES):
            return False
        prover.advance(self._goals[effort], endgame, partial(effort.time_left, self._run), task)
        self.adopt(effort)
        return True

    def _new_prover(self) -> "Prover":
        with paused():
            from coupsur.solvers.general.alphabeta.proving.prover import Prover
        return Prover(self._rules, self._run, self._run.values_only or not needs_remoteness(self._rules))

    def adopt(self, effort: Effort) -> None:
        """Replace deepening's estimate with the prover's result, if it has one."""
        if (goal := self._goals.get(effort)) and goal.score != UNKNOWN and not effort.final:
            effort.score, effort.move, effort.final = goal.score, goal.move, goal.is_settled
            effort.depth, effort.is_decisive = max(effort.depth, 1), True

    def pass_on(self, effort: Effort, best: State) -> bool:
        """If the prover settled this position, record the score of its best child and return True."""
        if not (goal := self._goals.get(effort)) or not goal.is_settled:
            return False
        self._expected[best] = goal.score_after(self._rules, best)
        return True

    def nodes(self, effort: Effort) -> int:
        return self._goals[effort].nodes if effort in self._goals else 0
