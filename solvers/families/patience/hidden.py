"""Patience with cards hidden: the odds of a policy, by simulation, and its advice."""

from itertools import pairwise
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.moves import is_chance
from coupsur.games.contract.rules import ONGOING, State, observation
from coupsur.games.equipment.luck import SEEDS
from coupsur.games.families.cards.patience import Patience
from coupsur.solvers.families.patience.contract import Player
from coupsur.solvers.general.chance.playouts import Played, Playouts
from coupsur.solvers.general.chance.simulation import seat_policies
from coupsur.solvers.general.chance.slow_simulation import SlowSimulation
from coupsur.solvers.odds_contract import RANDOM, Sampling
from coupsur.solvers.runtime.run import Run

_WON, _LOST = 0, 1  # as in `Outlook.ends`
_UNNAMED = "There is advice once every card that is not face down has its name, even one that is buried in the waste."


class _Deals(Playouts):
    rules: Patience

    def __init__(self, kind: type[Player], rules: Patience, policy: str) -> None:
        super().__init__(rules, np.zeros(1, np.int64))
        self._kind, self._policy = kind, policy
        self.batch = max(kind.usual_games[policy] // kind.batches, 1)

    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        positions = self.rules.completions(state, (seed + np.arange(games)) % SEEDS)
        is_won, moves = self._kind(self.rules, self._policy, stop).play(positions, seed)
        return Played(np.where(is_won, _WON, _LOST), moves, int(moves.sum()))

    def branch_of(self, state: State, picked: int) -> int:
        return picked


class HiddenPatience(SlowSimulation):
    rules: Patience

    def __init__(self, kind: type[Player], rules: Patience, run: Run, sampling: Sampling) -> None:
        (policy,) = seat_policies(rules, sampling.policy) or [RANDOM]
        super().__init__(rules, run, sampling, _Deals(kind, rules, policy), kind.usual_games[policy])
        self.advises = policy != RANDOM
        self._player = kind(rules, policy, run.stop)
        self._plans: dict[State, list[State]] = {}  # cached, so that a plan is followed to its end

    def _plan(self, state: State) -> list[State]:
        """The player's observation now, and after each move that it plans to play."""
        seen = observation(self.rules, state, 0)
        if seen not in self._plans:
            (plan,) = self.run.map(self._player.plan, [seen])
            line = [seen, *plan]
            self._plans |= {step: line[at:] for at, step in enumerate(line[:-1] or line)}
        return self._plans[seen]

    def _is_choice(self, state: State) -> bool:
        return self.advises and self.rules.result(state) == ONGOING and not is_chance(self.rules, state)

    def choose(self, state: State) -> int:
        seen, *plan = self._plan(state)
        return self.rules.children(seen).index(plan[0]) if plan else 0

    def is_blocked(self, state: State) -> bool:
        return self._is_choice(state) and len(self._plan(state)) == 1

    def facts(self, state: State) -> dict[str, Any]:
        if self.advises and is_chance(self.rules, state) and state != self.rules.start:
            return {"note": _UNNAMED}
        if not self._is_choice(state):
            return super().facts(state)
        if self.is_blocked(state):
            return {"line": [], "note": "This game can no longer be won, whatever the unknown cards are."}
        return {
            "line": [self.rules.name_move(*move) for move in pairwise(self._plan(state))]
        } | super().facts(state)
