"""Decide when, and with how much memory, the search pauses to try proving a draw by endless play."""

from functools import partial

from coupsur.solvers.general.alphabeta import closure
from coupsur.solvers.general.alphabeta.efforts import Effort
from coupsur.solvers.general.alphabeta.endgame import EndgameTable
from coupsur.solvers.general.calls import bind
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNTIMED

DEEP = 64  # plies: a search that gets this far has probably met cycles
_FIRST_CLOSURE = 1 << 10
_NODES_A_CLOSURE_POSITION = 8  # keeps the search for a draw to a small share of the work


def seek_draw(effort: Effort, endgame: EndgameTable, run: Run, room: int) -> None:
    """Try to prove that neither side can force a win.

    Each attempt has at least twice the capacity of the last, and waits until the search has spent enough
    nodes to justify it.
    """
    rules, tried = effort.rules, effort.closure_capacity or _FIRST_CLOSURE // 2
    capacity, cost = 2 * tried, _NODES_A_CLOSURE_POSITION * (64 if effort.is_too_large else 1)
    while 2 * capacity * cost <= effort.nodes:
        capacity *= 2
    if effort.nodes < capacity * cost and effort.depth < DEEP:
        return
    while capacity and 2 * capacity * closure.bytes_a_position(rules) > room // 2:
        capacity //= 2
    if capacity <= tried:
        return
    effort.closure_capacity, alternating = capacity, len(rules.sides) > 1
    attack = partial(closure.attack, rules, bind(rules, "moves", "outcome", "images"), endgame, effort.state)
    found = run.map(
        lambda moves: attack(moves, capacity, run.stop), (True, False) if alternating else (True,)
    )
    effort.is_decisive = closure.WON in found
    if set(found) == {closure.SAFE}:
        effort.score, effort.final = 0 if alternating else -UNTIMED, True
