"""Judge a flick by playing it with several errors, and simulate games of players who choose that way.

A flick's worth is a heuristic value of the position that it leaves. It counts discs or goals, plus a fraction
of one for the chance that the next flick offers.
"""

import math

from coupsur.games.compiling.jit import Array, kernel, routine, step
from coupsur.games.equipment.noise import normal, one_of
from coupsur.games.families.dexterity.discs import DIAMETER, HALF_LENGTH, KIND, X, Y
from coupsur.games.families.dexterity.referee import (
    CHUTE,
    FLICKS_LEFT,
    FOOTBALL,
    GAME,
    GOALS,
    GOES_ON,
    TIE,
    TURN,
    copy_discs,
    count_of,
    forwards,
    play_flick,
)
from coupsur.solvers.families.flicking.candidates import list_flicks, next_pair

WORTH, GAINED, LOST, PLAYS_ON, VERDICT_SIZE = range(5)  # the means that a flick is judged by
SWERVE, GAIN = range(2)  # the columns of errors
LONGEST_GAME = 20_000  # flicks
_WIN = 2.0  # what ending the game is worth, beyond its discs
_ENDLESS = TIE + 1


@step
def _threat_of_a_knock(world: Array, discs: Array, side: int, swerve: float) -> float:
    """A heuristic value of the side's chance to hit a disc, from the closest pair.

    It is higher if a hit keeps the turn.
    """
    if world[GAME] == CHUTE and (count_of(discs, 0, True) or count_of(discs, 1, True)):
        return 0.0
    width = world[DIAMETER] / math.sqrt(next_pair(discs, side, -1.0)[0])
    chance = math.erf(math.asin(min(width, 1.0)) / (math.sqrt(2) * swerve + 1e-9))
    return chance * chance * (0.9 if world[GAME] == CHUTE else 0.5)


@step
def _threat_of_a_goal(world: Array, discs: Array, side: int, flicks: int) -> float:
    """A heuristic value of the side's chance to score.

    It grows as the ball nears the goal with a man close behind it.
    """
    x, y = -discs[0, X], forwards(side) * world[HALF_LENGTH] - discs[0, Y]
    far, access = math.sqrt(x * x + y * y) + 1, 0.0
    for disc in range(len(discs)):
        if discs[disc, KIND] == side:
            to_x, to_y = discs[0, X] - discs[disc, X], discs[0, Y] - discs[disc, Y]
            apart = math.sqrt(to_x * to_x + to_y * to_y)
            behind = (1 + (to_x * x + to_y * y) / (apart * far)) / 2
            access = max(access, behind * behind * 150 / (120 + apart))
    return (0.25 + 0.75 * access) * (0.4 + 0.2 * flicks) * 0.6 / (1 + (far / 330) ** 2)


@step
def _worth(world: Array, discs: Array, tally: Array, side: int, errors: Array) -> float:
    mover, sign = tally[TURN], 1 if tally[TURN] == side else -1
    if world[GAME] != FOOTBALL:
        return sign * _threat_of_a_knock(world, discs, mover, errors[mover, SWERVE])
    ground = 0.08 * forwards(side) * discs[0, Y] / world[HALF_LENGTH]
    return ground + sign * _threat_of_a_goal(world, discs, mover, tally[FLICKS_LEFT])


@step
def _standing(world: Array, discs: Array, tally: Array, side: int) -> int:
    """A count that goes up by one when the side scores a goal, or the other side loses a disc."""
    return tally[GOALS + side] if world[GAME] == FOOTBALL else -count_of(discs, 1 - side, False)


@routine
def judge(
    table: tuple, discs: Array, tally: Array, flick: Array, noise: Array, trial: tuple, verdict: Array
) -> None:
    """Fill `verdict` with the flick's mean results over the errors in `noise` (in standard deviations).

    `table` is the world, the line-up and each side's errors. `trial` is working space: discs, a tally and an
    empty trace.
    """
    (world, line_up, errors), (after, later, no_trace), side = table, trial, tally[TURN]
    own, other = _standing(world, discs, tally, side), _standing(world, discs, tally, 1 - side)
    for column in range(VERDICT_SIZE):
        verdict[column] = 0.0
    for row in range(len(noise)):
        copy_discs(discs, after)
        for cell in range(len(tally)):
            later[cell] = tally[cell]
        swerve, gain = (
            errors[side, SWERVE] * noise[row, SWERVE],
            math.exp(errors[side, GAIN] * noise[row, GAIN]),
        )
        result = play_flick(world, line_up, after, later, flick, swerve, gain, no_trace)
        gained, lost = (
            _standing(world, after, later, side) - own,
            _standing(world, after, later, 1 - side) - other,
        )
        if result == GOES_ON:
            verdict[WORTH] += _worth(world, after, later, side, errors)
            verdict[PLAYS_ON] += later[TURN] == side
        elif result != TIE:
            verdict[WORTH] += _WIN if result == side else -_WIN
        verdict[WORTH] += gained - lost
        verdict[GAINED] += gained
        verdict[LOST] += lost
    for column in range(VERDICT_SIZE):
        verdict[column] /= len(noise)


@kernel
def judge_each(
    table: tuple, discs: Array, tally: Array, flicks: Array, noise: Array, trial: tuple, verdicts: Array
) -> None:
    for flick in range(len(flicks)):
        judge(table, discs, tally, flicks[flick], noise, trial, verdicts[flick])


@kernel
def play_game(
    table: tuple,
    discs: Array,
    tally: Array,
    plays_best: Array,
    noise: Array,
    trial: tuple,
    room: tuple,
    luck: Array,
) -> tuple[int, int]:
    """Play one game.

    Return its end (the winner, TIE or _ENDLESS) and the number of flicks. `room` is working space for the
    candidate flicks and a verdict.
    """
    (world, line_up, errors), (flicks, verdict) = table, room
    for played in range(1, LONGEST_GAME + 1):
        side, count = tally[TURN], list_flicks(world, discs, tally, False, flicks)
        chosen, best = one_of(luck, count), -math.inf
        for flick in range(count if plays_best[side] and count > 1 else 0):
            judge(table, discs, tally, flicks[flick], noise, trial, verdict)
            if verdict[WORTH] > best:
                chosen, best = flick, verdict[WORTH]
        swerve, gain = errors[side, SWERVE] * normal(luck), math.exp(errors[side, GAIN] * normal(luck))
        result = play_flick(world, line_up, discs, tally, flicks[chosen], swerve, gain, trial[2])
        if result != GOES_ON:
            return result, played
    return _ENDLESS, LONGEST_GAME
