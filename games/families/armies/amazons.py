"""Pieces that move as queens, then shoot an arrow that blocks a cell for good.

A position is the mask of each army, the mask of the arrows, and the side to move.
"""

from math import comb

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN, State, Tier, as_states, words
from coupsur.games.equipment.arrangements import Arrangements
from coupsur.games.equipment.board import cells_of, mask_of
from coupsur.games.families.armies.bitboards import CELLS, EVERY_WAY, RULES, around, queen_moves
from coupsur.games.families.armies.rules import Armies
from coupsur.games.families.grid.rules import OWN

ARROWS, SIDE = 2, 3
_LAST_ARROW = RULES  # the index of the number of arrows that ends the game
_ALL = 64  # more than any number of blocked pieces
_CELL, _CRAMP = 8, 96  # the terms of `_evaluate`


@step
def _empty(own: Array, position: Array) -> int:
    return own[CELLS] & ~(position[0] | position[1] | position[ARROWS])


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    own, side, count = data[data[OWN] :], position[SIDE], 0
    empty, movers = _empty(own, position), position[side]
    while movers:
        mover = movers & -movers
        movers ^= mover
        targets = queen_moves(own, mover, empty)
        while targets:
            target = targets & -targets
            targets ^= target
            shots = queen_moves(own, target, empty | mover)
            while shots:
                out[count, side], out[count, 1 - side] = position[side] ^ mover ^ target, position[1 - side]
                out[count, ARROWS], out[count, SIDE] = position[ARROWS] | shots & -shots, 1 - side
                shots &= shots - 1
                count += 1
    return count


@step
def _blocked(army: int, free: int) -> int:
    return popcount(army & ~free) if army & free else _ALL


@kernel
def _outcome(data: Array, position: Array) -> int:
    own, side = data[data[OWN] :], position[SIDE]
    free = around(own, _empty(own, position))
    if popcount(position[ARROWS]) < own[_LAST_ARROW]:
        return ONGOING if position[side] & free else LOSS
    lead = _blocked(position[1 - side], free) - _blocked(position[side], free)
    return WIN if lead > 0 else LOSS if lead < 0 else DRAW


@step
def _territory(own: Array, friends: int, enemies: int, empty: int) -> int:
    """The number of cells that friends reach before enemies, minus the number that enemies reach first."""
    lead, unclaimed = 0, empty
    while friends | enemies:
        friends, enemies = (
            queen_moves(own, friends, empty) & unclaimed,
            queen_moves(own, enemies, empty) & unclaimed,
        )
        lead += popcount(friends) - popcount(enemies)
        unclaimed &= ~(friends | enemies)
    return lead


@step
def _cramp(own: Array, army: int, empty: int) -> int:
    """A penalty for cramped pieces: greatest for a blocked piece, and halved by each empty cell beside it."""
    cramp = 0
    while army:
        cramp += _CRAMP >> popcount(around(own, army & -army) & empty)
        army &= army - 1
    return cramp


@kernel
def _evaluate(data: Array, position: Array) -> int:
    own, side = data[data[OWN] :], position[SIDE]
    friends, enemies, empty = position[side], position[1 - side], _empty(own, position)
    score = _CELL * _territory(own, friends, enemies, empty)
    # If the arrows will run out first, the blocked pieces decide the game.
    if own[_LAST_ARROW] - popcount(position[ARROWS]) < popcount(empty):
        score += _cramp(own, enemies, empty) - _cramp(own, friends, empty)
    return score


class Amazons(Armies):
    pieces = "RYX"
    can_cycle = False
    checks_counts_only = True
    tier_columns = ("arrows", "to_move")

    moves = staticmethod(_moves)
    outcome = staticmethod(_outcome)
    evaluate = staticmethod(_evaluate)

    def arm(self, masks: State, arrows: int) -> None:
        """Set the game up. Each side has `arrows` arrows to shoot, besides any already on the board."""
        self.last_arrow = masks[ARROWS].bit_count() + 2 * arrows
        height, width = self.board.height, self.board.width
        self.max_moves = max(self.strengths) * (height + width + 2 * min(height, width) - 4) ** 2
        self.deploy((*masks, 0), [self.last_arrow])

    def check(self, state: State) -> None:
        super().check(state)
        if not state[0] or not state[1]:
            raise ImpossiblePosition("impossible position: nothing is captured, so both sides have pieces")
        if (arrows := state[ARROWS].bit_count()) > self.last_arrow:
            raise ImpossiblePosition(
                f"impossible position: it has {arrows} arrows, and the game ends at {self.last_arrow}"
            )

    def route(self, state: State, child: State) -> list[int]:
        return super().route(state, child) + cells_of(child[ARROWS] ^ state[ARROWS])

    def name_move(self, state: State, child: State) -> str:
        return "{}-{}/{}".format(*(self.board.names[cell] for cell in self.route(state, child)))

    def objection(self, state: State, path: list[int]) -> str | None:
        if len(path) != 3:
            return (
                "a move names where a piece stands, where it goes and where its arrow lands, as in a3-a5/c5"
            )
        occupied = sum(state[:SIDE]) ^ 1 << path[0]
        return self.slide_objection(occupied, *path[:2]) or self.slide_objection(occupied, *path[1:])

    def columns(self, positions: Array) -> dict[str, Array]:
        arrows = np.bitwise_count(positions.view(np.uint64)[:, ARROWS]).astype(np.int64)
        return {"arrows": arrows, "to_move": self.movers(positions)}

    def tiers(self) -> list[Tier]:
        """The sides shoot in turn, so the number of arrows says who is to move."""
        first = self.start[ARROWS].bit_count()
        last = min(self.last_arrow, self.board.size - sum(self.strengths))
        return [(arrows, self.sides[(arrows - first) % 2]) for arrows in range(last, first - 1, -1)]

    def arrangements(self, tier: Tier) -> Arrangements:
        return Arrangements([self.board.full] * 3, [*self.strengths, int(tier[0])])

    def reach(self, state: State) -> int:
        """Estimate the positions to come.

        Each ply counts the arrangements of the cells in play, or the width of the move tree if that is
        smaller.
        """
        cells, (reds, yellows) = self._in_play(state).bit_count(), (army.bit_count() for army in state[:2])
        both_sides = (state, *as_states(self.passed(words([state]))))
        choices, empty = max(len(self.children(turn)) for turn in both_sides), cells - reds - yellows
        armies = comb(cells, reds) * comb(cells - reds, yellows)
        plies = min(self.last_arrow - state[ARROWS].bit_count(), empty)
        return sum(min(armies * comb(empty, ply), choices**ply) for ply in range(plies + 1))

    def _in_play(self, state: State) -> int:
        """The cells that no wall of arrows cuts off from every piece."""
        reached = fresh = state[0] | state[1]
        while fresh:
            near = mask_of(to for cell in cells_of(fresh) for to in self.neighbours(cell, EVERY_WAY))
            fresh = near & ~state[ARROWS] & ~reached
            reached |= fresh
        return reached
