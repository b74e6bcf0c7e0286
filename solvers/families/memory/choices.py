"""The best card to turn in each situation, by backward induction.

A seat's *lead* is the number of pairs that it will still take, minus the mean for the other seats. With two
players, that is the margin still to come. If cards are forgotten, a situation can repeat, so each layer is
swept until its values converge.
"""

from collections.abc import Callable

import numpy as np

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.families.cards.memory.knowledge import CARDS_A_TURN, FORGETS, PLACE_COUNT, PLAYERS
from coupsur.solvers.families.memory.graph import NEW, Graph
from coupsur.solvers.runtime.run import Run

_TIE = 1e-12  # a known card is chosen only if it is better by more than this
_SETTLED = 2e-12  # a layer has converged once a sweep changes it by less than this
_SLICE = 1 << 15  # nodes


def best_picks(graph: Graph, run: Run) -> Array:
    """For each node, the index in the list of the card to turn, or NEW."""
    leads, picks = np.zeros((graph.size, graph.data[PLAYERS])), np.full(graph.size, NEW, np.int8)
    with run.progress.task("Solving situations", graph.size) as task:
        for layer in graph.layers(np.arange(graph.size)):
            settle(graph, layer, lambda nodes: _improve(graph, nodes, leads, picks), run)
            task.advance(len(layer))
    return picks


def settle(graph: Graph, layer: Array, sweep: Callable[[Array], float], run: Run) -> None:
    """Sweep a layer until it converges.

    `sweep` updates some nodes in order, and returns the largest change.
    """
    while True:
        change = 0.0
        for start in range(0, len(layer), _SLICE):
            run.check_time()
            change = max(change, sweep(layer[start : start + _SLICE]))
        if change < _SETTLED or not graph.data[FORGETS]:
            return


def error_bound(graph: Graph) -> float:
    """A bound on the error of the figures. Each card that is turned adds at most _TIE + _SETTLED.

    Of any two turns, one shows a new card or ends the game. If nothing is forgotten, each card is new only
    once. Otherwise such a turn takes a pair, on average, at least once in as many tries as there are cards.
    """
    cards = int(graph.data[PLACE_COUNT])
    tries = cards * cards // 2 if graph.data[FORGETS] else cards
    return (_TIE + _SETTLED) * int(graph.data[CARDS_A_TURN]) * (2 * tries + cards)


@step
def _lead_after(graph: Graph, at: int, leads: Array, seat: int) -> float:
    """The seat's lead if edge `at` is taken. Seats are counted from the one that turns the card."""
    edge, seats = graph.edges[at], leads.shape[1]
    later = leads[edge["target"], seat - edge["next_seat"]]  # -1 is the last seat
    return later + (edge["pairs"] if seat == 0 else -edge["pairs"] / (seats - 1))


@step
def _lead_if_new(graph: Graph, node: int, leads: Array, seat: int) -> float:
    total, cards = 0.0, 0
    for at in range(graph.starts[node], graph.starts[node + 1]):
        if graph.edges[at]["pick"] != NEW:
            break
        total += graph.edges[at]["weight"] * _lead_after(graph, at, leads, seat)
        cards += graph.edges[at]["weight"]
    return total / cards if cards else -np.inf


@kernel
def _improve(graph: Graph, nodes: Array, leads: Array, picks: Array) -> float:
    change = 0.0
    for node in nodes:
        if graph.starts[node] == graph.starts[node + 1]:
            continue
        best, chosen = _lead_if_new(graph, node, leads, 0), NEW
        for at in range(graph.starts[node], graph.starts[node + 1]):
            if graph.edges[at]["pick"] != NEW and _lead_after(graph, at, leads, 0) > best + _TIE:
                best, chosen = _lead_after(graph, at, leads, 0), at
        change = max(change, abs(best - leads[node, 0]))
        leads[node, 0], picks[node] = best, NEW if chosen == NEW else graph.edges[chosen]["pick"]
        for seat in range(1, leads.shape[1]):
            if leads.shape[1] == 2:
                leads[node, seat] = -best
            elif chosen == NEW:
                leads[node, seat] = _lead_if_new(graph, node, leads, seat)
            else:
                leads[node, seat] = _lead_after(graph, chosen, leads, seat)
    return change
