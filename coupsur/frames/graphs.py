"""networkx graphs of a game, of a strategy, or of the neighbourhood of a position."""

import json
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from coupsur.frames.endless import all_under_rules
from coupsur.frames.odds_tables import exact_chain
from coupsur.frames.value_strategies import engine_for_walk, walk_from
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.moves import branches
from coupsur.games.contract.rules import Rules, State, words
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position, side_named
from coupsur.solvers.contract import Basis
from coupsur.solvers.general.strategy import Strategy
from coupsur.solvers.general.walk import Ply, Walk, classes_of
from coupsur.solvers.odds_contract import OddsSolver, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import are_settled, margin_of, remoteness_of, value_of
from coupsur.solvers.selection import odds_solver_for

MOST_NODES, MOST_EDGES = 200_000, 3_000_000

Facts: TypeAlias = dict[str, Any]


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

    return _graph(root, walk, followed.plies(merge), merge, node_facts)


def odds_graph(root: Position, depth: int | None, side: str | None, merge: bool, run: Run) -> nx.DiGraph:
    """Nodes have their odds only where those are exact: a simulation for each would take far too long."""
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
        """A whole graph is small enough for one Markov chain, which is far quicker to read than a combination."""
        found = solver
        if found is None and not traits_of(rules).hidden:
            found = (
                exact_chain(root, run)
                if depth is None
                else odds_solver_for(rules, root.state, run, "auto", Sampling())
            )
        is_exact = found is not None and not found.is_sampled and found.outlook(root.state).basis == "exact"
        return "exact", [_odds_facts(root, state, found if is_exact else None, run) for state in states]

    return _graph(root, walk, plies, merge, node_facts)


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


def _graph(
    root: Position,
    walk: Walk,
    plies: Iterable[Ply],
    merge: bool,
    node_facts: Callable[[list[State]], tuple[Basis, list[Facts]]],
) -> nx.DiGraph:
    rules = walk.rules
    first_ply: dict[State, int] = {}
    parents: list[State] = []
    children: list[State] = []
    for ply in plies:
        for state, listed in zip(ply.states, ply.children, strict=True):
            first_ply.setdefault(state, ply.number)
            parents += [state] * len(listed)
            children += listed
        if len(children) > MOST_EDGES:
            raise LimitError(
                f"the graph has more than {MOST_EDGES:,} moves, which is the limit. {walk.advice}"
            )
    states = list(first_ply)
    keys, targets = (classes_of(rules, some) if merge else some for some in (states, children))
    texts = np.asarray(rules.write_many(words(states))).tolist()
    named, (basis, facts) = dict(zip(keys[::-1], texts[::-1], strict=True)), node_facts(states)
    found = nx.DiGraph(game=root.game.name, rules=json.dumps(root.game.rules), basis=basis)
    for state, key, its in zip(states, keys, facts, strict=True):
        if named[key] not in found:
            known = {name: fact for name, fact in its.items() if fact is not None}
            found.add_node(named[key], ply=first_ply[state], **known)
    if children:
        sources = dict(zip(states, map(named.__getitem__, keys), strict=True))
        found.add_edges_from(
            (sources[parent], named[target], its)
            for parent, target, its in zip(
                parents, targets, _edge_facts(rules, parents, children), strict=True
            )
        )
    return found


def _edge_facts(rules: Rules, parents: list[State], children: list[State]) -> list[Facts]:
    """Moves that lead to the same position are one edge, which has all their names and the sum of their chances."""
    if not traits_of(rules).reads_turn:
        return [
            {"move": move} for move in np.asarray(rules.name_moves(words(parents), words(children))).tolist()
        ]
    edges = []
    for parent, pairs in groupby(zip(parents, children, strict=True), key=lambda pair: pair[0]):
        moves = branches(rules, parent)
        for _, child in pairs:
            alike = [move for move in moves if move.child == child]
            chance = {} if alike[0].chance is None else {"probability": sum(its.chance or 0 for its in alike)}
            edges.append({"move": " ".join(move.name for move in alike), **chance})
    return edges
