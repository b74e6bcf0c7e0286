"""Solve the whole graph of a game: fix the best choices, which leaves a Markov chain, then solve that."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.dice import CHOOSE, TIED, WON
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.rules import Rules, State
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.general.chance.graph import explore
from coupsur.solvers.general.chance.linear import System
from coupsur.solvers.general.chance.policy import best_policy, best_response_gain, stakes_of
from coupsur.solvers.odds_contract import EXACT, OddsSolver, Outlook, worth
from coupsur.solvers.runtime.run import Run

MOST_TURNS = 100_000
TAIL = 1e-12  # game lengths are listed until less than this probability is left
_MOST_WORK = 2e10  # the most edges to follow for one distribution of lengths
_MOST_PASSES = 10_000  # the most passes over the positions within one turn
_LOOSE = 1e-6  # tolerance for the mean number of steps, which is used only in the error bound


class Flow(NamedTuple):
    lengths: Array
    arrivals: Array  # the chance of ending on each position
    left: float  # the chance that play is still going after the last listed length, and can still end


class Chain(OddsSolver):
    def __init__(self, rules: Rules, roots: Sequence[State], run: Run, most: int | None = None) -> None:
        if traits_of(rules).hidden:
            raise InputError(
                f"{rules.name} has hidden information, and a table of all its positions would let the players see "
                "it. `coupsur odds` answers from what they know."
            )
        super().__init__(rules, run)
        self.graph = graph = explore(rules, roots, run, most)
        self.is_choice, seats = graph.stages == CHOOSE, len(rules.sides)
        self.method = "value-iteration" if self.is_choice.any() else "markov-chain"
        with run.progress.task(f"Solving {graph.size:,} positions"):
            if self.is_choice.any():
                self.policy = ["best"] * seats
                taken = best_policy(graph, stakes := stakes_of(graph, seats), run)
                graph.chances[taken[self.is_choice]] = 1
                self.branch = taken - graph.starts[:-1]
            self._solve()
            if self.policy:
                worths = worth(self.ends) if self.margins is None else self.margins
                self.error += max(
                    best_response_gain(graph, s, worths[:, s], stakes, run) for s in range(seats)
                )

    def _solve(self) -> None:
        """Solve the chain's linear systems.

        Positions from which no end can be reached are treated as ends, so that the matrix is not singular.
        """
        graph = self.graph
        is_over = graph.stages >= WON
        is_endless = ~graph.leading_to(is_over, graph.chances > 0)
        self._is_open = ~is_over & ~is_endless
        chances = graph.chances * graph.by_edge(self._is_open) if is_endless.any() else graph.chances
        system = System(graph.matrix(chances), self.run)
        steps, residual = system.solve(self._is_open.astype(float), _LOOSE)
        longest = steps.max() / (1 - residual) + 1 if residual < 1 else np.inf
        won = [(graph.stages == WON) & (graph.seats == seat) for seat in range(len(self.rules.sides))]
        self.ends, self.error = np.zeros((graph.size, len(won) + 2)), 0.0
        for column, goals in enumerate([*won, graph.stages == TIED, is_endless]):
            if goals.any() and longest < np.inf:
                found, residual = system.solve(goals.astype(float))
                self.ends[:, column] = np.where(self._is_open, found.clip(0, 1), goals)
                self.error = max(self.error, float(residual * longest))
        self.margins = None if graph.margins is None else graph.margins.astype(float)
        for margins in self.margins.T if self.margins is not None and longest < np.inf else ():
            found, residual = system.solve(margins.copy())
            margins[self._is_open] = found[self._is_open]
            self.error = max(self.error, float(residual * longest))
        if not (longest < np.inf and self.error <= EXACT):
            raise LimitError("the game can last so long that rounding spoils its exact odds")
        if is_endless.any():
            self.ends[~graph.leading_to(is_endless, chances > 0), -1] = 0
        finishes = self.ends[:, :-1].sum(axis=1) if is_endless.any() else np.ones(graph.size)
        turns = system.solve(graph.matrix(chances * graph.ends_turn) @ finishes)[0] * self._is_open
        self.turns = np.divide(turns, finishes, out=np.full(graph.size, np.nan), where=finishes > 0)

    def covers(self, state: State) -> bool:
        return self.graph.number(state) >= 0

    def outlook(self, state: State) -> Outlook:
        node = self.graph.number(state)
        turns = None if np.isnan(self.turns[node]) else float(self.turns[node])
        margins = None if self.margins is None else self.margins[node]
        return Outlook(self.ends[node], turns, self.error, margins=margins)

    def choose(self, state: State) -> int:
        return int(self.branch[self.graph.number(state)])

    def lengths(self, state: State) -> Array:
        return self.flow(state, TAIL).lengths

    def flow(self, state: State, tail: float) -> Flow:
        """Propagate the probabilities from `state` turn by turn, until less than `tail` is in play."""
        graph, node = self.graph, self.graph.number(state)
        now, later, arrivals = np.zeros((3, graph.size))
        is_over = graph.stages >= WON
        now[node], arrivals[node] = self._is_open[node], is_over[node]
        lengths, left, work = [arrivals[node]], now[node], 0
        edges = graph.starts, graph.targets, graph.chances, graph.ends_turn
        with self.run.progress.task("Counting turns") as task:
            while left > tail and len(lengths) <= MOST_TURNS and work < _MOST_WORK:
                self.run.check_time()
                followed = _play_turn(*edges, tail / (100 * graph.size), now, later)
                if followed < 0:
                    break
                ended, left = _collect(is_over, self._is_open, later, now, arrivals)
                lengths.append(ended)
                work, task.done = work + followed + graph.size, len(lengths)
        return Flow(np.array(lengths), arrivals, float(left))


@kernel
def _play_turn(
    starts: Array, targets: Array, chances: Array, ends_turn: Array, tiny: float, now: Array, later: Array
) -> int:
    """Propagate the probabilities in `now` to the end of the turn, and add them to `later`.

    A probability of at most `tiny` may stay in `now` for the next turn. Return the number of edges followed,
    or -1 if the turn goes on too long.
    """
    followed = 0
    for _ in range(_MOST_PASSES):
        is_behind = False
        for node in range(len(now)):
            mass = now[node]
            if mass > tiny:
                now[node] = 0.0
                followed += starts[node + 1] - starts[node]
                for edge in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                    target = np.uint32(targets[edge])
                    if ends_turn[edge]:
                        later[target] += mass * chances[edge]
                    else:
                        now[target] += mass * chances[edge]
                        is_behind |= bool(target <= node)
        if not is_behind:
            return followed
    return -1


@kernel
def _collect(
    is_over: Array, is_open: Array, later: Array, now: Array, arrivals: Array
) -> tuple[float, float]:
    """Begin the next turn.

    Return the probability that the game has just ended, and that it is still in play.
    """
    ended = left = 0.0
    for node in range(len(now)):
        if is_over[node]:
            ended += later[node]
            arrivals[node] += later[node]
        now[node] = (now[node] + later[node]) * is_open[node]
        left += now[node]
        later[node] = 0.0
    return ended, left
