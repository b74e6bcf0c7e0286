"""Each rule of Pile ou Face on a drawn board, and the solvers on its games for several sides."""

import random

import pytest

import coupsur
from coupsur.games.contract.errors import (
    BadOption,
    IllegalMove,
    ImpossiblePosition,
    LimitError,
    UnreadablePosition,
)
from tests.naive.pile_ou_face import marbles, pile_ou_face_8
from tests.naive.solver import solve, solve_for


def game(number, **rules):
    return coupsur.game(f"pile-ou-face-{number}", **rules)


def drawn(number, drawing, **rules):
    return game(number, **rules).position(drawing)


def board(position):
    return str(position).split()[0].replace("_", "")


@pytest.mark.parametrize(
    ("number", "each"),
    list(
        enumerate(
            [(12, 10, 8), (12, 9, 8), (12, 10, 8), (12, 11, 9), (12, 10, 8), (12, 11, 10), (12, 11, 10)], 1
        )
    ),
)
def test_the_box_is_shaken_with_each_players_marbles(number, each):
    for players, held in zip((2, 3, 4), each, strict=True):
        starts = [game(number, players=players, seed=seed).start for seed in (1, 1, 2)]
        assert [board(starts[0]).count(colour) for colour in "RBYG"] == [held] * players + [0] * (4 - players)
        assert str(starts[0]) == str(starts[1]) != str(starts[2])
        assert (starts[0].to_move, starts[0].is_over) == ("red", False)


def test_a_marble_steps_or_jumps_any_colour_in_a_chain_and_takes_nothing():
    position = drawn(5, "...../....../......./......../RR.B...../....B.../......./....../..... r")
    from_a5 = {move[3:] for move in position.moves if move.startswith("a5")}
    assert from_a5 == {"a6", "b4", "c5", "e5", "g3"}
    assert position.play("a5-g3") == position.play("a5-c5-e5-g3")
    assert (
        board(position.play("a5-g3"))
        == "...../....../......./......../.R.B...../....B.../....R../....../....."
    )


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("d5-d6", "d5 has no red marble"),
        ("a5-b5", "b5 is not empty"),
        ("a5-a7", "no step or chain of jumps"),
        ("a5-c5-c7", "no marble to jump between c5 and c7"),
        ("pass", "who can move must"),
        ("e5", "names the hole"),
    ],
)
def test_an_illegal_move_is_explained(move, reason):
    with pytest.raises(IllegalMove, match=reason):
        drawn(5, "...../....../......./......../RR.B...../....B.../......./....../..... r").play(move)


def test_1_the_first_with_every_marble_on_the_rim_wins():
    position = drawn(1, "RR./.R../..B../..../... r", side=3)
    assert (position.play("b4-a4").winner, position.play("b4-c4").winner) == ("red", None)


def test_2_every_marble_jumped_is_taken_and_a_chain_may_stop():
    text = ".../..../RR.B./..../... r"
    position = drawn(2, text, side=3)
    assert position.moves == ["a3xc3", "a3xc3xe3", "pass"]
    assert board(position.play("a3xc3xe3")) == ".../..../....R/..../..."
    assert position.play("a3xc3xe3").winner == "blue"
    with pytest.raises(IllegalMove, match="must be finished"):
        drawn(2, text, side=3, chains="finished").play("a3xc3")


def test_2_nobody_who_can_jump_passes_twice_running():
    position = drawn(2, "..B/..../RR.../..../... r", side=3).play("pass")
    assert position.moves == ["pass"]
    with pytest.raises(IllegalMove, match="twice running"):
        position.play("pass", "pass")
    assert coupsur.solve(position.play("pass", "a3xc3")).value == "draw"


def test_2_more_chains_than_are_listed_is_an_error_and_no_overrun():
    position = drawn(
        2, "RB.B./BBBBBB/.B.B.B./BYYYYYYY/.Y.Y.Y.Y./YGGGGGGG/.G.G.G./GGRRRR/.R.R. r", players=4, marbles=12
    )
    with pytest.raises(LimitError, match="chains of jumps"):
        position.moves  # noqa: B018


@pytest.mark.parametrize(
    ("drawing", "move", "rules", "left"),
    [
        (".../.R../..BR./..../R.. r", "c1xc2", {}, 0),  # on every second hole
        (".../.RR./..BR./..../R.. r", "c1-c2", {}, 1),  # a hole between them is not free
        (".../.R../.B.R./.R../... b", "b3-c3", {}, 1),  # moving into a trap
        ("BR./..../R..../..../... r", "a3xa4", {}, 0),  # in a corner
        ("RB./..../..R../..../... r", "c3-c4", {}, 1),  # elsewhere on the rim
        ("RB./..../..R../..../... r", "c3xc4", {"rim": "open"}, 0),
    ],
)
def test_3_a_marble_is_taken_by_enemies_on_every_second_hole_around_it(drawing, move, rules, left):
    position = drawn(3, drawing, side=3, marbles=4, **rules)
    assert move in position.moves
    assert board(position.play(move)).count("B") == left
    assert position.play(move).winner == (None if left else "red")


@pytest.mark.parametrize(
    ("drawing", "move", "rules", "winner"),
    [
        (".../.RR./.RBR./.R../..R r", "e1-d2", {}, "red"),
        (".../.RR./.RBR./.R../..R r", "e1-e2", {}, None),
        (
            "..../.RRR./.RB.R./..RRR../....../...../.... b",
            None,
            {"side": 4},
            "red",
        ),  # with a free hole inside
        ("BR./RR../...../..../... b", None, {}, None),
        ("BR./RR../...../..../... b", None, {"rim": "open"}, "red"),
    ],
)
def test_4_an_unbroken_ring_wins(drawing, move, rules, winner):
    position = drawn(4, drawing, **{"side": 3, "marbles": 8} | rules)
    assert (position.play(move) if move else position).winner == winner


def test_5_five_in_a_line_win():
    position = drawn(5, "B../.R../RR.RR/..../... r", side=3, marbles=5)
    assert (position.play("b4-c3").winner, position.play("b4-c4").winner) == ("red", None)


def test_6_every_marble_must_be_in_a_group_of_three():
    position = drawn(6, "RRR/..../B..../R.../.RR r", side=3, marbles=6)
    assert (position.play("b2-c1").winner, position.play("b2-b3").winner) == ("red", None)


@pytest.mark.parametrize(("middle", "taken"), [("R.B....R.", 1), ("R.BB...R.", 0), ("..B....R.", 0)])
def test_7_one_marble_between_two_is_taken_whatever_holes_part_them(middle, taken):
    after = drawn(7, f"BB.../....../......./......../{middle}/......../......./....../..... r 5 0").play(
        "h5-g5"
    )
    assert board(after).count("B") == 2 + middle.count("B") - taken
    assert (str(after)[-5:], after.winner) == (f"b {5 + taken} 0", "red" if taken else None)


def test_7_two_sides_need_no_counters():
    assert str(drawn(7, "RR./R.../...../...B/... b", side=3, marbles=4)).endswith(" b 3 1")


def test_teams_alternate_and_either_partner_wins():
    position = drawn(1, ".../.RB./.Y.G./..../... r", side=3, marbles=2, teams="yes")
    assert [position.to_move, position.play("b4-c3").to_move] == ["red-yellow", "blue-green"]
    assert position.play("b4-c3", "c4-b4", "b3-a3").winner == "red-yellow"


def test_a_blocked_player_loses_of_two_and_passes_of_more():
    assert drawn(5, "RBB/BB../B.B../..../... r", side=3, marbles=6).winner == "blue"
    assert drawn(5, "RBB/BB../B.Y../..../... r", side=3, marbles=6, players=3).moves == ["pass"]


@pytest.mark.parametrize(
    ("number", "text", "rules", "error", "reason"),
    [
        (1, None, {"teams": "yes", "players": 3}, BadOption, "takes four players"),
        (1, None, {"side": 3, "marbles": 10}, BadOption, "leave no hole free"),
        (1, None, {"side": 2, "marbles": 2}, BadOption, "over as soon as"),
        (5, "R./B../.. y", {"side": 2, "marbles": 2}, UnreadablePosition, "colour to move, r or b"),
        (5, "RR/BR./.. r", {"side": 2, "marbles": 2}, ImpossiblePosition, "red has 3 marbles"),
        (5, "RR/.../.. r", {"side": 2, "marbles": 2}, ImpossiblePosition, "blue has no marble"),
        (7, "RR/BB./.. r 1 0", {"side": 2, "marbles": 2}, ImpossiblePosition, "counted as captured"),
    ],
)
def test_bad_input_is_named(number, text, rules, error, reason):
    with pytest.raises(error, match=reason):
        drawn(number, text, **rules)


SEVERAL = [
    (2, {"players": 3, "side": 3, "marbles": 2, "seed": 2}),
    (1, {"players": 3, "side": 3, "marbles": 1}),
    (7, {"players": 3, "side": 2, "marbles": 2, "captures": 1}),
]


@pytest.mark.parametrize(("number", "rules"), SEVERAL)
def test_three_sides_equal_a_naive_solver(number, rules):
    chosen = game(number, **rules)
    truths = {
        hero: solve_for(
            hero.upper(),
            [str(chosen.start)],
            lambda text: marbles.moves(number, text, chosen.rules).values(),
            lambda text: text.split()[1].upper(),
            lambda text: marbles.winners(number, text, chosen.rules),
        )
        for hero in "rby"
    }
    truth = {text: truths[text.split()[1]][text] for text in truths["r"]}
    rows = coupsur.table(chosen).astype(object).where(lambda frame: frame.notna(), None)
    assert {row.position: (row.value, row.remoteness) for row in rows.itertuples()} == truth
    for row in rows.dropna(subset="best_move").head(100).itertuples():
        after = str(chosen.position(row.position).play(row.best_move))
        assert truths[row.position.split()[1]][after][0] == row.value
    for text in random.Random(1).sample(sorted(truth), 10):
        solution = coupsur.solve(chosen, text, method="alpha-beta")
        assert (solution.value, solution.remoteness) == truth[text]


def test_teams_equal_a_naive_solver():
    chosen = game(2, teams="yes", side=3, marbles=2)
    truth = solve(
        [str(chosen.start)],
        lambda text: marbles.moves(2, text, chosen.rules).values(),
        lambda text: marbles.result(2, text, chosen.rules),
    )
    for text in random.Random(1).sample(sorted(truth), 20):
        solution = coupsur.solve(chosen, text)
        assert (solution.value, solution.remoteness) == truth[text]


def test_a_forced_win_on_the_full_board_is_proven_with_no_time_limit(ask):
    """Red steps beside its three, to make four that are open at both ends, each with a marble at hand."""
    text = "BBB../....../......./.R..R.R./..RRR..../......../......./....../..... r"
    answer = ask("solve", "pile-ou-face-5", text)
    assert (answer["winner"], answer["remoteness"], answer["proven"]) == ("red", 3, True)
    assert "default_time" not in answer
    assert drawn(5, text).play(*answer["line"]).winner == "red"


def test_a_loss_to_several_names_no_winner(run, ask):
    question = ["solve", "pile-ou-face-1", "-r", "players=3", "-r", "side=3", "-r", "marbles=2"]
    question.append(".../.RB./..R../.Y../... r")
    answer = ask(*question)
    assert (answer["value"], answer["winner"], answer["remoteness"]) == ("loss", None, 2)
    report = " ".join(run(*question).stdout.split())
    assert "red loses in 2 plies" in report
    assert "all the others play together against red" in report


@pytest.mark.parametrize("rules", [{}, {"seed": 1}, {"seed": 2}, {"seed": 3}, {"seed": 4}])
def test_8_the_fewest_marbles_meet_the_bound(rules):
    solution = coupsur.solve(game(8, **rules))
    position = str(solution.position)
    rows = position.split("/")
    colours = [(r + c) % 3 for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "o"]
    bound = 2 if len({colours.count(colour) % 2 for colour in range(3)}) == 1 else 1
    for move in solution.line:
        position = pile_ou_face_8.moves(position, rules)[move]
    assert (len(colours), position.count("o"), solution.fewest_pegs) == (48, bound, bound)
    assert ("reason" in solution.facts) == (bound == 2)


def test_8_the_centre_and_the_corners_start_empty():
    assert board(game(8).start) == ".ooo./oooooo/ooooooo/ooo..ooo/.oo...oo./ooo..ooo/ooooooo/oooooo/.ooo."
