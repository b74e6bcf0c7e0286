"""One flick under the rules of each game of sliding discs.

`world` holds the constants of the physics (see `discs.py`), followed by those of the rules. `tally` holds the
simulator's log, followed by the state of the game. In football the ball is the first disc. The first side
attacks the far goal, and the second the near one.
"""

import math

from coupsur.games.compiling.jit import Array, routine, step
from coupsur.games.families.dexterity.discs import (
    BALL,
    BLOWS,
    COLUMNS,
    DIAMETER,
    FIRST,
    HALF_LENGTH,
    HALF_WIDTH,
    IS_FRESH,
    IS_OFF,
    KIND,
    LAST_ON_BALL,
    LOG_SIZE,
    SECOND,
    WORLD_SIZE,
    X,
    Y,
    blow_bit,
    launch,
    slide,
)

GAME, HARDEST, HALF_GOAL, GOALS_WANTED = range(
    WORLD_SIZE, WORLD_SIZE + 4
)  # the last has a cell for each side
RULES_SIZE = GOALS_WANTED + 2
CHUTE, DEHORS, FOOTBALL = range(3)
TURN, FLICKS_LEFT, GOALS = range(LOG_SIZE, LOG_SIZE + 3)  # the last has a cell for each side
TALLY_SIZE = GOALS + 2
DISC, ANGLE, LENGTH, IS_SHOT, FLICK_SIZE = range(5)  # the cells of a flick. A shot at goal is announced
GOES_ON, TIE = -1, 2  # the results, other than the number of the winning side

FLICKS_A_TURN = 3
KEEPER_OUT, KEEPER_CLEAR = 50.0, 100.0  # how far the keeper may be from his line, and must be from the ball
RESTART_IN, RESTART_BEHIND = 70.0, 50.0  # how far a ball is put inside the line, and its taker behind it
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@step
def forwards(side: int) -> int:
    """The sign of the direction in which a side attacks."""
    return 1 - 2 * side


@step
def plays_for(disc: Array, side: int) -> bool:
    return bool(disc[KIND] == side and not disc[IS_OFF])


@step
def count_of(discs: Array, side: int, only_fresh: bool) -> int:
    count = 0
    for disc in range(len(discs)):
        count += plays_for(discs[disc], side) and (discs[disc, IS_FRESH] > 0 or not only_fresh)
    return count


@step
def copy_discs(source: Array, target: Array) -> None:
    for disc in range(len(source)):
        for column in range(COLUMNS):
            target[disc, column] = source[disc, column]


@step
def nearest_man(discs: Array, side: int, x: float, y: float) -> int:
    least, found = math.inf, -1
    for disc in range(len(discs)):
        square = (discs[disc, X] - x) ** 2 + (discs[disc, Y] - y) ** 2
        if discs[disc, KIND] == side and square < least:
            least, found = square, disc
    return found


@routine
def put_down(world: Array, discs: Array, disc: int, x: float, y: float) -> None:
    """Place a disc on the nearest free spot, which is looked for along a spiral."""
    width, length, tried = world[HALF_WIDTH] - 1, world[HALF_LENGTH] - 1, 0
    discs[disc, IS_OFF], is_free = True, False
    while not is_free:
        away = 6 * math.sqrt(tried)
        discs[disc, X] = min(max(x + away * math.sin(tried * _GOLDEN_ANGLE), -width), width)
        discs[disc, Y] = min(max(y + away * math.cos(tried * _GOLDEN_ANGLE), -length), length)
        tried, is_free = tried + 1, True
        for other in range(len(discs)):
            square = (discs[other, X] - discs[disc, X]) ** 2 + (discs[other, Y] - discs[disc, Y]) ** 2
            is_free &= discs[other, IS_OFF] > 0 or square >= world[DIAMETER] ** 2
    discs[disc, IS_OFF] = False


@step
def _place_keeper(world: Array, discs: Array, side: int) -> None:
    """Move the man nearest his goal between its centre and the ball, as far out as the rules allow."""
    line = -forwards(side) * world[HALF_LENGTH]
    x, y = discs[0, X], discs[0, Y] - line
    apart = math.sqrt(x * x + y * y)
    if apart > KEEPER_CLEAR:
        share = min(KEEPER_OUT, apart - KEEPER_CLEAR) / apart
        put_down(world, discs, nearest_man(discs, side, 0.0, line), share * x, line + share * y)


@step
def _restart(world: Array, discs: Array, side: int, x: float, y: float) -> None:
    """Put the ball down, with the side's nearest man behind it, facing the goal that he attacks."""
    put_down(world, discs, 0, x, y)
    x, y = discs[0, X], discs[0, Y]
    ahead = forwards(side) * world[HALF_LENGTH] - y
    share = RESTART_BEHIND / math.sqrt(x * x + ahead * ahead)
    put_down(world, discs, nearest_man(discs, side, x, y), x + share * x, y - share * ahead)


@routine
def kick_off(world: Array, line_up: Array, discs: Array, side: int) -> None:
    copy_discs(line_up, discs)
    _restart(world, discs, side, 0.0, 0.0)


@step
def _ball_out(world: Array, line_up: Array, discs: Array, tally: Array, may_score: bool) -> int:
    """Count a goal, or give a throw-in, a goal kick or a corner. Return the side that plays next."""
    x, y, width, length = (
        discs[0, X],
        discs[0, Y],
        world[HALF_WIDTH] - RESTART_IN,
        world[HALF_LENGTH] - RESTART_IN,
    )
    defender, taker = int(y > 0), 1 - tally[LAST_ON_BALL]
    if world[HALF_LENGTH] - abs(y) > world[HALF_WIDTH] - abs(x):
        _restart(world, discs, taker, math.copysign(width, x), min(max(y, -length), length))
    elif abs(x) < world[HALF_GOAL] and (may_score or tally[TURN] == defender):
        tally[GOALS + 1 - defender] += 1
        kick_off(world, line_up, discs, defender)
        return defender
    else:
        _restart(
            world,
            discs,
            taker,
            0.0 if taker == defender else math.copysign(width, x),
            math.copysign(length, y),
        )
    return taker


@step
def _judge_football(world: Array, line_up: Array, discs: Array, tally: Array, is_shot: bool) -> int:
    side, is_foul = tally[TURN], tally[BLOWS] & blow_bit(FIRST, SECOND) != 0
    for disc in range(1, len(discs)):
        if discs[disc, IS_OFF]:
            put_down(world, discs, disc, discs[disc, X], discs[disc, Y])
    tally[FLICKS_LEFT] -= 1
    if discs[0, IS_OFF]:
        tally[TURN] = _ball_out(world, line_up, discs, tally, is_shot and not is_foul)
        tally[FLICKS_LEFT] = FLICKS_A_TURN
    elif is_foul or tally[BLOWS] & blow_bit(1 - side, BALL) or not tally[FLICKS_LEFT]:
        tally[TURN], tally[FLICKS_LEFT] = 1 - side, FLICKS_A_TURN
    for scorer in range(2):
        if tally[GOALS + scorer] >= world[GOALS_WANTED + scorer]:
            return scorer
    return GOES_ON


@step
def _judge_knocks(world: Array, discs: Array, tally: Array, was_fresh: bool, had: int) -> int:
    """Judge a flick in a game of knocking discs off. `had` is the other side's number of discs before it."""
    side = tally[TURN]
    own, other = count_of(discs, side, False), count_of(discs, 1 - side, False)
    if not own or not other:
        return side if own else 1 - side if other else TIE
    if world[GAME] == DEHORS:
        plays_on = had - other >= 2
    elif count_of(discs, 1 - side, True) or count_of(discs, side, True):  # the opening
        plays_on = not count_of(discs, 1 - side, True)
    elif was_fresh:  # this flick ends the opening
        plays_on = side == FIRST
    else:
        plays_on = tally[BLOWS] & blow_bit(FIRST, SECOND) != 0
    tally[TURN] = side if plays_on else 1 - side
    return GOES_ON


@routine
def play_flick(
    world: Array,
    line_up: Array,
    discs: Array,
    tally: Array,
    flick: Array,
    swerve: float,
    gain: float,
    trace: Array,
) -> int:
    """Play a flick, off by `swerve` radians and with its speed multiplied by `gain`. Return the result."""
    side, disc = tally[TURN], int(flick[DISC])
    was_fresh, had = discs[disc, IS_FRESH] > 0, count_of(discs, 1 - side, False)
    if flick[IS_SHOT]:
        _place_keeper(world, discs, 1 - side)
    discs[disc, IS_FRESH] = False
    launch(world, discs[disc], flick[ANGLE] + swerve, flick[LENGTH] * gain * gain)
    slide(world, discs, tally, trace)
    if world[GAME] == FOOTBALL:
        return _judge_football(world, line_up, discs, tally, flick[IS_SHOT] > 0)
    return _judge_knocks(world, discs, tally, was_fresh, had)
