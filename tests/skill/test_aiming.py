"""Aiming, against published figures, quadrature in polar coordinates, and throws that know no grid."""

import math
from functools import cache

import numpy as np
import pytest
from scipy.stats import rice

import coupsur

DART_NUMBERS = [20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5]


def error(skill, length):
    return skill * (0.25 + 0.75 * length / 300)


def mean_dart(x, y, skill):
    """Gauss-Legendre quadrature over each bed of the board."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    beds = [
        (0, 6.35, 0, 50),
        (6.35, 15.9, 0, 25),
        (15.9, 99, 1, 0),
        (99, 107, 3, 0),
        (107, 162, 1, 0),
        (162, 170, 2, 0),
    ]
    total = 0
    for place, number in enumerate(DART_NUMBERS):
        angle = np.radians(18 * place + 9 * nodes)[:, None]
        for inner, outer, times, bull in beds:
            radius = inner + (outer - inner) * (nodes + 1) / 2
            density = np.exp(
                -((radius * np.sin(angle) - x) ** 2 + (radius * np.cos(angle) - y) ** 2) / (2 * skill**2)
            )
            total += (
                (times * number + bull)
                * (outer - inner)
                / 2
                * math.radians(9)
                * weights
                @ (density * radius)
                @ weights
            )
    return total / (2 * math.pi * skill**2)


@pytest.mark.parametrize(("skill", "published", "bed"), [(5, 43.02, "treble 20"), (26.9, 15.31, "treble 19")])
def test_the_dartboard(skill, published, bed):
    """The figures are by the method of Tibshirani, Price and Taylor (2011), on a grid of 0.25 mm."""
    found = coupsur.solve(coupsur.game("puce-a-cible", board="dartboard", skill=skill, counters=1))
    assert found.expected_points == pytest.approx(published, rel=1e-3)
    assert found.expected_points == pytest.approx(mean_dart(*found.scoring_aim, skill), abs=found.aim_error)
    assert bed in found.advice.sentences[0]
    for x, y, points, _ in found.aims().sample(8, random_state=0).itertuples(index=False):
        assert points == pytest.approx(mean_dart(x, y, skill), abs=0.05)


def test_the_aim_that_wins_depends_on_the_score():
    game = coupsur.game("puce-a-cible", board="dartboard", skill=20)
    needs_60, needs_2 = (coupsur.solve(game, f"left: 1 0; score: 0 {lead}") for lead in (58, 1))
    assert needs_60.best_aim == pytest.approx([0, 101], abs=3)
    assert needs_60.win[0] == pytest.approx(0.0926, abs=0.002)  # 8 mm by 32, of a normal error of 20 mm
    assert math.dist(needs_2.best_aim, needs_2.scoring_aim) > 10 and needs_2.win[0] > 0.9999


@cache
def radial_plan(skill, rings, cost, reach=300, far=540):
    """The worth of a counter by its distance from a round target, with no table's edge. A hop goes straight at it."""
    edges = np.arange(0, far + 1, 2.5)
    radii = (edges[1:] + edges[:-1]) / 2
    scores = np.select([radii < outer for outer, _ in rings], [points for _, points in rings], np.nan)
    aims = np.append(0, radii[1::2])
    lengths = np.abs(radii[:, None] - aims)
    levels = np.arange(0, reach + 5, 5)
    spread = error(skill, levels)[:, None, None]
    cdf = rice.cdf(edges, np.minimum(aims[:, None] / spread, 1e3), scale=spread)
    cdf[..., -1] = 1
    lands, worth = np.diff(cdf), np.zeros(len(radii))
    for _ in range(150):
        means = lands @ np.where(np.isnan(scores), worth, scores)
        hops = [np.interp(lengths[:, aim], levels, means[:, aim], right=-np.inf) for aim in range(len(aims))]
        worth, before = np.max(hops, axis=0) - cost, worth
        if np.abs(worth - before).max() < 1e-6:
            break
    return lambda distance: np.interp(distance, radii, worth)


@pytest.mark.parametrize(("skill", "position", "distance"), [(40, "start", 500), (70, "first: 120,160", 200)])
def test_the_fewest_hops_to_the_plate(skill, position, distance):
    game = coupsur.game("saute-dans-l-assiette", skill=skill, table="1000x1400", grid=12.5)
    found = coupsur.solve(game, position)
    assert found.expected_hops == pytest.approx(-radial_plan(skill, ((70, 0),), 1)(distance), abs=0.01)
    assert found.aim_error < 0.05


def test_a_counter_creeps_up_to_the_rings_before_it_shoots():
    rings, game = ((20, 25), (45, 15), (70, 10), (100, 5)), coupsur.game("puce-a-cible", counters=1)
    found = coupsur.solve(game)
    # One plan pays for its hops and the other does not, so they bracket ours.
    assert (
        radial_plan(40, rings, 25 / 500)(300)
        < found.expected_points
        < radial_plan(40, rings, 1e-4)(300) + 0.03
    )
    assert found.plan[0] == found.scoring_aim and math.hypot(*found.scoring_aim) > 110
    assert 100 < math.hypot(*found.plan[-2]) < 140 and math.hypot(*found.plan[-1]) < 10
    assert math.hypot(*coupsur.solve(game, "first: 0,-105").scoring_aim) < 10


def test_the_race_to_the_plate_is_that_of_players_who_take_their_best_shot():
    """With a base this near, it does not pay to come nearer first."""
    skills, counters, luck, games = (40, 60, 50), (6, 5, 5), np.random.default_rng(0), 40_000
    hops = np.zeros((3, games))
    for seat, (skill, count) in enumerate(zip(skills, counters, strict=True)):
        places, shorts = np.arange(70, 301, 10), np.arange(70)
        spread = error(skill, places[:, None] - shorts)
        best_short = rice.cdf(70, shorts / spread, scale=spread).argmax(axis=1)
        for _ in range(count):
            far = np.full(games, 200.0)
            while (out := far >= 70).any():
                hops[seat] += out
                short = np.interp(far[out], places, best_short)
                x, y = luck.normal(size=(2, out.sum())) * error(skill, far[out] - short)
                far[out] = np.hypot(x, y + short)
    wins = np.bincount(hops.argmin(axis=0)) / games
    game = coupsur.game(
        "saute-dans-l-assiette", players=3, skill=skills, counters=counters, distance=200, table="1000x1000"
    )
    assert coupsur.odds(game).win == pytest.approx(wins, abs=0.012)


def test_a_player_who_must_win_at_once_takes_the_best_single_shot():
    game = coupsur.game("saute-dans-l-assiette", skill=(120, 1), reach=500, distance=(500, 100))
    found, hops = coupsur.solve(game, "left: 1 1"), np.arange(500)
    at_once = rice.cdf(70, (500 - hops) / error(120, hops), scale=error(120, hops))
    assert found.best_aim == pytest.approx([0, at_once.argmax() - 500], abs=10)
    assert found.analyse().chance[0] == pytest.approx(at_once.max(), abs=0.001)
    assert found.scoring_aim != found.best_aim


@pytest.mark.parametrize(
    ("rules", "position"),
    [
        ({"skill": (40, 55)}, "start"),
        (
            {"skill": (40, 30, 60), "players": 3, "scoring": 6},
            "left: 2 3 4; first: 790 700 760; third: 780; turn: second",
        ),
        ({"skill": (200, 100), "counters": (9, 7)}, "first: 10,500"),
    ],
)
def test_grand_saut_is_that_of_thrown_counters(rules, position):
    game, luck, games = coupsur.game("grand-saut", **rules), np.random.default_rng(0), 40_000
    found, state, scoring = (
        coupsur.solve(game, position),
        game.position(position).state,
        int(game.rules["scoring"]),
    )

    def shares(aims_of):
        lengths, owners = [], []
        for seat, skill in enumerate(game.definition.figures["skill"]):
            for aim in aims_of(seat):
                x, y = luck.normal(size=(2, games)) * error(skill, aim)
                lengths.append(np.where((abs(x) <= 300) & (y + aim <= 800), y + aim, -1))
            lengths += [np.full(games, y) for _, y in state.lying[seat]]
            owners += [seat] * (len(lengths) - len(owners))
        best = np.argsort(np.negative(lengths), axis=0)[:scoring]
        scorers = np.where(np.take_along_axis(np.array(lengths), best, 0) >= 0, np.take(owners, best), -1)
        points = np.array([(scorers == seat).sum(axis=0) for seat in range(len(game.sides))])
        return (points == points.max(axis=0)) / (points == points.max(axis=0)).sum(axis=0)

    def usual(seat):
        return [found.facts["steady_aims"][seat]] * state.left[seat]

    assert found.win == pytest.approx((shares(usual) == 1).mean(axis=1), abs=0.01)
    advised = shares(
        lambda seat: [found.best_aim[1], *usual(seat)[1:]] if seat == state.turn else usual(seat)
    )
    assert found.analyse().chance[0] == pytest.approx(advised[state.turn].mean(), abs=0.01)


def test_a_counter_on_a_neighbours_target_scores_for_the_neighbour():
    game, luck = coupsur.game("puces-et-cibles", skill=90), np.random.default_rng(0)
    found = coupsur.solve(game, "left: 1 0; score: 0 5")
    x, y = found.best_aim
    lands = np.array([[x], [y]]) + luck.normal(size=(2, 200_000)) * error(90, math.dist((x, y), (-250, -200)))
    own = np.hypot(lands[0] + 250, lands[1])
    assert [found.win[0], found.draw] == pytest.approx(
        [np.mean(own < 30), np.mean((own >= 30) & (own < 45))], abs=0.003
    )
    assert found.aims().query("x == -150 and y == 0").points.item() < -0.5
    assert coupsur.solve(game, "left: 1 0; score: 5 0").win[0] > 0.99  # by throwing the last counter away


def test_a_third_player_with_no_counter_changes_little():
    two = coupsur.odds(coupsur.game("puces-et-cibles", skill=(25, 30)))
    three = coupsur.odds(coupsur.game("puces-et-cibles", players=3, skill=(25, 30, 30)), "left: 5 5 0")
    assert three.games and three.win[:2] == pytest.approx(two.win, abs=0.02)


@pytest.mark.parametrize(
    ("name", "fine"), [("grand-saut", 0.5), ("saute-dans-l-assiette", 5), ("puces-et-cibles", 0.75)]
)
def test_the_stated_error_covers_a_finer_grid(name, fine):
    usual, finer = (coupsur.odds(coupsur.game(name, skill=(50, 45), grid=grid)) for grid in (None, fine))
    assert usual.basis == "estimate" and usual.grid > finer.grid and usual.grid_error < 0.02
    assert all(low <= win <= high for win, (low, high) in zip(finer.win, usual.interval["win"], strict=True))


def test_a_board_from_a_file(tmp_path):
    (path := tmp_path / "board.csv").write_text(
        "Notre cible\n\nRayon (cm);Points;from;to\n3,0;10;;\n10;2;90;0\n"
    )
    game = coupsur.game("puce-a-cible", board=path, upright=True, skill=25, counters=1)
    assert coupsur.game(game.name, **game.rules) == game
    centre = coupsur.solve(game).aims().query("x == 0 and y == 0").points.item()
    inner, outer = (1 - math.exp(-(radius**2) / (2 * 25**2)) for radius in (30, 100))
    assert centre == pytest.approx(10 * inner + 2 * 0.75 * (outer - inner), abs=0.005)


def test_the_heat_map_is_drawn_with_the_best_aim_marked(run, tmp_path):
    printed = run("analyse", "grand-saut", "--out", path := tmp_path / "aims.svg").stdout
    rows = [line for line in printed.splitlines() if line.startswith("|")]
    [marked] = [row for row in rows if "X" in row]
    assert marked.index("X") == len(marked) // 2 and rows.index(marked) < len(rows) / 4
    assert path.read_text().count("is the best aim") == 2
