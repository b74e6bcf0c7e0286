"""Play out tricks between players who remember every card, or none."""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import ONGOING, WIN, Rules, State, words
from coupsur.games.equipment.luck import below
from coupsur.games.families.cards.two_rows import (
    CARDS,
    LED,
    NOT_LED,
    ROW_MASK,
    TURN,
    card_count,
    evaluate,
    in_first_row,
    moves,
    outcome,
)
from coupsur.solvers.families.two_rows.index import Layout, number_of
from coupsur.solvers.general.calls import copy
from coupsur.solvers.general.chance.playouts import Played, Playouts
from coupsur.solvers.odds_contract import LONGEST_GAME

_ENDLESS = 3  # as in `Outlook.ends`
_GAMES_A_BATCH, _COPIES_A_BATCH = 1 << 8, 1 << 20
_DECIDED = 1 << 15  # the score of a win: more than the tricks that any win takes
_ABOVE_GUESSES = 1 << 12  # a scale for scores that exceeds the range of `evaluate`


class Player(NamedTuple):
    data: Array
    layout: Layout
    tricks: Array  # the entries of a table with remoteness, or none


class RowsPlayouts(Playouts):
    def __init__(self, rules: Rules, is_best: list[bool], player: Player) -> None:
        super().__init__(rules, np.array(is_best, np.int64) - 1)
        self._player, self._has_luck = player, not all(is_best)
        self.batch = _GAMES_A_BATCH if self._has_luck else _COPIES_A_BATCH

    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        """If both players choose best, there is no luck, so one game is played and its result is repeated."""
        how, turns = np.zeros((2, games if self._has_luck else 1), np.int64)
        work = words(state), self.rules.move_buffer(), self.rules.move_buffer()
        _play(self._player, self.policies, words(state), *work, seed, how, turns, stop)
        return Played(np.resize(how, games), np.resize(turns, games), int(turns.sum()))

    def branch_of(self, state: State, picked: int) -> int:
        return picked


@step
def _leader_score(player: Player, position: Array) -> int:
    """The leader's score in a position between two tricks.

    It is 0 for a draw, and for a value that is not known.
    """
    result = outcome(player.data, position)
    if result != ONGOING:
        return result * _DECIDED
    if not len(player.tricks):
        return 0
    seat = position[TURN]
    tricks = np.int64(
        player.tricks[number_of(player.layout, position[CARDS + seat], position[CARDS + 1 - seat])]
    )
    return np.sign(tricks) * _DECIDED - tricks


@step
def _merit(player: Player, child: Array, answers: Array) -> int:
    """A move's merit for the seat that makes it: by its score first, and then by `evaluate`."""
    if child[LED] == NOT_LED:
        return _leader_score(player, child) * _ABOVE_GUESSES + evaluate(player.data, child)
    score = -_DECIDED
    for answer in range(moves(player.data, child, answers)):
        score = max(score, _leader_score(player, answers[answer]))
    return -score * _ABOVE_GUESSES - evaluate(player.data, child)


@step
def _any_card(position: Array, counter: int) -> int:
    """The move that turns a card at random. A rank that is held twice comes twice as often."""
    row = position[CARDS + position[TURN]] & ROW_MASK
    left, move, rank = below(counter, card_count(row)), 0, 0
    while left >= in_first_row(row, rank):
        held = in_first_row(row, rank)
        left, move, rank = left - held, move + (held > 0), rank + 1
    return move


@step
def _best(player: Player, children: Array, count: int, answers: Array) -> int:
    """The row of the best move. Ties go to the lowest card."""
    best = most = 0
    for row in range(count):
        merit = _merit(player, children[row], answers)
        if row == 0 or merit > most:
            best, most = row, merit
    return best


@kernel
def _play(
    player: Player,
    policies: Array,
    start: Array,
    position: Array,
    children: Array,
    answers: Array,
    counter: int,
    how: Array,
    turns: Array,
    stop: Array,
) -> None:
    for game in range(len(how)):
        if atomic_load(stop, 0):
            break
        copy(start, position)
        played = 0
        while outcome(player.data, position) == ONGOING and played < LONGEST_GAME:
            count, counter, played = moves(player.data, position, children), counter + 1, played + 1
            is_random = policies[position[TURN]] < 0
            row = _any_card(position, counter) if is_random else _best(player, children, count, answers)
            copy(children[row], position)
        result = outcome(player.data, position)
        how[game] = _ENDLESS if result == ONGOING else position[TURN] if result == WIN else 1 - position[TURN]
        turns[game] = played
