"""Find the rows that meet a condition on value or remoteness, without making all the others.

The census rules out whole tiers, since it has each one's values and longest remoteness. The tiers that are left are
read in the stretches of `Table.stretches`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from coupsur.frames.columns import value_columns
from coupsur.frames.conditions import Condition
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, Tier
from coupsur.solvers.contract import Count, ScoreTest, Stretch
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNTIMED, VALUES

_STRETCHES_A_ROUND = 16  # independent of the thread count, so that a seed always gives the same rows
_SCATTERED_A_STRETCH = 1 << 10
_PATIENT_ROUNDS = 8

Keep = Callable[[Array], Array]  # the positions to keep, of some that were found


class ScoreFilter:
    """Evaluates a condition when only a position's tier and score are known."""

    def __init__(self, rules: Rules, condition: Condition | None, run: Run) -> None:
        self._rules, self._condition, self._run = rules, condition, run
        self.names_scores = bool(condition and condition.columns & {"value", "remoteness", "margin"})

    def comparable(self, scores: Array) -> dict[str, Array]:
        """The columns that scores give, as a condition compares them."""
        columns = value_columns(self._rules, scores, self._run)
        numbers = {
            name: its.to_numpy(float, na_value=np.nan) for name, its in columns.items() if name != "value"
        }
        return {"value": np.array(VALUES)[np.sign(scores) + 1], **numbers}

    def test_for(self, tier: Tier, also: ScoreTest | None = None) -> ScoreTest:
        """A test of scores as a table holds them, with endless play a draw."""
        may_pass = partial(self._may_pass, tier)
        return may_pass if also is None else lambda scores: may_pass(scores) & also(scores)

    def _may_pass(self, tier: Tier, scores: Array, unknown: Sequence[str] = ()) -> Array:
        if self._condition is None or not self.names_scores:
            return np.ones(len(scores), bool)
        keys, passes = dict(zip(self._rules.tier_columns, tier, strict=True)), np.zeros(len(scores), bool)
        for endless in self._endless_scores(keys.get("to_move")):
            columns = self.comparable(np.where(scores == 0, endless, scores))
            known = {name: column for name, column in columns.items() if name not in unknown}
            known |= {name: np.array(key) for name, key in keys.items()}
            passes |= self._condition.may_hold(known, len(scores))
        return passes

    def _endless_scores(self, to_move: int | str | None) -> list[int]:
        """What a stored draw may be worth under the rules, in a tier that may not say who is to move."""
        if (winner := self._rules.endless_winner) is None:
            return [0]
        if to_move is None:
            return [UNTIMED, -UNTIMED]
        return [UNTIMED if to_move == self._rules.sides[winner] else -UNTIMED]

    def allows(self, count: Count, also: ScoreTest | None = None) -> bool:
        """Whether, by its census, a tier may have a row that meets the condition and passes `also`."""
        sizes = np.append(END - np.arange((count.longest or 0) + 1), UNTIMED)
        scores = np.concatenate([sizes[: None if count.win else 0], -sizes[: None if count.loss else 0]])
        scores = np.append(scores, 0) if count.draw else scores
        if also is not None and count.longest is not None:
            scores = scores[also(scores)]
        unknown = ["margin", *["remoteness"] * (count.longest is None)]
        return bool(self._may_pass(count.tier, scores, unknown).any())

    def longest_win(self, count: Count) -> int:
        """An upper bound on the plies of the tier's wins that meet the condition. 0 if there is none."""
        plies = np.arange((count.longest or 0) + 1)
        return int(plies[self._may_pass(count.tier, END - plies)].max(initial=0))


class Scan:
    def __init__(self, stretches: list[Stretch], run: Run) -> None:
        self._stretches, self._run = stretches, run

    def _rounds(self, stretches: list[Stretch], most: int | None, size: int) -> Iterator[list[Array]]:
        with self._run.progress.task("Searching the table, stretches", len(stretches)) as task:
            for first in range(0, len(stretches), size):
                self._run.check_time()
                found = self._run.map(lambda stretch: stretch(most), stretches[first : first + size])
                task.advance(len(found))
                yield found

    def in_order(self, size: int) -> Iterator[Array]:
        """All that the stretches hold, in batches of at most `size` positions."""
        waiting: list[Array] = []
        for found in self._rounds(self._stretches, None, 2 * self._run.threads):
            waiting += filter(len, found)
            if sum(map(len, waiting)) >= size:
                joined = np.concatenate(waiting)
                *whole, rest = np.split(joined, range(size, len(joined) + 1, size))
                yield from whole
                waiting = [rest] if len(rest) else []
        if waiting:
            yield np.concatenate(waiting)

    def shuffled(self, random: np.random.Generator, most: int | None) -> Iterator[list[Array]]:
        """The stretches in a random order, a round of them at a time, each thinned to `most` positions."""
        stretches = [self._stretches[number] for number in random.permutation(len(self._stretches))]
        return self._rounds(stretches, most, _STRETCHES_A_ROUND)

    def uniform(self, keep: Keep, wanted: int, random: np.random.Generator) -> Array:
        """A uniform sample of the kept positions: each draws a random number, and the smallest win."""
        held, draws = np.zeros((0, 0), np.int64), np.zeros(0)
        for found in map(keep, self.in_order(max(wanted, 1 << 16))):
            held = np.concatenate([held, found]) if len(held) else found
            draws = np.append(draws, random.random(len(found)))
            staying = np.sort(np.argsort(draws)[:wanted])
            held, draws = held[staying], draws[staying]
        return held

    def scattered(self, keep: Keep, wanted: int, random: np.random.Generator) -> Array:
        """A quick, non-uniform sample: it reads stretches at random until `wanted` of them have each had a
        match.

        If matches are rare, it stops after a few rounds, once the stretches have given enough between them.
        """
        spare: list[Array] = []
        for most in (_SCATTERED_A_STRETCH, None):  # a second pass in full, if thinning missed the few matches
            spare, is_thinned = [], False
            for rounds, found in enumerate(self.shuffled(random, most), 1):
                is_thinned = is_thinned or any(len(its) == most for its in found)
                spare += [random.permutation(kept) for kept in map(keep, filter(len, found)) if len(kept)]
                if (len(spare) if rounds < _PATIENT_ROUNDS else sum(map(len, spare))) >= wanted:
                    break
            if sum(map(len, spare)) >= wanted or not is_thinned:
                break
        if not spare:
            return np.zeros((0, 0), np.int64)
        places = np.concatenate([np.arange(len(kept)) for kept in spare])
        return np.concatenate(spare)[np.argsort(places, kind="stable")[:wanted]]
