"""Check the strategies of a proof of format 2, by the rules alone."""

from collections.abc import Sequence
from typing import Any

from coupsur.games.contract.errors import BadProof, LimitError
from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.proofs import walk
from coupsur.solvers.proofs.goals import Goal
from coupsur.solvers.proofs.referee import FAILS, GAVE_UP, Node, Referee
from coupsur.solvers.runtime.run import Run

MOST_SEARCHED = 1 << 24  # the most positions that one search may generate

_BATCH = 256  # searches between two reports of progress


class Checker:
    def __init__(self, rules: Rules, state: State, run: Run) -> None:
        self._rules, self._state, self._run = rules.fitted(state), state, run
        self.positions = 0  # positions that have a step in the proof
        self.answers = 0  # steps that give a move for the prover
        self.searched = 0  # positions whose step is a search

    def check(self, goals: Sequence[Goal], strategies: Sequence[Any]) -> None:
        """Raise BadProof unless each strategy meets its goal."""
        if len(strategies) != len(goals) or not all(isinstance(steps, list) for steps in strategies):
            raise BadProof(f"its claim takes {'two lists' if len(goals) > 1 else 'one list'} of steps")
        if sum(map(len, strategies)) > walk.MOST_POSITIONS:
            raise LimitError(f"the proof has more than {walk.MOST_POSITIONS:,} positions, the limit")
        for goal, steps in zip(goals, strategies, strict=True):
            try:
                self._check(goal, steps)
            except BadProof as error:
                whose = f"{'for' if goal.is_heros else 'against'} {self._rules.sides[goal.hero]}"
                raise BadProof(f"the strategy {whose} fails: {error}") from None

    def _check(self, goal: Goal, steps: list[Any]) -> None:
        run, unread = self._run, steps[::-1]
        referee = Referee(self._rules, goal, run)
        followed = walk.Walk(referee, self._state, run)

        def read(node: Node, children: list[Node]) -> object:
            if not unread:
                raise followed.flaw("it has no step left", node)
            step = unread.pop()
            self.answers += referee.is_provers_turn(node) and type(step) is int and step >= 0
            return step

        with run.progress.task("Reading the proof", len(steps)) as task:
            leaves = followed.follow(read, task)
        with run.progress.task("Checking the proof", len(leaves)) as task:
            run.map(
                lambda start: task.advance(self._search(followed, leaves[start : start + _BATCH])),
                range(0, len(leaves), _BATCH),
            )
        if unread:
            raise BadProof(f"no line of play uses the last {len(unread):,} of its steps")
        self.positions += len(steps)
        self.searched += len(leaves)

    def _search(self, followed: walk.Walk, leaves: list[tuple[Node, int]]) -> int:
        """Run the search from each leaf, and raise BadProof if one fails.

        A search that was stopped is passed over, which is safe because `Run.map` never returns normally once
        it has set `stop`.
        """
        referee = Referee(self._rules, followed.referee.goal, self._run)
        for node, depth in leaves:
            found = referee.search(node, depth, MOST_SEARCHED)
            if found == FAILS:
                raise followed.flaw(f"the result that it claims cannot be forced at depth {depth}", node)
            if found == GAVE_UP and not self._run.stop[0]:
                raise followed.flaw(f"it leaves more than {MOST_SEARCHED:,} positions to one search", node)
        return len(leaves)
