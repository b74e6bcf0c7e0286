"""The rules as a proof's checker reads them: whose turn it is, the moves, and a plain search to a given depth.

This is kept short so that it can be read and trusted. It calls a game's `moves`, `outcome`, `winners` and `points`, and
nothing else: no symmetry, no evaluation, no table, and no code of any solver.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from coupsur.games.compiling.addresses import address_of, call, generate, judge
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.signatures import EVERY_SIGNATURE
from coupsur.games.contract.rules import LOSS, ONGOING, Rules, State, as_states
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.proofs.goals import Goal
from coupsur.solvers.runtime.run import Run

# A position, and whether the hero is to move, which the position may not record.
Node: TypeAlias = tuple[State, bool]

MOST_PLIES = 64  # the greatest depth of one search
FAILS, GAVE_UP = -1, -2  # results of a search; success is the positive number of positions generated

_NONE = -1  # in place of an address or of a word


class _Game(NamedTuple):
    data: Array
    moves: int
    outcome: int
    winners: int
    points: int
    max_moves: int
    sides: int
    turn_word: int  # _NONE where two sides alternate, and in a puzzle
    hero: int
    is_heros: bool
    least: int


@step
def _is_heros_turn(game: _Game, child: Array, was_heros: bool) -> bool:
    if game.turn_word != _NONE:
        return bool(child[game.turn_word] == game.hero)
    return game.sides == 1 or not was_heros


@step
def _meets_goal(game: _Game, position: Array, is_heros_turn: bool, outcome: int) -> bool:
    """Whether a finished game meets the goal.

    `outcome` is ONGOING if it ended because the side to move has no move.
    """
    if outcome == ONGOING and (game.winners != _NONE or game.points != _NONE):
        return False  # such a game must end through `outcome`, so being left with no move proves nothing
    if game.winners != _NONE:  # a first place that the hero shares is a draw
        winners, alone = judge(game.winners, game.data, position), 1 << game.hero
        worth = 1 if winners == alone else 0 if winners & alone or not winners else -1
    elif game.points != _NONE:
        worth = call(game.points, game.data, position, game.hero)
        worth -= call(game.points, game.data, position, 1 - game.hero)
    else:
        worth = (LOSS if outcome == ONGOING else outcome) * (1 if is_heros_turn else -1)
    return (worth if game.is_heros else -worth) >= game.least


@step
def _drop_finished(game: _Game, children: Array, was_heros: bool) -> int:
    """Move the unfinished children to the front, and return their number.

    Return -1 if a finished child gives the side to move the result it wants.
    """
    kept = 0
    for row in range(len(children)):
        child = children[row]
        outcome = judge(game.outcome, game.data, child)
        if outcome == ONGOING:
            for word in range(len(child)):
                children[kept, word] = child[word]
            kept += 1
        elif _meets_goal(game, child, _is_heros_turn(game, child, was_heros), outcome) == (
            was_heros == game.is_heros
        ):
            return -1
    return kept


@kernel
def _search(game: _Game, depth: int, most: int, rows: Array, frames: Array, stop: Array) -> int:
    """Whether the prover can end the game within `depth` plies of `rows[0]`, and meet its goal.

    At each ply, `rows[at[ply] : end[ply]]` are the positions still to try, and the first of them is being tried.
    """
    at, end, heros_turn = frames[0], frames[1], frames[2]
    outcome = judge(game.outcome, game.data, rows[0])
    if outcome != ONGOING:
        return 1 if _meets_goal(game, rows[0], heros_turn[0] == 1, outcome) else FAILS
    ply, made, at[0], end[0] = 0, 1, 0, 1
    while made <= most and not atomic_load(stop, 0):
        position, is_heros_turn, free = rows[at[ply]], heros_turn[ply] == 1, end[ply]
        is_provers_turn, holds = is_heros_turn == game.is_heros, False
        if ply < depth or not is_provers_turn:  # at the last ply, the other side may yet have no move
            count = generate(game.moves, game.data, position, rows[free : free + game.max_moves])
            made += count
            if count == 0:
                holds = _meets_goal(game, position, is_heros_turn, ONGOING)
            elif ply < depth:
                kept = _drop_finished(game, rows[free : free + count], is_heros_turn)
                if kept > 0:
                    ply += 1
                    at[ply], end[ply] = free, free + kept
                    heros_turn[ply] = _is_heros_turn(game, rows[free], is_heros_turn)
                    continue
                holds = is_provers_turn == (kept < 0)
        # Pass the result up while it is the one that the parent's mover wants, or this was the parent's last
        # move.
        while ply > 0 and (holds == (heros_turn[ply - 1] == game.is_heros) or at[ply] + 1 == end[ply]):
            ply -= 1
        if ply == 0:
            return made if holds else FAILS
        at[ply] += 1
        heros_turn[ply] = _is_heros_turn(game, rows[at[ply]], heros_turn[ply - 1] == 1)
    return GAVE_UP


class Referee:
    """Applies the rules for one goal, on one thread.

    `rules` must be fitted to the position that is proven.
    """

    def __init__(self, rules: Rules, goal: Goal, run: Run) -> None:
        self.rules, self.goal, self._run = rules, goal, run
        traits, sides = traits_of(rules), len(rules.sides)
        used = {"moves": True, "outcome": True, "winners": sides > 2, "points": sides == 2 and traits.points}
        moves, outcome, winners, points = (
            address_of(getattr(rules, name), EVERY_SIGNATURE[name]) if is_used else _NONE
            for name, is_used in used.items()
        )
        turn_word = rules.turn_word if sides > 2 or (sides == 2 and traits.reads_turn) else _NONE
        self._moves = rules.move_buffer()
        self._game = _Game(
            rules.data, moves, outcome, winners, points, len(self._moves), sides, turn_word, *goal
        )
        self._rows = np.empty((1, rules.width), np.int64)
        self._frames = np.zeros((3, MOST_PLIES + 1), np.int64)

    def is_provers_turn(self, node: Node) -> bool:
        return node[1] == self.goal.is_heros

    def children(self, node: Node) -> list[Node]:
        """Each distinct position that a move leads to, in ascending order of its words. A finished game has none."""
        rules, game, position = self.rules, self._game, self._placed(node)
        if rules.outcome(rules.data, position) != ONGOING:
            return []
        states = sorted(set(as_states(self._moves[: rules.moves(rules.data, position, self._moves)])))
        if game.turn_word != _NONE:
            return [(state, state[game.turn_word] == game.hero) for state in states]
        is_heros_turn = game.sides == 1 or not node[1]
        return [(state, is_heros_turn) for state in states]

    def search(self, node: Node, depth: int, most: int) -> int:
        """Search from `node`.

        A positive result means that the goal is met. Otherwise it is FAILS, or GAVE_UP if the search was
        stopped or passed `most` positions.
        """
        room = 1 + min(most, depth * len(self._moves)) + len(self._moves)
        if room > len(self._rows):
            self._run.require("this proof", memory=8 * room * self.rules.width * self._run.threads)
            self._rows = np.empty((room, self.rules.width), np.int64)
        self._placed(node)
        self._frames[2, 0] = node[1]
        return int(_search(self._game, depth, most, self._rows, self._frames, self._run.stop))

    def _placed(self, node: Node) -> Array:
        self._rows.view(np.uint64)[0] = node[0]
        return self._rows[0]
