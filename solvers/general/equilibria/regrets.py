"""Minimise regret until the strategy is good enough, and then tidy it for people to read and play."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import TimeUp
from coupsur.solvers.general.equilibria.regret_kernels import Learner, iterate
from coupsur.solvers.general.equilibria.sequence_form import Profile, SequenceForm
from coupsur.solvers.odds_contract import LEAST_EXPLOITABILITY
from coupsur.solvers.runtime.clock import now
from coupsur.solvers.runtime.run import Run

# The probability assumed for a move that is never played, so that beliefs after it are defined.
TREMBLE = 1e-12

# Work is the iterations times the size of the sequence form. It is counted rather than timed, so that every
# machine finds the same strategy.
_WORK_FOR_EXACTNESS = 300_000_000  # about a second
_SLICE_WORK, _ITERATION_OVERHEAD = 10_000_000, 50
# Exploitability is measured whenever the iterations have grown by a twentieth.
_LEAST_STRIDE, _STRIDES = 8, 20
# Give up once the iterations exceed 4 times those of the last improvement, plus 10,000.
_STALL, _STALL_ITERATIONS = 4, 10_000
_SHARE_OF_TIME, _FINISHING_ITERATIONS = 0.85, 12
_TRACES = (1e-3, 1e-6, 1e-9, 1e-12)  # probabilities this small may be mere residue of the first iterations
_TIDYING_COST = 1.01  # tidying may multiply the exploitability by at most this


class Strategy(NamedTuple):
    profile: Profile
    replies: Profile  # each seat's best reply to the other
    gains: tuple[float, float]  # what those replies gain
    iterations: int
    is_cut: bool  # whether the time limit stopped the search


def find_strategy(form: SequenceForm, run: Run, target: float | None, enough: float) -> Strategy:
    """Minimise regret until the exploitability reaches `target`.

    Without a target, aim for an exact answer if that is quick, and otherwise stop at `enough`.
    """
    plans, iterations, is_cut = _minimise(form, run, target, enough)
    profile = _tidied(form, (form.behaviour(0, plans[0]), form.behaviour(1, plans[1])), target)
    # Regret does not train the sets that a seat's own strategy never reaches, so play a best reply there.
    for seat in (0, 1, 0, 1):
        is_avoided = form.plan(seat, profile[seat])[form.sides[seat].parents] == 0
        form.earnings(seat, _trembling(form, profile, 1 - seat), profile[seat], is_avoided)
    replies = profile[0].copy(), profile[1].copy()
    for seat in range(2):
        form.earnings(seat, _trembling(form, profile, 1 - seat), replies[seat], True)
    return Strategy(profile, replies, form.gains(profile), iterations, is_cut)


def _trembling(form: SequenceForm, profile: Profile, seat: int) -> Array:
    return form.plan(seat, np.maximum(profile[seat], TREMBLE))


def _learner(form: SequenceForm, seat: int, behaviour: Array) -> Learner:
    plan = form.plan(seat, behaviour)
    return Learner(behaviour, plan, plan.copy(), *np.zeros((3, len(plan))))


def _minimise(
    form: SequenceForm, run: Run, target: float | None, enough: float
) -> tuple[list[Array], int, bool]:
    """The best pair of average plans that was met, the iterations, and whether time ran out."""
    learners = tuple(_learner(form, seat, behaviour) for seat, behaviour in enumerate(form.uniform()))
    work, started = form.size + _ITERATION_OVERHEAD, now()
    deadline = started + run.time_left() * _SHARE_OF_TIME
    best, least, best_at, done = [learner.average.copy() for learner in learners], math.inf, 0, 0
    with run.progress.task("Minimising regret") as task, suppress(TimeUp):
        is_late = False
        while True:
            gap = sum(form.best_earnings(seat, learners[1 - seat].average) for seat in range(2)) / 2
            if gap < least:
                best, least, best_at = [learner.average.copy() for learner in learners], gap, done
            wanted = target or (LEAST_EXPLOITABILITY if done * work < _WORK_FOR_EXACTNESS else enough)
            if least <= wanted or done > _STALL * best_at + _STALL_ITERATIONS:
                return best, done, False
            if is_late:
                break
            task.label = f"Minimising regret, at an exploitability of {least:.1e}"
            until = done + max(done // _STRIDES, _LEAST_STRIDE)
            while done < until and not is_late:
                run.check_time()
                iterate(form.sides, learners, done, done := min(until, done + _SLICE_WORK // work + 1))
                task.done = done
                is_late = now() + _FINISHING_ITERATIONS * (now() - started) / max(done, 1) > deadline
    return best, done, True


def _tidied(form: SequenceForm, profile: Profile, target: float | None) -> Profile:
    """Round tiny probabilities to zero, with the largest threshold that barely raises the exploitability.

    A target that was met stays met.
    """
    found = form.exploitability(profile)
    allowed = target if target and found <= target else max(_TIDYING_COST * found, LEAST_EXPLOITABILITY)
    for trace in _TRACES:
        first, second = (np.where(behaviour < trace, 0.0, behaviour) for behaviour in profile)
        if form.exploitability(tidy := (form.behaviour(0, first), form.behaviour(1, second))) <= allowed:
            return tidy
    return profile
