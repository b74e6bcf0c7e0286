"""Simulate many games on all threads.

Each batch has its own seed, so the result is the same on any number of threads.
"""

import math
import threading
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import ChanceRules
from coupsur.games.contract.errors import InputError, excerpt, suggest
from coupsur.games.contract.moves import acting_seat, has_choices
from coupsur.games.contract.rules import Rules, State, observation, words
from coupsur.games.contract.traits import MOST_MARGIN, traits_of
from coupsur.solvers.general.chance.dice_playouts import DicePlayouts
from coupsur.solvers.general.chance.listed_playouts import ListedPlayouts
from coupsur.solvers.general.chance.playouts import Played, Playouts
from coupsur.solvers.odds_contract import (
    CONFIDENCE,
    LONGEST_GAME,
    RANDOM,
    Interval,
    OddsSolver,
    Outlook,
    Sample,
    Sampling,
)
from coupsur.solvers.runtime.run import Run

_USUAL_GAMES, _USUAL_STEPS, _TRIAL_GAMES = 1_000_000, 200_000_000, 100
_MANY_GAMES = 50_000  # from this many games on, compiling a loop specialised to the game pays off
# The share of the remaining time that one sample may use; the rest is kept for the samples after each move.
_SHARE_OF_TIME = 0.6
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class _Totals(NamedTuple):
    ends: Array  # how many games had each end
    lengths: Array  # how many of those that finished had each length
    moments: Array  # the sum of each seat's margins, and of their squares, as Python's unbounded integers


class Simulation(OddsSolver):
    method = "simulation"
    is_sampled = True

    def __init__(self, rules: Rules, run: Run, sampling: Sampling, playouts: Playouts | None = None) -> None:
        """A family may give `playouts` of its own."""
        super().__init__(rules, run)
        self.games, self.seed = sampling.games, sampling.seed
        self.policy = seat_policies(rules, sampling.policy)
        names = list(rules.policies)
        numbers = [-1 if name == RANDOM else names.index(name) for name in self.policy or ()]
        self._policies = np.array(numbers or [-1] * len(rules.sides), np.int64)
        self._playouts = playouts or (
            DicePlayouts(rules, self._policies)
            if isinstance(rules, ChanceRules)
            else ListedPlayouts(rules, self._policies)
        )
        self._tallies: dict[tuple[State, int | None], _Totals] = {}  # by position and games
        self._may_stop_early, self._share_of_time = sampling.games is None, _SHARE_OF_TIME

    def outlook(self, state: State) -> Outlook:
        ends, lengths, moments = self._tally(state)
        games, finished, turns = int(ends.sum()), int(lengths.sum()), np.arange(len(lengths))
        mean, interval = None, None
        if finished:
            mean = float(lengths @ turns / finished)
        if mean is not None and finished > 1:
            half = _Z * math.sqrt(lengths @ (turns - mean) ** 2 / (finished - 1) / finished)
            interval = max(mean - half, 0), mean + half
        sample = Sample(games, self.seed, [wilson(count, games) for count in ends.tolist()], interval)
        if not traits_of(self.rules).points:
            return Outlook(ends / games, mean, sample=sample)
        within = [interval_of_mean(total, squares, games) for total, squares in moments.T.tolist()]
        margins = (moments[0] / games).astype(float)
        return Outlook(ends / games, mean, sample=sample._replace(margins=within), margins=margins)

    def lengths(self, state: State) -> Array:
        ends, lengths, _ = self._tally(state)
        return lengths / ends.sum() if len(lengths) else np.zeros(1)

    def choose(self, state: State) -> int:
        """The branch that the seat's policy takes. The policy must not be the random one."""
        rules, seat = self.rules, acting_seat(self.rules, state)
        picked = int(rules.pick(rules.data, words(observation(rules, state, seat)), self._policies[seat]))
        return self._playouts.branch_of(state, picked)

    def usual_games(self, state: State) -> int:
        """The default number of games: a round number that takes a few seconds at most.

        It is estimated from a count of steps, so it depends on the seed but not on the machine.
        """
        steps = self._batch(state, 0, _TRIAL_GAMES, False).steps / _TRIAL_GAMES
        games = min(_USUAL_GAMES, int(_USUAL_STEPS / max(steps, 1)))
        return games - games % 10 ** int(math.log10(games))

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        outlooks = []
        for done, child in enumerate(children):
            self._share_of_time = _SHARE_OF_TIME / (len(children) - done)
            outlooks.append(self.outlook(child))
        self._share_of_time = _SHARE_OF_TIME
        return outlooks

    def _time_to_keep(self) -> float:
        """The time to keep in reserve: no batch starts once less is left.

        The batches already started form the sample.
        """
        left = self.run.time_left()
        return left * (1 - self._share_of_time) if self._may_stop_early and left < math.inf else -math.inf

    def _tally(self, state: State) -> _Totals:
        if (key := (state, self.games)) not in self._tallies:
            games, lock, seats = (
                self.games or self.usual_games(state),
                threading.Lock(),
                len(self.rules.sides),
            )
            ends, lengths = np.zeros(seats + 2, np.int64), np.zeros(LONGEST_GAME + 1, np.int64)
            moments = np.zeros((2, seats), object)

            reserve = self._time_to_keep()

            def play(first: int) -> None:
                nonlocal lengths
                how, turns, _, margins = self._batch(
                    state, first, min(self._playouts.batch, games - first), games >= _MANY_GAMES
                )
                counted = np.bincount(turns[how < len(ends) - 1])
                with lock:
                    ends[:] += np.bincount(how, minlength=len(ends))
                    if len(counted) > len(lengths):  # a family's own playouts may have no cut-off
                        lengths = np.pad(lengths, (0, len(counted) - len(lengths)))
                    lengths[: len(counted)] += counted
                    if margins is not None:
                        moments[:] += np.array([margins.sum(axis=0), (margins**2).sum(axis=0)]).astype(object)
                task.advance(len(how))

            # The threads draw on one iterator, since the batches may be far too many to list.
            batches = iter(range(0, games, self._playouts.batch))

            def serve(_: int) -> None:
                for first in batches:
                    if self.run.stop[0] or (first and self.run.time_left() < reserve):
                        return
                    play(first)

            with self.run.progress.task("Simulating", games) as task:
                self.run.map(serve, range(self.run.threads))
            self._tallies[key] = _Totals(ends, np.trim_zeros(lengths, "b").copy(), moments)
        return self._tallies[key]

    def _batch(self, state: State, first: int, games: int, is_long_run: bool) -> Played:
        seed = int(np.random.SeedSequence([self.seed, first]).generate_state(1, np.uint64)[0]) >> 2
        return self._playouts.play(state, seed, games, is_long_run, self.run.stop)


def seat_policies(rules: Rules, names: Sequence[str]) -> list[str] | None:
    """The name of each seat's policy, or None for a game without choices.

    A single name applies to every seat.
    """
    if not has_choices(rules):
        if names:
            raise InputError(f"{rules.name} has no choices under these rules, so it has no policies")
        return None
    known, seats = [*rules.policies, RANDOM], len(rules.sides)
    for name in names:
        if name not in known:
            raise InputError(
                f"unknown policy {excerpt(name)}.{suggest(name, known)} The policies are {', '.join(known)}."
            )
    if len(names) not in (0, 1, seats):
        raise InputError(f"give one policy, or one for each of the {seats} seats, not {len(names)}")
    return list(names) if len(names) == seats else [(names or known)[0]] * seats


def wilson(count: int, games: int) -> Interval:
    """The Wilson score interval, which stays sound for a probability near 0 or 1."""
    centre = (count + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * math.sqrt(count * (games - count) / games + _Z**2 / 4) / (games + _Z**2)
    return centre - margin if count else 0.0, centre + margin if count < games else 1.0


def interval_of_mean(total: int, squares: int, games: int) -> Interval:
    """The confidence interval of a mean margin, by the normal approximation.

    One game gives no variance, so its interval is the whole range that the contract allows.
    """
    if games == 1:
        return -MOST_MARGIN, MOST_MARGIN
    half = _Z * math.sqrt((games * squares - total**2) / (games - 1)) / games
    return total / games - half, total / games + half
