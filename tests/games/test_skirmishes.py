"""The rules of the three games of capture, one test for each rule of the book."""

import random

import pytest

import coupsur


def at(name, position, **rules):
    """A position on a small board that starts as drawn, so that it holds these armies."""
    return coupsur.game(name, board=position.split()[0], **rules).position(position)


def refusal(position, move):
    with pytest.raises(coupsur.IllegalMove) as error:
        position.play(move)
    return str(error.value)


def attrape(position):
    return at("je-t-attrape", position)


def test_je_t_attrape_starts_on_the_first_and_third_ranks():
    start = coupsur.game("Je t'attrape").start
    assert str(start) == "BBBBBBBB/......../BBBBBBBB/......../......../WWWWWWWW/......../WWWWWWWW w"


def test_a_counter_slides_along_rows_and_columns_and_jumps_nothing():
    position = attrape(".B../..../.W.W/.... w")
    assert {move for move in position.moves if move.startswith("b2")} == {"b2-a2", "b2-c2", "b2-b1", "b2-b3"}
    assert "no line of travel" in refusal(position, "b2-c3")
    assert "b2 is not empty" in refusal(position, "d2-a2")


def test_stepping_between_two_enemies_takes_both():
    assert str(attrape("B.B/.../.WB w").play("b1xb3")) == ".W./.../..B b"


def test_closing_on_an_enemy_takes_it():
    assert str(attrape("WB./.../B.W w").play("c1xc3")) == "W.W/.../B.. b"


def test_two_enemies_in_a_row_are_not_closed_on():
    assert str(attrape("WBB./..../...W w").play("d1-d3")) == "WBBW/..../.... b"


def test_diagonals_and_corners_take_nothing():
    assert str(attrape("BW./.../W.B w").play("a1-a2")) == "BW./W../..B b"
    assert str(attrape("B../W../..B w").play("a2-b2")) == "B../.W./..B b"


def test_one_move_captures_in_its_row_and_its_column():
    assert str(attrape("..B../WB..W/..B.. w").play("e2xc2")) == "...../W.W../..... b"


def test_taking_every_counter_wins_and_so_does_blocking():
    assert coupsur.solve(attrape("WB./.../..W w").play("c1xc3")).winner == "white"
    blocked = attrape("BW./W../... b")
    assert blocked.is_over
    assert coupsur.solve(blocked).winner == "white"


def test_four_counters_in_a_corner_hold_out_against_any_army():
    game, chance = coupsur.game("je-t-attrape"), random.Random(1)
    for inside, shuttle in [("W.", "a1-b1"), (".W", "b1-a1")] * 20:
        outside = "".join(chance.sample("B" * 16 + "." * 43, 59))
        board = "/".join(
            [
                *(outside[n : n + 8] for n in range(0, 48, 8)),
                f"WW{outside[48:54]}",
                f"{inside}W{outside[54:]}",
            ]
        )
        position = game.position(f"{board} w").play(shuttle)
        assert position.moves
        assert not [move for move in position.moves if "x" in move or move[3:] in ("a1", "b1")]


def kangourous(position):
    return at("saut-des-kangourous", position)


def test_the_kangaroos_start_on_the_light_cells_of_two_ranks():
    start = coupsur.game("saut-des-kangourous").start
    assert str(start) == "Y.Y.Y.Y./.Y.Y.Y.Y/......../......../......../......../R.R.R.R./.R.R.R.R r"
    with pytest.raises(coupsur.ImpossiblePosition, match="one colour, and a1"):
        start.game.position("Y......./......../......../......../......../......../......../R....... r")


def test_a_kangaroo_slides_any_distance_forwards_or_backwards():
    assert set(kangourous("..Y./..../..R./.... r").moves) == {"c2-b3", "c2-a4", "c2-d3", "c2-b1", "c2-d1"}


def test_a_kangaroo_runs_up_and_lands_just_behind_its_prey_but_need_not():
    position = kangourous("...../...../..Y../...../R.... r")
    assert set(position.moves) == {"a1-b2", "a1xd4"}
    assert str(position.play("a1xd4")) == "...../...R./...../...../..... y"
    assert "just behind the enemy, on d4" in refusal(position, "a1xe5")


def test_a_kangaroo_jumps_neither_two_at_once_nor_a_friend_nor_off_the_board():
    assert kangourous("..../..Y./.Y../R... r").moves == []
    assert "c3 is not empty" in refusal(kangourous(".R../..Y./.Y../R... r"), "a1xd4")
    assert "b2 is not empty" in refusal(kangourous("Y../.R./R.. r"), "a1xc3")
    assert kangourous("..Y/.../R.. r").moves == ["a1-b2"]


def test_enemies_spaced_along_one_diagonal_fall_in_one_move():
    position = kangourous("....../....Y./....../....../.Y..../R..... r")
    assert set(position.moves) == {"a1xc3", "a1xf6"}
    assert position.play("a1xc3xf6") == position.play("a1xf6")
    assert coupsur.solve(position.play("a1xf6")).winner == "red"


def test_a_kangaroo_cannot_turn_during_a_move():
    position = kangourous("...../.Y.Y./R.... r")
    assert position.moves == ["a1xc3"]
    refusal(position, "a1xc3xe1")


def test_bataille_rangee_starts_as_lines_of_action_does():
    start = coupsur.game("bataille-rangee").start
    assert str(start) == ".RRRRRR./Y......Y/Y......Y/Y......Y/Y......Y/Y......Y/Y......Y/.RRRRRR. r"


def test_a_man_goes_as_many_cells_as_its_line_holds_men():
    position = at("bataille-rangee", "...../...../YR... r")
    assert set(position.moves) == {"b1-d1", "b1-b2"}
    assert "at 2" in refusal(position, "b1-c1")
    assert "no line of travel" in refusal(position, "b1-c2")
    assert "b1-c2" in at("bataille-rangee", "...../...../YR... r", diagonals="yes").moves


def test_a_man_passes_friends_but_not_enemies():
    assert "a1-c1" in at("bataille-rangee", "...Y/RR.. r").moves
    assert "enemy on b1" in refusal(at("bataille-rangee", "..../RY.. r"), "a1-c1")


def test_a_man_takes_by_landing_and_never_lands_on_a_friend():
    assert str(at("bataille-rangee", ".Y./R.Y r").play("a1xc1")) == ".Y./..R y"
    assert "c1 holds a friend" in refusal(at("bataille-rangee", ".Y./R.R r"), "a1-c1")


def test_the_sixth_capture_wins():
    position = coupsur.game("bataille-rangee").position(
        ".RRRRRR./.......Y/.......Y/.......Y/.......Y/.......Y/.......Y/R.Y..... r"
    )
    assert not position.is_over
    assert position.play("a1xc1").is_over
    solution = coupsur.solve(position)
    assert (solution.winner, solution.remoteness, solution.best_move) == ("red", 1, "a1xc1")
