"""Counterfactual regret minimisation (CFR) on the sequence form.

A *behaviour* gives each sequence the probability of its last move. A (realisation) *plan* gives it the
product of the probabilities of all its moves.

The method is PDCFR+ (Xu and others, "Minimizing weighted counterfactual regret with optimistic online mirror
descent", 2024), which joins the discounts of Brown and Sandholm (2019) to the predictions of Farina, Kroer
and Sandholm (2021). The prediction counts for only a third, as in the SAPCFR+ of Meng and others (2025). On
Leduc poker that is as quick as discounted CFR, and on Goofspiel and liar's dice it keeps the far quicker
convergence of the predictive methods.
"""

from typing import NamedTuple

from coupsur.games.compiling.jit import Array, kernel, step

_PREDICTION = 1 / 3
_RECENCY = 8  # iteration t weighs about t to this power in the average


class Side(NamedTuple):
    """A seat's payoffs, as compressed sparse rows, and its treeplex: its information sets that have a choice."""

    starts: Array  # where each sequence's row starts
    columns: Array  # sequences of the other seat
    payoffs: Array
    firsts: Array  # a set's sequences run from its first to that of the next set
    parents: Array  # the sequence that leads to each set; it belongs to an earlier set


class Learner(NamedTuple):
    """Each array has a number for each of a seat's sequences."""

    behaviour: Array
    plan: Array
    average: Array  # the weighted average of the plans so far, which is what converges
    regrets: Array
    values: Array
    predictions: Array


@kernel
def multiply(side: Side, other_plan: Array, values: Array) -> None:
    """Multiply the payoff matrix by the other seat's plan.

    This gives what each sequence earns at the leaves where it is the seat's last sequence.
    """
    for sequence in range(len(values)):
        value = 0.0
        for entry in range(side.starts[sequence], side.starts[sequence + 1]):
            value += side.payoffs[entry] * other_plan[side.columns[entry]]
        values[sequence] = value


@kernel
def realise(side: Side, behaviour: Array, plan: Array) -> None:
    plan[0] = 1.0
    for choice in range(len(side.parents)):
        reach = plan[side.parents[choice]]
        for sequence in range(side.firsts[choice], side.firsts[choice + 1]):
            plan[sequence] = reach * behaviour[sequence]


@kernel
def reply(side: Side, values: Array, is_free: Array, behaviour: Array) -> float:
    """Change the behaviour to a best reply at the sets marked in `is_free`, and return what it then earns."""
    for choice in range(len(side.parents) - 1, -1, -1):
        first, last = side.firsts[choice], side.firsts[choice + 1]
        best, value = first, 0.0
        for sequence in range(first, last):
            best = sequence if values[sequence] > values[best] else best
        for sequence in range(first, last):
            if is_free[choice]:
                behaviour[sequence] = sequence == best
            value += behaviour[sequence] * values[sequence]
        values[side.parents[choice]] += value
    return values[0]


@step
def _match_regrets(side: Side, learner: Learner, discount: float) -> None:
    """One step of regret matching, from the last information set back to the first.

    `values` accumulates what the old behaviour earns, and `predictions` what the new one earns.
    """
    behaviour, _, _, regrets, values, predictions = learner
    for sequence in range(len(values)):
        predictions[sequence] = values[sequence]
    for choice in range(len(side.parents) - 1, -1, -1):
        first, last = side.firsts[choice], side.firsts[choice + 1]
        value = expected = total = predicted = 0.0
        for sequence in range(first, last):
            value += behaviour[sequence] * values[sequence]
            expected += behaviour[sequence] * predictions[sequence]
        for sequence in range(first, last):
            regrets[sequence] = regret = discount * max(regrets[sequence] + values[sequence] - value, 0.0)
            behaviour[sequence] = weight = max(regret + _PREDICTION * (predictions[sequence] - expected), 0.0)
            total += weight
        for sequence in range(first, last):
            behaviour[sequence] = behaviour[sequence] / total if total > 0 else 1 / (last - first)
            predicted += behaviour[sequence] * predictions[sequence]
        values[side.parents[choice]] += value
        predictions[side.parents[choice]] += predicted


@kernel
def iterate(sides: tuple[Side, Side], learners: tuple[Learner, Learner], done: int, until: int) -> None:
    """The seats learn in turn, each against the other's latest plan."""
    for iteration in range(done + 1, until + 1):
        discount, share = 1 - 1 / (iteration * iteration + 1), (_RECENCY + 1) / (iteration + _RECENCY)
        for seat in range(2):
            side, learner = sides[seat], learners[seat]
            multiply(side, learners[1 - seat].plan, learner.values)
            _match_regrets(side, learner, discount)
            realise(side, learner.behaviour, learner.plan)
            for sequence in range(len(learner.plan)):
                learner.average[sequence] += share * (learner.plan[sequence] - learner.average[sequence])
