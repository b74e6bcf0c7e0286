"""The simulator of sliding discs, against closed forms and against pymunk."""

import math

import numpy as np
import pytest

from benchmarks.flicks import differences, our_ends, random_shots
from benchmarks.pymunk_discs import slid
from coupsur.games.families.dexterity import discs as physics
from coupsur.games.families.dexterity.discs import IS_OFF, POST, SPEED, WAY_X, WAY_Y, X, Y

SLOWING = 2500


def slide(*discs, restitution=0.8, half=1e6, slowing=SLOWING):
    """Each disc is its place, and then perhaps its velocity, or POST."""
    rows = np.zeros((len(discs), physics.COLUMNS))
    for row, (x, y, *rest) in zip(rows, discs, strict=True):
        row[[X, Y]] = x, y
        if rest == [POST]:
            row[physics.KIND] = POST
        elif rest:
            row[[SPEED, WAY_X, WAY_Y]] = math.hypot(*rest), *np.divide(rest, math.hypot(*rest))
    world = np.array([half, half, 30, slowing, restitution])
    events = physics.slide(world, rows, np.zeros(physics.LOG_SIZE, np.int64), physics.NO_TRACE)
    assert events < physics.MOST_EVENTS and not rows[:, SPEED].any()
    return rows


def test_the_stopping_distance():
    assert slide((0, 0, 600, 800))[0, [X, Y]] == pytest.approx([120, 160])


def test_a_disc_falls_where_its_centre_crosses_the_edge():
    assert slide((0, 0, 600, 800), half=100)[0, [X, Y, IS_OFF]] == pytest.approx([75, 100, 1])


@pytest.mark.parametrize("restitution", [1, 0.8, 0.3])
@pytest.mark.parametrize("aside", [0, 10, -21, 29.9])
def test_a_blow_head_on_or_glancing(restitution, aside):
    contact = 130 - math.sqrt(30**2 - aside**2)
    normal = np.array([aside, 130 - contact]) / 30
    coming = np.array([0, math.sqrt(1500**2 - 2 * SLOWING * contact)])
    given = (1 + restitution) / 2 * (coming @ normal) * normal
    ends = [
        start + its * np.linalg.norm(its) / (2 * SLOWING)
        for start, its in (([0, contact], coming - given), ([aside, 130], given))
    ]
    assert slide((0, 0, 0, 1500), (aside, 130), restitution=restitution)[:, [X, Y]] == pytest.approx(
        np.array(ends)
    )


def test_a_disc_that_just_misses_or_just_falls_short_moves_nothing():
    assert slide((0, 0, 0, 1000), (30.001, 100), (0, 230.001))[1:, [X, Y]].tolist() == [
        [30.001, 100],
        [0, 230.001],
    ]


def test_two_moving_discs_meet():
    speed = 0.8 * math.sqrt(1000**2 - 2 * SLOWING * 85)
    assert slide((-100, 0, 1000, 0), (100, 0, -1000, 0))[:, X] == pytest.approx(
        np.array([-1, 1]) * (15 + speed**2 / (2 * SLOWING))
    )


def test_a_post_does_not_move():
    assert slide((0, 0, 0, 1000), (0, 130, POST))[:, Y] == pytest.approx([100 - 0.8**2 * 100, 130])


@pytest.mark.parametrize("seed", range(10))
def test_momentum_is_kept_and_no_energy_is_made(seed):
    """With next to no friction, the blows come at once, and each disc then slides as far as its speed squared."""
    luck, slowing = np.random.default_rng(seed), 1e-3
    places = [
        (34 * column + 3 * luck.random(), 34 * row + 3 * luck.random())
        for column in range(-1, 3)
        for row in range(3)
    ]
    velocity = np.array([luck.uniform(-100, 100), 2000])
    ends = slide((0, -60, *velocity), *places, half=1e12, slowing=slowing)[:, [X, Y]]
    velocities = ends * np.sqrt(2 * slowing / np.linalg.norm(ends, axis=1, keepdims=True))
    assert np.count_nonzero(np.linalg.norm(ends, axis=1) > 1000) > 3
    assert velocities.sum(axis=0) == pytest.approx(velocity, abs=10)
    assert (velocities**2).sum() < velocity @ velocity


@pytest.mark.parametrize("restitution", [0.2, 0.8, 1])
def test_discs_that_touch_come_to_rest_apart(restitution):
    rack = [
        (30 * (place - row / 2), 100 + row * 30 * math.sqrt(3) / 2)
        for row in range(5)
        for place in range(row + 1)
    ]
    for aside in (0, 1e-9, 7):
        ends = slide((aside, 0, 0, 4000), *rack, restitution=restitution)[:, [X, Y]]
        apart = np.linalg.norm(ends[:, None] - ends, axis=-1) + 30 * np.eye(len(ends))
        assert apart.min() > 30 - 1e-5


def test_pymunk_comes_to_our_places_as_its_steps_shorten():
    world, shots = random_shots(15, 1)
    coarse, fine = (
        differences(our_ends(world, shots), np.array([slid(world, discs, step, []) for discs in shots]))
        for step in (4e-4, 2e-5)
    )
    assert np.median(fine) < min(0.2, np.median(coarse) / 8) and np.sort(fine)[-2] < 2
