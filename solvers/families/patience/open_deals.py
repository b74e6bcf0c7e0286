"""The share of deals that can be won with every card known.

The deals are searched in rounds of growing effort, so a time limit leaves only the hardest undecided. If time
runs out during the first round, the deals not yet begun are left out of the sample. With the seed 0, deal
number n is the one that the option `seed=n` gives. The result does not depend on the threads or on a cluster.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError, TimeUp
from coupsur.games.contract.rules import ONGOING, WIN, State
from coupsur.games.equipment.luck import SEEDS
from coupsur.games.families.cards.patience import Patience
from coupsur.solvers.families.patience.contract import ANY_EFFORT, Prover
from coupsur.solvers.families.patience.engine import Provers
from coupsur.solvers.general.chance.simulation import wilson
from coupsur.solvers.odds_contract import MOST_GAMES, OddsSolver, Outlook, Sample, Sampling
from coupsur.solvers.runtime.run import Run

# The most nodes for one deal in each round. Under a time limit, a last round with no bound follows.
_EFFORTS = (1 << 18, 1 << 22, 1 << 26)
# With no time limit, a later round runs only if its worst case fits this budget of nodes.
_SPARE_NODES, _SPARE_NODES_A_DEAL = 1 << 28, 1 << 14
_MOST_DEALS = 10**9  # each deal's result takes a byte
_BATCHES_A_TASK = 512
_TASKS_A_THREAD = 4  # on a cluster, each thread gets at least this many tasks


class OpenDeals(OddsSolver):
    method = "open-deals"
    is_sampled = True
    rules: Patience

    def __init__(self, kind: type[Prover], rules: Patience, run: Run, sampling: Sampling) -> None:
        super().__init__(rules, run)
        self.games, self._kind, self._seed = sampling.games or kind.usual_deals, kind, sampling.seed
        if self.games > _MOST_DEALS:
            raise LimitError(f"at most {_MOST_DEALS:,} deals are solved at a time")
        run.require(f"solving {self.games:,} deals", memory=10 * self.games)
        self._results: dict[State, Array] = {}

    def outlook(self, state: State) -> Outlook:
        """An undecided deal counts as lost at one end of the interval, and as won at the other."""
        results = self._settled(state)
        deals, won, undecided = len(results), int((results == WIN).sum()), int((results == ONGOING).sum())
        counts = won, deals - won - undecided
        within = [(wilson(count, deals)[0], wilson(count + undecided, deals)[1]) for count in counts]
        sample = Sample(deals, self._seed, [*within, (0.0, 0.0)], None)
        return Outlook(np.array([*counts, 0]) / deals, None, sample=sample)

    def lengths(self, state: State) -> Array:
        return np.zeros(0)

    def facts(self, state: State) -> dict[str, Any]:
        return {"undecided": int((self._settled(state) == ONGOING).sum())}

    def _settled(self, state: State) -> Array:
        if state not in self._results:
            results, begun = np.full(self.games or 0, ONGOING, np.int8), 0
            with suppress(TimeUp):
                for effort in self._efforts(results):
                    self._round(state, effort, results)
                    begun = len(results)
            self._results[state] = results[: begun or np.flatnonzero(results != ONGOING).max(initial=0) + 1]
        return self._results[state]

    def _efforts(self, results: Array) -> Iterator[int]:
        if self.run.seconds is not None:
            yield from (*_EFFORTS, ANY_EFFORT)
            return
        yield _EFFORTS[0]
        for effort in _EFFORTS[1:]:
            if int((results == ONGOING).sum()) * effort <= _SPARE_NODES + _SPARE_NODES_A_DEAL * len(results):
                yield effort

    def _round(self, state: State, effort: int, results: Array) -> None:
        run, deals = self.run, np.flatnonzero(results == ONGOING)
        size = self._kind.batch * _BATCHES_A_TASK * run.threads
        if run.cluster:
            size = min(size, len(deals) // (_TASKS_A_THREAD * run.cluster.threads) + 1)
        tasks = [deals[start : start + size] for start in range(0, len(deals), size)]
        work = partial(_search, self._kind, self.rules, state, self._seed * MOST_GAMES % SEEDS + 1, effort)
        with run.progress.task("Searching deals", len(deals)) as task:
            for index, found in run.stream(work, tasks, one_clock=True):
                results[tasks[index]] = found
                task.advance(len(found))
                run.check_time()


def _search(
    kind: type[Prover], rules: Patience, state: State, first_seed: int, effort: int, run: Run, deals: Array
) -> Array:
    results = np.full(len(deals), ONGOING, np.int8)
    Provers(kind, rules, run).search_all(
        len(deals),
        lambda rows: rules.completions(state, (first_seed + deals[rows]) % SEEDS),
        effort,
        lambda rows, found: results.__setitem__(rows, found.results),
    )
    return results
