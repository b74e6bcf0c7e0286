"""The flicks that are worth trying. A player in a simulated game tries a few, and the advice tries thousands."""

import math

from coupsur.games.compiling.jit import Array, routine, step
from coupsur.games.families.dexterity.discs import (
    DIAMETER,
    HALF_LENGTH,
    IS_FRESH,
    KIND,
    RESTITUTION,
    X,
    Y,
    to_edge,
)
from coupsur.games.families.dexterity.referee import (
    ANGLE,
    CHUTE,
    DEHORS,
    DISC,
    FOOTBALL,
    GAME,
    HALF_GOAL,
    HARDEST,
    IS_SHOT,
    LENGTH,
    RESTART_BEHIND,
    TURN,
    count_of,
    forwards,
    plays_for,
)

MOST_FLICKS = 16 * 16 * 9 * 7 + 16 * 8 * 4  # every attack and every approach of sixteen discs against sixteen

# In each list, a simulated player tries only the first few items.

# The sine of the angle of the blow.
_CUTS, _FEW_CUTS = (0.0, -0.5, 0.5, -0.25, 0.25, -0.7, 0.7, -0.88, 0.88), 1
# How far a disc is driven, in multiples of its distance to the edge.
_FALLS, _FEW_FALLS = (1.4, 3.0, 0.15, 1.1, 2.0, 5.0, 0.6), 3
_PUSHES, _FEW_PUSHES = (70.0, 200.0, 30.0, 120.0, 320.0), 2  # how far the ball is pushed, in mm
# Where to aim across the goal, from -1 to 1.
_CORNERS, _FEW_CORNERS = (-0.5, 0.5, 0.0, -0.3, 0.3, -0.65, 0.65), 2
_SHOTS, _FEW_SHOTS = (2.0, 1.3, 4.0), 1  # the length of a shot, in multiples of the distance to the goal
_FEW_PAIRS, _FEW_MEN = 3, 2
_THINNEST = 0.25  # the least cosine of the angle of a blow
_STEPS = (0.45, 0.25, 0.65, 0.85)  # how far to move a disc without attacking, in half lengths of the table


@step
def _add(world: Array, out: Array, count: int, disc: int, angle: float, length: float, is_shot: bool) -> int:
    out[count, DISC], out[count, ANGLE], out[count, IS_SHOT] = disc, angle, is_shot
    out[count, LENGTH] = min(length, world[HARDEST])
    return count + 1


@routine
def _drive(
    world: Array,
    discs: Array,
    out: Array,
    count: int,
    disc: int,
    struck: int,
    way: float,
    far: float,
    is_shot: bool,
) -> int:
    """Add the flick of `disc` that would drive `struck` a distance `far` in direction `way`, if any."""
    x = discs[struck, X] - world[DIAMETER] * math.sin(way) - discs[disc, X]
    y = discs[struck, Y] - world[DIAMETER] * math.cos(way) - discs[disc, Y]
    run_up = math.sqrt(x * x + y * y)
    angle = math.atan2(x, y) if run_up > 0.5 else way  # discs that touch have no run-up
    fullness = math.cos(angle - way)
    if fullness < _THINNEST:
        return count
    passed_on = ((1 + world[RESTITUTION]) / 2 * fullness) ** 2
    # The run-up is given some length to spare, since a flick may be softer than it was meant.
    return _add(world, out, count, disc, angle, 1.2 * run_up + far / passed_on, is_shot)


@step
def _apart(discs: Array, one: int, other: int) -> float:
    """The squared distance, plus a tiny term that breaks ties between pairs."""
    square = (discs[one, X] - discs[other, X]) ** 2 + (discs[one, Y] - discs[other, Y]) ** 2
    return square + 1e-4 * (len(discs) * one + other)


@step
def _way(discs: Array, one: int, other: int) -> float:
    return math.atan2(discs[other, X] - discs[one, X], discs[other, Y] - discs[one, Y])


@step
def next_pair(discs: Array, side: int, passed: float) -> tuple[float, int, int]:
    """The closest pair of an own disc and an opposing disc whose `_apart` exceeds `passed`."""
    least, own, other = math.inf, -1, -1
    for one in range(len(discs)):
        for two in range(len(discs) if plays_for(discs[one], side) else 0):
            apart = _apart(discs, one, two)
            if passed < apart < least and plays_for(discs[two], 1 - side):
                least, own, other = apart, one, two
    return least, own, other


@step
def _attacks(world: Array, discs: Array, side: int, is_wide: bool, out: Array) -> int:
    count, apart = 0, -1.0
    for _ in range(len(discs) ** 2 if is_wide else _FEW_PAIRS):
        apart, own, other = next_pair(discs, side, apart)
        if own < 0:
            break
        for cut in range(len(_CUTS) if is_wide else _FEW_CUTS):
            way = _way(discs, own, other) + math.asin(_CUTS[cut])
            edge = to_edge(world, discs[other, X], discs[other, Y], math.sin(way), math.cos(way)) + 10
            for fall in range(len(_FALLS) if is_wide else _FEW_FALLS):
                count = _drive(world, discs, out, count, own, other, way, _FALLS[fall] * edge, False)
    return count


@step
def _advances(world: Array, discs: Array, side: int, is_wide: bool, out: Array, count: int) -> int:
    """Add the moves of a fresh disc that attack nothing: up the table, or in DEHORS in any direction."""
    for disc in range(len(discs)):
        if plays_for(discs[disc], side) and discs[disc, IS_FRESH]:
            ahead = math.atan2(-0.2 * discs[disc, X], forwards(side) * world[HALF_LENGTH] / 2)
            for turn in range(8 if is_wide and world[GAME] == DEHORS else 1):
                for far in range(len(_STEPS) if is_wide else 1):
                    length = _STEPS[far] * world[HALF_LENGTH]
                    count = _add(world, out, count, disc, ahead + turn * math.pi / 4, length, False)
            if not is_wide:
                break
    return count


@step
def _kicks(world: Array, discs: Array, side: int, is_wide: bool, out: Array) -> int:
    count, passed = 0, -1.0
    ahead = forwards(side) * world[HALF_LENGTH] - discs[0, Y]
    to_goal, far = math.atan2(-discs[0, X], ahead), math.sqrt(discs[0, X] ** 2 + ahead * ahead)
    for _ in range(len(discs) if is_wide else _FEW_MEN):
        least, man = math.inf, -1
        for disc in range(len(discs)):
            apart = _apart(discs, disc, 0)
            if discs[disc, KIND] == side and passed < apart < least:
                least, man = apart, disc
        if man < 0:
            break
        passed = least
        for corner in range(len(_CORNERS) if is_wide else _FEW_CORNERS):
            way = math.atan2(_CORNERS[corner] * world[HALF_GOAL] - discs[0, X], ahead)
            for shot in range(len(_SHOTS) if is_wide else _FEW_SHOTS):
                count = _drive(world, discs, out, count, man, 0, way, _SHOTS[shot] * far, True)
        for push in range(len(_PUSHES) if is_wide else _FEW_PUSHES):
            count = _drive(world, discs, out, count, man, 0, to_goal, _PUSHES[push], False)
            for cut in range(len(_CUTS) if is_wide else 3):
                way = _way(discs, man, 0) + math.asin(_CUTS[cut])
                if is_wide or math.cos(way - to_goal) > -0.2:
                    count = _drive(world, discs, out, count, man, 0, way, _PUSHES[push], False)
        # The man may also just move behind the ball.
        x = discs[0, X] - RESTART_BEHIND * math.sin(to_goal) - discs[man, X]
        y = discs[0, Y] - RESTART_BEHIND * math.cos(to_goal) - discs[man, Y]
        count = _add(world, out, count, man, math.atan2(x, y), math.sqrt(x * x + y * y) + 1, False)
    return count


@routine
def list_flicks(world: Array, discs: Array, tally: Array, is_wide: bool, out: Array) -> int:
    side = tally[TURN]
    if world[GAME] == FOOTBALL:
        return _kicks(world, discs, side, is_wide, out)
    is_opening = world[GAME] == CHUTE and count_of(discs, side, True) > 0
    return _advances(
        world, discs, side, is_wide, out, 0 if is_opening else _attacks(world, discs, side, is_wide, out)
    )
