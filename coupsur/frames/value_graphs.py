"""The graph of a game with values."""

import networkx as nx

from coupsur.frames.endless import all_under_rules
from coupsur.frames.graphs import MOST_NODES, Facts, build_graph
from coupsur.frames.value_strategies import engine_for_walk, walk_from
from coupsur.games.contract.rules import State, words
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position, side_named
from coupsur.solvers.contract import Basis
from coupsur.solvers.general.strategy import Strategy
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import are_settled, margin_of, remoteness_of, value_of


def value_graph(root: Position, depth: int | None, side: str | None, merge: bool, run: Run) -> nx.DiGraph:
    walk = walk_from(root, run, depth, MOST_NODES)
    engine, rules = engine_for_walk(walk), walk.rules
    has_points = traits_of(rules).points
    followed = walk if side is None else Strategy(engine, walk, side_named(root.game, side), False)

    def node_facts(states: list[State]) -> tuple[Basis, list[Facts]]:
        scores = all_under_rules(rules, words(states), engine.scores(states))
        return "proof" if are_settled(scores, has_points) else "search", [
            {
                "value": value_of(score),
                "remoteness": None if run.values_only else remoteness_of(score),
                "margin": margin_of(score) if has_points else None,
            }
            for score in scores.tolist()
        ]

    return build_graph(root, walk, followed.plies(merge), merge, node_facts)
