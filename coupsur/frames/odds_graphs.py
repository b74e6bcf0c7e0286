"""The graph of a game with odds."""

import networkx as nx

from coupsur.frames.graphs import MOST_NODES, Facts, build_graph
from coupsur.frames.odds_tables import exact_chain
from coupsur.frames.value_strategies import walk_from
from coupsur.games.contract.moves import branches
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position, side_named
from coupsur.solvers.contract import Basis
from coupsur.solvers.odds_contract import OddsSolver, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.selection import odds_solver_for


def odds_graph(root: Position, depth: int | None, side: str | None, merge: bool, run: Run) -> nx.DiGraph:
    """The graph from `root`.

    Nodes have odds only if they are exact: simulating each would take far too long.
    """
    walk = walk_from(root, run, depth, MOST_NODES)
    rules = walk.rules
    solver: OddsSolver | None = None
    if side is None:
        plies = walk.plies(merge)
    else:
        seat, solver = side_named(root.game, side), (chain := exact_chain(root, run))
        plies = walk.plies(
            merge, seat, lambda states, _: [branches(rules, its)[chain.choose(its)].child for its in states]
        )

    def node_facts(states: list[State]) -> tuple[Basis, list[Facts]]:
        """The odds of each node.

        A whole graph fits in one Markov chain, which is the quickest solver to query.
        """
        found = solver
        if found is None and not traits_of(rules).hidden:
            found = (
                exact_chain(root, run)
                if depth is None
                else odds_solver_for(rules, root.state, run, "auto", Sampling())
            )
        is_exact = found is not None and not found.is_sampled and found.outlook(root.state).basis == "exact"
        return "exact", [_odds_facts(root, state, found if is_exact else None, run) for state in states]

    return build_graph(root, walk, plies, merge, node_facts)


def _odds_facts(root: Position, state: State, solver: OddsSolver | None, run: Run) -> Facts:
    run.check_time()
    facts: Facts = {"to_move": Position(root.game, state).to_move}
    if solver:
        sides, outlook = root.game.sides, solver.outlook(state)
        facts |= zip(
            [*(f"win_{side}" for side in sides), "draw", "endless"], outlook.ends.tolist(), strict=True
        )
        if outlook.margins is not None:
            facts |= zip([f"margin_{side}" for side in sides], outlook.margins.tolist(), strict=True)
    return facts
