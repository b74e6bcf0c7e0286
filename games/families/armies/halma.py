"""Two armies race to each other's camp by steps and chains of jumps. Nothing is captured.

A position is the mask of each army, the side to move, and the moves that this side has made. The count stops
at the deadline for leaving camp, after which it no longer matters.
"""

import re
from itertools import pairwise
from math import dist
from statistics import fmean

import numpy as np

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import BadOption, ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, State, Tier
from coupsur.games.equipment.arrangements import Arrangements
from coupsur.games.equipment.board import cells_of
from coupsur.games.families.armies.bitboards import EVERY_WAY, RULES, around, shifted
from coupsur.games.families.armies.rules import Armies
from coupsur.games.families.double_ends import have_ended_twice, refuse_double_end
from coupsur.games.families.grid.rules import OWN

SIDE, MADE = 2, 3
_DEADLINE, _CAMPS, _COSTS = RULES, RULES + 1, RULES + 3  # a deadline of 0 is none; 64 costs for each side

# The terms of `_evaluate`.
_STRIDE, _STRAGGLE, _OUTSIDE, _LATE, _DETOUR = 24, 3, 16, 400, 24
_LAST_MEN = 3


@step
def _jumps(own: Array, mover: int, occupied: int) -> int:
    reached = fresh = mover
    while fresh:
        landings = 0
        for way in range(8):
            landings |= shifted(own, shifted(own, fresh, way) & occupied, way)
        fresh = landings & ~occupied & ~reached
        reached |= fresh
    return reached ^ mover


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    own, side, count = data[data[OWN] :], position[SIDE], 0
    occupied, movers = position[0] | position[1], position[side]
    made = min(position[MADE] + side, own[_DEADLINE])
    while movers:
        mover = movers & -movers
        movers ^= mover
        targets = around(own, mover) & ~occupied | _jumps(own, mover, occupied)
        while targets:
            out[count, side], out[count, 1 - side] = (
                position[side] ^ mover ^ (targets & -targets),
                position[1 - side],
            )
            out[count, SIDE], out[count, MADE] = 1 - side, made
            targets &= targets - 1
            count += 1
    return count


@step
def _moves_left(own: Array, position: Array, side: int) -> int:
    """The moves that a side has left before the deadline.

    The first side is one ahead on the second's turn.
    """
    return own[_DEADLINE] - position[MADE] - (side < position[SIDE])


@step
def _standing(own: Array, position: Array, side: int) -> int:
    if position[side] == own[_CAMPS + 1 - side]:
        return WIN
    is_late = own[_DEADLINE] > 0 and _moves_left(own, position, side) <= 0
    return LOSS if is_late and position[side] & own[_CAMPS + side] else ONGOING


@kernel
def _outcome(data: Array, position: Array) -> int:
    """The result. If both sides have won or lost, the side that has just moved is judged first."""
    own, side = data[data[OWN] :], position[SIDE]
    last = _standing(own, position, 1 - side)
    return _standing(own, position, side) if last == ONGOING else -last


@step
def _detours(own: Array, army: int, goal: int) -> int:
    """The total steps from the last few men outside the goal to its nearest unfilled cells, up to a cap."""
    outside, near, steps = army & ~goal, goal & ~army, 0
    if popcount(outside) > _LAST_MEN:
        return _LAST_MEN * 4
    while outside:
        steps += popcount(outside)
        near |= around(own, near)
        outside &= ~near
    return min(steps, _LAST_MEN * 4)


@step
def _lag(own: Array, position: Array, side: int) -> int:
    men, at_home = position[side], popcount(position[side] & own[_CAMPS + side])
    lag = _DETOUR * _detours(own, men, own[_CAMPS + 1 - side])
    if own[_DEADLINE] > 0:
        lag += _LATE * max(2 * at_home - max(_moves_left(own, position, side), 0), 0)
    while men:
        lag += own[_COSTS + 64 * side + lowest(men)]
        men &= men - 1
    return lag


@kernel
def _evaluate(data: Array, position: Array) -> int:
    own, side = data[data[OWN] :], position[SIDE]
    return _lag(own, position, 1 - side) - _lag(own, position, side)


class Halma(Armies):
    checks_counts_only = True
    tier_columns = ("moves_made", "to_move")

    moves = staticmethod(_moves)
    outcome = staticmethod(_outcome)
    evaluate = staticmethod(_evaluate)

    def encamp(self, camps: State, deadline: int) -> None:
        """Set the game up.

        A side loses if it has a man in its camp after `deadline` moves, unless that is 0.
        """
        if self.strengths[0] != self.strengths[1]:
            raise BadOption("option 'board': each army must fill the other's camp, so draw as many R as Y")
        self.deadline, self.max_moves = deadline, self.strengths[0] * self.board.size
        costs = [*self._costs(*camps), *self._costs(*camps[::-1])]
        self.deploy((*camps, 0, 0), [deadline, *camps, *costs], camps)

    def _costs(self, camp: int, goal: int) -> list[int]:
        """How far each cell is from the far end of the goal. Stragglers count for more than their distance."""
        points = self.board.points
        depths = {
            points[c]: fmean(dist(points[c], points[home]) for home in cells_of(camp)) for c in cells_of(goal)
        }
        far_end = [point for point, depth in depths.items() if depth > max(depths.values()) - 1e-9]
        distances = [min(dist(point, end) for end in far_end) for point in points]
        costs = [
            round(_STRIDE * distance + _STRAGGLE * distance**2) + _OUTSIDE * (point not in depths)
            for point, distance in zip(points, distances, strict=True)
        ]
        return costs + [0] * (64 - len(costs))

    def read(self, text: str) -> State:
        counted = re.fullmatch(r"(.*[^\s,;0-9])[\s,;]+([0-9]{1,9})[\s,;]*", text, re.DOTALL | re.IGNORECASE)
        if self.deadline and not counted:
            raise UnreadablePosition(
                f"cannot read the position {excerpt(text)}: the board must be followed by the side to move and "
                f"the number of moves that it has made, as in {self.write(self.start)}"
            )
        drawing, side = self.split_side(counted[1] if counted else text)
        state = (*self.masks(drawing), side, min(int(counted[2]), self.deadline) if counted else 0)
        self.check(state)
        return state

    def check(self, state: State) -> None:
        for piece, army, men in zip(self.pieces, state, self.strengths, strict=False):
            if army.bit_count() != men:
                raise ImpossiblePosition(
                    f"impossible position: it has {army.bit_count()} {piece}, and the game has {men}"
                )
        refuse_double_end(self, state, "each army fills the other's camp")

    def suffix(self, state: State) -> str:
        return super().suffix(state) + (f" {state[MADE]}" if self.deadline else "")

    def legend(self, state: State) -> list[str]:
        if not self.deadline:
            return []
        return [f"move {state[MADE] + 1}" if state[MADE] < self.deadline else f"after move {self.deadline}"]

    def objection(self, state: State, path: list[int]) -> str | None:
        names, others = self.board.names, (state[0] | state[1]) ^ 1 << path[0]
        if taken := [cell for cell in path[1:] if others >> cell & 1]:
            return f"{names[taken[0]]} is not empty"
        if path[0] == path[-1]:
            return "a man cannot end where it began"
        if len(path) == 2:
            is_reached = path[1] in self.neighbours(path[0], EVERY_WAY) or path[1] in self._chains(
                others, path[0]
            )
            return (
                None
                if is_reached
                else f"no step or chain of jumps leads from {names[path[0]]} to {names[path[1]]}"
            )
        for origin, target in pairwise(path):
            if target not in self._landings(others, origin):
                return f"a chain is all jumps, and {names[origin]}-{names[target]} is not one"
        return None

    def _landings(self, occupied: int, origin: int) -> list[int]:
        return [
            target
            for target in cells_of(self.board.full & ~occupied)
            if len(over := self.crossed(origin, target) or []) == 1 and occupied >> over[0] & 1
        ]

    def _chains(self, occupied: int, origin: int) -> list[int]:
        reached = [origin]
        for cell in reached:
            reached += [target for target in self._landings(occupied, cell) if target not in reached]
        return reached

    def columns(self, positions: Array) -> dict[str, Array]:
        return {"moves_made": np.array(positions[:, MADE]), "to_move": self.movers(positions)}

    def tiers(self) -> list[Tier]:
        return [(made, side) for made in range(self.deadline, -1, -1) for side in self.sides[::-1]]

    def arrangements(self, tier: Tier) -> Arrangements:
        return Arrangements([self.board.full] * 2, self.strengths)

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        positions = super().unrank(tier, indexes)
        positions[:, MADE] = tier[0]
        return positions

    def reach(self, state: State) -> int:
        turns = 2 * (self.deadline - state[MADE] + 1)
        return turns * self.tier_size(self.tiers()[0]) // self.max_images


@have_ended_twice.register
def _have_both_arrived(rules: Halma, positions: Array) -> Array:
    camps = rules.data[rules.data[OWN] + _CAMPS :]
    return (positions[:, 0] == camps[1]) & (positions[:, 1] == camps[0])
