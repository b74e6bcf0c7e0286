"""Play many games on all threads. Each batch has its own seed, so the threads do not change the result."""

import math
import threading
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from coupsur.games.compiling.addresses import call
from coupsur.games.compiling.bits import atomic_load, lowest, popcount, shift_right
from coupsur.games.compiling.jit import Array, Kernel, is_ours, kernel, step
from coupsur.games.contract.dice import CHOOSE, SEAT, STAGE, THROW, WON, ChanceRules
from coupsur.games.contract.errors import InputError, excerpt, suggest
from coupsur.games.contract.rules import State, words
from coupsur.solvers.general.calls import copy
from coupsur.solvers.general.chance.calls import (
    DiceKernels,
    after_choice,
    after_throw,
    bind,
    enter,
    legal_choices,
    with_inlined,
)
from coupsur.solvers.general.chance.outlook import Interval, Outlook, Sample, Solver
from coupsur.solvers.runtime.run import Run

CONFIDENCE = 0.95
RANDOM = "random"
LONGEST_GAME = 100_000  # throws and choices, after which a game is counted as endless
MOST_GAMES = 10**10
_USUAL_GAMES, _USUAL_STEPS, _TRIAL_GAMES = 1_000_000, 200_000_000, 100
_MANY_GAMES = 50_000  # enough to repay compiling a loop for one game, which plays the same games faster
_BATCH = 4096
_PADDING = 16  # words around a thread's position, so that no other thread shares its cache lines
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

# SplitMix64. NumPy's generators would cost as much as the rest of a throw.
_INCREMENT, _FIRST, _SECOND = (
    n - (1 << 64) for n in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)
_RANDOM_BITS = 40


class Simulation(Solver):
    method = "simulation"

    def __init__(
        self,
        rules: ChanceRules,
        run: Run,
        games: int | None = None,
        seed: int = 0,
        policy: Sequence[str] = (),
    ) -> None:
        super().__init__(rules, run)
        self.games, self.seed = games, seed
        self.policy = seat_policies(rules, policy)
        names = list(rules.policies)
        numbers = [-1 if name == RANDOM else names.index(name) for name in self.policy or ()]
        self._policies = np.array(numbers or [-1] * len(rules.sides), np.int64)
        self._game = bind(rules, with_policies=bool((self._policies >= 0).any()))
        self._faces = np.repeat(np.arange(len(rules.throws), dtype=np.int32), list(rules.throws.values()))
        self._played: dict[State, tuple[Array, Array]] = {}
        self._random = np.random.default_rng(seed)

    def outlook(self, state: State) -> Outlook:
        ends, lengths = self._counts(state)
        games, finished, turns = int(ends.sum()), int(lengths.sum()), np.arange(len(lengths))
        mean, interval = None, None
        if finished:
            mean = float(lengths @ turns / finished)
        if mean is not None and finished > 1:
            margin = _Z * math.sqrt(lengths @ (turns - mean) ** 2 / (finished - 1) / finished)
            interval = max(mean - margin, 0), mean + margin
        sample = Sample(games, self.seed, [wilson(count, games) for count in ends.tolist()], interval)
        return Outlook(ends / games, mean, sample=sample)

    def lengths(self, state: State) -> Array:
        ends, lengths = self._counts(state)
        return lengths / ends.sum() if len(lengths) else np.zeros(1)

    def choose(self, state: State) -> int:
        legal, policy = self.rules.legal_choices(state), self._policies[state[SEAT]]
        if policy < 0:
            return int(self._random.integers(len(legal)))
        return legal.index(self.rules.pick(self.rules.data, words(state), policy))

    def usual_games(self, state: State) -> int:
        """A round number that takes a few seconds at most. It depends on the seed, and not on the machine."""
        steps = self._batch(_play, state, 0, _TRIAL_GAMES)[2] / _TRIAL_GAMES
        games = min(_USUAL_GAMES, int(_USUAL_STEPS / max(steps, 1)))
        return games - games % 10 ** int(math.log10(games))

    def _counts(self, state: State) -> tuple[Array, Array]:
        """How many games had each end, and how many of those that finished had each length."""
        if state not in self._played:
            games, lock = self.games or self.usual_games(state), threading.Lock()
            ends, lengths = (
                np.zeros(len(self.rules.sides) + 2, np.int64),
                np.zeros(LONGEST_GAME + 1, np.int64),
            )

            is_inlined = is_ours(self.rules.after_throw) and games >= _MANY_GAMES
            loop = with_inlined(_play, self.rules.after_throw) if is_inlined else _play

            def play(first: int) -> None:
                how, turns, _ = self._batch(loop, state, first, min(_BATCH, games - first))
                counted = np.bincount(turns[how < len(ends) - 1])
                with lock:
                    ends[:] += np.bincount(how, minlength=len(ends))
                    lengths[: len(counted)] += counted
                task.advance(len(how))

            with self.run.progress.task("Simulating", games) as task:
                self.run.map(play, range(0, games, _BATCH))
            self._played[state] = ends, np.trim_zeros(lengths, "b").copy()
        return self._played[state]

    def _batch(self, loop: Kernel, state: State, first: int, games: int) -> tuple[Array, Array, int]:
        seed = int(np.random.SeedSequence([self.seed, first]).generate_state(1, np.uint64)[0]) >> 2
        how, turns = np.zeros((2, games), np.int64)
        position = np.empty(len(state) + 2 * _PADDING, np.int64)[_PADDING:-_PADDING]
        steps = loop(
            self._game, self._faces, self._policies, words(state), position, seed, how, turns, self.run.stop
        )
        return how, turns, steps


def seat_policies(rules: ChanceRules, names: Sequence[str]) -> list[str] | None:
    """One name serves every seat. None for a game without choices."""
    if not rules.choices:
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
    """The score interval, which stays sound for a chance near 0 or 1."""
    centre = (count + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * math.sqrt(count * (games - count) / games + _Z**2 / 4) / (games + _Z**2)
    return centre - margin if count else 0.0, centre + margin if count < games else 1.0


@step
def below(counter: int, bound: int) -> int:
    """A random number from 0 to `bound - 1`."""
    word = counter * _INCREMENT  # a product may wrap round, where Numba assumes that a sum does not
    word = (word ^ shift_right(word, 30)) * _FIRST
    word = (word ^ shift_right(word, 27)) * _SECOND
    return shift_right(word ^ shift_right(word, 31), 64 - _RANDOM_BITS) * bound >> _RANDOM_BITS


@step
def chosen(game: DiceKernels, position: Array, policy: int, counter: int) -> int:
    choices = legal_choices(game, position)
    if policy >= 0:
        choice = call(game.pick, game.data, position, policy)
        if choice < 0 or choice > 62 or not choices >> choice & 1:
            raise ValueError("`pick` returned a choice that is not allowed")
        return choice
    for _ in range(below(counter, popcount(choices))):
        choices &= choices - 1
    return lowest(choices)


@kernel
def _play(
    game: DiceKernels,
    faces: Array,
    policies: Array,
    start: Array,
    position: Array,
    counter: int,
    how: Array,
    turns: Array,
    stop: Array,
) -> int:
    """Record each game's end, numbered as in `Outlook.ends`, and its turns. Return the steps played in all."""
    # Each throw is drawn a step ahead, so that a mispredicted branch does not wait for the generator too.
    total, drawn = 0, faces[below(counter + 1, len(faces))]
    for number in range(len(how)):
        if atomic_load(stop, 0):
            break
        copy(start, position)
        steps = played = 0
        while position[STAGE] <= CHOOSE and steps < LONGEST_GAME:
            counter, steps = counter + 1, steps + 1
            throw, drawn = drawn, faces[np.uint64(below(counter + 1, len(faces)))]
            if position[STAGE] == THROW:
                played += enter(game, position, after_throw(game, position, throw))
            else:
                choice = chosen(game, position, policies[position[SEAT]], counter)
                played += enter(game, position, after_choice(game, position, choice))
        stage = position[STAGE]
        how[number] = position[SEAT] if stage == WON else game.seats + (stage < WON)
        turns[number], total = played, total + steps
    return total
