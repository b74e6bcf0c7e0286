"""The policies `greedy` and `best`.

`best` is given an observation. It deals the unseen cards many times, consistently with that observation, and
plays each candidate move out on every deal under `greedy`. The worse half of the candidates is dropped after
each round, which is the sequential halving of Karnin, Koren and Somekh (2013). Its effort is counted in moves
and not in time, so the seed determines its choice.
"""

import math
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import highest, mix
from coupsur.games.compiling.jit import Array, routine, step
from coupsur.games.equipment.luck import SEEDS, below
from coupsur.games.families.hands.kernels.course import margin_of
from coupsur.games.families.hands.kernels.layout import (
    ACTION,
    GOAL,
    HAND_OVER,
    IS_PRIVATE,
    LUCK,
    MATCH,
    MERIT,
    MODE,
    MOST_OPTIONS,
    OBVIOUS,
    PLAYED,
    PLAYOUT,
    PRESUME,
    SEAT,
    SEATS,
    SO_MANY_HANDS,
    STAGE,
    STOCK_SIZE,
    TABLE,
    TO_POINTS,
    VIEWS_AT,
    copy_words,
    hand,
    least,
    size,
    total,
    unnamed,
)
from coupsur.games.families.hands.kernels.sampling import Slots, deal, list_slots, new_slots
from coupsur.games.families.hands.table import CardTable, Thought
from coupsur.solvers.families.hands.calls import Table, appraise, are_alike, options, play
from coupsur.solvers.families.hands.search import MOST_VISITS, VISITS, Search, new_search, test

_WIN = 500  # the worth of a win; a loss is worth the negative
_MOVES_A_DEAL = 20  # the cost of sampling one deal, counted in moves
_MANY_CARDS = 15  # holding more cards than this is hardly any worse
_TIES = 1 << 10  # the range of the random tie-break between moves of equal merit
_ENDING_ENTRIES, _ENDING_MOVES = 1 << 10, 16
_DROPPED = -(1 << 62)


class Mind(NamedTuple):
    """Working space."""

    slots: Slots
    ending: Search
    world: Array
    trial: Array
    listed: Array  # the options in a playout
    # The options at the root; during the search, the column MERIT sums the worth of their playouts.
    candidates: Array


def new_mind(rules: CardTable, stop: Array) -> Mind:
    world, trial = np.zeros((2, rules.width), np.int64)
    listed, candidates = np.zeros((2, rules.data[MOST_OPTIONS], 2), np.int64)
    ending = new_search(rules.data, _ENDING_ENTRIES, stop, _ENDING_MOVES)
    return Mind(new_slots(rules.width), ending, world, trial, listed, candidates)


@step
def greedy_row(listed: Array, count: int, counter: int) -> int:
    """A row of the highest merit, at random among equals."""
    best, ties = 0, 1
    for row in range(1, count):
        if listed[row, MERIT] > listed[best, MERIT]:
            best, ties = row, 1
        else:
            ties += listed[row, MERIT] == listed[best, MERIT]
    merit = listed[best, MERIT]
    for _ in range(below(counter, ties) if ties > 1 else 0):
        best += 1
        while listed[best, MERIT] != merit:
            best += 1
    return best


@step
def presume(game: Table, thought: Thought, seen: Array, world: Array) -> None:
    """Adjust a sampled deal for a card that lies face down on the table.

    Its player chose it, so not every card is equally likely.
    """
    if thought.presumes and seen[unnamed(TABLE)]:
        play(game, world, PRESUME)


@routine
def greedy_action(game: Table, mind: Mind, seen: Array, seed: int) -> int:
    seen[MODE] = PLAYOUT
    return mind.listed[greedy_row(mind.listed, options(game, seen, mind.listed), seed), ACTION]


@step
def _play_out(game: Table, thought: Thought, mind: Mind, seat: int, counter: int) -> int:
    """Play `trial` on, and return the number of moves."""
    position, moves = mind.trial, 1
    while position[STAGE] != HAND_OVER and moves < thought.horizon:
        count, row, luck = options(game, position, mind.listed), 0, counter + 2 * moves
        if count > 1:
            is_slip = thought.slips and position[SEAT] != seat and below(luck + 1, 100) < thought.slips
            row = (
                below(luck, count)
                if is_slip or position[STAGE] == LUCK
                else greedy_row(mind.listed, count, luck)
            )
        play(game, position, mind.listed[row, ACTION])
        moves += 1
    return moves


@step
def _worth(game: Table, thought: Thought, position: Array, seat: int) -> int:
    """The worth of a playout's end: a win or a loss, plus a little for the margin.

    In a match that adds points over hands, a win counts only once the match is decided.
    """
    data, is_decided = game.data, position[STAGE] == HAND_OVER
    appraise(game, position)
    if data[MATCH] in (TO_POINTS, SO_MANY_HANDS):
        highest_total = 0
        for other in range(data[SEATS]):
            position[least(other)] += position[total(other)]
            highest_total = max(highest_total, position[least(other)])
        is_decided &= (highest_total if data[MATCH] == TO_POINTS else position[PLAYED] + 1) >= data[GOAL]
    margin = margin_of(data, position, seat)
    worth = thought.point * margin + _WIN * is_decided * (int(margin > 0) - int(margin < 0))
    for other in range(data[SEATS] if thought.card else 0):
        cards = min(size(position, hand(other)), _MANY_CARDS)
        worth += -thought.card * cards if other == seat else thought.card * cards // (data[SEATS] - 1)
    return worth


@step
def _swap_rows(rows: Array, one: int, other: int) -> None:
    for column in (ACTION, MERIT):
        rows[one, column], rows[other, column] = rows[other, column], rows[one, column]


@step
def _keep_best(data: Array, rows: Array, count: int, most: int) -> int:
    """Move up to `most` rows of the highest merit to the front, in order, skipping equivalent moves.

    Return how many.
    """
    for kept in range(min(count, most)):
        for row in range(kept + 1, count):
            if rows[row, MERIT] > rows[kept, MERIT]:
                _swap_rows(rows, kept, row)
        if rows[kept, MERIT] == _DROPPED:
            return kept
        for row in range(kept + 1, count):
            if are_alike(data, rows[row, ACTION], rows[kept, ACTION]):
                rows[row, MERIT] = _DROPPED
    return min(count, most)


@step
def _drop_worse_endings(game: Table, mind: Mind, count: int) -> None:
    """With two seats and no stock, `world` is the only deal. Drop the moves that give up a sure win or draw."""
    seat, best = mind.world[SEAT], -1
    mind.ending.report[VISITS], mind.ending.report[MOST_VISITS] = 0, -_DROPPED
    for row in range(count):
        result = -1
        for target in (0, 1):
            copy_words(mind.world, mind.trial, len(mind.world))
            play(game, mind.trial, mind.candidates[row, ACTION])
            result += test(game, mind.ending, mind.trial, seat, target, _ENDING_MOVES) >= target
        for earlier in range(row if result > best else 0):
            mind.candidates[earlier, MERIT] = _DROPPED
        best = max(best, result)
        mind.candidates[row, MERIT] = mind.candidates[row, MERIT] if result == best else _DROPPED


@routine
def think(game: Table, thought: Thought, mind: Mind, seen: Array, seed: int) -> int:
    """The action that `best` takes, given the observation `seen`."""
    data, seat, rows = game.data, seen[SEAT], mind.candidates
    count, slots = options(game, seen, rows), list_slots(data, seen, mind.slots)
    for row in range(count):
        rows[row, MERIT] = rows[row, MERIT] * _TIES + below(seed + row, _TIES)
    is_ending = data[SEATS] == 2 and not seen[STOCK_SIZE] and not game.can_cycle and data[MATCH] != TO_POINTS
    if is_ending and deal(data, seen, mind.slots, slots, 0, mind.world):
        _drop_worse_endings(game, mind, count)
    count = _keep_best(data, rows, count, thought.breadth)
    if rows[0, MERIT] >= OBVIOUS * _TIES:
        return rows[0, ACTION]
    favourite, rounds, deals, start = rows[0, ACTION], highest(count - 1) + 1, 0, 0
    copied = data[VIEWS_AT] if data[IS_PRIVATE] else len(seen)
    for row in range(count):
        rows[row, MERIT] = 0
    while count > 1:
        spent = 0
        while spent < thought.effort // rounds:
            luck, deals, spent = mix(seed ^ mix(deals + 1)), deals + 1, spent + _MOVES_A_DEAL
            if not deal(data, seen, mind.slots, slots, luck & (SEEDS - 1), mind.world):
                return favourite
            mind.world[MODE] = PLAYOUT
            presume(game, thought, seen, mind.world)
            for row in range(count):
                copy_words(mind.world, mind.trial, copied)
                play(game, mind.trial, rows[row, ACTION])
                spent += _play_out(game, thought, mind, seat, luck >> 2)
                rows[row, MERIT] += _worth(game, thought, mind.trial, seat)
        gain, start = int(thought.trust * math.sqrt(deals)) - start, int(thought.trust * math.sqrt(deals))
        for row in range(count):
            rows[row, MERIT] += gain * (rows[row, ACTION] == favourite)
        count = _keep_best(data, rows, count, (count + 1) // 2)
    return rows[0, ACTION]
