"""One rule a test, for Au Coin and Ours et Chèvres."""

import pytest

import coupsur

AU_COIN, OURS = coupsur.game("Au Coin"), coupsur.game("Ours et Chèvres")

CHAIN = """
        . . .
        . . .
    W . . . . . W
    W . . B . . W
    . . . W W . .
        . . .
        . . .     b"""


def test_the_starts():
    assert str(AU_COIN.start) == "__...__/__...__/......./W..B..W/WWWWWWW/__WWW__/__WWW__ w"
    assert str(OURS.start) == "B...B/...../...../...../B...B g 0"


def test_blue_may_stop_a_chain_after_any_jump_and_need_not_capture():
    assert {"d4xd2", "d4xd2xf4", "d4-d5"} <= set(AU_COIN.position(CHAIN).moves)


def test_white_steps_backwards_but_not_diagonally():
    position = AU_COIN.position(CHAIN[:-1] + "w")
    assert "d3-d2" in position.moves
    with pytest.raises(coupsur.IllegalMove, match="no step leads from d3 to c2"):
        position.play("d3-c2")


def test_on_lines_only_every_second_cell_has_diagonals():
    assert "d4xd2xf4" in coupsur.game("au-coin", diagonals="lines").position(CHAIN).moves
    beside = coupsur.game("au-coin", diagonals="lines").start.play("a4-a5", "d4-d5", "a5-a4")
    assert sorted(beside.moves) == ["d5-c5", "d5-d4", "d5-d6", "d5-e5"]


def test_blue_loses_when_blocked_and_wins_at_three_whites():
    blocked = coupsur.solve(AU_COIN, "BWW/WW./..W.W../......./......./.../... b")
    assert (blocked.winner, blocked.remoteness) == ("white", 0)
    eaten = coupsur.solve(AU_COIN, "B../.../W.W.W../......./......./.../... w")
    assert (eaten.winner, eaten.remoteness) == ("blue", 0)


def test_goats_are_all_dropped_before_any_moves():
    with pytest.raises(coupsur.IllegalMove, match="dropped before any moves"):
        OURS.start.play("c1", "a1-b1", "c1-c2")


def test_a_bear_captures_one_goat_a_move():
    position = OURS.position("BG.G./...../...../...../BB..B b 0")
    assert str(position.play("a5xc5")) == "..BG./...../...../...../BB..B g 1"
    with pytest.raises(coupsur.IllegalMove, match="only one"):
        position.play("a5xc5xe5")


def test_perft_from_the_start_of_bagh_chal():
    """Published figures."""
    assert [coupsur.perft("bagh-chal", depth)["nodes"] for depth in range(1, 6)] == [
        21,
        252,
        5_052,
        68_204,
        1_304_788,
    ]


@pytest.mark.parametrize(
    ("text", "error", "why"),
    [
        ("B...B/...../...../...../B...B", coupsur.UnreadablePosition, "side to move"),
        ("B...B/...../...../...../B...B x 0", coupsur.UnreadablePosition, "g or b"),
        ("B...B/...../...../...../B.... g 0", coupsur.ImpossiblePosition, "3 B"),
        ("B...B/...../...../...../B...B g 6", coupsur.ImpossiblePosition, "ends at 5"),
        ("BGGGB/GGGGG/GGGGG/GGGG./BGGGB g 1", coupsur.ImpossiblePosition, "more than the 20"),
    ],
)
def test_unreadable_and_impossible_positions(text, error, why):
    with pytest.raises(error, match=why):
        OURS.position(text)


def test_a_drawn_board_replaces_the_assumed_one(tmp_path):
    (path := tmp_path / "box.csv").write_text(";#;B;#;\nW;#;#;#;W\n;W;W;W;\n")
    assert str(coupsur.game("au-coin", board=path).start) == "_.B._/W...W/_WWW_ w"
