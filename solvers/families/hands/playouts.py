"""Play whole games with hands, each from a deal of the unnamed cards, with a policy for each seat."""

import numpy as np

from coupsur.games.compiling.bits import atomic_load, mix
from coupsur.games.compiling.jit import Array, scalar_kernel, step
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.rules import State, words
from coupsur.games.equipment.luck import SEEDS, below
from coupsur.games.families.hands.kernels.course import end_hand, margin_of, observe, tidy
from coupsur.games.families.hands.kernels.layout import (
    ACTION,
    FINISHED,
    GO_ON,
    HAND_OVER,
    IS_PRIVATE,
    LUCK,
    MODE,
    PLAYED,
    PLAYOUT,
    RECORDED,
    SEAT,
    SEATS,
    STAGE,
    copy_words,
)
from coupsur.games.families.hands.kernels.sampling import IMPOSSIBLE, Slots, deal, list_slots, new_slots
from coupsur.games.families.hands.table import NO_DEAL, CardTable, Thought
from coupsur.solvers.families.hands.calls import Table, appraise, bind, options, play
from coupsur.solvers.families.hands.thinking import Mind, greedy_row, new_mind, presume, think
from coupsur.solvers.general.chance.playouts import Played, Playouts
from coupsur.solvers.odds_contract import LONGEST_GAME, RANDOM

RANDOM_PLAY, GREEDY, BEST = -1, 0, 1
NUMBERS = {RANDOM: RANDOM_PLAY, "greedy": GREEDY, "best": BEST}
_LONGEST_THOUGHT_GAME = 5000  # moves


@step
def _chosen(
    game: Table, thought: Thought, mind: Mind, world: Array, seen: Array, policy: int, luck: int
) -> int:
    mode = world[MODE]
    world[MODE] = PLAYOUT if policy == GREEDY else RECORDED
    count, world[MODE] = options(game, world, mind.listed), mode
    if count == 1 or policy == RANDOM_PLAY or world[STAGE] == LUCK:
        return mind.listed[below(luck, count), ACTION]
    if policy == GREEDY:
        return mind.listed[greedy_row(mind.listed, count, luck), ACTION]
    copy_words(world, seen, len(world))
    seen[MODE] = RECORDED
    tidy(game.data, seen)
    observe(game.data, seen, world[SEAT])
    return think(game, thought, mind, seen, mix(luck) >> 2)


@step
def _next_hand(game: Table, mind: Mind, world: Array, seed: int) -> None:
    appraise(game, world)
    end_hand(game.data, world)
    if world[STAGE] != FINISHED:
        slots = list_slots(game.data, world, mind.slots)
        deal(game.data, world, mind.slots, slots, mix(seed ^ mix(world[PLAYED])) & (SEEDS - 1), world)
        play(game, world, GO_ON)


@scalar_kernel
def _play_games(
    game: Table,
    thought: Thought,
    mind: Mind,
    slots: Slots,
    policies: Array,
    positions: Array,
    opening: int,
    first_seed: int,
    longest: int,
    results: Array,
) -> bool:
    """Play a game for each row of `results`, which gets its end, its length and its margins.

    Return False if no deal fits the start. `positions` holds the start, and two more rows of working space.
    """
    data, seats, start, world, seen = game.data, game.data[SEATS], positions[0], positions[1], positions[2]
    count, remembers = list_slots(data, start, slots), False
    for policy in policies:
        remembers |= policy == BEST and data[IS_PRIVATE] != 0
    for number in range(len(results)):
        seed, moves = (first_seed + number) & (SEEDS - 1), 0
        if count == IMPOSSIBLE or not deal(data, start, slots, count, seed, world):
            return False
        world[MODE] = RECORDED if remembers else PLAYOUT
        presume(game, thought, start, world)
        if world[STAGE] != FINISHED:
            play(game, world, opening)
        while world[STAGE] != FINISHED and moves < longest and not atomic_load(mind.ending.stop, 0):
            if world[STAGE] == HAND_OVER:
                _next_hand(game, mind, world, seed)
                continue
            if remembers:
                tidy(data, world)
            luck = (mix(~seed) >> 2) + moves
            play(game, world, _chosen(game, thought, mind, world, seen, policies[world[SEAT]], luck))
            moves += 1
        results[number, 0], results[number, 1] = seats + (world[STAGE] != FINISHED), moves
        for seat in range(seats if world[STAGE] == FINISHED else 0):
            results[number, 2 + seat] = margin_of(data, world, seat)
            results[number, 0] = seat if results[number, 2 + seat] > 0 else results[number, 0]
    return True


class HandPlayouts(Playouts):
    """The games of one seed have the same deals, whatever the policies and whichever move opens them."""

    rules: CardTable
    batch = 256

    def __init__(self, rules: CardTable, policies: Array) -> None:
        super().__init__(rules, policies)
        self.longest = _LONGEST_THOUGHT_GAME if BEST in policies else LONGEST_GAME
        self.batch = 4 if BEST in policies else self.batch
        # For some positions: the parent to deal from, and the action that leads from it.
        self.openings: dict[State, tuple[State, int]] = {}
        self._game = bind(rules)

    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        rules, (start, opening) = self.rules, self.openings.get(state, (state, GO_ON))
        results, positions = np.zeros((games, 2 + len(rules.sides)), np.int64), words([start] * 3)
        space = new_mind(rules, stop), new_slots(rules.width)
        arguments = self.policies, positions, opening, seed % SEEDS, self.longest, results
        if not _play_games(self._game, rules.thought, *space, *arguments):
            raise ImpossiblePosition(NO_DEAL)
        return Played(results[:, 0], results[:, 1], int(results[:, 1].sum()), results[:, 2:])

    def branch_of(self, state: State, picked: int) -> int:
        return self.rules.children(state).index(self.rules.leads_to(state)[picked])
