"""The solvers of Pyramide."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from coupsur.games.contract.rules import State
from coupsur.games.families.cards.pairing import OUT
from coupsur.games.families.cards.pyramide import PASSES
from coupsur.solvers.families.patience.pairing.player import PairingPlayer
from coupsur.solvers.families.patience.pyramide.prover import PyramideProver
from coupsur.solvers.families.patience.solver import engine_with, odds_solver_with


class PyramidePlayer(PairingPlayer):
    usual_games: ClassVar[Mapping[str, int]] = {"best": 50, "greedy": 200_000, "random": 200_000}
    prover = PyramideProver
    effort = 100
    hope = 0.03

    def obvious_move(self, seen: State, children: list[State]) -> int | None:
        """Discard a king, which is only ever in the way. Else draw, if the hand is empty.

        A draw is the last move in the list, and covers nothing while the hand is empty. With unlimited
        passes, always draw: the first pass can be spent on learning the stock, and no winnable deal is lost
        by that.
        """
        piles = self.rules.piles_of(seen)
        for move, child in enumerate(children):
            if len(self.rules.piles_of(child)[OUT]) == len(piles[OUT]) + 1:
                return move
        return len(children) - 1 if not piles["hand"] or self.rules.data[PASSES] == 0 else None


engine = partial(engine_with, PyramideProver)
odds_solver = partial(odds_solver_with, PyramideProver, PyramidePlayer)
