"""Write a proof of format 2 from any engine's answers.

The writer uses the checker's own walk, and stops wherever the checker's own search succeeds quickly. So a
wrong answer from the engine is caught here, and no file is written that the checker would reject.
"""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from coupsur.games.contract.errors import BadProof, InputError, LimitError, TimeUp
from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.contract import GENERAL_PROOF_FORMAT, Engine
from coupsur.solvers.proofs import walk
from coupsur.solvers.proofs.goals import Goal, goals_of
from coupsur.solvers.proofs.referee import FAILS, MOST_PLIES, Node, Referee
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN

MOST_LEFT_TO_CHECKER = 20_000  # the most positions that one search of the checker may need

# The limit is divided by this if the strategy may play for ever, which no finite search can confirm.
_SHARE_IF_ENDLESS = 20


def write_proof(
    rules: Rules, engine: Engine, state: State, hero: int, value: str, margin: int | None, path: Path
) -> None:
    """`hero` is the side to move, and `value` and `margin` are what the engine found for it."""
    if len(rules.sides) == 1:
        value, margin = "win" if value == "win" else "loss", None
    strategies: list[list[int]] = []
    for goal in goals_of(rules, hero, value, margin):
        room = walk.MOST_POSITIONS - sum(map(len, strategies))
        strategies.append(_Strategist(rules.fitted(state), engine, state, goal, room).steps())
    proof = {
        "format": GENERAL_PROOF_FORMAT,
        "game": rules.name,
        "in_catalogue": provenance_of(rules) is None,
        "rules": rules.settings,
        "position": rules.write(state),
        "to_move": rules.sides[hero],
        "value": value,
        "margin": margin,
        "strategies": strategies,
    }
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for number, (name, field) in enumerate(proof.items()):
            file.write(f'{"," if number else "{"}\n"{name}": {json.dumps(field, separators=(",", ":"))}')
        file.write("\n}\n")


class _Strategist:
    def __init__(self, rules: Rules, engine: Engine, root: State, goal: Goal, room: int) -> None:
        self._rules, self._engine, self._run, self._goal, self._room = rules, engine, engine.run, goal, room
        self._referee = Referee(rules, goal, engine.run)
        self._walk = walk.Walk(self._referee, root, engine.run)
        self._steps: list[int] = []
        may_be_endless = rules.can_cycle and goal.allows_endless_play
        self._most_searched = MOST_LEFT_TO_CHECKER // (_SHARE_IF_ENDLESS if may_be_endless else 1)

    def steps(self) -> list[int]:
        try:
            with self._run.progress.task("Writing the proof, positions") as task:
                self._walk.follow(self._step, task)
        except BadProof as error:
            self._run.check_time()  # a search that is cut short may not give the quickest win
            if self._run.values_only and self._rules.can_cycle:
                raise InputError(
                    "a proof of this win needs remoteness, to make progress. Leave out --values-only."
                ) from None
            raise BadProof(f"the solver's answer does not hold, so it has no proof: {error}") from None
        return self._steps

    def _step(self, node: Node, children: list[Node]) -> int:
        if len(self._steps) == self._room:
            raise LimitError(f"it would have more than {walk.MOST_POSITIONS:,} positions, the limit")
        self._steps.append(self._cheapest_step(node, children))
        return self._steps[-1]

    def _cheapest_step(self, node: Node, children: list[Node]) -> int:
        if not self._referee.is_provers_turn(node):
            return -self._depth_that_settles(node) or len(children)
        for number, child in enumerate(children):
            if self._walk.is_settled(child):
                return number
        # The solution of a puzzle is one line, which no search would make much shorter.
        if len(self._rules.sides) > 1 and (depth := self._depth_that_settles(node)):
            return -depth
        states = [state for state, _ in children]
        with _own_clock(self._run):
            best = self._engines_move(node, states)
        if best is None:
            raise TimeUp("the time limit came before the proof was whole")
        return states.index(best)

    def _depth_that_settles(self, node: Node) -> int:
        """The least depth at which the checker's search meets the goal within its limit, or 0."""
        for depth in range(1, MOST_PLIES + 1):
            if (found := self._referee.search(node, depth, self._most_searched)) != FAILS:
                return depth if found > 0 else 0
        return 0

    def _engines_move(self, node: Node, children: list[State]) -> State | None:
        """The engine's move: one that keeps the goal within reach, and makes progress if play must end.

        None if a limit stopped the engine first.
        """
        state, is_heros_turn = node
        if len(children) == 1:
            return children[0]
        if is_heros_turn or len(self._rules.sides) == 2:
            verdict = self._engine.solve(state)
            return None if verdict.score == UNKNOWN else verdict.best
        # With several opponents, each would play for itself, so score the moves for the hero and pick the
        # worst.
        must_near = self._rules.can_cycle and not self._goal.allows_endless_play
        for batch in [children] if must_near else ([child] for child in children):
            scores = self._engine.scores_for(self._goal.hero, batch).astype(np.int64)
            scores = np.where(scores == UNKNOWN, UNKNOWN, -scores)
            if scores.max() >= self._goal.least:
                return batch[int(scores.argmax())]
        return None


@contextmanager
def _own_clock(run: Run) -> Iterator[None]:
    """Restart the clock for one question to the engine.

    Without a time limit, the search of a very large game stops after a default time, and each question should
    get all of that time.
    """
    if run.seconds is not None:
        yield
        return
    spent = run.elapsed()
    with run.allowing(math.inf):
        run.begin()
        try:
            yield
        finally:
            run.begin(spent + run.elapsed())
