"""The rules of the three games of flicks, their advice and their positions."""

import math

import numpy as np
import pytest

import coupsur
from coupsur.games.families.dexterity import discs as physics
from coupsur.games.families.dexterity import referee


def flicked(name, position, disc, angle, length, is_shot=False, **rules):
    """The result, the tally and the discs after a flick with no error."""
    game = coupsur.game(name, **rules)
    rules, state = game.definition, game.position(position).state
    discs, tally = rules.rows(state), rules.tally(state)
    line_up = rules.rows(rules.lined_up([sum(its.kind == side for its in state.discs) for side in (0, 1)]))
    flick = np.array(
        [[its[1:3] for its in state.discs].index(disc), math.radians(angle), length, is_shot], float
    )
    result = referee.play_flick(rules.world, line_up, discs, tally, flick, 0.0, 1.0, physics.NO_TRACE)
    return result, tally[referee.TURN :].tolist(), discs


@pytest.mark.parametrize(
    ("name", "position", "angle", "length", "result", "turn"),
    [
        (
            "gare-a-la-chute",
            "first: 0,0; second: 0,100 200,0",
            0,
            100,
            referee.GOES_ON,
            0,
        ),  # a touch plays again
        ("gare-a-la-chute", "first: 0,0; second: 0,100 200,0", 180, 100, referee.GOES_ON, 1),
        (
            "gare-a-la-chute",
            "first: 0,0*; second: 0,100 200,0*",
            0,
            100,
            referee.GOES_ON,
            1,
        ),  # but not in the opening
        ("gare-a-la-chute", "first: 0,0* 90,0*; second: 0,100", 180, 50, referee.GOES_ON, 0),
        ("gare-a-la-chute", "first: 0,0; second: 0,100", 0, 1000, 0, 0),
        ("gare-a-la-chute", "first: 0,0; second: 0,100", 180, 1000, 1, 0),
        ("gare-a-la-chute", "first: 0,0; second: 21,100", 0, 4000, referee.TIE, 0),
        ("tout-le-monde-dehors", "first: 0,0; second: 0,100 200,0", 0, 1000, referee.GOES_ON, 1),
        (
            "tout-le-monde-dehors",
            "first: 0,0 0,-200; second: 16,400 -16,401 200,0",
            0,
            2000,
            referee.GOES_ON,
            0,
        ),
    ],
)
def test_who_plays_next_and_who_wins(name, position, angle, length, result, turn):
    found, tally, _ = flicked(name, position, (0, 0), angle, length)
    assert (found, tally[0]) == (result, turn)


@pytest.mark.parametrize(
    ("position", "angle", "length", "is_shot", "tally", "ball"),
    [
        ("first: 0,0; second: 200,400; ball: 0,50", 0, 120, False, [0, 2, 0, 0], (0, 131)),
        ("first: 0,0; second: 200,400; ball: 0,50; flicks: 1", 0, 120, False, [1, 3, 0, 0], (0, 131)),
        (
            "first: 0,0; second: 0,120 200,400; ball: 0,50",
            0,
            120,
            False,
            [1, 3, 0, 0],
            None,
        ),  # the ball touches a man
        ("first: 0,0; second: 60,0; ball: 0,50", 90, 50, False, [1, 3, 0, 0], (0, 50)),  # a foul
        ("first: 0,0; second: 200,400; ball: 0,50", 0, 700, True, [1, 3, 0, 0], None),  # the keeper saves
        (
            "first: 0,0; second: 200,400; ball: 7,50",
            8,
            1500,
            False,
            [1, 3, 0, 0],
            (0, 380),
        ),  # no announcement
        ("first: 0,0; second: 200,400; ball: 7,50", 8, 1500, True, [1, 3, 1, 0], (0, 0)),
        ("first: 0,0; second: 200,400; ball: 0,-50", 180, 1500, False, [0, 3, 0, 1], (0, 0)),  # an own goal
        ("first: 0,0; second: 200,400; ball: 50,0", 90, 1500, False, [1, 3, 0, 0], (230, 0)),  # a throw-in
        (
            "first: 0,0; second: 200,400; ball: -20,-50",
            201.8,
            1500,
            False,
            [1, 3, 0, 0],
            (-230, -380),
        ),  # a corner
    ],
)
def test_football(position, angle, length, is_shot, tally, ball):
    result, after, discs = flicked("football-puce", position, (0, 0), angle, length, is_shot)
    assert (result, after) == (referee.GOES_ON, tally)
    assert ball is None or discs[0, :2] == pytest.approx(ball, abs=0.5)


def test_the_last_goal_wins():
    position = "first: 0,0; second: 200,400; ball: 7,50; score: 4 4"
    assert flicked("football-puce", position, (0, 0), 8, 1500, True)[0] == 0


def test_the_best_flick_allows_for_the_players_error():
    """A sure hand shoots the far disc off, and a shaky one keeps its own disc on the table."""
    position = "first: 0,-300; second: 0,300"
    sure, shaky = (
        coupsur.solve(coupsur.game("gare-a-la-chute", skill=(its, 20)), position) for its in (1, 12)
    )
    assert sure.flick["angle"] == pytest.approx(0, abs=1.5) and sure.analyse().knocks_off[0] > 0.9
    assert sure.flick["paths"][0][0] == [0, -300] and sure.flick["paths"][1][-1][1] == 400
    assert shaky.flick["length"] < sure.flick["length"]


def test_the_figures_of_a_flick_are_those_of_its_geometry():
    game = coupsur.game("tout-le-monde-dehors", skill=4, speed_error=0)
    found = coupsur.solve(game, "first: 0,200 300,-400 -300,-400; second: 0,449.9")
    assert found.flick["angle"] == 0
    hit = math.erf(math.asin(30 / 249.9) / math.radians(4) / math.sqrt(2))
    assert found.analyse().knocks_off[0] == pytest.approx(hit, abs=0.04)


@pytest.mark.parametrize("name", ["gare-a-la-chute", "tout-le-monde-dehors", "football-puce"])
def test_best_beats_random_and_the_seats_are_mirror_images(name):
    game = coupsur.game(name, **{"goals": 1} if name == "football-puce" else {"discs": 5})
    assert coupsur.odds(game, policy=["random", "best"], games=100).win[1] > 0.6
    start = game.start.state
    if name == "gare-a-la-chute":  # the opening always gives the first attack to the first seat
        start = start._replace(discs=tuple(its._replace(y=its.y / 2, is_fresh=False) for its in start.discs))
    turned = start._replace(
        turn=1,
        discs=tuple(its._replace(x=-its.x, y=-its.y, kind=[1, 0, 2][its.kind]) for its in start.discs),
    )
    one, other = (coupsur.odds(game, game.definition.write(its), games=600) for its in (start, turned))
    assert one.win == pytest.approx(other.win[::-1], abs=0.1) and one.endless == 0


def test_a_drawn_position(ask, run, tmp_path):
    (path := tmp_path / "table.txt").write_text("My game\n. . O\n. . .\n. . .\nX . x\nturn: second\n")
    found = ask("analyse", "gare-a-la-chute", path, "--out", tmp_path / "flick.svg")
    assert found["position"] == "first: -200,-300 200,-300; second: 200,300; turn: second"
    assert found["flick"]["disc"] == [200, 300] and "stroke-dasharray" in (tmp_path / "flick.svg").read_text()
    assert "+" in run("solve", "gare-a-la-chute", "..o/.../.../x.x second").stdout


def test_what_we_show_can_be_read_back_to_within_a_cell():
    start = coupsur.game("football-puce").start
    again = start.game.position(start.show())
    for disc in again.state.discs:
        assert min(math.dist(disc[1:3], its[1:3]) for its in start.state.discs if its.kind == disc.kind) < 36


def test_any_number_of_games_may_be_asked_for_under_a_time_limit():
    with pytest.raises(coupsur.TimeUp):
        coupsur.odds("football-puce", games=10**10, time=0.3)
