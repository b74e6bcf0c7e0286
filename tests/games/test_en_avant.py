import pytest

import coupsur

SMALL = coupsur.game("en-avant", size="5x5")  # three men a side


def test_the_start():
    start = coupsur.game("en-avant").start
    assert str(start) == "....YYYY/.....YYY/......YY/.......Y/R......./RR....../RRR...../RRRR.... r 0"


def test_a_man_steps_in_all_eight_directions():
    moves = SMALL.position("...YY/....Y/..R../R..../R.... r 0").moves
    assert {move[3:] for move in moves if move.startswith("c3")} == {
        "b2",
        "b3",
        "b4",
        "c2",
        "c4",
        "d2",
        "d3",
        "d4",
    }


def test_a_chain_jumps_either_colour_turns_and_takes_nothing():
    position = SMALL.position("R..../...Y./...../.R.../R..YY r 0")
    assert {"a1-c3", "a1-e5"} <= set(position.moves)
    assert str(position.play("a1-c3-e5")) == "R...R/...Y./...../.R.../...YY y 0"
    turning = SMALL.position("R..YY/...../...../.R.Y./R.... r 0")
    assert turning.play("a1-c3-e1") == turning.play("a1-e1")


@pytest.mark.parametrize(
    ("move", "why"),
    [
        ("a1-d1", "no step or chain"),
        ("a1-c1", "c1 is not empty"),
        ("a1-a3-a4", "a chain is all jumps"),
        ("a1-a3-a1", "where it began"),
    ],
)
def test_a_jump_passes_one_man_into_an_empty_cell(move, why):
    with pytest.raises(coupsur.IllegalMove, match=why):
        SMALL.position("...YY/...../...../R..../RRY.. r 0").play(move)


def test_filling_the_other_camp_wins():
    end = SMALL.position("...RR/...R./...../...../..YYY r 9").play("d4-e4")
    assert end.is_over
    assert coupsur.solve(end).winner == "red"


def test_a_man_at_home_after_the_thirtieth_move_loses():
    board = "...../Y..../Y.Y../R.RR./....."
    assert not SMALL.position(f"{board} r 28").play("d2-d1").is_over
    assert not SMALL.position(f"{board} r 29").play("a2-b2").is_over
    assert coupsur.solve(SMALL.position(f"{board} r 29").play("d2-d1")).winner == "yellow"


def test_the_second_side_has_its_own_thirty_moves():
    position = SMALL.position("...../....Y/Y.Y../.RRR./..... r 29").play("d2-d1")
    assert not position.is_over
    assert not position.play("e4-e3").is_over
    assert coupsur.solve(position.play("a3-a4")).winner == "red"


def test_going_home_after_the_thirtieth_move_loses():
    position = SMALL.position("...../Y..../Y.Y../.RRR./..... r 45")
    assert str(position).endswith("r 30")
    end = position.play("b2-a1")
    assert end.is_over
    assert coupsur.solve(end).winner == "yellow"


def test_without_the_deadline_moves_are_not_counted():
    game = coupsur.game("en-avant", size="3x3", deadline="none")
    assert str(game.start.play("a1-a2", "c3-c2")) == ".../R.Y/... r"


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        ({"size": "4x4", "men": 10}, "do not fit"),
        ({"board": "RR./..Y"}, "as many R as Y"),
        ({"board": "R../..Y", "men": 1}, "its own men"),
    ],
)
def test_camps_that_cannot_be_are_refused(rules, why):
    with pytest.raises(coupsur.BadOption, match=why):
        coupsur.game("en-avant", **rules)
