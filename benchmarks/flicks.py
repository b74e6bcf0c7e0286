"""Our simulator of sliding discs against pymunk, on the same shots.

pymunk takes the longest time step with which half the shots leave every disc within a millimetre of ours.
"""

import math
import time
from collections.abc import Iterator

import numpy as np
import psutil

import coupsur
from benchmarks.harness import Bench, Disagreement, Row, Timing, require
from coupsur.games.compiling.jit import Array
from coupsur.games.families.dexterity import discs as physics

SHOTS, _REPEATS, _MILLIMETRES = 200, 200, 1.0
_STEPS = [0.004 / 2**halvings for halvings in range(10)]  # seconds


def random_shots(count: int, seed: int) -> tuple[Array, Array]:
    """The world of Tout le monde dehors, and its eighteen discs scattered, with one flicked at its nearest."""
    world, luck = coupsur.game("tout-le-monde-dehors").definition.world, np.random.default_rng(seed)
    shots = np.zeros((count, 18, physics.COLUMNS))
    for discs in shots:
        cells = luck.choice(100, len(discs), replace=False)
        places = 60 * (np.column_stack(divmod(cells, 10)) - 4.5) + luck.uniform(-14, 14, (len(discs), 2))
        x, y = min(places[1:] - places[0], key=np.linalg.norm)
        angle = math.atan2(x, y) + luck.uniform(-1, 1) * math.asin(world[physics.DIAMETER] / math.hypot(x, y))
        speed = math.sqrt(2 * world[physics.SLOWING] * luck.uniform(300, 1200))
        discs[:, [physics.X, physics.Y]] = places
        discs[0, [physics.WAY_X, physics.WAY_Y, physics.SPEED]] = math.sin(angle), math.cos(angle), speed
    return world, shots


def our_ends(world: Array, shots: Array) -> Array:
    shots, log = shots.copy(), np.zeros(physics.LOG_SIZE, np.int64)
    for discs in shots:
        physics.slide(world, discs, log, physics.NO_TRACE)
    return np.where(shots[..., [physics.IS_OFF]], np.nan, shots[..., [physics.X, physics.Y]])


def differences(ours: Array, theirs: Array) -> Array:
    """For each shot, the most that a disc's two ends are apart. It is infinite if only one of them fell."""
    apart = np.nan_to_num(np.linalg.norm(ours - theirs, axis=-1))
    return np.where(np.isnan(ours[..., 0]) == np.isnan(theirs[..., 0]), apart, np.inf).max(axis=1)


def flicks(bench: Bench) -> Iterator[Row]:
    require("pymunk")
    from benchmarks.pymunk_discs import slid

    world, shots = random_shots(SHOTS, 0)
    ours = our_ends(world, shots)
    started = time.perf_counter()
    for _ in range(_REPEATS):
        our_ends(world, shots)
    seconds = (time.perf_counter() - started) / _REPEATS
    for step in _STEPS:
        stepping: list[float] = []
        theirs = np.array([slid(world, discs, step, stepping) for discs in shots])
        if np.median(differences(ours, theirs)) <= _MILLIMETRES:
            timing = Timing(seconds, psutil.Process().memory_info().rss, "")
            rival = f"pymunk's steps alone, of {1e3 * step:.3g} ms"
            yield Row(
                f"{SHOTS} shots among 18 discs, on one thread",
                timing,
                seconds,
                rival,
                sum(stepping),
                speedup=20,
            )
            return
    raise Disagreement("pymunk's shots do not come to ours, however short its steps")


QUICK = [flicks]
LONG = []
