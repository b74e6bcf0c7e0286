"""The odds of a game with hands when every card is known, from solving random deals face up.

With the seed 0, deal n is the deal that `seed=n` gives.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError, TimeUp
from coupsur.games.contract.rules import State, as_states
from coupsur.games.contract.traits import traits_of
from coupsur.games.equipment.luck import SEEDS
from coupsur.games.families.hands.kernels.layout import SEAT
from coupsur.games.families.hands.rules import HandRules
from coupsur.solvers.families.hands.double_dummy.khol_engine import KholFaceUp
from coupsur.solvers.families.hands.engine import FaceUp
from coupsur.solvers.families.hands.fast_engine import FastFaceUp
from coupsur.solvers.general.chance.simulation import interval_of_mean, wilson
from coupsur.solvers.odds_contract import MOST_GAMES, OddsSolver, Outlook, Sample, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN, UNTIMED

_USUAL_DEALS, _USUAL_SLOW_DEALS, _MOST_DEALS = 2000, 200, 10**7
# The limits for one deal: for each of several seats, and for two seats.
_VISITS_A_SEAT, _VISITS_FOR_TWO = 2_000_000, 50_000_000
_KHOL_VISITS_A_DEAL = 100_000_000
_USUAL_KHOL_DEALS = {32: 200, 40: 40, 52: 10}  # keyed by the largest pack to which each applies
_BATCH = 32  # deals
_UNDECIDED = -1
_MANY = "A seat wins a deal here only if it can force that against all the others. A tie is a deal in which none can."


def _usual_deals(rules: HandRules) -> int:
    if rules.double_dummy == "khol":
        return next(deals for cards, deals in _USUAL_KHOL_DEALS.items() if len(rules.pack) <= cards)
    return _USUAL_DEALS if rules.double_dummy else _USUAL_SLOW_DEALS


class OpenHands(OddsSolver):
    method = "open-deals"
    is_sampled = True
    rules: HandRules

    def __init__(self, rules: HandRules, run: Run, sampling: Sampling) -> None:
        super().__init__(rules, run)
        self.games = sampling.games or _usual_deals(rules)
        if self.games > _MOST_DEALS:
            raise LimitError(f"at most {_MOST_DEALS:,} deals are solved at a time")
        kind = KholFaceUp if rules.double_dummy == "khol" else FastFaceUp if rules.double_dummy else FaceUp
        self._seed, self._engine = sampling.seed, kind(rules, run)
        # A time limit discards the current batch, so keep Khol's small.
        self._batch = run.threads if kind is KholFaceUp else _BATCH
        self._results: dict[State, Array] = {}

    def outlook(self, state: State) -> Outlook:
        """Undecided deals widen each interval: they count as failures below, and successes above."""
        (ends, margins), seats = self._settled(state).T, len(self.rules.sides)
        deals, undecided = len(ends), int((ends == _UNDECIDED).sum())
        counts = np.bincount(ends[ends != _UNDECIDED], minlength=seats + 2)
        within = [
            (wilson(count, deals)[0], wilson(count + undecided, deals)[1]) for count in counts[:-1].tolist()
        ]
        sample = Sample(deals, self._seed, [*within, (0.0, 0.0)], None)
        if UNKNOWN in margins or not traits_of(self.rules).points:
            return Outlook(counts / deals, None, sample=sample)
        low, high = interval_of_mean(int(margins.sum()), int((margins**2).sum()), deals)
        sample = sample._replace(margins=[(low, high), (-high, -low)])
        return Outlook(counts / deals, None, sample=sample, margins=margins.mean() * np.array([1, -1]))

    def lengths(self, state: State) -> Array:
        return np.zeros(0)

    def facts(self, state: State) -> dict[str, Any]:
        undecided = {"undecided": int((self._settled(state)[:, 0] == _UNDECIDED).sum())}
        return undecided | ({"note": _MANY} if len(self.rules.sides) > 2 else {})

    def _settled(self, state: State) -> Array:
        """For each deal, how it ends and the first seat's margin.

        Deals that the time limit left untried are omitted.
        """
        if state not in self._results:
            games, found = self.games or 0, list[Array]()
            with self.run.progress.task("Searching deals", games) as task, suppress(TimeUp):
                for start in range(0, games, self._batch):
                    seeds = (
                        self._seed * MOST_GAMES % SEEDS
                        + 1
                        + np.arange(start, min(start + self._batch, games))
                    )
                    found.append(self._solved(self.rules.completions(state, seeds)))
                    task.advance(len(seeds))
            self._results[state] = np.concatenate(found or [np.array([[_UNDECIDED, UNKNOWN]])])
        return self._results[state]

    def _solved(self, deals: Array) -> Array:
        if isinstance(self._engine, FaceUp):
            return np.array(self.run.map(self._searched, as_states(deals)))
        if isinstance(self._engine, KholFaceUp):
            scores = self._engine.solve_apart(as_states(deals), _KHOL_VISITS_A_DEAL).astype(np.int64)
        else:
            scores = self._engine.bulk_scores(deals).astype(np.int64)
        if UNKNOWN in scores:
            self.run.check_time()
        margins = np.where(deals[:, SEAT], -scores, scores)
        ends = np.select([scores == UNKNOWN, margins > 0, margins < 0], [_UNDECIDED, 0, 1], 2)
        return np.stack([ends, np.where(np.abs(scores) < UNTIMED, margins, UNKNOWN)], axis=1)

    def _searched(self, deal: State) -> tuple[int, int]:
        assert isinstance(self._engine, FaceUp)
        seats = len(self.rules.sides)
        if seats == 2:
            bounds = self._engine.narrow(deal, 0, _VISITS_FOR_TWO)
            margin = bounds.lower if bounds.lower == bounds.upper else UNKNOWN
            return (
                0 if bounds.lower > 0 else 1 if bounds.upper < 0 else 2 if margin == 0 else _UNDECIDED,
                margin,
            )
        end = seats
        for seat in range(seats):
            bounds = self._engine.narrow(
                deal, seat, _VISITS_A_SEAT, lambda its: its.lower > 0 or its.upper < 1
            )
            if bounds.lower > 0:
                return seat, UNKNOWN
            end = end if bounds.upper < 1 else _UNDECIDED
        return end, UNKNOWN
