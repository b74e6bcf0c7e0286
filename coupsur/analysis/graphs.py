"""Build the graph of a game's positions, and save it."""

import os
from typing import Unpack

import networkx as nx

from coupsur.answers.registry import analyst_for
from coupsur.formats.output import replacing
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.render.plots import plot


def graph(
    name: GameLike,
    position: str | Position | None = None,
    *,
    depth: int | None = None,
    side: str | None = None,
    merge: bool = False,
    **limits: Unpack[Limits],
) -> nx.DiGraph:
    """The graph of all that can follow a position, or of `depth` plies. With `side`, that side plays its
    strategy.

    A node is a position's text, with its `ply`, and its `value` and `remoteness` or else its exact odds. An
    edge has its `move`, and its `probability` if chance makes it. `merge` makes one node of a position's
    turns and reflections.
    """
    return analyst_for(game(name).position(position), start_run(limits)).graph(depth, side, merge)


def save_graph(found: nx.DiGraph, out: str | os.PathLike[str]) -> None:
    """Write GraphML, or draw the graph if the name ends in `.png`, `.svg` or `.pdf`."""
    if str(out).lower().endswith(".graphml"):
        with replacing(out) as draft:
            nx.write_graphml(found, draft)
    else:
        plot(found, out)
