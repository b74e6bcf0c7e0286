"""Equal discs that slide on a table, simulated from event to event. Lengths are in mm, and times in seconds.

Friction slows every disc at the same rate, so between two events each goes straight, and covers a distance
that is a quadratic in time. An event is a disc that stops, a disc whose centre crosses the table's edge, or a
blow (a collision). A blow acts along the line of the centres: discs neither spin nor grip one another.

`discs` has a row for each disc. Its direction is a unit vector, kept apart from its speed.
"""

import math

import numpy as np

from coupsur.games.compiling.jit import Array, routine, step

HALF_WIDTH, HALF_LENGTH, DIAMETER, SLOWING, RESTITUTION, WORLD_SIZE = range(6)  # the cells of `world`
X, Y, WAY_X, WAY_Y, SPEED, KIND, IS_OFF, IS_FRESH, COLUMNS = range(9)  # a fresh disc has not been flicked yet
FIRST, SECOND, BALL, POST = range(4)  # the kinds. A post never moves
BLOWS, LAST_ON_BALL, LOG_SIZE = range(3)  # the cells of `log`: see `slide`
NO_TRACE = np.zeros((0, 0, 2))

MOST_EVENTS = 2000  # after which all the discs are stopped
_TOUCHING = 1e-7  # mm
# Two discs that press on one another would collide infinitely often, so a blow separates them at least this
# fast, in mm/s.
_LEAST_PARTING = 0.5
_STOP, _FALL = -1, -2  # events that involve no other disc


@step
def blow_bit(kind: float, other: float) -> int:
    """The bit of `log[BLOWS]` for a blow between discs of these kinds."""
    return 1 << int(4 * min(kind, other) + max(kind, other))


@step
def to_edge(world: Array, x: float, y: float, way_x: float, way_y: float) -> float:
    """How far a disc can go in this direction before it falls."""
    across = (math.copysign(world[HALF_WIDTH], way_x) - x) / way_x if way_x else math.inf
    along = (math.copysign(world[HALF_LENGTH], way_y) - y) / way_y if way_y else math.inf
    return max(min(across, along), 0.0)


@step
def to_contact(diameter: float, apart_x: float, apart_y: float, way_x: float, way_y: float) -> float:
    """How far a disc goes in this direction before it meets one that is at rest."""
    ahead, aside = apart_x * way_x + apart_y * way_y, apart_x * way_y - apart_y * way_x
    if ahead <= 0 or abs(aside) >= diameter:
        return math.inf
    return max(ahead - math.sqrt(diameter * diameter - aside * aside), 0.0)


@step
def _meeting(world: Array, discs: Array, one: int, other: int, horizon: float) -> float:
    """When two moving discs meet, if they do before the horizon.

    The gap cannot close faster than its present rate and the relative acceleration allow. Each step advances
    to the earliest time at which it could be zero, so no contact is missed, and convergence is as fast as in
    Newton's method.
    """
    a, b = discs[one], discs[other]
    start_x, start_y = b[X] - a[X], b[Y] - a[Y]
    speed_x = b[SPEED] * b[WAY_X] - a[SPEED] * a[WAY_X]
    speed_y = b[SPEED] * b[WAY_Y] - a[SPEED] * a[WAY_Y]
    pull_x, pull_y = world[SLOWING] * (a[WAY_X] - b[WAY_X]), world[SLOWING] * (a[WAY_Y] - b[WAY_Y])
    pull, time = math.sqrt(pull_x * pull_x + pull_y * pull_y) + 1e-3, 0.0
    while time < horizon:
        x, y = start_x + time * (speed_x + time * pull_x / 2), start_y + time * (speed_y + time * pull_y / 2)
        apart = math.sqrt(x * x + y * y)
        gap = max(apart - world[DIAMETER], 0.0)
        rate = (x * (speed_x + time * pull_x) + y * (speed_y + time * pull_y)) / apart
        if gap < _TOUCHING and rate < _LEAST_PARTING / 2:
            return time
        root = math.sqrt(rate * rate + 2 * pull * gap)
        time += 2 * gap / (root - rate) if rate < 0 else (rate + root) / pull
    return math.inf


@step
def _push(disc: Array, x: float, y: float) -> None:
    x, y = disc[SPEED] * disc[WAY_X] + x, disc[SPEED] * disc[WAY_Y] + y
    disc[SPEED] = speed = math.sqrt(x * x + y * y)
    if speed > 0:
        disc[WAY_X], disc[WAY_Y] = x / speed, y / speed


@step
def _collide(world: Array, a: Array, b: Array) -> None:
    x, y = b[X] - a[X], b[Y] - a[Y]
    apart = math.sqrt(x * x + y * y)
    x, y = x / apart, y / apart
    closing = a[SPEED] * (a[WAY_X] * x + a[WAY_Y] * y) - b[SPEED] * (b[WAY_X] * x + b[WAY_Y] * y)
    change = closing + max(world[RESTITUTION] * closing, _LEAST_PARTING)
    if b[KIND] != POST:
        change /= 2
        _push(b, change * x, change * y)
    _push(a, -change * x, -change * y)


@step
def _next_event(world: Array, discs: Array) -> tuple[float, int, int]:
    """The next event: its time, its disc, and the other disc or else _STOP or _FALL.

    The disc is -1 if all are at rest.
    """
    slowing, soonest, first, second = world[SLOWING], math.inf, -1, _STOP
    for one in range(len(discs)):
        speed = discs[one, SPEED]
        if speed == 0:
            continue
        x, y, way_x, way_y = discs[one, X], discs[one, Y], discs[one, WAY_X], discs[one, WAY_Y]
        nearest, met = to_edge(world, x, y, way_x, way_y), _FALL
        for other in range(len(discs)):
            length = to_contact(world[DIAMETER], discs[other, X] - x, discs[other, Y] - y, way_x, way_y)
            if length < nearest and discs[other, SPEED] == 0 and not discs[other, IS_OFF]:
                nearest, met = length, other
        square = speed * speed - 2 * slowing * nearest  # the square of its speed on getting there
        time = 2 * nearest / (speed + math.sqrt(square)) if square > 0 else speed / slowing
        if time < soonest:
            soonest, first, second = time, one, met if square > 0 else _STOP
    for one in range(len(discs)):
        for other in range(one if discs[one, SPEED] > 0 else 0):
            time = _meeting(world, discs, one, other, soonest) if discs[other, SPEED] > 0 else math.inf
            if time < soonest:
                soonest, first, second = time, one, other
    return soonest, first, second


@step
def _advance(world: Array, discs: Array, time: float) -> None:
    lost = world[SLOWING] * time
    for disc in range(len(discs)):
        speed = discs[disc, SPEED]
        if speed > 0:
            discs[disc, X] += discs[disc, WAY_X] * time * (speed - lost / 2)
            discs[disc, Y] += discs[disc, WAY_Y] * time * (speed - lost / 2)
            discs[disc, SPEED] = max(speed - lost, 0.0)


@routine
def slide(world: Array, discs: Array, log: Array, trace: Array) -> int:
    """Let the discs come to rest, and return the number of events. A disc that falls stays where it crossed the edge.

    `log` gets a bit for each pair of kinds that met, and the side that last touched the ball, if one did.
    `trace[n]` gets every disc's place after `n` events, as far as it has room.
    """
    log[BLOWS] = 0
    for events in range(MOST_EVENTS):
        for disc in range(len(discs) if events < len(trace) else 0):
            trace[events, disc, X], trace[events, disc, Y] = discs[disc, X], discs[disc, Y]
        time, one, other = _next_event(world, discs)
        if one < 0:
            return events
        _advance(world, discs, time)
        if other < 0:
            discs[one, SPEED], discs[one, IS_OFF] = 0.0, other == _FALL
            continue
        _collide(world, discs[one], discs[other])
        kind, other_kind = discs[one, KIND], discs[other, KIND]
        log[BLOWS] |= blow_bit(kind, other_kind)
        if max(kind, other_kind) == BALL:
            log[LAST_ON_BALL] = int(min(kind, other_kind))
    for disc in range(len(discs)):
        discs[disc, SPEED] = 0.0
    return MOST_EVENTS


@step
def launch(world: Array, disc: Array, angle: float, length: float) -> None:
    """Flick a disc hard enough to slide `length` if it hits nothing.

    The angle is in radians, clockwise from the far side.
    """
    disc[WAY_X], disc[WAY_Y] = math.sin(angle), math.cos(angle)
    disc[SPEED] = math.sqrt(2 * world[SLOWING] * length)
