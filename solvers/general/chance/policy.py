"""Find the best choices by value iteration, and bound what any seat could gain by deviating from them."""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.dice import CHOOSE, TIED, WON
from coupsur.solvers.general.chance.graph import Graph
from coupsur.solvers.odds_contract import share
from coupsur.solvers.runtime.run import Run

_SETTLED = 1e-14  # a change in value that no longer counts
_CLOSE = 1e-12  # a bound that is good enough
_MOST_WORK, _MOST_SWEEPS = 2e10, 100_000


class Stakes(NamedTuple):
    """Each seat's payoffs, scaled to lie from 0 to 1. The true payoff is `(scaled - offset) * scale`."""

    at_ends: Array  # for each position and seat; 0 while the game goes on
    if_endless: float
    offset: float = 0
    scale: float = 1


def stakes_of(graph: Graph, seats: int) -> Stakes:
    """The payoff is the margin in a game with points.

    Otherwise it is 1 for a win, and an equal share if nobody wins.
    """
    if graph.margins is not None:
        scale = 2 * max(int(np.abs(graph.margins).max()), 1)
        return Stakes((0.5 + graph.margins / scale) * (graph.stages >= WON)[:, None], 0.5, 0.5, scale)
    values, won = np.zeros((graph.size, seats)), np.flatnonzero(graph.stages == WON)
    values[graph.stages == TIED] = share(seats)
    values[won, graph.seats[won]] = 1
    return Stakes(values, share(seats))


def best_policy(graph: Graph, stakes: Stakes, run: Run) -> Array:
    """The edge to take from each position that has a choice, when each seat plays for its own stake."""
    can_end = graph.leading_to(graph.stages >= WON, np.ones(len(graph.targets), bool))
    values = stakes.at_ends  # iterated in place, since only the rows of finished games are read again
    values[~can_end] = stakes.if_endless
    policy, is_open = graph.starts[:-1].copy(), can_end & (graph.stages < WON)
    choosers = np.where(graph.stages == CHOOSE, graph.seats, np.int8(-1))
    for _ in _sweeps(graph):
        run.check_time()
        if _improve(graph.starts, graph.targets, graph.chances, is_open, choosers, policy, values) < _SETTLED:
            break
    return policy


def best_response_gain(graph: Graph, seat: int, worths: Array, stakes: Stakes, run: Run) -> float:
    """The most that the seat can gain over `worths`, from any position, while the others keep to the policy.

    Value iteration from above gives an upper bound at every sweep. With two players, the larger gain also
    bounds the distance from the game's true value.
    """
    is_mine = (graph.stages == CHOOSE) & (graph.seats == seat)
    if not is_mine.any():
        return 0.0
    can_end = graph.leading_to(graph.stages >= WON, (graph.chances > 0) | graph.by_edge(is_mine))
    is_open = can_end & (graph.stages < WON)
    worths = worths / stakes.scale + stakes.offset
    upper = np.where(is_open, 1.0, np.where(can_end, worths, stakes.if_endless))
    for _ in _sweeps(graph):
        run.check_time()
        change = _lower(graph.starts, graph.targets, graph.chances, is_open, is_mine, upper)
        if change < _CLOSE and (change < _SETTLED / 10 or (upper - worths).max() < _CLOSE):
            break
    return max(float((upper - worths).max()), 0.0) * stakes.scale


def _sweeps(graph: Graph) -> range:
    return range(min(max(int(_MOST_WORK / len(graph.targets)), 2000), _MOST_SWEEPS))


@kernel
def _improve(
    starts: Array,
    targets: Array,
    chances: Array,
    is_open: Array,
    choosers: Array,
    policy: Array,
    values: Array,
) -> float:
    """One sweep of value iteration.

    A choice changes only to a strictly better one, so the policy never enters a cycle of equally good moves.
    """
    change = 0.0
    for node in range(len(policy) - 1, -1, -1):
        if not is_open[node]:
            continue
        chooser = choosers[node]
        for edge in range(starts[node], starts[node + 1] if chooser >= 0 else 0):
            if values[targets[edge], chooser] > values[targets[policy[node]], chooser] * (1 + _SETTLED):
                policy[node] = edge
        for seat in range(values.shape[1]):
            value = values[targets[policy[node]], seat] if chooser >= 0 else 0.0
            for edge in range(starts[node], starts[node + 1] if chooser < 0 else 0):
                value += chances[edge] * values[targets[edge], seat]
            change = max(change, abs(value - values[node, seat]))
            values[node, seat] = value
    return change


@kernel
def _lower(
    starts: Array, targets: Array, chances: Array, is_open: Array, is_mine: Array, upper: Array
) -> float:
    change = 0.0
    for node in range(len(upper) - 1, -1, -1):
        if is_open[node]:
            value = 0.0
            for edge in range(starts[node], starts[node + 1]):
                after = upper[targets[edge]]
                value = max(value, after) if is_mine[node] else value + chances[edge] * after
            change = max(change, upper[node] - value)
            upper[node] = value
    return change
