"""The value of a patience with every card known, proven by a winning line or an exhaustive search."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, cast

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError, TimeUp
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, State, as_states, words
from coupsur.games.families.cards.patience import Patience
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.families.patience.contract import ANY_EFFORT, Prover, Searched
from coupsur.solvers.runtime.progress import size_text
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN, UNTIMED

_MOST_KEPT = 100_000  # positions


class Provers:
    """A prover for each thread. They are kept between calls, with their tables."""

    def __init__(self, kind: type[Prover], rules: Patience, run: Run) -> None:
        self.kind, self._rules, self._run = kind, rules, run
        self.room = run.room // run.threads
        self._idle = [kind(rules, self.room, run.stop)]

    def use(self, work: Callable[[Prover], Any]) -> Any:
        try:
            prover = self._idle.pop()
        except IndexError:
            prover = self.kind(self._rules, self.room, self._run.stop)
        try:
            return work(prover)
        finally:
            self._idle.append(prover)

    def search_all(
        self,
        total: int,
        positions: Callable[[slice], Array],
        effort: int,
        hear: Callable[[slice, Searched], None],
    ) -> None:
        """Search `total` positions on all threads, and call `hear` with each batch.

        A time limit ends it without an error.
        """

        def search(start: int) -> None:
            rows = slice(start, min(start + batch, total))
            hear(rows, self.use(lambda prover: prover.search(positions(rows), effort)))

        batch = min(self.kind.batch, max(total // (4 * self._run.threads), 1))
        with suppress(TimeUp):
            self._run.map(search, range(0, total, batch))


class PatienceEngine(Engine):
    method = "depth-first"
    rules: Patience

    def __init__(self, kind: type[Prover], rules: Patience, run: Run) -> None:
        super().__init__(rules, run)
        self._provers = Provers(kind, rules, run)
        self._trails: dict[State, Array | None] = {}  # None for a loss
        self._next: dict[State, State] = {}

    def _search(self, positions: Array, hear: Callable[[slice, Searched], None]) -> None:
        def heard(rows: slice, found: Searched) -> None:
            hear(rows, found)
            task.advance(len(found.results))

        with self.run.progress.task("Searching deals", len(positions)) as task:
            self._provers.search_all(len(positions), positions.__getitem__, ANY_EFFORT, heard)

    def bulk_scores(self, positions: Array) -> Array:
        results = np.full(len(positions), ONGOING, np.int32)
        self._search(positions, lambda rows, found: results.__setitem__(rows, found.results))
        return np.where(results == ONGOING, UNKNOWN, results * UNTIMED).astype(np.int32)

    def scores(self, states: Sequence[State]) -> Array:
        def keep(rows: slice, found: Searched) -> None:
            for state, result, trail in zip(new[rows], *found, strict=True):
                if result != ONGOING:
                    self._trails[state] = trail.copy() if result == WIN else None

        if len(self._trails) > _MOST_KEPT:
            self._trails.clear()
        if new := [state for state in dict.fromkeys(states) if state not in self._trails]:
            self._search(words(new), keep)
        return np.array(list(map(self._score, states)), np.int32)

    def _score(self, state: State) -> int:
        if state not in self._trails:
            return UNKNOWN
        return UNTIMED * (LOSS if self._trails[state] is None else WIN)

    def prepare(self, states: Sequence[State]) -> None:
        self.scores(states)

    def verdict(self, state: State) -> Verdict:
        if state in self._next:
            return Verdict(UNTIMED, self._next[state])
        score = int(self.scores([state])[0])
        if score == UNKNOWN and self.run.time_left() > 0:
            room = size_text(self._provers.room)
            raise LimitError(f"the search has filled its {room} of memory. Give it more, or fewer threads")
        if score > 0:
            self._keep_line(state)
        return Verdict(score, self._next.get(state))

    def line(self, state: State, verdict: Verdict) -> list[State]:
        line = [state]
        while line[-1] in self._next:
            line.append(self._next[line[-1]])
        return line[1:]

    def _keep_line(self, state: State) -> None:
        """Record a winning line as the best move of each position on it, so best moves never cycle."""
        if len(self._next) > _MOST_KEPT:
            self._next.clear()
        trail = cast(Array, self._trails[state])
        line = [state, *as_states(self._provers.use(lambda prover: prover.line(words(state), trail)))]
        # Backwards, so that a position that occurs twice keeps its last move.
        for step, following in reversed(list(pairwise(line))):
            self._next.setdefault(step, following)

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        if verdict.score != -UNTIMED:
            return {}
        return {"reason": "With every card known, the search has tried every line that could win."}
