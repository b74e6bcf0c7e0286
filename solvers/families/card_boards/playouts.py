"""Simulate a game of pieces and cards in place.

A policy gets its seat's observation, and never the full position.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import address_of, alter, call, generate, judge
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, Kernel, kernel, step
from coupsur.games.compiling.signatures import ACTS, ALTERS, JUDGES, LISTS
from coupsur.games.contract.rules import DRAW, WIN, State, observation, words
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.luck import below
from coupsur.games.equipment.piles import TURN, copy_to
from coupsur.games.families.cards.boards import LONGEST, CardBoard
from coupsur.solvers.general.chance.playouts import Played, Playouts

DESK = 64  # the rows and the columns of a policy's working space
LUCK = DESK - 1, DESK - 1  # the cell of the desk that holds a random number, for breaking ties
_LUCKS = 1 << 20


class Policy(NamedTuple):
    choose: Kernel | None  # (data, observation, desk) -> a row of `moves`. None plays at random
    usual_games: int  # the default number of games, which take a few seconds


class _Game(NamedTuple):
    data: Array
    policies: Array  # the address of each seat's policy, or 0 for random play
    count_moves: int
    play_move: int
    outcome: int
    observe: int


class _Buffers(NamedTuple):
    position: Array
    seen: Array
    desk: Array


class BoardPlayouts(Playouts):
    def __init__(self, rules: CardBoard, policies: Sequence[Policy], batch: int) -> None:
        super().__init__(rules, np.array([address_of(p.choose, LISTS) if p.choose else 0 for p in policies]))
        self.batch, self._choosers = batch, [policy.choose for policy in policies]
        kernels = (
            (rules.count_moves, JUDGES),
            (rules.play_move, ACTS),
            (rules.outcome, JUDGES),
            (rules.observe, ALTERS),
        )
        self._game = _Game(rules.data, self.policies, *(address_of(*pair) for pair in kernels))

    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        how, turns = np.zeros((2, games), np.int64)
        buffers = _Buffers(words(state), words(state), np.zeros((DESK, DESK), np.int64))
        _play(self._game, words(state), buffers, seed, how, turns, stop)
        return Played(how, turns, int(turns.sum()))

    def branch_of(self, state: State, picked: int) -> int:
        return picked

    def choice(self, state: State, luck: int) -> int:
        """The row of the move that the seat's policy picks. The policy must not be the random one."""
        seen, choose = words(observation(self.rules, state, state[TURN])), self._choosers[state[TURN]]
        assert choose is not None
        desk = np.zeros((DESK, DESK), np.int64)
        desk[LUCK] = luck
        return int(choose(self.rules.data, seen, desk))


@step
def _ending(game: _Game, position: Array) -> int:
    """How a finished game ended, numbered as in `Outlook.ends`.

    Only with two sides can the side to move have lost.
    """
    result, mover = judge(game.outcome, game.data, position), position[TURN]
    return mover if result == WIN else len(game.policies) if result == DRAW else 1 - mover


@kernel
def _play(
    game: _Game, start: Array, buffers: _Buffers, counter: int, how: Array, turns: Array, stop: Array
) -> None:
    position, seen, desk = buffers
    for number in range(len(how)):
        copy_to(start, position)
        played, count = 0, judge(game.count_moves, game.data, position)
        while count and played < LONGEST:
            if atomic_load(stop, 0):
                return
            counter, actor = counter + 1, position[TURN]
            if actor == CHANCE or not game.policies[actor] or count == 1:
                row = below(counter, count)
            else:
                copy_to(position, seen)
                alter(game.observe, game.data, seen, actor)
                desk[LUCK] = below(counter, _LUCKS)
                row = generate(game.policies[actor], game.data, seen, desk)
            played += call(game.play_move, game.data, position, row)
            count = judge(game.count_moves, game.data, position)
        how[number], turns[number] = len(game.policies) + 1 if count else _ending(game, position), played
