"""Make a networkx graph of the positions and the moves that a walk meets."""

import json
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.moves import branches
from coupsur.games.contract.rules import Rules, State, words
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position
from coupsur.solvers.contract import Basis
from coupsur.solvers.general.walk import Ply, Walk, classes_of

MOST_NODES, MOST_EDGES = 200_000, 3_000_000

Facts: TypeAlias = dict[str, Any]


def build_graph(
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
    """The attributes of each edge.

    Moves to the same position share an edge, with all their names and the sum of their chances.
    """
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
