"""Games of laying pieces, solved by alpha-beta on all threads. It gives values, and no remoteness."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import TimeUp
from coupsur.games.contract.rules import State
from coupsur.games.families.placement import Placement
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.families.placement.endgame import NO_WIN
from coupsur.solvers.families.placement.nodes import Node, empty_board
from coupsur.solvers.families.placement.proof import write_proof
from coupsur.solvers.families.placement.prover import Prover
from coupsur.solvers.grundy_contract import Grundy
from coupsur.solvers.registry import load
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED, backed_up


def engine(rules: Placement, state: State, run: Run, method: str) -> Engine | None:
    return None if method == "exhaustive" else PlacementEngine(rules, run)


def grundy(rules: Placement, run: Run) -> Grundy | None:
    """Grundy values apply if the last move wins: both sides have the same moves, so the game is impartial."""
    return load("general.grundy:GraphGrundy")(rules, run, always_defined=True) if rules.last_wins else None


class PlacementEngine(Engine):
    method = "alpha-beta"
    extras = ("proof",)
    rules: Placement

    def __init__(self, rules: Placement, run: Run) -> None:
        super().__init__(rules, run)
        self._prover = Prover(rules, run)
        self._board = empty_board(rules)

    def verdict(self, state: State) -> Verdict:
        node = self._board.at(state)
        [move] = self._prover.winning_moves([node])
        if move == NO_WIN:
            return Verdict(-UNTIMED, self.rules.after(state, node.moves[np.argmax(node.replies())]))
        return Verdict(UNTIMED, self.rules.after(state, move))

    def resist_all(self, states: Sequence[State]) -> list[Verdict]:
        """`resist` for unfinished positions, on all threads."""
        moves = self._prover.winning_moves([self._board.at(state) for state in states])
        return [
            self.resist(state) if move == NO_WIN else Verdict(UNTIMED, self.rules.after(state, move))
            for state, move in zip(states, moves, strict=True)
        ]

    def scores(self, states: Sequence[State]) -> Array:
        return self._scores([self._board.at(state) for state in states])

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        node = self._board.at(state)
        keys = node.child_keys()
        distinct = dict(zip(keys, node.moves.tolist(), strict=True))
        scores = dict(zip(distinct, self._scores([node.after(m) for m in distinct.values()]), strict=True))
        children = [self.rules.after(state, move) for move in node.moves]
        return children, backed_up(np.array([scores[key] for key in keys], np.int32), self.alternating)

    def _scores(self, nodes: list[Node]) -> Array:
        with suppress(TimeUp):
            self._prover.settle(sorted(nodes, key=lambda node: len(node.moves)))
        return np.array([self._score(node) for node in nodes], np.int32)

    def _score(self, node: Node) -> int:
        won = self._prover.known(node)
        return UNKNOWN if won is None else (1 if won else -1) * (UNTIMED if len(node.moves) else END)

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        if "proof" in extras:
            write_proof(self._prover, state, self._board.at(state), verdict.score > 0, extras["proof"])
        return {}
