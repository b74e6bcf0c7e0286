"""Simulate games that list their moves. A policy gets its seat's observation, and never the full position."""

import numpy as np

from coupsur.games.compiling.addresses import alter, call
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import Rules, State, words
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.luck import below
from coupsur.solvers.general.calls import copy
from coupsur.solvers.general.chance.listed_kernels import ListedKernels, bind_listed, list_moves, settle
from coupsur.solvers.general.chance.playouts import Played, Playouts
from coupsur.solvers.odds_contract import LONGEST_GAME


class ListedPlayouts(Playouts):
    def __init__(self, rules: Rules, policies: Array) -> None:
        super().__init__(rules, policies)
        self._game = bind_listed(rules, with_policies=bool((policies >= 0).any()))

    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        how, turns = np.zeros((2, games), np.int64)
        margins = np.zeros((games, len(self.rules.sides)), np.int64)
        position, children = words(state), self.rules.move_buffer()
        _play(self._game, self.policies, words(state), position, children, seed, how, turns, margins, stop)
        return Played(how, turns, int(turns.sum()), margins)

    def branch_of(self, state: State, picked: int) -> int:
        if not 0 <= picked < len(self.rules.children(state)):
            raise ValueError("`pick` returned a move that is not listed")
        return picked


@step
def _chosen(game: ListedKernels, position: Array, policy: int, count: int) -> int:
    """The row of the move that the policy picks. This overwrites `position` with the seat's observation."""
    if game.observe:
        alter(game.observe, game.data, position, position[game.turn_word])
    row = call(game.pick, game.data, position, policy)
    if not 0 <= row < count:
        raise ValueError("`pick` returned a move that is not listed")
    return row


@kernel
def _play(
    game: ListedKernels,
    policies: Array,
    start: Array,
    position: Array,
    children: Array,
    counter: int,
    how: Array,
    turns: Array,
    margins: Array,
    stop: Array,
) -> None:
    for number in range(len(how)):
        if atomic_load(stop, 0):
            break
        copy(start, position)
        played, count = 0, list_moves(game, position, children)
        while count and played < LONGEST_GAME:
            counter, played, actor = counter + 1, played + 1, position[game.turn_word]
            if actor == CHANCE or policies[actor] < 0:
                row = below(counter, count)
            else:
                row = _chosen(game, position, policies[actor], count)
            copy(children[row], position)
            count = list_moves(game, position, children)
        how[number] = game.seats + 1 if count else settle(game, position, margins[number])
        turns[number] = played
