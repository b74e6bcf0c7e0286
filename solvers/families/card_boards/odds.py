"""The odds of a game of pieces and cards under its policies, and their advice."""

from collections.abc import Mapping
from typing import Any

from coupsur.games.contract.errors import InputError
from coupsur.games.contract.moves import acting_seat
from coupsur.games.contract.rules import State, observation
from coupsur.games.families.cards.boards import LONGEST, CardBoard
from coupsur.solvers.families.card_boards.playouts import BoardPlayouts, Policy
from coupsur.solvers.general.chance.simulation import seat_policies
from coupsur.solvers.general.chance.slow_simulation import SlowSimulation
from coupsur.solvers.odds_contract import RANDOM, Sampling
from coupsur.solvers.runtime.run import Run

_BATCHES = 200  # the batches in a usual simulation


class BoardOdds(SlowSimulation):
    def __init__(
        self, policies: Mapping[str, Policy], rules: CardBoard, run: Run, sampling: Sampling
    ) -> None:
        if sampling.is_open:
            raise InputError(f"--open solves many deals face up, which is too much work for {rules.name}")
        names = seat_policies(rules, sampling.policy) or []
        usual = min(policies[name].usual_games for name in names)
        self._boards = BoardPlayouts(rules, [policies[name] for name in names], max(usual // _BATCHES, 1))
        super().__init__(rules, run, sampling, self._boards, usual)
        self.advises = RANDOM not in names
        self._last_seen: State = ()
        self._choices = 0

    def choose(self, state: State) -> int:
        """The policy's move.

        Ties are broken afresh when a position comes up again, so that play does not cycle.
        """
        seen = observation(self.rules, state, acting_seat(self.rules, state))
        if seen != self._last_seen:
            self._last_seen, self._choices = seen, self._choices + 1
        return self._boards.choice(seen, self._choices)

    def facts(self, state: State) -> dict[str, Any]:
        return {"longest_game": LONGEST} | super().facts(state)
