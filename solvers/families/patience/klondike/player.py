"""Klondike with cards hidden: a network ranks the ways to turn up a card, and `best` looks one card further."""

from typing import ClassVar

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.deals import completed
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import ONGOING, WIN, State, as_states, observation, words
from coupsur.games.equipment.piles import MOST_PILES
from coupsur.games.families.cards import klondike as game
from coupsur.games.families.cards.patience import Patience
from coupsur.solvers.families.patience.contract import Player
from coupsur.solvers.families.patience.klondike.network import Network, stored_network
from coupsur.solvers.families.patience.klondike.playing import face_down, new_desk, play_at_random, play_on
from coupsur.solvers.families.patience.klondike.prover import KlondikeProver
from coupsur.solvers.families.patience.klondike.reveals import UNFINISHED, new_walk
from coupsur.solvers.odds_contract import RANDOM

_WAYS_FOLLOWED = {"best": 6, "greedy": 1, RANDOM: 1}
_WALKS = (1 << 9, 1 << 13, 1 << 18)  # sizes in nodes; a larger walk is tried only if no way was found
_ENDGAME_BYTES, _ENDGAME_NODES = 1 << 27, 1 << 20


class KlondikePlayer(Player):
    usual_games: ClassVar = {"best": 500, "greedy": 5000, RANDOM: 2000}
    batches = 250

    def __init__(self, rules: Patience, policy: str, stop: Array, network: Network | None = None) -> None:
        super().__init__(rules, policy, stop)
        # When cards are drawn one at a time, nearly the whole stock is within reach, as in the ring, so the
        # same network serves.
        is_like_ring = rules.data[game.IS_RING] or rules.data[game.DRAW] == 1
        self.network = network or stored_network("book" if is_like_ring else "standard")
        self.desk, self._walk = new_desk(rules, _WAYS_FOLLOWED[policy]), new_walk(_WALKS[0])
        self._prover = KlondikeProver(rules, _ENDGAME_BYTES, stop)

    def plan(self, seen: State) -> list[State]:
        if face_down(words(seen), game.STOCK, MOST_PILES) > 1:
            self.desk.line[0], self.desk.chosen[0] = words(seen), 0
            last = self._one_plan(_WALKS)
            line = self.desk.line[1 : last + 1] if last != UNFINISHED else None
        else:
            line = self._endgame(words(completed(self.rules, seen, 0)))
        if line is None:
            raise LimitError(
                "the search has found no way forward within its limit, and has not ruled one out"
            )
        return self._until_turned(seen, [observation(self.rules, state, 0) for state in as_states(line)])

    def _until_turned(self, seen: State, views: list[State]) -> list[State]:
        """Cut the plan where it turns up a card.

        This applies even to the last unknown card, which could be deduced.
        """
        plan: list[State] = []
        for view in views:
            if view not in (children := self.rules.children(seen)):
                name = self.rules.name_move(seen, view)
                return [*plan, next(child for child in children if self.rules.name_move(seen, child) == name)]
            plan.append(seen := view)
        return plan

    def _one_plan(self, sizes: tuple[int, ...]) -> int:
        for nodes in sizes:
            _, last = play_on(self.rules.data, self.network, self.desk, new_walk(nodes), True, self.stop)
            if last != UNFINISHED:
                break
        return last

    def _endgame(self, position: Array) -> Array | None:
        """A winning line, an empty line if the position is lost, or None if the search could not decide."""
        (result,), (trail,) = self._prover.search(position[None], _ENDGAME_NODES)
        if result == ONGOING:
            return None
        return self._prover.line(position, trail) if result == WIN else position[None][:0]

    def play(self, positions: Array, seed: int) -> tuple[Array, Array]:
        games = [self.play_one(position, seed + number) for number, position in enumerate(positions)]
        is_won, moves = np.array(games, np.int64).T
        return is_won == 1, moves

    def play_one(self, position: Array, seed: int) -> tuple[bool, int]:
        rules, desk, moves = self.rules, self.desk, 0
        desk.line[0], desk.chosen[0] = position, 0
        if self.policy == RANDOM:
            moves = play_at_random(rules.data, desk.line[0], desk.children, seed)
            return rules.outcome(rules.data, desk.line[0]) == WIN, moves
        while True:
            played, last = play_on(rules.data, self.network, desk, self._walk, False, self.stop)
            moves += played
            if last != UNFINISHED or (last := self._one_plan(_WALKS[1:])) <= 0:
                break
            desk.line[0], moves = desk.line[last], moves + last
        if last <= 0 or self.stop[0]:
            return False, moves
        line = self._endgame(desk.line[0])
        if line is None or not len(line):
            return rules.outcome(rules.data, desk.line[0]) == WIN, moves
        return True, moves + len(line)
