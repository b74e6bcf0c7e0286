"""A seat's mixed strategy as the columns of a table."""

from collections.abc import Iterator
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules, State, observation
from coupsur.solvers.general.equilibria.tree import Tree
from coupsur.solvers.runtime.run import Run

MOST_SETS = 500_000
_DECIMALS = 14  # further digits are rounding noise


class _Visit(NamedTuple):
    node: int
    state: State
    history: str  # all that the seat saw and did before
    seen: str
    names: list[str]  # the names of the seat's moves, if it is to move
    children: Iterator[tuple[int, tuple[int, State]]]  # the children not yet visited, with their move numbers


@singledispatch
def told_of(rules: Rules, state: State, child: State, seat: int) -> str | None:
    """A short text for what the move shows to the seat, for use in its history.

    By default None, and the history then gives the whole observation.
    """
    return None


def require_listable(tree: Tree, seat: int) -> None:
    if (sets := int(np.count_nonzero(tree.views.seats == seat))) > MOST_SETS:
        raise LimitError(
            f"this side has {sets:,} information sets, and a strategy lists at most {MOST_SETS:,}"
        )


def strategy_table(
    rules: Rules, root: State, tree: Tree, seat: int, behaviour: Array, plan: Array, run: Run
) -> dict[str, Any]:
    views = tree.views
    own = np.flatnonzero(views.seats == seat)
    own = own[plan[views.parents[own]] > 0]
    columns: dict[str, Any] = {"position": [], "history": [], "move": []}
    chances: list[float] = []
    with run.progress.task("Listing the strategy", len(own)) as task:
        for view, visit in zip(own, _visits(rules, root, tree, seat, views.nodes[own]), strict=True):
            run.check_time()
            first, count = views.firsts[view], len(visit.names)
            columns["position"] += [visit.seen] * count
            columns["history"] += [visit.history] * count
            columns["move"] += visit.names
            chances += behaviour[first : first + count].tolist() if count > 1 else [1.0]
            task.advance()
    return columns | {"probability": np.array(chances).round(_DECIMALS)}


def _visits(rules: Rules, root: State, tree: Tree, seat: int, targets: Array) -> Iterator[_Visit]:
    """Yield a visit for each target node, in preorder.

    The tree keeps no positions, so the moves are replayed.
    """

    def visit(node: int, state: State, history: str) -> _Visit:
        states = tree.states_after(rules, node, state)
        names = list(rules.name_children(state, states)) if state[rules.turn_word] == seat else []
        children = enumerate(zip(tree.children(node), states, strict=True))
        return _Visit(node, state, history, rules.write(observation(rules, state, seat)), names, children)

    ends, path = tree.nodes.ends, list[_Visit]()
    for target in targets.tolist():
        path = [above for above in path if ends[above.node] > target] or [visit(0, root, "")]
        while (last := path[-1]).node != target:
            move, (node, state) = next(child for child in last.children if ends[child[1][0]] > target)
            step = f"{last.seen} [{last.names[move]}]" if last.names else last.seen
            step = step if (told := told_of(rules, last.state, state, seat)) is None else told
            path.append(visit(node, state, " > ".join(filter(None, [last.history, step]))))
        yield last
