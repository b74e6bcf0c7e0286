"""The sliding discs in pymunk. A joint between each disc and the table, of limited force, is the friction."""

import math
import time

import numpy as np
import pymunk

from coupsur.games.compiling.jit import Array
from coupsur.games.families.dexterity import discs as physics

_SECONDS_BETWEEN_LOOKS = 0.01


def slid(world: Array, discs: Array, step: float, stepping: list[float]) -> Array:
    """Where each disc comes to rest, with steps of so many seconds. That of a disc that falls is NaN.

    `stepping` gets the times that pymunk's own work took.
    """
    space, bodies, parts = pymunk.Space(), {}, {}
    space.collision_slop, space.collision_bias = (
        0,
        1,
    )  # an overlap is not pushed apart, since the bounce ends it
    for number, disc in enumerate(discs):
        is_post = disc[physics.KIND] == physics.POST
        body = bodies[number] = pymunk.Body(
            1, math.inf, pymunk.Body.STATIC if is_post else pymunk.Body.DYNAMIC
        )
        body.position = disc[physics.X], disc[physics.Y]
        shape = pymunk.Circle(body, world[physics.DIAMETER] / 2)
        shape.elasticity = math.sqrt(world[physics.RESTITUTION])  # those of two shapes are multiplied
        parts[number] = [body, shape]
        if not is_post:
            body.velocity = tuple(disc[physics.SPEED] * disc[[physics.WAY_X, physics.WAY_Y]])
            friction = pymunk.PivotJoint(space.static_body, body, (0, 0), (0, 0))
            friction.max_bias, friction.max_force = 0, world[physics.SLOWING]
            parts[number].append(friction)
        space.add(*parts[number])
    ends = np.full((len(discs), 2), np.nan)
    while any(body.velocity.length > 1e-6 for body in bodies.values()):
        started = time.perf_counter()
        for _ in range(math.ceil(_SECONDS_BETWEEN_LOOKS / step)):
            space.step(step)
        stepping.append(time.perf_counter() - started)
        for number, body in list(bodies.items()):
            if (
                abs(body.position.x) > world[physics.HALF_WIDTH]
                or abs(body.position.y) > world[physics.HALF_LENGTH]
            ):
                space.remove(*parts[number])
                del bodies[number]
    ends[list(bodies)] = np.reshape([body.position for body in bodies.values()], (-1, 2))
    return ends
