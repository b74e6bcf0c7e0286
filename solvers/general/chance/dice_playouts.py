"""Simulate games of dice. Each move changes the position in place."""

import numpy as np

from coupsur.games.compiling.addresses import call
from coupsur.games.compiling.bits import atomic_load, lowest, popcount
from coupsur.games.compiling.jit import Array, is_ours, kernel, step
from coupsur.games.contract.dice import CHOOSE, SEAT, STAGE, THROW, WON, ChanceRules
from coupsur.games.contract.rules import State, words
from coupsur.games.equipment.luck import below
from coupsur.solvers.general.calls import copy
from coupsur.solvers.general.chance.dice_kernels import (
    DiceKernels,
    after_choice,
    after_throw,
    bind,
    enter,
    legal_choices,
    with_inlined,
)
from coupsur.solvers.general.chance.playouts import Played, Playouts
from coupsur.solvers.odds_contract import LONGEST_GAME

_PADDING = 16  # words around a thread's position, so that no other thread shares its cache lines


class DicePlayouts(Playouts):
    rules: ChanceRules

    def __init__(self, rules: ChanceRules, policies: Array) -> None:
        super().__init__(rules, policies)
        self._game = bind(rules, with_policies=bool((policies >= 0).any()))
        self._faces = np.repeat(np.arange(len(rules.throws), dtype=np.int32), list(rules.throws.values()))
        self._fast_loop = with_inlined(_play, rules.after_throw) if is_ours(rules.after_throw) else _play

    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        how, turns = np.zeros((2, games), np.int64)
        position = np.empty(len(state) + 2 * _PADDING, np.int64)[_PADDING:-_PADDING]
        loop = self._fast_loop if is_long_run else _play
        steps = loop(self._game, self._faces, self.policies, words(state), position, seed, how, turns, stop)
        return Played(how, turns, steps)

    def branch_of(self, state: State, picked: int) -> int:
        return self.rules.legal_choices(state).index(picked)


@step
def chosen(game: DiceKernels, position: Array, policy: int, counter: int) -> int:
    choices = legal_choices(game, position)
    if policy >= 0:
        choice = call(game.pick, game.data, position, policy)
        if choice < 0 or choice > 62 or not choices >> choice & 1:
            raise ValueError("`pick` returned a choice that is not allowed")
        return choice
    for _ in range(below(counter, popcount(choices))):
        choices &= choices - 1
    return lowest(choices)


@kernel
def _play(
    game: DiceKernels,
    faces: Array,
    policies: Array,
    start: Array,
    position: Array,
    counter: int,
    how: Array,
    turns: Array,
    stop: Array,
) -> int:
    """Record each game's end, numbered as in `Outlook.ends`, and its turns. Return the steps played in all."""
    # Each throw is drawn a step ahead, so that a mispredicted branch does not wait for the generator too.
    total, drawn = 0, faces[below(counter + 1, len(faces))]
    for number in range(len(how)):
        if atomic_load(stop, 0):
            break
        copy(start, position)
        steps = played = 0
        while position[STAGE] <= CHOOSE and steps < LONGEST_GAME:
            counter, steps = counter + 1, steps + 1
            throw, drawn = drawn, faces[np.uint64(below(counter + 1, len(faces)))]
            if position[STAGE] == THROW:
                played += enter(game, position, after_throw(game, position, throw))
            else:
                choice = chosen(game, position, policies[position[SEAT]], counter)
                played += enter(game, position, after_choice(game, position, choice))
        stage = position[STAGE]
        how[number] = position[SEAT] if stage == WON else game.seats + (stage < WON)
        turns[number], total = played, total + steps
    return total
