"""networkx graphs of a game, of a strategy, or of the neighbourhood of a position."""

import json
import os
from typing import Any, Unpack

import networkx as nx
import numpy as np

from coupsur.formats.output import replacing
from coupsur.frames.endless import all_under_rules
from coupsur.frames.strategies import walk_from
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import State, words
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game, of_skill, side_named
from coupsur.solvers.general.strategy import Strategy
from coupsur.solvers.general.walk import classes_of
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import remoteness_of, value_of

MOST_NODES, MOST_EDGES = 200_000, 3_000_000


def graph(
    name: GameLike,
    position: str | Position | None = None,
    *,
    depth: int | None = None,
    side: str | None = None,
    merge: bool = False,
    **limits: Unpack[Limits],
) -> nx.DiGraph:
    """All that can follow a position, or only `depth` plies of it. With `side`, that side plays its strategy.

    A node is a position's text, with its `ply`, its `value` and, where it has one, its `remoteness`. An edge has
    its `move`. `merge` makes one node of a position's turns and reflections.
    """
    return graph_from(game(name).position(position), depth, side, merge, start_run(limits))


def graph_from(root: Position, depth: int | None, side: str | None, merge: bool, run: Run) -> nx.DiGraph:
    of_skill(root.game)
    engine, walk = walk_from(root, run, depth, MOST_NODES)
    rules = walk.rules
    plies = (
        walk.plies(merge)
        if side is None
        else Strategy(engine, walk, side_named(root.game, side), False).plies(merge)
    )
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
    states, found = list(first_ply), nx.DiGraph(game=root.game.name, rules=json.dumps(root.game.rules))
    keys, targets = (classes_of(rules, some) if merge else some for some in (states, children))
    texts = np.asarray(rules.write_many(words(states))).tolist()
    named = dict(zip(keys[::-1], texts[::-1], strict=True))
    scores = all_under_rules(rules, words(states), engine.scores(states)).tolist()
    for state, key, score in zip(states, keys, scores, strict=True):
        facts: dict[str, Any] = {"ply": first_ply[state], "value": value_of(score)}
        facts["remoteness"] = None if run.values_only else remoteness_of(score)
        if named[key] not in found:
            found.add_node(named[key], **{name: fact for name, fact in facts.items() if fact is not None})
    if children:
        sources = dict(zip(states, map(named.__getitem__, keys), strict=True))
        moves = np.asarray(rules.name_moves(words(parents), words(children))).tolist()
        found.add_edges_from(
            (sources[parent], named[target], {"move": move})
            for parent, target, move in zip(parents, targets, moves, strict=True)
        )
    return found


def save_graph(found: nx.DiGraph, out: str | os.PathLike[str]) -> None:
    """Write GraphML, or draw the graph if the name ends in `.png`, `.svg` or `.pdf`."""
    if str(out).lower().endswith(".graphml"):
        with replacing(out) as draft:
            nx.write_graphml(found, draft)
    else:
        from coupsur.render.plots import plot

        plot(found, out)
