"""The optimal mixed strategy of both seats in every position, and a proof that it is optimal.

Value iteration solves each position's matrix game over the values of its children. That alone proves nothing,
because a mix can keep a value for ever without ever ending the game. So each seat's whole strategy is then
played against a best reply, with endless play counted as a loss for that seat. What the two strategies still
guarantee gives a lower and an upper bound on the true value.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN
from coupsur.solvers.families.showdown.matrix_games import MOST_CORNERS, SIZE, solve_matrix
from coupsur.solvers.families.showdown.rounds import NO_CHILD, Rounds
from coupsur.solvers.runtime.run import Run

FIRST_WINS, SECOND_WINS, TIE, ROUNDS = range(4)  # the columns of `Equilibrium.prospects`

_SETTLED = 1e-15  # a sweep that changes no figure by more than this is the last
_MOST_SWEEPS = 10_000
_ROUNDING = 1e-13  # allowed for in every error bound
_NEGLIGIBLE = 1e-12  # the share of games that `lengths` may leave out


class Equilibrium:
    def __init__(self, rounds: Rounds, run: Run) -> None:
        self.rounds, self._run = rounds, run
        self.values = _at_the_end(rounds, 0.0)
        """The first seat's chance of winning less that of losing."""
        self.mixes = np.zeros((2, len(self.values), SIZE))
        """For each seat and position, the chance of each choice."""
        work = np.empty((SIZE, SIZE)), np.empty((MOST_CORNERS, SIZE))
        _settle(lambda: _solve_matrices(rounds, self.values, self.mixes[0], *work), run)
        _solve_matrices(rounds.facing(1), -self.values, self.mixes[1], *work)
        for seat in range(2):
            _hasten(rounds.facing(seat), self.mixes[seat])

    @cached_property
    def exploitability(self) -> Array:
        """For each position, what a best reply gains against the strategy, averaged over the seats."""
        first, second = (
            guarantees(self.rounds.facing(seat), self.mixes[seat], self._run) for seat in range(2)
        )
        return np.maximum(-(first + second) / 2, 0.0) + 0.0  # adding 0 clears the sign of -0

    @cached_property
    def prospects(self) -> Array:
        """For each position, the chance of each end and the mean number of rounds, under the two mixes."""
        results = self.rounds.results
        ends = [results == WIN, results == LOSS, results == DRAW, np.zeros(len(results))]
        prospects = np.stack(ends, axis=1)
        _settle(lambda: _average(self.rounds, self.mixes, prospects), self._run)
        return prospects

    @cached_property
    def error(self) -> float:
        """An error bound for all positions, on each chance and on what a seat could gain by deviating."""
        unplaced = np.abs(1 - self.prospects[:, :ROUNDS].sum(axis=1)).max()
        return float(2 * self.exploitability.max() + unplaced + _ROUNDING)

    def lengths(self, at: int) -> Array:
        """The chance that the game ends after 0, 1, 2... rounds."""
        chances = self.mixes[0][:, :, None] * self.mixes[1][:, None, :]
        parents = np.nonzero(chances)[0]
        children, chances = self.rounds.children[chances > 0], chances[chances > 0]
        is_over, lengths = self.rounds.results != ONGOING, list[float]()
        spread = (np.arange(len(is_over)) == at).astype(float)
        while spread.sum() > _NEGLIGIBLE and len(lengths) < _MOST_SWEEPS:
            self._run.check_time()
            lengths.append(spread[is_over].sum())
            spread = np.bincount(children, spread[parents] * chances, len(spread))
        return np.array(lengths)


def guarantees(rounds: Rounds, mix: Array, run: Run) -> Array:
    """The first seat's advantage in each position, when the second knows its `mix` and makes the best reply.

    The values start at a loss and only rise, so every sweep gives a true lower bound, in which endless play
    counts as lost.
    """
    floors = _at_the_end(rounds, LOSS)
    _settle(lambda: _reply(rounds, mix, floors), run)
    return floors


def _at_the_end(rounds: Rounds, otherwise: float) -> Array:
    return np.where(rounds.results == ONGOING, otherwise, rounds.results).astype(float)


def _settle(sweep: Callable[[], float], run: Run) -> None:
    """Repeat `sweep`, which returns its largest change, until it converges.

    If it does not, `Equilibrium.error` shows it.
    """
    for _ in range(_MOST_SWEEPS):
        run.check_time()
        if sweep() <= _SETTLED:
            return


def _hasten(rounds: Rounds, mix: Array) -> None:
    """Where the first seat can win with no risk, make it mix only the cards that win soonest."""
    is_won, is_absent = rounds.results == WIN, rounds.children == NO_CHILD
    waiting = np.flatnonzero(rounds.results == ONGOING)
    while True:
        wins = (is_won[rounds.children[waiting]] | is_absent[waiting]).all(axis=2) & ~is_absent[waiting, :, 0]
        if not (is_fresh := wins.any(axis=1)).any():
            return
        fresh, waiting, wins = waiting[is_fresh], waiting[~is_fresh], wins[is_fresh]
        mix[fresh], is_won[fresh] = wins / wins.sum(axis=1, keepdims=True), True


@kernel
def _solve_matrices(rounds: Rounds, values: Array, mix: Array, matrix: Array, corners: Array) -> float:
    change = 0.0
    for at in range(len(values)):
        rows, columns = rounds.choices[at, 0], rounds.choices[at, 1]
        if rows:
            for row in range(rows):
                for column in range(columns):
                    matrix[row, column] = values[rounds.children[at, row, column]]
            value = solve_matrix(matrix, rows, columns, corners, mix[at])
            change, values[at] = max(change, abs(value - values[at])), value
    return change


@kernel
def _reply(rounds: Rounds, mix: Array, floors: Array) -> float:
    change = 0.0
    for at in range(len(floors)):
        if rounds.results[at] == ONGOING:
            worst = float(WIN)
            for column in range(rounds.choices[at, 1]):
                mean = 0.0
                for row in range(rounds.choices[at, 0]):
                    mean += mix[at, row] * floors[rounds.children[at, row, column]]
                worst = min(worst, mean)
            change, floors[at] = max(change, worst - floors[at]), worst
    return change


@kernel
def _average(rounds: Rounds, mixes: Array, prospects: Array) -> float:
    change = 0.0
    for at in range(len(prospects)):
        if rounds.results[at] == ONGOING:
            for figure in range(ROUNDS + 1):
                mean = 1.0 if figure == ROUNDS else 0.0
                for row in range(rounds.choices[at, 0]):
                    for column in range(rounds.choices[at, 1]):
                        chance = mixes[0, at, row] * mixes[1, at, column]
                        mean += chance * prospects[rounds.children[at, row, column], figure]
                change = max(change, abs(mean - prospects[at, figure]) / max(mean, 1.0))
                prospects[at, figure] = mean
    return change
