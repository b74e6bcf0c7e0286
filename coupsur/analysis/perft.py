"""Perft: count the leaves of a game's move tree, to check its move generator."""

from typing import Any, Unpack

from coupsur.games.contract.errors import InputError
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.general import perft as solver


def perft(
    name: GameLike, depth: int, position: str | Position | None = None, **limits: Unpack[Limits]
) -> dict[str, Any]:
    """Count the move tree's leaves after exactly `depth` plies: `nodes` in all, `moves` by first move."""
    root, run = game(name).position(position), start_run(limits)
    if depth < 0:
        raise InputError(f"the depth cannot be negative, as {depth} is")
    rules = root.game.definition
    moves: dict[str, int] = {}
    counted = solver.perft(rules, root.state, depth, run) if depth else []
    for move, leaves in counted:
        moves[move.name] = moves.get(move.name, 0) + leaves
    about = {"game": root.game.name, "rules": root.game.rules, "position": str(root), "depth": depth}
    return about | {
        "nodes": sum(moves.values()) if depth else 1,
        "moves": moves,
        "basis": "proof",
        "seconds": round(run.elapsed(), 6),
    }
