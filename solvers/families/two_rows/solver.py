"""Choose between the dense table and the general solvers, and give the odds of imperfect players."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules, State, Tier, words
from coupsur.games.families.cards.two_rows import GOAL, RANK_COUNT
from coupsur.solvers.contract import Engine, Table, Verdict
from coupsur.solvers.families.two_rows.index import OUTER, layout_of
from coupsur.solvers.families.two_rows.playouts import Player, RowsPlayouts
from coupsur.solvers.families.two_rows.table import RowsTable, bytes_needed
from coupsur.solvers.general.chance.simulation import Simulation, seat_policies
from coupsur.solvers.general.duels import duel
from coupsur.solvers.odds_contract import RANDOM, OddsSolver, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNTIMED

_QUICK_RANKS = 5  # up to this many ranks are solved in seconds, so even under a time limit
_MOST_RANKS_UNASKED = 6
_MOST_GAMES_UNASKED = 20_000


def engine(rules: Rules, state: State, run: Run, method: str) -> Engine | None:
    if method == "alpha-beta" or rules.data[RANK_COUNT] <= OUTER:
        return None
    is_whole = method == "exhaustive" or _is_worth_solving(rules, run) or RowsTable.stored(rules, run)
    return _FromTable(rules, run) if is_whole else None


def table(rules: Rules, tiers: Sequence[Tier] | None, run: Run) -> RowsTable | None:
    return _whole(rules, run) if rules.data[RANK_COUNT] > OUTER else None


def odds_solver(rules: Rules, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    if method == "exact" or sampling.is_open:
        raise InputError(
            f"{rules.name} hides nothing, so `coupsur solve` gives its value. `coupsur odds` only simulates policies"
        )
    return _Simulated(rules, run, sampling)


def _whole(rules: Rules, run: Run) -> RowsTable:
    return RowsTable.stored(rules, run) or RowsTable.solve(rules, run)


def _is_worth_solving(rules: Rules, run: Run) -> bool:
    ranks = int(rules.data[RANK_COUNT])
    most = _QUICK_RANKS if run.seconds else _MOST_RANKS_UNASKED
    return ranks <= most and bytes_needed(ranks, run.values_only) <= run.room


class _FromTable(Engine):
    method = "exhaustive"

    def __init__(self, rules: Rules, run: Run) -> None:
        super().__init__(duel(rules), run)
        self._game = rules

    @cached_property
    def _table(self) -> Table:
        return _whole(self._game, self.run)

    def scores(self, states: Sequence[State]) -> Array:
        return self.bulk_scores(words(states).reshape(-1, self.rules.width))

    def bulk_scores(self, positions: Array) -> Array:
        return self._table.probe(positions)

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        note = "With values only, a best move keeps the value, but it may bring the end no nearer."
        return {"note": note} if abs(verdict.score) == UNTIMED else {}


class _Simulated(Simulation):
    """A simulation of policies.

    Whether `best` plays perfectly depends on the number of ranks, and not on which tables happen to be
    stored.
    """

    def __init__(self, rules: Rules, run: Run, sampling: Sampling) -> None:
        is_best = [policy != RANDOM for policy in seat_policies(rules, sampling.policy) or ()]
        ranks, goal = rules.data[[RANK_COUNT, GOAL]].tolist()
        is_perfect = any(is_best) and OUTER < ranks <= _QUICK_RANKS and not run.values_only
        tricks = _whole(rules, run).entries.read_all() if is_perfect else np.zeros(0, np.int16)
        super().__init__(
            rules,
            run,
            sampling,
            RowsPlayouts(rules, is_best, Player(rules.data, layout_of(ranks, goal), tricks)),
        )
        best = "plays perfectly" if is_perfect else "makes the most of each trick, which is not proven best"
        self._note = " ".join(
            [
                "The first side is the one that wins the lot.",
                *["Under `random`, a side has forgotten its cards."] * (not all(is_best)),
                *[f"Under `best`, it {best}."] * any(is_best),
                "`coupsur solve` gives the value when nothing is forgotten.",
            ]
        )

    def usual_games(self, state: State) -> int:
        return min(super().usual_games(state), _MOST_GAMES_UNASKED)

    def facts(self, state: State) -> dict[str, Any]:
        return {"note": self._note}
