"""Write a proof: the winner's answer to every move of the loser, down to positions that are quick to check.

docs/golomb.md gives the format, and solvers/families/placement/proof_checker.py reads it.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from coupsur.games.contract.rules import State
from coupsur.solvers.contract import PROOF_FORMAT
from coupsur.solvers.families.placement.nodes import Node
from coupsur.solvers.families.placement.prover import Prover
from coupsur.solvers.runtime.progress import Task

MOST_MOVES_LEFT_TO_CHECKER = 200


def write_proof(prover: Prover, state: State, root: Node, won: bool, path: Path) -> None:
    rules = prover.rules
    with prover.run.progress.task("Writing the proof") as task:
        writer = _Writer(prover, root, task)
        proof = {
            "format": PROOF_FORMAT,
            "game": rules.name,
            "rules": rules.settings,
            "position": rules.write(state),
            "value": "win" if won else "loss",
            "moves": [rules.name_move(state, rules.after(state, move)) for move in root.moves],
            "tree": writer.wins([root], first=True)[0] if won else writer.loss(root),
        }
    fields = (
        f"{json.dumps(name)}:{json.dumps(value, separators=(',', ':'))}" for name, value in proof.items()
    )
    path.write_text("{" + ",\n".join(fields) + "}\n", encoding="utf-8")


class _Writer:
    def __init__(self, prover: Prover, root: Node, task: Task) -> None:
        self._prover, self._root, self._task = prover, root, task

    def loss(self, node: Node) -> list[Any]:
        return self.wins([node.after(move) for move in node.moves])

    def wins(self, nodes: list[Node], first: bool = False) -> list[Any]:
        """The proof of each won position.

        With `first`, the position after the winning move is never left as a leaf.
        """
        shows_progress = not first and self._task.total is None
        if shows_progress:
            self._task.total = len(nodes)
        moves = iter(self._prover.winning_moves([node for node in nodes if len(node.moves)]))
        proofs = []
        for node in nodes:
            proofs.append(self._win(node, next(moves), first) if len(node.moves) else None)
            self._task.advance(shows_progress)
        return proofs

    def _win(self, node: Node, move: int, spell_out: bool) -> Any:
        number, child = int(np.searchsorted(self._root.moves, move)), node.after(move)
        return (
            [number, self.loss(child)]
            if spell_out or len(child.moves) > MOST_MOVES_LEFT_TO_CHECKER
            else number
        )
